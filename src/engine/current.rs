//! The last stage of a unit's life: its checked review, with the unsaved edits replayed on top.

use std::sync::Arc;

use super::{Abilities, Checked, Context, Settings, Stored, context::Decisions, guard::Guard};
use crate::{
    review::{Conflict, Edit, Finding, Replay, Review, ShownIds, Stage},
    text::{Document, Place, hash, yaml::Node},
};

/// Which findings a caller wants to see and to save.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Reach {
    #[default]
    AllPhases,
    /// New findings in the phases after an open CRITICAL are held back, in a format that stops there.
    UpToBlock,
}

#[derive(Clone)]
pub struct Current {
    pub stored: Arc<Stored>,
    pub checked: Arc<Checked>,
    pub context: Context,
    /// With all findings, also those that are held back.
    pub review: Review,
    pub conflicts: Vec<Conflict>,
    pub shown_ids: ShownIds,
    pub reach: Reach,
}

impl Current {
    /// Only what is stored. No rule runs, and no finding gets its place.
    pub fn as_recorded(stored: Stored) -> Self {
        let review = stored.carried_over();
        Self::unedited(Arc::new(Checked::without_rules(Arc::new(stored), review, Decisions::default())))
    }

    fn unedited(checked: Arc<Checked>) -> Self {
        Self {
            stored: checked.stored.clone(),
            context: checked.context.clone(),
            review: checked.review.clone(),
            conflicts: Vec::new(),
            shown_ids: ShownIds::default(),
            reach: Reach::default(),
            checked,
        }
    }

    /// `shown_ids` are those that its unsaved findings have had so far.
    pub fn of(checked: Arc<Checked>, edits: &[&Edit], shown_ids: ShownIds, settings: &Settings) -> Self {
        let mut current = Self { shown_ids, ..Self::unedited(checked) };
        current.review.apply_choices(edits.iter().copied(), &mut current.conflicts);
        match Guard::of(&current.stored).filter(|_| current.has_run_rules() || !edits.is_empty()) {
            Some(guard) => current.replay_with_guard(&guard, edits, settings),
            None => current.replay(edits),
        }
        current.shown_ids.assign(&mut current.review.findings);
        current
    }

    /// Adds edits without starting over. False, with nothing done, if a rule has to be asked again.
    pub fn extend(&mut self, edits: &[&Edit]) -> bool {
        let is_enough = Guard::of(&self.stored).is_none() && !edits.iter().any(|edit| edit.informs_rules());
        if is_enough {
            self.replay(edits);
            self.shown_ids.assign(&mut self.review.findings);
        }
        is_enough
    }

    fn replay(&mut self, edits: &[&Edit]) {
        let seen = &if edits.is_empty() { String::new() } else { self.seen() };
        let Stored { specs, texts, upstream, sections, .. } = &*self.stored;
        self.review.apply(edits, &Replay { specs, seen, texts, upstream, sections }, &mut self.conflicts);
    }

    fn replay_with_guard(&mut self, guard: &Guard, edits: &[&Edit], settings: &Settings) {
        let (on_guard, others): (Vec<&Edit>, Vec<&Edit>) =
            edits.iter().partition(|edit| edit.change.finding().is_some_and(|key| guard.raised(key)));
        self.replay(&others);
        guard.judge(&mut self.review, &self.checked, settings);
        self.replay(&on_guard);
        // What a check holds back is numbered last, so that its ids are the same once the rest is stored.
        let is_past_block = self.past_block();
        self.review.findings.sort_by_cached_key(is_past_block);
    }

    /// Tells the new findings of the phases after the first open CRITICAL.
    fn past_block(&self) -> impl Fn(&Finding) -> bool + use<> {
        let (stored, guard) = (self.stored.clone(), Guard::of(&self.stored));
        let blocked_at = self.review.blocked_at(&stored.specs).unwrap_or(usize::MAX);
        move |finding| {
            finding.stored_at.is_none()
                && Review::phase_index(&stored.specs, finding) > blocked_at
                && !guard.as_ref().is_some_and(|guard| guard.raised(&finding.key))
        }
    }

