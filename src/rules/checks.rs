//! Checklist items that any Markdown format can list.

use super::{
    broken_link, citations, contradictions, coverage, criteria, duplicate_heading, numbering, order, placeholder,
    recognised, terms, unfilled, unread, vague_word, verification,
};
use crate::{engine::Check, source};

pub const PLACEHOLDERS: Check =
    Check::new("placeholders", "No placeholder is left", const { &[&placeholder::RULE, &unfilled::RULE] });
pub const LINKS: Check =
    Check::new("section-links", "Links to sections lead somewhere", const { &[&broken_link::RULE] });
pub const HEADINGS: Check =
    Check::new("duplicate-headings", "No heading is repeated", const { &[&duplicate_heading::RULE] });
pub const SECTION_NUMBERS: Check =
    Check::new("numbering", "Sections are numbered in order", const { &[&numbering::SECTIONS] });
pub const TASK_NUMBERS: Check =
    Check::new("numbering", "Tasks are numbered in order", const { &[&numbering::REPEATED_TASK, &numbering::TASKS] });
pub const HAS_REQUIREMENTS: Check =
    Check::new("recognised", "Requirements were recognised", const { &[&recognised::REQUIREMENTS, &unread::RULE] });
pub const HAS_TASKS: Check =
    Check::new("recognised", "Tasks were recognised", const { &[&recognised::TASKS, &unread::RULE] });

pub const OUTCOMES_COVERED: Check =
    Check::new("outcomes-covered", "Every outcome has a requirement", const { &[&coverage::OUTCOME] })
        .asking("Does some requirement deliver each outcome that was asked for?", coverage::open_outcomes);
pub const REQUIREMENTS_BOUND: Check = Check::new("requirements-bound", "Every requirement serves an outcome", &[])
    .asking("Did someone ask for each requirement?", coverage::extra_requirements);
pub const CONTRADICTIONS: Check = Check::new("contradictions", "Requirements agree with each other", &[])
    .asking("Can all of its statements hold at once?", contradictions::evidence);
pub const VAGUE_WORDS: Check =
    Check::new("vague-words", "No vague word lacks a criterion", const { &[&vague_word::RULE] });
pub const CRITERIA: Check = Check::new("criteria", "Every requirement has a criterion", const { &[&criteria::RULE] })
    .asking("Could you tell, for each requirement, whether it has been met?", criteria::evidence);
pub const TERMS: Check = Check::new("terms", "One thing has one name", &[])
    .asking("Is each thing called by one name throughout?", terms::evidence);

pub const REQUIREMENTS_COVERED: Check = Check::new(
    "requirements-covered",
    "Every requirement has a task",
    const { &[&coverage::REQUIREMENT, &citations::UNKNOWN, &citations::DISAGREE] },
)
.asking("Does some task really deliver each requirement?", coverage::open_requirements);
pub const TASKS_BOUND: Check = Check::new("tasks-bound", "Every task serves a requirement", &[])
    .asking("Does the spec call for each task?", coverage::extra_tasks);
pub const ORDER: Check =
    Check::new("order", "Tasks need only earlier tasks", const { &[&order::LATER_TASK, &order::UNKNOWN_TASK] });
pub const CYCLES: Check = Check::new("cycles", "No tasks wait for each other", const { &[&order::CYCLE] });
pub const ARTIFACTS: Check = Check::new(
    "artifacts",
    "What a task uses exists by then",
    const {
        &[
            &order::USED_EARLY,
            &source::rules::MISSING_FILE,
            &source::rules::RANGE,
            &source::rules::SNIPPET,
            &source::rules::SPEC_FILES,
            &source::rules::DONE,
        ]
    },
)
.asking_of_the_source("Is every file and function there by the time that a task uses it?", order::evidence);
pub const DONE_DEFINED: Check = Check::new("definition-of-done", "Every task says when it is done", &[])
    .asking("Would each task's check fail if the task were done wrong?", verification::evidence);
pub const RESULTS_NAMED: Check =
    Check::new("explicit-result", "Every task has a result", const { &[&verification::OPEN_ENDED] });
pub const VERIFIED: Check =
    Check::new("verification", "Every task can be verified", const { &[&verification::UNVERIFIED] });
