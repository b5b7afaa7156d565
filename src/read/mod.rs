//! Readers of the shapes that formats share: ids, paths, labels, requirements and tasks.

pub mod counting;
pub mod files;
pub mod folders;
pub mod foreign;
pub mod identifiers;
pub mod ids;
pub mod items;
pub mod labels;
pub mod outcomes;
pub mod paths;
pub mod progress;
pub mod spec;
mod task_items;
mod task_lists;
mod task_runs;
pub mod tasks;
pub mod verification;
