//! The lists of words that readers and rules go by. They stand in `assets/lexicon`, one file a language.

use std::{
    collections::BTreeMap,
    ops::Deref,
    sync::{LazyLock, OnceLock},
};

use include_dir::{Dir, include_dir};

/// Entries by the name of their list.
pub type Lists = BTreeMap<String, Vec<String>>;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/lexicon");

static BUILT_IN: LazyLock<Lists> = LazyLock::new(|| {
    let mut lists = Lists::new();
    for text in FILES.files().filter_map(|file| file.contents_utf8()) {
        for (name, entries) in toml::from_str::<Lists>(text).expect("the lexicon is valid TOML") {
            lists.entry(name).or_default().extend(entries);
        }
    }
    lists
});

static ADDED: OnceLock<Lists> = OnceLock::new();

pub fn names() -> impl Iterator<Item = &'static str> {
    BUILT_IN.keys().map(String::as_str)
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
        Self { all, by_initial, starts }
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

    #[inline]
    fn entries(&self) -> &Entries {
        match ADDED.get() {
            None => self.built_in.get_or_init(|| self.entries_in(&BUILT_IN).collect()),
            Some(added) => {
                self.extended.get_or_init(|| self.entries_in(&BUILT_IN).chain(self.entries_in(added)).collect())
            }
        }
    }

    fn entries_in(&self, lists: &'static Lists) -> impl Iterator<Item = &'static str> {
        lists.get(self.name).into_iter().flatten().map(String::as_str).filter(|entry| !entry.is_empty())
    }
}

impl Deref for Words {
    type Target = [&'static str];

    fn deref(&self) -> &Self::Target {
        &self.entries().all
    }
}
