//! For each task, the changed files that it names and the paths that fall short of what it asks.

use std::collections::BTreeSet;

use foldhash::HashSet;

use super::{
    diffs::planned_code,
    excess,
    fit::{self, Fit},
    matching::{PathIndex, in_project},
    namesakes::Namesakes,
    paperwork::is_paperwork,
};
use crate::{
    engine::{Context, History},
    model::{Change, Changes, FileAction, FileUse, Gap, Shortfall, Task, Version},
    text::FilePath,
};

/// Changed files are indices into [`Changes::files`].
#[derive(Default)]
pub struct Footprint {
    /// Through any path that the task may write.
    pub touched: BTreeSet<usize>,
    /// Changed as a path that it must write asks.
    pub fitting: BTreeSet<usize>,
    /// A path that it must write was changed, and another task has since taken the file away.
    pub has_undone_work: bool,
    pub gaps: Vec<Gap>,
}

struct Tracer<'a> {
    context: &'a Context,
    history: &'a dyn History,
    changes: &'a Changes,
    fit: Fit<'a>,
    namesakes: Namesakes<'a>,
    /// The paths that some task deletes, as written.
    to_delete: HashSet<&'a str>,
}

fn written(task: &Task) -> impl Iterator<Item = &FileUse> {
    task.files.iter().filter(|file| file.action != FileAction::Read)
}

pub fn of_tasks(context: &Context, history: &dyn History, changes: &Changes) -> Vec<Footprint> {
    let model = context.model();
    let paths = PathIndex::new(changes.files.iter().map(|file| file.path.clone()).collect());
    let matches = |task| written(task).map(|file| paths.matching(&file.path, &*context.project)).collect::<Vec<_>>();
    let matched: Vec<Vec<Vec<usize>>> = model.tasks.iter().map(matches).collect();
    let (mut fit, mut to_delete, mut named) =
        (Fit::new(context, history, changes), HashSet::default(), HashSet::<usize>::default());
    for (task, matched) in model.tasks.iter().zip(&matched) {
        for (file, indices) in written(task).zip(matched) {
            // A folder or a glob does not speak for each file in it.
            named.extend(indices.iter().filter(|_| indices.len() == 1));
            match fit::action(context, task, file) {
                FileAction::Create => fit.created.extend(indices),
                FileAction::Delete => {
                    fit.deleted.extend(indices);
                    to_delete.insert(file.path.as_str());
                }
                _ => {}
            }
        }
    }
    let unnamed =
        changes.files.iter().enumerate().filter(|(at, file)| !named.contains(at) && file.change() != Change::Deleted);
    let tracer = Tracer { context, history, changes, fit, namesakes: Namesakes::among(unnamed), to_delete };
    model.tasks.iter().zip(&matched).map(|(task, matched)| tracer.footprint(task, matched)).collect()
}

