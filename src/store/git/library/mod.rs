//! libgit2, which needs no process and no `git` on the path.

mod objects;

use std::{
    fs,
    path::Path,
    sync::{Mutex, MutexGuard, PoisonError},
};

use git2::{Config, Diff, DiffOptions, Oid, Patch, Repository, Status, StatusOptions};

use self::objects::Objects;
use super::{Answer, Backend, Edit};
use crate::{
    engine::HistoryError,
    model::{Change, Commit},
    text::{FilePath, limits},
};

impl From<git2::Error> for HistoryError {
    fn from(error: git2::Error) -> Self {
        Self::Failed(error.message().to_owned())
    }
}

pub struct Library {
    objects: Mutex<Objects>,
    prefix: FilePath,
    /// The commits at which a shallow clone's history ends, one a line.
    shallow: String,
}

fn has_setting(config: &Config, pattern: &str) -> bool {
    config.entries(Some(pattern)).is_ok_and(|mut entries| entries.next().is_some())
}

/// Whether a clean filter is set up and some file is put under one. Git LFS sets one up for every repository.
fn uses_filters(repository: &Repository, config: &Config, index: &git2::Index) -> bool {
    if !has_setting(config, r"^filter\..*\.(clean|process)$") {
        return false;
    }
    let top = repository.workdir().unwrap_or(repository.path());
    let tracked = index.iter().filter(|entry| entry.path.ends_with(b"/.gitattributes"));
    let tracked = tracked.map(|entry| top.join(&*String::from_utf8_lossy(&entry.path)));
    let usual = [top.join(".gitattributes"), repository.commondir().join("info/attributes")];
    let names_filter = |text: Vec<u8>| memchr::memmem::find(&text, b"filter=").is_some();
    let mut files = usual.into_iter().chain(config.get_path("core.attributesfile")).chain(tracked);
    files.any(|file| file.is_file() && fs::read(file).is_ok_and(names_filter))
}

impl Library {
    /// `None` where libgit2 fails (SHA-256, reftable, a split or sparse index) or would be silently wrong.
    pub fn open(top: &Path, prefix: FilePath) -> Option<Self> {
        let repository = Repository::open(top).ok()?;
        let config = repository.config().ok()?;
        let is_partial = has_setting(&config, r"^(remote\..*\.promisor|extensions\.(partialclone|refstorage))$");
        let is_sparse = config.get_bool("core.sparsecheckout").unwrap_or(false);
        if is_partial || is_sparse || uses_filters(&repository, &config, &repository.index().ok()?) {
            return None;
        }
        // git itself does not hash again each object that it reads.
        git2::opts::strict_hash_verification(false);
        let shallow = fs::read_to_string(repository.commondir().join("shallow")).unwrap_or_default();
        Some(Self { objects: Mutex::new(Objects::new(repository, &shallow)), prefix, shallow })
    }

    fn objects(&self) -> MutexGuard<'_, Objects> {
        self.objects.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn diff<'a>(&self, repository: &'a Repository, old: &str, new: Option<&str>, path: &FilePath) -> Answer<Diff<'a>> {
        let tree = |commit: &str| repository.find_commit(commit.parse()?)?.tree();
        let mut options = DiffOptions::new();
        options.pathspec(&*self.prefix.join(path)).disable_pathspec_match(true).indent_heuristic(true);
        options.max_size(limits::DOCUMENT_BYTES as i64);
        Ok(match new {
            Some(new) => repository.diff_tree_to_tree(Some(&tree(old)?), Some(&tree(new)?), Some(&mut options))?,
            None => repository.diff_tree_to_workdir(Some(&tree(old)?), Some(&mut options))?,
        })
    }
}

impl Backend for Library {
    fn resolve(&self, revision: &str) -> Answer<Commit> {
        let mut objects = self.objects();
        let found = objects.repository.revparse_single(revision).and_then(|it| Ok(it.peel_to_commit()?.id()));
        objects.commit(found.map_err(|_| HistoryError::UnknownRevision(revision.to_owned()))?)
    }

    fn commits_between(&self, base: &str, tip: &str) -> Answer<Vec<Commit>> {
        self.objects().commits_between(base.parse()?, tip.parse()?)
    }

