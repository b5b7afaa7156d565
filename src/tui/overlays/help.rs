//! The help and the palette, both from the live key table.

use crossterm::event::KeyCode;
use ratatui::text::Span;

use super::{Choice, Dialog, Menu, MenuItem};
use crate::{
    text::safe,
    tui::{
        action::{self, Action, Entry},
        keymap::Keymap,
        theme,
        widgets::pager::Paragraph,
    },
};

const MOST_APT: usize = 8;
const SIGNS: [(&str, &str); 7] = [
    ("stages", "✓ signed   ○ not signed   ● open CRITICAL   ↻ changed since signing   – pending"),
    ("checklist", "✓ passed   ✗ has findings   ? a question for you   – not run"),
    ("findings", "● CRITICAL   ▲ WARNING   ◦ INFO"),
    ("links", "■ cited   ✓ confirmed   ≈ likely   ~ possible   ! changed since confirmed   ✗ rejected"),
    ("graph", "«» longest chain   !! cycle or wrong order   ◇ no dependency found"),
    ("preview", "↳ why it goes here   ~ its place is a guess   ? not placed   + added   - removed"),
    ("tasks", "✓ done   ◐ partial   ✗ missing   ? cannot tell   * overruled"),
];

/// `apt` are the actions that the screen hints at just now, and `own_help` says where it gives one another meaning.
pub fn keys(keymap: &Keymap, apt: impl Iterator<Item = Action>, own_help: &[(Action, &'static str)]) -> Dialog {
    let row = |lead: &str, text: &'static str| {
        Paragraph::led(Span::styled(safe::pad(lead, 11), theme::KEY), vec![text.into()])
    };
    let key = |entry: &Entry| {
        let help = own_help.iter().find(|(action, _)| *action == entry.action).map_or(entry.help, |(_, help)| help);
        row(&keymap.labels(entry.action).collect::<Vec<_>>().join(" "), help)
    };
    let here = apt.take(MOST_APT).filter_map(|action| action::entries().find(|entry| entry.action == action));
    let first = [("Here", here.map(key).collect()), ("Signs", SIGNS.map(|(place, signs)| row(place, signs)).into())];
    let groups = action::GROUPS.iter().map(|(title, entries)| (*title, entries.iter().map(key).collect()));
    let titled = |(title, rows): (&'static str, Vec<Paragraph>)| {
        [vec![Span::styled(title, theme::heading(2)).into()], rows].concat()
    };
    let groups: Vec<_> = first.into_iter().chain(groups).map(titled).collect();
    let dialog = Dialog::new("Keys", groups.join(&Paragraph::default())).wide();
    dialog.answer(KeyCode::Char('/'), "search", Choice::Act(Action::Palette))
}

pub fn palette(keymap: &Keymap) -> Menu {
    let item = |entry: &Entry| MenuItem {
        label: match entry.help.starts_with(&entry.name.replace('-', " ")) {
            true => entry.help.to_owned(),
            false => format!("{}: {}", entry.name, entry.help),
        },
        aside: keymap.labels(entry.action).next().unwrap_or_default(),
        choice: Choice::Act(entry.action),
    };
    Menu::new("Actions", action::entries().filter(|entry| entry.action != Action::Palette).map(item).collect(), 0)
}
