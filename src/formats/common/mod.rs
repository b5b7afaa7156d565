//! Rules, questions and views that work on the model alone, so that any format can use them.

pub mod changes;
pub mod edges;
pub mod files;
pub mod identifiers;
pub mod labels;
pub mod markdown;
pub mod pairing;
pub mod result;
pub mod rules;
pub mod views;
