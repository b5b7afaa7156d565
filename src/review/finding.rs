//! One finding, whoever raised it.

use std::ops::Deref;

use serde::{Deserialize, Serialize};

use super::{Decision, FindingKey, Origin, Reply};
use crate::text::{FilePath, Lines, Place};

/// Gravest first.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Severity {
    Critical,
    #[default]
    Warning,
    Info,
}

impl Severity {
    pub const ALL: [Self; 3] = [Self::Critical, Self::Warning, Self::Info];

    pub fn name(self) -> &'static str {
        ["CRITICAL", "WARNING", "INFO"][self as usize]
    }

    /// In any letter case, and under the names that other tools use.
    pub fn named(name: &str) -> Option<Self> {
        match name.trim().to_ascii_lowercase().as_str() {
            "critical" => Some(Self::Critical),
            "warning" | "major" => Some(Self::Warning),
            "info" | "minor" => Some(Self::Info),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    #[default]
    Open,
    Accepted,
    Wontfix,
    Fixed,
}

impl Verdict {
    pub const ALL: [Self; 4] = [Self::Open, Self::Accepted, Self::Wontfix, Self::Fixed];

    pub fn name(self) -> &'static str {
        ["open", "accepted", "wontfix", "fixed"][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|verdict| verdict.name().eq_ignore_ascii_case(name.trim()))
    }
}

/// How a finding sits in today's text.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Anchor {
    /// Of its section as it is now.
    pub hash: Option<String>,
    /// Its section is no longer the text that it was raised or judged on.
    pub changed: bool,
    pub quote_is_gone: bool,
}

/// Other words for the lines that a finding is about.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Suggestion {
    /// The lines as they stood.
    pub replaces: String,
    /// Empty if they should be deleted.
    pub text: String,
}

/// One of the decisions that a merge has brought together on a finding.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stance {
    pub decision: Decision,
    pub by: Option<String>,
    pub at: Option<String>,
}

/// What a review keeps of a finding.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredFinding {
    pub key: FindingKey,
    /// `F-NNN`; settled when it is saved.
    pub id: String,
    pub phase: String,
    /// The id of the checklist item that it stands under, if any.
    pub check: Option<String>,
    pub severity: Severity,
    /// Its file, where that is not the unit's first.
    pub file: Option<FilePath>,
    pub section: Option<String>,
    pub section_hash: Option<String>,
    pub fragment: Option<String>,
    /// The lines that a person selected, counted from the section's first. Only where the quote would lead to others.
    pub span: Option<Lines>,
    pub text: String,
    pub fix: Option<String>,
    /// It wants an answer, and no change.
    pub is_question: bool,
    pub suggestion: Option<Suggestion>,
    pub raised_by: Option<String>,
    pub verdict: Verdict,
    pub verdict_at: Option<String>,
    pub verdict_by: Option<String>,
    /// It stays open, and waits for its author.
    pub fix_requested: bool,
    /// The verdict that it had before its section changed.
    pub earlier_verdict: Option<Verdict>,
    /// Two branches decided it differently, so it is open until someone chooses.
    pub disputed: Vec<Stance>,
    /// A merge brought its verdict from another version of the text, so its section has to be compared again.
    pub needs_recheck: bool,
    pub note: Option<String>,
    /// `None` if several people wrote it, or it is not known who.
    pub note_by: Option<String>,
    /// Oldest first.
    pub replies: Vec<Reply>,
}

/// A stored finding, with what today's text and rules make of it.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Finding {
    pub stored: StoredFinding,
    /// Where it stands in today's text, if that can be told.
    pub place: Option<Place>,
    pub anchor: Anchor,
    /// Its rule finds it in today's text.
    pub fires: bool,
    /// Its position in the stored list, once it has one.
    pub stored_at: Option<usize>,
}

impl From<StoredFinding> for Finding {
    fn from(stored: StoredFinding) -> Self {
        Self { stored, ..Self::default() }
    }
}

impl Deref for Finding {
    type Target = StoredFinding;

    fn deref(&self) -> &StoredFinding {
        &self.stored
    }
}

impl Finding {
    /// Open, and its section is not as it was when someone last decided it.
    pub fn has_come_back(&self) -> bool {
        self.is_open() && (self.earlier_verdict.is_some() || self.anchor.changed)
    }

    /// Open, and not waiting for its author.
    pub fn needs_decision(&self) -> bool {
        self.is_open() && (!self.fix_requested || self.anchor.changed)
    }
}

impl StoredFinding {
    pub const FRAGMENT_LENGTH: usize = 140;

    pub fn origin(&self) -> Origin<'_> {
        self.key.origin()
    }

    pub fn rule(&self) -> Option<&str> {
        if let Origin::Rule(rule) = self.origin() { Some(rule) } else { None }
    }

    /// What stays of a rule's finding when the heading that its key hangs on is renamed.
    pub(super) fn rule_and_quote(&self) -> Option<(String, String)> {
        Some((self.rule()?.to_owned(), self.fragment.clone()?))
    }

    pub fn is_open(&self) -> bool {
        self.verdict == Verdict::Open
    }

    /// Open, and no person has ever decided it.
    pub fn is_undecided(&self) -> bool {
        self.is_open() && self.verdict_by.is_none() && self.earlier_verdict.is_none() && self.disputed.is_empty()
    }

    pub fn blocks(&self) -> bool {
        self.is_open() && self.severity == Severity::Critical
    }

    /// The other person whose CRITICAL `by` would set aside with this verdict: whoever asked for its fix, or wrote it.
    pub fn overruled_by(&self, by: &str, verdict: Verdict) -> Option<&str> {
        let asker = self.verdict_by.as_deref().filter(|_| self.fix_requested);
        let writer = self.raised_by.as_deref().filter(|_| self.origin() == Origin::Person);
        let is_new = self.earlier_verdict != Some(verdict);
        let sets_aside = is_new && self.blocks() && matches!(verdict, Verdict::Accepted | Verdict::Wontfix);
        [asker, writer].into_iter().flatten().find(|&name| sets_aside && name != by)
    }

    /// Opens it again, and remembers the verdict so that it can be kept.
    pub(super) fn reopen(&mut self, earlier: Option<Verdict>) {
        (self.verdict, self.verdict_at, self.verdict_by) = (Verdict::Open, None, None);
        (self.earlier_verdict, self.fix_requested) = (earlier, false);
    }
}
