//! What a format and a rule are, what they may look at, and how a unit goes from stored, to checked, to current.

mod abilities;
mod assessment;
mod checklist;
mod context;
mod format;
mod project;
mod topic;
pub mod views;

pub use abilities::{Abilities, ResultStage, Storage};
pub use assessment::{Assessment, Settings};
pub use checklist::{Check, Evidence, Hit, Outcome, Phase, Rule, check_of};
pub use context::{Context, Decisions, Inputs};
pub use format::{Format, NativeInput, NativeStyle, Page, Repair};
pub use project::{Cache, Entry, History, HistoryError, Memo, Project, Unreadable};
pub use topic::{Topic, Unit};
