//! Two people at one review: handing over a shared keyboard, and mirroring a driver in a second terminal.

use ratatui::text::Span;
use serde::{Deserialize, Serialize};

use super::{
    commands::{code, stages},
    desk::{CodeView, Desk, Done},
    modes::walk,
};
use crate::{
    review::{Edit, UnitId},
    store::{self, StateFolder},
    text::{Place, safe},
    tui::{
        action::{Action, PaneId},
        overlays::Purpose,
        panes::{
            findings::RowId,
            walkthrough::{Page, Walkthrough},
        },
        shell::Shell,
        theme,
        widgets::said,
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
    unit: UnitId,
    place: Place,
    row: Option<RowId>,
    focus: PaneId,
    /// Of the walkthrough.
    page: Option<Page>,
    code: CodeView,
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

pub struct Pairing {
    pub following: Option<Following>,
    /// Who the keyboard can be handed to.
    partner: Option<String>,
    last_presence: Option<Presence>,
}

impl Pairing {
    pub fn new(partner: Option<String>, is_follower: bool) -> Self {
        Self {
            following: is_follower.then_some(Following { is_joined: true, driver: None }),
            partner,
            last_presence: None,
        }
    }

    pub fn is_mirroring(&self) -> bool {
        self.following.as_ref().is_some_and(|following| following.is_joined && following.driver.is_some())
    }

    pub fn status(&self) -> Option<Span<'static>> {
        Some(match self.following.as_ref()? {
            Following { driver: None, .. } => Span::styled("no driver", theme::MUTED),
            Following { driver: Some(driver), is_joined: true } => {
                said(&format!("following {}", driver.name), theme::QUESTION)
            }
            Following { driver: Some(driver), .. } => said(&format!("away from {}", driver.name), theme::DOUBT),
        })
    }

    /// Lets followers see this screen, if it has changed.
    pub fn publish(&mut self, desk: &mut Desk) {
        let presence = Presence {
            name: desk.reviewer.clone(),
            process: std::process::id(),
            topic: desk.session.topic_id(),
            unit: desk.panes.unit.id(),
            place: desk.panes.artifact.place(),
            row: desk.panes.findings.selected_id().cloned(),
            focus: desk.focus,
            page: desk.panes.walk.as_ref().map(Walkthrough::page),
            code: desk.panes.code_view(),
            edits: desk.session.work.edits().cloned().collect(),
        };
        if self.following.is_none() && self.last_presence.as_ref() != Some(&presence) {
            self.last_presence = Some(presence);
            self.write_presence(desk);
        }
    }

    pub fn withdraw(&mut self, desk: &mut Desk) {
        if self.last_presence.take().is_some() {
            self.write_presence(desk);
        }
    }

    /// No work depends on it, so a failure is passed over.
    fn write_presence(&self, desk: &Desk) {
        for folder in [&desk.session.state(), &desk.session.workspace.state] {
            let _ = folder.remember(PRESENCE, &self.last_presence);
        }
    }

    /// True if the driver has done something.
    pub fn mirror(&mut self, desk: &mut Desk, shell: &mut Shell) -> Result<bool, Error> {
        let Some(following) = &mut self.following else { return Ok(false) };
        let driver = Presence::read(&desk.session.state());
        if driver == following.driver {
            return Ok(false);
        }
        if let Some(gone) = std::mem::replace(&mut following.driver, driver.clone()).filter(|_| driver.is_none()) {
            shell.say(format!("{} has left this topic.", gone.name));
        }
        let is_joined = following.is_joined;
        if desk.session.mirror(driver.as_ref().map(|driver| driver.edits.clone()).unwrap_or_default()) {
            desk.refresh_links()?;
        }
        driver.filter(|_| is_joined).map_or(Ok(()), |driver| go_where(desk, &driver, shell)).map(|()| true)
    }

    /// Any key of one's own does this.
    pub fn break_away(&mut self, shell: &mut Shell) {
        if let Some(following) =
            self.following.as_mut().filter(|following| following.is_joined && following.driver.is_some())
        {
            following.is_joined = false;
            shell.say(format!(
                "You have broken away, and that key did nothing else; {} joins again.",
                shell.key(Action::Follow)
            ));
        }
    }

    pub fn toggle_following(&mut self, desk: &mut Desk, shell: &mut Shell) -> Done {
        match &mut self.following {
            None => return Error::refused("To follow this screen, run `specwalk --follow` in a second terminal."),

            Some(following) => *following = Following { is_joined: true, driver: None },
        }
        self.mirror(desk, shell).map(drop)
    }

    pub fn hand_over(&mut self, desk: &mut Desk, shell: &mut Shell) {
        match self.partner.clone() {
            Some(partner) => self.hand_to(desk, &partner, shell),
            None => shell.prompt(desk.draft(Purpose::Partner, "Who takes the keyboard?", Vec::new())),
        }
    }

    pub fn hand_to(&mut self, desk: &mut Desk, name: &str, shell: &mut Shell) {
        let name = safe::one_line(name);
        if !name.is_empty() {
            desk.session.workspace.reviewer = Some(name.clone());
            shell.cheer(format!(
                "Verdicts and signatures are {name}'s now; {} hands back.",
                shell.key(Action::HandOver)
            ));
            self.partner = Some(std::mem::replace(&mut desk.reviewer, name));
        }
    }
}

fn go_where(desk: &mut Desk, driver: &Presence, shell: &mut Shell) -> Done {
    if let Some(index) = desk.session.index_of(&driver.unit) {
        stages::switch_to(desk, index, shell)?;
    }
    if driver.page.is_some() != desk.panes.walk.is_some() {
        walk::toggle_walk(desk, shell)?;
    }
    if let Some((walk, page)) = desk.panes.walk.as_mut().zip(driver.page)
        && walk.page() != page
        && walk.open(page)
    {
        desk.open_page(true)?;
    }
    let is_on_cover = matches!(driver.page, Some(Page::Overview | Page::Summary));
    if desk.panes.artifact.place() != driver.place && !is_on_cover {
        desk.jump(&driver.place)?;
    }
    if let Some(row) = &driver.row {
        let (current, panes) = desk.parts()?;
        panes.findings.select(row, current);
    }
    desk.gather_evidence();
    code::show_as(desk, &driver.code, shell)?;
    desk.focus_on(driver.focus)?;
    desk.keep_focus_in_sight();
    Ok(())
}
