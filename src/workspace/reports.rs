//! Brings a topic's HTML report up to date with what is on disk.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Depth, Error, PlannedWrite, Saved, Session, Workspace, parallel, storage};
use crate::{
    engine::{Current, Project, Reach, Storage, Topic},
    report::html::{self, Earlier, Page, Shown},
    review::{Finding, Stage, UnitId},
    store::{Bounds, FileError, Lock, root},
    text::{Document, FilePath},
};

/// A report's new text, and the other tool's report that it stands beside.
struct Draft {
    write: PlannedWrite,
    beside: Option<FilePath>,
}

impl Workspace {
    /// Empty where the project is the whole repository, or is in none.
    pub fn folder_in_repository(&self) -> FilePath {
        let repository = root::repository(self.root());
        let own = repository.and_then(|top| root::relative(top, self.root())).unwrap_or_default();
        own.strip_suffix(&*self.files.package()).unwrap_or(&own).trim_end_matches('/').into()
    }

    /// Writes these stages' tabs, and records no review. Returns the report's path.
    pub fn report(&self, topic: &Topic, stages: &[Stage]) -> Result<(FilePath, Saved), Error> {
        let _lock = Lock::take(self.root(), &self.state)?;
        let (workspace, mut saved) = (self.fresh(), Saved::default());
        let draft = workspace.draft_report(topic, stages)?;
        workspace.write_report(&draft, &mut saved)?;
        Ok((draft.write.before.path.clone(), saved))
    }

    /// After a save, under its lock: the tabs of the units that it recorded.
    pub(super) fn update_reports(&self, sessions: &[Session], units: &[Vec<UnitId>], saved: &mut Saved) {
        let recorded = |(session, units): (&Session, &Vec<UnitId>)| {
            let is_stored = |unit: &&UnitId| session.index_of(unit).is_some_and(|index| session.has_record(index));
            (session.topic.clone(), units.iter().filter(is_stored).map(|unit| unit.stage).collect::<Vec<_>>())
        };
        let topics = sessions.iter().zip(units).map(recorded);
        let topics: Vec<_> =
            topics.filter(|(topic, stages)| !stages.is_empty() && self.writes_report_of(topic)).collect();
        let draft = |(topic, stages): &(Arc<Topic>, Vec<Stage>)| self.draft_report(topic, stages);
        for draft in parallel::map(topics.iter().collect(), draft) {
            if let Err(problem) = draft.and_then(|draft| self.write_report(&draft, saved)) {
                saved.note_problem(problem);
            }
        }
    }

    fn write_report(&self, Draft { write, beside }: &Draft, saved: &mut Saved) -> Result<(), FileError> {
        let path = &write.before.path;
        if !self.write(write, Bounds::Within(self.root()))? {
            return Err(FileError::new(path, "it changed while it was being written; run `specwalk report`"));
        }
        saved.note_write(write, false);
        if let Some(other) = beside.as_ref().filter(|_| saved.written.contains(path)) {
            saved.notes.push(message!("note.report-beside", other = other, path = path));
        }
        Ok(())
    }

    /// The report's usual name, and the one that it takes where another tool has that.
    pub(super) fn report_paths(&self, topic: &Topic) -> [FilePath; 2] {
        let folder = match topic.format.abilities().storage {
            Storage::Frontmatter => self.files.docs_root().join("reports"),
            Storage::Sidecar => storage::sidecar(topic).folder(),
        };
        ["html", "specwalk.html"].map(|ending| folder.join(&format!("{}-results.{ending}", storage::file_stem(topic))))
    }

    /// The file to write, as it is now, and the other tool's report that has its usual name.
    fn report_file(&self, topic: &Topic) -> Result<(Arc<Document>, Option<FilePath>), FileError> {
        let [usual, second] = self.report_paths(topic);
        let own = |path| self.files.document_or_new(path).ok().filter(|document| html::is_own(document.text()));
        let taken = || FileError::new(&second, "specwalk did not write it, and so leaves it alone; move it away");
        match own(&usual) {
            Some(document) => Ok((document, None)),
            None => Ok((own(&second).ok_or_else(taken)?, Some(usual.clone()))),
        }
    }

    /// From a session of its own, so that the same files give the same page, however far the caller had looked.
    fn draft_report(&self, topic: &Topic, stages: &[Stage]) -> Result<Draft, FileError> {
        let (before, beside) = self.report_file(topic)?;
        let mut session = Session::open(self.clone(), topic.clone());
        session.reach = Reach::UpToBlock;
        let page = Page::new(topic, self.language(), before.text());
        let after = page.render(|stage| {
            let indices: Vec<usize> =
                (0..session.slots.len()).filter(|&at| session.slots[at].unit.stage == stage).collect();
            match page.earlier(stage) {
                _ if stages.contains(&stage) => {}
                Earlier::Usable(tab) => return tab.to_owned(),
                Earlier::Absent if !indices.iter().any(|&index| session.has_record(index)) => {
                    return page.tab(stage, &[]);
                }
                Earlier::Absent | Earlier::Outdated => {}
            }
            let units: Vec<_> = indices.iter().map(|&index| session.as_reported(index)).collect();
            let shown: Vec<Shown> = units.iter().map(|unit| unit.as_ref().map_err(ToString::to_string)).collect();
            page.tab(stage, &shown)
        });
        Ok(Draft { write: PlannedWrite { before, after }, beside })
    }
}

impl Session {
    fn has_record(&self, index: usize) -> bool {
        self.current(index).is_ok_and(|current| current.stored.review.stamp.is_some())
    }

    /// A current review is shown as it was recorded. Its rules still run, for a result's evidence, and to word their
    /// findings in today's language. What cannot be read or compared shows in the tab.
    fn as_reported(&mut self, index: usize) -> Result<Current, FileError> {
        let cached = self.check(index, Depth::Checked).ok().filter(|current| current.is_cached());
        let Some(mut review) = cached.map(|current| current.review.clone()) else {
            return self.current(index).cloned();
        };
        let _ = self.check(index, Depth::Forced);
        let current = self.current(index)?;
        let today: HashMap<_, _> = current.review.findings.iter().map(|finding| (&finding.key, finding)).collect();
        for Finding { stored, .. } in &mut review.findings {
            if let Some(worded) = today.get(&stored.key) {
                (stored.text, stored.fix) = (worded.text.clone(), worded.fix.clone());
            }
        }
        Ok(Current { review, ..current.clone() })
    }
}
