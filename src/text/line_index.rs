//! Where each line of a text starts.

use std::ops::Range;

use super::{Lines, Phrases};

/// In bytes. Few documents have shorter lines on average.
const USUAL_LINE: usize = 32;
const ODD_SPACES: [&str; 3] = ["\u{a0}", "\u{202f}", "\u{2007}"];

#[derive(Debug)]
pub(super) struct LineIndex {
    /// The text with look-alike spaces made plain, if it has any.
    plain: Option<String>,
    starts: Vec<u32>,
}

impl LineIndex {
    pub fn of(text: &str) -> Self {
        let plain =
            has_odd_space(text).then(|| ODD_SPACES.iter().fold(text.to_owned(), |text, it| text.replace(it, " ")));
        let text = plain.as_deref().unwrap_or(text);
        let mut starts = Vec::with_capacity(text.len() / USUAL_LINE + 2);
        starts.push(0);
        memchr::memchr_iter(b'\n', text.as_bytes()).for_each(|at| starts.push(at as u32 + 1));
        if !text.is_empty() && !text.ends_with('\n') {
            starts.push(text.len() as u32 + 1);
        }
        Self { plain, starts }
    }

    /// `text` is the one that it was made of.
    pub fn over<'a>(&'a self, text: &'a str) -> LinedText<'a> {
        LinedText { text: self.plain.as_deref().unwrap_or(text), starts: &self.starts }
    }
}

fn has_odd_space(text: &str) -> bool {
    // Each of them starts with one of these two bytes.
    let mut starts = memchr::memchr2_iter(0xc2, 0xe2, text.as_bytes());
    starts.any(|at| ODD_SPACES.iter().any(|space| text[at..].starts_with(space)))
}

/// A text whose lines can be had by their numbers, counted from 1.
#[derive(Clone, Copy)]
pub(super) struct LinedText<'a> {
    pub text: &'a str,
    starts: &'a [u32],
}

impl<'a> LinedText<'a> {
    pub fn count(self) -> usize {
        self.starts.len() - 1
    }

    /// Where a line that is there stands, without its line break.
    pub fn bytes(self, number: usize) -> Range<usize> {
        self.starts[number - 1] as usize..self.starts[number] as usize - 1
    }

    /// The bytes of a line that is there. They are quicker to get than its text.
    #[inline]
    pub fn raw(self, number: usize) -> &'a [u8] {
        &self.text.as_bytes()[self.bytes(number)]
    }

    /// Empty past the end.
    #[inline]
    pub fn line(self, number: usize) -> &'a str {
        if number > self.count() { "" } else { &self.text[self.bytes(number)] }
    }

    /// Those of the lines that are there, without the last line break.
    pub fn slice(self, lines: Lines) -> &'a str {
        let (first, last) = (lines.first.max(1), lines.last.min(self.count()));
        if first > last { "" } else { &self.text[self.bytes(first).start..self.bytes(last).end] }
    }

    /// The numbers of the lines that have one of the phrases. One search of the text is much faster than one a line.
    pub fn lines_with(self, phrases: &Phrases) -> Vec<usize> {
        let (mut numbers, mut next) = (Vec::new(), 0);
        while let Some(offset) = self.text.as_bytes().get(self.starts[next] as usize..).and_then(|it| phrases.find(it))
        {
            let at = self.starts[next] as usize + offset;
            let Some(lines) = self.starts[next..].iter().position(|&start| start as usize > at) else { break };
            next += lines;
            numbers.push(next);
        }
        numbers
    }
}
