//! An open topic: what is on disk, checked, with the unsaved edits replayed on top.

use std::sync::Arc;

use foldhash::HashSet;

use super::{
    Error, Selection, Workspace,
    earlier::EarlierTexts,
    recovery,
    storage::{self, Holder},
    work::{Step, Work},
};
use crate::{
    engine::{Checked, Context, Current, HistoryError, Project, Reach, Stored, Topic, Unit},
    model::{ItemKind, LinkChoice},
    review::{Change, Edit, FindingKey, Placing, Review, ShownIds, State, Texts, UnitId},
    store::{FileError, StateFolder},
    text::limits,
};

/// How far a unit has been looked into.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Depth {
    /// Only what is stored: enough for a gate or a mark in a list.
    Recorded,
    /// Its rules have run, unless its recorded review is current.
    Checked,
    /// Its rules have run in any case.
    Forced,
}

pub struct Slot {
    pub unit: Unit,
    pub current: Result<Current, FileError>,
    pub depth: Depth,
    /// The text when the topic was opened, to compare with if nothing older is known.
    pub(super) as_opened: Option<Texts>,
    /// As last written beside the journal.
    remembered_ids: ShownIds,
}

impl Slot {
    pub fn owns(&self, edit: &Edit) -> bool {
        self.unit.is(&edit.unit)
    }

    pub(super) fn ids_name(&self) -> String {
        format!("ids {} {}", self.unit.stage, self.unit.path)
    }

    /// A unit that cannot be read needs work.
    pub fn state(&self) -> State {
        self.current.as_ref().map_or(State::NeedsWork, Current::state)
    }
}

pub struct Session {
    pub workspace: Workspace,
    pub topic: Arc<Topic>,
    /// One for each of the topic's units.
    pub slots: Vec<Slot>,
    pub work: Work,
    /// A pairing partner's unsaved edits: shown, but never saved from here.
    pub(super) mirrored: Vec<Edit>,
    /// The units that the next save records even if they have no edits.
    pub(super) to_record: Vec<UnitId>,
    pub reach: Reach,
    pub placing: Placing,
}

impl Session {
    /// Reads the stored reviews, and runs no rule.
    pub fn open(workspace: Workspace, topic: Topic) -> Self {
        let topic = Arc::new(topic);
        let slots = read_slots(&workspace, &topic);
        let (mirrored, to_record) = (Vec::new(), Vec::new());
        Self {
            workspace,
            topic,
            slots,
            work: Work::default(),
            mirrored,
            to_record,
            reach: Reach::AllPhases,
            placing: Placing::All,
        }
    }

    pub fn index_of(&self, unit: &UnitId) -> Option<usize> {
        self.slots.iter().position(|slot| slot.unit.is(unit))
    }

    pub fn indices(&self, selection: &Selection) -> Vec<usize> {
        selection.units.iter().filter_map(|unit| self.index_of(&unit.id())).collect()
    }

    pub fn current(&self, index: usize) -> Result<&Current, FileError> {
        self.slots[index].current.as_ref().map_err(Clone::clone)
    }

    /// Looks into a unit at least this far.
    pub fn check(&mut self, index: usize, depth: Depth) -> Result<&Current, Error> {
        if self.slots[index].depth < depth {
            self.slots[index].depth = depth;
            self.evaluate(index);
        }
        let current = self.current(index)?;
        match current.history_error() {
            Some(error) if *error != HistoryError::NoRepository => Err(error.clone().into()),
            _ => Ok(current),
        }
    }

    /// For a caller that goes on to other topics. They then reuse this memory, which is much faster than fresh memory.
    pub fn let_models_go(&self) {
        self.topic.files().for_each(|file| self.workspace.files.memo().forget_about(file));
    }

    /// Takes a unit through the pipeline again, as far as its depth and its edits ask for.
    fn evaluate(&mut self, index: usize) {
        let slot = &self.slots[index];
        let own: Vec<&Edit> = self.work.edits().filter(|edit| slot.owns(edit)).collect();
        let partners = self.mirrored.iter().filter(|edit| slot.owns(edit) && !own.iter().any(|own| own.rivals(edit)));
        let edits: Vec<&Edit> = partners.chain(own.iter().copied()).collect();
        let Ok(before) = &slot.current else { return };
        if slot.depth == Depth::Recorded && edits.is_empty() {
            return;
        }
        let mut current = self.checked(index, before, &edits).map(|checked| Current {
            reach: self.reach,
            ..Current::of(checked, &edits, before.shown_ids.clone(), &self.workspace.settings)
        });
        if let Ok(current) = &mut current {
            // A partner's conflicts are theirs to settle.
            current.conflicts.retain(|conflict| own.iter().any(|edit| conflict.may_come_from(edit)));
        }
        let slot = &mut self.slots[index];
        (slot.current, slot.depth) = (current, slot.depth.max(Depth::Checked));
    }

