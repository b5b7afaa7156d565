//! The rules and questions that only the chain's own templates can answer.

pub mod agreement;
pub mod completeness;
pub mod observable;
pub mod steps;
pub mod template;
