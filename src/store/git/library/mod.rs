//! libgit2, which needs no process and no `git` on the path.

mod log;

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use git2::{Config, ConfigLevel, DiffOptions, Odb, Repository, Status, StatusOptions};

use self::log::Log;
use super::{Answer, Backend, command::Command};
use crate::{
    engine::HistoryError,
    model::{Change, ChangedFile, Commit, Step},
    text::FilePath,
};

impl From<git2::Error> for HistoryError {
    fn from(error: git2::Error) -> Self {
        Self::Failed(error.message().to_owned())
    }
}

pub struct Library {
    repository: Mutex<Repository>,
    /// Unlike the repository, it can be read from several threads.
    objects: Odb<'static>,
    top: PathBuf,
    prefix: FilePath,
    /// The commits at which a shallow clone's history ends, one a line.
    shallow: String,
    /// The `.gitignore` files below the top that git tracks.
    nested_ignore_files: Vec<PathBuf>,
}

/// With the user's settings from where `GIT_CONFIG_GLOBAL` says, which libgit2 does not look at.
pub fn open_repository(top: &Path) -> Option<Repository> {
    let repository = Repository::open(top).ok()?;
    if let Some(file) = std::env::var_os("GIT_CONFIG_GLOBAL") {
        let mut config = repository.config().ok()?;
        for level in [ConfigLevel::XDG, ConfigLevel::Global] {
            config.add_file(Path::new(&file), level, true).ok()?;
        }
    }
    Some(repository)
}

fn has_setting(config: &Config, pattern: &str) -> bool {
    config.entries(Some(pattern)).is_ok_and(|mut entries| entries.next().is_some())
}

fn tracked_with_ending(top: &Path, index: &git2::Index, ending: &[u8]) -> Vec<PathBuf> {
    let tracked = index.iter().filter(|entry| entry.path.ends_with(ending));
    tracked.map(|entry| top.join(&*String::from_utf8_lossy(&entry.path))).collect()
}

/// Whether a clean filter is set up and some file is put under one. Git LFS sets one up for every repository.
fn uses_filters(repository: &Repository, config: &Config, index: &git2::Index) -> bool {
    if !has_setting(config, r"^filter\..*\.(clean|process)$") {
        return false;
    }
    let top = repository.workdir().unwrap_or(repository.path());
    let tracked = tracked_with_ending(top, index, b"/.gitattributes");
    let usual = [top.join(".gitattributes"), repository.commondir().join("info/attributes")];
    let names_filter = |text: Vec<u8>| memchr::memmem::find(&text, b"filter=").is_some();
    let mut files = usual.into_iter().chain(config.get_path("core.attributesfile")).chain(tracked);
    files.any(|file| file.is_file() && fs::read(file).is_ok_and(names_filter))
}

/// libgit2 drops a `!` line that takes back a rule of another file.
fn has_negation(ignore_file: &Path) -> bool {
    let negates = |text: Vec<u8>| text.split(|&byte| byte == b'\n').any(|line| line.starts_with(b"!"));
    ignore_file.is_file() && fs::read(ignore_file).is_ok_and(negates)
}

impl Library {
    /// `None` where libgit2 fails (SHA-256, reftable, a split or sparse index) or would be silently wrong.
    pub fn open(top: &Path, prefix: FilePath) -> Option<Self> {
        // git itself does not hash again each object that it reads. And a walk through history would fill the cache
        // with objects that are never asked for again.
        git2::opts::strict_hash_verification(false);
        git2::opts::enable_caching(false);
        let repository = open_repository(top)?;
        let (config, index) = (repository.config().ok()?, repository.index().ok()?);
        let is_partial = has_setting(&config, r"^(remote\..*\.promisor|extensions\.(partialclone|refstorage))$");
        let is_sparse = config.get_bool("core.sparsecheckout").unwrap_or(false);
        if is_partial || is_sparse || uses_filters(&repository, &config, &index) {
            return None;
        }
        let objects = Odb::new().ok()?;
        objects.add_disk_alternate(repository.commondir().join("objects").to_str()?).ok()?;
        Some(Self {
            shallow: fs::read_to_string(repository.commondir().join("shallow")).unwrap_or_default(),
            nested_ignore_files: tracked_with_ending(top, &index, b"/.gitignore"),
            repository: Mutex::new(repository),
            top: top.to_owned(),
            objects,
            prefix,
        })
    }

