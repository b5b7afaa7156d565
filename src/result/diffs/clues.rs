//! Tells which of the tasks that share a file a run of changed lines belongs to: by their code, names and words.

use std::{
    collections::{BTreeMap, BTreeSet},
    hash::Hash,
    sync::LazyLock,
};

use foldhash::{HashMap, HashSet};
use regex::Regex;

use super::planned_code::{self, normalised};
use crate::{
    engine::Context,
    model::{Task, Tie},
    read::paths,
    text::words::{self, Term, Vocabulary},
};

/// So many of a task's words on one line are no chance.
const WORDS_ON_A_LINE: usize = 3;
/// A longer line is data, or was minified.
const LONGEST_LINE: usize = 400;

/// For each clue, the tasks that have it, in their order.
struct Holders<K>(HashMap<K, Vec<usize>>);

impl<K> Default for Holders<K> {
    fn default() -> Self {
        Self(HashMap::default())
    }
}

impl<K: Eq + Hash> Holders<K> {
    fn add(&mut self, task: usize, clues: impl IntoIterator<Item = K>) {
        for clue in clues {
            let holders = self.0.entry(clue).or_default();
            holders.extend((holders.last() != Some(&task)).then_some(task));
        }
    }

    fn of<Q: Eq + Hash + ?Sized>(&self, clue: &Q) -> &[usize]
    where
        K: std::borrow::Borrow<Q>,
    {
        self.0.get(clue).map_or(&[], Vec::as_slice)
    }
}

#[derive(Default)]
pub struct Clues {
    code: Holders<String>,
    /// What the tasks' text writes as code, or spells like a name in a program.
    names: Holders<String>,
    /// Their capitalised words, which count where a line defines one.
    nouns: Holders<String>,
    words: Holders<Term>,
    vocabulary: Vocabulary,
}

fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').filter(|word| word.len() >= 3)
}

/// `max_holds` or `HoldQueue`, but not `hold`, `Hold` or `HOLD`.
fn is_compound(word: &str) -> bool {
    word.trim_matches('_').contains('_')
        || word[1..].contains(|c: char| c.is_ascii_uppercase()) && word.contains(|c: char| c.is_ascii_lowercase())
}

fn defined_by(line: &str) -> Option<&str> {
    static DEFINITION: LazyLock<Regex> = pattern!(
        r"^\s*(?:[a-z]+(?:\([a-z]+\))? )*?(?:def|class|fn|func|function|struct|enum|trait|interface|type|const)\*? (?:\([^)]*\) )?([A-Za-z_][A-Za-z0-9_]*)"
    );
    Some(DEFINITION.captures(line)?.get(1)?.as_str())
}

fn is_import(line: &str) -> bool {
    ["import ", "from ", "use ", "#include", "using "].iter().any(|word| line.trim_start().starts_with(word))
}

impl Clues {
    pub fn of(context: &Context, tasks: &[Task], sharers: &[usize]) -> Self {
        let mut clues = Self::default();
        for &index in sharers {
            let (task, blocks) = (&tasks[index], planned_code::blocks(context, &tasks[index]));
            let lines = blocks.iter().flat_map(|block| &block.lines);
            clues.code.add(index, lines.clone().map(|line| normalised(line)).filter(|it| planned_code::is_telling(it)));
            clues
                .names
                .add(index, lines.filter_map(|line| defined_by(line)).filter(|it| is_compound(it)).map(str::to_owned));
            let Some(document) = context.document(&task.item.place.path) else { continue };
            for (position, line) in document.prose(task.item.place.lines).enumerate() {
                clues.read_prose(index, line.text, position == 0);
            }
        }
        clues
    }

    fn read_prose(&mut self, task: usize, line: &str, is_title: bool) {
        let mut text = line.to_owned();
        for mention in paths::in_prose(line) {
            text = text.replace(&mention.path, "");
        }
        let quoted = words::code_spans(&text).filter(|span| identifiers(span).count() == 1).flat_map(identifiers);
        let names: HashSet<&str> = identifiers(&text).filter(|word| is_compound(word)).collect();
        self.nouns.add(task, quoted.map(str::to_owned));
        self.names.add(task, names.into_iter().map(str::to_owned));
        if is_title {
            self.nouns.add(task, identifiers(&text).filter(|it| it.starts_with(char::is_uppercase)).map(str::to_owned));
            self.words.add(task, self.vocabulary.terms(&text));
        }
    }

    /// The tasks that some changed lines point to, each with its best reason.
    pub fn owners<'a>(&mut self, lines: impl Iterator<Item = &'a str>) -> Vec<(usize, Tie)> {
        let mut owners: BTreeMap<usize, Tie> = BTreeMap::new();
        for line in lines.filter(|line| line.len() <= LONGEST_LINE) {
            for (task, tie) in self.pointed_to_by(line) {
                owners.entry(task).and_modify(|known| *known = tie.min(*known)).or_insert(tie);
            }
        }
        // Where a task's own code stands, another's name or words are only a use of its work.
        let has_code = owners.values().any(|&tie| tie == Tie::Code);
        owners.into_iter().filter(|&(_, tie)| !has_code || tie == Tie::Code).collect()
    }

    fn pointed_to_by(&mut self, line: &str) -> Vec<(usize, Tie)> {
        if let &[task] = self.code.of(&normalised(line)) {
            return vec![(task, Tie::Code)];
        }
        if is_import(line) {
            return Vec::new();
        }
        let only =
            |name: &str| Some(self.names.of(name)).filter(|holders| holders.len() == 1).map(|holders| holders[0]);
        // Of the tasks that speak of something, the first is the one that makes it.
        let maker = defined_by(line).and_then(|name| self.names.of(name).first().or(self.nouns.of(name).first()));
        let mut found: Vec<_> =
            identifiers(line).filter_map(only).chain(maker.copied()).map(|it| (it, Tie::Name)).collect();
        found.extend(self.by_words(line).map(|task| (task, Tie::Words)));
        found
    }

    /// The one task that has most of a line's words, if some of those are no other task's.
    fn by_words(&mut self, line: &str) -> Option<usize> {
        let mut counts: BTreeMap<usize, (usize, usize)> = BTreeMap::new();
        for term in self.vocabulary.terms(line).into_iter().collect::<BTreeSet<Term>>() {
            let holders = self.words.of(&term);
            for &task in holders {
                let (shared, own) = counts.entry(task).or_default();
                (*shared, *own) = (*shared + 1, *own + usize::from(holders.len() == 1));
            }
        }
        let (&task, &(shared, own)) = counts.iter().max_by_key(|(_, count)| **count)?;
        let is_ahead = counts.values().filter(|count| count.0 == shared).count() == 1;
        (shared >= WORDS_ON_A_LINE && own > 0 && is_ahead).then_some(task)
    }
}
