//! The screen's modes. A mode says where the panes go, what stands under the title, and what its own keys do.

pub mod triage;
pub mod walk;

use super::{desk::Desk, mode::Mode};

pub fn of(desk: &Desk) -> &'static dyn Mode {
    if desk.panes.walk.is_some() { &walk::Walk } else { &triage::Triage }
}
