//! Which files differ between two commits, or between a commit and the work tree.

use std::collections::BTreeMap;

use super::{Answer, Repository};
use crate::{
    model::{Change, ChangedFile, Version},
    text::{FilePath, hash},
};

/// How the work tree differs from HEAD.
pub struct Uncommitted {
    pub files: Vec<ChangedFile>,
    /// Changes when HEAD moves or one of these files is written.
    pub mark: String,
}

impl Repository {
    pub(super) fn uncommitted(&self) -> Answer<&Uncommitted> {
        self.uncommitted.get_or_init(|| self.read_uncommitted()).as_ref().map_err(Clone::clone)
    }

    fn read_uncommitted(&self) -> Answer<Uncommitted> {
        let mut reported: BTreeMap<FilePath, Option<Change>> = BTreeMap::new();
        for (path, change) in self.backend()?.status()? {
            // Listed twice, it was taken out of the index and is still on disk.
            reported.entry(path).and_modify(|known| *known = None).or_insert(change);
        }
        let head = self.head().map(|head| head.id.as_str());
        let mut files = self.settle(head, reported)?;
        files.extend(self.uncommitted_in_submodules());
        files.sort_by(|a, b| a.path.cmp(&b.path));
        let describe = |file: &ChangedFile| {
            let found = self.root.join(&*file.path).symlink_metadata().ok();
            format!("{} {:?}", file.path, found.map(|found| (found.len(), found.modified().ok())))
        };
        let lines: Vec<String> = files.iter().map(describe).collect();
        Ok(Uncommitted { mark: hash::of_lines(lines.iter().map(String::as_str).chain(head)), files })
    }

    /// Compares the files whose change is not known with what `base` has, and drops those that are the same.
    fn settle(&self, base: Option<&str>, files: BTreeMap<FilePath, Option<Change>>) -> Answer<Vec<ChangedFile>> {
        let mut changed = Vec::with_capacity(files.len());
        for (path, known) in files {
            let base = base.filter(|_| known != Some(Change::Added));
            let old = base.map_or(Version::Absent, |base| self.stored_version(base, &path));
            let is_there = self.root.join(&*path).symlink_metadata().is_ok_and(|found| !found.is_dir());
            let differs = match (base.filter(|_| old != Version::Absent), is_there) {
                (Some(base), true) => {
                    known.is_some() || self.submodule_of(&path).is_some() || self.backend()?.differs(base, &path)?
                }
                (Some(_), false) => !self.root.join(&*path).join(".git").exists(),
                (None, is_there) => is_there,
            };
            let new = if is_there { Version::WorkTree } else { Version::Absent };
            changed.extend(differs.then_some(ChangedFile { path, old, new }));
        }
        Ok(changed)
    }

    /// Sorted by path. Without `base` every file is new, and without `until` the work tree is the other side.
    pub(super) fn compare(&self, base: Option<&str>, until: Option<&str>) -> Answer<Vec<ChangedFile>> {
        let tip = until.or(self.head().map(|head| head.id.as_str()));
        let committed = tip.map(|tip| self.backend()?.files_between(base, tip)).transpose()?.unwrap_or_default();
        let mut files: BTreeMap<FilePath, ChangedFile> =
            self.with_submodules_opened(committed).into_iter().map(|file| (file.path.clone(), file)).collect();
        let mut changed_twice = BTreeMap::new();
        for file in if until.is_none() { &self.uncommitted()?.files[..] } else { &[] } {
            match files.remove(&file.path) {
                // It may be back where it began.
                Some(_) => drop(changed_twice.insert(file.path.clone(), None)),
                None => drop(files.insert(file.path.clone(), file.clone())),
            }
        }
        files.extend(self.settle(base, changed_twice)?.into_iter().map(|file| (file.path.clone(), file)));
        Ok(files.into_values().collect())
    }
}
