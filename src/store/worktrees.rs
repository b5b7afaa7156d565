//! The same folder in two of a repository's worktrees.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::root;

/// The folder in which git keeps what all of a repository's worktrees share.
fn common_folder(top: &Path) -> PathBuf {
    let link = fs::read_to_string(top.join(".git")).unwrap_or_default();
    let own = top.join(link.strip_prefix("gitdir:").map_or(".git", str::trim));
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
