//! The panes. Each owns its state, and knows the model but no format.

pub mod artifact;
pub mod changes;
pub mod code;
pub mod coverage;
pub mod findings;
pub mod graph;
pub mod hints;
pub mod pane;
pub mod preview;
pub mod source;
pub mod split;
pub mod walkthrough;

use crate::{model::Item, text::Place};

/// The innermost item that a place stands in.
fn item_at(items: &[Item], place: &Place) -> Option<usize> {
    let holding = items.iter().enumerate().filter(|(_, item)| item.place.holds(place));
    holding.min_by_key(|(_, item)| item.place.lines.count()).map(|(index, _)| index)
}
