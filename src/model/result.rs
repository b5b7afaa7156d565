//! A plan compared with the changes that were made.

use serde::{Deserialize, Serialize};

use super::{Changes, Commit, Item};
use crate::text::{FilePath, Message};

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

    /// What people are shown. [`Self::name`] is what is stored, and what scripts read.
    pub fn label(self) -> &'static str {
        if self == Self::Manual { "cannot tell" } else { self.name() }
    }
}

/// How the changes fall short of what a task asks of one path.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Shortfall {
    Untouched,
    /// Or only its mode.
    OnlyWhitespace,
    /// It was made with nothing in it.
    Empty,
    /// It was to be deleted, and was edited.
    StillThere,
    /// It was to be created, and a file of that name was edited.
    WasThere,
    /// It was to stay.
    Deleted,
    /// With the other side of the rename.
    OnlyRenamed(FilePath),
    /// This file changed in its place.
    Namesake(FilePath),
    /// It lies in a submodule that moved on, and whose commits are not at hand.
    InSubmodule,
    /// Its work may lie where the history cannot show it.
    Unseen,
}

impl Shortfall {
    /// False if the work may well have been done.
    pub fn is_certain(&self) -> bool {
        !matches!(self, Self::InSubmodule | Self::Unseen)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Gap {
    /// As the plan writes it.
    pub path: String,
    pub shortfall: Shortfall,
}

impl Gap {
    pub fn message(&self) -> Message {
        let id = match &self.shortfall {
            Shortfall::Untouched => "shortfall.untouched",
            Shortfall::OnlyWhitespace => "shortfall.whitespace",
            Shortfall::Empty => "shortfall.empty",
            Shortfall::StillThere => "shortfall.still-there",
            Shortfall::WasThere => "shortfall.was-there",
            Shortfall::Deleted => "shortfall.deleted",
            Shortfall::OnlyRenamed(_) => "shortfall.only-renamed",
            Shortfall::Namesake(_) => "shortfall.namesake",
            Shortfall::InSubmodule => "shortfall.in-submodule",
            Shortfall::Unseen => "shortfall.unseen",
        };
        match &self.shortfall {
            Shortfall::OnlyRenamed(other) | Shortfall::Namesake(other) => Message::new(id).with("other", other),
            _ => Message::new(id),
        }
        .with("path", &self.path)
    }
}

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
    /// The required paths that did not change as it asks.
    pub gaps: Vec<Gap>,
    pub commits: Vec<Commit>,
}

impl TaskResult {
    pub fn is_overruled(&self) -> bool {
        self.overrule.as_ref().is_some_and(|overrule| overrule.status.is_some())
    }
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
    /// They would be excess, but another plan names them.
    pub of_others: Vec<FilePath>,
    /// Each outcome, requirement and criterion.
    pub reflected: Vec<(Item, Reflection)>,
}

impl Reconciliation {
    /// Nothing has been implemented yet.
    pub fn is_pending(&self) -> bool {
        self.changes.is_pending
    }

    pub fn tasks_that_are(&self, status: TaskStatus) -> impl Iterator<Item = &TaskResult> {
        self.tasks.iter().filter(move |task| task.status == status)
    }
}

/// The code that a result's signature covers.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SignedWork {
    /// The newest commit when it was signed.
    pub commit: Option<String>,
    /// `None` for the main branch.
    pub branch: Option<String>,
    /// The work had ended by then, so nothing that follows is part of it.
    pub is_over: bool,
    pub files: Vec<SignedFile>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SignedFile {
    pub path: FilePath,
    /// A hash of what it held.
    pub content: String,
    /// A hash of the lines that the work added to it and took from it.
    pub change: String,
}
