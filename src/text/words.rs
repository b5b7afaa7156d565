//! Words in prose: finding them, and reducing a text to the terms that it can be matched by.

use super::{Words, lexicon::lower};
use std::borrow::Cow;

use foldhash::HashMap;
use rust_stemmers::{Algorithm, Stemmer};

/// Lower case, with ё as е.
pub fn fold(text: &str) -> String {
    let mut folded = text.to_ascii_lowercase();
    // Even in other scripts most letters are small already, and looking each one up is slow.
    if !text.is_ascii() && folded.contains(|c: char| c == 'ё' || lower(c) != c) {
        folded = text.to_lowercase().replace('ё', "е");
    }
    folded
}

/// Without emphasis marks and backticks.
pub fn plain(markdown: &str) -> String {
    let (mut plain, mut from) = (String::with_capacity(markdown.len()), 0);
    for at in memchr::memchr2_iter(b'*', b'`', markdown.as_bytes()) {
        let mark = ["**", "`"].into_iter().find(|mark| at >= from && markdown[at..].starts_with(mark));
        if let Some(mark) = mark {
            plain.push_str(&markdown[from..at]);
            from = at + mark.len();
        }
    }
    plain.push_str(&markdown[from..]);
    if plain.trim().len() == plain.len() { plain } else { plain.trim().to_owned() }
}

/// Where `phrase` stands in `text` as whole words. Letter case counts: [`fold`] both to ignore it.
pub fn find_word(text: &str, phrase: &str) -> Option<usize> {
    let joins = |c: char| c == '_' || c.is_alphanumeric() && !is_ideographic(c);
    let is_whole = |&at: &usize| !text[..at].ends_with(joins) && !text[at + phrase.len()..].starts_with(joins);
    occurrences(text, phrase).find(is_whole)
}

/// Like [`str::find`].
pub fn find(text: &str, phrase: &str) -> Option<usize> {
    occurrences(text, phrase).next()
}

/// Lines are short and phrases many, so a searcher that has to be set up would cost more than the search.
fn occurrences<'a>(text: &'a str, phrase: &'a str) -> impl Iterator<Item = usize> + 'a {
    // An empty phrase occurs nowhere.
    let (first, text) = phrase.bytes().next().map_or((0, ""), |first| (first, text));
    let starts = memchr::memchr_iter(first, text.as_bytes());
    starts.filter(|&at| text.as_bytes()[at..].starts_with(phrase.as_bytes()))
}

/// Like [`str::trim`], which decodes a character at each end even where that is plainly no space.
#[inline]
pub fn trim(text: &str) -> &str {
    let text = text.trim_ascii();
    let is_visible = |byte: Option<&u8>| byte.is_none_or(u8::is_ascii_graphic);
    if is_visible(text.as_bytes().first()) && is_visible(text.as_bytes().last()) { text } else { text.trim() }
}

/// Like `split('\n')`, in half the time.
pub fn split_lines(text: &str) -> impl Iterator<Item = &str> {
    let mut start = 0;
    let ends = memchr::memchr_iter(b'\n', text.as_bytes()).chain([text.len()]);
    ends.map(move |end| &text[std::mem::replace(&mut start, end + 1)..end])
}

/// The contents of a line's `code spans`.
pub fn code_spans(line: &str) -> impl Iterator<Item = &str> {
    let mut ticks = memchr::memchr_iter(b'`', line.as_bytes());
    std::iter::from_fn(move || Some(&line[ticks.next()? + 1..ticks.next()?])).filter(|span| !span.is_empty())
}

/// The text up to a remark that follows a dash or stands in parentheses.
pub fn before_remark(text: &str) -> &str {
    let starts = [" (", " — ", " – ", " - ", " -- "].into_iter().filter_map(|mark| text.find(mark));
    &text[..starts.min().unwrap_or(text.len())]
}

