//! What opens over a screen and takes the keys: a prompt, a menu or a dialog.

mod dialog;
pub mod help;
mod menu;
mod prompt;

use crossterm::event::KeyEvent;
use ratatui::{
    buffer::Buffer,
    layout::Rect,
    widgets::{Clear, Widget},
};

use super::{action::Action, keymap::Keymap, widgets};
use crate::{
    agents::{Agent, Outcome},
    engine::Repair,
    model::TaskStatus,
    review::{Decision, FindingKey},
    source::Lookup,
    text::{FilePath, Place, safe},
};

pub use dialog::Dialog;
pub use menu::{Menu, MenuItem, fuzzy};
pub use prompt::{Draft, Prompt, Purpose};
/// Where to go from a topic.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Leave {
    Quit,
    ToTopics,
    /// The next one in the list that needs the reviewer.
    ToNextTopic,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unsaved {
    Save,
    KeepForLater,
    Discard,
}

/// What was picked from a menu or confirmed in a dialog.
#[derive(Debug, Clone)]
pub enum Choice {
    Act(Action),
    Jump(Place),
    LookUp(Lookup),
    Decide(Vec<(FindingKey, Decision)>),
    /// One phase, or the whole stage.
    Sign(Option<usize>),
    /// Instead of signing.
    LookFirst,
    Restore,
    ForgetRemoved,
    Merge,
    Send(Outcome),
    Advisor(Agent),
    Base(Option<String>),
    /// Opens the menu for a result's last commit.
    PickEnd,
    End(Option<String>),
    /// For these tasks; `None` goes back to what git shows.
    Status(Vec<String>, Option<TaskStatus>),
    Attach {
        task: String,
        hunk: (FilePath, usize),
    },
    /// The repair that was confirmed, if it was, and those still to be shown.
    Repair(Option<Repair>, Vec<Repair>),
    Leave(Leave, Unsaved),
}

pub enum Reply {
    Stay,
    Cancel,
    Chosen(Choice),
    Submitted(Box<Draft>),
}

pub enum Overlay {
    Prompt(Box<Prompt>),
    Menu(Box<Menu>),
    Dialog(Dialog),
}

impl Overlay {
    pub fn key(&mut self, event: KeyEvent, keymap: &Keymap) -> Reply {
        match self {
            Self::Prompt(prompt) => prompt.key(event),
            Self::Menu(menu) => menu.key(event),
            Self::Dialog(dialog) => dialog.key(event, keymap),
        }
    }

    pub fn paste(&mut self, text: &str) {
        match self {
            Self::Prompt(prompt) => prompt.paste(text),
            Self::Menu(menu) => menu.paste(text),
            Self::Dialog(_) => {}
        }
    }

    pub fn draw(&mut self, buffer: &mut Buffer, screen: Rect) {
        match self {
            Self::Prompt(prompt) => prompt.draw(buffer, screen),
            Self::Menu(menu) => menu.draw(buffer, screen),
            Self::Dialog(dialog) => dialog.draw(buffer, screen),
        }
    }
}

#[derive(Clone, Copy)]
enum Position {
    Middle,
    /// Where it hides least of what is being written about.
    Bottom,
}

/// Clears a frame of at most this size, and returns its inside.
fn window(buffer: &mut Buffer, screen: Rect, (width, height): (usize, usize), title: &str, position: Position) -> Rect {
    let (width, height) = (width.min(screen.width.into()) as u16, height.min(screen.height.into()) as u16);
    let above = match position {
        Position::Middle => (screen.height - height) / 3,
        Position::Bottom => screen.height - height,
    };
    let area = Rect::new(screen.x + (screen.width - width) / 2, screen.y + above, width, height);
    // A wide character that starts just left of the frame would reach into it.
    Clear.render(Rect { x: area.x.saturating_sub(1), width: area.width + 2, ..area }.intersection(screen), buffer);
    widgets::frame(buffer, area, &safe::fit(title, usize::from(width).saturating_sub(4)), "", true)
}
