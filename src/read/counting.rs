//! Headings that count, in any language: `Task A`, `U1.`, `1-1`, `Phase 2`, `第一步`, `2단계`.

use std::sync::LazyLock;

use regex::Regex;

use super::labels;
use crate::text::{Words, words};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Counter<'a> {
    /// What is counted, as written. It is empty for a bare number.
    pub word: &'a str,
    /// In ASCII, with dots between its parts: `3`, `3.2`, `3a`, `A`, `IV`.
    pub number: String,
    pub title: &'a str,
}

const NUMERALS: &str = "一二三四五六七八九";

impl<'a> Counter<'a> {
    pub fn at_start(text: &'a str) -> Option<Self> {
        let text = undressed(text);
        let (word, number, rest) = ordinal(text).or_else(|| word_and_number(text))?;
        let is_set_off =
            rest.trim_start_matches([' ', '*']).starts_with(|c| c != ' ' && labels::SEPARATORS.contains(&c));
        let is_sure = match number.chars().next()? {
            // "3 retries" counts something else, and "A plan" is no number.
            first if word.is_empty() => is_set_off || first.is_ascii_digit() && !is_mention(rest),
            first if first.is_ascii_alphabetic() || word.contains(' ') => {
                is_set_off || rest.is_empty() || rest.starts_with(" (")
            }
            _ => !is_mention(rest),
        };
        is_sure.then(|| Self { word, number: in_ascii(number), title: rest.trim_start_matches(labels::SEPARATORS) })
    }

    /// [`Self::at_start`], if what it counts starts with one of these words.
    pub fn of(text: &'a str, words: &Words) -> Option<Self> {
        let bare = undressed(text);
        let may_be_one = labels::starts_with_any(bare, words) || !bare.starts_with(|c: char| c.is_ascii_alphabetic());
        may_be_one.then(|| Self::at_start(text))?.filter(|counter| labels::starts_with_any(counter.word, words))
    }

    /// Whether this one may stand somewhere after `earlier` in one list.
    pub fn follows(&self, earlier: &Self) -> bool {
        self.word.eq_ignore_ascii_case(earlier.word) && rank(&self.number) > rank(&earlier.number)
    }

    /// Whether a list may begin with it, unlike `404` or `2026`.
    pub fn is_low(&self) -> bool {
        rank(&self.number).last().is_some_and(|(value, _)| *value <= 30)
    }
}

/// "Task 3 notes" is about a task, and is none.
pub fn is_mention(rest: &str) -> bool {
    rest.trim_start().starts_with(char::is_lowercase) || rest.starts_with([',', '\'', '’', '%'])
}

/// Without the checkbox, the emphasis and the pictures before its first word.
fn undressed(text: &str) -> &str {
    let unticked = ["[x]", "[X]"].iter().find_map(|tick| text.strip_prefix(tick)).unwrap_or(text);
    unticked.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '`')
}

/// The number stands before the word: `第一步`, `2단계`.
fn ordinal(text: &str) -> Option<(&str, &str, &str)> {
    static ORDINAL: LazyLock<Regex> = pattern!(
        r"^(?:第 ?([0-9０-９]+|[一二三四五六七八九十]+) ?(\p{Lo}{1,4})|([0-9]+)(\p{Lo}{1,3}))(?:[ :：.、(（]|$)"
    );
    let second = text.trim_start_matches(|c: char| c.is_ascii_digit()).chars().next()?;
    let found = labels::is_unspaced(second).then(|| ORDINAL.captures(text))??;
    let (number, word) = (found.get(1).or(found.get(3))?, found.get(2).or(found.get(4))?);
    Some((word.as_str(), number.as_str(), &text[word.end()..]))
}

fn word_and_number(text: &str) -> Option<(&str, &str, &str)> {
    const LONGEST_WORD: usize = 24;
    let mut spaces = 0;
    // No number starts at a small letter.
    for (at, c) in text.char_indices().take(LONGEST_WORD).filter(|(_, c)| !c.is_ascii_lowercase()) {
        let word = text[..at].trim_end_matches([' ', '\t', '#', '-']);
        let may_be_letter = at == 0 || word.len() < at || word.ends_with(words::is_ideographic);
        if let Some(length) = digits(&text[at..]).or_else(|| letters(&text[at..]).filter(|_| may_be_letter)) {
            let (number, rest) = text[at..].split_at(length);
            return Some((word.strip_suffix(" T").unwrap_or(word), number, rest));
        }
        spaces += usize::from(c == ' ' && word.len() == at);
        if spaces > 2 || !(c.is_alphabetic() || " \t#-".contains(c)) {
            return None;
        }
    }
    None
}

