//! specwalk reviews the documents of spec-driven development. docs/architecture.md describes its layers.

pub mod formats;
pub mod review;
pub mod store;
pub mod text;
pub mod trace;
