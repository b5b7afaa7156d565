//! specwalk reviews the documents of spec-driven development. docs/architecture.md describes its layers.
//!
//! The command line is the interface that is kept stable, so this library offers nothing but [`run`].

mod cli;
pub mod formats;
pub mod report;
pub mod review;
pub mod store;
pub mod text;
pub mod trace;
mod tui;
pub mod workspace;

pub use cli::run;
