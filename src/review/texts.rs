//! The text that a review is about, and the hashes that stand for it.

use std::sync::{Arc, OnceLock};

use foldhash::HashSet;
use serde::{Deserialize, Serialize};

use crate::text::{Document, Lines, Place, hash, words};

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

/// Takes out of a document what only records progress, and keeps each line at its number.
#[derive(Clone)]
pub struct ProgressFilter(Arc<Filter>);

type Filter = dyn Fn(&Arc<Document>) -> Arc<Document> + Send + Sync;

impl ProgressFilter {
    pub fn new(filter: impl Fn(&Arc<Document>) -> Arc<Document> + Send + Sync + 'static) -> Self {
        Self(Arc::new(filter))
    }

    pub fn apply(&self, document: &Arc<Document>) -> Arc<Document> {
        (self.0)(document)
    }
}

impl Default for ProgressFilter {
    fn default() -> Self {
        Self::new(Arc::clone)
    }
}

impl std::fmt::Debug for ProgressFilter {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        out.write_str("ProgressFilter")
    }
}

#[derive(Debug, Clone, Default)]
pub struct Texts {
    pub documents: Vec<Arc<Document>>,
    progress: ProgressFilter,
    /// The documents without their progress.
    hashed: OnceLock<Vec<Arc<Document>>>,
    /// The review is in the one document's frontmatter, so only its body counts.
    body_only: bool,

    content_hash: OnceLock<String>,
}

impl Texts {
    pub fn new(documents: Vec<Arc<Document>>, body_only: bool) -> Self {
        let body_only = body_only && documents.len() == 1;
        Self { documents, body_only, ..Self::default() }
    }

    pub fn without(self, progress: ProgressFilter) -> Self {
        Self { progress, ..Self::new(self.documents, self.body_only) }
    }

    pub fn progress(&self) -> ProgressFilter {
        self.progress.clone()
    }

    /// The documents without what only records progress.
    pub fn hashed(&self) -> &[Arc<Document>] {
        self.hashed.get_or_init(|| self.documents.iter().map(|document| self.progress.apply(document)).collect())
    }

    /// Another version of the same unit.
    pub fn with_documents(&self, documents: Vec<Arc<Document>>) -> Self {
        Self::new(documents, self.body_only).without(self.progress())
    }

    /// What a gate compares. Where no outside hook reads the review, ticks do not count.
    pub fn body_hash(&self) -> &str {
        match self.body_only {
            true => self.documents[0].body_hash(),
            false => self.content_hash(),
        }
    }

    pub fn content_hash(&self) -> &str {
        if self.body_only {
            return self.documents[0].content_hash();
        }
        self.content_hash.get_or_init(|| hash_of_files(self.hashed()))
    }

    /// As blind as [`Self::content_hash`], but in frontmatter the same as other tools' for a plain section.
    pub fn section_hash(&self) -> SectionHash {
        match self.body_only {
            true => |text| hash::of_content(words::split_lines(text)),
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

    pub fn has_body_hash(&self, wanted: &str) -> bool {
        wanted == self.body_hash() || !self.body_only && self.has_content_hash(wanted)
    }

    fn has_content_hash(&self, wanted: &str) -> bool {
        if self.body_only {
            return self.documents[0].has_content_hash(wanted);
        }
        // The first release hashed the progress too.
        let has_progress = || self.documents.iter().zip(self.hashed()).any(|(own, hashed)| !Arc::ptr_eq(own, hashed));
        wanted == self.content_hash() || has_progress() && wanted == hash_of_files(&self.documents)
    }

    /// A short hash of each passage. With them, changed sections can be named when the earlier text is lost.
    pub fn passage_hashes(&self) -> impl Iterator<Item = String> {
        self.hashed().iter().flat_map(|document| passages(document).map(|lines| passage_hash(document, lines)))
    }

    pub fn passages_not_in(&self, known: &HashSet<&str>) -> Vec<Place> {
        let mut places = Vec::new();
        for (own, hashed) in self.documents.iter().zip(self.hashed()) {
            let is_new = |&lines: &Lines| [hashed, own].iter().all(|it| !known.contains(&*passage_hash(it, lines)));
            places.extend(passages(hashed).filter(is_new).map(|lines| own.span(lines)));
        }
        places
    }
}

/// Names count but folders do not, so that a topic keeps its review when it is moved to an archive.
fn hash_of_files(files: &[Arc<Document>]) -> String {
    hash::of_substance(files.iter().flat_map(|file| std::iter::once(file.path.name()).chain(file.text().lines())))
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
