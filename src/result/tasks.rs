//! Each task's status, from the files that it names and the commits that it says to make.

use std::collections::{BTreeSet, HashMap};

use super::{
    matching::{ChangedPaths, in_project},
    paperwork::is_paperwork,
};
use crate::{
    engine::{Context, History},
    model::{Change, Changes, Commit, FileAction, FileUse, Task, TaskResult, TaskStatus},
    text::words,
};

/// Changed files are indices into [`Changes::files`].
#[derive(Default)]
struct Footprint {
    /// Through any path that the task may write.
    touched: BTreeSet<usize>,
    /// Through a path that it must write.
    required: BTreeSet<usize>,
    untouched: Vec<String>,
}

pub fn judge(context: &Context, history: &dyn History, changes: &Changes, paths: &ChangedPaths) -> Vec<TaskResult> {
    let model = context.model();
    let footprints: Vec<Footprint> =
        model.tasks.iter().map(|task| footprint(context, history, changes, paths, task)).collect();
    let mut named_by = vec![0_usize; changes.files.len()];
    footprints.iter().flat_map(|it| &it.touched).for_each(|&file| named_by[file] += 1);
    let planned = model.tasks.iter().flat_map(|task| &task.commits);
    let mut by_subject: HashMap<String, Vec<&Commit>> = planned.map(|it| (comparable(it), Vec::new())).collect();
    for commit in if by_subject.is_empty() { &[] } else { &changes.commits[..] } {
        by_subject.entry(comparable(&commit.subject)).and_modify(|made| made.push(commit));
    }
    let result = |(task, footprint): (&Task, Footprint)| {
        let subjects: BTreeSet<String> = task.commits.iter().map(|subject| comparable(subject)).collect();
        let commits: Vec<Commit> =
            subjects.iter().filter_map(|it| by_subject.get(it)).flatten().copied().cloned().collect();
        let Footprint { touched, required, untouched } = footprint;
        let status = match (required.is_empty(), untouched.is_empty()) {
            (true, true) => TaskStatus::Manual,
            (true, false) if commits.is_empty() => TaskStatus::Missing,
            (_, false) => TaskStatus::Partial,
            // Another task's work may be all that changed these files.
            _ if commits.is_empty() && required.iter().all(|&file| named_by[file] > 1) => TaskStatus::Manual,
            _ => TaskStatus::Done,
        };
        let changed = touched.into_iter().map(|file| changes.files[file].path.clone()).collect();
        TaskResult { task: task.item.clone(), status, overrule: None, changed, untouched, commits }
    };
    model.tasks.iter().zip(footprints).map(result).collect()
}

fn footprint(
    context: &Context,
    history: &dyn History,
    changes: &Changes,
    paths: &ChangedPaths,
    task: &Task,
) -> Footprint {
    let mut footprint = Footprint::default();
    for file in task.files.iter().filter(|file| file.action != FileAction::Read) {
        let matched = paths.matching(&file.path, &*context.project);
        let is_old_test = file.action == FileAction::Test
            && !matched.is_empty()
            && matched.iter().all(|&index| changes.files[index].change == Change::Modified);
        if !file.optional && !is_old_test {
            footprint.required.extend(&matched);
            if matched.is_empty() && !footprint.untouched.contains(&file.path) && must_change(context, history, file) {
                footprint.untouched.push(file.path.clone());
            }
        }
        footprint.touched.extend(matched);
    }
    footprint
}

/// Whether the changes would have to show a path, were its task done.
fn must_change(context: &Context, history: &dyn History, file: &FileUse) -> bool {
    let Some(path) = in_project(&file.path).filter(|path| !path.is_empty()) else { return false };
    // A test that is there already may only have to be run.
    let is_old_test = || {
        file.action == FileAction::Test
            && (history.existed_when_added(&context.unit.path, &path) == Some(true) || context.project.exists(&path))
    };
    !is_paperwork(context, &path) && !is_old_test() && !history.is_ignored(&file.path)
}

/// A subject without its letter case, its punctuation, and the `(#12)` that a merged request adds.
fn comparable(subject: &str) -> String {
    let subject = subject.rsplit_once(" (#").map_or(subject, |(start, _)| start);
    words::fold(subject).chars().filter(|c| c.is_alphanumeric()).collect()
}

#[cfg(test)]
mod tests {
    use crate::{
        model::TaskStatus::{Done, Manual, Missing, Partial},
        result::testing::Case,
    };

    #[test]
    fn all_some_or_none_of_its_files_changed() {
        let case = Case::new(&["a.py", "b.py c.py", "d.py", "", "?e.py"], &["a.py", "b.py"]);
        assert_eq!(case.statuses(), [Done, Partial, Missing, Manual, Manual]);
    }

    #[test]
    fn a_path_that_git_cannot_show_is_not_required() {
        let case = Case::new(&["a.py dist/a.js ~/.profile ../other/a.py docs/TODO.md", "/etc/hosts"], &["a.py"]);
        assert_eq!(case.statuses(), [Done, Manual]);
    }

    #[test]
    fn only_a_new_test_file_is_required() {
        let case = Case::new(&["a.py test:tests/old.py", "b.py test:tests/new.py"], &["a.py", "b.py"]);
        assert_eq!(case.statuses(), [Done, Partial]);
    }

    #[test]
    fn its_commit_vouches_for_a_task_and_a_shared_file_does_not() {
        let mut case = Case::new(&["a.py", "a.py", "b.py"], &["a.py"]);
        case.committed(0, "feat: lend a book", "Feat: lend a book. (#7)");
        case.committed(2, "fix: fines", "fix: fines");
        assert_eq!(case.statuses(), [Done, Manual, Partial]);
    }
}
