//! A list to pick from, narrowed by typing.

use std::{sync::Arc, time::Duration};

use crossterm::event::{KeyCode, KeyEvent};
use nucleo_matcher::{
    Config, Matcher, Utf32Str,
    pattern::{CaseMatching, Normalization, Pattern},
};
use ratatui::{
    buffer::Buffer,
    layout::Rect,
    text::{Line, Span},
};

use super::{Choice, Position, Reply, window};
use crate::{
    text::safe,
    tui::{action::Motion, background::Job, keymap::Key, theme, widgets},
};

const ROWS: usize = 20;

/// The positions of the texts that a query matches, best first, and otherwise in their order.
pub fn fuzzy<'a>(query: &str, texts: impl Iterator<Item = &'a str>) -> Vec<usize> {
    let pattern = Pattern::parse(query, CaseMatching::Ignore, Normalization::Smart);
    let mut config = Config::DEFAULT;
    config.prefer_prefix = true;
    let (mut matcher, mut scratch) = (Matcher::new(config), Vec::new());
    let score = |(at, text)| Some((at, pattern.score(Utf32Str::new(text, &mut scratch), &mut matcher)?));
    let mut found: Vec<(usize, u32)> = texts.enumerate().filter_map(score).collect();
    found.sort_by_key(|&(_, score)| std::cmp::Reverse(score));
    found.into_iter().map(|(at, _)| at).collect()
}

pub struct MenuItem {
    pub label: String,
    /// At the right edge: a key, a line number.
    pub aside: String,
    pub choice: Choice,
}

/// The items for a query, best first.
pub type Find = Arc<dyn Fn(&str) -> Vec<MenuItem> + Send + Sync>;

/// For a list that is too long to be narrowed between a key and its frame.
struct Finder {
    find: Find,
    /// The query that is being looked for, and the search for it.
    running: Option<(String, Job<Vec<MenuItem>>)>,
}

pub struct Menu {
    finder: Option<Finder>,
    title: String,
    items: Vec<MenuItem>,
    query: String,
    matching: Vec<usize>,
    cursor: usize,
    top: usize,
    /// Where the rows were last drawn.
    rows: Rect,
}

impl Menu {
    pub fn new(title: impl Into<String>, items: Vec<MenuItem>, cursor: usize) -> Self {
        Self {
            finder: None,
            title: title.into(),
            matching: (0..items.len()).collect(),
            items,
            query: String::new(),
            cursor,
            top: 0,
            rows: Rect::default(),
        }
    }

    /// Its items are paths, which `find` looks for in the background.
    pub fn of_paths(title: &str, find: Find) -> Self {
        let mut menu = Self { finder: Some(Finder { find, running: None }), ..Self::new(title, Vec::new(), 0) };
        menu.narrow();
        menu
    }

    /// Only one search runs at a time. What was typed meanwhile is looked for when it has ended.
    fn narrow(&mut self) {
        match &mut self.finder {
            None => (self.matching, self.cursor) = (fuzzy(&self.query, self.items.iter().map(|it| &*it.label)), 0),
            Some(Finder { running: Some(_), .. }) => {}
            Some(Finder { find, running }) => {
                let (find, query) = (find.clone(), self.query.clone());
                *running = Some((query.clone(), Job::start(move || find(&query))));
            }
        }
    }

    /// Takes the answer to the query, if it comes in time.
    fn hear(&mut self, patience: Duration) {
        while let Some(Finder { running, .. }) = &mut self.finder
            && let Some(items) = running.as_ref().and_then(|(_, job)| job.answer_within(patience))
        {
            (self.matching, self.cursor, self.items) = ((0..items.len()).collect(), 0, items);
            if running.take().is_some_and(|(query, _)| query != self.query) {
                self.narrow();
            }
        }
    }

    pub fn go(&mut self, motion: Motion) {
        self.cursor = motion.in_list(self.cursor, self.matching.len(), ROWS);
    }

    /// What a click picks.
    pub fn choice_at(&self, x: u16, y: u16) -> Option<Choice> {
        let row = self.rows.contains((x, y).into()).then(|| self.top + usize::from(y - self.rows.y))?;
        Some(self.items[*self.matching.get(row)?].choice.clone())
    }

