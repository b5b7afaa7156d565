//! The review screen: one open topic, its panes, and the one selection that links them.

mod advisor;
mod decisions;
mod header;
mod hints;
mod layout;
mod links;
mod live;
mod navigation;
mod pairing;
mod panes;
mod reading;
mod result;
mod saving;
mod signing;
mod update;
mod walk;

use std::collections::HashSet;

use panes::{Beside, Panes};
use ratatui::layout::Rect;

use super::{
    action::{Action, Pane},
    overlays::Draft,
    panes::findings::RowId,
    shell::Shell,
};
use crate::{
    engine::{Assessment, Unit},
    review::{Stage, State},
    store::advisor::Advisor,
    text::{FilePath, Language, Place},
    workspace::{Depth, Error, Session},
};

pub use pairing::{Following, Presence};
/// An error is shown on the bottom line, and the screen goes on.
type Done = Result<(), Error>;

/// What a click on the header does.
#[derive(Debug, Clone, Copy)]
enum Tab {
    Unit(usize),
    Phase(usize),
}

#[derive(Default)]
struct Search {
    /// In lower case.
    query: String,
    whole_chain: bool,
}

pub struct ReviewScreen {
    pub session: Session,
    /// The slot on screen.
    index: usize,
    panes: Panes,
    /// The panes of the other stages that were visited, so that each keeps its place.
    parked: Vec<Panes>,
    focus: Pane,
    /// On a small screen, the pane that shows with the artifact.
    companion: Pane,
    is_zoomed: bool,
    /// As last drawn.
    areas: Vec<(Pane, Rect)>,
    tabs: Vec<(Rect, Tab)>,
    search: Search,
    jumps: Vec<Place>,
    /// The stage and the row from which the walkthrough was entered, and its first page.
    walk_start: Option<(Unit, Option<RowId>, Place)>,
    /// A cancelled finding, whose text comes back with the next.
    abandoned: Option<Draft>,
    advisor: Option<(Advisor, Unit)>,
    pub following: Option<Following>,
    reviewer: String,
    /// Who the keyboard can be handed to.
    partner: Option<String>,
    /// For each unit that this sitting edited, the findings that it decided.
    touched: Vec<(Unit, HashSet<String>)>,
    /// Why the files on disk cannot be followed just now.
    disk_problem: Option<String>,
    last_presence: Option<Presence>,
}

impl ReviewScreen {
    /// Opens a unit, or else the one with unsaved work, or else the first that needs work.
    pub fn open(
        mut session: Session,
        unit: Option<&Unit>,
        is_follower: bool,
        shell: &mut Shell,
    ) -> Result<Self, Error> {
        session.keep_journal();
        let recovered = if is_follower { 0 } else { session.recover() };
        let draft: Option<Draft> = session.work.draft().and_then(|draft| serde_json::from_value(draft.clone()).ok());
        let drafted = draft.as_ref().and_then(|draft| slot_of(&session, &draft.unit));
        let edited = session.work.edits().last().and_then(|edit| session.slots.iter().position(|slot| slot.owns(edit)));
        let named = unit.and_then(|unit| session.index_of(unit));
        let index = drafted.or(named).or(edited).unwrap_or_else(|| first_needing_work(&mut session));
        let panes = Panes::new(session.check(index, Depth::Checked)?);
        let mut screen = Self {
            reviewer: session.workspace.reviewer(),
            partner: session.workspace.user.partner.clone(),
            session,
            index,
            panes,
            parked: Vec::new(),
            focus: Pane::Findings,
            companion: Pane::Findings,
            is_zoomed: false,
            areas: Vec::new(),
            tabs: Vec::new(),
            search: Search::default(),
            jumps: Vec::new(),
            walk_start: None,
            abandoned: None,
            advisor: None,
            following: None,
            touched: Vec::new(),
            disk_problem: None,
            last_presence: None,
        };
        screen.arrive(shell)?;
        if recovered > 0 || draft.is_some() {
            let what = if recovered > 0 { count(recovered, "unsaved edit") } else { "what you were typing".into() };
            shell.cheer(format!("Brought back {what} from last time; {} saves.", shell.key(Action::Save)));
        }
        if let Some(draft) = draft {
            shell.prompt(draft);
        }
        Ok(screen)
    }

    fn unit(&self) -> Result<&Assessment, Error> {
        Ok(self.session.assessment(self.index)?)
    }

    /// The unit and its panes at once, for a pane to be changed by what the unit says.
    fn parts(&mut self) -> Result<(&Assessment, &mut Panes), Error> {
        Ok((self.session.assessment(self.index)?, &mut self.panes))
    }

    fn language(&self) -> Language {
        self.session.workspace.language()
    }

    /// The result that belongs to the unit on screen.
    fn result_slot(&self) -> Option<usize> {
        slot_of(&self.session, &(Stage::Result, self.panes.unit.path.clone()))
    }
}

/// Only git can tell a result that waits for its review from one that waits for its code.
fn first_needing_work(session: &mut Session) -> usize {
    if session.slots.iter().all(|slot| slot.state() <= State::Pending) {
        let pending: Vec<usize> =
            (0..session.slots.len()).filter(|&at| session.slots[at].state() == State::Pending).collect();
        pending.into_iter().for_each(|index| drop(session.check(index, Depth::Checked)));
    }
    session.first_needing_work()
}

fn slot_of(session: &Session, (stage, path): &(Stage, FilePath)) -> Option<usize> {
    session.slots.iter().position(|slot| slot.unit.stage == *stage && slot.unit.path == *path)
}

/// "1 finding", "2 findings"
fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
