//! Text as people save it: encodings, the Markdown outline, frontmatter, hashes, words and messages.

pub mod blocks;
mod document;
pub mod encoding;
mod fences;
pub mod hash;
pub mod json;
pub mod limits;
pub mod listing;
pub mod markdown;
mod message;
mod outline;
mod place;
pub mod safe;
pub mod words;
pub mod yaml;

pub use document::{Document, Line};
pub use fences::Fence;
pub use message::{Language, Message};
pub use outline::{Heading, LineKind};
pub use place::{FilePath, Lines, Place};
