//! Notices when a file of the open topic changes on disk.

use ratatui::text::Span;

use super::{commands::reload, desk::Desk};
use crate::tui::{shell::Shell, theme};

#[derive(Default)]
pub struct Watcher {
    /// Why the files cannot be followed just now.
    problem: Option<String>,
}

impl Watcher {
    /// Called a few times a second. True if the screen has to be drawn again.
    pub fn look(&mut self, desk: &mut Desk, shell: &mut Shell) -> bool {
        if !desk.session.is_outdated() && self.problem.is_none() {
            return false;
        }
        let outcome = reload::reload(desk, shell).map_err(|error| error.to_string());
        match (&outcome, &self.problem) {
            (Err(problem), Some(known)) if problem == known => return false,
            (Err(problem), _) => shell.warn(format!("{problem}. Your edits are kept.")),
            (Ok(false), Some(_)) => shell.say("The file can be read again."),
            (Ok(_), _) => {}
        }
        self.problem = outcome.err();
        true
    }

    pub fn status(&self) -> Option<Span<'static>> {
        self.problem.as_ref().map(|_| Span::styled("file unreadable", theme::BAD.bold()))
    }
}
