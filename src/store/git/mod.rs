//! The project's git repository.

use std::path::Path;

use crate::formats::{History, HistoryError};

/// The repository that `root` lies in.
pub fn open(_root: &Path) -> Result<Box<dyn History>, HistoryError> {
    Err(HistoryError::NoRepository)
}
