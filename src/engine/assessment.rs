//! A unit as it stands: its stored review, what its rules find today, and any unsaved edits on top.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use super::{Check, Context, Decisions, HistoryError, Outcome, Phase, Rule, Storage};
use crate::{
    model::{LinkChoice, Reconciliation},
    review::{
        self, Closed, Conflict, Edit, Finding, Layout, PhaseSpec, Placing, Replay, Review, RuleRun, Sections, Severity,
        ShownIds, Signing, Stage, Stamp, State, Texts,
    },
    text::{Language, Message, Place, hash, yaml::Node},
};

/// What shapes findings besides the documents.
#[derive(Debug, Clone, Default)]
pub struct Settings {
    pub language: Language,
    /// A rule's configured severity, or `None` if it is off.
    pub rules: HashMap<String, Option<Severity>>,
    pub today: String,
}

pub struct Assessment {
    pub context: Context,
    pub texts: Texts,
    pub upstream: Vec<(Stage, Texts)>,
    pub specs: Vec<PhaseSpec>,
    pub sections: Sections,
    /// The block as it is stored; null if there is none.
    pub block: Node,
    pub stored: Review,
    /// Of what is stored.
    pub gate: Result<(), Closed>,
    /// With today's findings and the unsaved edits.
    pub review: Review,
    pub conflicts: Vec<Conflict>,
    /// In the order of the checklist. `None` until the rules have run.
    pub outcomes: Option<Vec<(&'static Rule, Outcome)>>,
    /// For a result, once its rules have run.
    pub result: Option<Result<Reconciliation, HistoryError>>,
    /// How many findings [`Self::stop_at_block`] left out.
    pub held_back: usize,
    pub shown_ids: ShownIds,
    /// The stored review, lapsed if the text has changed, and with its findings located once that was asked for.
    carried: Review,
    is_located: bool,
    /// `None` until they have run.
    guards: Option<Vec<RuleRun>>,
}

impl Assessment {
    /// Runs no rule.
    pub fn of_stored(context: Context, block: Node) -> Self {
        let (unit, format) = (&context.unit, context.topic.format);
        let texts_of = |documents| Texts::new(documents, format.abilities().storage == Storage::Frontmatter);
        let texts = texts_of(context.documents.clone());
        let stages = Stage::ALL.into_iter().filter(|&stage| stage < unit.subject && unit.stage != Stage::Result);
        let upstream = stages.map(|stage| (stage, texts_of(context.documents_of(stage))));
        let specs: Vec<PhaseSpec> = format.phases(unit.stage).iter().map(Phase::spec).collect();
        let layout = Layout { stage: unit.stage, subject: unit.subject };
        let (stored, gate) = (Review::read(&block, layout, &unit.path.folder()), review::gate(&block, layout, &texts));

        let mut carried = stored.clone();
        if !stored.is_for(&texts) {
            carried.lapse(&specs);
        }
        carried.settle(&specs);
        if matches!(gate, Ok(()) | Err(Closed::NeedsRestamp)) {
            // A review that another tool passed stands, even if it went by other phases.
            carried.phases.iter_mut().for_each(|phase| phase.signed = true);
            carried.settle(&specs);
        }
        let lookup = context.clone();
        Self {
            upstream: upstream.filter(|(_, texts)| !texts.documents.is_empty()).collect(),
            sections: Sections::new(unit.path.clone(), texts.section_hash(), move |path| lookup.document(path)),
            review: carried.clone(),
            conflicts: Vec::new(),
            outcomes: None,
            result: None,
            held_back: 0,
            shown_ids: ShownIds::default(),
            is_located: false,
            guards: None,
            context,
            texts,
            specs,
            block,
            stored,
            gate,
            carried,
        }
    }

    /// Places the stored findings, and reopens those whose section changed. `earlier` gives the reviewed text.
    pub fn locate(&mut self, wanted: Placing, earlier: &dyn Fn(&Self) -> Option<Texts>) {
        if std::mem::replace(&mut self.is_located, true) {
            return;
        }
        let sections_then = || {
            let documents = earlier(self)?.documents;
            let lookup = move |path: &str| documents.iter().find(|document| *document.path == *path).cloned();
            Some(Sections::new(self.context.unit.path.clone(), self.texts.section_hash(), lookup))
        };
        let mut carried = self.carried.clone();
        carried.locate_findings(wanted, &self.sections, self.text_changed(), &sections_then);
        self.carried = carried;
    }