/// The line with its code spans blanked out; byte offsets stay as they are.
pub fn without_code(line: &str) -> Cow<'_, str> {
    let next_tick = |text: &str| memchr::memchr(b'`', text.as_bytes());
    if next_tick(line).is_none() {
        return line.into();
    }
    let (mut blanked, mut rest) = (String::with_capacity(line.len()), line);
    while let Some(start) = next_tick(rest) {
        let ticks = &rest[start..start + rest[start..].bytes().take_while(|&byte| byte == b'`').count()];
        let Some(length) = find(&rest[start + ticks.len()..], ticks) else { break };
        let end = start + length + 2 * ticks.len();
        blanked.push_str(&rest[..start]);
        push_spaces(&mut blanked, end - start);
        rest = &rest[end..];
    }
    (blanked + rest).into()
}

fn push_spaces(text: &mut String, count: usize) {
    const SPACES: &str = "                                ";
    (0..count).step_by(SPACES.len()).for_each(|done| text.push_str(&SPACES[..SPACES.len().min(count - done)]));
}

/// Chinese and Japanese, which are written without spaces.
pub fn is_ideographic(c: char) -> bool {
    matches!(c, '\u{3040}'..='\u{30ff}' | '\u{3400}'..='\u{9fff}' | '\u{f900}'..='\u{faff}')
}

static STOP_WORDS: Words = Words::named("stop-words");

pub type Term = u32;

/// Numbers the terms of many texts: stems, identifiers and their parts, paths, and pairs of ideographs.
#[derive(Default)]
pub struct Vocabulary {
    by_token: HashMap<String, Vec<Term>>,
    by_stem: HashMap<String, Term>,
    spellings: Vec<String>,
}

impl Vocabulary {
    pub fn terms(&mut self, text: &str) -> Vec<Term> {
        let mut terms = Vec::new();
        for token in text.split(|c: char| !c.is_alphanumeric() && !"_./-".contains(c)) {
            let token = token.trim_matches(|c: char| !c.is_alphanumeric());
            if let Some(known) = self.by_token.get(token) {
                terms.extend(known);
            } else {
                let own = self.read_token(token);
                terms.extend(&own);
                self.by_token.insert(token.to_owned(), own);
            }
        }
        terms
    }

    /// The word as it was first met.
    pub fn spelling(&self, term: Term) -> &str {
        &self.spellings[term as usize]
    }

    fn read_token(&mut self, token: &str) -> Vec<Term> {
        let mut terms = Vec::new();
        let characters: Vec<char> = token.chars().collect();
        for run in characters.chunk_by(|&a, &b| is_ideographic(a) == is_ideographic(b)) {
            if is_ideographic(run[0]) {
                for pair in run.windows(2.min(run.len())).map(String::from_iter) {
                    terms.push(self.number(pair.clone(), &pair));
                }
                continue;
            }
            let parts = run.split(|c| !c.is_alphanumeric());
            let parts: Vec<&[char]> =
                parts.flat_map(|part| part.chunk_by(|a, b| !(a.is_lowercase() && b.is_uppercase()))).collect();
            if parts.len() > 1 && run.iter().any(|c| c.is_alphabetic()) {
                let whole = String::from_iter(run);
                terms.push(self.number(fold(&whole).replace(['_', '-'], ""), &whole));
            }
            for word in parts.into_iter().filter(|part| part.len() > 1).map(|part| fold(&String::from_iter(part))) {
                if !STOP_WORDS.contains(&word.as_str()) {
                    let algorithm = if word.is_ascii() { Algorithm::English } else { Algorithm::Russian };
                    terms.push(self.number(Stemmer::create(algorithm).stem(&word).into_owned(), &word));
                }
            }
        }
        terms
    }

    fn number(&mut self, stem: String, spelling: &str) -> Term {
        *self.by_stem.entry(stem).or_insert_with(|| {
            self.spellings.push(spelling.to_owned());
            self.spellings.len() as Term - 1
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forms_of_one_word_share_a_term() {
        let mut words = Vocabulary::default();
        for (one, other) in [("retries", "maxRetry"), ("надёжный", "надежная"), ("写真を表示", "表示する")]
        {
            let terms = words.terms(one);
            assert!(words.terms(other).iter().any(|term| terms.contains(term)), "{one}");
        }
        assert!(words.terms("the and of").is_empty());
    }

    #[test]
    fn words_are_found_whole_and_outside_code() {
        assert_eq!(find_word("breakfast is fast", "fast"), Some(13));
        assert_eq!(without_code("a `b` ``c`d`` `e"), "a             `e");
    }
}
