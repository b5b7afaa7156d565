//! Tasks that need a later task, each other, or something that is not there yet.

use std::collections::{HashMap, HashSet};

use super::{gather::one_if_many, recognised};
use crate::{
    engine::{Context, Evidence, Hit, Outcome, Rule},
    model::{Basis, Edge, FileAction, Graph, Item, edges},
    read::labels,
    review::Severity,
    text::{Language, Lines, Message, Place},
};

pub static LATER_TASK: Rule = Rule {
    id: "needs-later-task",
    severity: Severity::Critical,
    finds: "A task that says that it depends on a later one. A mere mention of a later task is no dependency.",
    why: "Done in the order written, the task starts without what it needs.",
    check: |context| out_of_order(context, Basis::Stated),
};

pub static USED_EARLY: Rule = Rule {
    id: "used-before-created",
    severity: Severity::Warning,
    finds: "A task that modifies a file, or uses a function, that only a later task creates.",
    why: "Either the order is wrong, or the later task overwrites something that already exists.",
    check: |context| out_of_order(context, Basis::Inferred),
};

pub static UNKNOWN_TASK: Rule = Rule {
    id: "needs-unknown-task",
    severity: Severity::Warning,
    finds: "A stated dependency on a task that the plan does not have.",
    why: "The task was dropped or renumbered, and what it provided may be missing.",
    check: unknown,
};

pub static CYCLE: Rule = Rule {
    id: "dependency-cycle",
    severity: Severity::Critical,
    finds: "Tasks that need each other, directly or through others. If the cycle rests on a dependency that was \
            inferred from files or functions, it is a WARNING.",
    why: "No order of these tasks works.",
    check: cycles,
};

fn quote(context: &Context, edge: &Edge) -> String {
    labels::content(&context.text(&Place { lines: Lines::one(edge.place.line()), ..edge.place.clone() })).to_owned()
}

fn out_of_order(context: &Context, basis: Basis) -> Outcome {
    if let Some(outcome) = recognised::without_tasks(context) {
        return outcome;
    }
    let model = context.model();
    let tasks: HashMap<&str, &Item> = model.tasks.iter().map(|task| (&*task.item.key, &task.item)).collect();
    let mut seen = HashSet::new();
    let hit = |edge: &Edge| {
        let (after, before) = (tasks.get(&*edge.after)?, tasks.get(&*edge.before)?);
        let message = match (basis, edge.reason.argument("name")) {
            (Basis::Stated, _) => Message::new("needs-later-task"),
            (Basis::Inferred, Some(name)) => Message::new("used-before-created").with("name", name),
            (Basis::Inferred, None) => Message::new("used-before-created.unnamed"),
        };
        // Several tasks that use one thing too early have one cause.
        let subject =
            edge.reason.argument("name").map_or_else(|| format!("{} {}", after.key, before.key), str::to_owned);
        let message = message.with("after", &after.label).with("before", &before.label);
        seen.insert(subject.clone())
            .then(|| Hit::new(subject, edge.place.clone(), message).quoting(quote(context, edge)))
    };
    model.edges.iter().filter(|edge| edge.out_of_order && edge.basis == basis).filter_map(hit).collect()
}

/// A reader gives a task that it cannot find as the edge's `before`.
fn unknown(context: &Context) -> Outcome {
    let model = context.model();
    // A sibling plan's task has a key of the form `PLAN/ID`.
    let mut known: HashSet<&str> =
        model.all().flat_map(|item| [&*item.key, item.key.rsplit('/').next().unwrap_or_default()]).collect();
    let hit = |edge: &Edge| {
        let message = Message::new("needs-unknown-task").with("after", &edge.after).with("before", &edge.before);
        Hit::new(&edge.before, edge.place.clone(), message).quoting(quote(context, edge))
    };
    let hits =
        model.edges.iter().filter(|edge| edge.basis == Basis::Stated && known.insert(&edge.before)).map(hit).collect();
    one_if_many(hits, Message::new("needs-unknown-task.many"), "before").into_iter().collect()
}

