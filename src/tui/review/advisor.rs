//! Asking the user's advisor for findings, in the background.

use super::{Done, ReviewScreen};
use crate::{
    tui::{action::Action, shell::Shell},
    workspace::Error,
};

impl ReviewScreen {
    pub(super) fn toggle_advisor(&mut self, shell: &mut Shell) -> Done {
        if self.advisor.take().is_some() {
            shell.say("The advisor is cancelled.");
        } else {
            self.advisor = Some((self.session.ask_advisor(self.index)?, self.panes.unit.clone()));
            shell.say(format!(
                "The advisor is reading; go on meanwhile, or cancel with {}.",
                shell.key(Action::Advisor)
            ));
        }
        Ok(())
    }

    /// True if it has finished.
    pub(super) fn hear_advisor(&mut self, shell: &mut Shell) -> bool {
        let Some(answer) = self.advisor.as_mut().and_then(|(advisor, _)| advisor.answer()) else { return false };
        let index = self.advisor.take().and_then(|(_, unit)| self.session.index_of(&unit)).unwrap_or(self.index);
        let answer = answer.map_err(|error| Error::Refused(error.to_string()));
        let outcome = answer.and_then(|answer| self.session.import(index, &answer, "advisor")).and_then(|imported| {
            let reason = imported.refused.first().map(|reason| format!(" ({reason})")).unwrap_or_default();
            shell.cheer(format!("The advisor has answered: {}{reason}.", imported.summary()));
            self.refresh_review()
        });
        shell.report(outcome);
        true
    }
}
