//! The chain's checklists, without the items that only the chain's own template can meet.

use super::{
    rules::{parallel, strays},
    waves,
};
use crate::{
    engine::{Check, Phase},
    rules::{changes, checks as shared, citations, coverage, placeholder, unfilled},
};

pub const PLACEHOLDERS: Check = Check { rules: &[&placeholder::RULE, &unfilled::TOOLKIT], ..shared::PLACEHOLDERS };

const FILES: Check = Check::new("files", "Every document in the folder is read", const { &[&strays::RULE] });

pub const SPEC_STRUCTURE: Phase = Phase::new(
    "structure",
    &[PLACEHOLDERS, shared::LINKS, shared::SECTION_NUMBERS, shared::HEADINGS, shared::HAS_REQUIREMENTS, FILES],
);
const DESIGN_CITES: Check =
    Check::new("design-citations", "The design cites requirements that exist", const { &[&citations::UNKNOWN] });
pub const SPEC_COVERAGE: Phase = Phase::new(
    "coverage",
    &[shared::OUTCOMES_COVERED, shared::REQUIREMENTS_BOUND, DESIGN_CITES, shared::CONTRADICTIONS],
);
pub const CONSISTENCY: Phase = Phase::new("consistency", &[changes::SUMMARY]);

pub const PLAN_STRUCTURE: Phase = Phase::new(
    "structure",
    &[PLACEHOLDERS, shared::TASK_NUMBERS, shared::HEADINGS, shared::LINKS, shared::HAS_TASKS, FILES],
);
pub const DEPENDENCIES: Phase = Phase::new(
    "dependencies",
    &[
        shared::ORDER,
        shared::CYCLES,
        shared::ARTIFACTS,
        Check::new("parallel", "Parallel tasks write different files", const { &[&parallel::RULE] }),
        Check::new("waves", "The waves name tasks that exist", const { &[&waves::RULE] }),
    ],
);
pub const VERIFIABILITY: Phase = Phase::new("verifiability", &[shared::DONE_DEFINED, shared::RESULTS_NAMED]);

const COVERED: Check = Check { rules: &[&coverage::REQUIREMENT, &citations::UNKNOWN], ..shared::REQUIREMENTS_COVERED };

pub const PLAN_COVERAGE: Phase = Phase::new("coverage", &[COVERED, shared::TASKS_BOUND]);

pub static PLAN: &[Phase] = &[PLAN_STRUCTURE, PLAN_COVERAGE, DEPENDENCIES, VERIFIABILITY, CONSISTENCY];
