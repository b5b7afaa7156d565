//! One line of a document, and where its own words begin.

use super::{LineKind, blocks, words};

#[derive(Debug, Clone, Copy)]
pub struct Line<'a> {
    pub number: usize,
    pub text: &'a str,
    pub kind: LineKind,
    /// Known for the lines that [`super::written`] keeps.
    pub(super) opening: Option<Opening>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Marker {
    None,
    Plain,
    Checkbox,
}

/// What a line has before its words.
#[derive(Debug, Clone, Copy)]
pub(super) struct Opening {
    marker: Marker,
    content_start: u32,
    content_end: u32,
}

impl Opening {
    pub fn of(text: &str) -> Self {
        let (marker, content) = marker_and_content(text);
        let marker = if text.trim_ascii_start().starts_with('>') { Marker::None } else { marker };
        let start = content.as_ptr().addr() - text.as_ptr().addr();
        Self { marker, content_start: start as u32, content_end: (start + content.len()) as u32 }
    }
}

impl<'a> Line<'a> {
    /// The same line in other words.
    pub fn with_text(self, text: &str) -> Line<'_> {
        Line { number: self.number, text, kind: self.kind, opening: None }
    }

    fn opening(self) -> Opening {
        self.opening.unwrap_or_else(|| Opening::of(self.text))
    }

    pub fn starts_list_item(self) -> bool {
        self.opening().marker != Marker::None
    }

    pub fn has_checkbox(self) -> bool {
        self.opening().marker == Marker::Checkbox
    }

    /// See [`content`].
    #[inline]
    pub fn content(self) -> &'a str {
        let opening = self.opening();
        &self.text[opening.content_start as usize..opening.content_end as usize]
    }

    /// See [`lead`].
    pub fn lead(self) -> &'a str {
        self.content().trim_start_matches(EMPHASIS)
    }

    /// [`Self::lead`], also without the `#` marks of a heading.
    #[inline]
    pub fn words(self) -> &'a str {
        if self.text.starts_with('#') { lead(self.text.trim_start_matches('#')) } else { self.lead() }
    }
}

const EMPHASIS: [char; 2] = ['*', '_'];

/// The line without its quotation mark, list marker and checkbox.
pub fn content(line: &str) -> &str {
    marker_and_content(line).1
}

#[inline]
fn marker_and_content(line: &str) -> (Marker, &str) {
    let line = line.trim_start_matches(['>', ' ', '\t']);
    let (marker, rest) = match blocks::after_marker(line) {
        None => (Marker::None, line),
        Some(rest) => blocks::after_box(rest).map_or((Marker::Plain, rest), |rest| (Marker::Checkbox, rest)),
    };
    (marker, words::trim(rest))
}

/// [`content`], without the emphasis that it starts with.
pub fn lead(line: &str) -> &str {
    content(line).trim_start_matches(EMPHASIS)
}

#[cfg(test)]
mod tests {
    use crate::text::Document;

    #[test]
    fn a_line_opens_the_same_way_as_prose_and_as_any_line() {
        let text = "## *Step* 1\n\n  - [x] **Boil** it  \n> 2. quoted\n-\n```\n- [ ] code\n```\n";
        let document = Document::new("a.md".into(), text.into());
        let read =
            |line: super::Line| (line.number, line.words().to_owned(), line.starts_list_item(), line.has_checkbox());
        let prose: Vec<_> = document.prose(document.body()).map(read).collect();
        let expected = [(1, "Step* 1", false, false), (3, "Boil** it", true, true), (5, "", true, false)];
        assert_eq!(prose, expected.map(|(number, words, listed, boxed)| (number, words.to_owned(), listed, boxed)));
        let all: Vec<_> = document.lines(document.body()).map(read).collect();
        assert!(prose.iter().all(|line| all.contains(line)));
        assert_eq!(all[3].1, "quoted");
        assert_eq!(all[6], (7, "code".to_owned(), true, true));
    }
}
