//! What git shows between a base and the work tree, or a later revision.

use crate::text::FilePath;

/// As the reviewer gave it. Without `since`, the base is the commit that added the plan.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct RevisionRange {
    pub since: Option<String>,
    pub until: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Commit {
    /// In full.
    pub id: String,
    pub subject: String,
}

impl Commit {
    pub fn short_id(&self) -> &str {
        self.id.get(..8).unwrap_or(&self.id)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Added,
    Modified,
    Deleted,
}

/// A rename is two of these, so that both of its sides count.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ChangedFile {
    pub path: FilePath,
    pub change: Change,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Changes {
    /// `None` in a repository with no commits yet.
    pub base: Option<Commit>,
    /// A shallow clone's history ends at the base, so the plan may be older than it.
    pub base_is_cut_off: bool,
    /// `None` for the work tree.
    pub until: Option<Commit>,
    /// Sorted by path.
    pub files: Vec<ChangedFile>,
    /// After the base, oldest first.
    pub commits: Vec<Commit>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum DiffLine {
    Kept(String),
    Added(String),
    Removed(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hunk {
    /// Its first line in the new file.
    pub line: usize,
    pub lines: Vec<DiffLine>,
}
