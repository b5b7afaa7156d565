//! Finds in a file what a plan's words point to: a definition, a quoted line, the surroundings of a change.

use std::ops::Range;

use super::{Job, pieces};
use crate::{
    source::{
        definitions::{self, Kind},
        draft::Draft,
        instruction::{self as said, Instruction},
        syntax,
    },
    text::blocks::indent,
};

/// Lines that are no further apart than this count as one place.
pub const ONE_PLACE: usize = 12;

/// The definition that a line stands in.
pub fn container_of(draft: &Draft, line: usize) -> Option<usize> {
    let depth = indent(&draft.lines[line]);
    let outer = (0..line).rfind(|&at| draft.defined[at].is_some() && indent(&draft.lines[at]) < depth)?;
    draft.extent(outer).contains(&line).then_some(outer)
}

/// The start of the statement at this depth that holds a line.
pub fn enclosing(draft: &Draft, line: usize, depth: usize) -> usize {
    let is_start = |text: &str| !syntax::is_blank(text) && indent(text) <= depth && !syntax::is_closer(text);
    (0..=line).rfind(|&at| is_start(&draft.lines[at])).unwrap_or(line)
}

/// Keeps the lines that pass a test, unless none does.
fn prefer(lines: &mut Vec<usize>, passes: impl Fn(usize) -> bool) {
    if lines.iter().any(|&at| passes(at)) {
        lines.retain(|&at| passes(at));
    }
}

/// The lines around those whose numbers the plan gives.
fn hinted_lines(Job { block, draft, listed_lines, .. }: &Job) -> Option<Range<usize>> {
    let lines = block.line_numbers().map(|(lines, _)| lines).or(*listed_lines)?;
    Some(draft.index_near(lines.first).saturating_sub(ONE_PLACE)..draft.index_near(lines.last) + ONE_PLACE)
}

/// The lines that define `lend`, `Shelf.lend()`, `class Shelf` or `## Usage`.
fn definitions_named(draft: &Draft, quote: &str) -> Vec<usize> {
    let bare = quote.rsplit("] ").next().unwrap_or(quote).trim_start_matches(['#', ' ']);
    let exact = draft.definitions_of(quote.trim_start_matches(['#', ' ']));
    if !exact.is_empty() {
        return exact;
    }
    if let Some(written) = definitions::in_line(bare).or_else(|| definitions::in_line(&format!("{bare} {{"))) {
        let mut found: Vec<usize> =
            (0..draft.len()).filter(|&at| draft.defined[at].as_ref() == Some(&written)).collect();
        prefer(&mut found, |at| draft.keys[at].contains(&syntax::squeezed(bare)));
        return found;
    }
    let call = bare.split('(').next().unwrap_or(bare);
    let mut parts = call.rsplit(['.', ':', '#']).filter(|part| !part.is_empty() && !call.contains(' '));
    let mut found = draft.definitions_of(parts.next().unwrap_or_default());
    if let Some(owner) = parts.next().filter(|_| found.len() > 1) {
        found.retain(|&at| container_of(draft, at).is_some_and(|outer| draft.name_at(outer) == owner));
    }
    found
}

/// The line that defines what a quote names, if only one does.
pub fn definition_named(job: &Job, quote: &str) -> Option<usize> {
    let mut found = definitions_named(job.draft, quote);
    if let Some(hinted) = hinted_lines(job) {
        prefer(&mut found, |at| hinted.contains(&at));
    }
    found.first().copied().filter(|_| found.len() == 1)
}

/// The definitions that the plan's words name as the surroundings of the change, nearest words first.
pub fn scopes<'a>(job: &'a Job) -> impl Iterator<Item = usize> + 'a {
    let named = job.block.instructions().flat_map(Instruction::names_without_side);
    let defined = named.filter_map(|name| definition_named(job, name));
    job.container.into_iter().chain(defined).filter(|&at| job.draft.extent(at).len() > 1)
}

/// The first of [`scopes`], or a later one that lies inside it: "in `Shelf`, in `lend`".
pub fn scope(job: &Job) -> Option<usize> {
    scopes(job).reduce(|outer, other| if job.draft.extent(outer).contains(&other) { other } else { outer })
}

/// The first and the last line of the one place that has a quote.
pub fn lines_with(job: &Job, quote: &str) -> Option<Range<usize>> {
    let Job { block, draft, .. } = job;
    let mut wanted = syntax::squeezed(quote.split("...").next()?.split('…').next()?.trim_end_matches("()"));
    // In a page, a bare name or `#name` is an element's id.
    let as_id = format!("id=\"{}\"", wanted.trim_start_matches('#'));
    if draft.keys.iter().any(|key| key.contains(&as_id)) {
        wanted = as_id;
    }
    let mut found: Vec<usize> =
        (0..draft.len()).filter(|&at| wanted.len() > 2 && draft.keys[at].contains(&wanted)).collect();
    // An assignment is often quoted without its type, or with its value left out.
    if let Some(((name, _), at)) = wanted.split_once('=').zip(scope(job))
        && !found.iter().any(|line| draft.extent(at).contains(line))
    {
        found.extend(draft.extent(at).filter(|&line| name.len() > 2 && draft.keys[line].starts_with(name)));
    }
    for within in [hinted_lines(job), scope(job).map(|at| draft.extent(at))].into_iter().flatten() {
        prefer(&mut found, |at| within.contains(&at));
    }
    if syntax::comment(quote).is_none() && !draft.is_markdown {
        prefer(&mut found, |at| syntax::comment(&draft.lines[at]).is_none());
    }
    if !block.code.iter().all(|line| syntax::is_import(line)) {
        prefer(&mut found, |at| !syntax::is_import(&draft.lines[at]));
    }
    if block.near.says(&said::CALL) {
        prefer(&mut found, |at| draft.defined[at].as_ref().is_none_or(|it| it.kind != Kind::Function));
    }
    if !is_one_place(&found) {
        narrow_by_shape(job, &wanted, &mut found);
    }
    if block.near.says(&said::LAST) && scope(job).is_some() {
        found.drain(..found.len().saturating_sub(1));
    }
    is_one_place(&found).then(|| found[0]..found[found.len() - 1] + 1)
}

/// Of several places, keeps those that the block would fit beside.
fn narrow_by_shape(job: &Job, wanted: &str, found: &mut Vec<usize>) {
    let (Job { block, draft, .. }, depth) = (job, indent(&job.block.code[0]));
    if pieces::is_definitions(job) {
        prefer(found, |at| draft.defined[at].is_some() || syntax::is_decorator(&draft.lines[at]));
    }
    prefer(found, |at| depth > 0 && indent(&draft.lines[at]) == depth);
    // A name is set in one place, and read in many.
    let is_set = |at: usize| {
        draft.keys[at].split_once(wanted).is_some_and(|(_, rest)| rest.starts_with('=') && !rest.starts_with("=="))
    };
    if block.code.iter().any(|line| line.contains(" = ")) {
        prefer(found, is_set);
    }
}

/// The one line that has a quote of the instruction and opens something: a key, an element, a branch or a call.
pub fn opened_by_quote<'a>(job: &'a Job) -> Option<(usize, &'a str)> {
    let quotes = job.block.near.names_without_side().into_iter();
    let mut lines = quotes.filter_map(|quote| Some((lines_with(job, quote).filter(|it| it.len() == 1)?.start, quote)));
    lines.find(|&(at, _)| job.draft.extent(at).len() > 1)
}

fn is_one_place(lines: &[usize]) -> bool {
    lines.first().zip(lines.last()).is_some_and(|(first, last)| last - first <= ONE_PLACE)
}