    /// Rules run again only if a decision that they go by has changed.
    fn checked(&self, index: usize, before: &Current, edits: &[&Edit]) -> Result<Arc<Checked>, FileError> {
        let stored = before.stored.clone();
        let decisions = stored.decisions(edits, &self.links_upstream_of(index));
        if before.has_run_rules() && decisions == before.context.decisions {
            return Ok(before.checked.clone());
        }
        let needs_rules = before.has_run_rules()
            || self.slots[index].depth == Depth::Forced
            || !self.can_go_by_record(before)
            || concern_unstored_findings(edits, &stored.review);
        if needs_rules {
            refuse_too_many_tasks(&stored.context)?;
        }
        let earlier = || EarlierTexts::of(&self.workspace).find(&stored.texts, stored.review.stamp.as_ref()?, None);
        let review = stored.placed(self.placing, &earlier).clone();
        Ok(Arc::new(match needs_rules {
            true => Checked::by_rules(stored, review, decisions, &self.workspace.settings),
            false => Checked::without_rules(stored, review, decisions),
        }))
    }

    /// A recorded review does not say which commits, request or requirements it was compared with.
    fn can_go_by_record(&self, current: &Current) -> bool {
        let inputs = &self.workspace.inputs;
        let has_range = !current.stage().is_document() && inputs.range != Default::default();
        let has_baseline = inputs.requirements.is_some() || inputs.request.is_some();
        current.stored.gate.is_ok()
            && !has_range
            && !has_baseline
            && current.stale_upstream().is_empty()
            && current.changed_work().is_empty()
    }

    fn links_upstream_of(&self, index: usize) -> Vec<LinkChoice> {
        let Ok(own) = self.current(index) else { return Vec::new() };
        let upstream = own.context.upstream();
        let is_upstream = |slot: &&Slot| {
            slot.unit.path == own.context.unit.path
                || upstream.iter().any(|(_, document)| document.path == slot.unit.path)
        };
        let earlier = self.slots[..index].iter().filter(is_upstream).filter_map(|slot| slot.current.as_ref().ok());
        earlier.flat_map(|current| current.review.links.clone()).collect()
    }

    pub(super) fn evaluate_from(&mut self, first: usize) {
        (first..self.slots.len()).for_each(|index| self.evaluate(index));
    }

    pub(super) fn commit(&mut self, index: usize, step: Step) {
        if step.is_empty() {
            return;
        }
        self.work.push(step.clone());
        let edits: Vec<&Edit> = step.iter().collect();
        if !self.mirrored.is_empty() || !self.slots[index].current.as_mut().is_ok_and(|current| current.extend(&edits))
        {
            self.replay_for(&step);
        }
        let (state, slot) = (self.state(), &mut self.slots[index]);
        let ids = slot.current.as_ref().map(|current| &current.shown_ids).ok().filter(|_| self.work.is_journalled());
        if let Some(ids) = ids.filter(|&ids| *ids != slot.remembered_ids) {
            // Without them, recovered findings are only numbered anew.
            let _ = state.remember(&slot.ids_name(), ids);
            slot.remembered_ids = ids.clone();
        }
    }

    /// The step that was taken back, if there was one.
    pub fn undo(&mut self) -> Option<Step> {
        self.work.undo().inspect(|step| self.replay_for(step))
    }

    pub fn redo(&mut self) -> Option<Step> {
        self.work.redo().inspect(|step| self.replay_for(step))
    }

    fn replay_for(&mut self, step: &[Edit]) {
        match self.slots.iter().position(|slot| step.iter().any(|edit| slot.owns(edit))) {
            Some(index) if !step.iter().any(Edit::informs_rules) => self.evaluate(index),
            _ => self.evaluate_from(0),
        }
    }

    /// Shows a partner's unsaved edits under one's own. True if they are not those shown already.
    pub fn mirror(&mut self, edits: Vec<Edit>) -> bool {
        let differ = self.mirrored != edits;
        if differ {
            self.mirrored = edits;
            self.evaluate_from(0);
        }
        differ
    }

    /// `format:name`
    pub fn topic_id(&self) -> String {
        format!("{}:{}", self.topic.format.name(), self.topic.name)
    }

    /// This topic's part of the user's state folder.
    pub fn state(&self) -> StateFolder {
        self.workspace.state.below(&self.topic_id())
    }

    /// Throws the unsaved work away.
    pub fn discard(&mut self) {
        self.work.set_draft(None);
        self.work.retain(|_| false);
        self.evaluate_from(0);
    }

