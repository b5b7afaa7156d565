//! The two top lines: the topic with its stages, and the mode's own line.

use ratatui::{
    buffer::Buffer,
    layout::Rect,
    text::{Line, Span},
};

use super::{
    desk::Desk,
    mode::{Strip, Tab, width_of},
    modes,
};
use crate::{
    review::State,
    text::safe,
    tui::{
        theme,
        widgets::{self, Spans},
    },
    workspace::Depth,
};

#[derive(Default)]
pub struct Header {
    /// As last drawn.
    tabs: Vec<(Rect, Tab)>,
}

impl Header {
    pub fn tab_at(&self, x: u16, y: u16) -> Option<Tab> {
        self.tabs.iter().find(|(area, _)| area.contains((x, y).into())).map(|(_, tab)| *tab)
    }

    /// `remarks` go into the top right corner.
    pub fn draw(&mut self, desk: &Desk, remarks: Spans, buffer: &mut Buffer, area: Rect) {
        let width = usize::from(area.width);
        let stages = stages(desk);
        let status = status(
            desk,
            remarks,
            width.saturating_sub(width_of(&stages) + desk.session.topic.name.chars().count() + 4),
        );
        let room = width.saturating_sub(width_of(&stages) + widgets::width_of(&status) + 2);
        let name = Span::styled(format!(" {} ", safe::fit(&desk.session.topic.name, room.max(8))), theme::BOLD);
        let first = [vec![(vec![name], None)], stages].concat();
        let second = desk.current().map(|current| modes::of(desk).strip(desk, current, width)).unwrap_or_default();
        self.tabs.clear();
        for (row, strip) in [first, second].into_iter().enumerate() {
            let mut rest = widgets::row_of(area, row);
            for (spans, tab) in strip {
                let (own, after) = widgets::split_columns(rest, widgets::width_of(&spans));
                widgets::put(buffer, own, [Line::from(spans)]);
                self.tabs.extend(tab.map(|tab| (own, tab)));
                rest = after;
            }
        }
        let corner =
            widgets::split_columns(widgets::row_of(area, 0), width.saturating_sub(widgets::width_of(&status))).1;
        buffer.set_style(corner, theme::RESET);
        widgets::put(buffer, corner, [Line::from(status)]);
    }
}

fn stages(desk: &Desk) -> Strip {
    let mut strip = Strip::new();
    for (index, slot) in desk.session.slots.iter().enumerate() {
        let siblings = desk.session.slots.iter().filter(|other| other.unit.stage == slot.unit.stage);
        let number = siblings.clone().position(|other| other.unit == slot.unit).filter(|_| siblings.count() > 1);
        let title =
            format!(" {}{} ", slot.unit.stage.title(), number.map(|at| format!(" {}", at + 1)).unwrap_or_default());
        let blocking =
            slot.current.iter().flat_map(|current| &current.review.findings).filter(|it| it.blocks()).count();
        let title = if index == desk.index {
            vec![" ".into(), Span::styled(title, theme::CURSOR.bold()), " ".into()]
        } else {
            vec![Span::raw(title)]
        };
        strip.extend((index > 0).then(|| (vec![Span::styled(" ›", theme::MUTED)], None)));
        // Until git has been asked, all that is known of a result is that it is not signed.
        let is_unknown = slot.state() == State::Pending && slot.depth == Depth::Recorded;
        let state = if is_unknown { State::Unreviewed } else { slot.state() };
        strip.push(([title, vec![theme::state(state, blocking)]].concat(), Some(Tab::Unit(index))));
    }
    strip
}

/// The reviewer's name gives way first where there is no room.
fn status(desk: &Desk, mut parts: Spans, room: usize) -> Spans {
    parts.extend(desk.session.work.problem.as_ref().map(|_| Span::styled("no journal: save often", theme::BAD.bold())));
    let unsaved = desk.session.work.steps().len();
    parts.extend((unsaved > 0).then(|| Span::styled(format!("{unsaved} unsaved"), theme::DOUBT.bold())));
    let left = room.saturating_sub(widgets::width_of(&parts) + 3 * parts.len());
    let name = (left >= desk.reviewer.chars().count().min(8))
        .then(|| Span::styled(safe::fit(&desk.reviewer, left.min(24)), theme::MUTED));
    let parts: Vec<Spans> = name.into_iter().chain(parts).map(|part| vec![part]).collect();
    [vec![" ".into()], parts.join(&Span::styled(" · ", theme::MUTED)), vec![" ".into()]].concat()
}
