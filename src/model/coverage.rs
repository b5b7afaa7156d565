//! A matrix of items, and the links in its cells: cited, suggested, or decided by a reviewer.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::{Citation, Item, suggest};
use crate::text::{Message, Place, hash};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum MatrixKind {
    /// Every row should have a link. Links are suggested, and the reviewer decides on them.
    Coverage,
    /// Links are suggested and decided too, but a row may do without.
    Relation,
    /// Plain facts, such as which task touches which file.
    Facts,
}

/// As a format declares it.
#[derive(Debug, Clone)]
pub struct Matrix {
    /// Such as "requirements × tasks".
    pub title: Message,
    pub kind: MatrixKind,
    pub rows: Vec<Item>,
    pub columns: Vec<Item>,
    /// Those that name no row or no column of this matrix are passed over.
    pub citations: Vec<Citation>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LinkDecision {
    Confirmed,
    Rejected,
}

/// A reviewer's decision on a cell, as it is saved.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct LinkChoice {
    pub row: String,
    pub column: String,
    pub decision: LinkDecision,
    /// Of the two ends' text when it was made.
    pub hash: String,
    pub by: String,
}

impl LinkChoice {
    pub fn hash_of_ends(row_text: &str, column_text: &str) -> String {
        hash::of_substance(row_text.lines().chain(column_text.lines()))
    }
}

/// Best first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum LinkKind {
    Confirmed,
    Cited,
    /// Confirmed, but one end has changed since.
    Suspect,
    Suggested,
    Rejected,
}

impl LinkKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Confirmed => "confirmed",
            Self::Cited => "cited",
            Self::Suspect => "suspect",
            Self::Suggested => "suggested",
            Self::Rejected => "rejected",
        }
    }

    /// A guess covers nothing.
    pub fn covers(self) -> bool {
        matches!(self, Self::Confirmed | Self::Cited | Self::Suspect)
    }
}

#[derive(Debug, Clone, PartialEq)]
pub struct Link {
    /// An index into the matrix's columns.
    pub column: usize,
    pub kind: LinkKind,
    /// Where a document cites it.
    pub cited_at: Option<Place>,
    /// For a suggestion, the words that the two ends share, weightiest first.
    pub words: Vec<String>,
    /// A suggestion that stands well clear of the next.
    pub strong: bool,
}

#[derive(Debug, Clone)]
pub struct Coverage {
    pub matrix: Matrix,
    /// For each row, best first.
    pub links: Vec<Vec<Link>>,
}

impl Coverage {
    /// Cited and decided links only, which is cheap. A confirmed link holds if it matches the text of its ends as
    /// any of `readings` gives it.
    pub fn of(matrix: Matrix, choices: &[LinkChoice], readings: &[&dyn Fn(&Place) -> String]) -> Self {
        let index = |items: &[Item]| -> HashMap<String, usize> {
            items.iter().enumerate().rev().map(|(index, item)| (item.key.clone(), index)).collect()
        };
        let (rows, columns) = (index(&matrix.rows), index(&matrix.columns));
        let cell = |row: &str, column: &str| Some((*rows.get(row)?, *columns.get(column)?));
        let mut cells: HashMap<(usize, usize), (LinkKind, Option<Place>)> = HashMap::default();
        for citation in &matrix.citations {
            if let Some(cell) = cell(&citation.row, &citation.column) {
                cells.entry(cell).or_insert_with(|| (LinkKind::Cited, Some(citation.place.clone())));
            }
        }
        for choice in choices.iter().filter(|_| matrix.kind != MatrixKind::Facts) {
            let Some((row, column)) = cell(&choice.row, &choice.column) else { continue };
            let (from, to) = (&matrix.rows[row].place, &matrix.columns[column].place);
            let mut hashes = readings.iter().map(|text| LinkChoice::hash_of_ends(&text(from), &text(to)));
            let kind = match choice.decision {
                LinkDecision::Rejected => LinkKind::Rejected,
                LinkDecision::Confirmed if hashes.any(|hash| hash == choice.hash) => LinkKind::Confirmed,
                LinkDecision::Confirmed => LinkKind::Suspect,
            };
            cells.entry((row, column)).or_insert((kind, None)).0 = kind;
        }
        let mut links = vec![Vec::new(); matrix.rows.len()];
        for ((row, column), (kind, cited_at)) in cells {
            links[row].push(Link { column, kind, cited_at, words: Vec::new(), strong: false });
        }
        links.iter_mut().for_each(|row| row.sort_by_key(|link| (link.kind, link.column)));
        Self { matrix, links }
    }

