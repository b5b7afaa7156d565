//! Each task's status, from its files, its commits and its hunks.

use super::{diffs::Diffs, footprints::Footprint};
use crate::{
    engine::Context,
    model::{Gap, Shortfall, TaskResult, TaskStatus},
};

pub fn judge(context: &Context, diffs: &Diffs) -> Vec<TaskResult> {
    let (model, changes) = (context.model(), &diffs.work.changes);
    let result = |(index, footprint): (usize, &Footprint)| TaskResult {
        task: model.tasks[index].item.clone(),
        status: status(context, diffs, index),
        overrule: None,
        changed: footprint.touched.iter().map(|&file| changes.files[file].path.clone()).collect(),
        gaps: footprint.gaps.clone(),
        commits: diffs.commits[index].iter().filter_map(|&step| changes.steps[step].commit.clone()).collect(),
    };
    diffs.footprints.iter().enumerate().map(result).collect()
}

fn status(context: &Context, diffs: &Diffs, task: usize) -> TaskStatus {
    let Footprint { fitting, gaps, has_undone_work, .. } = &diffs.footprints[task];
    let (has_commit, has_work) = (!diffs.commits[task].is_empty(), !fitting.is_empty() || *has_undone_work);
    let is_begun =
        |gap: &Gap| !matches!(gap.shortfall, Shortfall::Untouched | Shortfall::OnlyWhitespace | Shortfall::Empty);
    if gaps.iter().any(|gap| gap.shortfall.is_certain()) {
        return if has_commit || has_work || gaps.iter().any(is_begun) {
            TaskStatus::Partial
        } else {
            TaskStatus::Missing
        };
    }
    // In a file that other tasks name too, their work may be all that changed it.
    let is_shown = || {
        fitting.iter().any(|&file| diffs.sharers[file].len() == 1)
            || fitting.iter().any(|&file| diffs.has_own_hunk(context, task, file))
    };
    match gaps.is_empty() && has_work && (has_commit || *has_undone_work || is_shown()) {
        true => TaskStatus::Done,
        false => TaskStatus::Manual,
    }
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
