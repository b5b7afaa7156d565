//! Saving: take the lock, read again, replay the edits, and write only the files that then differ.

use std::{collections::BTreeMap, sync::Arc};

use super::{
    Error, Reports, ReviewSnapshots, Seen, Session, Workspace,
    earlier::EarlierTexts,
    storage::{self, Holder},
};
use crate::{
    engine::{Current, Project, Repair, Storage},
    review::{
        Change, Conflict, Edit, Kept, Review, Stage, UnitId,
        task_log::{self, Mark},
    },
    store::{self, Bounds, FileError, Lock, root},
    text::{Document, FilePath, Message, limits::DOCUMENT_BYTES},
};

/// How often a save starts over because an editor, which takes no lock, wrote the file meanwhile.
const ATTEMPTS: usize = 5;

#[derive(Debug, Clone)]
pub struct PlannedWrite {
    /// The file as it was read; empty if it is new.
    pub before: Arc<Document>,
    pub after: String,
}

#[derive(Debug, Default)]
pub struct Saved {
    pub written: Vec<FilePath>,
    pub notes: Vec<Message>,
    /// Files that could not be written. Their edits are kept, and the next save tries again.
    pub problems: Vec<FileError>,
    /// Edits that someone else's save, or a change to the text, overtook.
    pub conflicts: Vec<Conflict>,
}

impl Session {
    /// Has the next save record this unit's findings and hash, even if nobody edited it.
    pub fn record(&mut self, index: usize) {
        self.to_record.push(self.slots[index].unit.id());
    }

    pub fn save(&mut self) -> Result<Saved, Error> {
        save_all(std::slice::from_mut(self))
    }

    /// What a save would write, were the files still as they were read.
    pub fn preview(&self, index: usize) -> Result<Vec<PlannedWrite>, Error> {
        let mut units = self.units_to_save();
        units.push(self.slots[index].unit.id());
        let mut writes: Vec<PlannedWrite> = self.review_writes(&units).into_iter().collect::<Result<_, _>>()?;
        if self.keeps_task_log() && self.storable(&units).next().is_some() {
            writes.push(task_log_write(&self.workspace, &[(self, &units)])?);
        }
        writes.retain(|write| write.before.text() != write.after);
        Ok(writes)
    }

    /// Changes documents' bodies. Only a repair whose diff the reviewer has confirmed does that.
    pub fn repair(&mut self, repair: &Repair) -> Result<(), Error> {
        let _lock = Lock::take(self.workspace.root(), &self.workspace.state)?;
        let writes = self.repair_writes(repair)?;
        let changed = |path| FileError::new(path, "it has changed since its diff was shown; look again");
        if let Some(write) = writes.iter().find(|write| self.workspace.files.has_changed(&write.before.path)) {
            return Err(changed(&write.before.path).into());
        }
        for write in &writes {
            if !write.carry_out(&self.workspace, Bounds::Within(self.workspace.root()))? {
                return Err(changed(&write.before.path).into());
            }
        }
        Ok(self.reload(&[])?)
    }

    pub fn repair_writes(&self, repair: &Repair) -> Result<Vec<PlannedWrite>, FileError> {
        let plan = |(path, after): &(FilePath, String)| {
            Ok(PlannedWrite { before: self.workspace.files.document_or_new(path)?, after: after.clone() })
        };
        repair.files.iter().map(plan).collect()
    }

    pub(super) fn keeps_task_log(&self) -> bool {
        self.topic.format.abilities().keeps_task_log && self.workspace.keeps_records_of(&self.topic)
    }

    fn home_of(&self, document: &FilePath) -> FilePath {
        storage::home(&self.workspace.files, &self.topic, document)
    }

    fn units_to_save(&self) -> Vec<UnitId> {
        let is_wanted =
            |slot: &&super::Slot| self.to_record.contains(&slot.unit.id()) || self.work.edits().any(|it| slot.owns(it));
        self.slots.iter().filter(is_wanted).map(|slot| slot.unit.id()).collect()
    }

