//! A plan's changes, hunk by hunk, each with the commit that made it and the tasks that it belongs to.

mod clues;
mod cutting;
mod delivery;
pub mod planned_code;

use std::{
    cell::OnceCell,
    collections::BTreeSet,
    sync::{Arc, OnceLock},
};

use self::clues::Clues;
use super::{
    commits,
    footprints::{self, Footprint},
    range::{self, OwnWork},
};
use crate::{
    engine::{Context, HistoryError},
    model::{ChangedFile, Commit, Hunk, Piece, TaskResult, Tie},
    text::FilePath,
};

type Pieces = Result<Vec<Piece>, HistoryError>;

/// Tasks, files and steps are known by their positions in the model and in the changes.
pub struct Diffs {
    pub(super) work: Arc<OwnWork>,
    pub(super) footprints: Vec<Footprint>,
    /// For each task, its steps.
    pub(super) commits: Vec<Vec<usize>>,
    /// For each file, the tasks that name it.
    pub(super) sharers: Vec<Vec<usize>>,
    /// For each step, its tasks.
    tasks_of_steps: Vec<Vec<usize>>,
    /// For each file. They are read only when a status or a reader needs them.
    pieces: Vec<OnceLock<Pieces>>,
}

impl Diffs {
    pub fn of(context: &Context) -> Result<Arc<Self>, HistoryError> {
        let key = (context.unit.path.clone(), context.range());
        (*context.project.memo().keyed(key, || Self::read(context).map(Arc::new))).clone()
    }

    fn read(context: &Context) -> Result<Self, HistoryError> {
        let work = range::own_work(context)?;
        let changes = &work.changes;
        let (mut footprints, mut commits) = (Vec::new(), Vec::new());
        if !changes.is_pending {
            footprints = footprints::of_tasks(context, context.project.history()?, changes);
            commits = commits::of_tasks(&context.model().tasks, &changes.steps);
        }
        let (mut sharers, mut tasks_of_steps) =
            (vec![Vec::new(); changes.files.len()], vec![Vec::new(); changes.steps.len()]);
        for (task, (footprint, steps)) in footprints.iter().zip(&commits).enumerate() {
            footprint.touched.iter().for_each(|&file| sharers[file].push(task));
            steps.iter().for_each(|&step| tasks_of_steps[step].push(task));
        }
        Ok(Self {
            pieces: vec![OnceLock::new(); changes.files.len()],
            footprints,
            commits,
            sharers,
            tasks_of_steps,
            work,
        })
    }

    fn position(&self, path: &FilePath) -> Option<usize> {
        self.work.changes.files.binary_search_by(|file| file.path.cmp(path)).ok()
    }

    /// The files that a task names or was given, and then the others that its commits changed.
    pub fn files_of(&self, task: usize, result: &TaskResult) -> Vec<FilePath> {
        let steps = self.commits.get(task).into_iter().flatten().filter(|&&step| self.tasks_of_steps[step].len() == 1);
        let in_commits = steps.flat_map(|&step| &self.work.changes.steps[step].files).map(|file| &file.path);
        let is_further =
            |path: &&FilePath| self.position(path).is_some() && result.changed.binary_search(path).is_err();
        result.changed.iter().chain(in_commits.filter(is_further).collect::<BTreeSet<_>>()).cloned().collect()
    }

    /// A file's hunks, commit by commit.
    pub fn pieces(&self, context: &Context, path: &FilePath) -> Result<&[Piece], HistoryError> {
        let Some(file) = self.position(path) else { return Ok(&[]) };
        self.pieces[file].get_or_init(|| self.read_pieces(context, file)).as_deref().map_err(Clone::clone)
    }

    /// A file's whole change as one diff. `None` if other work changed it in between, and would show in that.
    pub fn whole(&self, context: &Context, path: &FilePath) -> Option<Result<Vec<Hunk>, HistoryError>> {
        let steps: Vec<&ChangedFile> = self.work.changes.steps.iter().filter_map(|step| step.file(path)).collect();
        let is_unbroken = self.work.changes.passed_over == 0 || steps.windows(2).all(|pair| pair[0].new == pair[1].old);
        let file = self.work.changes.file(path).filter(|_| is_unbroken)?;
        Some(context.project.history().and_then(|history| history.hunks(file)))
    }

    /// The first file that changed as a task asks.
    pub(super) fn first_fitting(&self, task: usize) -> Option<&FilePath> {
        Some(&self.work.changes.files[*self.footprints.get(task)?.fitting.first()?].path)
    }

