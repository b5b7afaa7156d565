//! A plan as the diff that it will become. Nothing is written or run.

use std::sync::Arc;

use foldhash::HashSet;

use super::{
    Baseline, Codebase,
    blocks::{self, Block},
    draft::{self, Draft, Hunk},
    filing::{Listed, Workbench},
    instruction::{self as said, Instruction},
    language::Language,
    placing::{self, Basis, Job, Obstacle, Placing, snippet},
    syntax,
};
use crate::{
    engine::{Context, Unshown},
    model::{FileAction, Item, Task},
    text::{FilePath, Lines, Place},
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ChangeKind {
    Create,
    Replace,
    Insert,
    Unplaced,
}

impl ChangeKind {
    pub fn name(self) -> &'static str {
        ["create", "replace", "insert", "unplaced"][self as usize]
    }
}

/// What one block does.
#[derive(Debug, Clone)]
pub struct Change {
    /// The block, with its fences. For a file that is deleted, the line that says so.
    pub block: Place,
    pub path: Option<FilePath>,
    pub placed: Result<Basis, Obstacle>,
    /// In the file as it is before the plan: the lines that it replaces, or the one that it follows.
    pub lines: Option<Lines>,
    /// Over what the blocks before it made. A block that is not placed has one hunk, of its own code.
    pub hunks: Vec<Hunk>,
}

impl Change {
    pub fn kind(&self) -> ChangeKind {
        match &self.placed {
            Err(_) => ChangeKind::Unplaced,
            Ok(Basis::NewFile) => ChangeKind::Create,
            Ok(_) if self.hunks.iter().any(|hunk| hunk.removed() > 0) => ChangeKind::Replace,
            Ok(_) => ChangeKind::Insert,
        }
    }

    /// What its place rests on, or why it has none.
    pub fn reason(&self) -> String {
        self.placed.as_ref().map_or_else(|obstacle| format!("not placed: {obstacle}"), Basis::to_string)
    }

    pub fn is_guess(&self) -> bool {
        matches!(self.placed, Ok(Basis::Described(..) | Basis::Kin(_) | Basis::Inside(_) | Basis::SimilarLine))
    }

    pub fn is_deletion(&self) -> bool {
        self.placed == Ok(Basis::DeletedFile)
    }
}

pub struct TaskPreview {
    pub task: Item,
    pub changes: Vec<Change>,
    /// The files that it lists and gives no code for.
    pub without_code: Vec<FilePath>,
}

/// What the whole plan does to one file.
pub struct FileDiff {
    pub path: FilePath,
    pub is_new: bool,
    pub is_deleted: bool,
    pub hunks: Vec<Hunk>,
    /// The labels of the tasks that touch it.
    pub tasks: Vec<String>,
    /// How many of its blocks are not placed.
    pub unplaced: usize,
}

impl FileDiff {
    pub fn added(&self) -> usize {
        self.hunks.iter().map(Hunk::added).sum()
    }

    pub fn removed(&self) -> usize {
        self.hunks.iter().map(Hunk::removed).sum()
    }
}

pub struct Preview {
    pub tasks: Vec<TaskPreview>,
    /// Sorted by path.
    pub files: Vec<FileDiff>,
}

impl Preview {
    /// Against the plan's [`Baseline`].
    pub fn of(context: &Context) -> Arc<Self> {
        context.cached(|context| Self::against(context, &Baseline::of(context).codebase))
    }

    pub(super) fn against(context: &Context, codebase: &Codebase) -> Self {
        let (model, mut bench) = (context.model(), Workbench::new(codebase));
        let own_blocks = blocks::of_tasks(context, &model.tasks);
        let tasks: Vec<TaskPreview> = model
            .tasks
            .iter()
            .zip(&own_blocks)
            .map(|(task, blocks)| TaskWork::run(context, &mut bench, task, blocks))
            .collect();
        Self { files: by_file(&tasks, &mut bench), tasks }
    }

    pub fn changes(&self) -> impl Iterator<Item = &Change> {
        self.tasks.iter().flat_map(|task| &task.changes)
    }

    /// "3 files, +40 −2, 1 block not placed"
    pub fn size(&self) -> String {
        let plural = |count: usize| if count == 1 { "" } else { "s" };
        let (files, unplaced) = (self.files.len(), self.changes().filter(|change| change.placed.is_err()).count());
        let (added, removed): (usize, usize) =
            (self.files.iter().map(FileDiff::added).sum(), self.files.iter().map(FileDiff::removed).sum());
        let rest =
            if unplaced > 0 { format!(", {unplaced} block{} not placed", plural(unplaced)) } else { String::new() };
        format!("{files} file{}, +{added} −{removed}{rest}", plural(files))
    }
}

