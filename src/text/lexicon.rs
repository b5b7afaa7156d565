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
    built_in: OnceLock<Vec<&'static str>>,
    extended: OnceLock<Vec<&'static str>>,
}

impl Words {
    pub const fn named(name: &'static str) -> Self {
        Self { name, built_in: OnceLock::new(), extended: OnceLock::new() }
    }

    fn entries_in(&self, lists: &'static Lists) -> impl Iterator<Item = &'static str> {
        lists.get(self.name).into_iter().flatten().map(String::as_str).filter(|entry| !entry.is_empty())
    }
}

impl Deref for Words {
    type Target = [&'static str];

    fn deref(&self) -> &Self::Target {
        match ADDED.get() {
            None => self.built_in.get_or_init(|| self.entries_in(&BUILT_IN).collect()),
            Some(added) => {
                self.extended.get_or_init(|| self.entries_in(&BUILT_IN).chain(self.entries_in(added)).collect())
            }
        }
    }
}
