//! The checklist of a chunked plan.

use super::{
    questions,
    rules::{code, decisions, dependencies, index, length, naming, numbers, structure, vague},
};
use crate::{
    engine::{Check, Phase},
    rules::unfilled,
};

pub const NAMING: &str = "naming";
pub const DETAIL: &str = "detail";
pub const DECISIONS: &str = "decisions";
pub const LENGTH: &str = "length";

pub static PHASES: &[Phase] = &[
    Phase::new(
        "index",
        &[
            Check::new(
                "index-complete",
                "The overview lists exactly the chunks",
                &[&index::NO_OVERVIEW, &index::BROKEN_LINK, &index::UNLISTED],
            ),
            Check::new(
                "index-numbers",
                "Chunks are numbered in one sequence",
                &[&numbers::SEQUENCE, &numbers::MISMATCH],
            ),
            Check::new(
                "index-dependencies",
                "Dependencies can be met",
                &[&dependencies::UNKNOWN, &dependencies::CYCLE],
            ),
            Check::new("template-slots", "No slot of the template is left", &[&unfilled::RULE]),
        ],
    ),
    Phase::new(
        NAMING,
        &[Check::new(
            "naming-patterns",
            "One operation has one naming pattern",
            &[&naming::CONVENTION, &naming::SYNONYM, &naming::MIXED],
        )],
    ),
    Phase::new(
        DETAIL,
        &[
            Check::new("vague-instructions", "No instruction is vague", &[&vague::RULE]),
            Check::new("actual-code", "Steps give their code and tests", &[&code::NO_CODE, &code::NO_ASSERTION]),
            Check::new("exact-paths", "Chunks name their files", &[&code::NO_FILES]),
            Check::new("expected-output", "Commands have their expected output", &[&code::NO_EXPECTED]),
            Check::new("error-messages", "Errors have specific messages", &[])
                .asking("Does each error that the plan raises or handles say what went wrong?", questions::errors),
        ],
    ),
    Phase::new(
        DECISIONS,
        &[
            Check::new("decisions-present", "Non-trivial chunks give their decisions", &[&decisions::MISSING]).asking(
                "Is every chunk without Design Decisions free of patterns, architectural choices and trade-offs?",
                questions::undecided,
            ),
            Check::new(
                "decisions-agree",
                "Decisions agree with the conventions",
                &[&decisions::UNDOCUMENTED, &decisions::CONTRADICTED],
            )
            .asking("Do the decisions agree with each other and with the conventions?", questions::decisions),
        ],
    ),
    Phase::new(
        "structure",
        &[Check::new("same-structure", "Chunks share one structure", &[&structure::WORDING, &structure::SECTION])],
    ),
    Phase::new(
        LENGTH,
        &[Check::new("even-length", "Chunks are of a like length", &[&length::OUTLIER, &length::LIMIT])],
    )
    .advisory(),
];
