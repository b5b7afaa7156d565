//! Which commit added each file of a folder, followed through renames.

use std::collections::HashMap;

use super::Edit;
use crate::{
    model::{Change, Commit},
    text::FilePath,
};

/// The folder whose history is read for a file. It is wide enough to hold a format's other plans and its archive,
/// so that one walk serves them all.
pub fn scope(path: &FilePath) -> FilePath {
    let folder = path.folder();
    let above = folder.folder();
    if above.is_empty() { folder } else { above.split('/').take(2).collect::<Vec<_>>().join("/").into() }
}

/// Which of the files that are gone was moved to `path`, as far as names tell.
pub fn earlier_name<'a>(path: &FilePath, mut gone: impl Iterator<Item = &'a FilePath>) -> Option<&'a FilePath> {
    let folder = path.folder();
    // An archive puts a date before the folder's name, or takes the file into a subfolder.
    let is_archived = |old: FilePath| folder.name().ends_with(&format!("-{}", old.name())) || folder.folder() == old;
    gone.find(|old| old.name() == path.name() && (old.folder().name() == folder.name() || is_archived(old.folder())))
}

struct Life {
    /// An index into the commits.
    added: usize,
    /// Oldest first.
    blobs: Vec<String>,
}

pub struct Origins {
    commits: Vec<Commit>,
    files: HashMap<FilePath, Life>,
}

impl Origins {
    /// `history` is oldest first.
    pub fn new(history: Vec<(Commit, Vec<Edit>)>) -> Self {
        let (mut commits, mut files) = (Vec::new(), HashMap::<FilePath, Life>::new());
        for (index, (commit, edits)) in history.into_iter().enumerate() {
            commits.push(commit);
            let (gone, kept): (Vec<Edit>, _) = edits.into_iter().partition(|edit| edit.change == Change::Deleted);
            let by_content: HashMap<&str, &FilePath> = gone.iter().map(|edit| (&*edit.blob, &edit.path)).collect();
            for edit in kept {
                let earlier = match edit.change {
                    Change::Added => (by_content.get(&*edit.blob).copied())
                        .or_else(|| earlier_name(&edit.path, gone.iter().map(|edit| &edit.path))),
                    _ => Some(&edit.path),
                };
                let life = earlier.and_then(|path| files.remove(path));
                let mut life = life.unwrap_or(Life { added: index, blobs: Vec::new() });
                life.blobs.push(edit.blob);
                files.insert(edit.path, life);
            }
            for edit in &gone {
                files.remove(&edit.path);
            }
        }
        Self { commits, files }
    }

    pub fn added(&self, path: &FilePath) -> Option<&Commit> {
        self.commits.get(self.files.get(path)?.added)
    }

    /// The ids of a file's contents, newest first.
    pub fn versions(&self, path: &FilePath) -> impl Iterator<Item = &str> {
        self.files.get(path).into_iter().flat_map(|life| life.blobs.iter().rev().map(String::as_str))
    }
}
