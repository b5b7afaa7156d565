//! The desk: an open topic, its panes, and where the reviewer is in them. Modes and commands all work on this.

mod code;
mod news;
mod page;
mod panes;
mod refresh;
mod selection;
mod sitting;

use ratatui::layout::{Rect, Size};

use crate::{
    engine::Current,
    review::{FindingKey, Stage, UnitId},
    text::{Language, Place},
    tui::{
        action::PaneId,
        overlays::{Draft, Purpose},
        panes::{findings::RowId, walkthrough::Page},
    },
    workspace::{Depth, Error, Session},
};

pub use code::CodeView;
pub use panes::{Beside, Panes};
pub use sitting::Sitting;

/// An error is shown on the bottom line, and the screen goes on.
pub type Done = Result<(), Error>;

#[derive(Default)]
pub struct Search {
    /// In lower case.
    pub query: String,
    pub whole_chain: bool,
}

/// Where the walkthrough was entered.
pub struct WalkStart {
    pub unit: UnitId,
    pub row: Option<RowId>,
    pub first_page: Page,
}

pub struct Desk {
    pub session: Session,
    /// The slot on screen.
    pub index: usize,
    pub panes: Panes,
    /// The panes of the other stages that were visited, so that each keeps its place.
    pub parked: Vec<Panes>,
    pub focus: PaneId,
    /// On a small screen, the pane that shows with the artifact.
    pub companion: PaneId,
    pub is_zoomed: bool,
    /// As last drawn.
    pub areas: Vec<(PaneId, Rect)>,
    pub search: Search,
    pub jumps: Vec<Place>,
    pub walk_start: Option<WalkStart>,
    /// A cancelled finding, whose text comes back with the next.
    pub abandoned: Option<Draft>,
    /// The findings that the last key decided. The selection has moved on, but a reply is still about these.
    pub just_decided: Vec<FindingKey>,
    pub reviewer: String,
    pub sitting: Sitting,
}

impl Desk {
    pub fn new(mut session: Session, index: usize) -> Result<Self, Error> {
        Ok(Self {
            panes: Panes::new(session.check(index, Depth::Checked)?),
            reviewer: session.workspace.reviewer(),
            session,
            index,
            parked: Vec::new(),
            focus: PaneId::Findings,
            companion: PaneId::Findings,
            is_zoomed: false,
            areas: Vec::new(),
            search: Search::default(),
            jumps: Vec::new(),
            walk_start: None,
            abandoned: None,
            just_decided: Vec::new(),
            sitting: Sitting::default(),
        })
    }

    pub fn pane_at(&self, x: u16, y: u16) -> Option<(PaneId, Rect)> {
        self.areas.iter().copied().find(|(_, area)| area.contains((x, y).into()))
    }

    /// All four panes show where there is room. Otherwise the artifact has one companion.
    pub fn is_roomy(&self, area: Rect) -> bool {
        area.width >= ROOMY.width && area.height >= ROOMY.height && !self.is_zoomed && self.panes.walk.is_none()
    }

    pub fn shows_findings(&self) -> bool {
        let is_large = self.body().width >= ROOMY.width && self.body().height >= ROOMY.height;
        match () {
            () if self.focus == PaneId::Findings => true,
            () if self.is_zoomed || self.is_reading_code() => false,
            () if self.panes.walk.is_some() => {
                is_large && self.walked_task().is_some() && self.panes.findings.row().is_some()
            }
            () => is_large || self.companion == PaneId::Findings,
        }
    }

    pub fn current(&self) -> Result<&Current, Error> {
        Ok(self.session.current(self.index)?)
    }

    /// The unit and its panes at once, for a pane to be changed by what the unit says.
    pub fn parts(&mut self) -> Result<(&Current, &mut Panes), Error> {
        Ok((self.session.current(self.index)?, &mut self.panes))
    }

    pub fn language(&self) -> Language {
        self.session.workspace.language()
    }

    /// The result that belongs to the unit on screen.
    pub fn result_slot(&self) -> Option<usize> {
        self.session.index_of(&UnitId { stage: Stage::Result, ..self.panes.unit.id() })
    }

    pub fn draft(&self, purpose: Purpose, title: impl Into<String>, texts: Vec<String>) -> Draft {
        Draft { unit: self.panes.unit.id(), purpose, title: title.into(), texts }
    }

    /// All the panes, as last drawn.
    pub fn body(&self) -> Rect {
        self.areas.iter().map(|(_, area)| *area).reduce(Rect::union).unwrap_or_default()
    }
}

pub const ROOMY: Size = Size::new(100, 27);
