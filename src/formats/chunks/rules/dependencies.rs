//! Stated dependencies that no order of the chunks can meet.

use std::collections::BTreeMap;

use crate::{
    engine::{Context, Hit, Outcome, Rule, views},
    formats::chunks::{
        id::Id,
        read::{self, dependencies},
    },
    model::{Basis, edges},
    review::Severity,
    text::{Message, Place, listing},
};

pub static UNKNOWN: Rule = Rule {
    id: "chunk-dependency-unknown",
    severity: Severity::Warning,
    finds: "A dependency, in the overview or in a chunk's header, that names a number which no chunk has.",
    why: "A task was dropped or renumbered, and what waits for it cannot start.",
    check: check_unknown,
};

pub static CYCLE: Rule = Rule {
    id: "chunk-dependency-cycle",
    severity: Severity::Warning,
    finds: "Chunks whose stated dependencies lead back to themselves.",
    why: "None of them can run first.",
    check: check_cycles,
};

fn check_unknown(context: &Context) -> Outcome {
    let (plan, stated) = (read::plan(context), dependencies::stated(context));
    let mut unknown: BTreeMap<&Place, Vec<Id>> = BTreeMap::new();
    let linked = plan.linked();
    let is_unknown = |id: &Id| plan.find(*id).is_empty() && (id.letter.is_some() || !linked.contains(&id.number));
    for dependency in &stated.0 {
        for id in [dependency.after, dependency.before].into_iter().filter(is_unknown) {
            unknown.entry(&dependency.place).or_default().push(id);
        }
    }
    let mut seen = std::collections::HashSet::new();
    let hits = unknown.into_iter().filter_map(|(place, ids)| {
        let ids: Vec<Id> = ids.into_iter().filter(|&id| seen.insert(id)).collect();
        let numbers = listing::some_of(ids.iter().map(Id::to_string));
        let message = Message::new("chunk.dependency-unknown").with("numbers", numbers);
        Some(Hit::new(ids.first()?.to_string(), place.clone(), message))
    });
    hits.collect()
}

fn check_cycles(context: &Context) -> Outcome {
    // Without an arrow that points forward there is none, and the tasks need not be read.
    if dependencies::stated(context).0.iter().all(|dependency| dependency.before <= dependency.after) {
        return Outcome::Ran(Vec::new());
    }
    let graph = views::task_graph(&context.model());
    let hits = graph.shape().cycles.into_iter().filter_map(|cycle| {
        let (first, last) = (*cycle.first()?, *cycle.last()?);
        let edge = graph.needs(first).find(|(_, node)| *node == last).map(|(edge, _)| &graph.edges[edge])?;
        let labels = edges::around(&cycle).map(|node| &*graph.nodes[node].label);
        let path = labels.collect::<Vec<_>>().join(" → ");
        let message = Message::new("chunk.dependency-cycle").with("path", &path);
        (edge.basis == Basis::Stated).then(|| Hit::new(path, edge.place.clone(), message))
    });
    hits.collect()
}

#[cfg(test)]
mod tests {
    use super::{super::testing::*, *};

    const LINE: &str = "Task 2 depends on Task 1";

    #[test]
    fn a_dependency_names_chunks_that_exist() {
        let expected = "00-overview:15 WARNING a dependency names task 7, which no chunk has as its number";
        assert_eq!(hits(&UNKNOWN, &[(0, LINE, "Task 2 depends on Tasks 1 and 7")]), [expected]);
        assert!(hits(&UNKNOWN, &[(0, LINE, "Task 2 depends on Task 1 and Redis 7")]).is_empty());
        assert!(hits(&UNKNOWN, &[(2, ALL, GONE)]).is_empty());
    }

    #[test]
    fn a_cycle_is_reported_and_a_mere_forward_dependency_is_not() {
        let expected = "00-overview:15 WARNING dependency cycle: T2 → T3 → T2";
        assert_eq!(hits(&CYCLE, &[(0, LINE, "Task 2 depends on Task 3")]), [expected]);
        assert!(hits(&CYCLE, &[(0, LINE, "Task 1 depends on Task 2")]).is_empty());
    }
}
