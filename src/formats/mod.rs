//! The document formats. Each is one folder and one line in [`FORMATS`]; nothing here does I/O.

mod chain;
mod checklist;
pub mod common;
mod context;
pub mod diagrams;
mod format;
mod project;
#[cfg(test)]
pub mod testing;
mod topic;

pub use checklist::{Check, Evidence, Hit, Outcome, Phase, Question, Rule};
pub use context::{Context, Decisions, Inputs};
pub use format::{Format, NativeInput, NativeStyle, Page, Repair};
pub use project::{Entry, History, HistoryError, Memo, Project, Unreadable};
pub use topic::{Storage, Topic, Unit};

/// A path goes to the first format that recognises it. The chain is last, as it takes any Markdown file.
pub static FORMATS: &[&dyn Format] = &[&diagrams::Diagrams, &chain::Chain];
