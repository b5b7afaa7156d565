//! Two people at one review: handing over a shared keyboard, and mirroring a driver in a second terminal.

use serde::{Deserialize, Serialize};

use super::{Done, ReviewScreen, slot_of};
use crate::{
    review::{Edit, Stage},
    store::{self, StateFolder},
    text::{FilePath, Place, safe},
    tui::{
        action::{Action, Pane},
        overlays::Purpose,
        panes::findings::RowId,
        shell::Shell,
    },
    workspace::Error,
};

const PRESENCE: &str = "presence";

/// Where a driver is, and what they have not saved. It is published outside the work tree.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Presence {
    pub name: String,
    process: u32,
    /// `format:name`
    pub topic: String,
    unit: (Stage, FilePath),
    place: Place,
    row: Option<RowId>,
    focus: Pane,
    is_walking: bool,
    edits: Vec<Edit>,
}

impl Presence {
    /// Of the driver who moved last, in a project's or a topic's state folder.
    pub fn read(folder: &StateFolder) -> Option<Self> {
        folder.recall::<Option<Self>>(PRESENCE).flatten().filter(|driver| store::is_running(driver.process))
    }
}

#[derive(Debug, Clone)]
pub struct Following {
    /// False after breaking away. The driver's edits show either way.
    pub is_joined: bool,
    pub driver: Option<Presence>,
}

impl ReviewScreen {
    pub fn topic_id(&self) -> String {
        format!("{}:{}", self.session.topic.format.name(), self.session.topic.name)
    }

    /// Lets followers see this screen, if it has changed.
    pub fn publish(&mut self) {
        let presence = Presence {
            name: self.reviewer.clone(),
            process: std::process::id(),
            topic: self.topic_id(),
            unit: (self.panes.unit.stage, self.panes.unit.path.clone()),
            place: self.panes.artifact.place(),
            row: self.panes.findings.selected_id().cloned(),
            focus: self.focus,
            is_walking: self.panes.walk.is_some(),
            edits: self.session.work.edits().cloned().collect(),
        };
        if self.following.is_none() && self.last_presence.as_ref() != Some(&presence) {
            self.last_presence = Some(presence);
            self.write_presence();
        }
    }

    pub fn withdraw(&mut self) {
        if self.last_presence.take().is_some() {
            self.write_presence();
        }
    }

    /// No work depends on it, so a failure is passed over.
    fn write_presence(&self) {
        for folder in [&self.session.state(), &self.session.workspace.state] {
            let _ = folder.remember(PRESENCE, &self.last_presence);
        }
    }

    /// True if the driver has done something.
    pub fn mirror(&mut self, shell: &mut Shell) -> Result<bool, Error> {
        let Some(following) = &mut self.following else { return Ok(false) };
        let driver = Presence::read(&self.session.state());
        if driver == following.driver {
            return Ok(false);
        }
        if let Some(gone) = std::mem::replace(&mut following.driver, driver.clone()).filter(|_| driver.is_none()) {
            shell.say(format!("{} has left this topic.", gone.name));
        }
        let is_joined = following.is_joined;
        if self.session.mirror(driver.as_ref().map(|driver| driver.edits.clone()).unwrap_or_default()) {
            self.refresh_links()?;
        }
        driver.filter(|_| is_joined).map_or(Ok(()), |driver| self.go_where(&driver, shell)).map(|()| true)
    }

    fn go_where(&mut self, driver: &Presence, shell: &mut Shell) -> Done {
        if let Some(index) = slot_of(&self.session, &driver.unit) {
            self.switch_to(index, shell)?;
        }
        if driver.is_walking != self.panes.walk.is_some() {
            self.toggle_walk(shell)?;
        }
        if self.panes.artifact.place() != driver.place {
            self.jump(&driver.place)?;
        }
        if let Some(row) = &driver.row {
            let (unit, panes) = self.parts()?;
            panes.findings.select(row, unit);
        }
        self.gather_evidence();
        self.focus_on(driver.focus)?;
        self.keep_focus_in_sight();
        Ok(())
    }

    /// Any key of one's own does this.
    pub(super) fn break_away(&mut self, shell: &mut Shell) {
        if let Some(following) =
            self.following.as_mut().filter(|following| following.is_joined && following.driver.is_some())
        {
            following.is_joined = false;
            shell.say(format!("You have broken away; {} joins again.", shell.key(Action::Follow)));
        }
    }

    pub(super) fn toggle_following(&mut self, shell: &mut Shell) -> Done {
        match &mut self.following {
            None => return Error::refused("To follow this screen, run `specwalk --follow` in a second terminal."),
            Some(Following { is_joined: true, driver: Some(_) }) => self.break_away(shell),
            Some(following) => *following = Following { is_joined: true, driver: None },
        }
        self.mirror(shell).map(drop)
    }

    pub(super) fn hand_over(&mut self, shell: &mut Shell) {
        match self.partner.clone() {
            Some(partner) => self.hand_to(&partner, shell),
            None => shell.prompt(self.draft(Purpose::Partner, "Who takes the keyboard?", Vec::new())),
        }
    }

    pub(super) fn hand_to(&mut self, name: &str, shell: &mut Shell) {
        let name = safe::one_line(name);
        if !name.is_empty() {
            self.session.workspace.reviewer = Some(name.clone());
            shell.cheer(format!(
                "Verdicts and signatures are {name}'s now; {} hands back.",
                shell.key(Action::HandOver)
            ));
            self.partner = Some(std::mem::replace(&mut self.reviewer, name));
        }
    }
}
