//! An open project and an open topic: check, edit, undo, save. The screen and the commands both use only this.

mod agent;
mod commit;
mod decide;
mod earlier;
mod error;
mod listing;
mod outside;
mod packages;
mod printed;
mod project;
mod reports;
mod save;
mod session;
mod storage;
mod strict;
mod target;
mod work;

pub use decide::NewFinding;
pub use earlier::{Difference, compare};
pub use error::Error;
pub use listing::{Listed, ListedUnit};
pub use outside::title_of;
pub use project::{Options, Workspace};
pub use save::{PlannedWrite, Saved, save_all};
pub use session::{Depth, Session, Slot};
pub use target::{Selection, Target};
