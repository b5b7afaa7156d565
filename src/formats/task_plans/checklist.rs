//! The checklist of a task plan, and the part of the native report that each item belongs to.

use super::{evidence, rules::*};
use crate::{
    engine::{Check, Phase, check_of},
    review::Finding,
};

pub static PHASES: &[Phase] = &[
    Phase::new(
        "structure",
        &[
            Check::new("plan-loads", "plan.json can be read", &[&load::PLAN]),
            Check::new("tasks-exist", "The plan has tasks", &[&load::NO_TASKS]),
            Check::new("tasks-load", "Every task file can be read", &[&load::TASK]),
            Check::new("task-list", "The plan lists exactly its tasks", &[&load::LIST]),
        ],
    ),
    Phase::new(
        "coverage",
        &[
            Check::new("baseline", "There are requirements to check against", &[&coverage::BASELINE]),
            Check::new("coverage", "Every requirement has a task", &[&coverage::UNCOVERED])
                .asking("Does some task really deliver each requirement and success criterion?", evidence::coverage),
        ],
    ),
    Phase::new(
        "dependencies",
        &[
            Check::new(
                "dependencies",
                "Dependencies exist and form no cycle",
                &[&dependencies::DANGLING, &dependencies::CYCLE],
            ),
            Check::new("waves", "Waves follow the dependencies", &[&waves::ORDER, &waves::ASSIGNMENT]),
            Check::new("collisions", "No two tasks of a wave write one file", &[&waves::COLLISION]),
        ],
    ),
    Phase::new(
        "tasks",
        &[
            Check::new("feasibility", "Tasks are realistic in scope", &[&feasibility::SIZE])
                .asking("Can each task be done in one go, from its description alone?", evidence::largest_tasks),
            Check::new("criteria-present", "Every task has convergence criteria", &[&convergence::MISSING]),
            Check::new("criteria-objective", "Criteria can be verified objectively", &[&convergence::SUBJECTIVE]),
            Check::new("criteria-concrete", "Criteria name something concrete", &[&convergence::ABSTRACT]),
            Check::new("criteria-sufficient", "Criteria prove the task complete", &[&convergence::SINGLE])
                .asking("If its criteria all held, would each task be complete?", evidence::thinnest_criteria),
            Check::new("files", "files[] agrees with the description", &[&files::EMPTY, &files::UNLISTED])
                .asking("Does each task list the files that its description needs changed?", evidence::files),
            Check::new(
                "read-first",
                "read_first has targets and sources",
                &[&read_first::MISSING, &read_first::TARGET, &read_first::SOURCE],
            ),
            Check::new("action", "Actions give concrete values", &[&action::VAGUE, &action::BY_REFERENCE]),
        ],
    ),
    Phase::new(
        "architecture",
        &[
            Check::new("template-records", "Template records are well formed", &[&templates::RECORD]),
            Check::new("template-use", "Tasks use only adopted templates", &[&templates::USE]),
            Check::new("template-knowledge", "Templates are not project knowledge", &[&templates::KNOWLEDGE]),
            Check::new("constraints", "Tasks keep to the architecture", &[]).asking(
                "Do the tasks keep to the project's architecture constraints and module boundaries?",
                evidence::constraints,
            ),
        ],
    ),
];

/// In the order of the report.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Section {
    Coverage,
    Feasibility,
    Dependencies,
    Convergence,
    Files,
    ReadFirst,
    Action,
    Templates,
}

impl Section {
    /// By the finding's checklist item, or else by its phase.
    pub fn of(finding: &Finding) -> Self {
        match (check_of(PHASES, finding).unwrap_or_default(), &*finding.phase) {
            ("files", _) => Self::Files,
            ("read-first", _) => Self::ReadFirst,
            ("action", _) => Self::Action,
            (check, _) if check.starts_with("criteria-") => Self::Convergence,
            (check, _) if check.starts_with("template-") => Self::Templates,
            (_, "coverage") => Self::Coverage,
            (_, "dependencies") => Self::Dependencies,
            _ => Self::Feasibility,
        }
    }
}