impl Tracer<'_> {
    fn footprint(&self, task: &Task, matched: &[Vec<usize>]) -> Footprint {
        let mut footprint = Footprint::default();
        for (file, indices) in written(task).zip(matched) {
            footprint.touched.extend(indices);
            let is_modified = |&index: &usize| self.changes.files[index].change() == Change::Modified;
            // A test that is there already may only have to be run.
            let is_old_test = file.action == FileAction::Test && !indices.is_empty() && indices.iter().all(is_modified);
            if file.optional || is_old_test || footprint.gaps.iter().any(|gap| gap.path == file.path) {
                continue;
            }
            let shortfall = match indices.is_empty() {
                true => self.unchanged(task, file, &mut footprint),
                false => self.changed(task, file, indices, &mut footprint),
            };
            if let Some(Shortfall::Namesake(other) | Shortfall::OnlyRenamed(other)) = &shortfall {
                footprint.touched.extend(self.changes.files.binary_search_by(|it| it.path.cmp(other)));
            }
            footprint.gaps.extend(shortfall.map(|shortfall| Gap { path: file.path.clone(), shortfall }));
        }
        footprint.gaps.extend(self.bare_rename(task, &footprint));
        footprint
    }

    /// Of the files that a folder or a glob stands for, one that fits will do.
    fn changed(&self, task: &Task, file: &FileUse, indices: &[usize], footprint: &mut Footprint) -> Option<Shortfall> {
        let is_broad =
            indices.len() > 1 || self.changes.files[indices[0]].path.name() != file.path.rsplit('/').next()?;
        let shortfall = |&index: &usize| match is_broad && file.action != FileAction::Delete {
            true => self.fit.hollow(index),
            false => self.fit.shortfall(task, file, index),
        };
        if indices.iter().any(|index| shortfall(index).is_none()) {
            footprint.fitting.extend(indices);
            return None;
        }
        match shortfall(&indices[0])? {
            Shortfall::Deleted => Some(self.namesake(file).unwrap_or(Shortfall::Deleted)),
            other => Some(other),
        }
    }

    fn namesake(&self, file: &FileUse) -> Option<Shortfall> {
        let index = self.namesakes.of(&in_project(&file.path)?).filter(|&index| self.fit.hollow(index).is_none())?;
        Some(Shortfall::Namesake(self.changes.files[index].path.clone()))
    }

    /// `None` if the changes would not have to show the path, were its task done.
    fn unchanged(&self, task: &Task, file: &FileUse, footprint: &mut Footprint) -> Option<Shortfall> {
        let path = in_project(&file.path).filter(|path| !path.is_empty() && !is_paperwork(self.context, path))?;
        // A release uses up the files that announce it.
        let was_touched = self.changes.steps.iter().any(|step| step.file(&path).is_some());
        if was_touched && excess::is_by_product(&path) && !self.is_there(&path) {
            footprint.has_undone_work = true;
            return None;
        }
        // `research.md` may be one of the papers that lie beside the plan.
        if path.is_markdown()
            && !self.is_there(&path)
            && self.context.project.exists(&self.context.unit.path.folder().join(&path))
        {
            return None;
        }
        if self.to_delete.contains(&*file.path) && !self.is_there(&path) {
            footprint.has_undone_work |= was_touched;
            // What is to go and was never there leaves nothing to do.
            let is_exact = path.contains('/') && !path.contains(['*', '{']);
            if was_touched || is_exact && file.action == FileAction::Delete {
                return None;
            }
        }
        let is_there = self.is_there(&path);
        if file.action == FileAction::Test && is_there || self.history.is_ignored(&file.path) {
            return None;
        }
        let is_to_go = fit::action(self.context, task, file) == FileAction::Delete;
        let mut submodules = self.changes.files.iter().filter(|it| it.is_submodule());
        Some(match self.namesake(file).filter(|_| !is_there && !is_to_go) {
            Some(namesake) => namesake,
            None if submodules.any(|submodule| path.below(&submodule.path).is_some()) => Shortfall::InSubmodule,
            None if self.changes.blind.is_some() && self.may_be_done(file, is_there, is_to_go) => Shortfall::Unseen,
            None => Shortfall::Untouched,
        })
    }

    /// Whether the project as it stands leaves room for work that the history does not show.
    fn may_be_done(&self, file: &FileUse, is_there: bool, is_to_go: bool) -> bool {
        let is_inexact = !file.path.contains('/') || file.path.contains(['*', '{']);
        if is_to_go {
            !is_there
        } else {
            is_there || is_inexact && file.action != FileAction::Create || self.context.project.exists(&file.path)
        }
    }

    /// At the end of the work.
    fn is_there(&self, path: &FilePath) -> bool {
        match &self.changes.until {
            Some(until) => self.history.version_at(&until.id, path) != Version::Absent,
            None => self.context.project.exists(path),
        }
    }

    /// A task that gives code for a file asks for more than its rename.
    fn bare_rename(&self, task: &Task, footprint: &Footprint) -> Option<Gap> {
        let is_added = |&&index: &&usize| self.changes.files[index].change() == Change::Added;
        let new = *footprint.touched.iter().find(is_added).filter(|_| footprint.gaps.is_empty())?;
        if !footprint.touched.iter().all(|&index| self.fit.other_side(index).is_some()) {
            return None;
        }
        let (file, old) = (&self.changes.files[new], &self.changes.files[self.fit.other_side(new)?]);
        let bytes = self.history.content(&file.path, &file.new)?;
        let present: HashSet<String> = String::from_utf8_lossy(&bytes).lines().map(planned_code::normalised).collect();
        let asks_more = planned_code::telling_lines(self.context, task).iter().any(|line| !present.contains(line));
        asks_more.then(|| Gap { path: file.path.to_string(), shortfall: Shortfall::OnlyRenamed(old.path.clone()) })
    }
}
