//! The result stage: a plan held against the changes in git.

mod excess;
mod matching;
mod paperwork;
mod questions;
mod reconcile;
mod reflection;
mod rules;
mod tasks;
#[cfg(test)]
mod testing;

use crate::engine::{Check, Phase, ResultStage};

pub static STAGE: ResultStage = ResultStage { phases: PHASES, reconcile: reconcile::reconcile };

static PHASES: &[Phase] = &[Phase::new(
    "result",
    &[
        Check::new("tasks-in-diff", "Every task shows in the changes", &[&rules::MISSING])
            .asking("Were the tasks done that no changed file can vouch for?", questions::manual_tasks),
        Check::new("tasks-complete", "No task is only partly done", &[&rules::PARTIAL]),
        Check::new("no-excess", "Every change belongs to a task", &[&rules::EXCESS]),
        Check::new("outcomes-reflected", "The changes bring about each outcome", &[&rules::OUTCOME])
            .asking("Do the changes bring about the outcomes that no finished task is linked to?", questions::outcomes),
        Check::new("requirements-reflected", "The changes meet each requirement", &[&rules::REQUIREMENT]).asking(
            "Do the changes meet the requirements that no finished task is linked to?",
            questions::requirements,
        ),
    ],
)];
