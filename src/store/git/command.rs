//! The `git` command, for the repositories that libgit2 cannot read or reads wrongly.

use std::{
    collections::HashMap,
    path::{Path, PathBuf},
    process::{self, Stdio},
    sync::{Arc, OnceLock},
};

use super::{Answer, Backend, Cache, Edit};
use crate::{
    engine::HistoryError,
    model::{Change, Commit},
    text::FilePath,
};

/// Settings that would start another program, or change the output that is read here.
const SETTINGS: [&str; 6] = [
    "core.fsmonitor=",
    "core.hooksPath=/dev/null",
    "protocol.allow=never",
    "log.showSignature=false",
    "log.follow=false",
    "color.ui=never",
];
/// git sets these for its hooks. They would point the command at another repository, or count from another folder.
const INHERITED: [&str; 6] =
    ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_LITERAL_PATHSPECS", "GIT_DIFF_OPTS"];
const LOG: [&str; 4] = ["log", "-z", "--encoding=UTF-8", "--format=%H %s"];
const DIFF: [&str; 5] = ["--no-renames", "--no-ext-diff", "--no-textconv", "--no-abbrev", "--relative"];

fn run(folder: &Path, words: &[&[&str]]) -> Answer<Vec<u8>> {
    let mut git = process::Command::new("git");
    git.current_dir(folder).stdin(Stdio::null()).args(SETTINGS.iter().flat_map(|setting| ["-c", setting]));
    // A partial clone fetches what it lacks. An older git knows only the second way to stop that.
    git.envs([("GIT_NO_LAZY_FETCH", "1"), ("GIT_ALLOW_PROTOCOL", "none"), ("GIT_OPTIONAL_LOCKS", "0")]);
    for name in INHERITED {
        git.env_remove(name);
    }
    let output = git.args(words.concat()).output().map_err(|error| {
        HistoryError::Failed(format!("this repository needs the `git` command, which did not start: {error}"))
    })?;
    if output.status.success() {
        return Ok(output.stdout);
    }
    let said = String::from_utf8_lossy(&output.stderr);
    let reason = said.lines().find_map(|line| line.strip_prefix("fatal: ")).or(said.lines().next());
    Err(HistoryError::Failed(reason.map_or_else(|| output.status.to_string(), str::to_owned)))
}

pub fn user_name(root: &Path) -> Option<String> {
    Some(String::from_utf8_lossy(&run(root, &[&["config", "user.name"]]).ok()?).trim().to_owned())
}

pub struct Command {
    root: PathBuf,
    prefix: FilePath,
    /// For a commit, the id of each of its files and folders.
    listings: Cache<String, Arc<HashMap<FilePath, String>>>,
    shallow: OnceLock<String>,
}

impl Command {
    pub fn open(root: &Path, prefix: FilePath) -> Answer<Self> {
        run(root, &[&["rev-parse", "--git-dir"]])?;
        Ok(Self { root: root.to_owned(), prefix, listings: Cache::default(), shallow: OnceLock::new() })
    }

    fn text(&self, words: &[&[&str]]) -> Answer<String> {
        Ok(String::from_utf8_lossy(&run(&self.root, words)?).into_owned())
    }

    fn commits(&self, words: &[&str]) -> Answer<Vec<Commit>> {
        Ok(self.text(&[&LOG, words, &["--"]])?.split_terminator('\0').map(commit).collect())
    }

    fn id_at(&self, commit: &str, path: &FilePath) -> Option<String> {
        let list = || {
            let listing = self.text(&[&["ls-tree", "-r", "-t", "-z", commit]]).unwrap_or_default();
            let entries = listing.split('\0').filter_map(|entry| entry.split_once('\t'));
            Arc::new(
                entries.filter_map(|(about, path)| Some((path.into(), about.rsplit(' ').next()?.into()))).collect(),
            )
        };
        self.listings.get(commit.to_owned(), list).get(path).cloned()
    }
}

fn commit(record: &str) -> Commit {
    let (id, subject) = record.split_once(' ').unwrap_or((record, ""));
    Commit { id: id.to_owned(), subject: subject.to_owned() }
}

/// `record` is `:MODE MODE OLD NEW STATUS`.
fn edit(record: &str, path: &str) -> Option<Edit> {
    let [_, _, old, new, status] = record.split(' ').collect::<Vec<_>>()[..] else { return None };
    let (change, blob) = match status {
        "A" => (Change::Added, new),
        "D" => (Change::Deleted, old),
        _ => (Change::Modified, new),
    };
    Some(Edit { path: path.into(), change, blob: blob.to_owned() })
}

fn exactly(path: &FilePath) -> String {
    format!(":(literal)./{path}")
}

impl Backend for Command {
    fn resolve(&self, revision: &str) -> Answer<Commit> {
        let find = || {
            let id = self.text(&[&["rev-parse", "--verify", "--quiet", revision]]).ok()?;
            self.commits(&["-1", &format!("{}^{{commit}}", id.trim())]).ok()?.pop()
        };
        find().ok_or_else(|| HistoryError::UnknownRevision(revision.to_owned()))
    }

