//! Where each line of a text starts.

use std::ops::Range;

use wide::u8x16;

use super::Lines;

/// In bytes. Few documents have shorter lines on average.
const USUAL_LINE: usize = 32;
const BLOCK: usize = 64;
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
        let (blocks, rest) = text.as_bytes().as_chunks();
        let mut last = [0; BLOCK];
        last[..rest.len()].copy_from_slice(rest);
        for (offset, block) in (0..).step_by(BLOCK).zip(blocks.iter().chain([&last])) {
            let mut breaks = line_breaks(block);
            while breaks != 0 {
                starts.push(offset + breaks.trailing_zeros() + 1);
                breaks &= breaks - 1;
            }
        }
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

/// A bit for each byte. Lines are short, and a search that starts anew for each takes twice as long.
fn line_breaks(block: &[u8; BLOCK]) -> u64 {
    let bits = |&part: &[u8; 16]| u64::from(u8x16::from_array(part).simd_eq(u8x16::splat(b'\n')).to_bitmask());
    block.as_chunks().0.iter().rfold(0, |all, part| all << 16 | bits(part))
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

    /// The numbers of the lines in which `search` finds something. It gets each run of lines as one text, which is much
    /// faster than a line at a time, and gives offsets in their order.
    pub fn search<Offsets: IntoIterator<Item = usize>>(
        self,
        runs: impl IntoIterator<Item = Lines>,
        search: impl Fn(&'a str) -> Offsets,
    ) -> Vec<usize> {
        let mut numbers = Vec::new();
        for run in runs.into_iter().filter(|run| run.first <= run.last) {
            let (start, mut number) = (self.bytes(run.first).start, run.first);
            for offset in search(self.slice(run)) {
                number += self.starts[number..].iter().take_while(|&&next| next as usize <= start + offset).count();
                numbers.extend((numbers.last() != Some(&number)).then_some(number));
            }
        }
        numbers
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_are_found_wherever_their_breaks_fall_in_a_block() {
        for length in 0..=2 * BLOCK + 1 {
            let line = "x".repeat(length);
            for text in [format!("{line}\n"), format!("{line}\n\nя{line}"), "\n".repeat(length)] {
                let index = LineIndex::of(&text);
                let lined = index.over(&text);
                let found: Vec<&str> = (1..=lined.count()).map(|number| lined.line(number)).collect();
                assert_eq!(found, text.lines().collect::<Vec<_>>());
            }
        }
    }
}
