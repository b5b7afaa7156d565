//! Rules, questions and views that work on the model alone, so that any format can use them.

pub mod changes;
pub mod result;
pub mod views;
