//! The findings that follow from a reconciliation.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::{OUTCOMES, REQUIREMENTS, reconcile::reconciled, reflection};
use crate::{
    engine::{Context, HistoryError, Hit, Outcome, Rule},
    model::{Blind, Commit, Gap, Item, ItemKind, Reconciliation, Reflection, Shortfall, TaskResult, TaskStatus},
    review::Severity,
    text::{Message, listing, safe},
};

pub static MISSING: Rule = Rule {
    id: "result-missing",
    severity: Severity::Critical,
    check: |context| about_tasks(context, TaskStatus::Missing),
};

pub static HISTORY: Rule = Rule { id: "result-history", severity: Severity::Warning, check: blind_history };

pub static PARTIAL: Rule = Rule {
    id: "result-partial",
    severity: Severity::Warning,
    check: |context| about_tasks(context, TaskStatus::Partial),
};

pub static EXCESS: Rule = Rule { id: "result-excess", severity: Severity::Warning, check: excess };

pub static OUTCOME: Rule =
    Rule { id: "result-outcome", severity: Severity::Warning, check: |context| unreflected(context, OUTCOMES) };

pub static REQUIREMENT: Rule =
    Rule { id: "result-requirement", severity: Severity::Warning, check: |context| unreflected(context, REQUIREMENTS) };

/// How many names a finding lists.
const LISTED: usize = 12;

fn listed(names: impl Iterator<Item = impl AsRef<str>>) -> String {
    listing::at_most(LISTED, names)
}

fn when_implemented(context: &Context, check: impl FnOnce(&Reconciliation) -> Outcome) -> Outcome {
    Outcome::NotRun(match reconciled(context) {
        Ok(result) if !result.is_pending() => return check(&result),
        Ok(_) => Message::new("result.not-run.pending"),
        Err(HistoryError::NoRepository) => Message::new("result.not-run.no-repository"),
        Err(error) => message!("result.not-run.git", error = error),
    })
}

fn when_planned(context: &Context, check: impl FnOnce(&Reconciliation) -> Outcome) -> Outcome {
    when_implemented(context, |result| match result.tasks.is_empty() {
        true => Outcome::NotRun(Message::new("result.not-run.no-tasks")),
        false => check(result),
    })
}

fn about_tasks(context: &Context, status: TaskStatus) -> Outcome {
    when_planned(context, |result| {
        let hit = |it: &TaskResult| {
            let overrule = it.overrule.as_ref().filter(|overrule| overrule.status.is_some());
            let id = match (status, overrule) {
                (TaskStatus::Missing, Some(_)) => "result.missing-overruled",
                (TaskStatus::Missing, None) => "result.missing",
                (_, Some(_)) => "result.partial-overruled",
                (_, None) => "result.partial",
            };
            let message = message!(
                id,
                task = safe::shorten(&it.task.name(), 80),
                base = result.changes.base.as_ref().map_or("git init", Commit::short_id),
                by = overrule.map_or("", |overrule| &overrule.by)
            );
            Hit::new(&it.task.key, it.task.place.clone(), message.with_parts(shortfalls(it)))
        };
        result.tasks_that_are(status).map(hit).collect()
    })
}

/// The paths that nothing touched are named together.
fn shortfalls(task: &TaskResult) -> Vec<Message> {
    let certain = task.gaps.iter().filter(|gap| gap.shortfall.is_certain());
    let (untouched, others): (Vec<&Gap>, Vec<&Gap>) = certain.partition(|gap| gap.shortfall == Shortfall::Untouched);
    let together = Gap { path: listed(untouched.iter().map(|gap| &gap.path)), shortfall: Shortfall::Untouched };
    let together = Some(&together).filter(|_| !untouched.is_empty());
    others.into_iter().take(LISTED).chain(together).map(Gap::message).collect()
}

/// One finding for all the tasks that the history cannot speak for.
fn blind_history(context: &Context) -> Outcome {
    when_implemented(context, |result| {
        let is_unseen =
            |task: &&TaskResult| !task.is_overruled() && task.gaps.iter().any(|gap| gap.shortfall == Shortfall::Unseen);
        let tasks: Vec<&str> = result.tasks.iter().filter(is_unseen).map(|it| &*it.task.label).collect();
        let blind = result.changes.blind.filter(|_| !tasks.is_empty() || result.changes.files.is_empty());
        let hit = |blind| {
            let id = match blind {
                Blind::Shallow => "result.blind-shallow",
                Blind::FirstCommit => "result.blind-first-commit",
                Blind::PlanCameLate => "result.blind-late",
            };
            let what = match tasks.is_empty() {
                true => Message::new("result.blind-plan"),
                false => Message::new("result.blind-tasks").with("tasks", listed(tasks.iter())),
            };
            Hit::new("history", context.main().start(), Message::new(id).with_parts(vec![what]))
        };
        blind.map(hit).into_iter().collect()
    })
}

