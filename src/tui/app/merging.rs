//! Offers to merge the reviews that git has left in conflict.

use crossterm::event::KeyCode;
use ratatui::text::Span;

use super::{App, Screen};
use crate::{
    tui::{
        overlays::{Choice, Dialog},
        shell::Shell,
        theme,
        widgets::said,
    },
    workspace::{Error, Merger, Workspace},
};

pub fn offer(shell: &mut Shell) {
    let told = "specwalk can merge the reviews that git has left in conflict. It keeps both sides' findings, verdicts \
                and replies, and stages each file that is then whole. A conflict in a document's text is left to you.";
    let dialog = Dialog::new("Merge the reviews?", vec![Span::raw(told).into()]);
    shell.dialog(dialog.answer(KeyCode::Enter, "merge", Choice::Merge));
}

/// Gives the error back unless a merge conflict caused it.
pub fn offer_instead_of(error: Error, workspace: &Workspace, shell: &mut Shell) -> Result<(), Error> {
    match &error {
        Error::File(problem) if workspace.is_unmerged(&problem.path) => {
            offer(shell);
            Ok(())
        }
        _ => Err(error),
    }
}

impl App {
    pub(super) fn merge(&mut self) -> Result<(), Error> {
        let merged = Merger::of(&self.workspace).merge()?;
        let title = if merged.left.is_empty() { "Merged" } else { "Merged in part" };
        let lines = merged.lines().iter().map(|line| said(line, theme::PLAIN).into()).collect();
        let shown = match (self.in_conflict.take(), &mut self.screen) {
            (Some(topic), _) => self.open_topic(&topic.0, topic.1),
            (None, Screen::Review(review)) => review.reload(&mut self.shell),
            (None, Screen::Topics(_)) => {
                self.show_topics();
                Ok(())
            }
        };
        self.shell.dialog(Dialog::new(title, lines).wide());
        shown
    }
}
