//! Asking the user's advisor for findings, in the background.

use ratatui::text::Span;

use super::desk::{Desk, Done};
use crate::{
    review::UnitId,
    store::advisor::Advisor,
    tui::{action::Action, shell::Shell, theme},
    workspace::Error,
};

#[derive(Default)]
pub struct Advice {
    /// With the unit that it is reading.
    advisor: Option<(Advisor, UnitId)>,
}

impl Advice {
    pub fn status(&self) -> Option<Span<'static>> {
        self.advisor.as_ref().map(|_| Span::styled("advisor…", theme::QUESTION))
    }

    pub fn toggle(&mut self, desk: &mut Desk, shell: &mut Shell) -> Done {
        if self.advisor.take().is_some() {
            shell.say("The advisor is cancelled.");
        } else {
            self.advisor = Some((desk.session.ask_advisor(desk.index)?, desk.panes.unit.id()));
            shell.say(format!(
                "The advisor is reading; go on meanwhile, or cancel with {}.",
                shell.key(Action::Advisor)
            ));
        }
        Ok(())
    }

    /// True if it has finished.
    pub fn hear(&mut self, desk: &mut Desk, shell: &mut Shell) -> bool {
        let Some(answer) = self.advisor.as_mut().and_then(|(advisor, _)| advisor.answer()) else { return false };
        let index = self.advisor.take().and_then(|(_, unit)| desk.session.index_of(&unit)).unwrap_or(desk.index);
        let answer = answer.map_err(|error| Error::Refused(error.to_string()));
        let outcome = answer.and_then(|answer| desk.session.import(index, &answer, "advisor")).and_then(|imported| {
            let reason = imported.refused.first().map(|reason| format!(" ({reason})")).unwrap_or_default();
            shell.cheer(format!("The advisor has answered: {}{reason}.", imported.summary()));
            desk.refresh_review()
        });
        shell.report(outcome);
        true
    }
}
