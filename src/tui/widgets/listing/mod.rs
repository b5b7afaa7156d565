//! Rows of code and of words about it, with a cursor and a selection. Only what shows is highlighted.

mod draw;

use std::ops::RangeInclusive;

use super::{highlight::Highlighted, pager::Paragraph};
use crate::{
    text::{FilePath, Place},
    tui::action::Motion,
};

/// Code is highlighted in passages of about this many lines, so that the middle of a long file need not wait for its top.
const PASSAGE: usize = 200;

/// What a line of code is to the change that is shown.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    /// It is no part of a diff.
    None,
    Kept,
    Added,
    Removed,
    Unplaced,
}

impl Sign {
    pub fn mark(self) -> &'static str {
        ["", "  ", "+ ", "- ", "? "][self as usize]
    }
}

pub struct Code {
    pub text: String,
    pub sign: Sign,
    pub number: Option<usize>,
    /// Where it stands in its file, or would.
    pub file: Option<Place>,
}

enum Content {
    Words(Paragraph),
    Heading(Paragraph),
    Code { passage: usize, index: usize, sign: Sign, number: Option<usize> },
}

pub struct Row {
    content: Content,
    /// The source that it stands for.
    pub file: Option<Place>,
    /// The part of the plan that it comes from.
    pub origin: Option<Place>,
}

impl Row {
    pub fn sign(&self) -> Option<Sign> {
        if let Content::Code { sign, .. } = self.content { Some(sign) } else { None }
    }

    pub fn is_heading(&self) -> bool {
        matches!(self.content, Content::Heading(_))
    }
}

struct Passage {
    language: String,
    lines: Vec<String>,
    colours: Option<Highlighted>,
}

#[derive(Default)]
pub struct Listing {
    rows: Vec<Row>,
    passages: Vec<Passage>,
    /// Of the widest line number.
    digits: usize,
    cursor: usize,
    top: usize,
    /// Where a selection began.
    anchor: Option<usize>,
    /// The rows that a jump has led to.
    spotlight: Option<RangeInclusive<usize>>,
    has_jumped: bool,
    /// The row on each line of the pane as last drawn.
    drawn: Vec<usize>,
    /// The first row that did not show whole.
    hidden_from: Option<usize>,
}

/// The word that the highlighter knows a file's language by.
pub fn language_of(path: &FilePath) -> &str {
    path.name().rsplit('.').next().unwrap_or_default()
}

impl Listing {
    pub fn add_words(&mut self, words: impl Into<Paragraph>, file: Option<Place>) {
        self.rows.push(Row { content: Content::Words(words.into()), file, origin: None });
    }

    /// `{` and `}` stop at it.
    pub fn add_heading(&mut self, words: impl Into<Paragraph>, file: Option<Place>) {
        self.rows.push(Row { content: Content::Heading(words.into()), file, origin: None });
    }

    pub fn add_gap(&mut self) {
        if !self.rows.is_empty() {
            self.add_words(Paragraph::default(), None);
        }
    }

    pub fn add_code(&mut self, language: &str, lines: impl IntoIterator<Item = Code>) {
        let mut passage = Vec::<String>::new();
        for Code { text, sign, number, file } in lines {
            // An outermost line after a blank one is seldom inside a string or a comment.
            let is_fresh_start = passage.last().is_some_and(String::is_empty) && text.starts_with(char::is_alphabetic);
            if passage.len() >= if is_fresh_start { PASSAGE } else { 4 * PASSAGE } {
                self.add_passage(language, std::mem::take(&mut passage));
            }
            self.digits = self.digits.max(number.map_or(0, |number| number.max(10).ilog10() as usize + 1));
            let content = Content::Code { passage: self.passages.len(), index: passage.len(), sign, number };
            self.rows.push(Row { content, file, origin: None });
            passage.push(text);
        }
        self.add_passage(language, passage);
    }

    fn add_passage(&mut self, language: &str, lines: Vec<String>) {
        self.passages.push(Passage { language: language.to_owned(), lines, colours: None });
    }

    /// Says where in the plan the rows from `first` on come from.
    pub fn set_origin(&mut self, first: usize, origin: &Place) {
        self.rows[first..].iter_mut().for_each(|row| row.origin = Some(origin.clone()));
    }

