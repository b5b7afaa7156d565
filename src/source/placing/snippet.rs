//! Blocks that quote the file: a snippet and its new form, or a diff.

use std::ops::Range;

use super::{Basis, Job, Obstacle, Placing, merge};
use crate::source::{
    blocks::Block,
    draft::{Draft, Splice},
    instruction::{self as said, Instruction, Side},
    syntax,
};

/// Where a snippet stands. It may start and end within a line.
pub struct Found {
    pub lines: Range<usize>,
    /// What the first line has before it, and the last after it.
    head: String,
    tail: String,
}

/// The first two places that have the snippet, white space aside. An elision in it stands for any code.
pub fn find(draft: &Draft, snippet: &[String]) -> Vec<Found> {
    let between_elisions = snippet.split(|line| syntax::is_elision(line)).map(|part| part.join(" "));
    let between_dots = |part: String| part.split(" ... ").map(syntax::squeezed).collect::<Vec<_>>();
    let parts: Vec<String> = between_elisions.flat_map(between_dots).filter(|part| !part.is_empty()).collect();
    let Some((first, rest)) = parts.split_first() else { return Vec::new() };
    let text = draft.keys.concat();
    let with_rest = |(start, _): (usize, &str)| {
        let end = rest
            .iter()
            .try_fold(start + first.len(), |from, part| Some(from + text[from..].find(part)? + part.len()))?;
        Some(at_offsets(draft, start..end))
    };
    let mut found: Vec<Found> = text.match_indices(first.as_str()).take(16).filter_map(with_rest).collect();
    if found.iter().any(Found::is_whole_lines) {
        found.retain(Found::is_whole_lines);
    }
    found
}

impl Found {
    fn is_whole_lines(&self) -> bool {
        syntax::is_blank(&self.head) && syntax::is_blank(&self.tail)
    }
}

/// `offsets` count the bytes of the file that are not white space.
fn at_offsets(draft: &Draft, offsets: Range<usize>) -> Found {
    let locate = |offset: usize| {
        let mut left = offset;
        let line = draft
            .keys
            .iter()
            .position(|key| left.checked_sub(key.len()).inspect(|rest| left = *rest).is_none())
            .unwrap_or_default();
        let mut solid = draft.lines[line]
            .char_indices()
            .filter(|(_, c)| !c.is_whitespace())
            .flat_map(|(at, c)| at..at + c.len_utf8());
        (line, solid.nth(left).unwrap_or_default())
    };
    let ((first, start), (last, end)) = (locate(offsets.start), locate(offsets.end - 1));
    Found {
        lines: first..last + 1,
        head: draft.lines[first][..start].to_owned(),
        tail: draft.lines[last][end + 1..].to_owned(),
    }
}

/// The one place of a snippet. Of several, line numbers in the plan choose.
fn only(job: &Job, quote: &Block, snippet: &[String]) -> Result<Found, Obstacle> {
    let mut found = find(job.draft, snippet);
    let hint = quote
        .line_numbers()
        .map(|(lines, _)| lines)
        .or(job.listed_lines)
        .and_then(|lines| job.draft.index_of(lines.first));
    match (found.len(), hint) {
        (0, _) => Err(Obstacle::SnippetMissing(quote.place.line())),
        (1, _) => Ok(found.remove(0)),
        (_, Some(hint)) => found.into_iter().min_by_key(|it| it.lines.start.abs_diff(hint)).ok_or(Obstacle::NoClue),
        (_, None) => Err(Obstacle::SeveralPlaces),
    }
}

pub fn replacing(draft: &Draft, found: &Found, old: &[String], new: &[String]) -> Splice {
    let (range, quoted_margin) = (found.lines.clone(), old.first().map_or("", |line| syntax::margin(line)));
    let mut lines = syntax::shifted(new, quoted_margin, syntax::margin(&draft.lines[range.start]));
    if found.is_whole_lines() {
        lines = merge::over(&draft.lines[range.clone()], &lines, merge::Gaps::Dropped).unwrap_or(lines);
    } else {
        let joined = format!("{}{}{}", found.head, lines.join("\n").trim_start(), found.tail);
        lines = joined.split('\n').map(str::to_owned).collect();
    }
    Splice { range, lines }
}

