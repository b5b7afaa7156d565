//! Blocks whose place is told in words: after this, in place of that, at these lines, at the end.

use std::ops::Range;

use super::{
    Basis, Job, Placing,
    merge::{self, Gaps},
    pieces, snippet,
};
use crate::{
    source::{
        definitions::{self, Kind},
        draft::Draft,
        instruction::{self as said, Instruction, Side},
        syntax,
    },
    text::blocks::indent,
};

/// Lines that are no further apart than this count as one place.
pub const ONE_PLACE: usize = 12;
/// In a longer function than this, "in it" is no place.
const SHORT_FUNCTION: usize = 40;

/// The line that defines what a quote names, if only one does.
fn definition_named(draft: &Draft, quote: &str) -> Option<usize> {
    let bare = quote.trim_start_matches(['#', ' ']);
    let name = bare.split('(').next()?.rsplit(['.', ':', '#']).next()?;
    let written_out = definitions::in_line(quote).map(|it| it.name).unwrap_or_default();
    [bare, name, &written_out].iter().map(|name| draft.definitions_of(name)).find(|found| found.len() == 1)?.pop()
}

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

/// The definition that the instruction names as the surroundings of the change.
pub fn scope(Job { block, draft, .. }: &Job) -> Option<usize> {
    let anchors = block.wide.anchors();
    let quotes = block.wide.quotes().into_iter().filter(|(_, quote)| anchors.iter().all(|(_, anchor)| anchor != quote));
    quotes.filter_map(|(_, quote)| definition_named(draft, quote)).find(|&at| draft.extent(at).len() > 1)
}

/// The first and the last line of the one place that has a quote.
fn lines_with(job: &Job, quote: &str) -> Option<Range<usize>> {
    let Job { block, draft, .. } = job;
    let mut wanted = syntax::squeezed(quote.split("...").next()?.split('…').next()?.trim_end_matches("()"));
    // In a page, a bare name or `#name` is an element's id.
    let as_id = format!("id=\"{}\"", wanted.trim_start_matches('#'));
    if draft.keys.iter().any(|key| key.contains(&as_id)) {
        wanted = as_id;
    }
    let mut found: Vec<usize> =
        (0..draft.len()).filter(|&at| wanted.len() > 2 && draft.keys[at].contains(&wanted)).collect();
    let hint = block.wide.line_numbers().map(|(lines, _)| lines).or(job.listed_lines);
    let hinted = hint.and_then(|lines| {
        Some(draft.index_of(lines.first)?.saturating_sub(ONE_PLACE)..draft.index_of(lines.last)? + ONE_PLACE)
    });
    for within in [scope(job).map(|at| draft.extent(at)), hinted].into_iter().flatten() {
        if found.iter().any(|at| within.contains(at)) {
            found.retain(|at| within.contains(at));
        }
    }
    let (&first, &last) = found.first().zip(found.last())?;
    (last - first <= ONE_PLACE).then_some(first..last + 1)
}

/// The start of the statement at this depth that holds a line.
pub fn enclosing(draft: &Draft, line: usize, depth: usize) -> usize {
    let starts = |at: &usize| {
        let text = &draft.lines[*at];
        !syntax::is_blank(text) && indent(text) <= depth && !syntax::is_closer(text)
    };
    (0..=line).rfind(starts).unwrap_or(line)
}

pub fn beside(job: &Job, side: Side, line: usize, basis: Basis) -> Option<Placing> {
    let Job { block, draft, .. } = job;
    let (depth, is_definitions) = (indent(&block.code[0]), pieces::is_definitions(job));
    // A definition does not go into the middle of another.
    let is_in_code = is_definitions && !draft.is_markdown && draft.defined[line].is_none();
    let line = if is_in_code || depth > 0 && depth < indent(&draft.lines[line]) {
        enclosing(draft, line, depth)
    } else {
        line
    };
    let at = match side {
        Side::Before if draft.is_markdown => line,
        Side::Before => syntax::with_preamble(&draft.lines, line),
        Side::After if depth > indent(&draft.lines[line]) && !is_definitions => line + 1,
        Side::After if draft.is_markdown && is_definitions && draft.defined[line].is_none() => {
            (line + 1..draft.len()).find(|&at| draft.defined[at].is_some()).unwrap_or(draft.len())
        }
        Side::After => draft.extent(line).end,
    };
    pieces::inserted(job, at, syntax::margin(&draft.lines[line]), basis)
}

pub fn beside_anchor(job: &Job) -> Option<Placing> {
    let Job { block, draft, .. } = job;
    let place = |(side, quote): (Side, &str)| {
        let defined = definition_named(draft, quote).filter(|_| pieces::is_definitions(job) || scope(job).is_none());
        let found = defined.map(|at| at..at + 1).or_else(|| lines_with(job, quote))?;
        let line = if side == Side::After { found.end - 1 } else { found.start };
        // A comment that heads a section does not tell where the section ends.
        let is_a_heading = side == Side::After && !draft.is_markdown && syntax::comment(&draft.lines[line]).is_some();
        beside(job, side, line, Basis::Anchor(side, quote.to_owned())).filter(|_| !is_a_heading)
    };
    let adds = block.wide.says(&said::ADDS) || !block.near.says(&said::REPLACES);
    [&block.near, &block.wide].into_iter().flat_map(Instruction::anchors).filter(|_| adds).find_map(place)
}

