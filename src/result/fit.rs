//! Whether what happened to a file is what a task asked for.

use std::{cell::OnceCell, sync::LazyLock};

use foldhash::{HashMap, HashSet};
use regex::Regex;

use crate::{
    engine::{Context, History},
    model::{Change, ChangedFile, Changes, FileAction, FileUse, Shortfall, Task, Version},
    read::labels,
    text::{FilePath, Words, hash},
};

static EMPTY_BY_DESIGN: Words = Words::named("empty-by-design");
static MODULES: Words = Words::named("module-extensions");
static DELETES: Words = Words::named("file-delete");
static MOVES: Words = Words::named("file-move");

/// Files are known by their positions in [`Changes::files`].
pub struct Fit<'a> {
    context: &'a Context,
    history: &'a dyn History,
    changes: &'a Changes,
    /// The files that some task creates, and those that some task deletes.
    pub created: HashSet<usize>,
    pub deleted: HashSet<usize>,
    hollow: Vec<OnceCell<Option<Shortfall>>>,
    /// Both ways between the two sides of each rename that changed nothing else.
    renames: OnceCell<HashMap<usize, usize>>,
}

impl<'a> Fit<'a> {
    pub fn new(context: &'a Context, history: &'a dyn History, changes: &'a Changes) -> Self {
        let (created, deleted, hollow) =
            (HashSet::default(), HashSet::default(), vec![OnceCell::new(); changes.files.len()]);
        Self { context, history, changes, created, deleted, hollow, renames: OnceCell::new() }
    }

    /// `None` if the change does what the task asks of that file.
    pub fn shortfall(&self, task: &Task, named: &FileUse, index: usize) -> Option<Shortfall> {
        let file = &self.changes.files[index];
        let only_renamed = || Some(Shortfall::OnlyRenamed(self.changes.files[self.other_side(index)?].path.clone()));
        let is_planned_rename =
            || self.other_side(index).is_some_and(|it| self.created.contains(&it) || self.deleted.contains(&it));
        match (action(self.context, task, named), file.change()) {
            _ if file.is_submodule() => None,
            (FileAction::Delete, Change::Deleted) => {
                only_renamed().filter(|_| !is_planned_rename() && !self.says(task, &MOVES))
            }
            (FileAction::Delete, _) if self.created.contains(&index) => self.hollow(index),
            (FileAction::Delete, _) => {
                self.hollow(index).map_or(Some(Shortfall::StillThere), |_| Some(Shortfall::Untouched))
            }
            (_, Change::Deleted) if self.deleted.contains(&index) || self.says(task, &MOVES) => None,
            (_, Change::Deleted) => {
                only_renamed().or_else(|| (!self.says(task, &DELETES)).then_some(Shortfall::Deleted))
            }
            (FileAction::Create, Change::Added) if is_planned_rename() || self.says(task, &MOVES) => self.hollow(index),
            (_, Change::Added) => self.hollow(index).or_else(only_renamed),
            (FileAction::Create, Change::Modified) if !self.deleted.contains(&index) => {
                self.hollow(index).or_else(|| (!self.is_rewritten(file)).then_some(Shortfall::WasThere))
            }
            (_, Change::Modified) => self.hollow(index),
        }
    }

    /// The other side of a rename that changed nothing else.
    pub fn other_side(&self, index: usize) -> Option<usize> {
        self.renames.get_or_init(|| self.find_renames()).get(&index).copied()
    }

    fn find_renames(&self) -> HashMap<usize, usize> {
        let of_kind = |kind| self.changes.files.iter().enumerate().filter(move |(_, file)| file.change() == kind);
        if of_kind(Change::Deleted).next().is_none() {
            return HashMap::default();
        }
        // Blobs are told apart by their ids, but a file in the work tree has none.
        let by_content = of_kind(Change::Added).any(|(_, file)| file.new == Version::WorkTree);
        let identity = |path: &FilePath, version: &Version| match version {
            Version::Stored(id) if !by_content => Some(id.to_string()),
            _ => self.text(path, version).map(|text| hash::of_lines(text.lines())),
        };
        let gone: HashMap<String, usize> =
            of_kind(Change::Deleted).filter_map(|(at, file)| Some((identity(&file.path, &file.old)?, at))).collect();
        let pairs =
            of_kind(Change::Added).filter_map(|(at, file)| Some((at, *gone.get(&identity(&file.path, &file.new)?)?)));
        // Any two empty files are the same.
        let pairs = pairs.filter(|&(new, _)| {
            self.text(&self.changes.files[new].path, &self.changes.files[new].new)
                .is_none_or(|it| !it.trim().is_empty())
        });
        pairs.flat_map(|(new, old)| [(new, old), (old, new)]).collect()
    }

