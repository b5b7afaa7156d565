//! Plans and tasks that are too large.

use super::{hit_on, with_tasks};
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    review::Severity,
    rules::gather::one_if_many,
};

const MOST_FILES: usize = 10;
/// The planner's own caps for a small, a medium and a large plan.
const MOST_TASKS: [usize; 3] = [4, 8, 16];

pub static SIZE: Rule = Rule { id: "taskplan-too-broad", severity: Severity::Warning, check };

fn check(context: &Context) -> Outcome {
    with_tasks(context, |plan| {
        let broad = plan
            .sound_tasks()
            .filter(|task| task.written().count() > MOST_FILES)
            .map(|task| hit_on(task, task.field("files"), message!("taskplan.broad", count = task.written().count())));
        let mut hits = one_if_many(broad.collect(), "taskplan.broad.many");
        let [small, medium, large] = MOST_TASKS;
        let (cap, severity) = match &*plan.json.get("complexity").text().unwrap_or_default().to_lowercase() {
            _ if plan.tasks.len() > large => (large, Severity::Warning),
            "low" | "small" | "simple" => (small, Severity::Info),
            "medium" => (medium, Severity::Info),
            _ => return hits,
        };
        if plan.tasks.len() > cap {
            let message = message!("taskplan.many-tasks", count = plan.tasks.len(), cap = cap);
            hits.push(Hit::new("plan", plan.place(), message).severity(severity));
        }
        hits
    })
}

#[cfg(test)]
mod tests {
    use super::{super::super::testing::*, *};

    #[test]
    fn the_limits_are_ten_files_and_sixteen_tasks() {
        let writing = |count| format!(r#""files": {:?}"#, (0..count).map(|n| format!("{n}.py")).collect::<Vec<_>>());
        inline(&[&writing(11), &writing(10)]).raises(&SIZE, &["TASK-001: Too broad"]);
        inline(&[""; 17]).raises(&SIZE, &["WARNING The plan has 17 tasks"]);
        inline(&[""; 16]).raises(&SIZE, &[]);
        inline(&[""; 5]).edit(PLAN, "{", r#"{"complexity": "Low", "#).raises(&SIZE, &["INFO"]);
    }
}
