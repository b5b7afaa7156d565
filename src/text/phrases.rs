//! Looks for many phrases in one pass over a text.

use aho_corasick::{AhoCorasick, AhoCorasickKind, MatchKind};

pub struct Phrases {
    all: Vec<String>,
    searcher: AhoCorasick,
}

impl Phrases {
    pub fn new(phrases: impl Iterator<Item = String>) -> Self {
        let all: Vec<String> = phrases.filter(|phrase| !phrase.is_empty()).collect();
        let mut builder = AhoCorasick::builder();
        // Only a leftmost search uses vector instructions, and this kind is the quickest to build.
        builder.match_kind(MatchKind::LeftmostFirst).kind(Some(AhoCorasickKind::NoncontiguousNFA));
        Self { searcher: builder.build(&all).expect("no file that is read has 2 GB of phrases"), all }
    }

    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.all.iter().map(String::as_str)
    }

    /// Where the first of them starts.
    pub fn find(&self, text: &[u8]) -> Option<usize> {
        self.searcher.find(text).map(|found| found.start())
    }

    pub fn starts(&self, text: &[u8]) -> impl Iterator<Item = usize> {
        self.searcher.find_iter(text).map(|found| found.start())
    }
}
