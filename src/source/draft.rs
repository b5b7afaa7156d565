//! A file as the plan's tasks change it, one block after another. Each line remembers where it stood at first.

use std::{ops::Range, time::Duration};

use similar::{ChangeTag, TextDiff};

use super::{
    definitions::{self, Definition, Kind},
    syntax,
};
use crate::{
    model::DiffLine,
    text::{FilePath, Lines},
};

const CONTEXT: usize = 3;
/// Past this a diff is made coarser, not slower.
const PATIENCE: Duration = Duration::from_secs(1);

/// New lines in place of a range of the draft's.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Splice {
    pub range: Range<usize>,
    pub lines: Vec<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hunk {
    /// Its first line before and after the change, counted from 1.
    pub old_line: usize,
    pub new_line: usize,
    pub lines: Vec<DiffLine>,
}

#[derive(Default)]
pub struct Draft {
    pub lines: Vec<String>,
    /// Each line without its white space.
    pub keys: Vec<String>,
    pub defined: Vec<Option<Definition>>,
    /// Each line's number before the plan; `None` for one that the plan adds.
    origins: Vec<Option<usize>>,
    pub is_markdown: bool,
}

/// `offsets` are the lines that come before `old` and `new` in their files.
pub fn hunks(old: &[String], new: &[String], offsets: (usize, usize)) -> Vec<Hunk> {
    let [old, new] = [old, new].map(|lines| lines.iter().map(String::as_str).collect::<Vec<_>>());
    let diff = TextDiff::configure().algorithm(similar::Algorithm::Patience).timeout(PATIENCE).diff_slices(&old, &new);
    let line = |change: similar::Change<&str>| match change.tag() {
        ChangeTag::Equal => DiffLine::Kept(change.value().to_owned()),
        ChangeTag::Insert => DiffLine::Added(change.value().to_owned()),
        ChangeTag::Delete => DiffLine::Removed(change.value().to_owned()),
    };
    let mut found = Vec::new();
    // The operations' own indices are not to be relied on for the side that they leave alone.
    let (mut old_at, mut new_at, mut kept_before) = (0, 0, 0);
    for group in diff.grouped_ops(CONTEXT) {
        let skipped = group
            .first()
            .filter(|op| op.tag() == similar::DiffTag::Equal)
            .map_or(kept_before, |op| op.old_range().start)
            - kept_before;
        (old_at, new_at) = (old_at + skipped, new_at + skipped);
        let lines: Vec<DiffLine> = group.iter().flat_map(|op| diff.iter_changes(op)).map(line).collect();
        let hunk = Hunk { old_line: offsets.0 + old_at + 1, new_line: offsets.1 + new_at + 1, lines };
        (old_at, new_at) = (old_at + hunk.old_count(), new_at + hunk.new_count());
        kept_before = old_at;
        found.push(hunk);
    }
    found
}

impl Hunk {
    pub fn added(&self) -> usize {
        self.lines.iter().filter(|line| matches!(line, DiffLine::Added(_))).count()
    }

    pub fn removed(&self) -> usize {
        self.lines.iter().filter(|line| matches!(line, DiffLine::Removed(_))).count()
    }

    pub fn old_count(&self) -> usize {
        self.lines.len() - self.added()
    }

    pub fn new_count(&self) -> usize {
        self.lines.len() - self.removed()
    }
}

impl Draft {
    pub fn new(path: &FilePath, text: &str) -> Self {
        let (lines, is_markdown): (Vec<String>, _) = (text.lines().map(str::to_owned).collect(), path.is_markdown());
        Self {
            keys: lines.iter().map(|line| syntax::squeezed(line)).collect(),
            defined: definitions::in_lines(&lines, is_markdown),
            origins: (1..=lines.len()).map(Some).collect(),
            lines,
            is_markdown,
        }
    }

    pub fn len(&self) -> usize {
        self.lines.len()
    }

    /// Whether the plan has written all of it.
    pub fn is_new(&self) -> bool {
        self.origins.iter().all(Option::is_none)
    }

    /// The lines that define a name.
    pub fn definitions_of(&self, name: &str) -> Vec<usize> {
        let defines = |it: &Definition| it.name == name && it.kind != Kind::Extension;
        (0..self.len()).filter(|&at| self.defined[at].as_ref().is_some_and(defines)).collect()
    }

    /// The name that a line defines; empty if it defines none.
    pub fn name_at(&self, line: usize) -> &str {
        self.defined[line].as_ref().map_or("", |definition| &definition.name)
    }

    pub fn is_of_kind(&self, line: usize, kind: Kind) -> bool {
        self.defined[line].as_ref().is_some_and(|definition| definition.kind == kind)
    }

    /// Like [`Self::index_of`], but for a line that is gone, the next one that is not.
    pub fn index_near(&self, line: usize) -> usize {
        self.origins.iter().position(|origin| *origin >= Some(line)).unwrap_or(self.len())
    }

    pub fn extent(&self, start: usize) -> Range<usize> {
        definitions::extent(&self.lines, &self.defined, start)
    }

    /// Where a line of the file as it was before the plan stands now.
    pub fn index_of(&self, line: usize) -> Option<usize> {
        self.origins.iter().position(|origin| *origin == Some(line))
    }

    /// The lines that a range had before the plan; for one that had none, the line that it follows.
    pub fn origin_of(&self, range: &Range<usize>) -> Lines {
        let mut own = self.origins[range.clone()].iter().flatten();
        match own.next() {
            Some(&first) => Lines::new(first, *own.last().unwrap_or(&first)),
            None => Lines::one(*self.origins[..range.start].iter().flatten().next_back().unwrap_or(&1)),
        }
    }

    /// Carries out splices that are in order and do not overlap, and gives their diff.
    pub fn apply(&mut self, splices: &[Splice]) -> Vec<Hunk> {
        let (Some(first), Some(last)) = (splices.first(), splices.last()) else { return Vec::new() };
        // A diff may slide along lines that repeat, and needs its context there too.
        let (start, end) =
            (first.range.start.saturating_sub(4 * CONTEXT), (last.range.end + 4 * CONTEXT).min(self.len()));
        let (old, lines_after) = (self.lines[start..end].to_vec(), self.len() - end);
        for Splice { range, lines } in splices.iter().rev() {
            self.origins.splice(range.clone(), self.origins_after(range, lines));
            self.keys.splice(range.clone(), lines.iter().map(|line| syntax::squeezed(line)));
            self.defined.splice(range.clone(), definitions::in_lines(lines, self.is_markdown));
            self.lines.splice(range.clone(), lines.iter().cloned());
        }
        hunks(&old, &self.lines[start..self.len() - lines_after], (start, start))
    }

    /// A line that a splice leaves as it is keeps its origin.
    fn origins_after(&self, range: &Range<usize>, lines: &[String]) -> Vec<Option<usize>> {
        let mut origins = vec![None; lines.len()];
        for op in similar::capture_diff_slices(similar::Algorithm::Patience, &self.lines[range.clone()], lines) {
            if let similar::DiffOp::Equal { old_index, new_index, len } = op {
                origins[new_index..new_index + len].copy_from_slice(&self.origins[range.start + old_index..][..len]);
            }
        }
        origins
    }
}
