//! A plan against the code as it is: where each block of its code goes, and what it names that is not there.

mod blocks;
mod codebase;
mod definitions;
mod draft;
pub mod evidence;
mod filing;
mod instruction;
mod language;
mod lookup;
mod placing;
mod preview;
mod progress;
pub mod references;
pub mod rules;
pub mod search;
mod syntax;
#[cfg(test)]
mod tests;
mod unknown;

pub use codebase::Codebase;
pub use draft::Hunk;
pub use language::is_test_file;
pub use lookup::Lookup;
pub use placing::Obstacle;
pub use preview::{Change, ChangeKind, FileDiff, Preview, TaskPreview};
pub use progress::Baseline;