    /// Up to three suggestions a row, for [`Self::with_suggestions`]. They depend on the texts alone.
    pub fn suggest(matrix: &Matrix, text: &dyn Fn(&Place) -> String) -> Vec<Vec<Link>> {
        match matrix.kind {
            MatrixKind::Facts => Vec::new(),
            MatrixKind::Coverage | MatrixKind::Relation => suggest::rank(&matrix.rows, &matrix.columns, text),
        }
    }

    pub fn with_suggestions(mut self, suggestions: &[Vec<Link>]) -> Self {
        for (links, suggested) in self.links.iter_mut().zip(suggestions) {
            let is_new = |new: &&Link| links.iter().all(|link| link.column != new.column);
            let new: Vec<Link> = suggested.iter().filter(is_new).cloned().collect();
            links.extend(new);
            links.sort_by_key(|link| link.kind);
        }
        self
    }

    pub fn link(&self, row: usize, column: usize) -> Option<&Link> {
        self.links.get(row)?.iter().find(|link| link.column == column)
    }

    pub fn is_covered(&self, row: usize) -> bool {
        self.links[row].iter().any(|link| link.kind.covers())
    }

    pub fn suspect_links(&self) -> usize {
        self.links.iter().flatten().filter(|link| link.kind == LinkKind::Suspect).count()
    }

    pub fn covered_rows(&self) -> usize {
        (0..self.links.len()).filter(|&row| self.is_covered(row)).count()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{model::ItemKind, text::Document};

    fn coverage(text: &str, choices: &[LinkChoice]) -> Coverage {
        let document = Document::new("a.md".into(), text.into());
        let item = |kind, id, line| Item::new(kind, id, "", document.place(line));
        let matrix = Matrix {
            title: Message::new("matrix.requirements-tasks"),
            kind: MatrixKind::Coverage,
            rows: vec![item(ItemKind::Requirement, "R1", 1), item(ItemKind::Requirement, "R2", 2)],
            columns: vec![item(ItemKind::Task, "T1", 3), item(ItemKind::Task, "T2", 4)],
            citations: Vec::new(),
        };
        let text = |place: &Place| document.slice(place.lines).to_owned();
        let suggestions = Coverage::suggest(&matrix, &text);
        Coverage::of(matrix, choices, &[&text]).with_suggestions(&suggestions)
    }

    #[test]
    fn a_suggestion_names_its_words_and_covers_nothing() {
        let coverage = coverage("Expired tokens fail\nLog requests\nAdd request logging\nCheck token expiry", &[]);
        assert_eq!((coverage.links[0][0].column, coverage.links[1][0].column), (1, 0));
        assert_eq!(coverage.links[0][0].words, ["token"]);
        assert_eq!(coverage.covered_rows(), 0);
    }

    #[test]
    fn only_the_link_whose_end_changed_turns_suspect() {
        let choice = |row: &str, column: &str, ends: (&str, &str)| LinkChoice {
            row: row.into(),
            column: column.into(),
            decision: LinkDecision::Confirmed,
            hash: LinkChoice::hash_of_ends(ends.0, ends.1),
            by: "you".into(),
        };
        let coverage = coverage("a\nb\nc\nchanged", &[choice("R1", "T1", ("a", "c")), choice("R2", "T2", ("b", "d"))]);
        assert_eq!((coverage.links[0][0].kind, coverage.links[1][0].kind), (LinkKind::Confirmed, LinkKind::Suspect));
    }
}
