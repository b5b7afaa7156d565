//! A guard is a rule whose findings count only beside another open CRITICAL, so it is judged last of all.

use super::{Checked, Outcome, Settings, Stored, checked::ListedRule};
use crate::review::{FindingKey, Origin, Review};

pub struct Guard(ListedRule);

impl Guard {
    /// `None` unless the unit's checklist has its format's guard.
    pub fn of(stored: &Stored) -> Option<Self> {
        ListedRule::all(stored).find(|listed| listed.is_guard(&stored.context)).map(Self)
    }

    pub fn raised(&self, key: &FindingKey) -> bool {
        key.origin() == Origin::Rule(self.0.rule.id)
    }

    /// Adds the guard's findings to a review that something else blocks, and closes them in any other.
    pub fn judge(&self, review: &mut Review, checked: &Checked, settings: &Settings) {
        let is_blocked = review.findings.iter().any(|finding| finding.blocks() && !self.raised(&finding.key));
        let outcome = match self.0.run(&checked.context, settings) {
            Outcome::Ran(_) if !is_blocked => Outcome::Ran(Vec::new()),
            outcome => outcome,
        };
        let Some(run) = self.0.findings(&outcome, &checked.stored, settings) else { return };
        review.absorb(&[run], &settings.today);
    }
}
