//! Paragraphs that wrap to whatever width they are given, and scroll.

use ratatui::{
    buffer::Buffer,
    layout::Rect,
    text::{Line, Span},
};

use super::{Spans, keep_in_view, put, wrap_hanging};
use crate::tui::action::Motion;

#[derive(Debug, Clone, Default)]
pub struct Paragraph {
    /// Its later lines are indented by as much.
    pub lead: Spans,
    pub text: Spans,
}

impl Paragraph {
    pub fn new(text: Spans) -> Self {
        Self { lead: Vec::new(), text }
    }

    pub fn led(lead: Span<'static>, text: Spans) -> Self {
        Self { lead: vec![lead], text }
    }

    pub fn lines(&self, width: usize) -> Vec<Line<'static>> {
        wrap_hanging(self.lead.clone(), Span::raw(""), &self.text, width)
    }
}

impl From<Span<'static>> for Paragraph {
    fn from(span: Span<'static>) -> Self {
        Self::new(vec![span])
    }
}

#[derive(Debug, Default)]
pub struct Pager {
    paragraphs: Vec<Paragraph>,
    /// As last wrapped: the width, the lines, and the line on which each paragraph starts.
    wrapped: (usize, Vec<Line<'static>>, Vec<usize>),
    top: usize,
    page: usize,
    wanted: Option<usize>,
}

impl Pager {
    pub fn new(paragraphs: Vec<Paragraph>) -> Self {
        Self { paragraphs, ..Self::default() }
    }

    /// Other paragraphs, scrolled as far as these were.
    pub fn replace(&mut self, paragraphs: Vec<Paragraph>) {
        *self = Self { top: self.top, ..Self::new(paragraphs) };
    }

    pub fn height(&mut self, width: usize) -> usize {
        if self.wrapped.0 != width {
            let (mut lines, mut starts) = (Vec::new(), Vec::new());
            for paragraph in &self.paragraphs {
                starts.push(lines.len());
                lines.extend(paragraph.lines(width));
            }
            self.wrapped = (width, lines, starts);
        }
        self.wrapped.1.len()
    }

    /// Brings a paragraph to the top at the next drawing.
    pub fn show(&mut self, paragraph: usize) {
        self.wanted = Some(paragraph);
    }

    pub fn scroll(&mut self, motion: Motion) {
        self.top = motion.in_list(self.top, self.wrapped.1.len().saturating_sub(self.page) + 1, self.page);
    }

    pub fn has_more_below(&self) -> bool {
        self.top + self.page < self.wrapped.1.len()
    }

    /// False if the end is in view.
    pub fn turn_screen(&mut self) -> bool {
        let has_more = self.has_more_below();
        self.top = (self.top + self.page.max(2) - 1).min(self.wrapped.1.len().saturating_sub(self.page));
        has_more
    }

    /// `inner` is the inside of a frame.
    pub fn draw(&mut self, buffer: &mut Buffer, inner: Rect) {
        let area = super::padded(inner);
        let length = self.height(area.width.into());
        self.page = area.height.into();
        self.top = self.wanted.take().and_then(|at| self.wrapped.2.get(at).copied()).unwrap_or(self.top);
        let middle = self.top + self.page / 2;
        keep_in_view(&mut self.top, middle, length, self.page);
        put(buffer, area, self.wrapped.1.iter().skip(self.top).cloned());
        super::scroll_mark(buffer, inner, self.top, self.page, length);
    }
}