fn excess(context: &Context) -> Outcome {
    when_planned(context, |result| {
        if context.model().tasks.iter().all(|task| task.files.is_empty()) {
            return Outcome::NotRun(Message::new("result.not-run.no-files"));
        }
        let paths: Vec<&str> = result.excess.iter().map(|path| &**path).collect();
        let message = message!("result.excess", count = paths.len(), paths = listed(paths.iter()));
        // The files are its identity, so that accepting today's does not accept tomorrow's.
        // Other plans' files are among them, so that a verdict outlasts a change to those plans.
        let mut unplanned: Vec<&str> = result.excess.iter().chain(&result.of_others).map(|path| &**path).collect();
        unplanned.sort_unstable();
        (!paths.is_empty())
            .then(|| Hit::new(unplanned.join("\n"), context.main().start(), message))
            .into_iter()
            .collect()
    })
}

fn unreflected(context: &Context, kinds: &[ItemKind]) -> Outcome {
    if !context.model().has_any(kinds) {
        return Outcome::NotRun(Message::new("result.not-run.no-rows"));
    }
    when_planned(context, |result| {
        let rows = || result.reflected.iter().enumerate().filter(|(_, (row, _))| kinds.contains(&row.kind));
        if rows().all(|(_, (_, how))| *how == Reflection::Unknown) {
            return Outcome::NotRun(Message::new("result.not-run.no-links"));
        }
        // A requirement's finding speaks for its criteria.
        let parts = reflection::parts(result.reflected.iter().map(|(row, _)| row));
        let parts: HashSet<usize> = parts.into_iter().map(|(criterion, _)| criterion).collect();
        let served = reflection::served(context, &result.tasks);
        // Rows that wait for the same tasks are one finding.
        let mut by_cause: BTreeMap<(bool, Vec<&str>), Vec<&Item>> = BTreeMap::new();
        for (index, (row, how)) in rows().filter(|(index, _)| !parts.contains(index)) {
            let is_open = |it: &&&TaskResult| matches!(it.status, TaskStatus::Missing | TaskStatus::Partial);
            let open: Vec<&str> = served[index].1.iter().filter(is_open).map(|it| &*it.task.label).collect();
            if !open.is_empty() {
                by_cause.entry((*how == Reflection::Partly, open)).or_default().push(row);
            }
        }
        let hit = |((is_partly, open), rows): ((bool, Vec<&str>), Vec<&Item>)| {
            let (id, severity) = match is_partly {
                true => ("result.partly-reflected", Some(Severity::Info)),
                false => ("result.not-reflected", None),
            };
            let names = match rows[..] {
                [row] => safe::shorten(&row.name(), 80),
                _ => listed(rows.iter().map(|row| &row.label)),
            };
            let subject = rows.iter().map(|row| &*row.key).collect::<Vec<_>>().join("\n");
            let message = message!(id, rows = names, tasks = listed(open.iter()));
            Hit { severity, ..Hit::new(subject, rows[0].place.clone(), message) }
        };
        let mut hits: Vec<Hit> = by_cause.into_iter().map(hit).collect();
        hits.sort_by(|a, b| a.place.cmp(&b.place));
        Outcome::Ran(hits)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{formats::testing::hits, result::testing::Case};

    #[test]
    fn each_gap_has_its_severity_and_names_its_files() {
        let mut case = Case::new(&["a.py", "b.py c.py", "d.py"], &["a.py", "b.py", "x.py", "y.py"]);
        case.linked(ItemKind::Outcome, "O1", &["R1"]);
        for (key, task) in [("R1", "T1"), ("R2", "T2"), ("R3", "T3"), ("R4", "T3")] {
            case.linked(ItemKind::Requirement, key, &[task]);
        }
        let context = case.context();
        assert_eq!(
            hits(&MISSING, &context),
            ["3 CRITICAL T3 is not in the changes since 0badcafe: nothing touched d.py"]
        );
        assert_eq!(hits(&PARTIAL, &context), ["2 WARNING T2 is partly done: nothing touched c.py"]);
        assert_eq!(hits(&EXCESS, &context), ["1 WARNING Changed, but in no task (2): x.py, y.py"]);
        assert_eq!((OUTCOME.check)(&context), Outcome::Ran(Vec::new()));
        let expected = [
            "12 INFO Only partly in the changes: R2 (not done: T2)",
            "13 WARNING Not in the changes: R3, R4 (not done: T3)",
        ];
        assert_eq!(hits(&REQUIREMENT, &context), expected);
    }

    #[test]
    fn finished_work_passes() {
        let context = Case::new(&["a.py"], &["a.py"]).context();
        for rule in [&MISSING, &PARTIAL, &EXCESS] {
            assert_eq!((rule.check)(&context), Outcome::Ran(Vec::new()), "{}", rule.id);
        }
    }

    #[test]
    fn with_nothing_to_compare_a_rule_does_not_run() {
        let reason = |rule: &Rule, case: Case| match (rule.check)(&case.context()) {
            Outcome::NotRun(message) => Some(message),
            _ => None,
        };
        assert_eq!(reason(&MISSING, Case::new(&["a.py"], &[])), Some(Message::new("result.not-run.pending")));
        assert_eq!(reason(&MISSING, Case::new(&[], &["a.py"])), Some(Message::new("result.not-run.no-tasks")));
        assert_eq!(reason(&EXCESS, Case::new(&[""], &["a.py"])), Some(Message::new("result.not-run.no-files")));
    }
}