    pub(super) fn has_own_hunk(&self, context: &Context, task: usize, file: usize) -> bool {
        let pieces = self.pieces(context, &self.work.changes.files[file].path).unwrap_or_default();
        pieces.iter().any(|piece| piece.tie_to(task).is_some())
    }

    fn read_pieces(&self, context: &Context, file: usize) -> Pieces {
        let (history, changes) = (context.project.history()?, &self.work.changes);
        let (net, mut clues, mut pieces) = (&changes.files[file], OnceCell::new(), Vec::new());
        let mut edits: Vec<(Option<usize>, &ChangedFile)> =
            changes.steps.iter().enumerate().filter_map(|(at, step)| Some((Some(at), step.file(&net.path)?))).collect();
        // Only a merge changed it.
        edits.extend(edits.is_empty().then_some((None, net)));
        for (step, edit) in edits {
            let commit = step.and_then(|step| changes.steps[step].commit.clone());
            let usual = self.owners_by_commit(step, file);
            for hunk in history.hunks(edit)? {
                if self.is_plain(step, file) {
                    pieces.push(Piece { commit: commit.clone(), hunk, owners: usual.clone() });
                    continue;
                }
                clues.get_or_init(|| Clues::of(context, &context.model().tasks, &self.sharers[file]));
                if let Some(clues) = clues.get_mut() {
                    pieces.extend(self.share_out(hunk, clues, step, &commit, &usual));
                }
            }
        }
        Ok(pieces)
    }

    fn tasks_of(&self, step: Option<usize>) -> &[usize] {
        step.map_or(&[], |step| &self.tasks_of_steps[step])
    }

    /// Whether no task but the usual owner can have a part in what a step did to a file.
    fn is_plain(&self, step: Option<usize>, file: usize) -> bool {
        match self.tasks_of(step) {
            [own] => self.sharers[file].iter().all(|task| task == own || !self.commits[*task].is_empty()),
            _ => self.sharers[file].len() <= 1,
        }
    }

    /// Whose a step's change to a file is, unless its lines say otherwise.
    fn owners_by_commit(&self, step: Option<usize>, file: usize) -> Vec<(usize, Tie)> {
        let sharers = &self.sharers[file];
        match (self.tasks_of(step), &sharers[..]) {
            (&[task], _) => vec![(task, Tie::Commit)],
            (_, &[task]) => vec![(task, Tie::File)],
            ([], _) => self
                .only_task_seen_in(step)
                .filter(|it| sharers.contains(it))
                .map(|it| (it, Tie::Commit))
                .into_iter()
                .collect(),
            (tasks, _) => match tasks.iter().filter(|task| sharers.contains(task)).collect::<Vec<_>>()[..] {
                [&task] => vec![(task, Tie::Commit)],
                _ => Vec::new(),
            },
        }
    }

    /// The task of a commit that changes files which only it names, and none that it does not name.
    fn only_task_seen_in(&self, step: Option<usize>) -> Option<usize> {
        let step = Some(&self.work.changes.steps[step?]).filter(|_| self.work.changes.steps.len() > 1)?;
        let named = step.files.iter().filter_map(|file| Some(&self.sharers[self.position(&file.path)?]));
        let task = named.clone().find(|sharers| sharers.len() == 1)?[0];
        named.filter(|sharers| !sharers.is_empty()).all(|sharers| sharers.contains(&task)).then_some(task)
    }

    fn share_out(
        &self,
        hunk: Hunk,
        clues: &mut Clues,
        step: Option<usize>,
        commit: &Option<Commit>,
        usual: &[(usize, Tie)],
    ) -> Vec<Piece> {
        let (mut pieces, tasks) = (Vec::<Piece>::new(), self.tasks_of(step));
        for part in cutting::cut(hunk) {
            let mut owners = clues.owners(cutting::changed_lines(&part.hunk));
            // In another task's commit, only its code speaks for a task, and only if it has no commit of its own.
            owners.retain(|(task, tie)| {
                tasks.is_empty() || tasks.contains(task) || *tie == Tie::Code && self.commits[*task].is_empty()
            });
            if owners.is_empty() {
                let above = pieces.last().filter(|_| part.depth.is_some_and(|depth| depth > 0));
                owners = above.map_or(usual, |piece| &piece.owners).to_vec();
            }
            let is_same = |piece: &&mut Piece| piece.owners.iter().map(|it| it.0).eq(owners.iter().map(|it| it.0));
            match pieces.last_mut().filter(is_same) {
                Some(piece) => piece.hunk.lines.extend(part.hunk.lines),
                None => pieces.push(Piece { commit: commit.clone(), hunk: part.hunk, owners }),
            }
        }
        pieces
    }
}
