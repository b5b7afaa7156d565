//! Where a unit stands: its state, and what its checklist still asks.

use foldhash::HashSet;

use super::{Check, Current, HistoryError, Occasion, Outcome, Rule, checklist::Question};
use crate::{
    model::Reconciliation,
    review::{PhaseSpec, Signing, Stamp, State},
    text::Place,
};

impl Current {
    pub fn outcome(&self, rule: &Rule) -> Option<&Outcome> {
        self.checked.outcomes.iter().flatten().find(|(own, _)| own.id == rule.id).map(|(_, outcome)| outcome)
    }

    /// False for an item whose rules are all about another kind of document.
    pub fn applies(&self, check: &Check) -> bool {
        check.rules.is_empty() || check.rules.iter().any(|rule| self.outcome(rule) != Some(&Outcome::NotApplicable))
    }

    /// Whether an item has a question for the reviewer.
    pub fn asks(&self, check: &Check) -> bool {
        let is_due = |question: &Question| match question.occasion {
            Occasion::Always => true,
            Occasion::SignedBefore => self.checked.review.baseline.is_some() || self.stored.review.all_passed(),
            Occasion::Naming(kinds) => self.context.model().has_any(kinds),
        };
        check.question.as_ref().is_some_and(is_due) && self.applies(check)
    }

    /// The items with a question, in the phases that nobody has signed.
    pub fn unanswered(&self) -> Vec<&'static Check> {
        let checks = self.unsigned().flat_map(|(index, _)| self.stored.phases()[index].checks);
        checks.filter(|check| self.asks(check)).collect()
    }

    pub fn has_run_rules(&self) -> bool {
        self.checked.outcomes.is_some()
    }

    /// The recorded review is current, and no rule was run.
    pub fn is_cached(&self) -> bool {
        self.stored.gate.is_ok() && !self.has_run_rules()
    }

    pub fn reconciliation(&self) -> Option<&Reconciliation> {
        self.checked.result.as_ref()?.as_ref().ok()
    }

    /// Why git could not give a result's changes.
    pub fn history_error(&self) -> Option<&HistoryError> {
        self.checked.result.as_ref()?.as_ref().err()
    }

    /// A result with nothing to compare its plan with.
    pub fn is_pending(&self) -> bool {
        match &self.checked.result {
            Some(result) => self.stored.gate.is_err() && result.as_ref().map_or(true, Reconciliation::is_pending),
            None => !self.stage().is_document() && self.stored.review.stamp.is_none(),
        }
    }

    /// The passages, here and upstream, that differ from those last signed; `None` if that is not recorded.
    pub fn changed_since_signing(&self) -> Option<Vec<Place>> {
        let known: HashSet<&str> = self.review.baseline.as_ref()?.passages.as_ref()?.split(' ').collect();
        let all = std::iter::once(&self.stored.texts).chain(self.stored.upstream.iter().map(|(_, texts)| texts));
        Some(all.flat_map(|texts| texts.passages_not_in(&known)).collect())
    }

    pub fn state(&self) -> State {
        let signed_other_text =
            |hash: &String| !self.stored.texts.matches(&Stamp { body: hash.clone(), content: None });
        if self.is_pending() {
            State::Pending
        } else if self.review.is_blocked() || !self.has_run_rules() && self.stored.needs_work() {
            State::NeedsWork
        } else if self.review.all_passed() {
            if self.stale_upstream().is_empty() && self.changed_work().is_empty() { State::Ok } else { State::Stale }
        } else if self.review.baseline.as_ref().is_some_and(|baseline| signed_other_text(&baseline.hash)) {
            State::Stale
        } else {
            State::Unreviewed
        }
    }

    /// The phases that still need someone's signature.
    pub fn unsigned(&self) -> impl Iterator<Item = (usize, &'static str)> {
        let waits =
            |(_, spec): &(usize, &PhaseSpec)| spec.signing == Signing::Needed && !self.review.has_passed(spec.name);
        self.stored.specs.iter().enumerate().filter(waits).map(|(index, spec)| (index, spec.name))
    }
}
