//! The second stage of a unit's life: its stored review, with what the rules find today.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Check, Context, HistoryError, Hit, Outcome, Phase, Rule, Stored, context::Decisions};
use crate::{
    model::{Deferred, Reconciliation},
    review::{Finding, FindingKey, Review, RuleRun, Severity, StoredFinding},
    text::Language,
};

/// What shapes findings besides the documents.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    pub language: Language,
    /// A rule's configured severity, or `None` if it is off.
    pub rules: HashMap<String, Option<Severity>>,
    /// Finding the time zone takes a walk of its database, and most calls write no date.
    pub today: Deferred<String>,
}

pub struct Checked {
    pub stored: Arc<Stored>,
    /// With the decisions that the rules went by.
    pub context: Context,
    pub review: Review,
    /// In the order of the checklist. `None` if no rule was run.
    pub outcomes: Option<Vec<(&'static Rule, Outcome)>>,
    /// For a result whose rules have run.
    pub result: Option<Result<Reconciliation, HistoryError>>,
}

impl Checked {
    /// Takes the stored review at its word.
    pub fn without_rules(stored: Arc<Stored>, review: Review, decisions: Decisions) -> Self {
        Self { context: stored.context.with_decisions(decisions), stored, review, outcomes: None, result: None }
    }

    pub fn by_rules(stored: Arc<Stored>, mut review: Review, decisions: Decisions, settings: &Settings) -> Self {
        let context = stored.context.with_decisions(decisions);
        let rules = ListedRule::all(&stored).count();
        let (mut outcomes, mut runs) = (Vec::with_capacity(rules), Vec::with_capacity(rules));
        for listed in ListedRule::all(&stored) {
            let outcome = listed.run(&context, settings);
            if !listed.is_guard(&context) {
                runs.extend(listed.findings(&outcome, &stored, settings));
            }
            outcomes.push((listed.rule, outcome));
        }
        review.absorb(&runs, &settings.today);
        Self { result: context.reconcile(), context, stored, review, outcomes: Some(outcomes) }
    }
}

/// A rule, with its place in the checklist.
#[derive(Clone, Copy)]
pub(super) struct ListedRule {
    phase: &'static Phase,
    check: &'static Check,
    pub rule: &'static Rule,
}

impl ListedRule {
    pub fn all(stored: &Stored) -> impl Iterator<Item = Self> + use<> {
        stored.checks().flat_map(|(phase, check)| check.rules.iter().map(move |&rule| Self { phase, check, rule }))
    }

    pub fn is_guard(self, context: &Context) -> bool {
        context.topic.format.abilities().guard.is_some_and(|guard| guard.id == self.rule.id)
    }

    pub fn run(self, context: &Context, settings: &Settings) -> Outcome {
        if settings.rules.get(self.rule.id) == Some(&None) { Outcome::Off } else { (self.rule.check)(context) }
    }

    /// `None` if the rule did not run, and so has no say over its earlier findings.
    pub fn findings(self, outcome: &Outcome, stored: &Stored, settings: &Settings) -> Option<RuleRun> {
        if matches!(outcome, Outcome::NotRun(_) | Outcome::Off) {
            return None;
        }
        let mut hits: Vec<&Hit> = outcome.hits().iter().collect();
        hits.sort_by_key(|hit| (hit.place.path != stored.context.unit.path, &hit.place));
        let (mut findings, mut repeats) = (Vec::new(), HashMap::default());
        for hit in hits {
            let key = FindingKey::of_rule(self.rule.id, &hit.subject);
            let nth = *repeats.entry(key.clone()).and_modify(|count| *count += 1).or_insert(1);
            let mut finding = Finding { fires: true, ..self.finding(key.repeated(nth), hit, settings).into() };
            stored.sections.stamp(&mut finding, hit.place.clone());
            findings.push(finding);
        }
        Some(RuleRun { rule: self.rule.id, findings })
    }

    fn finding(self, key: FindingKey, hit: &Hit, settings: &Settings) -> StoredFinding {
        let configured = settings.rules.get(self.rule.id).copied().flatten();
        let severity = configured.or(hit.severity).unwrap_or(self.rule.severity);
        StoredFinding {
            key,
            phase: self.phase.name.to_owned(),
            check: Some(self.check.id.to_owned()),
            severity: if self.phase.advisory { severity.max(Severity::Warning) } else { severity },
            fragment: hit.fragment.clone(),
            text: hit.message.say(settings.language),
            fix: hit.message.fix(settings.language),
            ..StoredFinding::default()
        }
    }
}
