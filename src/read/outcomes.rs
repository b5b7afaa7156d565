//! The graph of an intent or a proposal.

use foldhash::HashSet;

use crate::{
    model::{Edge, EdgeKind, Item, ItemKind, edges::of_items},
    text::{Message, words},
};

/// Objective → outcomes → metrics. A metric hangs under one outcome, the one that shares most words with it.
pub fn edges(items: &[Item]) -> Vec<Edge> {
    let of_kind = |kind| items.iter().filter(move |item| item.kind == kind);
    let edge = |before, after: &Item, kind, reason| of_items(before, after, kind, reason, after.place.clone());
    let objective = of_kind(ItemKind::Objective).next();
    let titles: Vec<_> = of_kind(ItemKind::Outcome).take(200).map(|item| (item, words::fold(&item.title))).collect();
    let outcomes: Vec<_> = titles.iter().map(|(item, title)| (*item, stems(title))).collect();
    let serves = |outcome| Some(edge(objective?, outcome, EdgeKind::Stated, Message::new("edge.outcome")));
    let guards = |metric: &Item| {
        let title = words::fold(&metric.title);
        let own = stems(&title);
        let shared = outcomes.iter().rev().map(|(outcome, words)| (own.intersection(words).count(), *outcome));
        match shared.max_by_key(|(count, _)| *count).filter(|(count, _)| *count > 0) {
            Some((_, outcome)) => Some(edge(outcome, metric, EdgeKind::Suggested, Message::new("edge.metric-near"))),
            None => Some(edge(objective?, metric, EdgeKind::Stated, Message::new("edge.metric"))),
        }
    };
    of_kind(ItemKind::Outcome).filter_map(serves).chain(of_kind(ItemKind::Metric).filter_map(guards)).collect()
}

/// Words cut to five letters stand in for stems, which cost too much for every check.
fn stems(text: &str) -> HashSet<&str> {
    let long = text.split(|c: char| !c.is_alphanumeric()).filter(|word| word.chars().nth(3).is_some());
    long.map(|word| word.char_indices().nth(5).map_or(word, |(end, _)| &word[..end])).collect()
}
