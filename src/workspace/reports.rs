//! Brings a topic's HTML report up to date with what is on disk.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Depth, Error, PlannedWrite, Saved, Session, Workspace, parallel, storage};
use crate::{
    engine::{Current, Project, Reach, Storage, Topic},
    report::html::{self, Earlier, Page, Shown},
    review::{Finding, Stage, UnitId},
    store::{Bounds, FileError, Lock},
    text::{Document, FilePath},
};

/// A report's new text, and the other tool's report that it stands beside.
struct Draft {
    write: PlannedWrite,
    beside: Option<FilePath>,
}

/// The HTML reports of a project's topics.
pub struct Reports<'a> {
    workspace: &'a Workspace,
}

impl<'a> Reports<'a> {
    pub fn of(workspace: &'a Workspace) -> Self {
        Self { workspace }
    }

    /// Writes these stages' tabs, and records no review. Returns the report's path.
    pub fn write(&self, topic: &Topic, stages: &[Stage]) -> Result<(FilePath, Saved), Error> {
        let _lock = Lock::take(self.workspace.root(), &self.workspace.state)?;
        let (workspace, mut saved) = (self.workspace.fresh(), Saved::default());
        let reports = Reports::of(&workspace);
        let draft = reports.draft(topic, stages)?;
        reports.store(&draft, &mut saved)?;
        Ok((draft.write.before.path.clone(), saved))
    }

    /// After a save, under its lock: the tabs of the units that it recorded.
    pub(super) fn update(&self, sessions: &[Session], units: &[Vec<UnitId>], saved: &mut Saved) {
        let recorded = |(session, units): (&Session, &Vec<UnitId>)| {
            let is_stored = |unit: &&UnitId| session.index_of(unit).is_some_and(|index| has_record(session, index));
            (session.topic.clone(), units.iter().filter(is_stored).map(|unit| unit.stage).collect::<Vec<_>>())
        };
        let topics = sessions.iter().zip(units).map(recorded);
        let topics: Vec<_> =
            topics.filter(|(topic, stages)| !stages.is_empty() && self.workspace.writes_report_of(topic)).collect();
        let draft = |(topic, stages): &(Arc<Topic>, Vec<Stage>)| self.draft(topic, stages);
        for draft in parallel::map(topics.iter().collect(), draft) {
            if let Err(problem) = draft.and_then(|draft| self.store(&draft, saved)) {
                saved.note_problem(problem);
            }
        }
    }

    fn store(&self, Draft { write, beside }: &Draft, saved: &mut Saved) -> Result<(), FileError> {
        let path = &write.before.path;
        if !write.carry_out(self.workspace, Bounds::Within(self.workspace.root()))? {
            return Err(FileError::new(path, "it changed while it was being written; run `specwalk report`"));
        }
        saved.note_write(write, false);
        if let Some(other) = beside.as_ref().filter(|_| saved.written.contains(path)) {
            saved.notes.push(message!("note.report-beside", other = other, path = path));
        }
        Ok(())
    }

    /// The report's usual name, and the one that it takes where another tool has that.
    pub(super) fn paths(&self, topic: &Topic) -> [FilePath; 2] {
        let folder = match topic.format.abilities().storage {
            Storage::Frontmatter => self.workspace.files.docs_root().join("reports"),
            Storage::Sidecar => storage::sidecar(topic).folder(),
        };
        ["html", "specwalk.html"].map(|ending| folder.join(&format!("{}-results.{ending}", storage::file_stem(topic))))
    }

    /// The file to write, as it is now, and the other tool's report that has its usual name.
    fn file(&self, topic: &Topic) -> Result<(Arc<Document>, Option<FilePath>), FileError> {
        let [usual, second] = self.paths(topic);
        let own =
            |path| self.workspace.files.document_or_new(path).ok().filter(|document| html::is_own(document.text()));
        let taken = || FileError::new(&second, "specwalk did not write it, and so leaves it alone; move it away");
        match own(&usual) {
            Some(document) => Ok((document, None)),
            None => Ok((own(&second).ok_or_else(taken)?, Some(usual.clone()))),
        }
    }

    /// From a session of its own, so that the same files give the same page, however far the caller had looked.
    fn draft(&self, topic: &Topic, stages: &[Stage]) -> Result<Draft, FileError> {
        let (before, beside) = self.file(topic)?;
        let mut session = Session::open(self.workspace.clone(), topic.clone());
        session.reach = Reach::UpToBlock;
        let page = Page::new(topic, self.workspace.language(), before.text());
        let after = page.render(|stage| {
            let indices: Vec<usize> =
                (0..session.slots.len()).filter(|&at| session.slots[at].unit.stage == stage).collect();
            match page.earlier(stage) {
                _ if stages.contains(&stage) => {}
                Earlier::Usable(tab) => return tab.to_owned(),
                Earlier::Absent if !indices.iter().any(|&index| has_record(&session, index)) => {
                    return page.tab(stage, &[]);
                }
                Earlier::Absent | Earlier::Outdated => {}
            }
            let units: Vec<_> = indices.iter().map(|&index| as_reported(&mut session, index)).collect();
            let shown: Vec<Shown> = units.iter().map(|unit| unit.as_ref().map_err(ToString::to_string)).collect();
            page.tab(stage, &shown)
        });
        Ok(Draft { write: PlannedWrite { before, after }, beside })
    }
}

fn has_record(session: &Session, index: usize) -> bool {
    session.current(index).is_ok_and(|current| current.stored.review.stamp.is_some())
}

/// A current review is shown as it was recorded. Its rules still run, for a result's evidence, and to word their
/// findings in today's language. What cannot be read or compared shows in the tab.
fn as_reported(session: &mut Session, index: usize) -> Result<Current, FileError> {
    let cached = session.check(index, Depth::Checked).ok().filter(|current| current.is_cached());
    let Some(mut review) = cached.map(|current| current.review.clone()) else {
        return session.current(index).cloned();
    };
    let _ = session.check(index, Depth::Forced);
    let current = session.current(index)?;
    let today: HashMap<_, _> = current.review.findings.iter().map(|finding| (&finding.key, finding)).collect();
    for Finding { stored, .. } in &mut review.findings {
        if let Some(worded) = today.get(&stored.key) {
            (stored.text, stored.fix) = (worded.text.clone(), worded.fix.clone());
        }
    }
    Ok(Current { review, ..current.clone() })
}
