//! The document formats. Each is one folder and one line in [`FORMATS`]; nothing here does I/O.

pub mod agent_plan;
mod chain;
mod chunks;
pub mod diagrams;
mod gsd;
mod kiro;
mod milestone;
mod openspec;

use crate::engine::{Format, Rule};

mod speckit;
mod task_plans;
#[cfg(test)]
pub mod testing;
mod toolkit;

/// A path goes to the first format that recognises it. The chain is last, as it takes any Markdown file.
pub static FORMATS: &[&dyn Format] = &[
    &kiro::KIRO,
    &speckit::SPEC_KIT,
    &openspec::OPEN_SPEC,
    &chunks::Chunks,
    &diagrams::Diagrams,
    &milestone::Milestones,
    &gsd::Gsd,
    &task_plans::TaskPlans,
    &chain::Chain,
];

/// Every rule once, in the order of the formats and their checklists.
pub fn rules() -> Vec<&'static Rule> {
    let phases =
        FORMATS.iter().flat_map(|format| crate::review::Stage::ALL.map(|stage| format.phases(stage))).flatten();
    let mut seen = foldhash::HashSet::default();
    phases
        .flat_map(|phase| phase.checks)
        .flat_map(|check| check.rules)
        .copied()
        .filter(|it| seen.insert(it.id))
        .collect()
}