    pub fn rows(&self) -> &[Row] {
        &self.rows
    }

    pub fn cursor(&self) -> usize {
        self.cursor
    }

    pub fn row(&self) -> Option<&Row> {
        self.rows.get(self.cursor)
    }

    pub fn code_of(&self, row: &Row) -> Option<&str> {
        let Content::Code { passage, index, .. } = row.content else { return None };
        Some(&self.passages[passage].lines[index])
    }

    fn selected_range(&self) -> RangeInclusive<usize> {
        let other = self.anchor.unwrap_or(self.cursor);
        self.cursor.min(other)..=self.cursor.max(other)
    }

    /// The selected rows, or the cursor's.
    pub fn selected(&self) -> &[Row] {
        self.rows.get(self.selected_range()).unwrap_or_default()
    }

    pub fn toggle_selection(&mut self) {
        self.anchor = self.anchor.is_none().then_some(self.cursor);
    }

    /// True if there was one.
    pub fn clear_selection(&mut self) -> bool {
        self.anchor.take().is_some()
    }

    pub fn is_selecting(&self) -> bool {
        self.anchor.is_some()
    }

    /// Marks these rows, and shows them with some of what precedes them.
    pub fn jump_to(&mut self, rows: RangeInclusive<usize>) {
        self.move_to(*rows.start());
        (self.spotlight, self.has_jumped) = (Some(rows), true);
    }

    pub fn move_to(&mut self, row: usize) {
        self.cursor = row.min(self.rows.len().saturating_sub(1));
    }

    pub fn start_at(&mut self, row: usize) {
        (self.cursor, self.top) = (row, row);
    }

    /// Takes over the place of the listing that it replaces.
    pub fn resume(&mut self, earlier: &Self) {
        let last = self.rows.len().saturating_sub(1);
        (self.cursor, self.top, self.has_jumped) = (earlier.cursor.min(last), earlier.top.min(last), false);
    }

    pub fn go(&mut self, motion: Motion) {
        let stop = match motion {
            Motion::NextHeading => (self.cursor + 1..self.rows.len()).find(|&row| self.is_stop(row)),
            Motion::PreviousHeading => (0..self.cursor).rfind(|&row| self.is_stop(row)),
            _ => return self.cursor = motion.in_list(self.cursor, self.rows.len(), self.drawn.len()),
        };
        stop.into_iter().for_each(|row| self.start_at(row));
    }

    /// A heading; or, in a whole file, an outermost line after a blank one.
    fn is_stop(&self, row: usize) -> bool {
        let code = self.code_of(&self.rows[row]).filter(|_| self.rows[row].sign() == Some(Sign::None));
        let follows_blank = row > 0 && self.code_of(&self.rows[row - 1]).is_some_and(|above| above.trim().is_empty());
        self.rows[row].is_heading() || follows_blank && code.is_some_and(|code| code.starts_with(|c: char| c > ' '))
    }

    pub fn click(&mut self, line: usize) {
        self.cursor = self.drawn.get(line).copied().unwrap_or(self.cursor);
    }

    pub fn has_more_below(&self) -> bool {
        self.hidden_from.is_some()
    }

    /// Brings up what follows the last row.
    pub fn turn_screen(&mut self) {
        if let Some(row) = self.hidden_from.take() {
            self.start_at(row);
        }
    }

    /// Goes to the next or previous row that has `query`, which is in lower case. Gives its rank, and how many have it.
    pub fn find(&mut self, query: &str, forward: bool) -> Option<(usize, usize)> {
        let found: Vec<usize> =
            (0..self.rows.len()).filter(|&row| self.text(row).to_lowercase().contains(query)).collect();
        let rank = match forward {
            true => found.iter().position(|&row| row > self.cursor).unwrap_or(0),
            false => found.iter().rposition(|&row| row < self.cursor).unwrap_or(found.len().saturating_sub(1)),
        };
        let row = *found.get(rank)?;
        self.jump_to(row..=row);
        Some((rank + 1, found.len()))
    }

    fn text(&self, row: usize) -> String {
        match &self.rows[row].content {
            Content::Words(words) | Content::Heading(words) => words.text.iter().map(|span| &*span.content).collect(),
            Content::Code { passage, index, .. } => self.passages[*passage].lines[*index].clone(),
        }
    }
}
