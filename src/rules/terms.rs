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
    spelling: Spelling<'a>,
    first: Place,
    uses: usize,
}

/// Its words, in lower case.
fn parts(name: &str) -> Vec<String> {
    let characters: Vec<char> = name.chars().collect();
    let pieces = characters
        .split(|c| !c.is_alphanumeric())
        .flat_map(|it| it.chunk_by(|a, b| !(a.is_lowercase() && b.is_uppercase())));
    pieces.map(|piece| String::from_iter(piece).to_lowercase()).collect()
}

/// How a name joins its words. Code, JSON, flags and constants each have a way of their own, so a name in another
/// style is the same name in another place, and no slip.
fn style(name: &str) -> (bool, bool, bool, bool) {
    (name.contains('_'), name.contains('-'), name.starts_with(char::is_uppercase), name.contains(char::is_lowercase))
}

/// A name, taken apart once to be compared with many.
pub struct Spelling<'a> {
    pub name: &'a str,
    style: (bool, bool, bool, bool),
    parts: Vec<String>,
}

impl<'a> Spelling<'a> {
    pub fn of(name: &'a str) -> Self {
        Self { name, style: style(name), parts: parts(name) }
    }

    fn letters(&self) -> impl Iterator<Item = u8> {
        self.parts.iter().flat_map(|part| part.bytes())
    }

    /// How two names differ, if one looks like a slip for the other.
    pub fn difference(&self, other: &Self) -> Option<&'static str> {
        if self.name.len().abs_diff(other.name.len()) > 1 || self.style != other.style || self.name == other.name {
            return None;
        }
        let mut differing = self.parts.iter().zip(&other.parts).filter(|(a, b)| a != b);
        match (differing.next(), differing.next()) {
            _ if self.letters().eq(other.letters()) => Some("only in case or punctuation"),
            _ if self.parts.len() != other.parts.len() => None,
            (Some((a, b)), None) if is_misspelt(a, b) => Some("by a letter or two"),
            (Some(_), Some(_)) if is_reordered(&self.parts, &other.parts) => Some("only in the order of their words"),
            _ => None,
        }
    }
}

/// A plural, or a word with a prefix or a number, is another thing.
fn is_misspelt(one: &str, other: &str) -> bool {
    let is_word = |word: &str| word.len() > 4 && word.chars().all(char::is_alphabetic);
    let has_same_ends = one.chars().next() == other.chars().next() && one.chars().last() == other.chars().last();
    is_word(one) && is_word(other) && has_same_ends && similar::TextDiff::from_chars(one, other).ratio() >= 0.85
}

/// `a_to_b` and `b_to_a` are two things.
fn is_reordered(one: &[String], other: &[String]) -> bool {
    one.iter().all(|part| other.contains(part) && !matches!(&**part, "to" | "from" | "by"))
        && other.iter().all(|part| one.contains(part))
}

/// The names of several words that a line sets in backticks.
pub fn names_in(line: &str) -> impl Iterator<Item = &str> {
    let spans = words::code_spans(line).map(|span| span.split(['(', ':', ' ', '=']).next().unwrap_or(span));
    let is_name =
        |it: &&str| (5..60).contains(&it.len()) && it.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    spans.filter(is_name).filter(|name| parts(name).len() > 1)
}

pub fn evidence(context: &Context) -> Vec<Evidence> {
    let mut names: BTreeMap<&str, Name> = BTreeMap::new();
    for document in &context.documents {
        for line in document.prose(document.body()) {
            for spelling in names_in(line.text) {
                names
                    .entry(spelling)
                    .or_insert_with(|| Name {
                        spelling: Spelling::of(spelling),
                        first: document.place(line.number),
                        uses: 0,
                    })
                    .uses += 1;
            }
        }
    }
    let names: Vec<&Name> = names.values().take(NAMES).collect();
    let mut pairs = Vec::new();
    for (index, &one) in names.iter().enumerate() {
        for &other in &names[..index] {
            let Some(how) = one.spelling.difference(&other.spelling) else { continue };
            let (rare, usual) = if one.uses <= other.uses { (one, other) } else { (other, one) };
            let note = format!(
                "`{}` ({}×) and `{}` ({}×) differ {how}",
                rare.spelling.name, rare.uses, usual.spelling.name, usual.uses
            );
            pairs.push((rare.uses, Evidence::new(rare.first.clone(), note).beside(usual.first.clone())));
        }
    }
    pairs.sort_by_key(|(uses, _)| *uses);
    pairs.into_iter().take(PAIRS_SHOWN).map(|(_, evidence)| evidence).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::spec;

    #[test]
    fn the_rarer_of_two_near_names_is_shown() {
        let found = evidence(&spec("`due_date`, `due_date`, `LoanBook`, `loanBook`\n`date_due` and `due_fine`\n"));
        let notes: Vec<_> = found.iter().map(|it| (it.place.line(), &*it.note)).collect();
        assert_eq!(notes, [(2, "`date_due` (1×) and `due_date` (2×) differ only in the order of their words")]);
    }

    #[test]
    fn a_name_in_another_style_or_in_the_plural_is_no_slip() {
        let difference = |one, other| Spelling::of(one).difference(&Spelling::of(other));
        for other in ["--can-renew", "canRenew", "CAN_RENEW", "can_renews", "can_review"] {
            assert_eq!(difference("can_renew", other), None, "{other}");
        }
        assert!(difference("memberId", "memberID").is_some() && difference("cancelled_at", "canceled_at").is_some());
    }
}
