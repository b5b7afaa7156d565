//! Finds the project that a path belongs to.

use std::path::{Component, Path, PathBuf};

use crate::{formats::FORMATS, text::FilePath};

pub const PROJECT_FILE: &str = ".specwalk.toml";
pub const DOCS_ROOT: &str = "docs/superpowers";

/// Absolute and without `..`. Links are not followed: a linked document belongs to the project that links it.
pub fn absolute(path: &Path) -> PathBuf {
    let mut clean = PathBuf::new();
    for part in std::path::absolute(path).unwrap_or_else(|_| path.to_owned()).components() {
        match part {
            Component::ParentDir => drop(clean.pop()),
            Component::CurDir => {}
            _ => clean.push(part),
        }
    }
    clean
}

/// The nearest folder at or above `start` that has a configuration or documents, or else the repository's root.
pub fn find(start: &Path) -> Option<PathBuf> {
    let mut nearest: Option<(&Path, PathBuf)> = None;
    for folder in start.ancestors() {
        if folder.join(PROJECT_FILE).is_file() && nearest.as_ref().is_none_or(|(_, marker)| !is_chain_like(marker)) {
            return Some(folder.to_owned());
        }
        let markers = FORMATS.iter().rev().flat_map(|format| format.root_markers()).map(|marker| folder.join(marker));
        for marker in markers.filter(|marker| marker.exists()) {
            // A marker such as `specs` also shows inside another's folder, as in `.kiro/specs`.
            if nearest.as_ref().is_none_or(|(inner, found)| *inner != folder && found.starts_with(&marker)) {
                nearest = Some((folder, marker));
            }
        }
        if folder.join(".git").exists() {
            let own = nearest.map(|(inner, _)| inner).filter(|inner| !is_listed_from(folder, inner));
            return Some(own.unwrap_or(folder).to_owned());
        }
    }
    nearest.map(|(folder, _)| folder.to_owned())
}

/// Whether the repository's topic list has all the subproject's topics, which must then not get a second review.
fn is_listed_from(repository: &Path, subproject: &Path) -> bool {
    let depth = subproject.components().count() - repository.components().count();
    let has = |marker: &&str| subproject.join(marker).exists();
    FORMATS.iter().all(|format| depth <= format.abilities().subproject_depth || !format.root_markers().iter().any(has))
}

/// A folder with a whole documents root of its own is a project even below a configured one.
fn is_chain_like(marker: &Path) -> bool {
    marker.ends_with(DOCS_ROOT)
}

/// `None` if `path` is not below `root`, or is not Unicode.
pub fn relative(root: &Path, path: &Path) -> Option<FilePath> {
    let parts: Option<Vec<&str>> = path.strip_prefix(root).ok()?.iter().map(|part| part.to_str()).collect();
    Some(parts?.join("/").into())
}

/// Whether `path`, with every link on the way followed, is inside `root` and not in git's own folder. It need not exist yet.
pub fn holds(root: &Path, path: &Path) -> bool {
    let existing = path.ancestors().find(|ancestor| ancestor.symlink_metadata().is_ok());
    let real = existing.and_then(|existing| existing.canonicalize().ok());
    let is_outside_git = |below: &Path| below.iter().all(|part| !part.eq_ignore_ascii_case(".git"));
    real.zip(root.canonicalize().ok()).is_some_and(|(real, root)| real.strip_prefix(root).is_ok_and(is_outside_git))
}

/// With every link followed, if it exists.
pub fn real(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| absolute(path))
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    File,
    Folder,
    /// A device or a pipe.
    Other,
}

/// `None` if nothing is there.
pub fn kind(path: &Path) -> Option<Kind> {
    let metadata = path.metadata().ok()?;
    Some(if metadata.is_file() {
        Kind::File
    } else if metadata.is_dir() {
        Kind::Folder
    } else {
        Kind::Other
    })
}

/// The top of the work tree that `folder` lies in.
pub fn repository(folder: &Path) -> Option<&Path> {
    folder.ancestors().find(|folder| folder.join(".git").exists())
}
