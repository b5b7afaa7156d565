//! A repository's worktrees: the branch that one is on, and the same folder in another.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::root;

/// git's folder for one worktree. In a linked one, `.git` is a file that names it.
fn own_folder(top: &Path) -> PathBuf {
    let link = fs::read_to_string(top.join(".git")).unwrap_or_default();
    top.join(link.strip_prefix("gitdir:").map_or(".git", str::trim))
}

/// The folder in which git keeps what all of a repository's worktrees share.
fn common_folder(top: &Path) -> PathBuf {
    let own = own_folder(top);
    root::real(&own.join(fs::read_to_string(own.join("commondir")).unwrap_or_default().trim()))
}

/// What `folder` is in the worktree that `place` lies in. `None` unless both are in one repository.
pub fn counterpart(folder: &Path, place: &Path) -> Option<PathBuf> {
    let (own_top, other_top) = (root::repository(folder)?, root::repository(place)?);
    let below = folder.strip_prefix(own_top).ok()?;
    (common_folder(own_top) == common_folder(other_top)).then(|| other_top.join(below))
}

pub fn are_twins(one: &Path, other: &Path) -> bool {
    one == other || counterpart(one, other).is_some_and(|twin| twin == other)
}

/// What HEAD names in the worktree that `folder` lies in: a branch or a commit. Empty outside a repository.
pub fn branch(folder: &Path) -> String {
    let head = root::repository(folder).and_then(|top| fs::read_to_string(own_folder(top).join("HEAD")).ok());
    head.unwrap_or_default().trim().to_owned()
}
