//! New code whose place is told in words: after this, before that, inside this, at the end.

use super::{
    Basis, Job, Placing,
    landmarks::{self, definition_named, enclosing, lines_with, scope},
    pieces,
};
use crate::{
    source::{
        definitions::Kind,
        instruction::{self as said, Side},
        language, syntax,
    },
    text::blocks::indent,
};

/// In a longer function than this, "in it" is no place.
const SHORT_FUNCTION: usize = 40;

/// "Before the closing `})`": of the definition that the instruction names, or else of the file.
pub fn before_closer(job: &Job) -> Option<Placing> {
    let Job { block, draft, .. } = job;
    let is_closer = |(_, quote): &(usize, &str)| quote.chars().all(|c| "})];".contains(c)) || *quote == "end";
    let closer = block.near.quotes().into_iter().find(is_closer).filter(|_| block.near.side() == Some(Side::Before))?.1;
    let last = scope(job).map_or(draft.len(), |at| draft.extent(at).end);
    let line =
        (0..last).rfind(|&at| !syntax::is_blank(&draft.lines[at])).filter(|&at| draft.keys[at].starts_with(closer))?;
    let margin = syntax::margin(draft.lines[..line].iter().rfind(|line| !syntax::is_blank(line))?);
    pieces::inserted(job, line, margin, Basis::Anchor(Side::Before, closer.to_owned()))
}

/// Puts the block before or after the statement on a line.
pub fn beside(job: &Job, side: Side, line: usize, basis: Basis) -> Option<Placing> {
    let Job { block, draft, .. } = job;
    let (depth, is_definitions) = (indent(&block.code[0]), pieces::is_definitions(job));
    let decorated = (line..draft.len()).find(|&at| !syntax::is_decorator(&draft.lines[at])).unwrap_or(line);
    // A definition does not go into the middle of another.
    let is_in_code = is_definitions && !draft.is_markdown && draft.defined[decorated].is_none();
    let is_deeper = depth > 0 && depth < indent(&draft.lines[line]);
    let line = if is_in_code || is_deeper { enclosing(draft, line, depth) } else { decorated };
    let at = match side {
        Side::Before if draft.is_markdown => line,
        Side::Before => syntax::with_preamble(&draft.lines, line),
        Side::After if depth > indent(&draft.lines[line]) && !is_definitions && !is_key(job, line) => line + 1,
        Side::After if draft.is_markdown && is_definitions && draft.defined[line].is_none() => {
            (line + 1..draft.len()).find(|&at| draft.defined[at].is_some()).unwrap_or(draft.len())
        }
        Side::After => draft.extent(line).end,
    };
    pieces::inserted(job, at, syntax::margin(&draft.lines[line]), basis)
}

/// A key of YAML, whose new entries go after its old ones.
fn is_key(Job { draft, .. }: &Job, line: usize) -> bool {
    draft.lines[line].trim_end().strip_suffix(':').is_some_and(|key| !key.contains(' '))
}

fn beside_quote(job: &Job, side: Side, quote: &str) -> Option<Placing> {
    let Job { block, draft, .. } = job;
    // Statements go beside a call of a function, and not beside its definition.
    let is_peer = |&at: &usize| pieces::is_definitions(job) || !draft.is_of_kind(at, Kind::Function);
    let found = definition_named(job, quote).filter(is_peer).map(|at| at..at + 1).or_else(|| lines_with(job, quote))?;
    let line = if side == Side::After { found.end - 1 } else { found.start };
    // A comment that heads a section does not tell where the section ends.
    let is_a_heading = side == Side::After && !draft.is_markdown && syntax::comment(&draft.lines[line]).is_some();
    let is_name_of_type = draft.defined[line].as_ref().is_some_and(|it| it.name == quote);
    let is_too_deep = indent(&block.code[0]) > indent(&draft.lines[line]) + if is_name_of_type { 0 } else { 4 };
    if is_a_heading || !is_peer(&line) || is_too_deep && !pieces::is_definitions(job) {
        return None;
    }
    beside(job, side, line, Basis::Anchor(side, quote.to_owned()))
}

pub fn beside_anchor(job: &Job) -> Option<Placing> {
    let Job { block, listing, .. } = job;
    if block.near.says(&said::REPLACES) && !block.wide.says(&said::ADDS) {
        return None;
    }
    // Words further up are about another change once nearer ones name a place.
    let mut anchors = block.instructions().chain(*listing).map(|words| words.anchors());
    anchors.find(|found| !found.is_empty())?.into_iter().find_map(|(side, quote)| beside_quote(job, side, quote))
}

/// "After line 55".
pub fn beside_line(job: &Job) -> Option<Placing> {
    let (lines, side) = job.block.line_numbers().filter(|_| !job.block.near.says(&said::REPLACES))?;
    let side = side?;
    let line = job.draft.index_of(if side == Side::After { lines.last } else { lines.first })?;
    let code = (0..=line).rfind(|&at| !syntax::is_blank(&job.draft.lines[at]))?;
    let start = if side == Side::After { enclosing(job.draft, code, indent(&job.draft.lines[code])) } else { line };
    beside(job, side, start, Basis::LineRange(lines))
}

