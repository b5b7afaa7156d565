//! The rules of a task plan.

pub mod action;
pub mod convergence;
pub mod coverage;
pub mod dependencies;
pub mod feasibility;
pub mod files;
pub mod load;
pub mod read_first;
pub mod templates;
pub mod waves;

use super::{plan::Plan, task::Task};
use crate::{
    engine::{Context, Hit, Outcome},
    text::{Message, Place, listing::some_of},
};

/// When more tasks than this share a fault, its cause is the planner's habit, and it is one finding.
const FEW: usize = 3;

/// Runs a rule that needs tasks to look at.
fn with_tasks(context: &Context, check: impl FnOnce(&Plan) -> Vec<Hit>) -> Outcome {
    let plan = Plan::of(context);
    if plan.sound_tasks().next().is_none() {
        return Outcome::NotRun(Message::new("taskplan.not-run.no-tasks"));
    }
    Outcome::Ran(check(&plan))
}

/// A task's one hit under a rule.
fn hit_on(task: &Task, place: Place, message: Message) -> Hit {
    Hit::new(&task.id, place, message.with("task", &task.id))
}

/// Past `limit` hits, one in the place of the first, whose message `id` names all their subjects.
fn gathered(hits: Vec<Hit>, limit: usize, id: &'static str) -> Vec<Hit> {
    let Some(first) = hits.first().filter(|_| hits.len() > limit) else { return hits };
    let message =
        Message::new(id).with("count", hits.len()).with("tasks", some_of(hits.iter().map(|hit| &hit.subject)));
    vec![Hit { subject: id.to_owned(), message, fragment: None, ..first.clone() }]
}
