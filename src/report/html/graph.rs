//! A graph's block: the drawing, its legend, and in words what the drawing shows.

use std::collections::BTreeSet;

use maud::{Markup, html};

use super::{
    sheet::{IN_A_CELL, Sheet, Tone, badge},
    svg::{self, Arrows},
};
use crate::{
    model::{Basis, Graph},
    report::trace::{Fault, Shaped},
    review::Stage,
};

/// A larger graph is summed up, and only an excerpt is drawn.
const NODES: usize = 60;
const EDGES: usize = 150;
/// So few that even with every edge between them, the drawing stays small.
const EXCERPT: usize = 16;

pub fn render(sheet: &Sheet, title: &'static str, graph: Graph) -> Markup {
    let (mut whole, stage) = (Shaped::new(graph), sheet.current.stage());
    let (nodes, edges) = (whole.graph.nodes.len(), whole.graph.edges.len());
    let excerpt = (nodes > NODES || edges > EDGES).then(|| excerpt(&whole));
    let (arrows, about) = match stage {
        Stage::Intent => (Arrows::Flow, "report.arrows-intent"),
        Stage::Spec => (Arrows::Needs, "report.arrows-spec"),
        Stage::Plan | Stage::Result => (Arrows::Work, "report.arrows-plan"),
    };
    if arrows == Arrows::Needs {
        // A cycle is told the way that its arrows run.
        whole.shape.cycles.iter_mut().for_each(|cycle| cycle.reverse());
    }
    let faults: Vec<usize> = (0..edges).filter(|&edge| whole.graph.edges[edge].out_of_order).collect();
    let (cycles, chain) = (whole.cycles(), Vec::from_iter(whole.longest_chain()));
    let (name, of) = (sheet.say(title), whole.graph.title.say(sheet.language));
    html! {
        h4 { (name) @if of != name.to_lowercase() { " " span.of { (of) } } }
        @if nodes == 0 {
            (sheet.nothing("report.no-nodes"))
        } @else {
            p.about {
                (sheet.say(if edges == 0 { "report.no-edges" } else { about }))
                @if let Some(excerpt) = &excerpt {
                    @let summed = message!("report.summed-up", nodes = nodes, edges = edges);
                    " " (sheet.tell(&summed.with("shown", excerpt.graph.nodes.len())))
                }
            }
            @let drawn = excerpt.as_ref().unwrap_or(&whole);
            div.scroll.drawing { (svg::render(drawn, arrows, excerpt.is_none(), &name, sheet.language)) }
            (legend(sheet, drawn, arrows == Arrows::Work && excerpt.is_none()))
            @if !cycles.is_empty() || !faults.is_empty() {
                div.callout.bad {
                    @for cycle in cycles.iter().take(IN_A_CELL) { p { b { (sheet.tell(cycle)) } } }
                    (sheet.more(cycles.len(), IN_A_CELL))
                    @for &edge in faults.iter().take(IN_A_CELL) {
                        p { b { (sheet.tell(&Fault::OutOfOrder.message())) ": " } (sheet.tell(&whole.graph.edges[edge].reason)) }
                    }
                    (sheet.more(faults.len(), IN_A_CELL))
                }
            }
            @for chain in chain.iter().filter(|_| arrows == Arrows::Work) { p.about { (sheet.tell(chain)) } }
            @if edges > 0 && arrows != Arrows::Flow { (reasons(sheet, &whole)) }
        }
    }
}

/// The nodes that most need a look: those with a faulty edge, then the longest chain, then the first.
fn excerpt(whole: &Shaped) -> Shaped {
    let Shaped { graph, shape, .. } = whole;
    let early = graph.edges.iter().zip(&graph.ends).filter(|(edge, _)| edge.out_of_order);
    let faulty = shape.cycles.iter().flatten().copied().chain(early.flat_map(|(_, ends)| [ends.0, ends.1]));
    let mut chosen = BTreeSet::new();
    for node in faulty.chain(shape.longest_chain.iter().copied()).chain(0..graph.nodes.len()) {
        if chosen.insert(node) && chosen.len() == EXCERPT {
            break;
        }
    }
    let nodes = chosen.into_iter().map(|node| graph.nodes[node].clone()).collect();
    Shaped::new(Graph::new(graph.title.clone(), nodes, &graph.edges))
}

fn legend(sheet: &Sheet, drawn: &Shaped, marks_chain: bool) -> Markup {
    let edges = &drawn.graph.edges;
    let has_fault = |fault| (0..edges.len()).any(|edge| drawn.fault(edge) == Some(fault));
    let entries = [
        ("stated", "report.stated", edges.iter().any(|edge| edge.basis() == Basis::Stated)),
        ("inferred", "report.inferred", edges.iter().any(|edge| edge.basis() == Basis::Inferred)),
        ("longest", "report.longest", marks_chain && !drawn.shape.longest_chain.is_empty()),
        ("cycle", "trace.in-cycle", has_fault(Fault::Cycle)),
        ("early", "trace.out-of-order", has_fault(Fault::OutOfOrder)),
    ];
    html! { ul.legend { @for (class, label, is_drawn) in entries { @if is_drawn { li { i.(class) {} (sheet.say(label)) } } } } }
}

fn reasons(sheet: &Sheet, whole: &Shaped) -> Markup {
    let edges = &whole.graph.edges;
    html! {
        details {
            summary { (sheet.say("report.reasons")) " " span.count { (edges.len()) } }
            ul {
                @for (index, edge) in edges.iter().enumerate().take(EDGES) {
                    li {
                        (sheet.tell(&edge.reason))
                        @if let Some(fault) = whole.fault(index) { " " (badge(&fault.message().say(sheet.language), Tone::Bad)) }
                    }
                }
            }
            (sheet.more(edges.len(), EDGES))
        }
    }
}
