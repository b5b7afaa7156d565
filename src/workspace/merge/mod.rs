//! Resolves what specwalk owns in a merge, rebase or cherry-pick that git could not finish.

mod texts;

use std::{path::PathBuf, sync::Arc};

use self::texts::Conflicted;
use super::{Error, Options, PlannedWrite, Reports, Saved, Session, Workspace, save, storage};
use crate::{
    engine::{Project, Topic},
    review::merge::Remark,
    store::{
        Bounds, FileError, Lock, root,
        unmerged::{self, Unmerged},
    },
    text::{Document, FilePath},
};

/// What became of the files. Paths count from the top of the repository.
#[derive(Debug, Default)]
pub struct Merged {
    pub staged: Vec<FilePath>,
    /// Not in conflict, but they had an id twice. They are changed, and not staged.
    pub mended: Vec<FilePath>,
    /// Still in conflict, each with what a person has to do.
    pub left: Vec<FileError>,
    pub remarks: Vec<(FilePath, Remark)>,
}

impl Merged {
    /// What happened, in a line for each thing.
    pub fn lines(&self) -> Vec<String> {
        let remark = |(path, remark): &(FilePath, Remark)| match remark {
            Remark::Renumbered { from, to, text } => format!("{path}: a second {from} is now {to}: {text}"),
            Remark::Disputed(id) => format!("{path}: {id} has two verdicts, and is open until someone chooses"),
            Remark::Overtaken(what) => format!("{path}: both sides decided {what}, and this branch's decision stands"),
            Remark::Unsigned => {
                format!("{path}: a CRITICAL is open that its signer did not see, so it has to be signed again")
            }
        };
        let staged = self.staged.iter().map(|path| format!("Resolved and staged {path}"));
        let mended = self.mended.iter().map(|path| format!("Mended the ids in {path}"));
        let lines: Vec<String> = staged
            .chain(mended)
            .chain(self.remarks.iter().map(remark))
            .chain(self.left.iter().map(ToString::to_string))
            .collect();
        if lines.is_empty() { vec!["No review is in conflict, and no two findings share an id.".into()] } else { lines }
    }
}

/// Resolves a project's conflicts.
pub struct Merger<'a> {
    workspace: &'a Workspace,
}

impl<'a> Merger<'a> {
    pub fn of(workspace: &'a Workspace) -> Self {
        Self { workspace }
    }

    /// In this project, and in any other of the repository that has a conflict.
    pub fn merge(&self) -> Result<Merged, Error> {
        let mut projects = vec![self.workspace.fresh()];
        if let Some(top) = root::repository(self.workspace.root()) {
            let files: Vec<PathBuf> = unmerged::list(top)?.iter().map(|file| top.join(&*file.path)).collect();
            let options = Options { language: Some(self.workspace.language()), ..Options::default() };
            let others = self.workspace.projects_of(&files, &options)?;
            projects.extend(others.into_iter().filter(|other| other.root() != self.workspace.root()));
        }
        let mut merged = Merged::default();
        projects.iter().try_for_each(|project| Merger::of(project).merge_here(&mut merged))?;
        Ok(merged)
    }

    fn merge_here(&self, merged: &mut Merged) -> Result<(), Error> {
        let mut files = if root::repository(self.workspace.root()).is_some() {
            unmerged::list(self.workspace.root())?
        } else {
            Vec::new()
        };
        files.retain(|file| {
            root::find(&self.workspace.files.absolute(&file.path.folder()))
                .is_none_or(|root| root == self.workspace.root())
        });
        let lock = Lock::take(self.workspace.root(), &self.workspace.state)?;
        let mut resolved = Vec::new();
        for file in &files {
            match self.resolve(file, merged) {
                Ok(true) => resolved.push(file),
                Ok(false) => {}
                Err(Error::File(problem)) => {
                    merged.left.push(FileError::new(self.seen_from_top(&file.path), problem.reason))
                }
                Err(error) => return Err(error),
            }
        }
        let workspace = self.workspace.fresh();
        let topics = workspace.topics();
        Merger::of(&workspace).mend_ids(&topics, merged);
        if resolved.iter().any(|file| file.path == *self.workspace.files.task_log()) {
            Merger::of(&self.workspace.fresh()).refresh_rows(&topics, &files);
        }
        drop(lock);
        for (topic, report) in
            topics.iter().filter_map(|topic| Some((topic, Merger::of(&workspace).report_among(topic, &files)?)))
        {
            match Reports::of(self.workspace).write(&workspace.complete(topic.clone()), &[]) {
                Ok((path, _)) => resolved.extend((path == report.path).then_some(report)),
                Err(error) => merged.left.push(FileError::new(self.seen_from_top(&report.path), error)),
            }
        }
        for file in resolved {
            file.stage(self.workspace.root())?;
            merged.staged.push(self.seen_from_top(&file.path));
        }
        Ok(())
    }

