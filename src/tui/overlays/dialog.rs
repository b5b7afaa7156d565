//! Text that scrolls, with keys that answer it.

use crossterm::event::{KeyCode, KeyEvent};
use ratatui::{buffer::Buffer, layout::Rect};

use super::{Choice, Position, Reply, window};
use crate::tui::{
    action::{Action, Motion},
    keymap::{Key, Keymap},
    widgets::{
        self,
        pager::{Pager, Paragraph},
    },
};

pub struct Dialog {
    title: String,
    pub pager: Pager,
    width: usize,
    answers: Vec<(KeyCode, &'static str, Choice)>,
}

impl Dialog {
    pub fn new(title: impl Into<String>, paragraphs: Vec<Paragraph>) -> Self {
        Self { title: title.into(), pager: Pager::new(paragraphs), width: 76, answers: Vec::new() }
    }

    pub fn wide(self) -> Self {
        Self { width: 110, ..self }
    }

    pub fn answer(mut self, key: KeyCode, label: &'static str, choice: Choice) -> Self {
        self.answers.push((key, label, choice));
        self
    }

    pub(super) fn key(&mut self, event: KeyEvent, keymap: &Keymap) -> Reply {
        let key = Key::from(event);
        if let Some((.., choice)) = self.answers.iter().find(|(own, ..)| key.is_plain() && *own == key.latin().code) {
            return Reply::Chosen(choice.clone());
        }
        match keymap.action(key) {
            Some(Action::Move(motion)) => self.pager.scroll(motion),
            Some(Action::NextDecision) => self.pager.scroll(Motion::PageDown),
            Some(Action::Close | Action::Quit | Action::Help) => return Reply::Cancel,
            Some(Action::Open) if self.answers.is_empty() => return Reply::Cancel,
            _ if key.code == KeyCode::Esc => return Reply::Cancel,
            _ => {}
        }
        Reply::Stay
    }

    pub(super) fn draw(&mut self, buffer: &mut Buffer, screen: Rect) {
        let width = self.width.min(screen.width.into());
        let height = self.pager.height(width.saturating_sub(4)) + 2;
        let inner = window(buffer, screen, (width, height), &self.title, Position::Middle);
        self.pager.draw(buffer, inner);
        let name = |key: &KeyCode| if *key == KeyCode::Enter { "Enter".to_owned() } else { key.to_string() };
        let answers = self.answers.iter().map(|(key, label, _)| (name(key), *label));
        let back = ("Esc".to_owned(), if self.answers.is_empty() { "close" } else { "back" });
        let scroll =
            (height > usize::from(screen.height) && self.answers.len() < 2).then(|| ("↑ ↓".to_owned(), "scroll"));
        widgets::footnote(buffer, inner, widgets::keys(scroll.into_iter().chain(answers).chain([back])));
    }
}
