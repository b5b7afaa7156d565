//! The evidence for one task: the hunks that are its own, and what became of the code that it gives.

use super::{Commit, Hunk};
use crate::text::{FilePath, Place};

/// Why a hunk is taken to be a task's. The surest is first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tie {
    Commit,
    /// No other task names the file.
    File,
    /// It has lines of the task's code.
    Code,
    /// It has a name that the task gives.
    Name,
    /// A line of it has several words of the task's title.
    Words,
}

/// A hunk of one commit, or as much of one as belongs to the same tasks.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Piece {
    /// `None` for what is not committed.
    pub commit: Option<Commit>,
    pub hunk: Hunk,
    /// Tasks by their positions in the plan. Empty if nothing tells whose it is.
    pub owners: Vec<(usize, Tie)>,
}

impl Piece {
    pub fn tie_to(&self, task: usize) -> Option<Tie> {
        self.owners.iter().find(|(owner, _)| *owner == task).map(|(_, tie)| *tie)
    }
}

/// What became of one planned line.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Arrival {
    Arrived,
    /// This line came in its place.
    Changed(String),
    Absent,
    /// It is too short to be known again.
    TooShort,
}

/// What became of one block of a task's code.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Delivery {
    pub place: Place,
    /// The file that has most of it.
    pub file: Option<FilePath>,
    pub lines: Vec<(String, Arrival)>,
}

impl Delivery {
    pub fn arrived(&self) -> usize {
        self.lines.iter().filter(|(_, arrival)| *arrival == Arrival::Arrived).count()
    }

    pub fn changed(&self) -> usize {
        self.lines.iter().filter(|(_, arrival)| matches!(arrival, Arrival::Changed(_))).count()
    }

    pub fn absent(&self) -> usize {
        self.lines.iter().filter(|(_, arrival)| *arrival == Arrival::Absent).count()
    }
}