    /// A pending result stores nothing, unless someone has edited it.
    fn storable<'a>(&'a self, units: &'a [UnitId]) -> impl Iterator<Item = &'a Current> {
        let slots = self.slots.iter().filter(|slot| units.contains(&slot.unit.id()));
        slots.filter_map(|slot| {
            let is_edited = self.work.edits().any(|edit| slot.owns(edit));
            slot.current.as_ref().ok().filter(|current| is_edited || !current.is_pending() && !current.is_cached())
        })
    }

    fn review_writes(&self, units: &[UnitId]) -> Vec<Result<PlannedWrite, FileError>> {
        let mut by_file: BTreeMap<FilePath, Vec<&Current>> = BTreeMap::new();
        for current in self.storable(units) {
            by_file.entry(self.home_of(&current.context.unit.path)).or_default().push(current);
        }
        let plan = |units: Vec<&Current>| {
            let holder = Holder::read(&self.workspace.files, &self.topic, &units[0].context.unit)?;
            Ok(PlannedWrite {
                after: holder.text_with(&units, &self.workspace.settings.today)?,
                before: holder.document,
            })
        };
        by_file.into_values().map(plan).collect()
    }

    /// False if a file changed under the save, which then has to start over.
    fn write_reviews(&mut self, units: &[UnitId], saved: &mut Saved) -> bool {
        let (workspace, mut landed, mut is_settled) = (&self.workspace, Vec::new(), true);
        for write in self.review_writes(units) {
            match write.and_then(|write| Ok((write.carry_out(workspace, self.bounds_of(&write.before.path))?, write))) {
                Ok((true, write)) => {
                    saved.note_write(&write, self.topic.format.abilities().storage == Storage::Frontmatter);
                    landed.push(write.before.path.clone());
                }
                Ok((false, _)) => is_settled = false,
                Err(problem) => saved.note_problem(problem),
            }
        }
        let has_landed = |current: &&Current| landed.contains(&self.home_of(&current.context.unit.path));
        let done: Vec<&Current> = self.storable(units).filter(has_landed).collect();
        let texts = done
            .iter()
            .flat_map(|current| current.stored.upstream.iter().map(|(_, texts)| texts).chain([&current.stored.texts]));
        EarlierTexts::of(workspace).keep(texts);
        done.iter().for_each(|current| self.note_saved(current));
        let conflicts: Vec<Conflict> = done.iter().flat_map(|current| current.conflicts.clone()).collect();
        let done: Vec<UnitId> = done.iter().map(|current| current.context.unit.id()).collect();
        let awaits_choice = |edit: &Edit| {
            matches!(edit.change, Change::Decide { .. })
                && conflicts.iter().any(|it| matches!(it, Conflict::Verdict { edit: own, .. } if **own == *edit))
        };
        self.work.retain(|edit| awaits_choice(edit) || !done.contains(&edit.unit));
        saved.conflicts.extend(conflicts);
        is_settled
    }

    /// Keeps what the reviewer will need when they come back to a unit.
    fn note_saved(&self, current: &Current) {
        let saved = Review { stamp: Some(current.stored.texts.stamp()), ..current.review.clone() };
        ReviewSnapshots::of(&self.workspace).keep(current, Kept::of(&saved));
        Seen::of(self).note_text_as_reviewed(current);
    }

