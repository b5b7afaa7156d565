//! The lines of a body that are neither blank nor code. A dozen readers and rules go through them, so what each of those
//! needs first is worked out once.

use std::ops::Range;

use super::{Line, LineKind, Lines, lexicon, line::Opening, line_index::LinedText};

#[derive(Debug, Default)]
pub(super) struct WrittenLines {
    all: Vec<Written>,
    /// For each line's number, how many of them stand above it.
    above: Vec<u32>,
}

#[derive(Debug)]
pub(super) struct Written {
    number: u32,
    bytes: Range<u32>,
    opening: Option<Opening>,
    pub kind: LineKind,
    /// The [`lexicon::initial`] of its words.
    pub initial: u8,
}

impl WrittenLines {
    pub fn of(text: LinedText, kinds: &[LineKind]) -> Self {
        let is_written = |kind| !matches!(kind, LineKind::Frontmatter | LineKind::Blank | LineKind::Code);
        let count = kinds.iter().filter(|&&kind| is_written(kind)).count();
        let (mut all, mut above) = (Vec::with_capacity(count), Vec::with_capacity(kinds.len() + 1));
        above.push(0);
        for (number, &kind) in (1..).zip(kinds) {
            above.push(all.len() as u32);
            if is_written(kind) {
                all.push(Written::of(text, number, kind));
            }
        }
        Self { all, above }
    }

    pub fn within(&self, lines: Lines) -> &[Written] {
        let above = |number: usize| self.above.get(number).map_or(self.all.len(), |&count| count as usize);
        self.all.get(above(lines.first)..above(lines.last.saturating_add(1))).unwrap_or_default()
    }
}

impl Written {
    fn of(text: LinedText, number: usize, kind: LineKind) -> Self {
        let (bytes, text) = (text.bytes(number), text.line(number));
        let opening = (kind != LineKind::FenceMarker).then(|| Opening::of(text));
        let initial = opening.map_or(0, |_| lexicon::initial(Line { number, text, kind, opening }.words()));
        Self { number: number as u32, bytes: bytes.start as u32..bytes.end as u32, opening, kind, initial }
    }

    #[inline]
    pub fn line<'a>(&self, text: LinedText<'a>) -> Line<'a> {
        let text = &text.text[self.bytes.start as usize..self.bytes.end as usize];
        Line { number: self.number as usize, text, kind: self.kind, opening: self.opening }
    }
}
