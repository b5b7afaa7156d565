//! Evidence of one thing under two names: identifiers that are nearly the same.

use std::collections::BTreeMap;

use crate::{
    engine::{Context, Evidence},
    text::{Place, words},
};

/// Pairs are compared one by one.
const NAMES: usize = 1_000;
const PAIRS_SHOWN: usize = 12;

struct Name<'a> {
    spelling: &'a str,
    /// Its words, in lower case.
    parts: Vec<String>,
    first: Place,
    uses: usize,
}

fn parts(name: &str) -> Vec<String> {
    let characters: Vec<char> = name.chars().collect();
    let pieces = characters
        .split(|c| !c.is_alphanumeric())
        .flat_map(|it| it.chunk_by(|a, b| !(a.is_lowercase() && b.is_uppercase())));
    pieces.map(|piece| String::from_iter(piece).to_lowercase()).collect()
}

/// How two names differ, the likeliest slip first.
fn difference(one: &Name, other: &Name) -> Option<(u8, &'static str)> {
    if one.parts.len() != other.parts.len() {
        return None;
    }
    let mut differing = one.parts.iter().zip(&other.parts).filter(|(a, b)| a != b);
    match (differing.next(), differing.next()) {
        // A type or a constant and its variable are often spelled like that on purpose.
        (None, _) if one.spelling.get(1..) == other.spelling.get(1..) => None,
        (None, _) if [one, other].iter().any(|name| !name.spelling.contains(char::is_lowercase)) => None,
        (None, _) => Some((1, "only in case or punctuation")),
        (Some((a, b)), None) if a.starts_with(b.as_str()) || b.starts_with(a.as_str()) => {
            Some((2, "only in a word's ending"))
        }
        (Some((a, b)), None) if a.len() > 3 && similar::TextDiff::from_chars(a.as_str(), b.as_str()).ratio() >= 0.8 => {
            Some((0, "by a letter or two"))
        }
        (Some(_), Some(_)) if one.parts.iter().all(|part| other.parts.contains(part)) => {
            Some((0, "only in the order of their words"))
        }
        _ => None,
    }
}

pub fn evidence(context: &Context) -> Vec<Evidence> {
    let mut names: BTreeMap<&str, Name> = BTreeMap::new();
    for document in &context.documents {
        for line in document.prose(document.body()) {
            let spans = words::code_spans(line.text).map(|span| span.split('(').next().unwrap_or(span));
            for spelling in spans
                .filter(|it| (5..60).contains(&it.len()) && it.chars().all(|c| c.is_alphanumeric() || "_-".contains(c)))
            {
                let new = || Name { spelling, parts: parts(spelling), first: document.place(line.number), uses: 0 };
                names.entry(spelling).or_insert_with(new).uses += 1;
            }
        }
    }
    let names: Vec<&Name> = names.values().filter(|name| name.parts.len() > 1).take(NAMES).collect();
    let mut pairs = Vec::new();
    for (index, &one) in names.iter().enumerate() {
        for (&other, (rank, how)) in names[..index].iter().filter_map(|other| Some((other, difference(one, other)?))) {
            let (rare, usual) = if one.uses <= other.uses { (one, other) } else { (other, one) };
            let note =
                format!("{} ({}×) and {} ({}×) differ {how}", rare.spelling, rare.uses, usual.spelling, usual.uses);
            pairs.push(((rank, rare.uses), Evidence::new(rare.first.clone(), note).beside(usual.first.clone())));
        }
    }
    pairs.sort_by_key(|(rank, _)| *rank);
    pairs.into_iter().take(PAIRS_SHOWN).map(|(_, evidence)| evidence).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::spec;

    #[test]
    fn the_rarer_of_two_near_names_is_shown() {
        let found = evidence(&spec("`due_date`, `due_date`, `LoanBook`, `loanBook`\n`dueDate` and `due_fine`\n"));
        let notes: Vec<_> = found.iter().map(|it| (it.place.line(), &*it.note)).collect();
        assert_eq!(notes, [(2, "dueDate (1×) and due_date (2×) differ only in case or punctuation")]);
    }
}
