//! An open project and an open topic: check, edit, undo, save. The screen and the commands both use only this.

mod agent;
mod commit;
mod decide;
mod draft;
mod earlier;
mod error;
mod inbox;
mod listing;
mod merge;
mod outside;
mod packages;
pub mod parallel;
mod passages;
mod printed;
mod project;
mod recovery;
mod removed;
mod reports;
mod save;
mod seen;
mod session;
mod storage;
mod strict;
mod target;
mod work;

pub use decide::NewFinding;
pub use earlier::{Difference, SectionChange, compare};
pub use error::Error;
pub use inbox::{Entry, Inbox, Need, TopicId};
pub use listing::{Listed, ListedUnit};
pub use outside::title_of;
pub use project::{Options, Workspace};
pub use save::{PlannedWrite, Saved, save_all};
pub use session::{Depth, Session, Slot};
pub use target::{Selection, Target};