/// "Replace `name` with:", where the name is a definition or a line of the file.
pub fn named_replacement(job: &Job) -> Option<Placing> {
    let Job { block, draft, .. } = job;
    let sentence =
        Some(block.near.last_sentence()).filter(|it| it.says(&said::REPLACES)).unwrap_or_else(|| block.near.clone());
    if !sentence.says(&said::REPLACES)
        || sentence.line_numbers().is_some_and(|(lines, _)| lines.count() > 1) && !pieces::is_definitions(job)
    {
        return None;
    }
    let verb = said::REPLACES.iter().filter_map(|verb| said::position(&sentence.text.to_lowercase(), verb)).min()?;
    let quotes = sentence.quotes();
    let (_, quote) =
        quotes.iter().find(|(at, _)| *at > verb).or(quotes.last().filter(|_| !sentence.text.is_ascii()))?;
    if let Some(at) = definition_named(draft, quote) {
        let new = syntax::shifted(&block.code, syntax::margin(&block.code[0]), syntax::margin(&draft.lines[at]));
        let start = if syntax::is_preamble(&new[0]) && !draft.is_markdown {
            syntax::with_preamble(&draft.lines, at)
        } else {
            at
        };
        let range = start..draft.extent(at).end;
        let lines =
            merge::over(&draft.lines[range.clone()], &new, Gaps::Dropped).filter(|_| pieces::is_definitions(job))?;
        return Some(Placing::one(range, lines, Basis::Definition(draft.defined[at].clone()?.name)));
    }
    let found = snippet::find(draft, &[quote.to_string()]);
    let [found] = &found[..] else { return None };
    let line = found.lines.start;
    // A quote that is most of its line stands for the statement on it.
    let is_statement = syntax::squeezed(quote).len() * 2 >= draft.keys[line].len() && syntax::is_telling(quote);
    let lines = syntax::shifted(&block.code, syntax::margin(&block.code[0]), syntax::margin(&draft.lines[line]));
    let end = if syntax::is_balanced(&lines) { draft.extent(line).end } else { line + 1 };
    (is_statement && quotes.len() <= 2).then(|| Placing::one(line..end, lines, Basis::Snippet))
}

pub fn line_range(job: &Job) -> Option<Placing> {
    let Job { block, draft, .. } = job;
    let replaces = block.near.says(&said::REPLACES) && !block.near.says(&said::ADDS);
    let (lines, side) =
        block.wide.line_numbers().or(job.listed_lines.filter(|_| replaces).map(|lines| (lines, None)))?;
    let (first, last) = (draft.index_of(lines.first)?, draft.index_of(lines.last)?);
    match side.or(block.near.side()) {
        _ if replaces && (lines.count() > 1 || block.code.len() <= 3) => {
            let new = syntax::shifted(&block.code, syntax::margin(&block.code[0]), syntax::margin(&draft.lines[first]));
            Some(Placing::one(
                first..last + 1,
                merge::over(&draft.lines[first..=last], &new, Gaps::Dropped)?,
                Basis::LineRange(lines),
            ))
        }
        Some(side) if !replaces => {
            beside(job, side, if side == Side::After { last } else { first }, Basis::LineRange(lines))
        }
        _ => None,
    }
}

/// New members of a type or a suite that the instruction names, or the last lines of a function.
pub fn inside_definition(job: &Job) -> Option<Placing> {
    let (Job { block, draft, .. }, at) = (job, scope(job)?);
    let (definition, extent) = (draft.defined[at].as_ref()?, draft.extent(at));
    let is_outermost = pieces::is_definitions(job) && indent(&block.code[0]) == 0 && definition.kind != Kind::Test;
    let fits = block.near.says(&said::AT_END)
        || block.near.side().is_none() && (definition.kind != Kind::Function || extent.len() <= SHORT_FUNCTION);
    if !block.wide.only_adds() || is_outermost || !fits {
        return None;
    }
    let end = extent.end
        - usize::from(
            syntax::is_closer(&draft.lines[extent.end - 1])
                && indent(&draft.lines[extent.end - 1]) == indent(&draft.lines[at]),
        );
    let member = draft.lines[at + 1..extent.end].iter().find(|line| !syntax::is_blank(line))?;
    // Nothing runs after a function's last `return`.
    let last = enclosing(draft, end - 1, indent(member));
    let end = if draft.keys[last].starts_with("return") || draft.keys[last].starts_with("Ok(") { last } else { end };
    pieces::inserted(job, end, syntax::margin(member), Basis::Inside(definition.name.clone()))
}

pub fn edge_of_file(job: &Job) -> Option<Placing> {
    let Job { block, draft, .. } = job;
    let is_about_the_file = scope(job).is_none() || pieces::is_definitions(job);
    if !is_about_the_file || block.near.says(&said::REPLACES) {
        return None;
    }
    if block.near.says(&said::AT_TOP) && !block.code.iter().all(|line| syntax::is_import(line)) {
        let title = usize::from(draft.is_markdown || draft.lines.first().is_some_and(|line| line.starts_with("#!")));
        return pieces::inserted(job, pieces::end_of_imports(draft).unwrap_or(title.min(draft.len())), "", Basis::Top);
    }
    let says_end = block.near.says(&said::AT_END) || block.step_title.says(&said::AT_END) && !block.continues;
    (says_end && block.near.anchors().iter().all(|(_, quote)| !syntax::is_telling(quote)))
        .then(|| pieces::at_end(job, Basis::End))?
}
