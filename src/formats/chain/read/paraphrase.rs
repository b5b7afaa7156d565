//! Finds the statement that a few words put another way, as the rows of a coverage table do.

use foldhash::HashSet;

use crate::text::words::{Term, Vocabulary};

pub struct Paraphrases<'a> {
    originals: Vec<&'a str>,
    /// Of each original. Most documents have no such table, so they are made when they are first needed.
    terms: Vec<HashSet<Term>>,
    vocabulary: Vocabulary,
}

impl<'a> Paraphrases<'a> {
    pub fn of(originals: impl Iterator<Item = &'a str>) -> Self {
        Self { originals: originals.collect(), terms: Vec::new(), vocabulary: Vocabulary::default() }
    }

    /// The original that has half of the text's words, or has half of its own in the text, and clearly more than any other.
    pub fn original_of(&mut self, text: &str) -> Option<usize> {
        if self.terms.is_empty() {
            self.terms = self.originals.iter().map(|it| self.vocabulary.terms(it).into_iter().collect()).collect();
        }
        let own: HashSet<Term> = self.vocabulary.terms(text).into_iter().collect();
        let shared: Vec<usize> = self.terms.iter().map(|terms| terms.intersection(&own).count()).collect();
        let best = (0..shared.len()).max_by_key(|&at| shared[at])?;
        let is_clear = (0..shared.len()).all(|other| other == best || shared[other] * 3 <= shared[best] * 2);
        (is_clear && shared[best] >= 2 && shared[best] * 2 >= own.len().min(self.terms[best].len())).then_some(best)
    }
}
