//! The project as it was on disk at one moment: each file is read once, and it can tell when one has changed since.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError},
    time::SystemTime,
};

use foldhash::HashMap;

use super::{FileError, agent_plans, config::ProjectConfig, git, work_tree::WorkTree};
use crate::{
    engine::{Entry, Format, History, HistoryError, Memo, Project, Tree, Unreadable},
    formats::FORMATS,
    text::{Document, FilePath, encoding, limits::DOCUMENT_BYTES},
};

/// Enough of a file's metadata to see that it was written, replaced or removed.
#[derive(Debug, Clone, PartialEq, Eq)]
struct Version(Option<(u64, Option<SystemTime>, u64, i64)>);

impl Version {
    fn at(path: &Path) -> Self {
        Self::of(fs::metadata(path).ok().as_ref())
    }

    fn modified(&self) -> Option<SystemTime> {
        self.0.and_then(|(_, modified, ..)| modified)
    }

    fn of(metadata: Option<&fs::Metadata>) -> Self {
        Self(metadata.map(|metadata| {
            #[cfg(unix)]
            let (inode, touched) = {
                use std::os::unix::fs::MetadataExt;
                (metadata.ino(), metadata.ctime_nsec())
            };
            #[cfg(not(unix))]
            let (inode, touched) = (0, 0);
            (metadata.len(), metadata.modified().ok(), inode, touched)
        }))
    }
}

type Read = (Version, Result<Arc<Document>, Unreadable>);

pub struct Files {
    pub root: PathBuf,
    package: FilePath,
    docs_root: FilePath,
    task_log: FilePath,
    documents: Mutex<HashMap<FilePath, Arc<OnceLock<Read>>>>,
    folders: Mutex<HashMap<FilePath, Arc<[Entry]>>>,
    history: OnceLock<Result<Box<dyn History>, HistoryError>>,
    memo: Memo,
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Files {
    pub fn new(root: PathBuf, config: &ProjectConfig) -> Self {
        Self {
            root,
            package: FilePath::default(),
            docs_root: config.docs_root.clone(),
            task_log: config.task_log.clone(),
            documents: Mutex::default(),
            folders: Mutex::default(),
            history: OnceLock::new(),
            memo: Memo::default(),
        }
    }

    pub fn in_package(self, package: FilePath) -> Self {
        Self { package, ..self }
    }

    pub fn absolute(&self, path: &str) -> PathBuf {
        agent_plans::locate(&self.root, path).unwrap_or_else(|| self.root.join(path))
    }

    /// For a file that has been read, the time that it had then.
    pub fn modified(&self, path: &str) -> Option<SystemTime> {
        let as_read = locked(&self.documents).get(path).and_then(|slot| Some(slot.get()?.0.clone()));
        as_read.unwrap_or_else(|| Version::at(&self.absolute(path))).modified()
    }

    /// In bytes. It is 0 for a file that has not been read.
    pub fn size_as_read(&self, path: &str) -> usize {
        let documents = locked(&self.documents);
        let read = documents.get(path).and_then(|slot| slot.get()?.1.as_ref().ok());
        read.map_or(0, |document| document.text().len())
    }

    /// Whether a file is no longer what was read here. One that was never read has not changed.
    pub fn has_changed(&self, path: &str) -> bool {
        let slot = locked(&self.documents).get(path).cloned();
        slot.is_some_and(|slot| slot.get().is_some_and(|(then, _)| *then != Version::at(&self.absolute(path))))
    }

    /// A file that specwalk makes: empty if it is not there yet.
    pub fn document_or_new(&self, path: &FilePath) -> Result<Arc<Document>, FileError> {
        match self.document(path) {
            Err(_) if !self.exists(path) => Ok(Arc::new(Document::new(path.clone(), String::new()))),
            read => Ok(read?),
        }
    }
}

/// `name` is what the document and any error call the file.
pub fn read_document(file: &Path, name: FilePath) -> Result<Document, FileError> {
    read_with(fs::metadata(file), file, name)
}

fn read_with(metadata: io::Result<fs::Metadata>, file: &Path, name: FilePath) -> Result<Document, FileError> {
    let metadata = metadata.map_err(|error| FileError::reading(&name, &error))?;
    // Reading a pipe or a device might never end.
    if !metadata.is_file() {
        return Err(FileError::new(name, "it is not a file; name a document"));
    }
    if metadata.len() > DOCUMENT_BYTES {
        return Err(FileError::new(name, format!("it is over the limit of {} MB; split it", DOCUMENT_BYTES >> 20)));
    }
    let bytes = fs::read(file).map_err(|error| FileError::reading(&name, &error))?;
    let (text, encoding) = encoding::decode(bytes).map_err(|error| FileError::new(&name, error))?;
    let mut document = Document::new(name, text);
    document.encoding = encoding;
    Ok(document)
}

impl Project for Files {
    fn document(&self, path: &str) -> Result<Arc<Document>, Unreadable> {
        let slot = {
            let mut documents = locked(&self.documents);
            documents.get(path).cloned().unwrap_or_else(|| documents.entry(path.into()).or_default().clone())
        };
        let read = || {
            let unreadable = |reason| Unreadable { path: path.into(), reason };
            if FilePath::from_root(path).is_none() {
                return (Version::at(&self.absolute(path)), Err(unreadable("it is outside the project".into())));
            }
            let file = self.absolute(path);
            let metadata = fs::metadata(&file);
            let version = Version::of(metadata.as_ref().ok());
            (version, read_with(metadata, &file, path.into()).map(Arc::new).map_err(|it| unreadable(it.reason)))
        };
        slot.get_or_init(read).1.clone()
    }

    fn exists(&self, path: &str) -> bool {
        self.absolute(path).exists()
    }

    fn list(&self, folder: &str) -> Arc<[Entry]> {
        let read = || {
            let entry = |entry: fs::DirEntry| {
                let kind = entry.file_type().ok()?;
                let is_folder = kind.is_dir() || kind.is_symlink() && entry.path().is_dir();
                Some(Entry { path: FilePath::from(folder).join(entry.file_name().to_str()?), is_folder })
            };
            let listing = fs::read_dir(self.absolute(folder)).into_iter().flatten();
            let mut entries: Vec<Entry> = listing.flatten().filter_map(entry).collect();
            entries.sort_by(|a, b| a.path.cmp(&b.path));
            entries.into()
        };
        locked(&self.folders).entry(folder.into()).or_insert_with(read).clone()
    }

    fn docs_root(&self) -> &FilePath {
        &self.docs_root
    }

    fn package(&self) -> FilePath {
        self.package.clone()
    }

    fn task_log(&self) -> &FilePath {
        &self.task_log
    }

    fn formats(&self) -> &'static [&'static dyn Format] {
        FORMATS
    }

    fn history(&self) -> Result<&dyn History, HistoryError> {
        self.history.get_or_init(|| git::open(&self.root)).as_deref().map_err(Clone::clone)
    }

    fn work_tree(&self) -> Arc<dyn Tree> {
        Arc::new(WorkTree { root: self.root.clone() })
    }

    fn memo(&self) -> &Memo {
        &self.memo
    }
}