/// `quote` is the block above, which shows the file as it is.
pub fn after_quote(job: &Job, quote: &Block) -> Result<Placing, Obstacle> {
    let (found, Job { block, draft, .. }) = (only(job, quote, &quote.code)?, job);
    let repeats_quote = syntax::squeezed(&block.code.concat()).contains(&syntax::squeezed(&quote.code.concat()));
    let adds = block.wide.only_adds() || quote.near.only_adds() && !block.wide.says(&said::REPLACES);
    if adds && !repeats_quote && !block.code.iter().any(|line| syntax::is_telling(line) && quote.code.contains(line)) {
        let side = block.wide.side().or(quote.near.side()).unwrap_or(Side::After);
        let at = if side == Side::After { found.lines.end } else { found.lines.start };
        let lines = syntax::shifted(
            &block.code,
            syntax::margin(&quote.code[0]),
            syntax::margin(&draft.lines[found.lines.start]),
        );
        return Ok(Placing::one(at..at, lines, Basis::BesideSnippet(side)));
    }
    Ok(Placing { splices: vec![replacing(draft, &found, &quote.code, &block.code)], basis: Basis::Snippet })
}

/// A block that the file has already is to be removed, or is only shown.
pub fn already_there(job: &Job) -> Option<Result<Placing, Obstacle>> {
    let Job { block, draft, .. } = job;
    let sentence = block.near.last_sentence();
    let says_remove = sentence.says(&said::REMOVES) && !sentence.says(&said::REPLACES) && !sentence.says(&said::ADDS);
    let is_whole = !block.code.iter().any(|line| syntax::is_elision(line))
        && block.code.iter().any(|line| syntax::is_telling(line));
    find(draft, &block.code).first().filter(|found| found.is_whole_lines() && (is_whole || says_remove))?;
    if says_remove {
        return Some(only(job, block, &block.code).map(|found| Placing::one(found.lines, Vec::new(), Basis::Snippet)));
    }
    (!block.near.only_adds() || block.code.len() > 3).then_some(Err(Obstacle::AlreadyThere))
}

/// One block with both forms, under the comments `// Before` and `// After`.
pub fn before_and_after(job: &Job) -> Option<Result<Placing, Obstacle>> {
    let is_label = |line: &String, words| {
        let label = syntax::comment(line).map(|text| Instruction::new(text.to_owned()));
        label.is_some_and(|label| label.word_count() <= 2 && label.starts_with(words))
    };
    let code = &job.block.code;
    let middle = code
        .iter()
        .skip(1)
        .position(|line| is_label(line, &said::NEW_FORM))
        .filter(|_| is_label(&code[0], &said::OLD_FORM))?
        + 1;
    let (old, new) = (&code[1..middle], &code[middle + 1..]);
    let placing = |found| Placing { splices: vec![replacing(job.draft, &found, old, new)], basis: Basis::Snippet };
    Some(only(job, job.block, old).map(placing))
}

pub fn patch(job: &Job) -> Result<Placing, Obstacle> {
    let is_header = |line: &String| ["@@", "--- ", "+++ ", "diff ", "index "].iter().any(|mark| line.starts_with(mark));
    let mut splices = Vec::new();
    for hunk in job.block.code.split(|line| is_header(line) || syntax::is_elision(line)) {
        let side = |other: char| -> Vec<String> {
            let own = hunk.iter().filter(|line| !line.starts_with(other));
            own.map(|line| line.strip_prefix(['+', '-', ' ']).unwrap_or(line).to_owned()).collect()
        };
        let (old, new) = (side('+'), side('-'));
        match old.iter().all(|line| syntax::is_blank(line)) {
            _ if old == new => {}
            true if job.draft.len() == 0 => splices.push(Splice { range: 0..0, lines: new }),
            true => return Err(Obstacle::NoClue),
            false => splices.push(replacing(job.draft, &only(job, job.block, &old)?, &old, &new)),
        }
    }
    super::pieces::in_order(splices).map(|splices| Placing { splices, basis: Basis::Patch }).ok_or(Obstacle::NoClue)
}
