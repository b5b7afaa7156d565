//! Whether the plan and its tasks can be read, and agree on which tasks there are.

use foldhash::HashSet;

use super::{Plan, hit_on, with_tasks};
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    formats::task_plans::task,
    review::Severity,
    rules::gather::one_if_many,
    text::Message,
};

pub static PLAN: Rule = Rule { id: "taskplan-unreadable", severity: Severity::Critical, check: plan };
pub static NO_TASKS: Rule = Rule { id: "taskplan-no-tasks", severity: Severity::Critical, check: no_tasks };
pub static TASK: Rule = Rule { id: "taskplan-malformed-task", severity: Severity::Critical, check: malformed };
pub static LIST: Rule = Rule { id: "taskplan-task-list", severity: Severity::Warning, check: list };

fn plan(context: &Context) -> Outcome {
    let plan = Plan::of(context);
    let hit = |damage: &task::Damage| match context.project.exists(&plan.document.path) {
        true => {
            Hit::new("plan", plan.document.place(damage.line), message!("taskplan.invalid", reason = &damage.reason))
        }
        false => Hit::new("plan", plan.place(), message!("taskplan.missing", path = &plan.document.path)),
    };
    plan.damage.iter().map(hit).collect()
}

fn no_tasks(context: &Context) -> Outcome {
    let plan = Plan::of(context);
    let hit = match plan.is_markdown() {
        true => Hit::new("markdown", plan.place(), Message::new("taskplan.markdown")).severity(Severity::Info),
        false => Hit::new("plan", plan.place(), Message::new("taskplan.no-tasks")),
    };
    plan.tasks.is_empty().then_some(hit).into_iter().collect()
}

fn malformed(context: &Context) -> Outcome {
    let plan = Plan::of(context);
    let hit = |(at, task): (usize, &task::Task)| match &task.damage {
        Some(damage) => {
            let message = message!("taskplan.malformed", reason = &damage.reason, line = damage.line);
            Some(hit_on(task, task.document.place(damage.line), message))
        }
        None if plan.position(&task.id) == Some(at) => None,
        None => {
            let hit = hit_on(task, task.field("id"), Message::new("taskplan.repeated-id"));
            Some(Hit { subject: format!("{} in {}", task.id, task.document.path.name()), ..hit })
        }
    };
    plan.tasks.iter().enumerate().filter_map(hit).collect()
}

fn list(context: &Context) -> Outcome {
    with_tasks(context, |plan| {
        let listed: Vec<_> = plan.json.get("task_ids").items().iter().filter_map(task::reference).collect();
        let found: HashSet<usize> = listed.iter().filter_map(|id| plan.position(&id.text)).collect();
        let absent = listed.iter().filter(|id| plan.position(&id.text).is_none()).map(|id| {
            Hit::new(&id.text, plan.document.place(id.line), message!("taskplan.listed-only", task = &id.text))
        });
        let is_left_out =
            |task: &&task::Task| !listed.is_empty() && plan.position(&task.id).is_some_and(|at| !found.contains(&at));
        let left_out = plan
            .tasks
            .iter()
            .filter(is_left_out)
            .map(|task| hit_on(task, plan.place(), Message::new("taskplan.unlisted")));
        one_if_many(absent.chain(left_out).collect(), "taskplan.list.many")
    })
}

#[cfg(test)]
mod tests {
    use super::{super::super::testing as sample, *};
    use crate::formats::testing::all_hits;
    use sample::{FIRST, SECOND, clean, inline};

    #[test]
    fn a_missing_or_invalid_plan_is_reported_in_a_file_that_exists() {
        clean().without(sample::PLAN).raises(&PLAN, &["TASK-001.json:1 CRITICAL plan.json not found or invalid JSON"]);
        clean()
            .with(sample::PLAN, "{\n,}")
            .raises(&PLAN, &["plan.json:2 CRITICAL plan.json not found or invalid JSON"]);
        clean().with(sample::PLAN, "{}").raises(&PLAN, &[]);
    }

    #[test]
    fn inline_tasks_are_tasks() {
        inline(&[]).raises(&NO_TASKS, &["CRITICAL no task files found"]);
        inline(&[r#""id": "A""#]).raises(&NO_TASKS, &[]);
        inline(&[]).with(sample::PLAN, r#"{"source_format": "pi-markdown"}"#).raises(&NO_TASKS, &["INFO"]);
    }

    #[test]
    fn one_malformed_task_is_one_finding_and_does_not_stop_the_rest() {
        let broken = clean().edit(FIRST, "Store tags", "Store \\d tags");
        assert_eq!(all_hits(&broken.context()).len(), 1);
        broken.raises(&TASK, &["TASK-001.json:3 CRITICAL TASK-001"]);
        assert_eq!(all_hits(&broken.edit(SECOND, "\"read_first\"", "\"other\"").context()).len(), 2);
    }

    #[test]
    fn an_id_may_differ_from_the_file_name_but_not_repeat() {
        clean().edit(SECOND, "TASK-002", "TASK-001").raises(&TASK, &["TASK-002.json:2 CRITICAL TASK-001"]);
        let renamed = clean().edit(SECOND, "TASK-002", "IMPL-2");
        renamed.raises(&TASK, &[]);
        renamed.raises(&LIST, &[]);
    }

    #[test]
    fn the_list_and_the_files_must_agree() {
        clean().edit(sample::PLAN, "TASK-002", "TASK-003").raises(&LIST, &["TASK-003", "TASK-002"]);
    }
}
