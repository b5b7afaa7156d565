//! Whether a plan's work is in the code already, and so which tree the plan has to be compared with.

use std::sync::Arc;

use foldhash::HashSet;

use super::{Codebase, codebase::inside, syntax};
use crate::{
    engine::Context,
    model::{Commit, FileAction, Task},
    read::tasks::SHELLS,
    text::FilePath,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    NotBegun,
    Begun,
    Done,
}

/// The code as it was before the plan, as nearly as that can be had.
pub struct Baseline {
    pub codebase: Arc<Codebase>,
    /// `None` for the work tree.
    pub commit: Option<Commit>,
    /// How far the work has come in the work tree.
    pub progress: Progress,
}

impl Baseline {
    pub fn of(context: &Context) -> Arc<Self> {
        context.cached(|context| {
            let progress = Progress::in_work_tree(context);
            let earlier = (progress != Progress::NotBegun).then(|| before_the_work(context)).flatten();
            let (commit, codebase) = earlier.unzip();
            Self { codebase: codebase.unwrap_or_else(|| Codebase::of(context)), commit, progress }
        })
    }

    pub fn has_begun(&self) -> bool {
        self.progress != Progress::NotBegun
    }

    /// A sentence on what the plan is compared with, unless that is simply the code as it is.
    pub fn remark(&self) -> Option<String> {
        let state = if self.progress == Progress::Done { "is done" } else { "has begun" };
        match (&self.commit, self.progress) {
            (_, Progress::NotBegun) => None,
            (Some(commit), _) => {
                Some(format!("The work {state}, so the plan is compared with commit {}.", commit.short_id()))
            }
            (None, _) => Some(format!("The work {state}, and git does not have the code from before it.")),
        }
    }
}

/// The commit that added the plan; or the one before it, if the work came with the plan.
fn before_the_work(context: &Context) -> Option<(Commit, Arc<Codebase>)> {
    let history = context.project.history().ok()?;
    let own = history.added_in(&context.unit.path).map_or_else(|| "HEAD".to_owned(), |commit| commit.id);
    let trees = [own.clone(), format!("{own}^")].into_iter().filter_map(|revision| history.tree_at(&revision));
    let mut begun = None;
    for (commit, tree) in trees {
        let codebase = Codebase::of_tree(context, tree);
        match Progress::of(context, &codebase) {
            Progress::NotBegun => return Some((commit, codebase)),
            Progress::Begun => begun = begun.or(Some((commit, codebase))),
            Progress::Done => {}
        }
    }
    begun
}

/// The files that a path to create may have become. The tree is listed only for a path that cannot count from the root.
fn made(codebase: &Codebase, named: &str) -> Option<FilePath> {
    match inside(named) {
        Some(path) if codebase.has_top_of(&path) => Some(path).filter(|path| codebase.has_file(path)),
        _ => codebase.find(named).into_iter().next(),
    }
}

impl Progress {
    pub fn in_work_tree(context: &Context) -> Self {
        *context.cached(|context| Self::of(context, &Codebase::of(context)))
    }

    fn of(context: &Context, codebase: &Codebase) -> Self {
        let model = context.model();
        let mut created = model.tasks.iter().flat_map(new_files).peekable();
        // New files are the cheapest sign, and the surest.
        let creates = created.peek().is_some();
        if creates && !created.any(|named| made(codebase, named).is_some()) {
            return Self::NotBegun;
        }
        let told: Vec<bool> = model.tasks.iter().filter_map(|task| has_arrived(context, codebase, task)).collect();
        match told.iter().filter(|&&has_arrived| has_arrived).count() {
            0 if !creates => Self::NotBegun,
            arrived if arrived > 0 && arrived * 4 >= told.len() * 3 => Self::Done,
            _ => Self::Begun,
        }
    }
}

fn new_files(task: &Task) -> impl Iterator<Item = &str> {
    let is_file = |path: &&str| !path.ends_with('/') && !path.contains(['*', '{', '<']);
    task.files
        .iter()
        .filter(|file| file.action == FileAction::Create && !file.optional)
        .map(|file| &*file.path)
        .filter(is_file)
}

/// `None` for a task that has neither new files nor code to tell by.
fn has_arrived(context: &Context, codebase: &Codebase, task: &Task) -> Option<bool> {
    let (wanted, there) = (new_files(task).count(), new_files(task).filter_map(|named| made(codebase, named)).count());
    if wanted > 0 && there * 2 <= wanted {
        return Some(false);
    }
    let document = context.document(&task.item.place.path)?;
    let fences = document
        .fences_in(task.item.place.lines)
        .iter()
        .filter(|fence| !SHELLS.contains(&&*fence.language) && !matches!(&*fence.language, "" | "text"));
    let lines = fences.flat_map(|fence| document.lines(fence.code)).filter(|line| syntax::is_telling(line.text));
    let mut lines = lines.map(|line| line.text.trim()).peekable();
    if lines.peek().is_none() {
        return (wanted > 0).then_some(true);
    }
    let paths = task.files.iter().filter_map(|file| made(codebase, &file.path));
    let files: Vec<_> = paths.filter_map(|path| codebase.read(&path).ok()).collect();
    if files.is_empty() {
        return Some(false);
    }
    let mut missing: HashSet<&str> = lines.collect();
    let planned = missing.len();
    for file in files {
        file.text().lines().for_each(|line| _ = missing.remove(line.trim()));
    }
    let share = (planned - missing.len()) * 100 / planned;
    // A task that only modifies quotes much of what is there before it.
    Some(share >= if wanted > 0 { 30 } else { 75 })
}
