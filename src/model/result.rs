//! A plan held against the changes that were made.

use serde::{Deserialize, Serialize};

use super::{Changes, Commit, Item};
use crate::text::FilePath;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TaskStatus {
    Done,
    Partial,
    Missing,
    /// Its files cannot tell, so a person has to.
    Manual,
}

impl TaskStatus {
    pub const ALL: [Self; 4] = [Self::Done, Self::Partial, Self::Missing, Self::Manual];

    pub fn name(self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::Partial => "partial",
            Self::Missing => "missing",
            Self::Manual => "manual",
        }
    }
}

/// A reviewer's own word on a task.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Overrule {
    /// The task's key.
    pub task: String,
    pub status: Option<TaskStatus>,
    pub note: Option<String>,
    pub by: String,
    /// Hunks that belong to the task, as their file and first line. Their files are its evidence, and no excess.
    pub attached: Vec<(FilePath, usize)>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct TaskResult {
    pub task: Item,
    /// The reviewer's, if it was overruled.
    pub status: TaskStatus,
    pub overrule: Option<Overrule>,
    /// The changed files that are its evidence.
    pub changed: Vec<FilePath>,
    /// The required paths that did not change.
    pub untouched: Vec<String>,
    pub commits: Vec<Commit>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reflection {
    Reflected,
    Partly,
    NotReflected,
    /// No link, or only manual tasks: a question for the reviewer.
    Unknown,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Reconciliation {
    /// Without the chain's own documents and what specwalk writes.
    pub changes: Changes,
    /// In document order.
    pub tasks: Vec<TaskResult>,
    pub excess: Vec<FilePath>,
    /// Each outcome, requirement and criterion.
    pub reflected: Vec<(Item, Reflection)>,
}

impl Reconciliation {
    /// Nothing has been implemented yet.
    pub fn is_pending(&self) -> bool {
        self.changes.files.is_empty()
    }
}
