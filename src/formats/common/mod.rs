//! What formats share: readers of common shapes, and the rules, questions and views that need only the model.

pub mod changes;
pub mod edges;
pub mod files;
pub mod folders;
pub mod identifiers;
pub mod ids;
pub mod items;
pub mod labels;
pub mod listing;
pub mod outcomes;
pub mod pairing;
pub mod result;
pub mod rules;
pub mod spec;
pub mod tasks;
pub mod views;
