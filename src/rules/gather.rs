//! Many hits with one cause are one finding.

use crate::{
    engine::Hit,
    text::{Message, listing::some_of},
};

/// More than a few hits have one cause, and become one: `summary` with their `{count}` and, as `{list}`, the
/// argument of theirs that is named.
pub fn one_if_many(hits: Vec<Hit>, summary: Message, argument: &str) -> Vec<Hit> {
    const FEW: usize = 3;
    if hits.len() <= FEW {
        return hits;
    }
    let list = some_of(hits.iter().filter_map(|hit| hit.message.argument(argument)));
    let subject = summary.id;
    let hit = Hit::new(subject, hits[0].place.clone(), summary.with("count", hits.len()).with("list", list));
    vec![Hit { severity: hits[0].severity, ..hit }]
}
