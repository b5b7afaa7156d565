//! The text that a review is about, and the hashes that stand for it.

use std::{
    collections::HashSet,
    sync::{Arc, OnceLock},
};

use serde::{Deserialize, Serialize};

use crate::text::{Document, Lines, Place, hash};

/// Hashes a section's text.
pub type SectionHash = fn(&str) -> String;

/// A text's hashes as a review records them.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    pub body: String,
    /// Other tools store none.
    pub content: Option<String>,
}

impl Stamp {
    /// The hash under which a snapshot of the text is filed.
    pub fn best(&self) -> &str {
        self.content.as_deref().unwrap_or(&self.body)
    }
}

#[derive(Debug, Clone)]
pub struct Texts {
    pub documents: Vec<Arc<Document>>,
    /// The review is in the one document's frontmatter, so only its body counts.
    body_only: bool,
    body_hash: OnceLock<String>,
    content_hash: OnceLock<String>,
}

impl Texts {
    pub fn new(documents: Vec<Arc<Document>>, body_only: bool) -> Self {
        let body_only = body_only && documents.len() == 1;
        Self { documents, body_only, body_hash: OnceLock::new(), content_hash: OnceLock::new() }
    }

    /// Another version of the same unit.
    pub fn with_documents(&self, documents: Vec<Arc<Document>>) -> Self {
        Self::new(documents, self.body_only)
    }

    /// What a gate compares. Where no outside hook reads the review, ticks do not count.
    pub fn body_hash(&self) -> &str {
        match self.body_only {
            true => self.body_hash.get_or_init(|| self.documents[0].body_hash()),
            false => self.content_hash(),
        }
    }

    pub fn content_hash(&self) -> &str {
        if self.body_only {
            return self.documents[0].content_hash();
        }
        // Names count but folders do not, so that a topic keeps its review when it is moved to an archive.
        let lines = self.documents.iter().flat_map(|file| std::iter::once(file.path.name()).chain(file.text().lines()));
        self.content_hash.get_or_init(|| hash::of_substance(lines))
    }

    /// As blind as [`Self::content_hash`], but in frontmatter the same as other tools' for a plain section.
    pub fn section_hash(&self) -> SectionHash {
        match self.body_only {
            true => |text| hash::of_content(text.split('\n')),
            false => |text| hash::of_substance(text.lines()),
        }
    }

    /// The hashes that a save records.
    pub fn stamp(&self) -> Stamp {
        let body = if self.body_only { self.documents[0].body_hash_when_saved() } else { self.body_hash().to_owned() };
        Stamp { body, content: Some(self.content_hash().to_owned()) }
    }

    pub fn matches(&self, stamp: &Stamp) -> bool {
        // Some tools store all 64 digits.
        let body = stamp.body.get(..16).unwrap_or(&stamp.body);
        body == self.body_hash()
            || stamp.content.iter().map(String::as_str).chain([body]).any(|it| self.has_content_hash(it))
    }

    fn has_content_hash(&self, wanted: &str) -> bool {
        if self.body_only { self.documents[0].has_content_hash(wanted) } else { wanted == self.content_hash() }
    }

    /// A short hash of each passage. With them, changed sections can be named when the earlier text is lost.
    pub fn passage_hashes(&self) -> impl Iterator<Item = String> {
        self.documents.iter().flat_map(|document| passages(document).map(|lines| passage_hash(document, lines)))
    }

    pub fn passages_not_in(&self, known: &HashSet<&str>) -> Vec<Place> {
        let all = self.documents.iter().flat_map(|document| passages(document).map(move |lines| (document, lines)));
        let is_new = |&(document, lines): &(&Arc<Document>, Lines)| !known.contains(&*passage_hash(document, lines));
        all.filter(is_new).map(|(document, lines)| document.span(lines)).collect()
    }
}

fn passage_hash(document: &Document, lines: Lines) -> String {
    hash::of_content(document.slice(lines).trim_end().lines())[..6].to_owned()
}

/// A document's body, cut at each heading down to the third level.
pub fn passages(document: &Document) -> impl Iterator<Item = Lines> {
    let body = document.body();
    let cuts = document.headings().iter().filter(|heading| heading.level <= 3).map(|heading| heading.line());
    let starts = std::iter::once(body.first).chain(cuts.clone());
    let all = starts.zip(cuts.chain([body.last + 1])).map(|(first, next)| Lines::new(first, next - 1));
    all.filter(|&lines| !document.slice(lines).trim().is_empty())
}
