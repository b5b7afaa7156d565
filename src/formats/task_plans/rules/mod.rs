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
    text::{Message, Place},
};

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
