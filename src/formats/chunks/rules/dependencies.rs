//! Stated dependencies that no order of the chunks can meet.

use std::collections::BTreeMap;

use crate::{
    engine::{Context, Hit, Outcome, Rule},
    formats::chunks::read::dependencies,
    review::Severity,
    rules::{
        cycles::{self, Reach, Wording},
        needs,
    },
    text::{Place, listing},
};

pub static UNKNOWN: Rule = Rule { id: "chunk-dependency-unknown", severity: Severity::Warning, check: check_unknown };
pub static CYCLE: Rule = Rule { id: "chunk-dependency-cycle", severity: Severity::Warning, check: check_cycles };

fn check_unknown(context: &Context) -> Outcome {
    if dependencies::stated(context).0.is_empty() {
        return Outcome::Ran(Vec::new());
    }
    let model = context.model();
    let mut by_place: BTreeMap<&Place, Vec<&str>> = BTreeMap::new();
    for (edge, number) in needs::unknown(&model) {
        by_place.entry(&edge.place).or_default().push(number);
    }
    let mut seen = foldhash::HashSet::default();
    let hits = by_place.into_iter().filter_map(|(place, mut numbers)| {
        numbers.retain(|&number| seen.insert(number));
        let message = message!("chunk.dependency-unknown", numbers = listing::some_of(&numbers));
        Some(Hit::new(*numbers.first()?, place.clone(), message))
    });
    hits.collect()
}

fn check_cycles(context: &Context) -> Outcome {
    // Without an arrow that points forward there is none, and the tasks need not be read.
    if dependencies::stated(context).0.iter().all(|dependency| dependency.before <= dependency.after) {
        return Outcome::Ran(Vec::new());
    }
    let wording =
        Wording { message: "chunk.dependency-cycle", name: |task| &task.label, joint: " → ", reach: Reach::Stated };
    Outcome::Ran(cycles::among_tasks(context, &wording))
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
