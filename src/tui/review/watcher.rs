//! Notices when a file of the open topic changes on disk.

use ratatui::text::Span;

use super::{commands::reload, desk::Desk, work_tree_watcher::WorkTreeWatcher};
use crate::tui::{shell::Shell, theme};

#[derive(Default)]
pub struct Watcher {
    /// Why the files cannot be followed just now.
    problem: Option<String>,
    work_tree: WorkTreeWatcher,
}

impl Watcher {
    /// Called a few times a second. True if the screen has to be drawn again.
    pub fn look(&mut self, desk: &mut Desk, shell: &mut Shell) -> bool {
        let has_new_work = !desk.panes.unit.stage.is_document() && self.work_tree.has_changed(&desk.session.workspace);
        if !has_new_work && !desk.session.is_outdated() && self.problem.is_none() {
            return false;
        }
        let outcome = reload::reload(desk, shell).map_err(|error| error.to_string());
        match (&outcome, &self.problem) {
            (Err(problem), Some(known)) if problem == known => return false,
            (Err(problem), _) => shell.warn(format!("{problem}. Your edits are kept.")),
            (Ok(false), Some(_)) => shell.say("The file can be read again."),
            (Ok(_), _)
                if let Some(current) =
                    desk.current().ok().filter(|it| has_new_work && !it.changed_work().is_empty()) =>
            {
                shell.warn(reload::changed_work_advice(current, shell))
            }
            (Ok(_), _) => {}
        }
        self.problem = outcome.err();
        true
    }

    pub fn status(&self) -> Option<Span<'static>> {
        self.problem.as_ref().map(|_| Span::styled("file unreadable", theme::BAD.bold()))
    }
}
