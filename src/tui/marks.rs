//! Where the caret and the key hints ended up in a frame.
//!
//! Widgets draw them in [`theme::CARET`] and [`theme::HINT`], whose extra modifiers are read and removed here. So any
//! widget gets the terminal's cursor, or hints that can be clicked, without passing positions up.

use ratatui::{
    buffer::Buffer,
    layout::{Position, Rect},
};

use super::{keymap::Key, theme};

#[derive(Default)]
pub struct Marks {
    pub caret: Option<Position>,
    hints: Vec<(Rect, Key)>,
}

impl Marks {
    pub fn take_from(buffer: &mut Buffer) -> Self {
        let mut marks = Self::default();
        for at in buffer.area.positions() {
            if buffer[at].modifier.contains(theme::CARET_MARK) {
                buffer[at].modifier.remove(theme::CARET_MARK);
                marks.caret = Some(at);
            } else if buffer[at].modifier.contains(theme::HINT_MARK) {
                marks.hints.extend(take_hint(buffer, at));
            }
        }
        marks
    }

    /// The key whose hint was drawn there.
    pub fn key_at(&self, x: u16, y: u16) -> Option<Key> {
        self.hints.iter().find(|(area, _)| area.contains((x, y).into())).map(|(_, key)| *key)
    }
}

/// A hint is its key and the words after it, up to a gap or a border.
fn take_hint(buffer: &mut Buffer, start: Position) -> Option<(Rect, Key)> {
    let (mut label, mut x, y, right) = (String::new(), start.x, start.y, buffer.area.right());
    while x < right && buffer[(x, y)].modifier.contains(theme::HINT_MARK) {
        buffer[(x, y)].modifier.remove(theme::HINT_MARK);
        label += buffer[(x, y)].symbol();
        x += 1;
    }
    let is_gap = |x: u16| x >= right || buffer[(x, y)].symbol().starts_with([' ', '━', '─']);
    let end = (x..right).find(|&x| is_gap(x) && is_gap(x + 1)).unwrap_or(right);
    Some((Rect::new(start.x, y, end - start.x, 1), Key::labelled(&label)?))
}

#[cfg(test)]
mod tests {
    use crossterm::event::KeyCode;
    use ratatui::text::{Line, Span};

    use super::*;
    use crate::tui::widgets;

    #[test]
    fn hints_and_the_caret_are_found_and_leave_no_trace() {
        let mut buffer = Buffer::empty(Rect::new(0, 0, 30, 2));
        let lines = [
            Line::from(widgets::keys([("^S", "save it"), ("Esc", "back")])),
            Line::from(vec!["日".into(), Span::styled(" ", theme::CARET)]),
        ];
        widgets::put(&mut buffer, Rect::new(0, 0, 30, 2), lines);
        let marks = Marks::take_from(&mut buffer);
        assert!(marks.key_at(9, 0).is_some_and(|key| key.is_control('s')));
        assert_eq!(
            [11, 12, 19, 20].map(|x| marks.key_at(x, 0).map(|key| key.code)),
            [None, Some(KeyCode::Esc), Some(KeyCode::Esc), None]
        );
        assert_eq!(marks.caret, Some((2, 1).into()));
        assert!(buffer.content.iter().all(|cell| !cell.modifier.intersects(theme::CARET_MARK | theme::HINT_MARK)));
    }
}