    /// The file that the user named may be a link to anywhere, and one of the topic's own documents a link to any
    /// Markdown file. What only a `chain:` link leads to is never written outside the project.
    fn bounds_of(&self, path: &FilePath) -> Bounds<'_> {
        let Workspace { files, named, .. } = &self.workspace;
        let is_named =
            named.as_ref().is_some_and(|(named, _)| named == path) || self.workspace.outside_path(path).is_some();
        let is_own_document = || {
            let real = root::real(&files.absolute(path));
            FilePath::from(&*real.to_string_lossy()).is_markdown()
                && self.topic.format.topics(&**files).iter().any(|own| own.name == self.topic.name && own.has(path))
        };
        match root::holds(&files.root, &files.absolute(path)) || is_named || is_own_document() {
            true => Bounds::Anywhere,
            false => Bounds::Within(&files.root),
        }
    }

    /// Those of `units` whose review could be written.
    fn without_problems(&self, units: &[UnitId], saved: &Saved) -> Vec<UnitId> {
        let is_fine = |unit: &&UnitId| saved.problems.iter().all(|it| it.path != *self.home_of(&unit.path));
        units.iter().filter(is_fine).cloned().collect()
    }

    /// The topic's cells in the task log, once `saved` are stored.
    fn marks(&self, saved: &[UnitId]) -> [Mark; 4] {
        Stage::ALL.map(|stage| {
            let slots = self.slots.iter().filter(|slot| slot.unit.stage == stage);
            let marks: Vec<Mark> = slots.map(|slot| mark(slot, saved)).collect();
            let has_later = self.topic.units.iter().any(|unit| unit.stage > stage && unit.stage.is_document());
            let saves_result = saved.iter().any(|unit| !unit.stage.is_document());
            match marks.first() {
                None if has_later || stage.is_document() && saves_result => Mark::Skipped,
                None => Mark::Unrecorded,
                Some(first) if marks.iter().all(|mark| mark == first) => *first,
                Some(_) if marks.contains(&Mark::NeedsWork) => Mark::NeedsWork,
                Some(_) => Mark::InProgress,
            }
        })
    }
}

impl PlannedWrite {
    /// False if the file has changed since it was read. One that would stay the same is not written.
    pub(super) fn carry_out(&self, workspace: &Workspace, bounds: Bounds) -> Result<bool, FileError> {
        let PlannedWrite { before, after } = self;
        if before.text() == after {
            return Ok(true);
        }
        let (file, bytes) = (workspace.files.absolute(&before.path), before.encoding.encode(before.text(), after));
        if bytes.len() as u64 > DOCUMENT_BYTES {
            let reason = format!("saving would take it over the limit of {} MB; split the topic", DOCUMENT_BYTES >> 20);
            return Err(FileError::new(&before.path, reason));
        }
        // A file's times are too coarse to show a second write within a few milliseconds, so its text is compared too.
        let reads_the_same =
            || store::read_document(&file, before.path.clone()).ok().is_none_or(|now| now.text() == before.text());
        store::replace(&file, &before.path, &bytes, bounds, &|| {
            reads_the_same() && !workspace.files.has_changed(&before.path)
        })
    }
}

impl Saved {
    pub(super) fn note_write(&mut self, write: &PlannedWrite, is_gated_by_hook: bool) {
        let document = &write.before;
        if document.text() != write.after && !self.written.contains(&document.path) {
            self.written.push(document.path.clone());
            // Said once: when specwalk first stores a review in it.
            let is_first = document.frontmatter_text().is_none_or(|yaml| !yaml.contains("content_hash"));
            let oddity = document.encoding.oddity().filter(|_| is_gated_by_hook && is_first);
            self.notes.extend(oddity.map(|it| message!("note.encoding", path = &document.path, oddity = it)));
        }
    }

    pub(super) fn note_problem(&mut self, problem: FileError) {
        if !self.problems.contains(&problem) {
            self.problems.push(problem);
        }
    }
}

fn task_log_write(workspace: &Workspace, topics: &[(&Session, &Vec<UnitId>)]) -> Result<PlannedWrite, FileError> {
    let path = workspace.files.task_log();
    if workspace.is_document(path) {
        return Err(FileError::new(path, "it is a document under review; give `task_log` a file of its own"));
    }
    let before = workspace.files.document_or_new(path)?;
    let mut after = before.text().to_owned();
    for (session, units) in topics {
        let log = Document::new(before.path.clone(), after);
        after = task_log::upsert(&log, &session.topic.name, session.marks(units), &workspace.settings.today)
            .map_err(|error| FileError::new(&before.path, error))?;
    }
    Ok(PlannedWrite { before, after })
}

