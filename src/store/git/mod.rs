//! The project's git repository.
//!
//! A [`Backend`] answers a few plain questions, through libgit2 where that is right and through the `git` command
//! where it is not. All that follows from the answers is worked out here, once, and the same for both.

mod command;
mod compare;
mod contents;
mod library;
mod patch;
mod snapshot;
mod submodules;
#[cfg(test)]
mod tests;
mod timelines;

use std::{
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock},
};

use self::{command::Command, library::Library, snapshot::Snapshot, submodules::Submodule, timelines::Reading};
use crate::{
    engine::{Cache, History, HistoryError, Tree},
    model::{Change, ChangedFile, Commit, Hunk, Step, Timeline, Version},
    text::{Document, FilePath, encoding},
};

type Answer<T> = Result<T, HistoryError>;

/// How many versions of a file [`History::find_version`] reads before it gives up.
const VERSIONS_SEARCHED: usize = 100;

/// The repository that `root` lies in. Nothing of it is read until something is asked.
pub fn open(root: &Path) -> Answer<Box<dyn History>> {
    let root = root.canonicalize().map_err(|_| HistoryError::NoRepository)?;
    let top = root.ancestors().find(|folder| is_top(folder)).ok_or(HistoryError::NoRepository)?.to_owned();
    Ok(Box::new(Repository { root, top, ..Repository::default() }))
}

fn is_top(folder: &Path) -> bool {
    folder.join(".git").is_file() || folder.join(".git/HEAD").exists()
}

/// Commits are named by their full ids, and paths count from the project root.
trait Backend: Send + Sync {
    fn resolve(&self, revision: &str) -> Answer<Commit>;

    /// The `count` newest commits that `tips` reach, each with its files in any order.
    fn steps(&self, tips: &[&str], count: usize) -> Answer<Vec<Step>>;

    fn merge_base(&self, one: &str, other: &str) -> Option<String>;

    /// Whether a shallow clone's history ends at this commit.
    fn is_cut_off(&self, commit: &str) -> bool;

    /// `None` if HEAD is detached.
    fn branch_name(&self) -> Option<String>;

    /// The full name and the commit of each local and remote branch.
    fn branches(&self) -> Vec<(String, String)>;

    /// In any order. Without `old`, every file is new.
    fn files_between(&self, old: Option<&str>, new: &str) -> Answer<Vec<ChangedFile>>;

    /// The files that may differ between HEAD and the work tree, with how they do if the status tells.
    fn status(&self) -> Answer<Vec<(FilePath, Option<Change>)>>;

    /// The id of a file, a folder or a submodule's commit.
    fn id_at(&self, commit: &str, path: &FilePath) -> Option<String>;

    /// Whether a file that both have differs between a commit and the work tree.
    fn differs(&self, commit: &str, path: &FilePath) -> Answer<bool>;

    /// A unified diff from a blob to the work tree, for a backend under which a file may pass through a filter.
    fn filtered_patch(&self, blob: &str, path: &FilePath) -> Option<Vec<u8>>;

    fn staged(&self, path: &FilePath) -> Option<Vec<u8>>;

    fn blob(&self, id: &str) -> Option<Vec<u8>>;

    fn matches_ignore_rule(&self, path: &FilePath) -> bool;
}

#[derive(Default)]
struct Repository {
    root: PathBuf,
    /// The top of the work tree, which is `root` or lies above it.
    top: PathBuf,
    backend: OnceLock<Answer<Arc<dyn Backend>>>,
    head: OnceLock<Option<Commit>>,
    branches: OnceLock<Vec<(String, String)>>,
    uncommitted: OnceLock<Answer<compare::Uncommitted>>,
    submodules: OnceLock<Vec<Submodule>>,
    /// By the commit that each was read back from.
    readings: Cache<Option<String>, Arc<Mutex<Reading>>>,
    ignored: Cache<FilePath, bool>,
}

impl Repository {
    /// The project root, from the top of the work tree.
    fn prefix(&self) -> FilePath {
        let parts = self.root.strip_prefix(&self.top).into_iter().flat_map(Path::iter);
        parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/").into()
    }

    fn backend(&self) -> Answer<&dyn Backend> {
        let choose = || -> Answer<Arc<dyn Backend>> {
            Ok(match Library::open(&self.top, self.prefix()) {
                Some(library) => Arc::new(library),
                None => Arc::new(Command::open(&self.root, self.prefix())?),
            })
        };
        self.backend.get_or_init(choose).as_deref().map_err(Clone::clone)
    }

    /// `None` before the first commit.
    fn head(&self) -> Option<&Commit> {
        self.head.get_or_init(|| self.backend().ok()?.resolve("HEAD").ok()).as_ref()
    }

    fn all_branches(&self) -> &[(String, String)] {
        self.branches.get_or_init(|| self.backend().map(Backend::branches).unwrap_or_default())
    }

    fn has(&self, commit: &Commit, path: &FilePath) -> bool {
        self.backend().is_ok_and(|backend| backend.id_at(&commit.id, path).is_some())
    }
}

/// `None` for a path that leaves the project, or that git could not hold.
fn inside(path: &str) -> Option<FilePath> {
    FilePath::from_root(path).filter(|path| !path.is_empty() && !path.contains('\0'))
}

