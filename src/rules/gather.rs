//! Many hits with one cause are one finding.

use crate::{
    engine::Hit,
    text::{Message, listing::some_of},
};

/// More hits than this come from a habit of the author's, and not from separate slips.
pub const FEW: usize = 3;

/// More than a few hits become one, worded by the message `id` with their `{count}` and `{list}`.
pub fn one_if_many(hits: Vec<Hit>, id: &'static str) -> Vec<Hit> {
    one_if_more_than(FEW, hits, id)
}

pub fn one_if_more_than(limit: usize, hits: Vec<Hit>, id: &'static str) -> Vec<Hit> {
    if hits.len() <= limit { hits } else { as_one(&hits, id, Message::new(id)).into_iter().collect() }
}

/// One hit for all of them, at the place of the first and with its severity. `summary` gets `{count}` and `{list}`.
pub fn as_one(hits: &[Hit], subject: &str, summary: Message) -> Option<Hit> {
    let first = hits.first()?;
    let list = some_of(hits.iter().map(|hit| hit.label.as_ref().unwrap_or(&hit.subject)));
    let message = summary.with("count", hits.len()).with("list", list);
    Some(Hit { severity: first.severity, ..Hit::new(subject, first.place.clone(), message) })
}
