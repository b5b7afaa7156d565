//! An agent's transcript: one JSON value a line, and often too long to hold at once.

use std::{
    fs::File,
    io::{BufRead, BufReader},
    path::Path,
};

use serde_json::Value;

use super::FileError;

/// A line that is no JSON, such as the last while it is being written, is passed over.
pub fn read(file: &Path, mut visit: impl FnMut(&Value)) -> Result<(), FileError> {
    let unreadable = |error| FileError::new(file.display(), format!("the transcript cannot be read ({error})"));
    if !file.metadata().map_err(unreadable)?.is_file() {
        return Err(FileError::new(file.display(), "the transcript is not a file"));
    }
    for line in BufReader::new(File::open(file).map_err(unreadable)?).split(b'\n') {
        serde_json::from_slice(&line.map_err(unreadable)?).iter().for_each(&mut visit);
    }
    Ok(())
}
