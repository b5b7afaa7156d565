//! Checklists: phases of items, each checked by rules, put to the reviewer as a question, or both.

use super::Context;
use crate::{
    model::ItemKind,
    review::{Finding, PhaseSpec, Severity, Signing, Stage},
    text::{Message, Place},
};

pub struct Phase {
    pub name: &'static str,
    /// Never CRITICAL, and passes when the phase before it is signed.
    pub advisory: bool,
    pub checks: &'static [Check],
}

impl Phase {
    pub const fn new(name: &'static str, checks: &'static [Check]) -> Self {
        Self { name, advisory: false, checks }
    }

    pub const fn advisory(self) -> Self {
        Self { advisory: true, ..self }
    }

    pub fn spec(&self) -> PhaseSpec {
        let signing = match self.checks.iter().any(|check| check.question.is_some()) {
            _ if self.advisory => Signing::Advisory,
            true => Signing::Needed,
            false => Signing::NotNeeded,
        };
        PhaseSpec { name: self.name, signing }
    }
}

/// The id of the item that a finding stands under: its rule's, or the one that its author chose.
pub fn check_of<'a>(phases: &'static [Phase], finding: &'a Finding) -> Option<&'a str> {
    let mut checks = phases.iter().flat_map(|phase| phase.checks);
    let by_rule = checks.find(|check| check.rules.iter().any(|rule| Some(rule.id) == finding.rule()));
    by_rule.map(|check| check.id).or(finding.check.as_deref())
}

/// One item of a checklist.
pub struct Check {
    /// In kebab case, and unique in its stage. Stored with the findings that people and agents raise under it.
    pub id: &'static str,
    /// What holds when all is well, in a few words: "Every requirement has a task".
    pub title: &'static str,
    pub rules: &'static [&'static Rule],
    pub question: Option<Question>,
}

impl Check {
    pub const fn new(id: &'static str, title: &'static str, rules: &'static [&'static Rule]) -> Self {
        Self { id, title, rules, question: None }
    }

    pub const fn asking(self, ask: &'static str, evidence: fn(&Context) -> Vec<Evidence>) -> Self {
        Self { question: Some(Question::new(ask, evidence)), ..self }
    }

    /// For a question that has nothing to ask at other times.
    pub const fn asking_when(
        self,
        occasion: Occasion,
        ask: &'static str,
        evidence: fn(&Context) -> Vec<Evidence>,
    ) -> Self {
        Self { question: Some(Question { occasion, ..Question::new(ask, evidence) }), ..self }
    }

    /// For a question whose evidence takes long to gather in a large repository.
    pub const fn asking_of_the_source(self, ask: &'static str, evidence: fn(&Context) -> Vec<Evidence>) -> Self {
        Self { question: Some(Question { searches_source: true, ..Question::new(ask, evidence) }), ..self }
    }
}

pub struct Question {
    /// One sentence, put to the reviewer.
    pub ask: &'static str,
    /// What to look at, likeliest first. It is gathered only when someone looks.
    pub evidence: fn(&Context) -> Vec<Evidence>,
    pub occasion: Occasion,
    pub searches_source: bool,
}

/// When a question is asked.
#[derive(Clone, Copy)]
pub enum Occasion {
    Always,
    SignedBefore,
    /// The documents have an item of one of these kinds.
    Naming(&'static [ItemKind]),
}

impl Question {
    const fn new(ask: &'static str, evidence: fn(&Context) -> Vec<Evidence>) -> Self {
        Self { ask, evidence, occasion: Occasion::Always, searches_source: false }
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Evidence {
    pub place: Place,
    /// One line on why this is worth a look.
    pub note: String,
    /// What to compare it with. Any file of the project will do, source code too.
    pub beside: Option<Place>,
}

impl Evidence {
    pub fn new(place: Place, note: impl Into<String>) -> Self {
        Self { place, note: note.into(), beside: None }
    }

    pub fn beside(self, other: Place) -> Self {
        Self { beside: Some(other), ..self }
    }
}

/// What it finds, and why, is in its [`super::RulePage`].
pub struct Rule {
    /// In kebab case, and unique among all formats. Saved findings and configuration refer to it.
    pub id: &'static str,
    /// That of its hits, unless one says otherwise.
    pub severity: Severity,

    pub check: fn(&Context) -> Outcome,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Outcome {
    /// With no hits, the rule passed. Only that closes its earlier findings.
    Ran(Vec<Hit>),
    /// The configuration has turned the rule off.
    Off,
    /// Shown with its reason.
    NotRun(Message),
    /// The rule is not about this kind of document. An item with only such rules is not shown.
    NotApplicable,
}

impl Outcome {
    /// What to tell of a rule that could not run, or was turned off.
    pub fn why_not_run(&self) -> Option<Message> {
        match self {
            Self::NotRun(reason) => Some(reason.clone()),
            Self::Off => Some(Message::new("rule.off")),
            Self::Ran(_) | Self::NotApplicable => None,
        }
    }

    pub fn hits(&self) -> &[Hit] {
        match self {
            Self::Ran(hits) => hits,
            Self::NotRun(_) | Self::NotApplicable | Self::Off => &[],
        }
    }
}

impl FromIterator<Hit> for Outcome {
    fn from_iter<I: IntoIterator<Item = Hit>>(hits: I) -> Self {
        Self::Ran(hits.into_iter().collect())
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hit {
    /// With the rule, the finding's identity: a task's key, a quoted phrase. Never a line number, which edits move.
    pub subject: String,
    pub place: Place,
    /// The finding's text; the entry `ID.fix` beside it is its fix.
    pub message: Message,
    pub severity: Option<Severity>,
    /// The words at fault; none for what is missing or structural.
    pub fragment: Option<String>,
    /// What to call it in a list of many hits, where its subject would not do.
    pub label: Option<String>,
}

impl Hit {
    pub fn new(subject: impl Into<String>, place: Place, message: Message) -> Self {
        Self { subject: subject.into(), place, message, severity: None, fragment: None, label: None }
    }

    pub fn severity(self, severity: Severity) -> Self {
        Self { severity: Some(severity), ..self }
    }

    /// An intent is short and regular, so a fault in its structure blocks.
    pub fn critical_in_an_intent(self, stage: Stage) -> Self {
        if stage == Stage::Intent { self.severity(Severity::Critical) } else { self }
    }

    pub fn listed_as(self, label: impl Into<String>) -> Self {
        Self { label: Some(label.into()), ..self }
    }

    pub fn quoting(self, fragment: impl Into<String>) -> Self {
        Self { fragment: Some(fragment.into()), ..self }
    }
}