    /// The findings within its reach.
    pub fn findings(&self) -> impl Iterator<Item = &Finding> {
        let stops = self.reach == Reach::UpToBlock && self.abilities().stops_at_block;
        let is_held_back = stops.then(|| self.past_block());
        self.review.findings.iter().filter(move |finding| !is_held_back.as_ref().is_some_and(|test| test(finding)))
    }

    pub fn open_findings(&self) -> impl Iterator<Item = &Finding> {
        self.findings().filter(|finding| finding.is_open())
    }

    pub fn held_back(&self) -> usize {
        self.review.findings.len() - self.findings().count()
    }

    /// Stands for what a signature vouches for: the text and, for a result, which files have changed.
    pub fn seen(&self) -> String {
        let files = self.reconciliation().map(|result| hash::of_lines(result.changes.files.iter().map(|it| &*it.path)));
        format!("{}{}", self.stored.texts.content_hash(), files.unwrap_or_default())
    }

    pub fn stage(&self) -> Stage {
        self.context.unit.stage
    }

    pub fn abilities(&self) -> Abilities {
        self.context.topic.format.abilities()
    }

    /// The block that a save would store.
    pub fn block_to_store(&self, today: &str) -> Node {
        let (unit, findings) = (&self.context.unit, self.findings().cloned().collect());
        let mut review = Review { stamp: Some(self.stored.texts.stamp()), findings, ..self.review.clone() };
        if self.abilities().counts_rounds && unit.stage.is_document() {
            review.round = Some(self.stored.round());
        }
        if let Some(result) = self.reconciliation().filter(|_| self.context.inputs.range.since.is_some()) {
            review.base = result.changes.base.as_ref().map(|base| base.id.clone());
        }
        review.write(&self.stored.block, unit.layout(), &unit.path.folder(), today)
    }

    /// The document that a place is in.
    pub fn document(&self, place: &Place) -> Option<Arc<Document>> {
        self.context.document(&place.path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        formats::testing::context,
        review::{Change, Decision, State, Verdict},
    };

    /// An intent that lacks its sections (CRITICAL), has an outcome that is an act, and calls itself approved.
    const INTENT: &str = "# Holds\n**Status:** approved\n## Desired Outcomes\n- Holds are implemented\n";

    fn checked(edits: &[&Edit]) -> Current {
        let stored = Arc::new(Stored::read(context(Stage::Intent, &[("intents/a.md", INTENT)]), Node::Null));
        let (review, settings) = (stored.carried_over(), &Settings::default());
        Current::of(
            Arc::new(Checked::by_rules(stored, review, Decisions::default(), settings)),
            edits,
            ShownIds::default(),
            settings,
        )
    }

    fn rules(current: &Current) -> Vec<(&str, &str)> {
        current.findings().map(|it| (&*it.id, it.rule().unwrap())).collect()
    }

    #[test]
    fn findings_past_a_blocked_phase_are_held_back_and_numbered_last() {
        let mut current = checked(&[]);
        let all = [("F-001", "missing-section"), ("F-002", "approved-but-invalid"), ("F-003", "outcome-is-an-act")];
        assert_eq!(rules(&current), all);
        current.reach = Reach::UpToBlock;
        assert_eq!((&rules(&current)[..], current.held_back()), (&all[..2], 1));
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
                unit: first.context.unit.id(),
                by: "first".into(),
                date: String::new(),
                seen: first.seen(),
                change,
                about: None,
            }
        };
        assert_eq!(checked(&[&accept(0)]).review.findings.len(), 3);
        let cleared = checked(&[&accept(0), &accept(2)]);
        assert_eq!((cleared.review.findings.len(), cleared.state()), (2, State::Unreviewed));
    }
}