fn by_file(tasks: &[TaskPreview], bench: &mut Workbench) -> Vec<FileDiff> {
    let mut touched = std::collections::BTreeMap::<&FilePath, (Vec<String>, usize)>::new();
    for task in tasks {
        let changed = task.changes.iter().filter_map(|change| Some((change.path.as_ref()?, change.placed.is_err())));
        for (path, is_unplaced) in changed.chain(task.without_code.iter().map(|path| (path, false))) {
            let (labels, unplaced) = touched.entry(path).or_default();
            labels.extend((labels.last() != Some(&task.task.label)).then(|| task.task.label.clone()));
            *unplaced += usize::from(is_unplaced);
        }
    }
    let diff = |(path, (tasks, unplaced)): (&FilePath, (Vec<String>, usize))| {
        let before = bench.codebase.read(path);
        let old: Vec<String> = before.iter().flat_map(|file| file.text().lines()).map(str::to_owned).collect();
        let after = bench.draft(path);
        FileDiff {
            path: path.clone(),
            is_new: matches!(before, Err(Unshown::Missing)),
            is_deleted: before.is_ok() && after.is_err(),
            hunks: draft::hunks(&old, after.as_ref().map_or(&[], |draft| &draft.lines), (0, 0)),
            tasks,
            unplaced,
        }
    };
    touched.into_iter().map(diff).collect()
}

/// Goes through one task's blocks.
struct TaskWork<'a, 'b> {
    context: &'a Context,
    bench: &'a mut Workbench<'b>,
    task: &'a Task,
    listed: Vec<Listed>,
    changes: Vec<Change>,
}

impl<'a, 'b> TaskWork<'a, 'b> {
    fn run(context: &'a Context, bench: &'a mut Workbench<'b>, task: &'a Task, blocks: &[Block]) -> TaskPreview {
        let mut work = Self { listed: bench.list(task), context, bench, task, changes: Vec::new() };
        work.move_files();
        let (mut previous, mut rest) = (None, blocks);
        while let Some((block, after)) = rest.split_first() {
            let path = work.bench.file_of(block, &work.listed, previous.as_ref());
            rest = after;
            match (&path, after.first()) {
                (Some(path), Some(next)) if work.is_quote(block, next, path) => {
                    work.place(next, Some(block), path);
                    rest = &after[1..];
                }
                (Some(path), _) => work.place(block, None, path),
                (None, _)
                    if block.language().is_some_and(Language::is_for_programs)
                        && !block.near.starts_with(&said::NOT_AN_EDIT) =>
                {
                    work.changes.push(unplaced(block, None, Obstacle::UnknownFile));
                }
                (None, _) => {}
            }
            previous = path.or(previous.filter(|_| block.continues || block.is_shell()));
        }
        work.delete_files();
        let mut seen: HashSet<&FilePath> = work.changes.iter().filter_map(|change| change.path.as_ref()).collect();
        let without_code =
            work.listed.iter().map(|file| &file.path).filter(|path| seen.insert(path)).cloned().collect();
        TaskPreview { task: task.item.clone(), changes: work.changes, without_code }
    }

    /// Whether a block shows the file as it is, for the next block to change.
    fn is_quote(&mut self, block: &Block, next: &Block, path: &FilePath) -> bool {
        let is_pair = next.continues && next.fence_language == block.fence_language && !block.is_diff();
        let is_for_another = next.above.paths().iter().chain(&next.own_path).any(|named| {
            !path.ends_with(named)
                && super::codebase::inside(named)
                    .is_some_and(|other| self.listed.iter().any(|it| it.path.ends_with(&*other)))
        });
        let only_removes = block.near.last_sentence().says(&said::REMOVES) && !next.wide.says(&said::REPLACES);
        let is_there = |draft: &Draft| !snippet::find(draft, &block.code).is_empty();
        let has_own_place = next.near.only_adds() && !next.near.anchors().is_empty();
        block.is_said_to_be_replaced_by(next)
            || is_pair
                && !has_own_place
                && !is_for_another
                && !only_removes
                && self.bench.draft(path).as_ref().is_ok_and(is_there)
    }

