//! Where in its file a block goes. The surest clue is tried first, and a block without one is not placed.

mod anchors;
mod guesses;
mod kin;
mod landmarks;
mod merge;
mod pieces;
mod replacements;
mod shared;
pub mod snippet;

use std::fmt;

use super::{
    blocks::Block,
    draft::{Draft, Splice},
    instruction::{self as said, Instruction, Side},
    syntax,
};
use crate::{engine::Unshown, text::Lines};

/// What a block's place rests on.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Basis {
    NewFile,
    DeletedFile,
    WholeFile,
    Snippet,
    BesideSnippet(Side),
    Patch,
    Definition(String),
    LineRange(Lines),
    SharedLines(usize),
    SimilarLine,
    Anchor(Side, String),
    Inside(String),
    End,
    Top,
    Imports,
    AfterImports,
    Described(Side, String),
    /// After the definition that is most like it.
    Kin(String),
    NewDefinitions,
}

/// Why a block is not placed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Obstacle {
    UnknownFile,
    Unshown(Unshown),
    /// The line of the plan on which the snippet starts.
    SnippetMissing(usize),
    SeveralPlaces,
    AlreadyThere,
    NoClue,
}

#[derive(Debug, Clone)]
pub struct Placing {
    /// In order.
    pub splices: Vec<Splice>,
    pub basis: Basis,
}

impl Placing {
    pub fn one(range: std::ops::Range<usize>, lines: Vec<String>, basis: Basis) -> Self {
        Self { splices: vec![Splice { range, lines }], basis }
    }
}

/// A block, and the file that it is to go into.
#[derive(Clone, Copy)]
pub struct Job<'a> {
    pub block: &'a Block,
    pub draft: &'a Draft,
    /// The lines that the task's list of files gives for it.
    pub listed_lines: Option<Lines>,
    /// The line that lists the file, for the task's first block for it.
    pub listing: Option<&'a Instruction>,
    /// The line that defines the type whose members the block is.
    pub container: Option<usize>,
    /// The task lists the file as new, and this is its first block for it.
    pub is_listed_as_new: bool,
}

pub fn place(job: &Job) -> Result<Placing, Obstacle> {
    if job.block.is_diff() {
        return snippet::patch(job);
    }
    if let Some(placed) = snippet::before_and_after(job).or_else(|| snippet::already_there(job)) {
        return placed;
    }
    if let Some((members, container)) = pieces::members_of_known_type(job) {
        return place(&Job { block: &members, container: Some(container), ..*job });
    }
    let clues = [
        whole_file,
        pieces::known_definitions,
        replacements::named,
        shared::overlap,
        replacements::line_range,
        pieces::only_imports,
        anchors::before_closer,
        anchors::end_of_file,
        anchors::beside_anchor,
        anchors::beside_line,
        anchors::after_imports,
        guesses::described_place,
        shared::similar_line,
        anchors::inside_definition,
        anchors::edge_of_file,
        kin::beside_kin,
    ];
    clues.iter().find_map(|clue| clue(job)).ok_or(Obstacle::NoClue)
}

fn whole_file(job: &Job) -> Option<Placing> {
    let Job { block, draft, .. } = job;
    let sentence = block.near.last_sentence();
    // "Replace `a.ts`:" names nothing smaller than the file.
    let names_only_the_file = sentence.says(&said::REPLACES)
        && !sentence.paths().is_empty()
        && sentence.quotes().is_empty()
        && sentence.line_numbers().is_none()
        && sentence.word_count() <= 5;
    let is_said = names_only_the_file || block.wide.says(&said::WHOLE_FILE) && !block.near.only_adds();
    let is_whole =
        is_said && looks_like_a_file(job) || job.is_listed_as_new || draft.len() == 0 || has_every_definition(job);
    if !is_whole || job.container.is_some() {
        return None;
    }
    // Dots in a page of prose are its own text.
    let as_it_is = || draft.is_markdown.then(|| block.code.clone());
    let lines = merge::over(&draft.lines, &block.code, merge::Gaps::Dropped).or_else(as_it_is)?;
    Some(Placing::one(0..draft.len(), lines, Basis::WholeFile))
}

