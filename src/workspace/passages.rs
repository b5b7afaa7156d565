//! Pairs the passages of two versions of a text, and tells which of them differ.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::SectionChange;
use crate::{
    review::{self, Texts},
    text::{Document, FilePath, Lines, Place, hash},
};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Passage {
    pub place: Place,
    pub title: String,
    /// `None` if it is known only to have been other than it is now.
    pub text: Option<String>,
}

pub fn title_of(document: &Document, passage: Lines) -> String {
    document.section_at(passage.first).map_or_else(|| document.path.name().to_owned(), |heading| heading.title.clone())
}

impl Passage {
    pub fn all_of(texts: &Texts) -> Vec<Self> {
        let all = texts.hashed().iter().flat_map(|file| review::passages(file).map(move |lines| (file, lines)));
        all.map(|(file, lines)| Self {
            place: file.span(lines),
            title: title_of(file, lines),
            text: Some(file.slice(lines).trim().to_owned()),
        })
        .collect()
    }

    fn says_the_same(&self, other: &Self) -> bool {
        let hash = |text: &String| hash::of_content(text.lines());
        self.text == other.text || self.text.as_ref().map(hash) == other.text.as_ref().map(hash)
    }
}

/// What two passages must share to be one, strictest first: all their text, their title, or its words or its number.
const LIKENESSES: [fn(&Passage) -> Option<String>; 4] = [
    |passage| passage.text.clone(),
    |passage| Some(passage.title.clone()),
    |passage| Some(review::without_number(&passage.title)).filter(|words| !words.is_empty()),
    |passage| passage.title.split_once(':').map(|(label, _)| label.to_owned()),
];

/// For each new passage, the position of the old one that it was. Those that are alike are paired in their order.
fn pairs(old: &[Passage], new: &[Passage]) -> Vec<Option<usize>> {
    let (mut pairs, mut is_paired) = (vec![None; new.len()], vec![false; old.len()]);
    for likeness in LIKENESSES {
        let mut unpaired: HashMap<(&FilePath, String), Vec<usize>> = HashMap::default();
        for (at, passage) in old.iter().enumerate().rev().filter(|(at, _)| !is_paired[*at]) {
            if let Some(shared) = likeness(passage) {
                unpaired.entry((&passage.place.path, shared)).or_default().push(at);
            }
        }
        for (pair, passage) in pairs.iter_mut().zip(new).filter(|(pair, _)| pair.is_none()) {
            *pair = likeness(passage).and_then(|shared| unpaired.get_mut(&(&passage.place.path, shared))?.pop());
            pair.iter().for_each(|&at| is_paired[at] = true);
        }
    }
    pairs
}

/// In the order of the new text, and then those that were removed. Each with its position among the old, if it had one.
pub fn changes(old: &[Passage], new: &[Passage]) -> Vec<(Option<usize>, SectionChange)> {
    let change = |passage: &Passage, place, texts| SectionChange {
        path: passage.place.path.clone(),
        title: passage.title.clone(),
        place,
        texts,
    };
    let (mut changes, mut has_stayed) = (Vec::new(), vec![false; old.len()]);
    for (passage, was) in new.iter().zip(pairs(old, new)) {
        was.iter().for_each(|&at| has_stayed[at] = true);
        if !was.is_some_and(|at| old[at].says_the_same(passage)) {
            let before = was.map_or(Some(String::new()), |at| old[at].text.clone());
            changes.push((was, change(passage, Some(passage.place.clone()), before.zip(passage.text.clone()))));
        }
    }
    for (at, passage) in old.iter().enumerate().filter(|(at, _)| !has_stayed[*at]) {
        changes.push((Some(at), change(passage, None, passage.text.clone().map(|text| (text, String::new())))));
    }
    changes
}
