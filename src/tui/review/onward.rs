//! Where Space leads once nothing in a stage is left to decide: to a later stage, or to the next topic.

use super::{
    commands::{saving, stages},
    desk::{Desk, Done},
};
use crate::{
    review::State,
    tui::{action::Action, overlays::Leave, shell::Shell},
    workspace::Depth,
};

#[derive(Debug, Clone, Copy)]
pub enum Onward {
    Unit(usize),
    NextTopic,
}

impl Onward {
    /// Says where one more Space will lead, unless the selection still needs a decision.
    pub fn offer(desk: &mut Desk, shell: &mut Shell) -> Option<Self> {
        if desk.panes.findings.findings(desk.current().ok()?).iter().any(|finding| finding.needs_decision()) {
            return None;
        }
        let mut later = desk.index + 1..desk.session.slots.len();
        let unit = later.find(|&at| desk.session.check(at, Depth::Checked).is_ok_and(|it| it.state() > State::Pending));
        let place = unit.map_or("next topic", |at| desk.session.slots[at].unit.stage.name());
        shell.say_more(&format!("{} again goes to the {place}.", shell.key(Action::NextDecision)));
        Some(unit.map_or(Self::NextTopic, Self::Unit))
    }

    pub fn go(self, desk: &mut Desk, shell: &mut Shell) -> Done {
        match self {
            Self::Unit(index) => return stages::visit(desk, index, shell),
            Self::NextTopic => saving::ask_to_leave(desk, Leave::ToNextTopic, shell),
        }
        Ok(())
    }
}
