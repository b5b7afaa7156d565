//! One finding, whoever raised it.

use serde::{Deserialize, Serialize};

use crate::text::{FilePath, Message, Place, hash};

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

/// Who raised a finding, as its key tells.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin<'a> {
    Rule(&'a str),
    Person,
    Agent,
    /// Another tool stored it.
    Foreign,
}

impl<'a> Origin<'a> {
    pub(super) fn of(key: &'a str) -> Self {
        match key.rsplit_once('/') {
            Some(("person", _)) => Self::Person,
            Some(("agent", _)) => Self::Agent,
            Some((rule, _)) => Self::Rule(rule),
            None => Self::Foreign,
        }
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

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Finding {
    /// Its identity: `RULE/HASH`, `person/RANDOM`, `agent/HASH`, or the id of one that another tool stored.
    pub key: String,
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
    pub text: String,
    pub fix: Option<String>,
    pub raised_by: Option<String>,
    pub verdict: Verdict,
    pub verdict_at: Option<String>,
    pub verdict_by: Option<String>,
    /// It stays open, and waits for its author.
    pub fix_requested: bool,
    /// The verdict that it had before its section changed.
    pub earlier_verdict: Option<Verdict>,
    pub note: Option<String>,
    /// `None` if several people wrote it, or it is not known who.
    pub note_by: Option<String>,
    /// Where it stands in today's text, if that can be told.
    pub place: Option<Place>,
    /// What its rule said, while that rule still fires.
    #[serde(skip)]
    pub message: Option<Message>,
    #[serde(skip)]
    pub anchor: Anchor,
    /// Its position in the stored list, once it has one.
    #[serde(skip)]
    pub stored_at: Option<usize>,
}

impl Finding {
    pub const FRAGMENT_LENGTH: usize = 140;

    pub fn rule_key(rule: &str, subject: &str) -> String {
        format!("{rule}/{}", &hash::of(subject)[..8])
    }

    pub fn person_key() -> String {
        format!("person/{:08x}", fastrand::u32(..))
    }

    pub fn agent_key(subject: &str) -> String {
        Self::rule_key("agent", subject)
    }

    pub fn origin(&self) -> Origin<'_> {
        Origin::of(&self.key)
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

    pub fn blocks(&self) -> bool {
        self.is_open() && self.severity == Severity::Critical
    }

    /// Its rule fires on today's text.
    pub fn fires(&self) -> bool {
        self.message.is_some()
    }

    /// Opens it again, and remembers the verdict so that it can be kept.
    pub(super) fn reopen(&mut self, earlier: Option<Verdict>) {
        (self.verdict, self.verdict_at, self.verdict_by) = (Verdict::Open, None, None);
        (self.earlier_verdict, self.fix_requested) = (earlier, false);
    }

    /// Open, and not waiting for its author.
    pub fn needs_decision(&self) -> bool {
        self.is_open() && (!self.fix_requested || self.anchor.changed)
    }
}