    /// Builds [`Self::review`] anew. `inherited` are the links that were decided upstream.
    pub fn evaluate(&mut self, edits: &[&Edit], inherited: &[LinkChoice], run_rules: bool, settings: &Settings) {
        let mut review = self.carried.clone();
        self.conflicts.clear();
        review.apply_choices(edits.iter().copied(), &mut self.conflicts);
        let decisions = Decisions {
            links: inherited.iter().chain(&review.links).cloned().collect(),
            overrules: review.overrules.clone(),
            base: review.base.clone(),
            changed: Vec::new(),
        };
        let has_run = self.outcomes.is_some();
        if std::mem::replace(&mut self.context.decisions, decisions) != self.context.decisions && has_run
            || run_rules && !has_run
        {
            self.run_rules(settings);
        }
        let (runs, guards) = self.rule_runs(settings);
        if self.outcomes.is_some() {
            self.guards = Some(guards);
        }
        review.absorb(&runs, &settings.today);
        review.absorb_guards(self.guards(), &settings.today);
        // What a check holds back is numbered last, so that its ids are the same once the rest is stored.
        if let Some(last) = review.blocked_at(&self.specs).filter(|_| !self.guards().is_empty()) {
            let is_held_back = |finding: &Finding| self.is_held_back(finding, last);
            review.findings.sort_by_cached_key(is_held_back);
        }
        self.review = review;
        self.extend(edits, settings);
    }

    /// Applies further edits, none of which informs the rules.
    pub fn extend(&mut self, edits: &[&Edit], settings: &Settings) {
        // A cached review shows no rule's findings, but a guard must answer at once if an edit opens a CRITICAL.
        if self.guards.is_none() && !edits.is_empty() && self.stage() != Stage::Result {
            self.run_rules(settings);
            (self.guards, self.outcomes) = (Some(self.rule_runs(settings).1), None);
        }
        let seen = &if edits.is_empty() { String::new() } else { self.seen() };
        let Self { specs, texts, upstream, sections, guards, .. } = self;
        let guards = guards.as_deref().unwrap_or_default();
        let replay = Replay { specs, seen, texts, upstream, sections, guards, today: &settings.today };
        self.review.apply(edits.iter().copied(), &replay, &mut self.conflicts);
        self.shown_ids.assign(&mut self.review.findings);
    }

    /// Stands for what a signature vouches for: the text and, for a result, which files have changed.
    pub fn seen(&self) -> String {
        let files = self.reconciliation().map(|result| hash::of_lines(result.changes.files.iter().map(|it| &*it.path)));
        format!("{}{}", self.texts.content_hash(), files.unwrap_or_default())
    }

    fn guards(&self) -> &[RuleRun] {
        self.guards.as_deref().unwrap_or_default()
    }

    fn run_rules(&mut self, settings: &Settings) {
        self.result = self.context.reconcile();
        let run = |rule: &'static Rule| match settings.rules.get(rule.id) {
            Some(None) => (rule, Outcome::NotRun(Message::new("rule.off"))),
            _ => (rule, (rule.check)(&self.context)),
        };
        self.outcomes = Some(self.checks().flat_map(|(_, check)| check.rules).copied().map(run).collect());
    }

    /// The rules that ran, and apart from them the guards.
    fn rule_runs(&self, settings: &Settings) -> (Vec<RuleRun>, Vec<RuleRun>) {
        let (mut runs, mut guards, mut keys) = (Vec::new(), Vec::new(), HashMap::new());
        let homes = self.checks().flat_map(|home| home.1.rules.iter().map(move |_| home));
        for ((rule, outcome), (phase, check)) in self.outcomes.iter().flatten().zip(homes) {
            let mut hits: Vec<_> = outcome.hits().iter().collect();
            hits.sort_by_key(|hit| (hit.place.path != self.context.unit.path, &hit.place));
            let findings = hits.into_iter().map(|hit| {
                let key = Finding::rule_key(rule.id, &hit.subject);
                let repeats: &mut usize = keys.entry(key.clone()).or_default();
                *repeats += 1;
                let key = if *repeats == 1 { key } else { format!("{key}-{repeats}") };
                let severity = settings.rules.get(rule.id).copied().flatten().or(hit.severity).unwrap_or(rule.severity);
                let mut finding = Finding {
                    key,
                    phase: phase.name.to_owned(),
                    check: Some(check.id.to_owned()),
                    severity: if phase.advisory { severity.max(Severity::Warning) } else { severity },
                    fragment: hit.fragment.clone(),
                    text: hit.message.say(settings.language),
                    fix: hit.message.fix(settings.language),
                    message: Some(hit.message.clone()),
                    ..Finding::default()
                };
                self.sections.stamp(&mut finding, hit.place.clone());
                finding
            });
            let run = RuleRun { rule: rule.id, findings: findings.collect() };
            match outcome {
                Outcome::Ran(_) | Outcome::NotApplicable => runs.push(run),
                Outcome::WhileCritical(_) => guards.push(run),
                Outcome::NotRun(_) => {}
            }
        }
        (runs, guards)
    }

