//! A process's unsaved work, appended line by line as it is done.
//!
//! Its owner holds a lock on a sibling file for as long as it lives. A journal whose lock is free is an orphan, and
//! the next process to open the topic adopts it.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
    sync::mpsc::{self, Sender},
};

use serde::{Serialize, de::DeserializeOwned};

use super::StateFolder;

const EXTENSION: &str = "journal";

pub struct Journal {
    path: PathBuf,
    file: File,
    /// Asks for a sync, which would hold up the screen if it were done in line.
    sync: Sender<()>,
    _alive: File,
}

/// Another process's journal.
pub struct Other {
    path: PathBuf,
    /// Held if its owner is gone, so that only one process adopts it.
    claim: Option<File>,
}

fn journals(folder: &StateFolder) -> impl Iterator<Item = PathBuf> {
    let paths = fs::read_dir(folder.path()).into_iter().flatten().flatten().map(|entry| entry.path());
    paths.filter(|path| path.extension().is_some_and(|it| it == EXTENSION))
}

fn lock_file(journal: &Path) -> PathBuf {
    journal.with_extension("alive")
}

impl Journal {
    pub fn create(folder: &StateFolder) -> io::Result<Self> {
        let path = folder.file(&format!("{}-{:08x}.{EXTENSION}", std::process::id(), fastrand::u32(..)))?;
        let alive = File::create(lock_file(&path))?;
        alive.lock()?;
        let file = File::options().create(true).append(true).open(&path)?;
        let ((sync, requests), to_sync) = (mpsc::channel(), file.try_clone()?);
        std::thread::spawn(move || {
            while requests.recv().is_ok() {
                requests.try_iter().for_each(drop);
                let _ = to_sync.sync_data();
            }
        });
        Ok(Self { file, path, sync, _alive: alive })
    }

    /// Once this returns, the record outlives the process.
    pub fn append(&mut self, record: &impl Serialize) -> io::Result<()> {
        // The line break comes first, so that a record cut short by a full disk does not spoil the next.
        self.file.write_all(&[b"\n".to_vec(), serde_json::to_vec(record)?].concat())?;
        let _ = self.sync.send(());
        Ok(())
    }

    pub fn remove(self) {
        remove(&self.path);
    }

    pub fn is_any_in(folder: &StateFolder) -> bool {
        journals(folder).next().is_some()
    }

    /// The other journals in a folder, oldest first.
    pub fn others(folder: &StateFolder, own: Option<&Self>) -> Vec<Other> {
        let mut paths: Vec<PathBuf> = journals(folder).filter(|path| own.is_none_or(|own| own.path != *path)).collect();
        paths.sort_by_cached_key(|path| fs::metadata(path).and_then(|metadata| metadata.modified()).ok());
        let claim = |path: &Path| File::create(lock_file(path)).ok().filter(|file| file.try_lock().is_ok());
        paths.into_iter().map(|path| Other { claim: claim(&path), path }).collect()
    }
}

impl Other {
    pub fn is_orphan(&self) -> bool {
        self.claim.is_some()
    }

    /// `None` for each line that is damaged, or was cut short.
    pub fn read<T: DeserializeOwned>(&self) -> Vec<Option<T>> {
        let bytes = fs::read(&self.path).unwrap_or_default();
        bytes
            .split(|&byte| byte == b'\n')
            .filter(|line| !line.is_empty())
            .map(|line| serde_json::from_slice(line).ok())
            .collect()
    }

    /// Keeps it for a person to read, where no later start takes it for a journal. Returns where that is.
    pub fn set_aside(self) -> PathBuf {
        let aside = self.path.with_extension("damaged");
        if fs::rename(&self.path, &aside).is_err() {
            return self.path;
        }
        remove(&self.path);
        aside
    }

    pub fn remove(self) {
        remove(&self.path);
    }
}

fn remove(journal: &Path) {
    let _ = fs::remove_file(journal);
    let _ = fs::remove_file(lock_file(journal));
}
