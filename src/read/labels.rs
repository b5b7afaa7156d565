//! `**Label:** value` lines, and comparing words in any letter case without allocating.

pub use crate::text::line::{content, lead};
use crate::text::{
    Line, LineKind, blocks,
    lexicon::{WordList, is_letter_or_digit, lower},
    words,
};

const LONGEST_LABEL: usize = 90;

/// Without the tags before its first word: `[P2]`, `(new)`.
pub fn untagged(mut text: &str) -> &str {
    const LONGEST_TAG: usize = 20;
    while let Some((tag, rest)) = text.strip_prefix(['[', '(']).and_then(|rest| rest.split_once([']', ')']))
        && tag.len() <= LONGEST_TAG
    {
        text = rest.trim_start_matches([' ', '*', '_']);
    }
    text
}

/// The label and the value of `- **Label:** value`, however it is emphasised.
pub fn labelled(line: &str) -> Option<(&str, &str)> {
    let text = lead(line);
    let start = &text.as_bytes()[..text.len().min(LONGEST_LABEL)];
    let mut marks = memchr::memchr3_iter(b':', b'`', "：".as_bytes()[0], start);
    let colon = marks.find(|&at| start[at].is_ascii() || text[at..].starts_with('：'))?;
    let (label, value) = (&text[..colon], text[colon..].strip_prefix([':', '：'])?);
    Some((label.trim_end_matches(['*', '_', ' ', '\t']), value.trim_start_matches(['*', '_']).trim()))
}

/// Follows lines down a document, to tell which bullets are the values of a `**Label:**` that stands alone above them.
#[derive(Default)]
pub struct ListLabel<'a> {
    /// With the least indent of its bullets.
    open: Option<(&'a str, usize)>,
}

impl<'a> ListLabel<'a> {
    /// The label that this line is listed under.
    pub fn over(&mut self, line: Line<'a>) -> Option<&'a str> {
        if line.kind == LineKind::Blank {
            return None;
        }
        let is_bullet = || line.starts_list_item() && !line.has_checkbox();
        let own = self.open.filter(|&(_, indent)| is_bullet() && blocks::indent(line.text) >= indent);
        let end = line.text.trim_ascii_end();
        let stands_alone = line.kind == LineKind::Text
            && end.ends_with([':', '：', '*'])
            && end.trim_end_matches(['*', '_']).ends_with([':', '：']);
        let opened = stands_alone.then(|| labelled(line.text)).flatten().filter(|(_, value)| value.is_empty());
        let least_indent = || blocks::indent(line.text) + usize::from(is_bullet());
        self.open = opened.map(|(label, _)| (label, least_indent())).or(own);
        own.map(|(label, _)| label).filter(|_| opened.is_none())
    }
}

/// What follows `prefix`, which is given in lower case.
#[inline(always)]
pub fn after<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    // Most calls are settled within ASCII, where no letter has to be decoded.
    let is_same = |&(own, wanted): &(u8, u8)| wanted.is_ascii_graphic() && own.eq_ignore_ascii_case(&wanted);
    let same = text.bytes().zip(prefix.bytes()).take_while(is_same).count();
    match prefix.as_bytes().get(same) {
        None => Some(&text[same..]),
        Some(wanted) if wanted.is_ascii_graphic() => None,
        Some(_) => after_in_any_script(&text[same..], &prefix[same..]),
    }
}

fn after_in_any_script<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let (mut rest, mut wanted) = (text.chars(), prefix.chars());
    while let Some(next) = wanted.next() {
        let own = rest.next()?;
        // Between two words, any run of spaces and tabs is as good as one space.
        if next == ' ' && matches!(own, ' ' | '\t') && !wanted.as_str().is_empty() {
            rest = rest.as_str().trim_start_matches([' ', '\t']).chars();
        } else if own != next && lower(own) != next {
            return None;
        }
    }
    Some(rest.as_str())
}

pub fn starts_with_any(text: &str, prefixes: &(impl WordList + ?Sized)) -> bool {
    prefixes.candidates(text).iter().any(|prefix| after(text, prefix).is_some())
}

/// What follows the first of `words` that the text starts with as a whole word.
pub fn after_word<'a>(text: &'a str, words: &(impl WordList + ?Sized)) -> Option<&'a str> {
    words.candidates(text).iter().find_map(|word| after(text, word).filter(|rest| ends_word(word, rest)))
}

/// `タスク1` needs no space, since the script changes.
fn ends_word(word: &str, rest: &str) -> bool {
    rest.chars().next().is_none_or(|next| !next.is_alphanumeric() || next.is_ascii() && word.ends_with(is_unspaced))
}

/// Chinese, Japanese and Korean, in which a word may run into the next.
pub fn is_unspaced(c: char) -> bool {
    words::is_ideographic(c) || ('\u{ac00}'..='\u{d7a3}').contains(&c)
}

pub fn is_any(text: &str, words: &(impl WordList + ?Sized)) -> bool {
    words.candidates(text).iter().any(|word| word.len() <= text.len() && after(text, word) == Some(""))
}

/// Whether one of the text's words is among `words`.
pub fn has_any(text: &str, words: &(impl WordList + ?Sized)) -> bool {
    text.split(|c: char| !is_letter_or_digit(c)).any(|word| !word.is_empty() && is_any(word, words))
        || !text.is_ascii()
            && text.contains(is_unspaced)
            && words.all().iter().any(|word| word.starts_with(is_unspaced) && text.contains(word))
}

/// A heading's number and the rest of it: `3.2` and `Limits` of `3.2. Limits`.
pub fn numbered(title: &str) -> (Option<&str>, &str) {
    let text = title.trim_start_matches(['*', '§', ' ']);
    if !text.starts_with(|c: char| c.is_ascii_digit()) {
        return (None, title);
    }
    let (first, rest) = text.split_once([' ', '\t']).unwrap_or((text, ""));
    let number = first.trim_end_matches(['.', ')', ':', '*']);
    let digits = number.strip_suffix(|c: char| c.is_ascii_lowercase()).unwrap_or(number);
    let is_part = |part: &str| (1..=3).contains(&part.len()) && part.bytes().all(|byte| byte.is_ascii_digit());
    match digits.split('.').all(is_part) {
        true => (Some(number), rest.trim_start_matches(SEPARATORS)),
        false => (None, title),
    }
}

/// What stands between an id and its title.
pub const SEPARATORS: [char; 14] = [' ', '\t', '.', ':', '—', '–', '-', '*', ')', '：', '、', '．', '）', '\u{3000}'];

/// A heading's words, without its number and the marks before them.
pub fn heading_words(title: &str) -> &str {
    numbered(title).1.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '`')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_is_read_however_it_is_emphasised() {
        for line in ["**Run:** x", "> * [x] **Run**: x", "\t+ Run: x", "_Run:_ x"] {
            assert_eq!(labelled(line), Some(("Run", "x")), "{line}");
        }
        assert_eq!(labelled("Call `a::b` now"), None);
    }

    #[test]
    fn words_match_in_any_case_and_whole() {
        assert_eq!(after_word("ЗАДАЧА 3", &["task", "задача"]), Some(" 3"));
        assert_eq!(after_word("Tasks 3", &["task"]), None);
        assert!(is_any("Depends \t on", &["depends on"]) && !is_any("Dependson", &["depends on"]));
    }

    #[test]
    fn a_year_is_no_section_number() {
        assert_eq!(numbered("3.2. Limits"), (Some("3.2"), "Limits"));
        assert_eq!(numbered("2026 in review").0, None);
    }
}
