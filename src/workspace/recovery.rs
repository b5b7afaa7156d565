//! Brings back what an earlier process left unsaved, also after its file was renamed or its project moved.

use std::path::PathBuf;

use foldhash::HashSet;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    Session, Slot, Workspace,
    work::{Left, Step, Work},
};
use crate::{
    engine::Project,
    review::UnitId,
    store::{
        StateFolder,
        journal::{Journal, Other},
        root,
    },
    text::FilePath,
};

/// Enough of a long document's passages to know it again.
const PASSAGES_KEPT: usize = 64;

/// The units that a journal may have edits for, each with hashes of its passages.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Whereabouts(Vec<(UnitId, Vec<String>)>);

/// Points to a folder of journals from a list that all projects share.
#[derive(Clone)]
pub struct Signpost {
    pub journals: StateFolder,
    root: PathBuf,
    list: StateFolder,
}

impl Signpost {
    fn list(workspace: &Workspace) -> StateFolder {
        workspace.state.beside("unsaved work")
    }

    /// The folders with journals of this project's topics, or of a project that is no longer where it was.
    pub(super) fn possibly_stranded(workspace: &Workspace) -> Vec<Signpost> {
        let list = Self::list(workspace);
        let signpost = |(root, folder)| Signpost { journals: StateFolder::at(folder), root, list: list.clone() };
        let (live, spent): (Vec<_>, Vec<_>) =
            list.recall_all().into_iter().map(signpost).partition(|it| Journal::is_any_in(&it.journals));
        spent.iter().for_each(|signpost| list.forget(&signpost.name()));
        live.into_iter().filter(|it| it.root == workspace.root() || root::kind(&it.root).is_none()).collect()
    }

    fn of(session: &Session) -> Signpost {
        Signpost {
            journals: session.state(),
            root: session.workspace.root().to_owned(),
            list: Self::list(&session.workspace),
        }
    }

    fn name(&self) -> String {
        self.journals.path().display().to_string()
    }

    /// Without it the work still comes back under its old name.
    pub fn put_up(&self) {
        let _ = self.list.remember(&self.name(), &(&self.root, self.journals.path()));
    }
}

/// How many of a unit's passages are among these, if that is at least half of them.
fn resemblance(slot: &Slot, passages: &[String]) -> Option<usize> {
    let own: HashSet<String> = slot.current.as_ref().ok()?.stored.texts.passage_hashes().collect();
    let shared = passages.iter().filter(|passage| own.contains(*passage)).count();
    (shared > 0 && 2 * shared >= passages.len()).then_some(shared)
}

/// Paths stand in many places of an edit or a draft, so they are replaced wherever they stand.
fn move_paths(value: &mut Value, from: &FilePath, to: &FilePath) {
    match value {
        Value::String(text) if **text == **from => *text = to.to_string(),
        Value::Object(fields) => {
            if let Some(Value::String(file)) = fields.get_mut("file")
                && let Some(rest) = FilePath::from(&**file).below(&from.folder())
            {
                *file = to.folder().join(rest).to_string();
            }
            fields.values_mut().for_each(|field| move_paths(field, from, to));
        }
        _ => {}
    }
}

impl Session {
    /// Starts journalling, and leaves what others left unsaved to them.
    pub fn keep_journal(&mut self) {
        self.work.keep_journal(Signpost::of(self));
        note_whereabouts(self);
        self.snapshot_stored_reviews();
    }

    /// Starts journalling, and brings back what an earlier process left unsaved. Returns how many steps that was.
    pub fn recover(&mut self) -> usize {
        if !self.work.is_journalled() {
            self.keep_journal();
        }
        let (own, before) = (Signpost::of(self), self.work.steps().len());
        let others = Signpost::possibly_stranded(&self.workspace).into_iter().filter(|it| it.name() != own.name());
        for source in others.chain([own.clone()]) {
            for orphan in Journal::others(&source.journals, self.work.journal()).into_iter().filter(Other::is_orphan) {
                adopt(self, orphan, &source);
            }
        }
        let recovered = self.work.steps().len() - before;
        if recovered > 0 {
            for slot in self.slots.iter_mut().filter(|slot| self.work.edits().any(|edit| slot.owns(edit))) {
                if let (Some(ids), Ok(current)) = (own.journals.recall(&slot.ids_name()), &mut slot.current) {
                    current.shown_ids = ids;
                }
            }
            self.evaluate_from(0);
        }
        recovered
    }
}

