//! Why a call could not be carried out. Each is one line that names the way out.

use crate::{engine::HistoryError, store::FileError};

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    File(#[from] FileError),
    #[error(transparent)]
    History(#[from] HistoryError),
    /// What was asked for does not exist, or is not allowed.
    #[error("{0}")]
    Refused(String),
}

impl Error {
    pub fn refused<T>(why: impl Into<String>) -> Result<T, Self> {
        Err(Self::Refused(why.into()))
    }
}
