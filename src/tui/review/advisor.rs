//! Asking the user's advisor for findings, in the background.

use ratatui::text::Span;

use super::desk::{Desk, Done};
use crate::{
    agents::Agent,
    review::UnitId,
    store::advisor::Advisor,
    tui::{
        action::Action,
        overlays::{Choice, Dialog, Menu, MenuItem},
        shell::Shell,
        theme,
        widgets::{count, pager::Paragraph, said},
    },
    workspace::{AdvisorChoice, Consultation, Error},
};

#[derive(Default)]
pub struct Advice {
    /// With the unit that it is reading.
    advisor: Option<(Advisor, UnitId)>,
    /// Why some of its findings were refused, until that has been shown.
    refusals: Vec<String>,
}

impl Advice {
    pub fn status(&self) -> Option<Span<'static>> {
        self.advisor.as_ref().map(|_| Span::styled("advisor…", theme::QUESTION))
    }

    pub fn toggle(&mut self, desk: &mut Desk, shell: &mut Shell) -> Done {
        if self.advisor.take().is_some() {
            shell.say("The advisor is cancelled.");
            return Ok(());
        }
        match AdvisorChoice::of(&desk.session.workspace).command()? {
            Some(command) => self.start(desk, &command, shell),
            None => offer_agents(shell),
        }
    }

    /// Remembers the choice, and asks.
    pub fn choose(&mut self, desk: &mut Desk, agent: Agent, shell: &mut Shell) -> Done {
        self.start(desk, agent.advisor_command(), shell)?;
        let file = AdvisorChoice::of(&desk.session.workspace).remember(agent.advisor_command())?;
        shell.say(format!("{} is reading; go on meanwhile. It is your advisor now, in {file}.", agent.name()));
        Ok(())
    }

    fn start(&mut self, desk: &mut Desk, command: &str, shell: &mut Shell) -> Done {
        self.advisor =
            Some((Consultation::on(&mut desk.session, desk.index).ask_advisor(command)?, desk.panes.unit.id()));
        shell.say(format!("The advisor is reading; go on meanwhile, or cancel with {}.", shell.key(Action::Advisor)));
        Ok(())
    }

    /// True if the screen has to be drawn again.
    pub fn hear(&mut self, desk: &mut Desk, shell: &mut Shell) -> bool {
        self.import_answer(desk, shell) | self.list_refusals(shell)
    }

    fn import_answer(&mut self, desk: &mut Desk, shell: &mut Shell) -> bool {
        let Some(answer) = self.advisor.as_mut().and_then(|(advisor, _)| advisor.answer()) else { return false };
        let index = self.advisor.take().and_then(|(_, unit)| desk.session.index_of(&unit)).unwrap_or(desk.index);
        let answer = answer.map_err(|error| Error::Refused(error.to_string()));
        let outcome = answer
            .and_then(|answer| Consultation::on(&mut desk.session, index).import(&answer, "advisor"))
            .and_then(|imported| {
                shell.cheer(format!("The advisor has answered: {}.", imported.summary()));
                self.refusals.extend(imported.refused);
                desk.refresh_review()
            });
        shell.report(outcome);
        true
    }

    /// The list waits until nothing is being typed or chosen.
    fn list_refusals(&mut self, shell: &mut Shell) -> bool {
        let is_due = !self.refusals.is_empty() && shell.overlay.is_none();
        if is_due {
            let title = format!("{} of the advisor's refused", count(self.refusals.len(), "finding"));
            let reasons = self.refusals.drain(..).map(|it| Paragraph::led("- ".into(), vec![said(&it, theme::PLAIN)]));
            shell.dialog(Dialog::new(title, reasons.collect()).wide());
        }
        is_due
    }
}

fn offer_agents(shell: &mut Shell) -> Done {
    let item = |agent: Agent| MenuItem {
        label: agent.name().into(),
        aside: agent.advisor_command().into(),
        choice: Choice::Advisor(agent),
    };
    let items: Vec<MenuItem> = Agent::on_path().map(item).collect();
    if items.is_empty() {
        return Error::refused(
            "No advisor is set, and claude, codex and gemini are not on the PATH. Put `advisor = \"COMMAND\"` in your \
             own specwalk/config.toml.",
        );
    }
    shell.menu(Menu::new("Which agent should read the documents and the code?", items, 0));
    Ok(())
}
