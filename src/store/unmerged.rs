//! The files that git could not merge: their three versions, and staging one that is resolved.
//!
//! This goes through the `git` command, which is at hand wherever a merge is under way, and reads any kind of index.

use std::{
    collections::BTreeMap,
    fs,
    path::Path,
    process::{Command, Output, Stdio},
};

use crate::{engine::HistoryError, review::merge::Versions, text::FilePath};

type Answer<T> = Result<T, HistoryError>;

pub struct Unmerged {
    pub path: FilePath,
    /// Of the common ancestor, ours and theirs; `None` where that version has no such file.
    blobs: [Option<String>; 3],
}

fn start(folder: &Path, words: &[&str]) -> Answer<Output> {
    let mut git = Command::new("git");
    git.current_dir(folder).stdin(Stdio::null()).args(["--literal-pathspecs", "-c", "core.fsmonitor="]).args(words);
    git.output().map_err(|error| HistoryError::Failed(format!("the `git` command did not start: {error}")))
}

fn failure(output: &Output) -> HistoryError {
    let said = String::from_utf8_lossy(&output.stderr);
    HistoryError::Failed(said.lines().next().unwrap_or_default().trim_start_matches("fatal: ").to_owned())
}

fn run(folder: &Path, words: &[&str]) -> Answer<Vec<u8>> {
    let output = start(folder, words)?;
    if output.status.success() { Ok(output.stdout) } else { Err(failure(&output)) }
}

/// Those below `root`, with their paths from there.
pub fn list(root: &Path) -> Answer<Vec<Unmerged>> {
    super::root::repository(root).ok_or(HistoryError::NoRepository)?;
    let listing = String::from_utf8_lossy(&run(root, &["ls-files", "--unmerged", "-z"])?).into_owned();
    let mut files: BTreeMap<&str, [Option<String>; 3]> = BTreeMap::new();
    for (entry, path) in listing.split('\0').filter_map(|line| line.split_once('\t')) {
        if let [_mode, blob, stage] = entry.split(' ').collect::<Vec<_>>()[..]
            && let Some(version) = ["1", "2", "3"].iter().position(|own| *own == stage)
        {
            files.entry(path).or_default()[version] = Some(blob.to_owned());
        }
    }
    Ok(files.into_iter().map(|(path, blobs)| Unmerged { path: path.into(), blobs }).collect())
}

impl Unmerged {
    pub fn versions(&self, root: &Path) -> Answer<Versions<Option<Vec<u8>>>> {
        let [base, ours, theirs] =
            self.blobs.each_ref().map(|blob| blob.as_ref().map(|id| run(root, &["cat-file", "blob", id])).transpose());
        Ok(Versions { base: base?, ours: ours?, theirs: theirs? })
    }

    pub fn stage(&self, root: &Path) -> Answer<()> {
        run(root, &["add", "--force", "--", &self.path]).map(drop)
    }
}

/// Merges lines as git does. What it cannot merge stands between markers.
pub fn merge_lines(root: &Path, Versions { base, ours, theirs }: Versions<&str>) -> Answer<String> {
    let failed = |error: std::io::Error| HistoryError::Failed(format!("no temporary file can be written: {error}"));
    let folder = tempfile::tempdir().map_err(failed)?;
    let mut paths = Vec::new();
    for (name, text) in [("ours", ours), ("base", base), ("theirs", theirs)] {
        let path = folder.path().join(name);
        fs::write(&path, text).map_err(failed)?;
        paths.push(path.to_string_lossy().into_owned());
    }
    let labels = ["merge-file", "--stdout", "-L", "ours", "-L", "base", "-L", "theirs"];
    let output = start(root, &labels.into_iter().chain(paths.iter().map(String::as_str)).collect::<Vec<_>>())?;
    // Its status is the number of conflicts, and negative for an error.
    match output.status.code() {
        Some(0..=127) => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        _ => Err(failure(&output)),
    }
}
