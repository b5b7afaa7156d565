//! Readers of the shapes that formats share: ids, paths, labels, requirements and tasks.

pub mod files;
pub mod folders;
pub mod identifiers;
pub mod ids;
pub mod items;
pub mod labels;
pub mod outcomes;
pub mod paths;
pub mod spec;
pub mod tasks;