impl History for Repository {
    fn resolve(&self, revision: &str) -> Answer<Commit> {
        // git would take it for an option.
        if revision.is_empty() || revision.starts_with('-') || revision.contains('\0') {
            return Err(HistoryError::UnknownRevision(revision.to_owned()));
        }
        self.backend()?.resolve(revision)
    }

    fn timeline(&self, plan: &FilePath, since: Option<&Commit>, until: Option<&Commit>) -> Answer<Arc<Timeline>> {
        self.timeline_of_plan(plan, since, until)
    }

    fn merge_base(&self, one: &str, other: &str) -> Option<String> {
        self.backend().ok()?.merge_base(one, other)
    }

    fn is_cut_off(&self, commit: &Commit) -> bool {
        self.backend().is_ok_and(|backend| backend.is_cut_off(&commit.id))
    }

    fn local_branches(&self) -> Vec<(String, String)> {
        let local = |(name, id): &(String, String)| Some((name.strip_prefix("refs/heads/")?.to_owned(), id.clone()));
        let is_on_a_branch = self.backend().is_ok_and(|backend| backend.branch_name().is_some());
        self.all_branches().iter().filter(|_| is_on_a_branch).filter_map(local).collect()
    }

    fn files_between(&self, base: Option<&str>, until: Option<&str>) -> Answer<Vec<ChangedFile>> {
        self.compare(base, until)
    }

    fn version_at(&self, commit: &str, path: &FilePath) -> Version {
        self.stored_version(commit, path)
    }

    fn content(&self, path: &FilePath, version: &Version) -> Option<Vec<u8>> {
        self.read(path, version)
    }

    fn hunks(&self, file: &ChangedFile) -> Answer<Vec<Hunk>> {
        self.diff(file)
    }

    fn keep(&self, path: &FilePath, name: &str) {
        self.keep_if_uncommitted(path, name);
    }

    fn work_tree_mark(&self) -> Option<String> {
        Some(self.uncommitted().ok()?.mark.clone())
    }

    fn is_ignored(&self, path: &str) -> bool {
        let (Some(own), Ok(backend)) = (inside(path), self.backend()) else { return false };
        let asked = if path.ends_with('/') { own.join("") } else { own.clone() };
        self.ignored.get(asked.clone(), || {
            backend.matches_ignore_rule(&asked) && !self.head().is_some_and(|head| self.has(head, &own))
        })
    }

    fn existed_when_added(&self, plan: &FilePath, path: &str) -> Option<bool> {
        let commit = self.added_in(plan)?;
        Some(inside(path).is_some_and(|path| self.has(&commit, &path)))
    }

    fn last_changed(&self, path: &FilePath) -> Option<i64> {
        let timeline = self.committed_back_to(path, |timeline| !timeline.touching(path).is_empty())?;
        timeline.touching(path).iter().map(|&at| timeline.steps[at].time).max()
    }

    fn find_version(&self, path: &FilePath, wanted: &dyn Fn(&Document) -> bool) -> Option<Document> {
        let (path, backend) = (inside(path)?, self.backend().ok()?);
        let accept = |bytes: Vec<u8>| {
            let (text, _) = encoding::decode(bytes).ok()?;
            Some(Document::new(path.clone(), text)).filter(wanted)
        };
        backend.staged(&path).and_then(accept).or_else(|| {
            let timeline = self.committed_back_to(&path, |timeline| timeline.origin(&path).is_some())?;
            let versions = timeline.life(&path).into_iter().take(VERSIONS_SEARCHED);
            versions.filter_map(|(_, file)| self.read(&file.path, &file.new)).find_map(accept)
        })
    }

    fn changed_since(&self, revision: &str) -> Answer<Vec<FilePath>> {
        let since = match self.head() {
            // Before the first commit everything is new.
            None if revision == "HEAD" => None,
            head => {
                let other = self.resolve(revision)?;
                Some(head.and_then(|head| self.merge_base(&head.id, &other.id)).unwrap_or(other.id))
            }
        };
        Ok(self.compare(since.as_deref(), None)?.into_iter().map(|file| file.path).collect())
    }

    fn added_in(&self, path: &FilePath) -> Option<Commit> {
        // Only the work tree can tell that a file which HEAD lacks was moved from somewhere.
        let committed = self.committed_back_to(path, |timeline| timeline.origin(path).is_some());
        let timeline = committed.or_else(|| self.timeline_of_plan(path, None, None).ok())?;
        timeline.steps[timeline.origin(path)?].commit.clone()
    }

    fn tree_at(&self, revision: &str) -> Option<(Commit, Arc<dyn Tree>)> {
        let commit = self.resolve(revision).ok()?;
        let snapshot = Snapshot::new(self.backend.get()?.clone().ok()?, commit.id.clone());
        Some((commit, Arc::new(snapshot)))
    }

    fn user_name(&self) -> Option<String> {
        let name = match library::open_repository(&self.top) {
            Some(repository) => repository.config().and_then(|config| config.get_string("user.name")).ok(),
            None => command::user_name(&self.root),
        };
        name.filter(|name| !name.trim().is_empty())
    }
}