/// Words alone are not enough to throw a file's text away.
fn looks_like_a_file(Job { block, draft, .. }: &Job) -> bool {
    let has_imports = block.code.iter().take(20).any(|line| syntax::is_import(line));
    let has_more = pieces::split(&block.code, draft.is_markdown).iter().any(|piece| !piece.is_import);
    let is_as_long = block.near.quotes().is_empty() && block.code.len() * 2 >= draft.len();
    has_imports && has_more || block.is_script() || draft.lines.first() == block.code.first() || is_as_long
}

/// A block that starts as the file does, and has most of what the file defines, is its next version.
fn has_every_definition(Job { block, draft, .. }: &Job) -> bool {
    let is_outermost = |at: &usize| draft.defined[*at].is_some() && syntax::margin(&draft.lines[*at]).is_empty();
    let names: Vec<&str> =
        (0..draft.len()).filter(is_outermost).filter_map(|at| Some(&*draft.defined[at].as_ref()?.name)).collect();
    let own = super::definitions::in_lines(&block.code, draft.is_markdown);
    let kept = names.iter().filter(|name| own.iter().flatten().any(|it| it.name == **name)).count();
    let has_head = block.is_script()
        || block.code.iter().take(12).any(|line| syntax::is_import(line))
        || draft.lines.first() == block.code.first();
    has_head && kept > 0 && kept * 4 >= names.len() * 3 && !block.near.only_adds()
}

impl fmt::Display for Side {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(if *self == Self::After { "after" } else { "before" })
    }
}

impl fmt::Display for Basis {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NewFile => write!(out, "a new file"),
            Self::DeletedFile => write!(out, "the task deletes the file"),
            Self::WholeFile => write!(out, "replaces the whole file"),
            Self::Snippet => write!(out, "replaces the code that the plan quotes"),
            Self::BesideSnippet(side) => write!(out, "{side} the code that the plan quotes"),
            Self::Patch => write!(out, "the plan's own diff"),
            Self::Definition(name) => write!(out, "replaces the definition of `{name}`"),
            Self::LineRange(Lines { first, last }) if first == last => write!(out, "at line {first}, as the plan says"),
            Self::LineRange(Lines { first, last }) => write!(out, "at lines {first}-{last}, as the plan says"),
            Self::SharedLines(1) => write!(out, "placed by a line that it shares with the file"),
            Self::SharedLines(count) => write!(out, "placed by {count} lines that it shares with the file"),
            Self::SimilarLine => write!(out, "a guess: replaces the only line that is like it"),
            Self::Anchor(side, anchor) => write!(out, "{side} `{anchor}`, as the plan says"),
            Self::Inside(name) => write!(out, "a guess: the plan says in `{name}`, and it is shown at the end of that"),
            Self::End => write!(out, "at the end of the file, as the plan says"),
            Self::Top => write!(out, "at the top of the file, as the plan says"),
            Self::Imports => write!(out, "with the file's other imports"),
            Self::AfterImports => write!(out, "after the imports, as the plan says"),
            Self::Described(side, words) => write!(out, "a guess at where the plan means by \"{side} {words}\""),
            Self::Kin(name) => write!(out, "a guess: the plan names no place, so it is shown after `{name}`"),
            Self::NewDefinitions => write!(out, "at the end of what the plan has put into the file so far"),
        }
    }
}

impl fmt::Display for Obstacle {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::UnknownFile => write!(out, "the plan does not say which file it belongs to"),
            Self::Unshown(why) => why.fmt(out),
            Self::SnippetMissing(_) => write!(out, "the code that it replaces is not in the file"),
            Self::SeveralPlaces => write!(out, "the code that it replaces is in the file more than once"),
            Self::AlreadyThere => write!(out, "the file has this code already"),
            Self::NoClue => write!(out, "nothing tells where in the file it goes"),
        }
    }
}
