//! Works out a result from git, the plan and what reviewers have said.

use std::sync::{Arc, Mutex, PoisonError};

use super::{diffs::Diffs, excess, reflection, tasks};
use crate::{
    engine::{Context, HistoryError},
    model::{LinkChoice, Overrule, Reconciliation, RevisionRange, TaskResult, TaskStatus},
    text::FilePath,
};

type Reconciled = Result<Arc<Reconciliation>, HistoryError>;

/// What a reconciliation was last worked out from, and what came of it.
struct Last {
    range: RevisionRange,
    decided: Option<(Vec<Overrule>, Vec<LinkChoice>)>,
    /// The tasks and the excess before any overrule.
    by_files: (Vec<TaskResult>, Vec<FilePath>),
    result: Arc<Reconciliation>,
}

/// With nothing implemented yet, it has no tasks and no rows: they are pending, not missing.
pub fn reconcile(context: &Context) -> Result<Reconciliation, HistoryError> {
    reconciled(context).map(Arc::unwrap_or_clone)
}

pub fn reconciled(context: &Context) -> Reconciled {
    context.project.history()?;
    let kept = context.cached(|_| Mutex::new(None::<Last>));
    let mut kept = kept.lock().unwrap_or_else(PoisonError::into_inner);
    let last = kept.take().filter(|last| last.range == context.range()).map_or_else(|| by_files(context), Ok)?;
    let last = kept.insert(last);
    let decided = Some((context.decisions.overrules.clone(), context.decisions.links.clone()));
    if last.decided != decided && !last.result.is_pending() {
        let result = Arc::make_mut(&mut last.result);
        (result.tasks, result.excess) = last.by_files.clone();
        context.decisions.overrules.iter().for_each(|overrule| apply(overrule, result));
        result.reflected = reflection::of(context, &result.tasks);
        last.decided = decided;
    }
    Ok(last.result.clone())
}

/// What git and the plan say, before any reviewer does.
fn by_files(context: &Context) -> Result<Last, HistoryError> {
    let diffs = Diffs::of(context)?;
    let (changes, tasks) = (diffs.work.changes.clone(), tasks::judge(context, &diffs));
    let unplanned = excess::find(context, &changes, &tasks).into_iter();
    let (of_others, excess): (Vec<_>, Vec<_>) = unplanned.partition(|path| diffs.work.of_others.contains(path));
    let by_files = (tasks.clone(), excess.clone());
    let result = Arc::new(Reconciliation { changes, tasks, excess, of_others, reflected: Vec::new() });
    Ok(Last { range: context.range(), decided: None, by_files, result })
}

fn apply(overrule: &Overrule, result: &mut Reconciliation) {
    let Some(task) = result.tasks.iter_mut().find(|it| it.task.key == overrule.task) else { return };
    let is_changed = |path: &&FilePath| result.changes.file(path).is_some();
    for path in overrule.attached.iter().map(|(path, _)| path).filter(is_changed) {
        if let Err(at) = task.changed.binary_search(path) {
            task.changed.insert(at, path.clone());
        }
        result.excess.retain(|excess| excess != path);
        if task.status == TaskStatus::Missing {
            task.status = TaskStatus::Partial;
        }
    }
    task.status = overrule.status.unwrap_or(task.status);
    task.overrule = Some(overrule.clone());
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::TaskStatus::{Done, Missing, Partial};
    use crate::result::testing::Case;

    #[test]
    fn paperwork_alone_leaves_the_result_pending() {
        let paperwork =
            ["docs/TODO.md", "docs/superpowers/reports/a.html", ".specwalk/kiro/a.yaml", "docs/.specwalk-saving-1"];
        let result = reconcile(&Case::new(&["a.py"], &paperwork).context()).unwrap();
        assert!(result.is_pending() && result.tasks.is_empty());
    }

    #[test]
    fn an_overrule_holds_from_the_next_call_on() {
        let mut context = Case::new(&["a.py", "b.py"], &["other.py"]).context();
        let statuses = |context: &Context| -> Vec<TaskStatus> {
            reconcile(context).unwrap().tasks.iter().map(|task| task.status).collect()
        };
        assert_eq!(statuses(&context), [Missing, Missing]);
        context.decisions.overrules = vec![
            Overrule { task: "T1".into(), status: Some(Done), ..Overrule::default() },
            Overrule { task: "T2".into(), attached: vec![("other.py".into(), 1)], ..Overrule::default() },
        ];
        assert_eq!(statuses(&context), [Done, Partial]);
        assert_eq!(reconcile(&context).unwrap().excess, []);
    }

    #[test]
    fn a_new_base_is_asked_of_git_again() {
        let mut context = Case::new(&["a.py"], &["a.py"]).context();
        assert!(reconcile(&context).is_ok());
        context.decisions.base = Some("nowhere".into());
        assert_eq!(reconcile(&context), Err(HistoryError::UnknownRevision("nowhere".into())));
    }
}
