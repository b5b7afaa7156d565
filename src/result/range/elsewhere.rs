//! Finds a plan's work on a local branch that is not merged, as when an agent does it in a linked worktree.

use foldhash::HashSet;

use crate::{
    engine::{Context, History},
    model::{Commit, FileAction, Timeline, Version},
    result::matching::PathIndex,
};

const BRANCHES_ASKED: usize = 100;

struct Unmerged {
    name: String,
    tip: String,
    /// The files that it has changed since it left HEAD's history.
    changed: PathIndex,
}

fn unmerged(history: &dyn History, timeline: &Timeline) -> Vec<Unmerged> {
    let Ok(head) = history.resolve("HEAD") else { return Vec::new() };
    let read = |(name, tip): (String, String)| {
        let files = history.files_between(Some(&history.merge_base(&head.id, &tip)?), Some(&tip)).ok()?;
        Some(Unmerged { name, tip, changed: PathIndex::new(files.into_iter().map(|file| file.path).collect()) })
    };
    let ahead = history.local_branches().into_iter().filter(|(_, tip)| timeline.position(tip).is_none());
    ahead.take(BRANCHES_ASKED).filter_map(read).collect()
}

/// The branch that has the plan and changes most of its paths, if that is at least half of them.
pub fn branch_with_the_work(context: &Context, history: &dyn History, timeline: &Timeline) -> Option<(String, Commit)> {
    let (branches, model) = (context.project.memo().get(|| unmerged(history, timeline)), context.model());
    let files = model.tasks.iter().flat_map(|task| &task.files);
    let wanted: HashSet<&str> =
        files.filter(|file| !file.optional && file.action != FileAction::Read).map(|file| &*file.path).collect();
    let changed = |branch: &Unmerged| {
        wanted.iter().filter(|path| !branch.changed.matching(path, &*context.project).is_empty()).count()
    };
    let fitting = branches.iter().map(|branch| (changed(branch), branch)).filter(|(changed, branch)| {
        *changed > 0
            && changed * 2 >= wanted.len()
            && history.version_at(&branch.tip, &context.unit.path) != Version::Absent
    });
    let (_, best) = fitting.max_by_key(|(changed, _)| *changed)?;
    Some((best.name.clone(), history.resolve(&best.tip).ok()?))
}
