//! Every change to a review is a value. Undo, recovery and merging all replay these onto what is on disk.

use serde::{Deserialize, Serialize};

use super::{FindingKey, Reply, Stage, Stamp, StoredFinding, UnitId, Verdict};
use crate::model::{LinkChoice, LinkDecision, Overrule, SignedWork};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub enum Decision {
    Verdict(Verdict),
    /// It stays open, and leaves the queue until its text changes.
    AskForFix,
}

impl Decision {
    pub fn on(finding: &StoredFinding) -> Self {
        if finding.is_open() && finding.fix_requested { Self::AskForFix } else { Self::Verdict(finding.verdict) }
    }

    pub fn named(name: &str) -> Option<Self> {
        Verdict::named(name).map(Self::Verdict).or((name == Self::AskForFix.name()).then_some(Self::AskForFix))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Verdict(verdict) => verdict.name(),
            Self::AskForFix => "fix asked",
        }
    }
}

/// `from` is always the value that the edit's author saw. `quote` finds a rule's finding again whose key has changed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum Change {
    /// `section` is the hash of the finding's section as it was seen.
    Decide {
        key: FindingKey,
        quote: Option<String>,
        from: Decision,
        to: Decision,
        section: Option<String>,
    },
    Note {
        key: FindingKey,
        quote: Option<String>,
        from: Option<String>,
        to: Option<String>,
    },
    Reply {
        key: FindingKey,
        quote: Option<String>,
        reply: Reply,
    },
    Raise(Box<StoredFinding>),
    /// Brings back a finding that was removed from the file, or its verdict, note and replies.
    Restore(Box<StoredFinding>),
    Sign {
        phase: String,
    },
    /// The signatures still hold against these upstream texts.
    Vouch {
        upstream: Vec<(Stage, Stamp)>,
    },
    Link {
        row: String,
        column: String,
        from: Option<LinkDecision>,
        to: Option<LinkChoice>,
    },
    Overrule {
        from: Option<Overrule>,
        to: Overrule,
    },
    Base(Option<String>),
    /// The last commit that a result takes in.
    Until(Option<String>),
    /// A result's signature is for this code.
    Cover(Box<SignedWork>),
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    #[serde(flatten)]
    pub unit: UnitId,
    pub by: String,
    pub date: String,
    /// A hash of the unit as its author saw it.
    pub seen: String,
    pub change: Change,
    /// The finding that it is about, without any unsaved edits. If that has left the file, the edit brings it along.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub about: Option<Box<StoredFinding>>,
}

impl Change {
    /// The finding that it is about, if it is about one.
    pub fn finding(&self) -> Option<&FindingKey> {
        match self {
            Self::Decide { key, .. } | Self::Note { key, .. } | Self::Reply { key, .. } => Some(key),
            Self::Raise(finding) | Self::Restore(finding) => Some(&finding.key),
            _ => None,
        }
    }
}

impl Edit {
    /// Whether both decide one thing: a finding's verdict, a link or a task's status.
    pub fn rivals(&self, other: &Self) -> bool {
        self.unit == other.unit
            && match (&self.change, &other.change) {
                (Change::Decide { key, .. }, Change::Decide { key: other, .. }) => key == other,
                (Change::Link { row, column, .. }, Change::Link { row: other_row, column: other_column, .. }) => {
                    (row, column) == (other_row, other_column)
                }
                (Change::Overrule { to, .. }, Change::Overrule { to: other, .. }) => to.task == other.task,
                _ => false,
            }
    }

    /// Whether rules take it into account, and so must run again.
    pub fn informs_rules(&self) -> bool {
        matches!(self.change, Change::Link { .. } | Change::Overrule { .. } | Change::Base(_) | Change::Until(_))
    }
}
