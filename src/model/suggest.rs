//! Suggests links from shared words, identifiers and paths, ranked by BM25.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::{Item, Link, LinkKind};
use crate::text::{
    Place,
    words::{Term, Vocabulary},
};

const SATURATION: f64 = 1.5;
const LENGTH_WEIGHT: f64 = 0.75;
/// A title says what a task is for; its body is mostly how.
const TITLE_WEIGHT: f64 = 3.0;
const CONTEXT_WEIGHT: f64 = 0.5;
/// The criteria of one requirement are mostly met by the same few tasks, so each counts for the others.
const SIBLING_WEIGHT: f64 = 0.6;
const SUGGESTIONS: usize = 3;
const WORDS_SHOWN: usize = 5;
/// How far the best score must stand above the next for its link to count as strong.
const STRONG_LEAD: f64 = 1.4;

type Bag = BTreeMap<Term, f64>;

fn bag(item: &Item, words: &mut Vocabulary, text: &dyn Fn(&Place) -> String) -> Bag {
    let context = item.context.as_ref().map(text).unwrap_or_default();
    let mut bag = Bag::new();
    for (part, weight) in [(&text(&item.place), 1.0), (&item.title, TITLE_WEIGHT - 1.0), (&context, CONTEXT_WEIGHT)] {
        for term in words.terms(part) {
            *bag.entry(term).or_default() += weight;
        }
    }
    // The pieces of an id are no words: `REQ-004` has nothing in common with `TASK-004`.
    let is_numbered = item.label.contains('-') && item.label.ends_with(|c: char| c.is_ascii_digit());
    for piece in words.terms(&item.label).iter().skip(1).filter(|_| is_numbered) {
        bag.remove(piece);
    }
    bag
}

fn rarity(having: usize, of: usize) -> f64 {
    (1.0 + ((of - having) as f64 + 0.5) / (having as f64 + 0.5)).ln()
}

type Postings = HashMap<Term, Vec<(usize, f64)>>;

/// For each term, the columns that have it, with what it adds to their score.
fn postings(columns: &[Bag]) -> Postings {
    let lengths: Vec<f64> = columns.iter().map(|bag| bag.values().sum()).collect();
    let usual_length = (lengths.iter().sum::<f64>() / columns.len() as f64).max(1.0);
    let mut postings = Postings::default();
    for (column, bag) in columns.iter().enumerate() {
        let damping = SATURATION * (1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * lengths[column] / usual_length);
        for (&term, &times) in bag {
            postings.entry(term).or_default().push((column, times * (SATURATION + 1.0) / (times + damping)));
        }
    }
    for having in postings.values_mut() {
        let rarity = rarity(having.len(), columns.len());
        having.iter_mut().for_each(|(_, score)| *score *= rarity);
    }
    postings
}

/// Weighs each row's terms. One that most rows have, such as the system's name, says little about any of them.
fn queries(mut rows: Vec<Bag>) -> Vec<Bag> {
    let (count, mut having) = (rows.len(), HashMap::<Term, usize>::default());
    rows.iter().flat_map(Bag::keys).for_each(|&term| *having.entry(term).or_default() += 1);
    for (term, weight) in rows.iter_mut().flatten() {
        *weight = (*weight * rarity(having[term], count)).sqrt();
    }
    rows
}

/// For each column, as a share of the best.
fn scores(query: &Bag, postings: &Postings, columns: usize) -> Vec<f64> {
    let mut scores = vec![0.0; columns];
    for (term, weight) in query {
        postings.get(term).into_iter().flatten().for_each(|&(column, score)| scores[column] += weight * score);
    }
    let best = scores.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
    scores.iter().map(|score| score / best).collect()
}

