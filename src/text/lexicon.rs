//! The lists of words that readers and rules go by. They stand in `assets/lexicon`, one file a language.

use std::{
    borrow::Cow,
    collections::{BTreeMap, BTreeSet},
    ops::Deref,
    sync::{LazyLock, OnceLock},
};

use include_dir::{Dir, include_dir};
use toml_parser::{Source, lexer::TokenKind};

use super::Phrases;

/// Entries by the name of their list.
pub type Lists = BTreeMap<String, Vec<String>>;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/lexicon");

/// Each list's TOML array in each file. Every command waits for this, so an array is read only when it is used.
static BUILT_IN: LazyLock<BTreeMap<&str, Vec<&str>>> = LazyLock::new(|| {
    let mut lists: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (name, array) in FILES.files().filter_map(|file| file.contents_utf8()).flat_map(arrays) {
        lists.entry(name).or_default().push(array);
    }
    lists
});
static ADDED: OnceLock<Lists> = OnceLock::new();

/// Each list's name, with the text from there to the file's end.
fn arrays(text: &str) -> impl Iterator<Item = (&str, &str)> {
    let starts = memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| &text[at + 1..]).chain([text]);
    starts.filter(|rest| rest.starts_with(|c: char| c.is_ascii_lowercase())).filter_map(|rest| rest.split_once(' '))
}

/// The strings of the first array in a text.
fn strings(array: &str) -> impl Iterator<Item = Cow<'_, str>> {
    let source = Source::new(array);
    let tokens = source.lex().take_while(|token| token.kind() != TokenKind::RightSquareBracket);
    let quoted = tokens.filter(|token| matches!(token.kind(), TokenKind::BasicString | TokenKind::LiteralString));
    quoted.filter_map(move |token| source.get(token)).map(|raw| {
        let mut entry = Cow::Borrowed("");
        _ = raw.decode_scalar(&mut entry, &mut ());
        entry
    })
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

pub(super) const INITIALS: usize = 256;

struct Entries {
    all: Vec<&'static str>,
    /// A list has nine languages in it, and nearly every line of a document is compared with several lists.
    by_initial: Vec<&'static str>,
    /// For each initial, the index of its first entry in `by_initial`.
    starts: Box<[u32; INITIALS + 1]>,
    spellings: OnceLock<Phrases>,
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

/// Words are told apart by the last byte of their first letter's code.
#[inline(always)]
pub(super) fn initial(text: &str) -> u8 {
    text.chars().next().map_or(0, |first| lower(first) as u8)
}

impl FromIterator<&'static str> for Entries {
    fn from_iter<I: IntoIterator<Item = &'static str>>(entries: I) -> Self {
        let all = Vec::from_iter(entries);
        let (mut by_initial, mut starts) = (all.clone(), Box::new([0; INITIALS + 1]));
        by_initial.sort_by_key(|entry| initial(entry));
        all.iter().for_each(|entry| starts[usize::from(initial(entry)) + 1] += 1);
        (1..=INITIALS).for_each(|at| starts[at] += starts[at - 1]);
        Self { all, by_initial, starts, spellings: OnceLock::new() }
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

    #[inline(always)]
    fn candidates(&self, text: &str) -> &[&str] {
        let (Entries { by_initial, starts, .. }, initial) = (self.entries(), usize::from(initial(text)));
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

    /// Where an entry starts in a text: in small letters, in capitals, or with one capital.
    pub fn starts_in(&self, text: &str) -> impl Iterator<Item = usize> {
        let Entries { all, spellings, .. } = self.entries();
        // "tasks" starts where "task" does, and fewer phrases are found faster.
        let is_shortest = |entry: &&&str| !all.iter().any(|other| other != *entry && entry.starts_with(other));
        let read = || Phrases::new(all.iter().filter(is_shortest).flat_map(|entry| usual_spellings(entry)));
        spellings.get_or_init(read).starts(text.as_bytes())
    }

    #[inline(always)]
    fn entries(&self) -> &Entries {
        let kept = if ADDED.get().is_some() { &self.extended } else { &self.built_in };
        kept.get().unwrap_or_else(|| self.read_into(kept))
    }

    /// Threads reach a list at about the same time, and reading it twice is quicker than putting one to sleep.
    #[cold]
    fn read_into<'a>(&self, kept: &'a OnceLock<Entries>) -> &'a Entries {
        let entries = self.read();
        kept.get_or_init(|| entries)
    }

    fn read(&self) -> Entries {
        let added = ADDED.get().and_then(|lists| lists.get(self.name)).into_iter().flatten();
        let own = BUILT_IN.get(self.name).into_iter().flatten().flat_map(|array| strings(array));
        // A list is kept for the rest of the process.
        let own = Vec::from_iter(own).leak().iter().map(|entry| &**entry);
        own.chain(added.map(String::as_str)).filter(|entry| !entry.is_empty()).collect()
    }
}

fn usual_spellings(word: &str) -> BTreeSet<String> {
    let (first, rest) = word.split_at(word.ceil_char_boundary(1));
    [word.to_owned(), word.to_uppercase(), first.to_uppercase() + rest].into()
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
            let read = arrays(text).map(|(name, array)| (name.into(), strings(array).map(Into::into).collect()));
            assert_eq!(read.collect::<Lists>(), toml::from_str::<Lists>(text).unwrap());
        }
    }
}
