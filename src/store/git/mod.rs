//! The project's git repository.
//!
//! A [`Backend`] answers a few plain questions, through libgit2 where that is right and through the `git` command
//! where it is not. All that follows from the answers is worked out here, once, and the same for both.

mod command;
mod library;
mod origins;
mod patch;
mod snapshot;
#[cfg(test)]
mod tests;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, OnceLock, PoisonError},
};

use self::{command::Command, library::Library, origins::Origins, snapshot::Snapshot};
use crate::{
    engine::{Cache, History, HistoryError, Tree},
    model::{Change, ChangedFile, Changes, Commit, Hunk, RevisionRange},
    text::{Document, FilePath, encoding},
};

type Answer<T> = Result<T, HistoryError>;

/// How many versions of a file [`History::find_version`] reads before it gives up.
const VERSIONS_SEARCHED: usize = 100;

/// The repository that `root` lies in. Nothing of it is read until something is asked.
pub fn open(root: &Path) -> Answer<Box<dyn History>> {
    let root = root.canonicalize().map_err(|_| HistoryError::NoRepository)?;
    let is_top = |folder: &Path| folder.join(".git").is_file() || folder.join(".git/HEAD").exists();
    let top = root.ancestors().find(|folder| is_top(folder)).ok_or(HistoryError::NoRepository)?.to_owned();
    Ok(Box::new(Repository { root, top, ..Repository::default() }))
}

/// One file that differs between two commits.
#[derive(Debug, Clone)]
struct Edit {
    path: FilePath,
    change: Change,
    /// The id of its new content, or of its last if it was deleted.
    blob: String,
}

/// Commits are named by their full ids, and paths count from the project root.
trait Backend: Send + Sync {
    fn resolve(&self, revision: &str) -> Answer<Commit>;

    /// Those that `tip` has and `base` has not, oldest first.
    fn commits_between(&self, base: &str, tip: &str) -> Answer<Vec<Commit>>;

    /// From HEAD, newest first.
    fn log(&self, limit: usize) -> Answer<Vec<Commit>>;

    fn merge_base(&self, one: &str, other: &str) -> Option<String>;

    /// Whether a shallow clone's history ends at this commit.
    fn is_cut_off(&self, commit: &str) -> bool;

    fn edits_between(&self, old: &str, new: &str) -> Answer<Vec<Edit>>;

    /// What each of HEAD's commits did below `folder`, oldest first. Merges are passed over.
    fn edits_below(&self, folder: &FilePath) -> Answer<Vec<(Commit, Vec<Edit>)>>;

    /// The files that may differ between HEAD and the work tree, with how they do if the status tells.
    fn status(&self) -> Answer<Vec<(FilePath, Option<Change>)>>;

    /// Whether a commit has this file or folder.
    fn has(&self, commit: &str, path: &FilePath) -> bool;

    /// Whether a file that both have differs between a commit and the work tree.
    fn differs(&self, commit: &str, path: &FilePath) -> Answer<bool>;

    /// A unified diff of a file, up to a commit or the work tree.
    fn patch(&self, old: &str, new: Option<&str>, path: &FilePath) -> Answer<Vec<u8>>;

    fn staged(&self, path: &FilePath) -> Option<Vec<u8>>;

    fn blob(&self, id: &str) -> Option<Vec<u8>>;

    /// Each file of a commit, with the id of its content.
    fn blobs_at(&self, commit: &str) -> Answer<Vec<(FilePath, String)>>;

    fn matches_ignore_rule(&self, path: &FilePath) -> bool;
}

#[derive(Default)]
struct Repository {
    root: PathBuf,
    /// The top of the work tree, which is `root` or lies above it.
    top: PathBuf,
    backend: OnceLock<Answer<Arc<dyn Backend>>>,
    head: OnceLock<Option<Commit>>,
    uncommitted: OnceLock<Answer<Vec<ChangedFile>>>,
    origins: Cache<FilePath, Answer<Arc<Origins>>>,
    /// Plans that were added together are asked about in a row. Keeping every answer would keep the history once for each.
    last_changes: Mutex<Option<Changes>>,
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

