//! The lists of words that readers and rules go by. They stand in `assets/lexicon`, one file a language.

use std::{
    borrow::Cow,
    collections::BTreeMap,
    ops::Deref,
    sync::{LazyLock, OnceLock},
};

use include_dir::{Dir, include_dir};
use toml_parser::{Source, lexer::TokenKind};

/// Entries by the name of their list.
pub type Lists = BTreeMap<String, Vec<String>>;

type BuiltIn = BTreeMap<&'static str, Vec<Cow<'static, str>>>;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/lexicon");

static BUILT_IN: LazyLock<BuiltIn> = LazyLock::new(|| {
    let mut lists = BuiltIn::new();
    FILES.files().filter_map(|file| file.contents_utf8()).for_each(|text| add_lists(text, &mut lists));
    lists
});
static ADDED: OnceLock<Lists> = OnceLock::new();

/// Every command waits for this, and the files hold only lists of strings, so their tokens are enough.
fn add_lists(text: &'static str, lists: &mut BuiltIn) {
    let (source, mut list) = (Source::new(text), None);
    for (kind, raw) in source.lex().filter_map(|token| Some((token.kind(), source.get(token)?))) {
        match (kind, &mut list) {
            (TokenKind::Atom, _) => list = Some(lists.entry(raw.as_str()).or_default()),
            (TokenKind::BasicString | TokenKind::LiteralString, Some(list)) => {
                let mut entry = Cow::Borrowed("");
                _ = raw.decode_scalar(&mut entry, &mut ());
                list.push(entry);
            }
            _ => {}
        }
    }
}

pub fn names() -> impl Iterator<Item = &'static str> {
    BUILT_IN.keys().copied()
}

/// Adds a project's own words for the rest of the process, which works on one project.
pub fn extend(lists: Lists) {
    if !lists.is_empty() {
        ADDED.get_or_init(|| lists);
    }
}

/// One list, in all languages at once: a document does not say which it is in, and often mixes them.
pub struct Words {
    name: &'static str,
    built_in: OnceLock<Entries>,
    extended: OnceLock<Entries>,
}

/// Entries are told apart by the last byte of their first letter's code.
const INITIALS: usize = 256;

struct Entries {
    all: Vec<&'static str>,
    /// A list has nine languages in it, and nearly every line of a document is compared with several lists.
    by_initial: Vec<&'static str>,
    /// For each initial, the index of its first entry in `by_initial`.
    starts: Box<[u32; INITIALS + 1]>,
    /// For each ASCII character, a bit that is set if an entry ends in it.
    endings: u128,
}

/// The standard library searches a table for each letter outside ASCII.
#[inline]
pub fn lower(c: char) -> char {
    match c {
        _ if c.is_ascii() => c.to_ascii_lowercase(),
        'а'..='я' | '\u{2000}'..='\u{20ff}' => c,
        _ => c.to_lowercase().next().unwrap_or(c),
    }
}

/// Like [`char::is_alphanumeric`], but it looks in no table for a Russian letter.
#[inline]
pub fn is_letter_or_digit(c: char) -> bool {
    matches!(c, 'А'..='я') || c.is_alphanumeric()
}

#[inline]
fn initial(text: &str) -> usize {
    text.chars().next().map_or(0, |first| lower(first) as usize % INITIALS)
}

impl FromIterator<&'static str> for Entries {
    fn from_iter<I: IntoIterator<Item = &'static str>>(entries: I) -> Self {
        let all = Vec::from_iter(entries);
        let (mut by_initial, mut starts) = (all.clone(), Box::new([0; INITIALS + 1]));
        by_initial.sort_by_key(|entry| initial(entry));
        all.iter().for_each(|entry| starts[initial(entry) + 1] += 1);
        (1..=INITIALS).for_each(|at| starts[at] += starts[at - 1]);
        let last_bytes = all.iter().filter_map(|entry| entry.bytes().next_back()).filter(u8::is_ascii);
        Self { endings: last_bytes.fold(0, |bits, byte| bits | 1 << byte), all, by_initial, starts }
    }
}

/// Words that a text is compared with: a list of the lexicon, or a few that are written out.
pub trait WordList {
    fn all(&self) -> &[&str];

    /// At least those that `text` starts with in any letter case, in the list's order.
    fn candidates(&self, _text: &str) -> &[&str] {
        self.all()
    }
}

impl WordList for [&str] {
    fn all(&self) -> &[&str] {
        self
    }
}

impl<const N: usize> WordList for [&str; N] {
    fn all(&self) -> &[&str] {
        self
    }
}

impl WordList for Words {
    fn all(&self) -> &[&str] {
        self
    }

    #[inline]
    fn candidates(&self, text: &str) -> &[&str] {
        let (Entries { by_initial, starts, .. }, initial) = (self.entries(), initial(text));
        &by_initial[starts[initial] as usize..starts[initial + 1] as usize]
    }
}

impl Words {
    pub const fn named(name: &'static str) -> Self {
        Self { name, built_in: OnceLock::new(), extended: OnceLock::new() }
    }

    pub fn contains(&self, word: &&str) -> bool {
        self.candidates(word).contains(word)
    }

    /// False only if no entry ends the text, in any letter case.
    pub fn may_end(&self, text: &str) -> bool {
        text.bytes()
            .next_back()
            .is_some_and(|last| !last.is_ascii() || self.entries().endings >> last.to_ascii_lowercase() & 1 == 1)
    }

    #[inline]
    fn entries(&self) -> &Entries {
        match ADDED.get() {
            None => self.built_in.get_or_init(|| self.entries_with(&[])),
            Some(added) => {
                self.extended.get_or_init(|| self.entries_with(added.get(self.name).map_or(&[], Vec::as_slice)))
            }
        }
    }

    fn entries_with(&self, added: &'static [String]) -> Entries {
        let own = BUILT_IN.get(self.name).into_iter().flatten().map(|entry| &**entry);
        own.chain(added.iter().map(String::as_str)).filter(|entry| !entry.is_empty()).collect()
    }
}

impl Deref for Words {
    type Target = [&'static str];

    fn deref(&self) -> &Self::Target {
        &self.entries().all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tokens_of_each_file_give_what_a_toml_parser_reads() {
        for text in FILES.files().map(|file| file.contents_utf8().unwrap()) {
            let mut read = BuiltIn::new();
            add_lists(text, &mut read);
            let owned = |(name, list): (&str, Vec<Cow<str>>)| (name.into(), list.into_iter().map(Into::into).collect());
            assert_eq!(read.into_iter().map(owned).collect::<Lists>(), toml::from_str::<Lists>(text).unwrap());
        }
    }
}