    fn repository(&self) -> MutexGuard<'_, Repository> {
        self.repository.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn log(&self) -> Log<'_> {
        Log { objects: &self.objects, prefix: &self.prefix, shallow: &self.shallow }
    }

    /// `None` where `git` is not installed.
    fn command(&self) -> Option<Command> {
        Command::open(&self.top.join(&*self.prefix), self.prefix.clone()).ok()
    }

    fn own_status(&self) -> Answer<Vec<(FilePath, Option<Change>)>> {
        let mut options = StatusOptions::new();
        options.include_untracked(true).recurse_untracked_dirs(true).exclude_submodules(true);
        if !self.prefix.is_empty() {
            options.pathspec(&*self.prefix).disable_pathspec_match(true);
        }
        let repository = self.repository();
        let statuses = repository.statuses(Some(&mut options))?;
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
}

impl Backend for Library {
    fn resolve(&self, revision: &str) -> Answer<Commit> {
        let found = self.repository().revparse_single(revision).and_then(|it| Ok(it.peel_to_commit()?.id()));
        self.log().commit(found.map_err(|_| HistoryError::UnknownRevision(revision.to_owned()))?)
    }

    fn steps(&self, tips: &[&str], count: usize) -> Answer<Vec<Step>> {
        self.log().steps(tips, count)
    }

    fn merge_base(&self, one: &str, other: &str) -> Option<String> {
        Some(self.repository().merge_base(one.parse().ok()?, other.parse().ok()?).ok()?.to_string())
    }

    fn is_cut_off(&self, commit: &str) -> bool {
        self.shallow.contains(commit)
    }

    fn branch_name(&self) -> Option<String> {
        let name = String::from_utf8_lossy(self.repository().head().ok()?.name_bytes()).into_owned();
        name.strip_prefix("refs/heads/").map(str::to_owned)
    }

    fn branches(&self) -> Vec<(String, String)> {
        let repository = self.repository();
        let read = |(branch, _): (git2::Branch, _)| {
            let name = String::from_utf8_lossy(branch.get().name_bytes()).into_owned();
            Some((name, branch.get().resolve().ok()?.target()?.to_string()))
        };
        let mut branches: Vec<_> = repository.branches(None).into_iter().flatten().flatten().filter_map(read).collect();
        branches.sort();
        branches
    }

    fn files_between(&self, old: Option<&str>, new: &str) -> Answer<Vec<ChangedFile>> {
        self.log().files_between(old.map(str::parse).transpose()?, new.parse()?)
    }

    fn status(&self) -> Answer<Vec<(FilePath, Option<Change>)>> {
        let by_command = || self.command().and_then(|command| command.status().ok());
        if let Some(status) = self.nested_ignore_files.iter().any(|file| has_negation(file)).then(by_command).flatten()
        {
            return Ok(status);
        }
        let own = self.own_status()?;
        let mut changed_rules =
            own.iter().map(|(path, _)| self.prefix.join(path)).filter(|it| it.ends_with("/.gitignore"));
        let is_doubtful = changed_rules.any(|path| has_negation(&self.top.join(&*path)));
        Ok(is_doubtful.then(by_command).flatten().unwrap_or(own))
    }

    fn id_at(&self, commit: &str, path: &FilePath) -> Option<String> {
        Some(self.log().id_at(commit.parse().ok()?, path).ok()??.to_string())
    }

    fn differs(&self, commit: &str, path: &FilePath) -> Answer<bool> {
        let (repository, mut options) = (self.repository(), DiffOptions::new());
        options.pathspec(&*self.prefix.join(path)).disable_pathspec_match(true);
        let tree = repository.find_commit(commit.parse()?)?.tree()?;
        Ok(repository.diff_tree_to_workdir(Some(&tree), Some(&mut options))?.deltas().len() > 0)
    }

    fn filtered_patch(&self, _: &str, _: &FilePath) -> Option<Vec<u8>> {
        None
    }

    fn staged(&self, path: &FilePath) -> Option<Vec<u8>> {
        let entry = self.repository().index().ok()?.get_path(Path::new(&*self.prefix.join(path)), 0)?;
        self.blob(&entry.id.to_string())
    }

    fn blob(&self, id: &str) -> Option<Vec<u8>> {
        Some(self.objects.read(id.parse().ok()?).ok()?.data().to_vec())
    }

    fn matches_ignore_rule(&self, path: &FilePath) -> bool {
        let from_top = self.prefix.join(path);
        let mut folders = from_top.match_indices('/').map(|(at, _)| self.top.join(&from_top[..at]));
        let is_ignored = self.repository().is_path_ignored(&*from_top).unwrap_or(false);
        let is_doubtful = is_ignored && folders.any(|folder| has_negation(&folder.join(".gitignore")));
        is_doubtful.then(|| self.command()).flatten().map_or(is_ignored, |command| command.matches_ignore_rule(path))
    }
}
