//! The number of a chunk.

use std::fmt;

use crate::text::FilePath;

/// A chunk's number: `3` of `03-holds.md`, `3a` of `03a-queue.md`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Id {
    pub number: u16,
    pub letter: Option<char>,
}

impl Id {
    /// A date is too long to be one.
    pub fn of_file(path: &FilePath) -> Option<Self> {
        let (tag, _) = path.name().split_once('-').filter(|_| path.is_markdown())?;
        Self::read(tag).filter(|_| tag.bytes().filter(u8::is_ascii_digit).count() >= 2)
    }

    pub fn read(text: &str) -> Option<Self> {
        let letter = text.chars().next_back().filter(char::is_ascii_lowercase);
        let digits = &text[..text.len() - usize::from(letter.is_some())];
        let is_number = digits.len() <= 3 && digits.bytes().all(|byte| byte.is_ascii_digit());
        Some(Self { number: digits.parse().ok().filter(|_| is_number)?, letter })
    }
}

impl fmt::Display for Id {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}", self.number)?;
        self.letter.map_or(Ok(()), |letter| write!(out, "{letter}"))
    }
}
