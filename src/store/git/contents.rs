//! What a file holds in one version, and the hunks between two.

use std::{fs, path::Path};

use super::{Answer, Repository, patch};
use crate::{
    engine::HistoryError,
    model::{ChangedFile, Hunk, Version},
    store::StateFolder,
    text::{FilePath, limits},
};

impl Repository {
    pub(super) fn stored_version(&self, commit: &str, path: &FilePath) -> Version {
        let id_at = |path| self.backend().ok()?.id_at(commit, path);
        match self.submodule_of(path) {
            Some((submodule, inner)) => {
                id_at(&submodule.path).map_or(Version::Absent, |id| submodule.repository.stored_version(&id, &inner))
            }
            None => id_at(path).map_or(Version::Absent, |id| Version::Stored(id.into())),
        }
    }

    /// `None` if it is not to be had: a blob that a partial clone lacks, or a file that is gone or too large.
    pub(super) fn read(&self, path: &FilePath, version: &Version) -> Option<Vec<u8>> {
        match (version, self.submodule_of(path)) {
            (Version::Absent, _) => Some(Vec::new()),
            (Version::Submodule(commit), _) => Some(format!("Submodule commit {commit}\n").into_bytes()),
            (Version::WorkTree, _) => read_file(&self.root.join(&**path)),
            (Version::Kept(name), _) => self.kept().recall::<String>(name).map(String::into_bytes),
            (Version::Stored(_), Some((submodule, inner))) => submodule.repository.read(&inner, version),
            (Version::Stored(id), None) => self.backend().ok()?.blob(id),
        }
    }

    pub(super) fn diff(&self, ChangedFile { path, old, new }: &ChangedFile) -> Answer<Vec<Hunk>> {
        if let (Version::Stored(blob), Version::WorkTree) = (old, new)
            && let Some(patch) = self.backend()?.filtered_patch(blob, path)
        {
            return Ok(patch::hunks(&patch));
        }
        let lacking = || HistoryError::Failed(format!("it does not have the content of {path}, or that is too large"));
        patch::between(&self.read(path, old).ok_or_else(lacking)?, &self.read(path, new).ok_or_else(lacking)?)
    }

    fn kept(&self) -> StateFolder {
        StateFolder::of_project(&self.root).below("signed code")
    }

    pub(super) fn keep_if_uncommitted(&self, path: &FilePath, name: &str) {
        let is_uncommitted =
            self.uncommitted().is_ok_and(|it| it.files.binary_search_by(|file| file.path.cmp(path)).is_ok());
        if is_uncommitted && let Some(Ok(text)) = self.read(path, &Version::WorkTree).map(String::from_utf8) {
            // Without it, a later difference is only shown less exactly.
            let _ = self.kept().remember(name, &text);
        }
    }
}

/// A link holds its target's name, as it does in git, and is not followed.
fn read_file(path: &Path) -> Option<Vec<u8>> {
    match path.symlink_metadata().ok()? {
        found if found.is_symlink() => fs::read_link(path).ok().map(|to| to.into_os_string().into_encoded_bytes()),
        found if found.is_file() && found.len() <= limits::DOCUMENT_BYTES => fs::read(path).ok(),
        _ => None,
    }
}