    /// Whether any file that this was read from has changed since.
    pub fn is_outdated(&self) -> bool {
        let upstream = self.slots.iter().flat_map(|slot| &slot.current).flat_map(|current| current.context.upstream());
        let own = self.topic.files().cloned().chain(storage::homes(&self.workspace.files, &self.topic));
        own.chain(upstream.map(|(_, document)| document.path.clone()))
            .any(|path| self.workspace.files.has_changed(&path))
    }

    /// Reads the topic from `workspace`, checks it as far as before, and replays the edits. If a `needed` unit
    /// cannot be read, everything stays as it was.
    pub fn reload_from(&mut self, workspace: Workspace, needed: &[UnitId]) -> Result<(), FileError> {
        let topic = workspace.find_again(&self.topic).map_or_else(|| self.topic.clone(), Arc::new);
        let mut slots = read_slots(&workspace, &topic);
        for unit in needed {
            let slot = slots.iter().find(|slot| slot.unit.is(unit));
            let way_out = "bring it back, or keep your edits for later and open it under its new name";
            let gone = || FileError::new(&unit.path, format!("it is gone; {way_out}"));
            slot.ok_or_else(gone)?.current.as_ref().map_err(Clone::clone)?;
        }
        for slot in &mut slots {
            if let Some(old) = self.index_of(&slot.unit.id()).map(|index| &mut self.slots[index]) {
                // Rules that have run go on running, so that their findings do not vanish when the gate opens.
                let has_run = old.current.as_ref().is_ok_and(|current| current.has_run_rules());
                slot.depth = if has_run { Depth::Forced } else { old.depth };
                slot.as_opened = old.as_opened.take().or(slot.as_opened.take());
                if let (Ok(old), Ok(new)) = (&mut old.current, &mut slot.current) {
                    new.shown_ids = std::mem::take(&mut old.shown_ids);
                }
            }
        }
        (self.workspace, self.topic, self.slots) = (workspace, topic, slots);
        recovery::note_whereabouts(self);
        self.evaluate_from(0);
        Ok(())
    }

    pub fn reload(&mut self, needed: &[UnitId]) -> Result<(), FileError> {
        self.reload_from(self.workspace.fresh(), needed)?;
        if self.work.is_journalled() {
            self.snapshot_stored_reviews();
        }
        Ok(())
    }

    /// The first unit that needs someone; if none does, the last that is done.
    pub fn first_needing_work(&self) -> usize {
        let first = self.slots.iter().position(|slot| slot.state() > State::Pending);
        first.or_else(|| self.slots.iter().rposition(|slot| slot.state() == State::Ok)).unwrap_or_default()
    }
}

/// A recovered or mirrored edit may be about a finding that only a forced check has shown, and would be lost without it.
fn concern_unstored_findings(edits: &[&Edit], stored: &Review) -> bool {
    let mut known: HashSet<&FindingKey> = stored.findings.iter().map(|finding| &finding.key).collect();
    edits.iter().any(|edit| match &edit.change {
        Change::Decide { key, .. } | Change::Note { key, .. } | Change::Reply { key, .. } => !known.contains(key),
        Change::Restore(finding) if finding.rule().is_some() => !known.contains(&finding.key),
        Change::Raise(finding) | Change::Restore(finding) => {
            known.insert(&finding.key);
            false
        }
        _ => false,
    })
}

fn read_slots(workspace: &Workspace, topic: &Arc<Topic>) -> Vec<Slot> {
    let read = |unit: &Unit| {
        let context = Context::new(workspace.files.clone(), topic.clone(), unit.clone(), workspace.inputs.clone())?;
        let block = Holder::read(&workspace.files, topic, unit)?.into_block(unit.stage);
        Ok(Current::as_recorded(Stored::read(context, block)))
    };
    let slot = |unit: &Unit| {
        let current: Result<Current, FileError> = read(unit);
        let as_opened = current.as_ref().ok().map(|current| current.stored.texts.clone());
        Slot { unit: unit.clone(), current, depth: Depth::Recorded, as_opened, remembered_ids: ShownIds::default() }
    };
    topic.units.iter().map(slot).collect()
}

fn refuse_too_many_tasks(context: &Context) -> Result<(), FileError> {
    let is_far_over = context.documents.iter().any(|it| limits::has_far_too_many_tasks(it.text()));
    if is_far_over || context.model().all().filter(|item| item.kind == ItemKind::Task).count() > limits::TASKS {
        let reason = format!("its topic is over the limit of {} tasks; split it", limits::TASKS);
        return Err(FileError::new(&context.unit.path, reason));
    }
    Ok(())
}
