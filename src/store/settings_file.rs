//! A file of someone's settings, changed in one place and otherwise kept byte for byte.

use std::{
    fs,
    path::{Path, PathBuf},
};

use super::{Bounds, FileError, read_document, replace};
use crate::text::Document;

pub struct SettingsFile {
    pub path: PathBuf,
    /// Empty if the file is not there.
    document: Document,
}

pub fn home() -> Result<PathBuf, FileError> {
    etcetera::home_dir().map_err(|_| FileError::new("~", "your home folder is not known; set HOME"))
}

impl SettingsFile {
    pub fn read(path: &Path) -> Result<Self, FileError> {
        let name = path.display().to_string().into();
        let document = if path.exists() { read_document(path, name)? } else { Document::new(name, String::new()) };
        Ok(Self { path: path.to_owned(), document })
    }

    /// With LF line endings and no BOM, whatever the file has.
    pub fn text(&self) -> &str {
        self.document.text()
    }

    /// An empty text removes the file, unless that is a link.
    pub fn write(&self, text: &str, bounds: Bounds) -> Result<(), FileError> {
        let name = &self.document.path;
        let is_as_read = || Self::read(&self.path).is_ok_and(|now| now.text() == self.text());
        if !replace(&self.path, name, &self.document.encoding.encode(self.text(), text), bounds, &is_as_read)? {
            return Err(FileError::new(name, "it has changed meanwhile, and was left as it is; try again"));
        }
        if text.is_empty() && !self.path.is_symlink() {
            fs::remove_file(&self.path).map_err(|error| FileError::writing(name, &error))?;
        }
        Ok(())
    }
}

/// Leaves a folder that has anything in it.
pub fn remove_if_empty(folder: &Path) {
    let _ = fs::remove_dir(folder);
}
