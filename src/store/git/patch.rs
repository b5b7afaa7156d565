//! Hunks, from a unified diff or from two contents.

use git2::{DiffOptions, Patch};

use super::Answer;
use crate::{
    model::{DiffLine, Hunk},
    text::limits,
};

/// Reads the diff of one file.
pub fn hunks(patch: &[u8]) -> Vec<Hunk> {
    let mut hunks: Vec<Hunk> = Vec::new();
    let mut in_hunk = false;
    for line in String::from_utf8_lossy(patch).lines() {
        let read: fn(String) -> DiffLine = match line.bytes().next() {
            Some(b'@') => {
                let start = line.split_once('+').and_then(|(_, new)| new.split([',', ' ']).next()?.parse().ok());
                hunks.push(Hunk { line: start.unwrap_or(1).max(1), lines: Vec::new() });
                in_hunk = true;
                continue;
            }
            Some(b'+') => DiffLine::Added,
            Some(b'-') => DiffLine::Removed,
            Some(b' ') | None => DiffLine::Kept,
            // "\ No newline at end of file"
            Some(b'\\') => continue,
            // A file that became a link has a second header.
            Some(_) => {
                in_hunk = false;
                continue;
            }
        };
        if let Some(hunk) = hunks.last_mut().filter(|_| in_hunk) {
            hunk.lines.push(read(line.get(1..).unwrap_or_default().to_owned()));
        }
    }
    hunks
}

/// Line endings are no difference. Empty if either side is binary or too large to show.
pub fn between(old: &[u8], new: &[u8]) -> Answer<Vec<Hunk>> {
    if [old, new].iter().any(|side| side.len() as u64 > limits::DOCUMENT_BYTES || side.contains(&0)) {
        return Ok(Vec::new());
    }
    let [old, new] = [old, new].map(|side| String::from_utf8_lossy(side).replace("\r\n", "\n"));
    let mut options = DiffOptions::new();
    options.indent_heuristic(true).force_text(true);
    Ok(hunks(&Patch::from_buffers(old.as_bytes(), None, new.as_bytes(), None, Some(&mut options))?.to_buf()?))
}
