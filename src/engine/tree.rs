//! The project's source files at one moment: the work tree, or a commit.

use crate::text::FilePath;

/// Past this size a source file is neither shown nor searched.
pub const SOURCE_BYTES: u64 = 2 << 20;

/// Why a source file is not shown.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Unshown {
    #[error("there is no such file")]
    Missing,
    #[error("it is outside the project, so it is not opened")]
    Outside,
    #[error("git ignores it, so it is not opened")]
    Ignored,
    #[error("it is a binary file")]
    Binary,
    #[error("it is over {} MB, which is too large to show", SOURCE_BYTES >> 20)]
    Huge,
    #[error("it cannot be read ({0})")]
    Unreadable(String),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PathKind {
    File,
    Folder,
}

/// Paths count from the project root, and have no `..` in them. Nothing is kept, so callers keep what they need again.
pub trait Tree: Send + Sync {
    /// Every file that is not ignored, sorted. It is costly in a large project.
    fn files(&self) -> Vec<FilePath>;

    fn kind(&self, path: &FilePath) -> Option<PathKind>;

    fn bytes(&self, path: &FilePath) -> Result<Vec<u8>, Unshown>;

    /// [`Self::bytes`] for a path that [`Self::files`] gave, and so needs no checks.
    fn listed_bytes(&self, path: &FilePath) -> Option<Vec<u8>> {
        self.bytes(path).ok()
    }

    /// Whether an ignore file names it. git may track it all the same.
    fn matches_ignore_rule(&self, _: &FilePath) -> bool {
        false
    }
}