    fn says(&self, task: &Task, verbs: &Words) -> bool {
        let Some(document) = self.context.document(&task.item.place.path) else { return false };
        labels::has_any(&task.item.title, verbs)
            || task.files.iter().any(|file| labels::has_any(document.line(file.line), verbs))
    }

    fn text(&self, path: &FilePath, version: &Version) -> Option<String> {
        self.history.content(path, version).map(|bytes| String::from_utf8_lossy(&bytes).into_owned())
    }

    /// Why a change is no work. What cannot be read is taken to be work.
    pub fn hollow(&self, index: usize) -> Option<Shortfall> {
        let file = &self.changes.files[index];
        let judge = || {
            let content = |version| self.history.content(&file.path, version);
            match file.change() {
                Change::Deleted => None,
                Change::Added => is_empty(&file.path, &self.text(&file.path, &file.new)?).then_some(Shortfall::Empty),
                Change::Modified if file.old == file.new => Some(Shortfall::OnlyWhitespace),
                Change::Modified => {
                    let [old, new] = [content(&file.old)?, content(&file.new)?]
                        .map(|bytes| bytes.into_iter().filter(|it| !it.is_ascii_whitespace()));
                    old.eq(new).then_some(Shortfall::OnlyWhitespace)
                }
            }
        };
        self.hollow[index].get_or_init(judge).clone()
    }

    /// Whether at least half of what a file holds now is new.
    fn is_rewritten(&self, file: &ChangedFile) -> bool {
        let Some((old, new)) = self.text(&file.path, &file.old).zip(self.text(&file.path, &file.new)) else {
            return true;
        };
        let old: HashSet<&str> = old.lines().map(str::trim).collect();
        let (kept, added): (Vec<&str>, Vec<&str>) =
            new.lines().map(str::trim).filter(|line| !line.is_empty()).partition(|line| old.contains(line));
        added.len() > kept.len()
    }
}

/// To delete some lines of a file, or a function in it, is to modify it.
pub fn action(context: &Context, task: &Task, named: &FileUse) -> FileAction {
    static OF_A_PART: LazyLock<Regex> = pattern!(r"^(?::+\w|`? *\(?lines? [0-9])");
    static WITHIN: LazyLock<Regex> = pattern!(r"\b(?:in|from|of) `?$");
    let is_of_a_part = || {
        let document = context.document(&task.item.place.path)?;
        let (before, after) = document.line(named.line).split_once(&named.path)?;
        Some(OF_A_PART.is_match(after) || WITHIN.is_match(before))
    };
    if named.action == FileAction::Delete && is_of_a_part() == Some(true) { FileAction::Modify } else { named.action }
}

/// A file with nothing in it, or a module with nothing but comments and what its language needs to be one.
fn is_empty(path: &FilePath, text: &str) -> bool {
    static SAYS_NOTHING: LazyLock<Regex> = pattern!(
        r#"^(?:|#(?: .*|!/.*)?|//.*|/\*.*\*/|""".*"""|pass|\.\.\.|export \{ ?\};?|package [\w.]+;?|<\?php|['"]use strict['"];?)$"#
    );
    let is_module = MODULES.iter().any(|extension| path.has_extension(extension));
    let mut lines = text.trim_start_matches('\u{feff}').lines().map(str::trim);
    !EMPTY_BY_DESIGN.contains(&path.name())
        && lines.all(|line| line.is_empty() || is_module && SAYS_NOTHING.is_match(line))
}
