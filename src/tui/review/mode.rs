//! What each mode of the review screen has to provide.

use ratatui::layout::Rect;

use super::{
    commands::navigation,
    desk::{Desk, Done},
};
use crate::{
    engine::Current,
    review::Closed,
    tui::{
        action::{Action, Motion, PaneId},
        panes::hints::Hints,
        shell::Shell,
        widgets::{self, Spans},
    },
};

/// What a click on the header does.
#[derive(Debug, Clone, Copy)]
pub enum Tab {
    Unit(usize),
    Phase(usize),
}

/// Spans, some of which can be clicked.
pub type Strip = Vec<(Spans, Option<Tab>)>;

pub fn width_of(strip: &[(Spans, Option<Tab>)]) -> usize {
    strip.iter().map(|(spans, _)| widgets::width_of(spans)).sum()
}

/// The area for the artifact and its split, and those of the other panes.
pub type Arrangement = (Rect, Vec<(PaneId, Rect)>);

pub trait Mode {
    /// In the order that Tab goes through them.
    fn panes(&self) -> &'static [PaneId];

    fn arrange(&self, desk: &Desk, area: Rect) -> Arrangement;

    /// The header's second line.
    fn strip(&self, desk: &Desk, current: &Current, width: usize) -> Strip;

    fn hints(&self, desk: &Desk, current: &Current, hints: &mut Hints);

    /// Space.
    fn go_on(&self, desk: &mut Desk, shell: &mut Shell) -> Done;

    /// To the next or the previous phase, or page.
    fn step(&self, desk: &mut Desk, forward: bool, shell: &mut Shell) -> Done;

    fn go(&self, desk: &mut Desk, motion: Motion, _: &mut Shell) -> Done {
        navigation::go(desk, desk.focus, motion)
    }

    /// Esc, with nothing left to close.
    fn leave(&self, desk: &mut Desk, shell: &mut Shell) -> Done;
}

/// The hints that follow the focused pane's, in every mode.
pub fn common_hints(desk: &Desk, current: &Current, hints: &mut Hints) {
    hints.offer(desk.is_zoomed, &[(Action::Zoom, "zoom out")]);
    hints.offer(desk.panes.is_review_removed, &[(Action::Restore, "bring the review back")]);
    hints.add(&[(Action::NextDecision, if desk.has_more_of_change() { "more" } else { "next" })]);
    let needs_saving = !desk.session.work.steps().is_empty() || current.stored.gate == Err(Closed::NeedsRestamp);
    hints.offer(needs_saving, &[(Action::Save, "save")]);
    hints.offer(!current.review.all_passed() && !current.is_pending(), &[(Action::SignStage, "sign")]);
    let is_on_finding = desk.focus == PaneId::Findings && desk.panes.findings.finding(current).is_some();
    hints.offer(is_on_finding, &[(Action::Note, "reply"), (Action::NewFinding, "new"), (Action::Editor, "edit")]);
}