    fn seen_from_top(&self, path: &FilePath) -> FilePath {
        self.workspace.folder_in_repository().join(path)
    }

    /// True if the file is whole now, and false if it is none of specwalk's.
    fn resolve(&self, file: &Unmerged, merged: &mut Merged) -> Result<bool, Error> {
        let (path, mut remarks) = (&file.path, Vec::new());
        let is_sidecar = path.starts_with(".specwalk/") && path.has_extension("yaml");
        if !is_sidecar && !path.is_markdown() {
            return Ok(false);
        }
        let Some(conflicted) = Conflicted::read(self.workspace, file, is_sidecar)? else { return Ok(false) };
        let after = match () {
            () if path == self.workspace.files.task_log() => conflicted.task_log()?,
            () if is_sidecar => conflicted.sidecar(&mut remarks)?,
            () => conflicted.document(&mut remarks)?,
        };
        let write = PlannedWrite { before: conflicted.working.clone(), after };
        if !write.carry_out(self.workspace, Bounds::Within(self.workspace.root()))? {
            return Err(FileError::new(path, "it changed while it was being merged; run `specwalk merge` again").into());
        }
        merged.remarks.extend(remarks.into_iter().map(|remark| (self.seen_from_top(path), remark)));
        match conflicted.first_marker_in(&write.after) {
            None => Ok(true),
            Some(line) => {
                let reason = format!(
                    "specwalk's part is merged, but its text has a conflict at line {line}; resolve that, and stage it"
                );
                Err(FileError::new(path, reason).into())
            }
        }
    }

    /// Git, or a person, may have merged a file so that two findings have one id.
    fn mend_ids(&self, topics: &[Topic], merged: &mut Merged) {
        let mut homes: Vec<FilePath> =
            topics.iter().flat_map(|topic| storage::homes(&self.workspace.files, topic)).collect();
        homes.sort();
        homes.dedup();
        for before in homes.iter().filter_map(|home| self.workspace.files.document(home).ok()) {
            let Some((after, remarks)) = texts::with_ids_mended(&before) else { continue };
            let path = self.seen_from_top(&before.path);
            let write = PlannedWrite { before, after };
            match write.carry_out(self.workspace, Bounds::Within(self.workspace.root())) {
                Ok(true) => {
                    merged.remarks.extend(remarks.into_iter().map(|remark| (path.clone(), remark)));
                    merged.mended.push(path);
                }
                Ok(false) => merged.left.push(FileError::new(path, "it changed meanwhile; run `specwalk merge` again")),
                Err(problem) => merged.left.push(problem),
            }
        }
    }

    /// A merged row may claim a signature that the merged review does not have.
    fn refresh_rows(&self, topics: &[Topic], files: &[Unmerged]) {
        let is_merged = |topic: &&Topic| files.iter().any(|file| topic.has(&file.path));
        let sessions: Vec<Session> =
            topics.iter().filter(is_merged).map(|it| Session::open(self.workspace.clone(), it.clone())).collect();
        let units: Vec<_> =
            sessions.iter().map(|session| session.slots.iter().map(|slot| slot.unit.id()).collect()).collect();
        // The next save mends a row that cannot be written now.
        save::update_task_log(self.workspace, &sessions, &units, &mut Saved::default());
    }

    fn report_among<'b>(&self, topic: &Topic, files: &'b [Unmerged]) -> Option<&'b Unmerged> {
        let paths = Reports::of(self.workspace).paths(topic);
        let is_own = |document: Arc<Document>| crate::report::html::is_own(document.text());
        files
            .iter()
            .find(|file| paths.contains(&file.path) && self.workspace.files.document(&file.path).is_ok_and(is_own))
    }
}
