//! A plan and its changes in memory, with no format's reader and no git.

use std::sync::Arc;

use crate::{
    engine::{Context, History, HistoryError},
    formats::testing::MemoryProject,
    model::{
        ChangedFile, Citation, Commit, DiffLine, FileAction, FileUse, Hunk, Item, ItemKind, Model, Step, Task,
        TaskStatus, Timeline, Version,
    },
    review::Stage,
    text::{Document, FilePath, Lines, Place},
};

const PLAN: &str = "docs/superpowers/plans/loans.md";

pub struct Case {
    pub model: Model,
    pub text: String,
    /// The subjects of the commits after the plan's.
    subjects: Vec<String>,
    uncommitted: Vec<ChangedFile>,
}

fn added(path: &str) -> ChangedFile {
    ChangedFile { path: path.into(), old: Version::Absent, new: Version::WorkTree }
}

fn place(line: usize) -> Place {
    Place { path: PLAN.into(), lines: Lines::one(line) }
}

impl Case {
    /// A task is its paths, with `?` before an optional one and `test:` before a test.
    pub fn new(tasks: &[&str], changed: &[&str]) -> Self {
        let file = |word: &str| FileUse {
            path: word.trim_start_matches('?').trim_start_matches("test:").to_owned(),
            action: if word.starts_with("test:") { FileAction::Test } else { FileAction::Modify },
            optional: word.starts_with('?'),
            line: 1,
        };
        let task = |(paths, number): (&&str, usize)| Task {
            files: paths.split_whitespace().map(file).collect(),
            ..Task::new(Item::new(ItemKind::Task, format!("T{number}"), "", place(number)))
        };
        let mut uncommitted: Vec<ChangedFile> = changed.iter().map(|path| added(path)).collect();
        uncommitted.sort_by(|a, b| a.path.cmp(&b.path));
        let model = Model { tasks: tasks.iter().zip(1..).map(task).collect(), ..Model::default() };
        Self { model, text: String::new(), subjects: Vec::new(), uncommitted }
    }

    pub fn committed(&mut self, task: usize, planned: &str, made: &str) {
        let commits = &mut self.model.tasks[task].commits;
        *commits = [&commits[..], &[planned.into()]].concat().into();
        self.subjects.push(made.into());
    }

    /// Rows stand on the lines from 10 on.
    pub fn linked(&mut self, kind: ItemKind, key: &str, columns: &[&str]) {
        self.model.items.push(Item::new(kind, key, "", place(10 + self.model.items.len())));
        let cite = |&column: &&str| Citation { row: key.into(), column: column.into(), place: place(1) };
        self.model.citations.extend(columns.iter().map(cite));
    }

    pub fn context(self) -> Context {
        let mut project = MemoryProject::new(&[(PLAN, &self.text), ("tests/old.py", "")]);
        let mut commits =
            vec![commit("start", None, Vec::new()), commit("0badcafe0", Some("start"), vec![added(PLAN)])];
        for subject in &self.subjects {
            commits.push(commit(subject, commits.last().map(|step| step.subject()), Vec::new()));
        }
        commits.reverse();
        project.history = Some(Box::new(Recorded(Arc::new(Timeline::new(&commits, Some(self.uncommitted), None)))));
        project.context(Stage::Result, PLAN).with_model(self.model)
    }

    pub fn statuses(self) -> Vec<TaskStatus> {
        super::reconcile::reconcile(&self.context()).unwrap().tasks.iter().map(|task| task.status).collect()
    }
}

/// Its id is its subject.
fn commit(subject: &str, parent: Option<&str>, files: Vec<ChangedFile>) -> Arc<Step> {
    let commit = Some(Commit { id: subject.into(), subject: subject.into() });
    Arc::new(Step { commit, parents: parent.map(str::to_owned).into_iter().collect(), time: 0, files })
}

/// It knows no revision by name, and ignores `dist/`. Every file holds one line.
struct Recorded(Arc<Timeline>);

impl History for Recorded {
    fn resolve(&self, revision: &str) -> Result<Commit, HistoryError> {
        Err(HistoryError::UnknownRevision(revision.into()))
    }

    fn timeline(&self, _: &FilePath, _: Option<&Commit>, _: Option<&Commit>) -> Result<Arc<Timeline>, HistoryError> {
        Ok(self.0.clone())
    }

    fn merge_base(&self, _: &str, _: &str) -> Option<String> {
        None
    }

    fn is_cut_off(&self, _: &Commit) -> bool {
        false
    }

    fn local_branches(&self) -> Vec<(String, String)> {
        Vec::new()
    }

    fn files_between(&self, _: Option<&str>, _: Option<&str>) -> Result<Vec<ChangedFile>, HistoryError> {
        Ok(Vec::new())
    }

    fn version_at(&self, _: &str, _: &FilePath) -> Version {
        Version::Absent
    }

    fn content(&self, _: &FilePath, _: &Version) -> Option<Vec<u8>> {
        Some(b"run()\n".to_vec())
    }

    fn hunks(&self, _: &ChangedFile) -> Result<Vec<Hunk>, HistoryError> {
        Ok(vec![Hunk { line: 1, lines: vec![DiffLine::Added("run()".into())] }])
    }

    fn keep(&self, _: &FilePath, _: &str) {}

    fn work_tree_mark(&self) -> Option<String> {
        None
    }

    fn is_ignored(&self, path: &str) -> bool {
        path.starts_with("dist/")
    }

    fn existed_when_added(&self, _: &FilePath, _: &str) -> Option<bool> {
        None
    }

    fn last_changed(&self, _: &FilePath) -> Option<i64> {
        None
    }

    fn find_version(&self, _: &FilePath, _: &dyn Fn(&Document) -> bool) -> Option<Document> {
        None
    }

    fn changed_since(&self, revision: &str) -> Result<Vec<FilePath>, HistoryError> {
        Err(HistoryError::UnknownRevision(revision.into()))
    }

    fn user_name(&self) -> Option<String> {
        None
    }
}