    pub(super) fn key(&mut self, event: KeyEvent) -> Reply {
        let key = Key::from(event);
        match key.code {
            KeyCode::Esc => return Reply::Cancel,
            _ if key.is_control('c') => return Reply::Cancel,
            KeyCode::Enter => {
                // It picks from the answer to all that was typed, however fast that was.
                self.hear(Duration::MAX);
                return self
                    .matching
                    .get(self.cursor)
                    .map_or(Reply::Stay, |&at| Reply::Chosen(self.items[at].choice.clone()));
            }
            KeyCode::Down | KeyCode::Tab => self.go(Motion::Down),
            KeyCode::Up | KeyCode::BackTab => self.go(Motion::Up),
            KeyCode::PageDown => self.go(Motion::PageDown),
            KeyCode::PageUp => self.go(Motion::PageUp),
            _ if key.is_control('n') => self.go(Motion::Down),
            _ if key.is_control('p') => self.go(Motion::Up),
            KeyCode::Backspace => {
                crate::tui::input::erase_last(&mut self.query);
                self.paste("");
            }
            KeyCode::Char(c) if key.is_plain() => self.paste(&c.to_string()),
            _ => {}
        }
        Reply::Stay
    }

    pub(super) fn paste(&mut self, text: &str) {
        self.query.extend(text.chars().filter(|c| !c.is_control()).take(200));
        self.narrow();
    }

    pub(super) fn draw(&mut self, buffer: &mut Buffer, screen: Rect) {
        self.hear(Duration::ZERO);
        let widest = self.items.iter().take(500).map(|it| it.label.chars().count() + it.aside.len()).max().unwrap_or(0);
        let width = (widest.max(self.title.chars().count()) + 8).clamp(44, 100);
        let (width, rows) = if self.finder.is_some() { (100, ROWS) } else { (width, self.items.len().clamp(1, ROWS)) };
        let inner = window(buffer, screen, (width, rows + 4), &self.title, Position::Middle);
        let (head, list) = widgets::split_rows(widgets::padded(inner), 2);
        let (width, page) = (usize::from(list.width), usize::from(list.height));
        let guide = Span::styled(if self.query.is_empty() { " type to narrow" } else { "" }, theme::MUTED);
        let query =
            [Span::styled("› ", theme::KEY), safe::visible(&self.query).into(), Span::styled(" ", theme::CARET), guide];
        widgets::put(buffer, head, [Line::from_iter(query), widgets::rule(width)]);
        self.rows = list;
        widgets::keep_in_view(&mut self.top, self.cursor, self.matching.len(), page);
        let line = |&at: &usize| {
            let MenuItem { label, aside, .. } = &self.items[at];
            let aside = Span::styled(format!(" {}", safe::one_line(aside)), theme::ACCENT);
            let label = &if self.finder.is_some() {
                widgets::path_end(label, width.saturating_sub(aside.width()))
            } else {
                label.clone()
            };
            let indent = label.len() - label.trim_start().len();
            Line::from(vec![
                Span::raw(" ".repeat(indent) + &safe::pad(label, width.saturating_sub(aside.width() + indent))),
                aside,
            ])
        };
        widgets::put(buffer, list, self.matching.iter().skip(self.top).map(line));
        match self.matching.is_empty() {
            true if self.finder.as_ref().is_some_and(|finder| finder.running.is_some()) => {
                widgets::remark(buffer, list, "Looking…")
            }
            true => widgets::put(buffer, list, [Line::styled("Nothing matches.", theme::MUTED)]),
            false => widgets::mark_cursor(buffer, widgets::row_of(list, self.cursor.saturating_sub(self.top)), true),
        }
        widgets::scroll_mark(buffer, Rect { width: list.width + 1, ..list }, self.top, page, self.matching.len());
        widgets::footnote(buffer, inner, widgets::keys([("↑ ↓", "move"), ("Enter", "pick"), ("Esc", "back")]));
    }
}
