//! Finds lists of numbers in a line, and makes ids of them.

use crate::{
    read::{ids, labels},
    text::{Words, blocks},
};

pub static REQUIREMENT_WORDS: Words = Words::named("requirement-words");
pub static STORY_WORDS: Words = Words::named("story-words");
static OTHER_WORDS: Words = Words::named("not-requirements");

/// Makes ids of a list's bare numbers: `R1.1, R7.1-R7.5`. Remarks in parentheses go.
pub fn with_family(list: &str, family: &str) -> String {
    let (mut text, mut depth) = (String::new(), 0_usize);
    for c in list.replace(" - ", "-").replace(['〜', '～', '~'], "-").chars() {
        depth += usize::from(matches!(c, '(' | '（'));
        if c.is_ascii_digit() && text.strip_suffix(' ').is_some_and(ends_with_owner) {
            text.pop();
            text.push('-');
        }
        let follows_family = text.strip_suffix('-').is_some_and(|it| it.ends_with(|c: char| c.is_ascii_alphabetic()));
        match c {
            ')' | '）' => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            '0'..='9' if !follows_family && !text.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '.') => {
                text.push_str(family);
                text.push(c);
            }
            _ if c == '_' || !c.is_ascii() && c.is_alphanumeric() => text.push(' '),
            _ => text.push(c),
        }
    }
    text
}

/// Whether the last word owns the number after it: `NFR 1.1`, `WCAG 2.1`, `Property 3`.
fn ends_with_owner(text: &str) -> bool {
    let word = text.rsplit(|c: char| !c.is_ascii_alphanumeric()).next().unwrap_or_default();
    let is_acronym = word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_uppercase());
    is_acronym && !labels::is_any(word, &REQUIREMENT_WORDS) && !["AC", "AND"].contains(&word)
        || labels::is_any(word, &OTHER_WORDS)
}

/// What follows a label such as `_Requirements:` or `**Validates: Requirements`.
pub fn listed(line: &str) -> Option<&str> {
    line.match_indices([':', '：']).take(4).find_map(|(at, colon)| {
        let label = line[..at].trim_end_matches(['*', '_']);
        let label = [" addressed", " covered", " met"].iter().find_map(|it| label.strip_suffix(it)).unwrap_or(label);
        let (before, word) = label.rsplit_once(['_', '*', '(', ' ']).unwrap_or(("", label));
        let stands_alone =
            labels::content(before).chars().all(|c| !c.is_alphanumeric()) || before.ends_with([' ', '*']);
        // Chinese and Japanese put no space into "related requirements", nor into "memory requirements".
        let is_compound =
            !word.is_ascii() && line[..at].contains('_') && REQUIREMENT_WORDS.iter().any(|known| word.ends_with(known));
        let is_label = labels::is_any(word, &REQUIREMENT_WORDS) || labels::is_any(word, &["validates"]) || is_compound;
        (is_label && stands_alone).then(|| &line[at + colon.len()..])
    })
}

/// The numbers right after each of these words in running text: `1 & 2` of "User Stories 1 & 2".
pub fn numbers_after<'a>(line: &'a str, words: &'a [&str]) -> impl Iterator<Item = &'a str> {
    let digits = line.match_indices(|c: char| c.is_ascii_digit()).map(|(at, _)| at);
    let starts = digits.filter(move |&at| ends_with_any(line[..at].trim_end_matches(' '), words));
    starts.map(|at| leading_numbers(&line[at..]))
}

fn ends_with_any(text: &str, words: &[&str]) -> bool {
    let is_last = |word: &&str| {
        let parts = text.len().checked_sub(word.len()).and_then(|at| text.split_at_checked(at));
        parts.is_some_and(|(rest, last)| {
            labels::is_any(last, &[*word]) && !rest.ends_with(|c: char| c.is_ascii_alphanumeric())
        })
    };
    text.ends_with(char::is_alphabetic) && words.iter().any(is_last)
}

fn leading_numbers(text: &str) -> &str {
    const JOINTS: [&str; 10] = [", and ", ", ", ",", "、", " and ", " & ", " + ", "/", "-", "–"];
    let (mut rest, mut end) = (text, 0);
    while let Some(number) = ids::number_at_start(rest) {
        rest = &rest[number.len()..];
        end = text.len() - rest.len();
        rest = JOINTS.iter().find_map(|joint| rest.strip_prefix(joint)).unwrap_or_default();
    }
    &text[..end]
}

/// A line that goes on with the list above it: wrapped, or as a bullet that starts with a number such as `4.1`.
pub fn continued(line: &str) -> Option<&str> {
    let text = labels::content(line).trim_end_matches(['_', '*']);
    let number = ids::number_at_start(text).filter(|_| blocks::checkbox(line).is_none())?;
    let rest = &text[number.len()..];
    let is_id = number.contains('.') && (rest.is_empty() || rest.starts_with([',', '-', '–', '、']));
    let is_described = number.contains('.') && (rest.starts_with(':') || rest.starts_with(" ("));
    is_id.then_some(text).or(is_described.then_some(number))
}