/// Saves topics of one project under one lock.
pub fn save_all(sessions: &mut [Session]) -> Result<Saved, Error> {
    let mut all = Saved::default();
    for own in sessions.chunk_by_mut(|a, b| a.workspace.root() == b.workspace.root()) {
        let (package, saved) = (own[0].workspace.files.package(), save_project(own)?);
        all.written.extend(saved.written.iter().map(|path| package.join(path)));
        all.notes.extend(saved.notes);
        all.problems.extend(saved.problems);
        all.conflicts.extend(saved.conflicts);
    }
    Ok(all)
}

fn save_project(sessions: &mut [Session]) -> Result<Saved, Error> {
    let Some(workspace) = sessions.first().map(|session| session.workspace.clone()) else {
        return Ok(Saved::default());
    };
    let _lock = Lock::take(workspace.root(), &workspace.state)?;
    let mirrored: Vec<Vec<Edit>> = sessions.iter_mut().map(|session| std::mem::take(&mut session.mirrored)).collect();
    let saved = save_locked(sessions, &workspace);
    for (session, edits) in sessions.iter_mut().zip(mirrored) {
        session.to_record.clear();
        session.mirror(edits);
    }
    saved
}

fn save_locked(sessions: &mut [Session], workspace: &Workspace) -> Result<Saved, Error> {
    let units: Vec<Vec<UnitId>> = sessions.iter().map(Session::units_to_save).collect();
    let reload = |sessions: &mut [Session]| {
        let fresh = workspace.fresh();
        let each = sessions.iter_mut().zip(&units).map(|(session, units)| session.reload_from(fresh.clone(), units));
        each.collect::<Result<(), _>>().map(|()| fresh.clone())
    };
    let mut saved = Saved::default();
    for attempt in 1..=ATTEMPTS {
        reload(sessions)?;
        let settled: Vec<bool> =
            sessions.iter_mut().zip(&units).map(|(it, units)| it.write_reviews(units, &mut saved)).collect();
        if !settled.contains(&false) {
            break;
        } else if attempt == ATTEMPTS {
            return Error::refused("the documents keep changing on disk; save again when their author has paused");
        }
    }
    let workspace = reload(sessions)?;
    let units: Vec<_> = sessions.iter().zip(&units).map(|(it, units)| it.without_problems(units, &saved)).collect();
    update_task_log(&workspace, sessions, &units, &mut saved);
    Reports::of(&workspace).update(sessions, &units, &mut saved);
    Ok(saved)
}

pub(super) fn update_task_log(workspace: &Workspace, sessions: &[Session], units: &[Vec<UnitId>], saved: &mut Saved) {
    let is_logged = |(session, units): &(&Session, &Vec<UnitId>)| {
        let is_recorded = |unit: &UnitId| {
            session
                .index_of(unit)
                .is_some_and(|at| session.current(at).is_ok_and(|it| it.stored.review.stamp.is_some()))
        };
        session.keeps_task_log() && units.iter().any(is_recorded)
    };
    let topics: Vec<_> = sessions.iter().zip(units).filter(is_logged).collect();
    if topics.is_empty() {
        return;
    }
    let written = task_log_write(workspace, &topics).and_then(|write| {
        let changed = FileError::new(&write.before.path, "it changed during the save; save again");
        write.carry_out(workspace, Bounds::Within(workspace.root()))?.then_some(write).ok_or(changed)
    });
    match written {
        Ok(write) => saved.note_write(&write, false),
        Err(problem) => saved.note_problem(problem),
    }
}

fn mark(slot: &super::Slot, saved: &[UnitId]) -> Mark {
    let Ok(current) = &slot.current else { return Mark::Unrecorded };
    let stored = &current.stored;
    let (needs_work, has_passed) = if saved.contains(&slot.unit.id()) && !current.is_pending() {
        (current.review.is_blocked(), current.review.all_passed())
    } else if stored.review.stamp.is_none() || !current.stage().is_document() && stored.text_changed() {
        // A closed row stays closed when its plan is touched up later.
        return Mark::Unrecorded;
    } else {
        (stored.needs_work(), !stored.text_changed() && stored.review.all_passed())
    };
    match (needs_work, has_passed) {
        (true, _) => Mark::NeedsWork,
        (false, true) => Mark::Passed,
        (false, false) => Mark::InProgress,
    }
}
