//! Another document, beside the one under review.

use ratatui::{buffer::Buffer, layout::Rect};

use super::{
    artifact::Viewer,
    pane::{Click, Pane, Scene},
};
use crate::{engine::Current, text::Place, tui::action::Motion};

pub struct SplitPane {
    pub viewer: Viewer,
    /// The reviewer asked for it, and it is not just showing a piece of evidence.
    pub is_pinned: bool,
}

impl Pane for SplitPane {
    fn draw(&mut self, buffer: &mut Buffer, area: Rect, scene: &Scene) {
        self.viewer.draw_as("Beside", if self.is_pinned { "upstream" } else { "evidence" }, buffer, area, scene);
    }

    fn go(&mut self, motion: Motion, current: &Current) {
        self.viewer.go(motion, current);
    }

    fn click(&mut self, click: Click, current: &Current) {
        self.viewer.click(click, current);
    }

    fn roll(&mut self, motion: Motion, lines: usize) {
        self.viewer.roll(motion, lines);
    }

    fn selection(&self, current: &Current) -> Option<Place> {
        self.viewer.selection(current)
    }
}
