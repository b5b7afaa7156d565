//! Lays a block over the lines that it rewrites, and puts back what the block leaves out.

use similar::{Algorithm, DiffOp};

use crate::source::syntax::{self, is_elision};

/// What becomes of old lines that the block neither has nor elides.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Gaps {
    Dropped,
    /// The block only adds, and shows no more of the old lines than it takes to find the place.
    Kept,
}

/// How lines are compared here: a new last entry gives the one before it a comma.
pub fn loose(line: &str) -> String {
    let mut key = syntax::squeezed(line);
    key.truncate(key.trim_end_matches(',').len());
    key
}

/// `None` if code stands between two elisions, where nothing tells its place among the old lines.
pub fn over(old: &[String], new: &[String], gaps: Gaps) -> Option<Vec<String>> {
    if gaps == Gaps::Dropped && !new.iter().any(|line| is_elision(line)) {
        return Some(new.to_vec());
    }
    let [old_keys, new_keys] = [old, new].map(|lines| lines.iter().map(|line| loose(line)).collect::<Vec<_>>());
    // The closing lines are paired first, or a `}` in the middle might be taken for them.
    let tail = old_keys.iter().rev().zip(new_keys.iter().rev()).take_while(|(old, new)| old == new).count().min(1);
    let (old_end, new_end) = (old.len() - tail, new.len() - tail);
    let (mut merged, mut old_at, mut new_at) = (Vec::new(), 0, 0);
    for op in similar::capture_diff_slices(Algorithm::Patience, &old_keys[..old_end], &new_keys[..new_end]) {
        let DiffOp::Equal { old_index, new_index, len } = op else { continue };
        let run = &new[new_index..new_index + len];
        if old_index + new_index == 0 || run.iter().any(|line| syntax::is_telling(line)) {
            merged.extend(gap(&old[old_at..old_index], &new[new_at..new_index], gaps)?);
            merged.extend_from_slice(run);
            (old_at, new_at) = (old_index + len, new_index + len);
        }
    }
    merged.extend(gap(&old[old_at..old_end], &new[new_at..new_end], gaps)?);
    merged.extend_from_slice(&new[new_end..]);
    Some(merged)
}

/// The lines between two stretches that the file and the block share.
fn gap(old: &[String], new: &[String], gaps: Gaps) -> Option<Vec<String>> {
    let (first, last) = (new.iter().position(|line| is_elision(line)), new.iter().rposition(|line| is_elision(line)));
    let (before, after) = match first.zip(last) {
        Some(_) if old.is_empty() => return Some(new.iter().filter(|line| !is_elision(line)).cloned().collect()),
        Some((first, last)) if new[first..last].iter().any(|line| !is_elision(line) && !syntax::is_blank(line)) => {
            return None;
        }
        Some((first, last)) => (&new[..first], &new[last + 1..]),
        None if gaps == Gaps::Kept => (&new[..0], new),
        None => return Some(new.to_vec()),
    };
    // An old line that the block has in a new form is not kept beside it.
    let is_rewritten = |line: &&String| {
        let has_new_form = |at: Option<&String>, new: Option<&String>| {
            at == Some(*line) && new.is_some_and(|new| syntax::are_alike(line, new))
        };
        syntax::is_telling(line)
            && (has_new_form(old.first(), new.first()) && (!before.is_empty() || old.len() == 1)
                || has_new_form(old.last(), after.last()) && old.len() == 1)
    };
    Some(before.iter().chain(old.iter().filter(|line| !is_rewritten(line))).chain(after).cloned().collect())
}
