//! A file that could not be used, and the way out.

use std::{fmt::Display, io};

use crate::engine::Unreadable;

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{path}: {reason}")]
pub struct FileError {
    pub path: String,
    pub reason: String,
}

impl FileError {
    pub fn new(path: impl Display, reason: impl Display) -> Self {
        Self { path: path.to_string(), reason: reason.to_string() }
    }

    pub fn reading(path: impl Display, error: &io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::NotFound => Self::new(path, "no such file; check the path, or run `specwalk status`"),
            io::ErrorKind::PermissionDenied => Self::new(path, "you may not read it; check its permissions"),
            _ => Self::new(path, format!("it cannot be read ({error})")),
        }
    }

    pub fn writing(path: impl Display, error: &io::Error) -> Self {
        use io::ErrorKind::{FileTooLarge, PermissionDenied, QuotaExceeded, ReadOnlyFilesystem, StorageFull};
        let reason = match error.kind() {
            PermissionDenied | ReadOnlyFilesystem => "its folder is read-only; make it writable and save again".into(),
            StorageFull | QuotaExceeded | FileTooLarge => {
                "there is no room for it; free some space and save again".into()
            }
            _ => format!("it cannot be written ({error}); mend that and save again"),
        };
        Self { path: path.to_string(), reason }
    }
}

impl From<Unreadable> for FileError {
    fn from(error: Unreadable) -> Self {
        Self::new(error.path, error.reason)
    }
}