fn cycles(context: &Context) -> Outcome {
    if let Some(outcome) = recognised::without_tasks(context) {
        return outcome;
    }
    let model = context.model();
    let position: HashMap<&str, usize> =
        model.tasks.iter().enumerate().map(|(at, task)| (&*task.item.key, at)).collect();
    if model.edges.iter().all(|edge| position.get(&*edge.before) < position.get(&*edge.after)) {
        return Outcome::Ran(Vec::new());
    }
    let (mut hits, mut blocked) = (Vec::new(), HashSet::new());
    for severity in [Severity::Critical, Severity::Warning] {
        let edges = model
            .edges
            .iter()
            .filter(|edge| edge.basis == Basis::Stated || severity == Severity::Warning && !edges::is_listed(edge));
        let graph =
            Graph::new(Message::new("graph.tasks"), model.tasks.iter().map(|task| task.item.clone()).collect(), edges);
        for cycle in graph.shape().cycles {
            if cycle.iter().any(|node| blocked.contains(node)) {
                continue;
            }
            let labels: Vec<&str> = cycle.iter().chain(cycle.first()).map(|&node| &*graph.nodes[node].label).collect();
            let closing = graph.needs(cycle[0]).find(|(_, before)| cycle.last() == Some(before));
            let place = closing.map_or(&graph.nodes[cycle[0]].place, |(edge, _)| &graph.edges[edge].place);
            let path = crate::text::safe::shorten(&labels.join(" → "), 200);
            hits.push(
                Hit::new(&path, place.clone(), Message::new("dependency-cycle").with("path", &path)).severity(severity),
            );
            blocked.extend(cycle);
        }
    }
    Outcome::Ran(hits)
}

/// Files that a task modifies, that git did not have when the plan was added, and that no task creates; then the
/// dependencies that the plan leaves unsaid.
pub fn evidence(context: &Context) -> Vec<Evidence> {
    let model = context.model();
    let mut found = Vec::new();
    if let Ok(history) = context.project.history() {
        let files = || model.tasks.iter().flat_map(|task| task.files.iter().map(move |file| (&task.item, file)));
        let is_made = |action| matches!(action, FileAction::Create | FileAction::Test);
        let mut known: HashSet<&str> =
            files().filter(|(_, file)| is_made(file.action)).map(|(_, file)| &*file.path).collect();
        for (task, file) in
            files().filter(|(_, file)| !file.optional && !file.path.contains(['*', '{']) && known.insert(&file.path))
        {
            if history.existed_when_added(&context.unit.path, &file.path) == Some(false) {
                let note = format!(
                    "{} changes {}, which was not in git when the plan was added, and which no task creates",
                    task.label, file.path
                );
                found.push(Evidence::new(Place { lines: Lines::one(file.line), ..task.place.clone() }, note));
            }
        }
    }
    let places: HashMap<&str, &Place> = model.all().map(|item| (&*item.key, &item.place)).collect();
    let mut inferred: Vec<&Edge> =
        model.edges.iter().filter(|edge| edge.basis == Basis::Inferred && !edges::is_listed(edge)).collect();
    inferred.sort_by_key(|edge| !edge.out_of_order);
    let describe = |edge: &Edge| Evidence {
        beside: places.get(&*edge.before).map(|&place| place.clone()),
        ..Evidence::new(edge.place.clone(), edge.reason.say(Language::En))
    };
    found.extend(inferred.into_iter().map(describe));
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{formats::testing::hits, rules::fixtures::*};

    const CREATES: &str = "**Files:**\n- Create: `a.py`";
    const MODIFIES: &str = "**Files:**\n- Modify: `a.py`";

    fn found(rule: &Rule, bodies: &[&str]) -> Vec<String> {
        hits(rule, &plan(&tasks(bodies)))
    }

    #[test]
    fn only_a_stated_need_of_a_later_task_blocks() {
        assert_eq!(found(&LATER_TASK, &["Depends on: Task 2", ""]), ["2 CRITICAL T1 depends on T2, which comes later"]);
        assert!(found(&LATER_TASK, &["Task 2 builds on this.", "Depends on: Task 1"]).is_empty());
    }

    #[test]
    fn a_file_is_created_before_it_is_modified() {
        assert_eq!(
            found(&USED_EARLY, &[MODIFIES, MODIFIES, CREATES]),
            ["3 WARNING T1 needs `a.py`, which only the later T3 creates"]
        );
        assert!(found(&USED_EARLY, &[CREATES, MODIFIES]).is_empty());
        assert_eq!(evidence(&plan(&tasks(&[CREATES, MODIFIES])))[0].note, "T2 modifies `a.py`, created by T1");
    }

    #[test]
    fn a_needed_task_must_exist() {
        assert_eq!(
            found(&UNKNOWN_TASK, &["Depends on: Task 9"]),
            ["2 WARNING T1 depends on T9, which is not in the plan"]
        );
        assert!(found(&UNKNOWN_TASK, &["Like Task 9 of last week."]).is_empty());
    }

    #[test]
    fn a_cycle_blocks_only_if_it_is_all_stated() {
        assert_eq!(
            found(&CYCLE, &["Depends on: T2", "Depends on: T1"]),
            ["2 CRITICAL These tasks wait for each other: T1 → T2 → T1"]
        );
        assert!(found(&CYCLE, &[&format!("Depends on: T2\n{CREATES}"), MODIFIES])[0].contains("WARNING"));
        assert!(found(&CYCLE, &["Depends on: T2", ""]).is_empty());
    }
}