    fn place(&mut self, block: &Block, quote: Option<&Block>, path: &FilePath) {
        let listed = self.listed.iter().find(|file| file.path == *path);
        let is_first = self.changes.iter().all(|change| change.path.as_ref() != Some(path));
        let listing = listed.map(|file| {
            Instruction::new(self.context.text(&Place { lines: Lines::one(file.line), ..self.task.item.place.clone() }))
        });
        let listed_lines = listing.as_ref().and_then(|line| said::lines_after(&line.text, path.name()));
        let was_there = self.bench.codebase.has_file(path);
        let slot = self.bench.draft(path);
        let must_be_there =
            quote.is_some() || listed.is_some_and(|file| file.action == FileAction::Modify) && !is_whole_file(block);
        let placing = match &*slot {
            Err(Unshown::Missing) if !must_be_there => {
                let lines = block
                    .code
                    .iter()
                    .map(|line| if block.is_diff() { line.strip_prefix('+').unwrap_or(line) } else { line });
                let lines = lines.skip_while(|line| {
                    block.is_diff() && ["--- ", "++ ", "@@", "diff "].iter().any(|mark| line.starts_with(mark))
                });
                *slot = Ok(Draft::new(path, ""));
                Ok(Placing::one(0..0, lines.map(str::to_owned).collect(), Basis::NewFile))
            }
            Err(why) => Err(Obstacle::Unshown(why.clone())),
            Ok(draft) => {
                let is_listed_as_new =
                    is_first && listed.is_some_and(|file| file.action == FileAction::Create) && !block.near.only_adds();
                let job = Job {
                    block,
                    draft,
                    listed_lines,
                    listing: listing.as_ref().filter(|_| is_first),
                    container: None,
                    is_listed_as_new,
                };
                quote.map_or_else(|| placing::place(&job), |quote| snippet::after_quote(&job, quote))
            }
        };
        match (placing, slot) {
            (Ok(Placing { splices, basis }), Ok(draft)) => {
                let largest = splices.iter().max_by_key(|splice| splice.lines.len() + splice.range.len());
                let lines = largest.filter(|_| was_there).map(|splice| draft.origin_of(&splice.range));
                let hunks = draft.apply(&splices);
                self.changes.push(match hunks.is_empty() {
                    true => unplaced(block, Some(path), Obstacle::AlreadyThere),
                    false => {
                        Change { block: block.place.clone(), path: Some(path.clone()), placed: Ok(basis), lines, hunks }
                    }
                });
            }
            // The plan only shows what is there.
            (Err(Obstacle::AlreadyThere), _) if !block.is_said_to_edit() => {}
            (placing, _) => self.changes.push(unplaced(block, Some(path), placing.err().unwrap_or(Obstacle::NoClue))),
        }
    }

    /// A file that is renamed keeps its text, for later blocks to change.
    fn move_files(&mut self) {
        for pair in self.listed.windows(2).filter(|pair| pair[0].line == pair[1].line) {
            if let (FileAction::Delete, FileAction::Create, Ok(old)) =
                (pair[0].action, pair[1].action, &*self.bench.draft(&pair[0].path))
            {
                let (lines, path) = (old.lines.clone(), pair[1].path.clone());
                let mut moved = Draft::new(&path, "");
                let hunks = moved.apply(&[draft::Splice { range: 0..0, lines }]);
                *self.bench.draft(&path) = Ok(moved);
                let block = Place { lines: Lines::one(pair[0].line), ..self.task.item.place.clone() };
                self.changes.push(Change { block, path: Some(path), placed: Ok(Basis::NewFile), lines: None, hunks });
            }
        }
    }

    fn delete_files(&mut self) {
        let is_optional = |line| self.task.files.iter().any(|file| file.line == line && file.optional);
        for file in self.listed.iter().filter(|file| file.action == FileAction::Delete && !is_optional(file.line)) {
            // "Remove: `a.py:10-20`" takes out a part, and a file that gets code stays.
            let block = Place { lines: Lines::one(file.line), ..self.task.item.place.clone() };
            let stays = said::lines_after(&self.context.text(&block), file.path.name()).is_some()
                || self.changes.iter().any(|change| change.path.as_ref() == Some(&file.path));
            let slot = self.bench.draft(&file.path);
            if let (Ok(old), false) = (&*slot, stays) {
                let (lines, hunks) = (Some(old.origin_of(&(0..old.len()))), draft::hunks(&old.lines, &[], (0, 0)));
                self.changes.push(Change {
                    block,
                    path: Some(file.path.clone()),
                    placed: Ok(Basis::DeletedFile),
                    lines,
                    hunks,
                });
                *slot = Err(Unshown::Missing);
            }
        }
    }
}

fn is_whole_file(block: &Block) -> bool {
    block.near.says(&said::CREATES)
        && !block.near.says(&said::ADDS)
        && block.code.iter().take(12).any(|line| syntax::is_import(line))
}

fn unplaced(block: &Block, path: Option<&FilePath>, obstacle: Obstacle) -> Change {
    let hunks = draft::hunks(&[], &block.code, (0, 0));
    Change { block: block.place.clone(), path: path.cloned(), placed: Err(obstacle), lines: None, hunks }
}