    fn resolve(&self, revision: &str) -> Answer<Commit> {
        // git would take it for an option.
        if revision.is_empty() || revision.starts_with('-') || revision.contains('\0') {
            return Err(HistoryError::UnknownRevision(revision.to_owned()));
        }
        self.backend()?.resolve(revision)
    }

    fn origins(&self, path: &FilePath) -> Answer<Arc<Origins>> {
        let folder = origins::scope(path);
        self.origins.get(folder.clone(), || {
            let backend = self.backend()?;
            let edits = if self.head().is_some() { backend.edits_below(&folder)? } else { Vec::new() };
            Ok(Arc::new(Origins::new(edits)))
        })
    }

    /// The commit that added a file, under this name or an earlier one.
    fn added(&self, path: &FilePath) -> Answer<Option<Commit>> {
        let origins = self.origins(path)?;
        if let Some(commit) = origins.added(path) {
            return Ok(Some(commit.clone()));
        }
        let gone = self.uncommitted()?.iter().filter(|file| file.change == Change::Deleted).map(|file| &file.path);
        Ok(origins::earlier_name(path, gone).and_then(|earlier| origins.added(earlier)).cloned())
    }

    /// How the work tree differs from HEAD.
    fn uncommitted(&self) -> Answer<&[ChangedFile]> {
        let read = || {
            let mut reported: BTreeMap<FilePath, Option<Change>> = BTreeMap::new();
            for (path, change) in self.backend()?.status()? {
                // Listed twice, it was taken out of the index and is still on disk.
                reported.entry(path).and_modify(|known| *known = None).or_insert(change);
            }
            self.settle(self.head(), reported)
        };
        self.uncommitted.get_or_init(read).as_deref().map_err(Clone::clone)
    }

    /// Compares the files whose change is not known with what `base` has, and drops those that are the same.
    fn settle(&self, base: Option<&Commit>, files: BTreeMap<FilePath, Option<Change>>) -> Answer<Vec<ChangedFile>> {
        let backend = self.backend()?;
        let compare = |path: &FilePath| -> Answer<Option<Change>> {
            let is_there = self.root.join(&**path).symlink_metadata().is_ok_and(|found| !found.is_dir());
            Ok(match (base.filter(|base| backend.has(&base.id, path)), is_there) {
                (Some(base), true) => backend.differs(&base.id, path)?.then_some(Change::Modified),
                (Some(_), false) => Some(Change::Deleted),
                (None, true) => Some(Change::Added),
                (None, false) => None,
            })
        };
        let mut changed = Vec::with_capacity(files.len());
        for (path, known) in files {
            let change = if known.is_some() { known } else { compare(&path)? };
            changed.extend(change.map(|change| ChangedFile { path, change }));
        }
        Ok(changed)
    }

    fn compare(&self, base: Option<Commit>, until: Option<Commit>) -> Answer<Changes> {
        let backend = self.backend()?;
        let (mut files, mut commits) = (BTreeMap::new(), Vec::new());
        if let (Some(base), Some(tip)) = (&base, until.as_ref().or(self.head())) {
            let edits = backend.edits_between(&base.id, &tip.id)?;
            files.extend(edits.into_iter().map(|edit| (edit.path, Some(edit.change))));
            commits = backend.commits_between(&base.id, &tip.id)?;
        }
        for file in if until.is_none() { self.uncommitted()? } else { &[] } {
            // Changed twice, it may be back where it began.
            files.entry(file.path.clone()).and_modify(|known| *known = None).or_insert(Some(file.change));
        }
        let base_is_cut_off = base.as_ref().is_some_and(|base| backend.is_cut_off(&base.id));
        Ok(Changes { files: self.settle(base.as_ref(), files)?, base, base_is_cut_off, until, commits })
    }
}

/// `None` for a path that leaves the project, or that git could not hold.
fn inside(path: &str) -> Option<FilePath> {
    FilePath::default().resolve(path).filter(|path| !path.is_empty() && !path.contains('\0'))
}

