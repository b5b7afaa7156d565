//! The project's one lock. Saves take it, and so happen one after the other.

use std::{
    fs::{File, TryLockError},
    path::Path,
    time::{Duration, Instant},
};

use super::{FileError, StateFolder};

const PATIENCE: Duration = Duration::from_secs(30);

/// Held until it is dropped, or its process dies.
pub struct Lock(File);

impl Lock {
    /// Locks the root folder itself, which leaves no file in the work tree and holds between user accounts. Where a
    /// folder cannot be locked, a file in the state folder stands in.
    pub fn take(root: &Path, state: &StateFolder) -> Result<Self, FileError> {
        let locked = File::open(root).and_then(Self::wait_for).or_else(|error| match error.kind() {
            std::io::ErrorKind::TimedOut => Err(error),
            _ => Self::wait_for(File::create(state.file("lock")?)?),
        });
        locked.map_err(|error| match error.kind() {
            std::io::ErrorKind::TimedOut => {
                FileError::new(root.display(), "another specwalk has been saving here for 30 s; end it and save again")
            }
            _ => FileError::writing(root.display(), &error),
        })
    }

    fn wait_for(file: File) -> std::io::Result<Self> {
        let start = Instant::now();
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(Self(file)),
                Err(TryLockError::Error(error)) => return Err(error),
                Err(TryLockError::WouldBlock) if start.elapsed() > PATIENCE => {
                    return Err(std::io::ErrorKind::TimedOut.into());
                }
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(3)),
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        // A child that another thread is starting may share the descriptor, so closing it would not be enough.
        let _ = self.0.unlock();
    }
}
