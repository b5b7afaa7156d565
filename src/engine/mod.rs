//! What a format and a rule are, what they may look at, and how a unit goes from stored, to checked, to current.

mod abilities;
mod checked;
mod checklist;
mod context;
mod current;
mod format;
mod guard;
mod memo;
mod page;
mod project;
mod signed_work;
mod standing;
mod stored;
mod topic;
mod tree;
mod upstream;
pub mod views;

pub use abilities::{Abilities, ResultStage, Storage};
pub use checked::{Checked, Settings};
pub use checklist::{Check, Evidence, Hit, Occasion, Outcome, Phase, Rule, check_of};
pub use context::{Context, Inputs};
pub use current::{Current, Reach};
pub use format::{Format, NativeInput, NativeStyle, Page, Repair};
pub use memo::{Cache, Memo};
pub use page::RulePage;
pub use project::{Entry, History, HistoryError, Project, Unreadable};
pub use stored::Stored;
pub use topic::{Topic, Unit};
pub use tree::{PathKind, SOURCE_BYTES, Tree, Unshown};
