//! Code that takes the place of what the plan's words name: a definition, a line, or a range of lines.

use std::ops::Range;

use super::{
    Basis, Job, Placing,
    landmarks::{definition_named, lines_with},
    merge::{self, Gaps},
    pieces,
};
use crate::source::{
    definitions::{self, Kind},
    instruction::{self as said, Instruction},
    syntax,
};

/// The block in place of these lines, at their margin.
fn in_place_of(Job { block, draft, .. }: &Job, range: Range<usize>, basis: Basis) -> Option<Placing> {
    let new = syntax::shifted(&block.code, syntax::margin(&block.code[0]), syntax::margin(&draft.lines[range.start]));
    let lines = merge::over(&draft.lines[range.clone()], &new, Gaps::Dropped)?;
    Some(Placing::one(range, lines, basis))
}

/// "Replace `name` with:", where the name is a definition or a line of the file.
pub fn named(job: &Job) -> Option<Placing> {
    let Job { block, draft, .. } = job;
    let sentence = [block.near.last_sentence(), block.near.clone()].into_iter().find(|it| it.says(&said::REPLACES))?;
    let is_definitions = pieces::is_definitions(job);
    if sentence.line_numbers().is_some_and(|(lines, _)| lines.count() > 1) && !is_definitions {
        return None;
    }
    let quotes = sentence.objects_of(&said::REPLACES);
    let &(_, quote) = quotes.first()?;
    if let Some(range) = from_one_to_another(job, &sentence, &quotes) {
        return in_place_of(job, range, Basis::Snippet);
    }
    if let Some(at) = definition_named(job, quote).filter(|_| is_definitions) {
        let has_preamble = syntax::is_preamble(&block.code[0]) && !draft.is_markdown;
        let start = if has_preamble { syntax::with_preamble(&draft.lines, at) } else { at };
        return in_place_of(job, start..draft.extent(at).end, Basis::Definition(draft.name_at(at).to_owned()));
    }
    let line = lines_with(job, quote).filter(|found| found.len() == 1 && !is_definitions)?.start;
    if draft.is_of_kind(line, Kind::Function) && definitions::in_line(&block.code[0]).is_none() {
        return None;
    }
    let end = if syntax::is_balanced(&block.code) { draft.extent(line).end } else { line + 1 };
    // A quote that is most of its line stands for the statement on it.
    if syntax::squeezed(quote).len() * 2 >= draft.keys[line].len() && syntax::is_telling(quote) {
        return in_place_of(job, line..end, Basis::Snippet);
    }
    let is_repeated = block.code.iter().any(|own| syntax::are_alike(own, &draft.lines[line]));
    (is_repeated && draft.defined[line].is_none()).then(|| in_place_of(job, line..end, Basis::SimilarLine))?
}

/// "Replace everything from `a` through `b`".
fn from_one_to_another(job: &Job, sentence: &Instruction, quotes: &[(usize, &str)]) -> Option<Range<usize>> {
    let &[(from, first), (to, last), ..] = quotes else { return None };
    if !Instruction::new(sentence.text[from + first.len() + 1..to - 1].to_owned()).says(&said::THROUGH) {
        return None;
    }
    let (start, end) = (lines_with(job, first)?.start, lines_with(job, last)?.end - 1);
    (start < end).then(|| start..job.draft.extent(end).end)
}

/// "Replace lines 12-20", in the words above the block or in the task's list of files.
pub fn line_range(job: &Job) -> Option<Placing> {
    let Job { block, draft, .. } = job;
    let replaces = block.near.says(&said::REPLACES) && !block.near.says(&said::ADDS);
    let lines = block.line_numbers().map(|(lines, _)| lines).or(job.listed_lines).filter(|_| replaces)?;
    let range = draft.index_of(lines.first)?..draft.index_of(lines.last)? + 1;
    // Authors miscount. Lines that open more brackets than the block does are not the ones that it replaces.
    let fits = syntax::open_brackets(&draft.lines[range.clone()]) == syntax::open_brackets(&block.code);
    (fits && (lines.count() > 1 || block.code.len() <= 3)).then(|| in_place_of(job, range, Basis::LineRange(lines)))?
}
