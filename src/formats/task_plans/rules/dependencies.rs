//! Dependencies on nothing, and in a circle.

use super::with_tasks;
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    review::Severity,
    rules::{
        cycles::{self, Reach, Wording},
        needs,
    },
};
use foldhash::HashMap;

pub static DANGLING: Rule = Rule { id: "taskplan-dangling-dependency", severity: Severity::Critical, check: dangling };
pub static CYCLE: Rule = Rule { id: "taskplan-cycle", severity: Severity::Critical, check: cycles };

fn dangling(context: &Context) -> Outcome {
    with_tasks(context, |_| {
        let model = context.model();
        let labels: HashMap<&String, &String> = model.all().map(|task| (&task.key, &task.label)).collect();
        let hits = needs::unknown(&model).map(|(edge, need)| {
            let task = labels[&edge.after];
            let message = message!("taskplan.dangling", task = task, need = need);
            Hit::new(format!("{task} {need}"), edge.place.clone(), message).quoting(need)
        });
        hits.collect()
    })
}

fn cycles(context: &Context) -> Outcome {
    let wording = Wording { message: "taskplan.cycle", name: |task| &task.label, joint: " ", reach: Reach::Stated };
    with_tasks(context, |_| cycles::among_tasks(context, &wording))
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
