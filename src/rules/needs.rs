//! Stated dependencies that no run of the plan can meet.

use std::cell::LazyCell;

use foldhash::HashSet;

use crate::model::{Edge, EdgeKind, Model};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Unmet<'a> {
    /// No task has this name.
    Unknown(&'a str),
    /// The task that is needed does not run first.
    TooLate,
}

/// In the order of the model's edges.
pub fn unmet(model: &Model) -> Vec<(&Edge, Unmet<'_>)> {
    // A sibling plan's task has a key of the form `PLAN/ID`.
    let known: LazyCell<HashSet<&str>, _> = LazyCell::new(|| {
        model.all().flat_map(|item| [&*item.key, item.key.rsplit('/').next().unwrap_or_default()]).collect()
    });
    let mut found = Vec::new();
    for edge in model.edges.iter().filter(|edge| edge.kind == EdgeKind::Stated) {
        found.extend((!known.contains(&*edge.before)).then_some((edge, Unmet::Unknown(&edge.before))));
        found.extend(edge.out_of_order.then_some((edge, Unmet::TooLate)));
    }
    found
}

/// Each edge that names a task which is not there, with that name.
pub fn unknown(model: &Model) -> impl Iterator<Item = (&Edge, &str)> {
    unmet(model).into_iter().filter_map(|(edge, unmet)| match unmet {
        Unmet::Unknown(name) => Some((edge, name)),
        Unmet::TooLate => None,
    })
}
