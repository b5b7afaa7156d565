//! A unit's review, and how its phases follow from its findings and signatures.

use super::{Finding, FindingKey, PhaseSpec, Signing, Stage, Stamp};
use crate::model::{LinkChoice, Overrule, SignedWork};

/// Worst last.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum State {
    Ok,
    /// A result with nothing implemented yet.
    Pending,
    Unreviewed,
    /// Signed, but the text or its upstream has changed since.
    Stale,
    NeedsWork,
}

impl State {
    pub fn name(self) -> &'static str {
        ["ok", "pending", "unreviewed", "stale", "needs_work"][self as usize]
    }
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct PhaseRecord {
    pub name: String,
    pub passed: bool,
    /// Someone vouches for it; it passes once nothing blocks it.
    pub signed: bool,
    /// Unknown where another tool passed it.
    pub signed_by: Option<String>,
}

/// The text as last signed.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Baseline {
    pub hash: String,
    /// The passage hashes of the unit and its upstream, with spaces between them.
    pub passages: Option<String>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Review {
    /// Of the text that it was recorded for; `None` if nothing is recorded.
    pub stamp: Option<Stamp>,
    /// Of the upstream documents when it was signed.
    pub upstream: Vec<(Stage, Stamp)>,
    pub baseline: Option<Baseline>,
    /// The format's own, and any that other tools stored.
    pub phases: Vec<PhaseRecord>,
    pub findings: Vec<Finding>,
    pub links: Vec<LinkChoice>,
    pub overrules: Vec<Overrule>,
    /// The revision that a result is compared with, if one was chosen.
    pub base: Option<String>,
    /// The last commit that it takes in, if one was chosen.
    pub until: Option<String>,
    /// The code that a result was last signed for.
    pub work: Option<SignedWork>,
    pub round: Option<u32>,
}

impl Review {
    pub fn phase(&self, name: &str) -> Option<&PhaseRecord> {
        self.phases.iter().find(|phase| phase.name == name)
    }

    pub fn has_passed(&self, name: &str) -> bool {
        self.phase(name).is_some_and(|phase| phase.passed)
    }

    pub fn all_passed(&self) -> bool {
        !self.phases.is_empty() && self.phases.iter().all(|phase| phase.passed)
    }

    pub fn finding(&self, key: &FindingKey) -> Option<&Finding> {
        self.findings.iter().find(|finding| finding.key == *key)
    }

    pub fn is_blocked(&self) -> bool {
        self.findings.iter().any(|finding| finding.blocks())
    }

    /// The phase that a finding counts under. One with no known phase stands under the last that can block.
    pub fn phase_index(specs: &[PhaseSpec], finding: &Finding) -> usize {
        let own = specs.iter().position(|spec| spec.name.eq_ignore_ascii_case(&finding.phase));
        own.or_else(|| specs.iter().rposition(|spec| spec.signing != Signing::Advisory)).unwrap_or_default()
    }

    /// The first phase with an open CRITICAL.
    pub fn blocked_at(&self, specs: &[PhaseSpec]) -> Option<usize> {
        self.findings.iter().filter(|it| it.blocks()).map(|finding| Self::phase_index(specs, finding)).min()
    }

    pub(super) fn phase_mut(&mut self, name: &str) -> &mut PhaseRecord {
        let index = self.phases.iter().position(|phase| phase.name == name).unwrap_or_else(|| {
            self.phases.push(PhaseRecord { name: name.to_owned(), ..PhaseRecord::default() });
            self.phases.len() - 1
        });
        &mut self.phases[index]
    }

    /// Works out which phases pass.
    pub fn settle(&mut self, specs: &[PhaseSpec]) {
        let blocked_at = self.blocked_at(specs).unwrap_or(usize::MAX);
        let mut earlier_passed = true;
        for (index, spec) in specs.iter().enumerate() {
            let phase = self.phase_mut(spec.name);
            phase.passed = index < blocked_at
                && match spec.signing {
                    Signing::NotNeeded => true,
                    Signing::Needed => phase.signed && earlier_passed,
                    Signing::Advisory => earlier_passed,
                };
            earlier_passed &= phase.passed;
        }
        for phase in self.phases.iter_mut().filter(|phase| specs.iter().all(|spec| spec.name != phase.name)) {
            phase.passed = phase.signed;
        }
    }
}