fn is_digit(c: char) -> bool {
    c.is_ascii_digit() || ('０'..='９').contains(&c)
}

fn ends_word(rest: &str) -> bool {
    !rest.trim_start_matches('_').starts_with(|c: char| c.is_alphanumeric() && !words::is_ideographic(c))
}

/// The length of `3`, `3.2`, `1-1` or `3a`, or of a number in Chinese characters.
fn digits(text: &str) -> Option<usize> {
    let after_numerals = text.trim_start_matches(|c: char| !c.is_ascii() && NUMERALS.contains(c) || c == '十');
    if after_numerals.len() < text.len() {
        return (!after_numerals.starts_with(char::is_alphanumeric)).then(|| text.len() - after_numerals.len());
    }
    let mut rest = text.strip_prefix(is_digit)?.trim_start_matches(is_digit);
    while let Some(part) = rest.strip_prefix(['.', '-']).filter(|part| part.starts_with(is_digit)) {
        rest = part.trim_start_matches(is_digit);
    }
    let rest = rest.strip_prefix(|c: char| c.is_ascii_alphabetic()).unwrap_or(rest);
    ends_word(rest).then(|| text.len() - rest.len())
}

/// The length of `A`, `IV` or `A.1`.
fn letters(text: &str) -> Option<usize> {
    let roman = text.bytes().take_while(|byte| b"IVX".contains(byte)).count();
    let length = text.starts_with(|c: char| c.is_ascii_uppercase()).then_some(roman.max(1))?;
    let part = text[length..].strip_prefix('.').and_then(digits).map_or(0, |digits| digits + 1);
    let rest = &text[length + part..];
    let is_joined = rest.starts_with(['-', '/', '.']) && rest[1..].starts_with(char::is_alphanumeric);
    (ends_word(rest) && !is_joined).then_some(length + part)
}

fn in_ascii(number: &str) -> String {
    if number.is_ascii() {
        return number.replace('-', ".");
    }
    let value = |text: &str| NUMERALS.chars().position(|numeral| text.starts_with(numeral)).map(|at| at + 1);
    if let Some((tens, ones)) = number.split_once('十') {
        return (value(tens).unwrap_or(1) * 10 + value(ones).unwrap_or(0)).to_string();
    }
    let narrow = |c: char| match c {
        '-' => '.',
        '０'..='９' => char::from(b'0' + (c as u32 - '０' as u32) as u8),
        _ => c,
    };
    value(number).map_or_else(|| number.chars().map(narrow).collect(), |value| value.to_string())
}

/// Orders the numbers of one list.
fn rank(number: &str) -> Vec<(u64, &str)> {
    const ROMAN: [&str; 12] = ["I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII"];
    let mut parts = Vec::new();
    for part in number.split('.') {
        let (digits, suffix) = part.split_at(part.bytes().take_while(u8::is_ascii_digit).count());
        let roman = ROMAN.iter().position(|it| *it == part).map(|at| at as u64 + 1);
        let letter = || part.bytes().next().map_or(0, |byte| u64::from(byte % 32));
        parts.push((digits.parse().ok().or(roman).unwrap_or_else(letter), suffix));
    }
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Option<String> {
        Counter::at_start(text).map(|it| format!("{}|{}|{}", it.word, it.number, it.title))
    }

    #[test]
    fn a_heading_counts_in_many_ways() {
        for (text, expected) in [
            ("Task A: heater", "Task|A|heater"),
            ("Task T3 — Lid", "Task|3|Lid"),
            ("✅ U1. Heater", "U|1|Heater"),
            ("1. add a helper", "|1|add a helper"),
            ("1-2 Lid", "|1.2|Lid"),
            ("Work item 2 (later)", "Work item|2|(later)"),
            ("Phase II", "Phase|II|"),
            ("タスク１：笛", "タスク|1|笛"),
            ("任务十二：插槽", "任务|12|插槽"),
            ("第一步：加热", "步|1|加热"),
            ("二、加热", "|2|加热"),
            ("2단계: 히터", "단계|2|히터"),
            ("Étape 3 : couvercle", "Étape|3|couvercle"),
        ] {
            assert_eq!(read(text).as_deref(), Some(expected), "{text}");
        }
    }

    #[test]
    fn a_number_in_a_sentence_counts_nothing() {
        for text in ["Task 3 notes", "3 retries", "A Plan", "Use a 2 Hz clock now", "I/O", "`a1`", "统一入口"] {
            assert_eq!(read(text), None, "{text}");
        }
    }
}