/// Whether [`Session::recover`] would bring something back from one of these.
pub(super) fn has_stranded_work(session: &Session, journals: &[(Signpost, Left)]) -> bool {
    journals.iter().any(|(source, left)| {
        left.steps.iter().flatten().any(|edit| new_place_of(session, &edit.unit, &left.about, source).is_some())
    })
}

/// Which of this topic's units a journal's unit is, if any.
fn new_place_of(session: &Session, unit: &UnitId, about: &Whereabouts, source: &Signpost) -> Option<FilePath> {
    if source.name() == Signpost::of(session).name() && session.index_of(unit).is_some() {
        return Some(unit.path.clone());
    }
    if source.root == session.workspace.root() && session.workspace.files.exists(&unit.path) {
        // The file is where it was, though its topic may have another name now.
        return session.index_of(unit).map(|_| unit.path.clone());
    }
    let (_, passages) = about.0.iter().find(|(own, _)| own == unit)?;
    let candidates = session.slots.iter().filter(|slot| slot.unit.stage == unit.stage);
    let likeliest = candidates.filter_map(|slot| Some((resemblance(slot, passages)?, &slot.unit.path))).max();
    likeliest.map(|(_, path)| path.clone())
}

/// `value` with its unit's new path in it; `None` if that unit is not one of this topic's.
fn relocated(session: &Session, unit: &UnitId, mut value: Value, left: &Left, source: &Signpost) -> Option<Value> {
    move_paths(&mut value, &unit.path, &new_place_of(session, unit, &left.about, source)?);
    Some(value)
}

fn relocated_step(session: &Session, step: &Step, left: &Left, source: &Signpost) -> Option<Step> {
    let edits = step.iter().map(|edit| {
        serde_json::from_value(relocated(session, &edit.unit, serde_json::to_value(edit).ok()?, left, source)?).ok()
    });
    edits.collect()
}

/// Takes the edits that are for this topic's units. The others stay behind for whoever opens theirs.
fn adopt(session: &mut Session, orphan: Other, source: &Signpost) {
    let left = Left::read(&orphan);
    let (mut taken, mut staying) = (Vec::new(), Vec::new());
    for step in &left.steps {
        match relocated_step(session, step, &left, source) {
            Some(step) => taken.push(step),
            None => staying.push(step.clone()),
        }
    }
    let draft = left
        .draft
        .as_ref()
        .and_then(|draft| relocated(session, &UnitId::deserialize(&draft["unit"]).ok()?, draft.clone(), &left, source));
    let is_own = source.name() == Signpost::of(session).name();
    if taken.is_empty() && draft.is_none() && !(is_own && (left.is_empty() || left.damaged_lines > 0)) {
        return;
    }
    let mut rest = Work::default();
    rest.keep_journal(source.clone());
    rest.describe(left.about);
    let staying_draft = left.draft.filter(|_| draft.is_none());
    if session.work.adopt(taken, draft) && rest.adopt(staying, staying_draft) {
        match left.damaged_lines {
            0 => orphan.remove(),
            lines => session.work.damaged.push((orphan.set_aside(), lines)),
        }
    }
}

pub(super) fn note_whereabouts(session: &mut Session) {
    if session.work.is_journalled() {
        let readable = session.slots.iter().filter_map(|slot| Some((slot.unit.id(), slot.current.as_ref().ok()?)));
        let units = readable.map(|(unit, it)| (unit, it.stored.texts.passage_hashes().take(PASSAGES_KEPT).collect()));
        session.work.describe(Whereabouts(units.collect()));
    }
}

/// What dead processes left in these folders. Each is let go at once, so that a screen can still take it over.
pub(super) fn read_orphans(sources: Vec<Signpost>) -> Vec<(Signpost, Left)> {
    let read = |source: Signpost| {
        let orphans = Journal::others(&source.journals, None).into_iter().filter(Other::is_orphan);
        orphans.map(move |orphan| (source.clone(), Left::read(&orphan)))
    };
    sources.into_iter().flat_map(read).collect()
}
