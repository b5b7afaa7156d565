//! What the screen asks of a pane.

use ratatui::{buffer::Buffer, layout::Rect};

use super::hints::Hints;
use crate::{
    engine::Current,
    text::{Language, Place},
    tui::{
        action::{Action, Motion},
        keymap::Keymap,
    },
};

/// What it takes to put things into words: the live keys, and the language.
#[derive(Clone, Copy)]
pub struct Speech<'a> {
    pub keymap: &'a Keymap,
    pub language: Language,
}

/// What a pane is drawn from, besides its own state.
pub struct Scene<'a> {
    pub current: &'a Current,
    /// The result that belongs to the unit on screen; where there is none, that unit.
    pub result: &'a Current,
    pub speech: Speech<'a>,
    /// What was searched for, in lower case.
    pub query: &'a str,
    pub is_focused: bool,
}

#[derive(Clone, Copy)]
pub struct Click {
    pub x: u16,
    pub y: u16,
    /// Counted from the first row inside the pane's frame.
    pub row: usize,
}

/// A pane owns its cursor and its scrolling. It never moves another pane: it reports its selection, and the desk has
/// the others follow.
pub trait Pane {
    /// `area` includes the frame.
    fn draw(&mut self, buffer: &mut Buffer, area: Rect, scene: &Scene);

    fn go(&mut self, motion: Motion, current: &Current);

    fn click(&mut self, _: Click, _: &Current) {}

    /// Moves the view, for a cursor that the wheel is about to move as far.
    fn roll(&mut self, _: Motion, _lines: usize) {}

    /// The place in the documents that its cursor stands for.
    fn selection(&self, _: &Current) -> Option<Place> {
        None
    }

    /// Another pane has selected this place.
    fn follow(&mut self, _: &Place, _: &Current) {}

    fn hints(&self, _: &Current, hints: &mut Hints) {
        hints.add(&[(Action::Close, "close")]);
    }

    /// A pane with nothing to say shrinks to one line.
    fn is_empty(&self) -> bool {
        false
    }

    /// The rows that it can fill, borders included.
    fn wanted_rows(&self, _width: usize, _is_focused: bool) -> usize {
        usize::MAX
    }
}
