//! A plan and its changes in memory, with no format's reader and no git.

use crate::{
    engine::{Context, History, HistoryError},
    formats::testing::MemoryProject,
    model::{
        Change, ChangedFile, Changes, Citation, Commit, DiffLine, FileAction, FileUse, Hunk, Item, ItemKind, Model,
        RevisionRange, Task, TaskStatus,
    },
    review::Stage,
    text::{Document, FilePath, Lines, Place},
};

const PLAN: &str = "docs/superpowers/plans/loans.md";

pub struct Case {
    pub model: Model,
    pub text: String,
    changes: Changes,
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
        let changes = Changes {
            base: Some(Commit { id: "0badcafe0".into(), subject: "plan".into() }),
            files: changed.iter().map(|&path| ChangedFile { path: path.into(), change: Change::Added }).collect(),
            ..Changes::default()
        };
        let model = Model { tasks: tasks.iter().zip(1..).map(task).collect(), ..Model::default() };
        Self { model, text: String::new(), changes }
    }

    pub fn committed(&mut self, task: usize, planned: &str, made: &str) {
        self.model.tasks[task].commits.push(planned.into());
        self.changes.commits.push(Commit { id: format!("{task}"), subject: made.into() });
    }

    /// Rows stand on the lines from 10 on.
    pub fn linked(&mut self, kind: ItemKind, key: &str, columns: &[&str]) {
        self.model.items.push(Item::new(kind, key, "", place(10 + self.model.items.len())));
        let cite = |&column: &&str| Citation { row: key.into(), column: column.into(), place: place(1) };
        self.model.citations.extend(columns.iter().map(cite));
    }

    pub fn context(self) -> Context {
        let mut project = MemoryProject::new(&[(PLAN, &self.text), ("tests/old.py", "")]);
        project.history = Some(Box::new(Recorded(self.changes)));
        let context = project.context(Stage::Result, PLAN);
        context.cached(|_| std::sync::Arc::new(self.model));
        context
    }

    pub fn statuses(self) -> Vec<TaskStatus> {
        super::reconcile::reconcile(&self.context()).unwrap().tasks.iter().map(|task| task.status).collect()
    }
}

/// It knows no revision by name, and ignores `dist/`.
struct Recorded(Changes);

impl History for Recorded {
    fn changes(&self, _: &FilePath, range: &RevisionRange) -> Result<Changes, HistoryError> {
        range.since.clone().map_or_else(|| Ok(self.0.clone()), |since| Err(HistoryError::UnknownRevision(since)))
    }

    fn hunks(&self, _: &Changes, _: &FilePath) -> Result<Vec<Hunk>, HistoryError> {
        Ok(vec![Hunk { line: 1, lines: vec![DiffLine::Added("pass".into())] }])
    }

    fn is_ignored(&self, path: &str) -> bool {
        path.starts_with("dist/")
    }

    fn existed_when_added(&self, _: &FilePath, _: &str) -> Option<bool> {
        None
    }

    fn log(&self, _: usize) -> Vec<Commit> {
        Vec::new()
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
