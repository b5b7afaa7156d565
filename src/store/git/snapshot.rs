//! The files of one commit.

use std::sync::{Arc, OnceLock};

use super::Backend;
use crate::{
    engine::{PathKind, SOURCE_BYTES, Tree, Unshown},
    model::{ChangedFile, Version},
    text::FilePath,
};

pub struct Snapshot {
    backend: Arc<dyn Backend>,
    commit: String,
    /// Each file with the id of its content, sorted.
    blobs: OnceLock<Vec<(FilePath, String)>>,
}

impl Snapshot {
    pub fn new(backend: Arc<dyn Backend>, commit: String) -> Self {
        Self { backend, commit, blobs: OnceLock::new() }
    }

    fn blobs(&self) -> &[(FilePath, String)] {
        self.blobs.get_or_init(|| {
            let files = self.backend.files_between(None, &self.commit).unwrap_or_default();
            let with_id = |file: ChangedFile| match file.new {
                Version::Stored(id) | Version::Submodule(id) => Some((file.path, id.to_string())),
                _ => None,
            };
            let mut blobs: Vec<_> = files.into_iter().filter_map(with_id).collect();
            blobs.sort_unstable();
            blobs
        })
    }

    /// The first file that does not sort before `path`.
    fn first_from(&self, path: &str) -> Option<&(FilePath, String)> {
        self.blobs().get(self.blobs().partition_point(|(own, _)| **own < *path))
    }
}

impl Tree for Snapshot {
    fn files(&self) -> Vec<FilePath> {
        self.blobs().iter().map(|(path, _)| path.clone()).collect()
    }

    fn kind(&self, path: &FilePath) -> Option<PathKind> {
        if self.first_from(path).is_some_and(|(own, _)| own == path) {
            return Some(PathKind::File);
        }
        self.first_from(&path.join(""))?.0.below(path).map(|_| PathKind::Folder)
    }

    fn bytes(&self, path: &FilePath) -> Result<Vec<u8>, Unshown> {
        let (_, id) = self.first_from(path).filter(|(own, _)| own == path).ok_or(Unshown::Missing)?;
        let bytes = self.backend.blob(id).ok_or_else(|| Unshown::Unreadable("git does not have its content".into()))?;
        if bytes.len() as u64 > SOURCE_BYTES { Err(Unshown::Huge) } else { Ok(bytes) }
    }
}
