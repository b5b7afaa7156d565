//! What specwalk keeps for one user outside the work tree: journals, snapshots and small notes to itself.

use std::{
    ffi::{OsStr, OsString},
    fs, io,
    path::{Path, PathBuf},
    time::Duration,
};

use etcetera::BaseStrategy;
use foldhash::HashSet;
use serde::{Serialize, de::DeserializeOwned};

use crate::text::hash;

#[derive(Debug, Clone)]
pub struct StateFolder(PathBuf);

impl StateFolder {
    pub fn at(folder: PathBuf) -> Self {
        Self(folder)
    }

    /// The part that no project owns.
    pub fn shared() -> Self {
        // Windows has no folder for state, and keeps it with the caches.
        let folder = etcetera::choose_base_strategy().map(|user| user.state_dir().unwrap_or_else(|| user.cache_dir()));
        Self::at(folder.unwrap_or_else(|_| std::env::temp_dir()).join("specwalk"))
    }

    pub fn of_project(root: &Path) -> Self {
        Self::shared().below(&root.canonicalize().unwrap_or_else(|_| root.to_owned()).to_string_lossy())
    }

    /// A subfolder for any name at all.
    pub fn below(&self, name: &str) -> Self {
        Self(self.0.join(hash::of(name)))
    }

    /// For a project's folder: one that all projects share.
    pub fn beside(&self, name: &str) -> Self {
        Self(self.0.with_file_name(hash::of(name)))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }

    /// The path for a file here. The folder is made, private to the user, as it holds documents' text.
    pub(super) fn file(&self, name: &str) -> io::Result<PathBuf> {
        super::write::survive_the_file_size_limit();
        let mut builder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        builder.recursive(true).create(&self.0)?;
        Ok(self.0.join(name))
    }

    /// `None` if nothing readable is filed under that name.
    pub fn recall<T: DeserializeOwned>(&self, name: &str) -> Option<T> {
        serde_json::from_slice(&fs::read(self.0.join(file_name(name))).ok()?).ok()
    }

    /// Tells which names are filed here now. For many names, that is much faster than trying to recall each.
    pub fn index(&self) -> impl Fn(&str) -> bool + use<> {
        let files: HashSet<OsString> =
            fs::read_dir(&self.0).into_iter().flatten().flatten().map(|it| it.file_name()).collect();
        move |name| !files.is_empty() && files.contains(OsStr::new(&file_name(name)))
    }

    /// All that is filed here.
    pub fn recall_all<T: DeserializeOwned>(&self) -> Vec<T> {
        let entries = fs::read_dir(&self.0).into_iter().flatten().flatten();
        entries.filter_map(|entry| serde_json::from_slice(&fs::read(entry.path()).ok()?).ok()).collect()
    }

    pub fn forget(&self, name: &str) {
        let _ = fs::remove_file(self.0.join(file_name(name)));
    }

    /// For what is a convenience only, and may be lost in a power cut.
    pub fn remember(&self, name: &str, value: &impl Serialize) -> io::Result<()> {
        let file = self.file(&file_name(name))?;
        let mut sibling = tempfile::NamedTempFile::new_in(&self.0)?;
        io::Write::write_all(&mut sibling, &serde_json::to_vec(value)?)?;
        sibling.persist(file)?;
        Ok(())
    }

    pub fn forget_older_than(&self, limit: Duration) {
        for entry in fs::read_dir(&self.0).into_iter().flatten().flatten() {
            let age = entry.metadata().and_then(|metadata| metadata.modified()).ok().and_then(|at| at.elapsed().ok());
            if age.is_some_and(|age| age > limit) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }

    /// Removes the folder with all in it.
    pub fn discard(&self) {
        let _ = fs::remove_dir_all(&self.0);
    }
}

/// Whether the process that left a note is still there. Where that cannot be asked, it is taken to be.
pub fn is_running(process: u32) -> bool {
    #[cfg(unix)]
    if let Some(process) = i32::try_from(process).ok().and_then(rustix::process::Pid::from_raw) {
        return rustix::process::test_kill_process(process).is_ok();
    }
    process != 0
}

fn file_name(name: &str) -> String {
    format!("{}.json", hash::of(name))
}
