//! The checklist of a phase, after that of GSD's own plan checker.

use super::{evidence, rules};
use crate::{
    engine::{Check, Phase},
    rules::{changes, checks as shared},
};

pub static PHASES: &[Phase] = &[
    Phase::new(
        "structure",
        &[
            shared::PLACEHOLDERS,
            Check::new("recognised", "Every plan has tasks", &[&rules::NO_TASKS]),
            Check::new("complete-tasks", "Tasks have files, an action, a check and an end", &[&rules::INCOMPLETE]),
            Check::new("scope", "Each plan is small", &[&rules::SCOPE]),
        ],
    ),
    Phase::new(
        "coverage",
        &[
            Check::new("requirements-covered", "Every requirement has a plan", &[&rules::REQUIREMENT])
                .asking("Does some task really deliver each requirement and success criterion?", evidence::goals),
            Check::new("decisions", "Every locked decision has a task", &[&rules::DECISION])
                .asking("Is each locked decision carried out in full?", evidence::decisions),
            Check::new("deferred", "No task builds a deferred idea", &[])
                .asking("Do the tasks stay clear of what was deferred?", evidence::deferred),
        ],
    ),
    Phase::new(
        "dependencies",
        &[
            shared::ORDER,
            shared::CYCLES,
            Check::new("waves", "The plans of a wave can run side by side", &[&rules::SAME_WAVE, &rules::SHARED_FILE]),
            Check::new("key-links", "The parts are wired together", &[])
                .asking("Does some task's action really make each key link?", evidence::key_links),
        ],
    ),
    Phase::new(
        "verifiability",
        &[
            Check::new("must-haves", "Each plan says what must be true", &[&rules::MUST_HAVES])
                .asking("Could a user see each truth, and does some task bring it about?", evidence::truths),
            shared::DONE_DEFINED,
        ],
    ),
    Phase::new("consistency", &[changes::SUMMARY]),
];
