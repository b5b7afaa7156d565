//! Finds the phrases of a list in what an author says, as against what the author quotes.

use crate::text::words;

const QUOTES: [(char, char); 6] = [('`', '`'), ('"', '"'), ('“', '”'), ('«', '»'), ('「', '」'), ('\'', '\'')];

/// A line in lower case, without its code and its quotations.
pub struct OwnWords(String);

impl OwnWords {
    pub fn of(line: &str) -> Self {
        let own = unquoted(&words::without_code(line));
        // A mark that is left belongs to a quotation that wraps over lines.
        Self(words::fold(own.split(['"', '“', '«']).next().unwrap_or_default()))
    }

    /// The text before and after `phrase`, if it stands there as whole words.
    pub fn around(&self, phrase: &str) -> Option<(&str, &str)> {
        let at = match phrase.starts_with(words::is_ideographic) {
            true => self.0.find(phrase),
            false => self.0.contains(phrase).then(|| words::find_word(&self.0, phrase)).flatten(),
        }?;
        Some((&self.0[..at], &self.0[at + phrase.len()..]))
    }

    pub fn say(&self, phrase: &str) -> bool {
        self.around(phrase).is_some()
    }
}

/// The text without what it quotes. An apostrophe inside a word quotes nothing.
pub fn unquoted(text: &str) -> String {
    let (mut kept, mut rest) = (String::with_capacity(text.len()), text);
    let mut closable = QUOTES.map(|_| true);
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        let in_word = c == '\'' && kept.ends_with(|c: char| c.is_ascii_alphanumeric());
        let Some(kind) = QUOTES.iter().position(|quote| quote.0 == c).filter(|&kind| closable[kind] && !in_word) else {
            kept.push(c);
            continue;
        };
        match rest.split_once(QUOTES[kind].1) {
            Some((_, after)) => rest = after,
            None => closable[kind] = false,
        }
        kept.push(' ');
    }
    kept
}
