//! What specwalk prints and writes for readers who were not at the keyboard.

pub mod brief;
pub mod github;
pub mod html;
pub mod json;
pub mod markdown;
pub mod preview;
pub mod result;
pub mod rules;
pub mod sarif;
pub mod text;
pub mod trace;
pub mod verdict;

use crate::{
    engine::Current,
    text::{FilePath, Language, Message},
};

/// What a call covered.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    /// The stage or file that was named.
    Named,
    /// One topic, stage after stage. `stopped` if one that needs work kept the later ones from being checked.
    Chain { stopped: bool },
    /// Many topics.
    Project,
}

/// The outcome of a check.
pub struct Run<'a> {
    pub units: Vec<&'a Current>,
    pub scope: Scope,
    pub language: Language,
    pub written: &'a [FilePath],
    pub notes: &'a [Message],
}
