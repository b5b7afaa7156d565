//! The result stage: a plan compared with the changes in git.

mod commits;
mod diffs;
mod excess;
mod fit;
mod footprints;
mod matching;
mod namesakes;
mod paperwork;
mod questions;
mod range;
mod reconcile;
mod reflection;
mod rules;
mod signature;
mod tasks;
#[cfg(test)]
mod testing;

pub use self::diffs::Diffs;
use crate::{
    engine::{Check, Occasion, Phase, ResultStage},
    model::ItemKind,
};

const OUTCOMES: &[ItemKind] = &[ItemKind::Outcome];
const REQUIREMENTS: &[ItemKind] = &[ItemKind::Requirement, ItemKind::Criterion];

pub static STAGE: ResultStage = ResultStage {
    phases: PHASES,
    reconcile: reconcile::reconcile,
    work: signature::take,
    changes_since: signature::changes_since,
};

static PHASES: &[Phase] = &[Phase::new(
    "result",
    &[
        Check::new("tasks-in-diff", "Every task shows in the changes", &[&rules::MISSING, &rules::HISTORY])
            .asking("The changes do not show whether these tasks were done. Were they?", questions::manual_tasks),
        Check::new("tasks-complete", "No task is only partly done", &[&rules::PARTIAL]),
        Check::new("no-excess", "Every change belongs to a task", &[&rules::EXCESS]),
        Check::new("outcomes-reflected", "The changes bring about each outcome", &[&rules::OUTCOME]).asking_when(
            Occasion::Naming(OUTCOMES),
            "Do the changes bring about the outcomes that no finished task is linked to?",
            questions::outcomes,
        ),
        Check::new("requirements-reflected", "The changes meet each requirement", &[&rules::REQUIREMENT]).asking_when(
            Occasion::Naming(REQUIREMENTS),
            "Do the changes meet the requirements that no finished task is linked to?",
            questions::requirements,
        ),
    ],
)];