    fn log(&self, limit: usize) -> Answer<Vec<Commit>> {
        let mut objects = self.objects();
        let ids: Vec<Oid> = {
            let mut walk = objects.repository.revwalk()?;
            walk.push_head()?;
            walk.map_while(Result::ok).take(limit).collect()
        };
        ids.into_iter().map(|id| objects.commit(id)).collect()
    }

    fn merge_base(&self, one: &str, other: &str) -> Option<String> {
        Some(self.objects().repository.merge_base(one.parse().ok()?, other.parse().ok()?).ok()?.to_string())
    }

    fn is_cut_off(&self, commit: &str) -> bool {
        self.shallow.contains(commit)
    }

    fn edits_between(&self, old: &str, new: &str) -> Answer<Vec<Edit>> {
        let mut objects = self.objects();
        let (old, new) = (objects.entry(old.parse()?, &self.prefix)?, objects.entry(new.parse()?, &self.prefix)?);
        objects.edits(old, new, &FilePath::default())
    }

    fn edits_below(&self, folder: &FilePath) -> Answer<Vec<(Commit, Vec<Edit>)>> {
        let mut objects = self.objects();
        let head = objects.repository.refname_to_id("HEAD")?;
        objects.edits_below(head, &self.prefix, folder)
    }

    fn status(&self) -> Answer<Vec<(FilePath, Option<Change>)>> {
        let mut options = StatusOptions::new();
        options.include_untracked(true).recurse_untracked_dirs(true).exclude_submodules(true);
        if !self.prefix.is_empty() {
            options.pathspec(&*self.prefix).disable_pathspec_match(true);
        }
        let objects = self.objects();
        let statuses = objects.repository.statuses(Some(&mut options))?;
        let read = |entry: git2::StatusEntry| {
            let change = match entry.status() {
                Status::WT_NEW | Status::INDEX_NEW => Some(Change::Added),
                Status::WT_MODIFIED | Status::INDEX_MODIFIED => Some(Change::Modified),
                Status::WT_DELETED => Some(Change::Deleted),
                _ => None,
            };
            let path = FilePath::from(&*String::from_utf8_lossy(entry.path_bytes()));
            // A folder is listed only if it is a repository of its own.
            Some((path.below(&self.prefix).filter(|path| !path.ends_with('/'))?.into(), change))
        };
        Ok(statuses.iter().filter_map(read).collect())
    }

    fn has(&self, commit: &str, path: &FilePath) -> bool {
        commit.parse().is_ok_and(|id| matches!(self.objects().entry(id, &self.prefix.join(path)), Ok(Some(_))))
    }

    fn differs(&self, commit: &str, path: &FilePath) -> Answer<bool> {
        Ok(self.diff(&self.objects().repository, commit, None, path)?.deltas().len() > 0)
    }

    fn patch(&self, old: &str, new: Option<&str>, path: &FilePath) -> Answer<Vec<u8>> {
        let objects = self.objects();
        let diff = self.diff(&objects.repository, old, new, path)?;
        let mut text = Vec::new();
        for delta in 0..diff.deltas().len() {
            if let Some(mut patch) = Patch::from_diff(&diff, delta)? {
                text.extend_from_slice(&patch.to_buf()?);
            }
        }
        Ok(text)
    }

    fn staged(&self, path: &FilePath) -> Option<Vec<u8>> {
        let entry = self.objects().repository.index().ok()?.get_path(Path::new(&*self.prefix.join(path)), 0)?;
        self.blob(&entry.id.to_string())
    }

    fn blob(&self, id: &str) -> Option<Vec<u8>> {
        Some(self.objects().repository.find_blob(id.parse().ok()?).ok()?.content().to_vec())
    }

    fn blobs_at(&self, commit: &str) -> Answer<Vec<(FilePath, String)>> {
        let mut objects = self.objects();
        let root = objects.entry(commit.parse()?, &self.prefix)?;
        Ok(objects.edits(None, root, &FilePath::default())?.into_iter().map(|edit| (edit.path, edit.blob)).collect())
    }

    fn matches_ignore_rule(&self, path: &FilePath) -> bool {
        self.objects().repository.is_path_ignored(&*self.prefix.join(path)).unwrap_or(false)
    }
}