impl History for Repository {
    fn changes(&self, plan: &FilePath, range: &RevisionRange) -> Answer<Changes> {
        let until = range.until.as_deref().map(|revision| self.resolve(revision)).transpose()?;
        let base = match &range.since {
            Some(revision) => Some(self.resolve(revision)?),
            None => self.added(plan)?.or_else(|| self.head().cloned()),
        };
        let last = || self.last_changes.lock().unwrap_or_else(PoisonError::into_inner);
        let known = last().as_ref().filter(|last| (&last.base, &last.until) == (&base, &until)).cloned();
        known.map_or_else(|| self.compare(base, until).inspect(|changes| *last() = Some(changes.clone())), Ok)
    }

    fn hunks(&self, changes: &Changes, path: &FilePath) -> Answer<Vec<Hunk>> {
        let Ok(at) = changes.files.binary_search_by(|file| file.path.cmp(path)) else { return Ok(Vec::new()) };
        let until = changes.until.as_ref().map(|commit| commit.id.as_str());
        // git has no diff for a file that it does not track.
        match changes.base.as_ref().filter(|_| until.is_some() || changes.files[at].change != Change::Added) {
            Some(base) => Ok(patch::hunks(&self.backend()?.patch(&base.id, until, path)?)),
            None => Ok(patch::of_new_file(&self.root.join(&**path))),
        }
    }

    fn is_ignored(&self, path: &str) -> bool {
        let (Some(own), Ok(backend)) = (inside(path), self.backend()) else { return false };
        let asked = if path.ends_with('/') { own.join("") } else { own.clone() };
        self.ignored.get(asked.clone(), || {
            backend.matches_ignore_rule(&asked) && !self.head().is_some_and(|head| backend.has(&head.id, &own))
        })
    }

    fn existed_when_added(&self, plan: &FilePath, path: &str) -> Option<bool> {
        let (commit, backend) = (self.added(plan).ok()??, self.backend().ok()?);
        Some(inside(path).is_some_and(|path| backend.has(&commit.id, &path)))
    }

    fn log(&self, limit: usize) -> Vec<Commit> {
        self.backend().and_then(|backend| backend.log(limit)).unwrap_or_default()
    }

    fn find_version(&self, path: &FilePath, wanted: &dyn Fn(&Document) -> bool) -> Option<Document> {
        let (path, backend) = (inside(path)?, self.backend().ok()?);
        let accept = |bytes: Vec<u8>| {
            let (text, _) = encoding::decode(bytes).ok()?;
            Some(Document::new(path.clone(), text)).filter(wanted)
        };
        backend.staged(&path).and_then(accept).or_else(|| {
            let origins = self.origins(&path).ok()?;
            origins.versions(&path).take(VERSIONS_SEARCHED).filter_map(|id| backend.blob(id)).find_map(accept)
        })
    }

    fn changed_since(&self, revision: &str) -> Answer<Vec<FilePath>> {
        let since = match self.head() {
            // Before the first commit everything is new.
            None if revision == "HEAD" => None,
            head => {
                let other = self.resolve(revision)?;
                Some(head.and_then(|head| self.backend().ok()?.merge_base(&head.id, &other.id)).unwrap_or(other.id))
            }
        };
        let range = RevisionRange { since, until: None };
        Ok(self.changes(&FilePath::default(), &range)?.files.into_iter().map(|file| file.path).collect())
    }

    fn added_in(&self, path: &FilePath) -> Option<Commit> {
        self.added(path).ok()?
    }

    fn tree_at(&self, revision: &str) -> Option<(Commit, Arc<dyn Tree>)> {
        let commit = self.resolve(revision).ok()?;
        let snapshot = Snapshot::new(self.backend.get()?.clone().ok()?, commit.id.clone());
        Some((commit, Arc::new(snapshot)))
    }

    fn user_name(&self) -> Option<String> {
        let name = match git2::Repository::open(&self.top) {
            Ok(repository) => repository.config().and_then(|config| config.get_string("user.name")).ok(),
            Err(_) => command::user_name(&self.root),
        };
        name.filter(|name| !name.trim().is_empty())
    }
}
