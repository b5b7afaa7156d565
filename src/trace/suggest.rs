//! Suggests links from shared words, identifiers and paths, ranked by BM25.

use std::collections::{BTreeMap, HashMap};

use super::{Item, Link, LinkKind};
use crate::text::{
    Place,
    words::{Term, Vocabulary},
};

const SATURATION: f64 = 1.5;
const LENGTH_WEIGHT: f64 = 0.75;
/// A title says what a task is for; its body is mostly how.
const TITLE_WEIGHT: f64 = 3.0;
const CONTEXT_WEIGHT: f64 = 0.35;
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
    bag
}

/// For each term, the columns that have it, with what it adds to their score.
fn postings(columns: &[Bag]) -> HashMap<Term, Vec<(usize, f64)>> {
    let lengths: Vec<f64> = columns.iter().map(|bag| bag.values().sum()).collect();
    let count = columns.len() as f64;
    let usual_length = (lengths.iter().sum::<f64>() / count).max(1.0);
    let mut postings: HashMap<Term, Vec<(usize, f64)>> = HashMap::new();
    for (column, bag) in columns.iter().enumerate() {
        let damping = SATURATION * (1.0 - LENGTH_WEIGHT + LENGTH_WEIGHT * lengths[column] / usual_length);
        for (&term, &times) in bag {
            postings.entry(term).or_default().push((column, times * (SATURATION + 1.0) / (times + damping)));
        }
    }
    for having in postings.values_mut() {
        let rarity = (1.0 + (count - having.len() as f64 + 0.5) / (having.len() as f64 + 0.5)).ln();
        having.iter_mut().for_each(|(_, score)| *score *= rarity);
    }
    postings
}

pub(super) fn rank(rows: &[Item], columns: &[Item], text: &dyn Fn(&Place) -> String) -> Vec<Vec<Link>> {
    let mut words = Vocabulary::default();
    let postings = postings(&columns.iter().map(|item| bag(item, &mut words, text)).collect::<Vec<_>>());
    let rank_row = |row: &Item| {
        let query = bag(row, &mut words, text);
        let shared = || query.iter().filter_map(|(term, times)| Some((*term, times.sqrt(), postings.get(term)?)));
        let mut scores: Vec<(usize, f64)> = (0..columns.len()).map(|column| (column, 0.0)).collect();
        for (_, weight, having) in shared() {
            having.iter().for_each(|&(column, score)| scores[column].1 += weight * score);
        }
        scores.retain(|&(_, score)| score > 0.0);
        let best_first = |a: &(usize, f64), b: &(usize, f64)| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0));
        if scores.len() > SUGGESTIONS {
            scores.select_nth_unstable_by(SUGGESTIONS, best_first);
            scores.truncate(SUGGESTIONS);
        }
        scores.sort_by(best_first);
        let link = |&(column, score): &(usize, f64)| {
            let gain = |having: &[(usize, f64)]| Some(having[having.binary_search_by_key(&column, |it| it.0).ok()?].1);
            let mut causes: Vec<(Term, f64)> =
                shared().filter_map(|(term, weight, having)| Some((term, weight * gain(having)?))).collect();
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
    };
    rows.iter().map(rank_row).collect()
}
