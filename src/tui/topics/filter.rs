//! Which topics the list shows.

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::text::Span;

use crate::{
    text::safe,
    tui::{input, keymap::Key, overlays::fuzzy, theme, widgets::Spans},
    workspace::{Inbox, Need},
};

#[derive(Default)]
pub struct Filter {
    /// `Some` while a name is being typed.
    pub query: Option<String>,
    pub need: Option<Need>,
    pub only_needing_work: bool,
}

impl Filter {
    pub fn is_set(&self) -> bool {
        self.query.is_some() || self.need.is_some() || self.only_needing_work
    }

    /// Matches of a name stand in the order of their fit, and so in no groups.
    pub fn keeps_groups(&self) -> bool {
        self.query.as_ref().is_none_or(String::is_empty)
    }

    /// True if it took the key.
    pub fn type_key(&mut self, event: KeyEvent) -> bool {
        match (event.code, &mut self.query) {
            (KeyCode::Char(c), Some(query)) if Key::from(event).is_plain() => query.push(c),
            (KeyCode::Backspace, Some(query)) => {
                if !input::erase_last(query) {
                    self.query = None;
                }
            }
            _ => return false,
        }
        true
    }

    /// After the last group come all of them again.
    pub fn next_group(&mut self) {
        self.need = Need::ALL.into_iter().find(|&need| Some(need) > self.need);
    }

    /// The positions of the entries that pass, in the order in which they are shown.
    pub fn apply(&self, inbox: &Inbox) -> Vec<usize> {
        let (entries, mut order) = (inbox.entries(), inbox.order());
        order.retain(|&at| self.need.is_none_or(|need| entries[at].need() == need));
        order.retain(|&at| !self.only_needing_work || entries[at].needs_work());
        match &self.query {
            Some(query) => {
                fuzzy(query, order.iter().map(|&at| entries[at].name())).iter().map(|&at| order[at]).collect()
            }
            None => order,
        }
    }

    pub fn label(&self) -> Spans {
        let states = [self.need.map(Need::title), self.only_needing_work.then_some("Needs work")];
        let mut spans: Spans =
            states.iter().flatten().map(|it| Span::styled(format!("[{it}] "), theme::DOUBT)).collect();
        if let Some(query) = &self.query {
            let typed = Span::raw(safe::visible(query).into_owned());
            spans.extend([Span::styled("/", theme::KEY), typed, Span::styled(" ", theme::CARET)]);
        }
        spans
    }
}
