//! The read-only view of a project that formats are handed.

use std::sync::Arc;

use super::{Format, Memo, Tree};
use crate::{
    model::{ChangedFile, Commit, Hunk, Timeline, Version},
    text::{Document, FilePath},
};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{path}: {reason}")]
pub struct Unreadable {
    pub path: FilePath,
    /// With the way out.
    pub reason: String,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    pub path: FilePath,
    pub is_folder: bool,
}

/// Documents and listings are read once and kept, so asking again is cheap. The root is the empty path.
pub trait Project: Send + Sync {
    fn document(&self, path: &str) -> Result<Arc<Document>, Unreadable>;

    fn exists(&self, path: &str) -> bool;

    /// Sorted by name, hidden entries included; empty if there is no such folder.
    fn list(&self, folder: &str) -> Arc<[Entry]>;

    /// The folder that holds the chain's `intents`, `specs` and `plans`.
    fn docs_root(&self) -> &FilePath;

    fn task_log(&self) -> &FilePath;

    /// Its folder in the project that the call was made in. It is empty unless this is a package of that one.
    fn package(&self) -> FilePath {
        FilePath::default()
    }

    /// Every format that the project may hold.
    fn formats(&self) -> &'static [&'static dyn Format];

    fn history(&self) -> Result<&dyn History, HistoryError>;

    /// The source files as they are now.
    fn work_tree(&self) -> Arc<dyn Tree>;

    /// For what a format works out once for the whole project.
    fn memo(&self) -> &Memo;
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum HistoryError {
    #[error("the project is not in a git repository, so there are no changes to compare; run `git init` and commit")]
    NoRepository,
    #[error("git knows no revision `{0}`; `git log --oneline` lists the commits")]
    UnknownRevision(String),
    #[error("git failed: {0}")]
    Failed(String),
}

/// The project's git repository. Paths count from the project root, which may lie below the repository's.
pub trait History: Send + Sync {
    fn resolve(&self, revision: &str) -> Result<Commit, HistoryError>;

    /// The history up to `until` or the work tree. It reaches back past the commit that added `plan`, and to `since`.
    fn timeline(
        &self,
        plan: &FilePath,
        since: Option<&Commit>,
        until: Option<&Commit>,
    ) -> Result<Arc<Timeline>, HistoryError>;

    fn merge_base(&self, one: &str, other: &str) -> Option<String>;

    /// Whether a shallow clone's history ends at this commit.
    fn is_cut_off(&self, commit: &Commit) -> bool;

    /// The name and the commit of each. Empty while HEAD is detached, as it then stands for one moment of the past.
    fn local_branches(&self) -> Vec<(String, String)>;

    /// Sorted by path. Without `base` every file is new, and without `until` the work tree is the other side.
    fn files_between(&self, base: Option<&str>, until: Option<&str>) -> Result<Vec<ChangedFile>, HistoryError>;

    fn version_at(&self, commit: &str, path: &FilePath) -> Version;

    /// `None` if it is not to be had, as in a partial clone.
    fn content(&self, path: &FilePath, version: &Version) -> Option<Vec<u8>>;

    /// Empty for a binary file.
    fn hunks(&self, file: &ChangedFile) -> Result<Vec<Hunk>, HistoryError>;

    /// Puts aside a copy of a file that git has none of yet, to be read later as [`Version::Kept`].
    fn keep(&self, path: &FilePath, name: &str);

    /// Two readings of the project have the same mark only if HEAD and the work tree were the same for both.
    fn work_tree_mark(&self) -> Option<String>;

    fn is_ignored(&self, path: &str) -> bool;

    /// Whether `path` was there in the commit that added `plan`. `None` if there is no such commit.
    fn existed_when_added(&self, plan: &FilePath, path: &str) -> Option<bool>;

    /// When the last commit that touched a file was made, in seconds since 1970. `None` if HEAD does not have it.
    fn last_changed(&self, path: &FilePath) -> Option<i64>;

    /// The newest committed or staged version of a file that `wanted` accepts.
    fn find_version(&self, path: &FilePath, wanted: &dyn Fn(&Document) -> bool) -> Option<Document>;

    /// The files that differ between the work tree and where the branch left `revision`.
    fn changed_since(&self, revision: &str) -> Result<Vec<FilePath>, HistoryError>;

    fn user_name(&self) -> Option<String>;

    /// The commit that added a file, under this name or an earlier one.
    fn added_in(&self, _: &FilePath) -> Option<Commit> {
        None
    }

    /// The commit that a revision names, and its files.
    fn tree_at(&self, _revision: &str) -> Option<(Commit, Arc<dyn Tree>)> {
        None
    }
}
