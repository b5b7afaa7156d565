//! The `git` command, for the repositories that libgit2 cannot read or reads wrongly.

use std::{
    path::{Path, PathBuf},
    process::{self, Stdio},
    sync::{Arc, OnceLock},
};

use foldhash::HashMap;

use super::{Answer, Backend, Cache};
use crate::{
    engine::HistoryError,
    model::{Change, ChangedFile, Commit, Step, Version},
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
const LOG: [&str; 4] = ["log", "-z", "--encoding=UTF-8", "--format=%H %ct %P:%s"];
const DIFF: [&str; 6] =
    ["--no-renames", "--no-ext-diff", "--no-textconv", "--no-abbrev", "--relative", "--ignore-submodules=dirty"];
const SUBMODULE_MODE: &str = "160000";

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
    let reason = reason(&String::from_utf8_lossy(&output.stderr));
    Err(HistoryError::Failed(reason.unwrap_or_else(|| output.status.to_string())))
}

/// What git says went wrong, with the command that it offers as the way out.
fn reason(said: &str) -> Option<String> {
    let reason = said.lines().find_map(|line| line.strip_prefix("fatal: ")).or(said.lines().next())?;
    Some(match said.lines().map(str::trim).find(|line| line.starts_with("git config ")) {
        Some(remedy) => format!("{reason}; if you trust this folder, run: {remedy}"),
        None => reason.to_owned(),
    })
}

pub fn user_name(root: &Path) -> Option<String> {
    Some(String::from_utf8_lossy(&run(root, &[&["config", "user.name"]]).ok()?).trim().to_owned())
}

type Listing = HashMap<FilePath, (String, String)>;

pub struct Command {
    root: PathBuf,
    prefix: FilePath,
    listings: Cache<String, Answer<Arc<Listing>>>,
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

    /// The mode and the id of each file and folder of a commit.
    fn listing(&self, commit: &str) -> Answer<Arc<Listing>> {
        self.listings.get(commit.to_owned(), || {
            let listing = self.text(&[&["ls-tree", "-r", "-t", "-z", commit]])?;
            let read = |entry: &str| {
                let (about, path) = entry.split_once('\t')?;
                Some((path.into(), (about.split(' ').next()?.to_owned(), about.rsplit(' ').next()?.to_owned())))
            };
            Ok(Arc::new(listing.split('\0').filter_map(read).collect()))
        })
    }
}

/// `record` is `ID TIME PARENTS:SUBJECT`.
fn step(record: &str) -> Step {
    let (head, subject) = record.split_once(':').unwrap_or((record, ""));
    let mut words = head.split_whitespace();
    let commit = words.next().map(|id| Commit { id: id.to_owned(), subject: subject.to_owned() });
    let time = words.next().and_then(|time| time.parse().ok()).unwrap_or(0);
    Step { commit, time, parents: words.map(str::to_owned).collect(), files: Vec::new() }
}

fn version(mode: &str, id: &str) -> Version {
    match mode {
        "000000" => Version::Absent,
        SUBMODULE_MODE => Version::Submodule(id.into()),
        _ => Version::Stored(id.into()),
    }
}

/// `record` is `:MODE MODE OLD NEW STATUS`.
fn changed_file(record: &str, path: &str) -> Option<ChangedFile> {
    let [old_mode, new_mode, old, new, _] = record.get(1..)?.split(' ').collect::<Vec<_>>()[..] else { return None };
    Some(ChangedFile { path: path.into(), old: version(old_mode, old), new: version(new_mode, new) })
}

fn exactly(path: &FilePath) -> String {
    format!(":(literal)./{path}")
}

impl Backend for Command {
    fn resolve(&self, revision: &str) -> Answer<Commit> {
        let find = || {
            let id = self.text(&[&["rev-parse", "--verify", "--quiet", revision]]).ok()?;
            let record = self.text(&[&LOG, &["-1", &format!("{}^{{commit}}", id.trim()), "--"]]).ok()?;
            step(record.trim_end_matches('\0')).commit
        };
        find().ok_or_else(|| HistoryError::UnknownRevision(revision.to_owned()))
    }

    fn steps(&self, tips: &[&str], count: usize) -> Answer<Vec<Step>> {
        let output = self.text(&[&LOG, &DIFF, &["--raw", "--root", &format!("--max-count={count}")], tips, &["--"]])?;
        let (mut steps, mut fields) = (Vec::<Step>::new(), output.split_terminator('\0'));
        while let Some(field) = fields.next().map(str::trim_start) {
            match steps.last_mut().filter(|_| field.starts_with(':')) {
                Some(step) => step.files.extend(fields.next().and_then(|path| changed_file(field, path))),
                None => steps.push(step(field)),
            }
        }
        Ok(steps)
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

    fn branch_name(&self) -> Option<String> {
        let name = self.text(&[&["symbolic-ref", "--quiet", "HEAD"]]).ok()?;
        name.trim_end().strip_prefix("refs/heads/").map(str::to_owned)
    }

    fn branches(&self) -> Vec<(String, String)> {
        let listing =
            self.text(&[&["for-each-ref", "--format=%(refname) %(objectname)", "refs/heads", "refs/remotes"]]);
        let read = |line: &str| line.split_once(' ').map(|(name, id)| (name.to_owned(), id.to_owned()));
        listing.unwrap_or_default().lines().filter_map(read).collect()
    }

    fn files_between(&self, old: Option<&str>, new: &str) -> Answer<Vec<ChangedFile>> {
        let Some(old) = old else {
            let added = |(path, (mode, id)): (&FilePath, &(String, String))| {
                (mode != "040000").then(|| ChangedFile {
                    path: path.clone(),
                    old: Version::Absent,
                    new: version(mode, id),
                })
            };
            return Ok(self.listing(new)?.iter().filter_map(added).collect());
        };
        let output = self.text(&[&["diff-tree", "-r", "-z"], &DIFF, &[old, new]])?;
        let fields: Vec<&str> = output.split('\0').collect();
        Ok(fields.chunks_exact(2).filter_map(|pair| changed_file(pair[0], pair[1])).collect())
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

    fn id_at(&self, commit: &str, path: &FilePath) -> Option<String> {
        Some(self.listing(commit).ok()?.get(path)?.1.clone())
    }

    fn differs(&self, commit: &str, path: &FilePath) -> Answer<bool> {
        // `hash-object` would follow a link.
        if !self.root.join(&**path).symlink_metadata().is_ok_and(|found| found.is_file()) {
            return Ok(!self.text(&[&["diff-index", commit], &DIFF, &["--patch", "--", &exactly(path)]])?.is_empty());
        }
        // By id, as a partial clone may not have the old content.
        Ok(self.id_at(commit, path).as_deref() != Some(self.text(&[&["hash-object", "--", path]])?.trim()))
    }

    fn filtered_patch(&self, blob: &str, path: &FilePath) -> Option<Vec<u8>> {
        let options = ["--no-ext-diff", "--no-textconv", "--unified=3", "--inter-hunk-context=0"];
        run(&self.root, &[&["diff", blob], &options, &["--", &format!("./{path}")]]).ok()
    }

    fn staged(&self, path: &FilePath) -> Option<Vec<u8>> {
        self.blob(&format!(":0:./{path}"))
    }

    fn blob(&self, id: &str) -> Option<Vec<u8>> {
        run(&self.root, &[&["cat-file", "blob", id]]).ok()
    }

    fn matches_ignore_rule(&self, path: &FilePath) -> bool {
        run(&self.root, &[&["check-ignore", "--quiet", "--no-index", "--", &format!("./{path}")]]).is_ok()
    }
}