pub fn after_imports(job: &Job) -> Option<Placing> {
    let described = job.block.near.descriptions();
    described.iter().find(|(side, words)| *side == Side::After && said::IMPORTS.iter().any(|it| words.contains(it)))?;
    let end = pieces::end_of_imports(job.draft)?;
    pieces::inserted(job, end, syntax::margin(&job.draft.lines[end - 1]), Basis::AfterImports)
}

/// New fields or entries of what the instruction names, or the last lines of a short function.
pub fn inside_definition(job: &Job) -> Option<Placing> {
    let Job { block, draft, .. } = job;
    let is_unsaid = block.near.side().is_none() || block.near.says(&said::AT_END);
    let pieces = pieces::split(&block.code, false);
    let has_definition = pieces.iter().any(|piece| piece.defines.as_ref().is_some_and(|it| it.kind != Kind::Value));
    if !block.wide.only_adds() || !is_unsaid || has_definition && !draft.is_markdown {
        return None;
    }
    let (at, name) = scope(job).map(|at| (at, draft.name_at(at))).or_else(|| landmarks::opened_by_quote(job))?;
    let (basis, extent) = (Basis::Inside(name.to_owned()), draft.extent(at));
    if let Some(last) = last_entry(job, at) {
        return pieces::inserted(job, draft.extent(last).end, syntax::margin(&draft.lines[last]), basis);
    }
    let is_type = draft.is_of_kind(at, Kind::Type);
    let is_long = !is_type && !draft.is_markdown && extent.len() > SHORT_FUNCTION;
    if is_long && !block.near.says(&said::AT_END) || block.language().is_none() && !draft.is_markdown {
        return None;
    }
    let closing = &draft.lines[extent.end - 1];
    let end = extent.end - usize::from(syntax::is_closer(closing) && indent(closing) == indent(&draft.lines[at]));
    let member = draft.lines[at + 1..extent.end].iter().find(|line| !syntax::is_blank(line) && line.trim() != "{")?;
    // Fields stand above a type's methods, and nothing runs after a function's last `return`.
    let first_method = (at + 1..end).find(|&line| is_type && draft.defined[line].is_some());
    let last = enclosing(draft, end - 1, indent(member));
    let end = match first_method {
        Some(line) => syntax::with_preamble(&draft.lines, line),
        None if ["return", "Ok("].iter().any(|word| draft.keys[last].starts_with(word)) => last,
        None => end,
    };
    pieces::inserted(job, end, syntax::margin(member), basis)
}

/// For a block of entries with commas, the last entry at its depth, if the definition has only one such list.
fn last_entry(Job { block, draft, .. }: &Job, definition: usize) -> Option<usize> {
    let depth =
        Some(indent(&block.code[0])).filter(|&depth| depth > 0 && block.code[block.code.len() - 1].ends_with(','))?;
    let is_entry = |&at: &usize| indent(&draft.lines[at]) == depth && draft.keys[at].ends_with(',');
    let (first, last) = (draft.extent(definition).find(is_entry)?, draft.extent(definition).rfind(is_entry)?);
    (enclosing(draft, first, depth - 1) == enclosing(draft, last, depth - 1)).then(|| enclosing(draft, last, depth))
}

/// "At the end of the file" leaves no doubt, whatever else is named.
pub fn end_of_file(job: &Job) -> Option<Placing> {
    let near = &job.block.near;
    (near.says(&said::END_OF_FILE) && !near.says(&said::REPLACES) && near.side() != Some(Side::Before))
        .then(|| pieces::at_end(job, Basis::End))?
}

/// "Append" and "at the top", where the file is all that they can be about.
pub fn edge_of_file(job: &Job) -> Option<Placing> {
    let Job { block, draft, .. } = job;
    let is_definitions = pieces::is_definitions(job);
    let is_inside = landmarks::scopes(job).next().is_some() || indent(&block.code[0]) > 0 && !draft.is_markdown;
    if is_inside && !is_definitions || block.near.says(&said::REPLACES) {
        return None;
    }
    if block.near.says(&said::AT_TOP) && !block.code.iter().all(|line| syntax::is_import(line)) {
        let title = usize::from(draft.is_markdown || draft.lines.first().is_some_and(|line| line.starts_with("#!")));
        return pieces::inserted(job, pieces::end_of_imports(draft).unwrap_or(title.min(draft.len())), "", Basis::Top);
    }
    let says_end = block.near.says(&said::AT_END) || block.step_title.says(&said::AT_END) && !block.continues;
    // A method goes at the end of its type, and a test at the end of the tests.
    let is_member = is_definitions && (indent(&block.code[0]) > 0 || language::is_test_code(&block.code));
    let names_a_place = block.near.side().is_some() && !is_definitions;
    if !says_end || names_a_place {
        return None;
    }
    let among_its_kind = is_member.then(|| super::kin::last_of_its_kind(job)).flatten();
    match among_its_kind.filter(|&at| indent(&draft.lines[at]) > 0) {
        Some(at) => beside(job, Side::After, at, Basis::End),
        None => pieces::at_end(job, Basis::End),
    }
}
