//! The five checks. They read only the unit's first file, so a chain spec can list them too.

use super::{
    questions,
    rules::{containers, criteria, cycle, fields, found, nodes, relations, reverse, sequences},
};
use crate::engine::{Check, Phase};

pub const CONTAINERS: Check = Check::new(
    "containers-components",
    "Containers and components agree",
    const { &[&containers::UNOPENED, &containers::UNKNOWN_BOUNDARY, &containers::OUTSIDE, &relations::RULE] },
)
.asking("Does this spec leave every container that has no component diagram unchanged?", questions::containers);

pub const COMPONENTS: Check = Check::new(
    "components-graph",
    "Components and the dependency graph agree",
    const { &[&nodes::NO_NODE, &nodes::NO_COMPONENT, &nodes::NAMES_DIFFER] },
)
.asking("Do the components and the graph's nodes describe the same code?", questions::components);

pub const ACYCLIC: Check = Check::new("graph-acyclic", "The dependency graph has no cycle", const { &[&cycle::RULE] })
    .asking("Is every cycle, if there is one, justified under Open questions?", questions::cycles);

pub const CLASSES: Check = Check::new(
    "classes-ddl",
    "Classes and the migration agree",
    const { &[&fields::NO_DDL, &fields::UNMARKED, &reverse::RULE] },
);

pub const SEQUENCES: Check = Check::new(
    "criteria-sequences",
    "Criteria and sequences agree",
    const { &[&criteria::NO_REFERENCE, &criteria::METHOD, &sequences::MISSING, &sequences::ORPHAN] },
)
.asking("Does each sequence show the interaction that its criteria promise?", questions::sequences);

pub const CHECKS: [Check; 5] = [CONTAINERS, COMPONENTS, ACYCLIC, CLASSES, SEQUENCES];

pub static PHASES: &[Phase] = &[
    Phase::new("structure", &[Check::new("has-diagrams", "The spec has diagrams to check", &[&found::RULE])]),
    Phase::new("architecture", &[CONTAINERS, COMPONENTS, ACYCLIC]),
    Phase::new("data", &[CLASSES]),
    Phase::new("behavior", &[SEQUENCES]),
];
