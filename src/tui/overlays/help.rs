//! The help and the palette, both from the live key table.

use ratatui::text::Span;

use super::{Choice, Dialog, Menu, MenuItem};
use crate::{
    text::safe,
    tui::{
        action::{self, Action},
        keymap::Keymap,
        theme,
        widgets::pager::Paragraph,
    },
};

const SIGNS: [(&str, &str); 6] = [
    ("stages", "✓ signed   ○ not signed   ● open CRITICAL   ↻ stale   – pending"),
    ("checklist", "✓ passed   ✗ has findings   ? a question for you   – not run"),
    ("findings", "● CRITICAL   ▲ WARNING   ◦ INFO"),
    ("links", "● cited   ✓ confirmed   ◉ ○ suggested   ! suspect   ✗ rejected"),
    ("graph", "«» longest chain   !! cycle or wrong order   ○ needs nothing"),
    ("tasks", "✓ done   ◐ partial   ✗ missing   ? manual   * overruled"),
];

pub fn keys(keymap: &Keymap) -> Dialog {
    let row = |lead: &str, text: &'static str| {
        Paragraph::led(Span::styled(safe::pad(lead, 11), theme::KEY), vec![text.into()])
    };
    let mut paragraphs = Vec::new();
    for (title, entries) in action::GROUPS {
        paragraphs.push(Span::styled(*title, theme::heading(2)).into());
        paragraphs
            .extend(entries.iter().map(|it| row(&keymap.labels(it.action).collect::<Vec<_>>().join(" "), it.help)));
        paragraphs.push(Paragraph::default());
    }
    paragraphs.push(Span::styled("Signs", theme::heading(2)).into());
    paragraphs.extend(SIGNS.map(|(place, signs)| row(place, signs)));
    Dialog::new("Keys", paragraphs).wide()
}

pub fn palette(keymap: &Keymap) -> Menu {
    let item = |entry: &action::Entry| MenuItem {
        label: format!("{}: {}", entry.name, entry.help),
        aside: keymap.labels(entry.action).next().unwrap_or_default(),
        choice: Choice::Act(entry.action),
    };
    Menu::new("Actions", action::entries().filter(|entry| entry.action != Action::Palette).map(item).collect(), 0)
}