fn links(mut scores: Vec<(usize, f64)>, query: &Bag, postings: &Postings, words: &Vocabulary) -> Vec<Link> {
    let best_first = |a: &(usize, f64), b: &(usize, f64)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
    if scores.len() > SUGGESTIONS {
        scores.select_nth_unstable_by(SUGGESTIONS, best_first);
        scores.truncate(SUGGESTIONS);
    }
    scores.sort_by(best_first);
    let link = |&(column, score): &(usize, f64)| {
        let gain = |having: &[(usize, f64)]| Some(having[having.binary_search_by_key(&column, |it| it.0).ok()?].1);
        let mut causes: Vec<(Term, f64)> =
            query.iter().filter_map(|(term, weight)| Some((*term, weight * gain(postings.get(term)?)?))).collect();
        causes.sort_by(|a, b| b.1.total_cmp(&a.1));
        let leads = score >= STRONG_LEAD * scores.iter().find(|it| it.0 != column).map_or(0.0, |next| next.1);
        Link {
            column,
            kind: LinkKind::Suggested,
            cited_at: None,
            strong: leads && causes.len() >= 2,
            words: causes.iter().take(WORDS_SHOWN).map(|&(term, _)| words.spelling(term).to_owned()).collect(),
        }
    };
    scores.iter().map(link).collect()
}

pub(super) fn rank(rows: &[Item], columns: &[Item], text: &dyn Fn(&Place) -> String) -> Vec<Vec<Link>> {
    let mut words = Vocabulary::default();
    let mut bags = |items: &[Item]| items.iter().map(|item| bag(item, &mut words, text)).collect::<Vec<_>>();
    let (postings, queries) = (postings(&bags(columns)), queries(bags(rows)));
    let mut ranked = Vec::with_capacity(rows.len());
    for siblings in rows.chunk_by(|a, b| a.context.is_some() && a.context == b.context) {
        let queries = &queries[ranked.len()..][..siblings.len()];
        let own: Vec<Vec<f64>> = queries.iter().map(|query| scores(query, &postings, columns.len())).collect();
        let mean = |column: usize| own.iter().map(|scores| scores[column]).sum::<f64>() / own.len() as f64;
        let shared: Vec<f64> = (0..columns.len()).map(mean).collect();
        for (query, scores) in queries.iter().zip(&own) {
            let matching = scores.iter().enumerate().filter(|(_, score)| **score > 0.0);
            let scores = matching.map(|(column, score)| (column, score + SIBLING_WEIGHT * shared[column])).collect();
            ranked.push(links(scores, query, &postings, &words));
        }
    }
    ranked
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{model::ItemKind, text::Document};

    /// Each row's best column. The rows are `siblings` if they stand under one requirement.
    fn best(rows: &[&str], columns: &[&str], siblings: bool) -> Vec<usize> {
        let place = Document::new("a.md".into(), String::new()).start();
        let context = siblings.then(|| place.clone());
        let item =
            |title: &&str| Item { context: context.clone(), ..Item::new(ItemKind::Task, "", *title, place.clone()) };
        let [rows, columns] = [rows, columns].map(|titles| titles.iter().map(item).collect::<Vec<_>>());
        rank(&rows, &columns, &|_| String::new()).iter().map(|links| links[0].column).collect()
    }

    #[test]
    fn a_word_that_every_row_has_counts_for_less() {
        assert_eq!(best(&["shelf fines", "shelf holds"], &["shelf", "fines", "holds"], false), [1, 2]);
    }

    #[test]
    fn a_tie_goes_to_the_task_that_meets_the_sibling_criteria() {
        let (rows, columns) = (["expire", "queue"], ["expire loans", "expire queue"]);
        assert_eq!((best(&rows, &columns, false)[0], best(&rows, &columns, true)[0]), (0, 1));
    }

    #[test]
    fn text_without_spaces_is_matched_by_pairs_of_characters() {
        assert_eq!(
            best(&["予約を取り消せる", "延滞料金を表示する"], &["延滞料金の計算", "予約の取り消し"], false),
            [1, 0]
        );
    }
}
