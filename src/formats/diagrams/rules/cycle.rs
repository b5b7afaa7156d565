//! Cycles in the dependency graph.

use foldhash::HashSet;

use super::{need_graph, run};
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    formats::diagrams::{model, read::dependencies::Dependencies},
    model::Graph,
    review::Severity,
    rules::cycles as shared,
    text::{Document, Message},
};

pub static RULE: Rule = Rule { id: "diagram-cycle", severity: Severity::Critical, check };

/// A knot of nodes can hold more cycles than anyone would read.
const MOST_CYCLES_A_KNOT: usize = 10;

pub struct Cycle {
    /// Each depends on the next, and the last on the first.
    pub names: Vec<String>,
    lines: Vec<usize>,
    /// That of its last arrow in the document.
    pub line: usize,
    spans_graphs: bool,
}

impl Cycle {
    pub fn path(&self) -> String {
        self.names.iter().chain(self.names.first()).map(String::as_str).collect::<Vec<_>>().join(" → ")
    }
}

/// Two graphs may show the design before and after, so a cycle within one comes before a cycle across them.
pub fn cycles(document: &Document, dependencies: &Dependencies) -> Vec<Cycle> {
    let has_several = dependencies.block_count > 1;
    let mut cycles = of(model::graph(document, dependencies, |_| true), has_several);
    if has_several && !cycles.is_empty() {
        let of_block = |block| of(model::graph(document, dependencies, |it| it.block == block), false);
        let within: Vec<Cycle> = (0..dependencies.block_count).flat_map(of_block).collect();
        cycles = if within.is_empty() { cycles } else { within };
    }
    cycles.sort_by_key(|cycle| cycle.line);
    cycles
}

/// Takes out the arrow that closes each cycle and looks again, which finds the other cycles of a knot.
fn of(mut graph: Graph, spans_graphs: bool) -> Vec<Cycle> {
    let mut cycles = Vec::new();
    for _ in 0..MOST_CYCLES_A_KNOT {
        let found = shared::of(&graph);
        if found.is_empty() {
            break;
        }

        let mut closing = HashSet::default();
        for shared::Cycle { nodes, edges: arrows } in found {
            closing.extend(arrows.iter().max().copied());
            let mut lines: Vec<usize> = arrows.iter().map(|&edge| graph.edges[edge].place.line()).collect();
            lines.dedup();
            let names = nodes.iter().map(|&node| graph.nodes[node].title.clone()).collect();
            cycles.push(Cycle { names, line: lines.iter().max().copied().unwrap_or(1), lines, spans_graphs });
        }
        let kept = graph.edges.iter().zip(0..).filter(|(_, index)| !closing.contains(index)).map(|it| it.0);
        graph = Graph::new(graph.title, graph.nodes, kept);
    }
    cycles
}

fn check(context: &Context) -> Outcome {
    run(context, |document, spec| {
        need_graph(spec)?;
        let mut seen = HashSet::default();
        let hits = cycles(document, &spec.graph).into_iter().filter_map(|cycle| {
            // From its least name, so that reordering the lines keeps the finding.
            let mut subject = cycle.names.clone();
            subject.rotate_left((0..cycle.names.len()).min_by_key(|&index| &cycle.names[index])?);
            let lines = cycle.lines.iter().map(usize::to_string).collect::<Vec<_>>().join(", ");
            let (message, severity) = match cycle.spans_graphs {
                true => (Message::new("diagram.cycle-across"), Severity::Warning),
                false => (Message::new("diagram.cycle"), Severity::Critical),
            };
            let message = message.with("path", cycle.path()).with("lines", lines);
            let hit = Hit::new(subject.join("\n"), document.place(cycle.line), message).severity(severity);
            seen.insert(subject).then_some(hit)
        });
        Ok(hits.collect())
    })
}

#[cfg(test)]
mod tests {
    use super::{super::testing::*, *};

    const LAST: &str = "[renewals] --> [smtplib]";

    fn with(more: &str) -> Vec<String> {
        hits(&RULE, &[(LAST, &format!("{LAST}\n{more}"))])
    }

    #[test]
    fn a_cycle_is_told_along_its_arrows_and_a_diamond_is_none() {
        let expected = "100 CRITICAL dependency cycle: routes → renewals → store → routes (lines 96, 98, 100)";
        assert_eq!(with("[routes] <.. [store]"), [expected]);
        assert!(with("[policy] --> [store]\n' [store] --> [routes]").is_empty());
    }

    #[test]
    fn every_cycle_of_a_knot_is_found() {
        assert_eq!(with("[store] -> [renewals]\n[policy] -up-> [renewals]\n[smtplib] --> [smtplib]").len(), 3);
    }

    #[test]
    fn a_cycle_across_two_graphs_does_not_block() {
        let hits = with("@enduml\n@startuml\n' @kind dependency-graph\n[store] --> [renewals]");
        assert!(matches!(&hits[..], [hit] if hit.contains("WARNING")), "{hits:?}");
    }

    #[test]
    fn a_cycle_within_the_second_graph_blocks() {
        let hits = with("@enduml\n@startuml\n' @kind dependency-graph\n[a] <--> [b]");
        assert!(matches!(&hits[..], [hit] if hit.contains("CRITICAL")), "{hits:?}");
    }

    #[test]
    fn it_needs_the_marked_graph() {
        assert!(why_not_run(&RULE, &[("' @kind dependency-graph", "")]).contains("dependency graph"));
    }
}
