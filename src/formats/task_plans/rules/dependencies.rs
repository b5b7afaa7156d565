//! Dependencies on nothing, and in a circle.

use super::with_tasks;
use crate::{
    engine::{Context, Hit, Outcome, Rule, views},
    model::edges,
    review::Severity,
    text::Message,
};

pub static DANGLING: Rule = Rule {
    id: "taskplan-dangling-dependency",
    severity: Severity::Critical,
    finds: "A dependency on an id that no task has. A task file's name counts as an id.",
    why: "The task waits for something that never runs.",
    check: dangling,
};

pub static CYCLE: Rule = Rule {
    id: "taskplan-cycle",
    severity: Severity::Critical,
    finds: "Tasks that depend on each other in a circle, with its path.",
    why: "None of them can start.",
    check: cycles,
};

fn dangling(context: &Context) -> Outcome {
    with_tasks(context, |plan| {
        let needs = plan.tasks.iter().flat_map(|task| task.needs.iter().map(move |need| (task, need)));
        let unknown = needs.filter(|(_, need)| plan.position(&need.text).is_none());
        let hits = unknown.map(|(task, need)| {
            let message = Message::new("taskplan.dangling").with("task", &task.id).with("need", &need.text);
            Hit::new(format!("{} {}", task.id, need.text), task.document.place(need.line), message).quoting(&need.text)
        });
        hits.collect()
    })
}

fn cycles(context: &Context) -> Outcome {
    with_tasks(context, |plan| {
        let graph = views::task_graph(&context.model());
        let hit = |cycle: &Vec<usize>| {
            let path: Vec<&str> = edges::around(cycle).map(|node| &*graph.nodes[node].label).collect();
            let first = &plan.tasks[cycle[0]];
            let need = first.needs.iter().find(|need| plan.position(&need.text) == cycle.last().copied());
            let place = need.map_or_else(|| first.field("depends_on"), |need| first.document.place(need.line));
            Hit::new(path.join(" "), place, Message::new("taskplan.cycle").with("path", path.join(" → ")))
        };
        graph.shape().cycles.iter().map(hit).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::{super::super::testing::*, *};

    #[test]
    fn a_dependency_needs_a_task() {
        clean().edit(SECOND, "[\"TASK-001\"]", "[\"TASK-007\"]").raises(&DANGLING, &["TASK-002 depends on TASK-007"]);
        clean().edit(SECOND, "[\"TASK-001\"]", "[\"TASK-001 (the store)\"]").raises(&DANGLING, &[]);
    }

    #[test]
    fn a_cycle_has_its_path_and_a_diamond_is_none() {
        let tasks = [r#""id": "A", "deps": ["B"]"#, r#""id": "B", "deps": ["C"]"#, r#""id": "C", "deps": ["A"]"#];
        inline(&tasks).raises(&CYCLE, &["A → B → C → A"]);
        inline(&[r#""id": "A", "deps": ["B", "C"]"#, tasks[1], r#""id": "C""#]).raises(&CYCLE, &[]);
    }

    #[test]
    fn a_package_or_the_word_none_is_no_task() {
        let tasks = [
            r#""depends_on": ["None"]"#,
            r#""depends_on": [], "dependencies": ["zod", "node 20", "TASK-001"]"#,
            r#""depends_on": "TASK-001, TASK-009""#,
        ];
        inline(&tasks).raises(&DANGLING, &["TASK-003 depends on TASK-009"]);
    }
}
