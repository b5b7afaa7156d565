//! The rules and questions that only the chain's own templates can answer.

pub mod completeness;
pub mod status;
pub mod steps;
pub mod template;