    /// Leaves out the new findings of phases that an open CRITICAL keeps the check from reaching.
    pub fn stop_at_block(&mut self) {
        let blocked_at = self.review.blocked_at(&self.specs).filter(|_| self.storage() == Storage::Frontmatter);
        let before = self.review.findings.len();
        let mut findings = std::mem::take(&mut self.review.findings);
        findings.retain(|finding| blocked_at.is_none_or(|last| !self.is_held_back(finding, last)));
        (self.held_back, self.review.findings) = (before - findings.len(), findings);
    }

    fn is_held_back(&self, finding: &Finding, last_phase: usize) -> bool {
        finding.stored_at.is_none()
            && Review::phase_index(&self.specs, finding) > last_phase
            && self.guards().iter().all(|guard| finding.rule() != Some(guard.rule))
    }

    pub fn stage(&self) -> Stage {
        self.context.unit.stage
    }

    pub fn storage(&self) -> Storage {
        self.context.topic.format.abilities().storage
    }

    pub fn phases(&self) -> &'static [Phase] {
        self.context.topic.format.phases(self.stage())
    }

    pub fn checks(&self) -> impl Iterator<Item = (&'static Phase, &'static Check)> + use<> {
        self.phases().iter().flat_map(|phase| phase.checks.iter().map(move |check| (phase, check)))
    }

    pub fn outcome(&self, rule: &Rule) -> Option<&Outcome> {
        self.outcomes.iter().flatten().find(|(own, _)| own.id == rule.id).map(|(_, outcome)| outcome)
    }

    /// False for an item whose rules are all about another kind of document.
    pub fn applies(&self, check: &Check) -> bool {
        check.rules.is_empty() || check.rules.iter().any(|rule| self.outcome(rule) != Some(&Outcome::NotApplicable))
    }

    /// Whether an item has a question for the reviewer. Before a first signature, nothing has changed since one.
    pub fn asks(&self, check: &Check) -> bool {
        let is_moot = check.question.as_ref().is_some_and(|it| it.needs_signature)
            && self.carried.baseline.is_none()
            && !self.stored.all_passed();
        check.question.is_some() && self.applies(check) && !is_moot
    }

    /// The recorded review is current, and no rule was run.
    pub fn is_cached(&self) -> bool {
        self.gate.is_ok() && self.outcomes.is_none()
    }

    pub fn text_changed(&self) -> bool {
        self.stored.stamp.is_some() && !self.stored.is_for(&self.texts)
    }

    /// The upstream stages that have changed since this one was signed.
    pub fn stale_upstream(&self) -> Vec<Stage> {
        let differs = |(stage, texts): &&(Stage, Texts)| {
            self.review.upstream.iter().any(|(own, stamp)| own == stage && !texts.matches(stamp))
        };
        self.upstream.iter().filter(differs).map(|(stage, _)| *stage).collect()
    }

    pub fn upstream_stamps(&self) -> Vec<(Stage, Stamp)> {
        self.upstream.iter().map(|(stage, texts)| (*stage, texts.stamp())).collect()
    }

    /// The passages, here and upstream, that differ from those last signed; `None` if that is not recorded.
    pub fn changed_since_signing(&self) -> Option<Vec<Place>> {
        let known: HashSet<&str> = self.review.baseline.as_ref()?.passages.as_ref()?.split(' ').collect();
        let all = std::iter::once(&self.texts).chain(self.upstream.iter().map(|(_, texts)| texts));
        Some(all.flat_map(|texts| texts.passages_not_in(&known)).collect())
    }

    pub fn reconciliation(&self) -> Option<&Reconciliation> {
        self.result.as_ref()?.as_ref().ok()
    }

    /// A result with nothing to hold against its plan.
    pub fn is_pending(&self) -> bool {
        match &self.result {
            Some(result) => result.as_ref().map_or(self.gate.is_err(), |it| it.is_pending() && self.gate.is_err()),
            None => self.stage() == Stage::Result && self.stored.stamp.is_none(),
        }
    }

    /// Other tools store a result's `needs_work` without the findings behind it.
    pub fn is_recorded_as_needing_work(&self) -> bool {
        self.stored.is_blocked()
            || self.stage() == Stage::Result && self.block.get("verdict").text() == Some("needs_work")
    }

    pub fn state(&self) -> State {
        let signed_other_text = |hash: &String| !self.texts.matches(&Stamp { body: hash.clone(), content: None });
        if self.is_pending() {
            State::Pending
        } else if self.review.is_blocked() || self.outcomes.is_none() && self.is_recorded_as_needing_work() {
            State::NeedsWork
        } else if self.review.all_passed() {
            if self.stale_upstream().is_empty() { State::Ok } else { State::Stale }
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
        self.specs.iter().enumerate().filter(waits).map(|(index, spec)| (index, spec.name))
    }

    /// The round of revision that this check is. A clean or signed one starts the count anew.
    pub fn round(&self) -> u32 {
        let matters = |finding: &Finding| finding.is_open() && finding.severity < Severity::Info;
        let had_issues = !self.stored.all_passed() && self.stored.findings.iter().any(matters);
        match self.stored.round {
            Some(round) if !self.text_changed() => round,
            Some(round) if had_issues => round.saturating_add(1),
            _ => 1,
        }
    }

    /// The block that a save would store.
    pub fn block_to_store(&self, today: &str) -> Node {
        let mut review = self.review.clone();
        review.stamp = Some(self.texts.stamp());
        if self.storage() == Storage::Sidecar && self.stage() != Stage::Result {
            review.round = Some(self.round());
        }
        if let Some(result) = self.reconciliation().filter(|_| self.context.inputs.range.since.is_some()) {
            review.base = result.changes.base.as_ref().map(|base| base.id.clone());
        }
        let unit = &self.context.unit;
        review.write(&self.block, Layout { stage: unit.stage, subject: unit.subject }, &unit.path.folder(), today)
    }

    /// The document that a place is in.
    pub fn document(&self, place: &Place) -> Option<Arc<crate::text::Document>> {
        self.context.document(&place.path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        formats::testing::context,
        review::{Change, Decision, Verdict},
    };

    /// An intent that lacks its sections (CRITICAL), has an outcome that is an act, and calls itself approved.
    const INTENT: &str = "# Holds\n**Status:** approved\n## Desired Outcomes\n- Holds are implemented\n";

    fn checked(edits: &[&Edit]) -> Assessment {
        let mut unit = Assessment::of_stored(context(Stage::Intent, &[("intents/a.md", INTENT)]), Node::Null);
        unit.evaluate(edits, &[], true, &Settings::default());
        unit
    }

    fn rules(unit: &Assessment) -> Vec<(&str, &str)> {
        unit.review.findings.iter().map(|it| (&*it.id, it.rule().unwrap())).collect()
    }

    #[test]
    fn findings_past_a_blocked_phase_are_held_back_and_numbered_last() {
        let mut unit = checked(&[]);
        let all = [("F-001", "missing-section"), ("F-002", "approved-but-invalid"), ("F-003", "outcome-is-an-act")];
        assert_eq!(rules(&unit), all);
        unit.stop_at_block();
        assert_eq!((&rules(&unit)[..], unit.held_back), (&all[..2], 1));
    }

    #[test]
    fn the_status_guard_goes_with_the_last_other_critical() {
        let first = checked(&[]);
        let accept = |at: usize| {
            let finding = &first.review.findings[at];
            let (from, to) = (Decision::on(finding), Decision::Verdict(Verdict::Accepted));
            let change = Change::Decide {
                key: finding.key.clone(),
                quote: None,
                from,
                to,
                section: finding.anchor.hash.clone(),
            };
            Edit {
                stage: Stage::Intent,
                path: "intents/a.md".into(),
                by: "first".into(),
                date: String::new(),
                seen: first.seen(),
                change,
            }
        };
        assert_eq!(checked(&[&accept(0)]).review.findings.len(), 3);
        let cleared = checked(&[&accept(0), &accept(2)]);
        assert_eq!((cleared.review.findings.len(), cleared.state()), (2, State::Unreviewed));
    }
}
