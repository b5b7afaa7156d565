//! Blocks that show where they go by repeating lines of the file.

use foldhash::HashMap;

use super::{
    Basis, Job, Placing,
    merge::{self, Gaps, loose},
    pieces,
};
use crate::source::{draft::Draft, instruction as said, syntax};

/// How many more lines the file may have than the block between two lines that they share.
const SLACK: usize = 25;

/// The block's lines that stand exactly once in the file, each with its place there.
fn unique_pairs(Job { block, draft, .. }: &Job) -> Vec<(usize, usize)> {
    let own: Vec<String> = block.code.iter().map(|line| loose(line)).collect();
    let mut places: HashMap<&str, Vec<usize>> =
        own.iter().filter(|key| syntax::is_telling(key)).map(|key| (&**key, Vec::new())).collect();
    for (at, key) in draft.keys.iter().enumerate() {
        places.get_mut(key.trim_end_matches(',')).into_iter().for_each(|places| places.push(at));
    }
    let only = |(index, key): (usize, &String)| {
        places.get(&**key).filter(|found| found.len() == 1).map(|found| (index, found[0]))
    };
    own.iter().enumerate().filter_map(only).collect()
}

/// The longest run of pairs that go forward together in the block and in the file.
fn longest_run(pairs: &[(usize, usize)], slack: usize) -> Vec<(usize, usize)> {
    let mut runs: Vec<Vec<(usize, usize)>> = Vec::new();
    for &(own, at) in pairs {
        let follows = |run: &&mut Vec<(usize, usize)>| {
            run.last().is_some_and(|&(before, there)| there < at && at - there <= (own - before).saturating_add(slack))
        };
        match runs.iter_mut().filter(follows).max_by_key(|run| run.len()) {
            Some(run) => run.push((own, at)),
            None => runs.push(vec![(own, at)]),
        }
    }
    runs.into_iter().rev().max_by_key(Vec::len).unwrap_or_default()
}

/// How far from `from` the file goes on with lines that `rest` has too, as they are or a little changed.
pub fn matching_end(draft: &Draft, from: usize, rest: &[String]) -> usize {
    from + matching(draft.lines[from..].iter(), rest.iter())
}

fn matching<'a>(file: impl Iterator<Item = &'a String>, mut block: impl Iterator<Item = &'a String> + Clone) -> usize {
    let (mut count, mut is_adjacent) = (0, true);
    for (index, line) in file.enumerate().filter(|(_, line)| !syntax::is_blank(line)) {
        let mut ahead = block.clone().filter(|own| !syntax::is_blank(own));
        let is_next = ahead.next().is_some_and(|own| syntax::are_alike(line, own));
        // A line that tells little is matched only where it is due.
        if !(is_next && (is_adjacent || syntax::is_telling(line))
            || syntax::is_telling(line) && ahead.any(|own| loose(own) == loose(line)))
        {
            break;
        }
        block.find(|own| if is_next { syntax::are_alike(line, own) } else { loose(own) == loose(line) });
        (count, is_adjacent) = (index + 1, true);
    }
    count
}

/// A new entry, such as a job or a route, has lines in common with its siblings and replaces none of them.
fn is_one_new_statement(Job { block, draft, .. }: &Job) -> bool {
    let [piece] = &pieces::split(&block.code, draft.is_markdown)[..] else { return false };
    let head = &block.code[piece.head];
    piece.lines.len() > 3 && !draft.lines.iter().any(|line| syntax::are_alike(line, head))
}

pub fn overlap(job: &Job) -> Option<Placing> {
    let Job { block, draft, .. } = job;
    let (code, is_elided) = (&block.code, block.code.iter().any(|line| syntax::is_elision(line)));
    // New tests repeat the set-up of old ones.
    if pieces::is_definitions(job) && !block.near.says(&said::REPLACES) {
        return None;
    }
    if block.near.only_adds() && is_one_new_statement(job) {
        return None;
    }
    let is_outline = code[0] == "{" && draft.lines.first() == code.first();
    if is_outline && !block.near.says(&said::REPLACES) {
        // An excerpt of a JSON file has the braces around it, and only some of the keys.
        let lines = merge::over(&draft.lines, code, Gaps::Kept)?;
        return Some(Placing::one(0..draft.len(), lines, Basis::SharedLines(unique_pairs(job).len())))
            .filter(|_| !unique_pairs(job).is_empty());
    }
    let run = longest_run(&unique_pairs(job), if is_elided { usize::MAX } else { SLACK });
    let (&(first, start), &(last, end)) = run.first().zip(run.last())?;
    let telling = |lines: &[String]| {
        lines.iter().filter(|line| syntax::is_telling(line) && syntax::comment(line).is_none()).count()
    };
    let is_at_an_edge = telling(&code[..first]) == 0 || telling(&code[last + 1..]) == 0 && !block.near.only_adds();
    if !(is_at_an_edge || run.len() >= 2 && run.len() * 5 >= telling(code) * 2)
        || run.len() == 1 && !block.near.anchors().is_empty() && first > 0
    {
        return None;
    }
    let new = syntax::shifted(
        code,
        syntax::margin(&code[first]).strip_suffix(syntax::margin(&draft.lines[start])).unwrap_or(""),
        "",
    );
    let new = syntax::shifted(
        &new,
        "",
        syntax::margin(&draft.lines[start]).strip_suffix(syntax::margin(&new[first])).unwrap_or(""),
    );
    let mut range = start - matching(draft.lines[..start].iter().rev(), new[..first].iter().rev())
        ..matching_end(draft, end + 1, &new[last + 1..]);
    // What the block opens and closes, it has in full.
    for &(own, at) in &run {
        if syntax::statement(&new, own).end == new.len() && own + 1 < new.len() && syntax::is_balanced(&new[own..]) {
            range.end = range.end.max(draft.extent(at).end);
        }
    }
    let is_excerpt = !block.wide.says(&said::REPLACES) && (block.wide.only_adds() || range.len() > new.len() + 3);
    let lines = merge::over(&draft.lines[range.clone()], &new, if is_excerpt { Gaps::Kept } else { Gaps::Dropped })?;
    Some(Placing::one(range, lines, Basis::SharedLines(run.len())))
}

/// A line or two that are said to change, and are much like one place of the file.
pub fn similar_line(Job { block, draft, .. }: &Job) -> Option<Placing> {
    let changes = block.wide.says(&said::CHANGES) || block.wide.says(&said::REPLACES);
    let first = block.code.first().filter(|first| changes && block.code.len() <= 3 && syntax::is_telling(first))?;
    let mut alike = (0..draft.len())
        .filter(|&at| syntax::is_telling(&draft.keys[at]) && syntax::are_alike(&draft.lines[at], first));
    let at = alike.next().filter(|_| alike.next().is_none())?;
    let lines = syntax::shifted(&block.code, syntax::margin(first), syntax::margin(&draft.lines[at]));
    Some(Placing::one(at..matching_end(draft, at + 1, &block.code[1..]), lines, Basis::SimilarLine))
}
