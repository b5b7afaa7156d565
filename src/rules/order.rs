//! Tasks that need a later task, each other, or something that is not there yet.

use foldhash::{HashMap, HashSet};

use super::{
    cycles::{self, Reach, Wording},
    dangling,
    gather::one_if_many,
    needs, recognised,
};
use crate::{
    engine::{Context, Evidence, Hit, Outcome, Rule},
    model::{Basis, Edge, EdgeKind, Item},
    read::labels,
    review::Severity,
    source,
    text::{Language, Lines, Message, Place},
};

pub static LATER_TASK: Rule = Rule {
    id: "needs-later-task",
    severity: Severity::Critical,
    check: |context| out_of_order(context, Basis::Stated),
};

pub static USED_EARLY: Rule = Rule {
    id: "used-before-created",
    severity: Severity::Warning,
    check: |context| out_of_order(context, Basis::Inferred),
};

pub static UNKNOWN_TASK: Rule = Rule { id: "needs-unknown-task", severity: Severity::Warning, check: unknown };
pub static CYCLE: Rule = Rule { id: "dependency-cycle", severity: Severity::Critical, check: cycles };

fn quote(context: &Context, edge: &Edge) -> String {
    labels::content(&context.text(&Place { lines: Lines::one(edge.place.line()), ..edge.place.clone() })).to_owned()
}

fn out_of_order(context: &Context, basis: Basis) -> Outcome {
    if let Some(outcome) = recognised::without_tasks(context) {
        return outcome;
    }
    let model = context.model();
    let tasks: HashMap<&str, &Item> = model.tasks.iter().map(|task| (&*task.item.key, &task.item)).collect();
    let mut seen = HashSet::default();
    let hit = |edge: &Edge| {
        let (after, before) = (tasks.get(&*edge.after)?, tasks.get(&*edge.before)?);
        let pair = || format!("{} {}", after.key, before.key);
        let (message, subject) = match &edge.kind {
            EdgeKind::Stated => (Message::new("needs-later-task"), pair()),
            // Several tasks that use one thing too early have one cause.
            EdgeKind::Uses(name) => (message!("used-before-created", name = name), name.clone()),
            EdgeKind::Listed | EdgeKind::SharedFile | EdgeKind::Suggested => {
                (Message::new("used-before-created.unnamed"), pair())
            }
        };
        let message = message.with("after", &after.label).with("before", &before.label);
        seen.insert(subject.clone())
            .then(|| Hit::new(subject, edge.place.clone(), message).quoting(quote(context, edge)))
    };
    model.edges.iter().filter(|edge| edge.out_of_order && edge.basis() == basis).filter_map(hit).collect()
}

fn unknown(context: &Context) -> Outcome {
    let (model, mut seen) = (context.model(), HashSet::default());
    let hits = needs::unknown(&model).filter(|(_, name)| seen.insert(*name)).map(|(edge, name)| {
        let message = message!("needs-unknown-task", after = &edge.after, before = name);
        Hit::new(name, edge.place.clone(), message).quoting(quote(context, edge))
    });
    Outcome::Ran(one_if_many(hits.collect(), "needs-unknown-task.many"))
}

fn cycles(context: &Context) -> Outcome {
    let wording =
        Wording { message: "dependency-cycle", name: |task| &task.label, joint: " → ", reach: Reach::Inferred };
    recognised::without_tasks(context).unwrap_or_else(|| Outcome::Ran(cycles::among_tasks(context, &wording)))
}

/// Names, tasks and steps that the plan uses and that are nowhere; then what seems to be used before it is made.
pub fn evidence(context: &Context) -> Vec<Evidence> {
    let model = context.model();
    let places: HashMap<&str, &Place> = model.all().map(|item| (&*item.key, &item.place)).collect();
    let describe = |edge: &Edge| Evidence {
        beside: places.get(&*edge.before).map(|&place| place.clone()),
        ..Evidence::new(edge.place.clone(), format!("{}, which comes later", edge.reason.say(Language::En)))
    };
    let too_early = model.edges.iter().filter(|edge| edge.out_of_order && edge.basis() == Basis::Inferred);
    [source::evidence::unknown_names(context), dangling::evidence(context), too_early.map(describe).collect()].concat()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{formats::testing::hits, rules::testing::*};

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
        assert!(evidence(&plan(&tasks(&[CREATES, MODIFIES]))).is_empty());
        let too_early = evidence(&plan(&tasks(&[MODIFIES, CREATES])));
        assert_eq!(too_early[0].note, "T1 modifies `a.py`, created by T2, which comes later");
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
