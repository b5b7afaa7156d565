//! Hunks, from a unified diff or from a file that git does not track.

use std::{fs, path::Path};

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

/// A link shows as its target's name, as it does in git, and is not followed.
pub fn of_new_file(path: &Path) -> Vec<Hunk> {
    let bytes = match path.symlink_metadata() {
        Ok(found) if found.is_symlink() => fs::read_link(path).ok().map(|to| to.into_os_string().into_encoded_bytes()),
        Ok(found) if found.is_file() && found.len() <= limits::DOCUMENT_BYTES => fs::read(path).ok(),
        _ => None,
    };
    let Some(text) = bytes.filter(|bytes| !bytes.is_empty() && !bytes.contains(&0)) else { return Vec::new() };
    let lines = String::from_utf8_lossy(&text).lines().map(|line| DiffLine::Added(line.to_owned())).collect();
    vec![Hunk { line: 1, lines }]
}