    fn commits_between(&self, base: &str, tip: &str) -> Answer<Vec<Commit>> {
        self.commits(&["--topo-order", "--reverse", &format!("{base}..{tip}")])
    }

    fn log(&self, limit: usize) -> Answer<Vec<Commit>> {
        self.commits(&[&format!("--max-count={}", limit.min(i32::MAX as usize)), "HEAD"])
    }

    fn merge_base(&self, one: &str, other: &str) -> Option<String> {
        Some(self.text(&[&["merge-base", one, other]]).ok()?.trim().to_owned())
    }

    fn is_cut_off(&self, commit: &str) -> bool {
        let read = || {
            let path = self.text(&[&["rev-parse", "--git-path", "shallow"]]).ok()?;
            std::fs::read_to_string(self.root.join(path.trim_end_matches('\n'))).ok()
        };
        self.shallow.get_or_init(|| read().unwrap_or_default()).contains(commit)
    }

    fn edits_between(&self, old: &str, new: &str) -> Answer<Vec<Edit>> {
        let output = self.text(&[&["diff-tree", "-r", "-z"], &DIFF, &[old, new]])?;
        let fields: Vec<&str> = output.split('\0').collect();
        Ok(fields.chunks_exact(2).filter_map(|pair| edit(pair[0], pair[1])).collect())
    }

    fn edits_below(&self, folder: &FilePath) -> Answer<Vec<(Commit, Vec<Edit>)>> {
        let walk = ["--raw", "--root", "--topo-order", "--reverse", "HEAD", "--", &exactly(folder)];
        let output = self.text(&[&LOG, &DIFF, &walk])?;
        let (mut history, mut fields) = (Vec::<(Commit, Vec<Edit>)>::new(), output.split_terminator('\0'));
        while let Some(field) = fields.next().map(str::trim_start) {
            match history.last_mut().filter(|_| field.starts_with(':')) {
                Some((_, edits)) => edits.extend(fields.next().and_then(|path| edit(field, path))),
                None => history.push((commit(field), Vec::new())),
            }
        }
        Ok(history)
    }

    fn status(&self) -> Answer<Vec<(FilePath, Option<Change>)>> {
        let options = ["--untracked-files=all", "--no-renames", "--ignore-submodules=all"];
        let output = self.text(&[&["status", "--porcelain", "-z"], &options, &["--", "."]])?;
        let read = |entry: &str| {
            let change = match entry.get(..2)? {
                "??" | "A " | " A" => Some(Change::Added),
                "M " | " M" | "T " | " T" => Some(Change::Modified),
                " D" => Some(Change::Deleted),
                _ => None,
            };
            // A folder is listed only if it is a repository of its own.
            let path = FilePath::from(entry.get(3..).filter(|path| !path.ends_with('/'))?);
            Some((path.below(&self.prefix)?.into(), change))
        };
        Ok(output.split('\0').filter_map(read).collect())
    }

    fn has(&self, commit: &str, path: &FilePath) -> bool {
        self.id_at(commit, path).is_some()
    }

    fn differs(&self, commit: &str, path: &FilePath) -> Answer<bool> {
        // `hash-object` would follow a link.
        if !self.root.join(&**path).symlink_metadata().is_ok_and(|found| found.is_file()) {
            return Ok(!self.patch(commit, None, path)?.is_empty());
        }
        // By id, as a partial clone may not have the old content.
        Ok(self.id_at(commit, path).as_deref() != Some(self.text(&[&["hash-object", "--", path]])?.trim()))
    }

    fn patch(&self, old: &str, new: Option<&str>, path: &FilePath) -> Answer<Vec<u8>> {
        let compare: &[&str] = match new {
            Some(new) => &["diff-tree", "-r", old, new],
            None => &["diff-index", old],
        };
        run(&self.root, &[compare, &DIFF, &["--patch", "--", &exactly(path)]])
    }

    fn staged(&self, path: &FilePath) -> Option<Vec<u8>> {
        self.blob(&format!(":0:./{path}"))
    }

    fn blob(&self, id: &str) -> Option<Vec<u8>> {
        run(&self.root, &[&["cat-file", "blob", id]]).ok()
    }

    fn blobs_at(&self, commit: &str) -> Answer<Vec<(FilePath, String)>> {
        let listing = self.text(&[&["ls-tree", "-r", "-z", commit]])?;
        let entries = listing.split('\0').filter_map(|entry| entry.split_once('\t'));
        Ok(entries.filter_map(|(about, path)| Some((path.into(), about.rsplit(' ').next()?.into()))).collect())
    }

    fn matches_ignore_rule(&self, path: &FilePath) -> bool {
        run(&self.root, &[&["check-ignore", "--quiet", "--no-index", "--", &format!("./{path}")]]).is_ok()
    }
}
