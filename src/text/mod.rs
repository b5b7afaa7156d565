//! Text as people save it: encodings, the Markdown outline, frontmatter, hashes, words and messages.

pub mod blocks;
pub mod conflicts;
mod document;
pub mod encoding;
mod fences;
pub mod hash;
pub mod json;
pub mod lexicon;
pub mod limits;
pub mod line;
pub mod listing;
pub mod markdown;
#[macro_use]
mod message;
mod line_index;
mod outline;
mod written;

mod phrases;
mod place;
pub mod safe;
pub mod words;
pub mod yaml;

pub use document::Document;
pub use fences::Fence;
pub use lexicon::Words;
pub use line::Line;
pub use message::{Language, Message};
pub use outline::{Heading, LineKind};
pub use phrases::Phrases;
pub use place::{FilePath, Lines, Place};

/// A regular expression for a `static`, compiled when it is first used.
macro_rules! pattern {
    ($source:expr) => {
        std::sync::LazyLock::new(|| regex::Regex::new($source).expect("the pattern is valid"))
    };
}
