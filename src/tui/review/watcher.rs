//! Notices when a file of the open topic changes on disk.

use ratatui::text::Span;

use super::{commands::reload, desk::Desk, work_tree_watcher::WorkTreeWatcher};
use crate::{
    tui::{action::Action, shell::Shell, theme},
    workspace::Error,
};

#[derive(Default)]
pub struct Watcher {
    /// Why the files cannot be followed just now.
    problem: Option<Error>,
    work_tree: WorkTreeWatcher,
}

impl Watcher {
    /// Called a few times a second. True if the screen has to be drawn again.
    pub fn look(&mut self, desk: &mut Desk, shell: &mut Shell) -> bool {
        let has_new_work = !desk.panes.unit.stage.is_document() && self.work_tree.has_changed(&desk.session.workspace);
        if !has_new_work && !desk.session.is_outdated() && self.problem.is_none() {
            return false;
        }
        let outcome = reload::reload(desk, shell);
        let is_in_conflict =
            |error: &Error| matches!(error, Error::File(it) if desk.session.workspace.is_unmerged(&it.path));
        match (&outcome, &self.problem) {
            (Err(problem), Some(known)) if problem == known => return false,
            (Err(problem), _) if is_in_conflict(problem) => shell.warn(format!(
                "Git has left this review in conflict; {} merges it. Your edits are kept.",
                shell.key(Action::Merge)
            )),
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
