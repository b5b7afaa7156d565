//! A spec: what it requires, what the solution is made of, and how that answers the intent.

use maud::{Markup, html};

use super::{
    findings, graph, matrix,
    sheet::{IN_A_CELL, Sheet, named, plain},
};
use crate::model::{Graph, Item, ItemKind};

/// More blocks than this are no overview.
const BLOCKS: usize = 60;

pub fn render(sheet: &Sheet) -> Markup {
    let context = &sheet.current.context;
    let graphs = context.topic.format.graphs(context);
    let diagrams = html! {
        @if let Some(graph) = graphs.first() { (scheme(sheet, graph)) }
        @for graph in graphs { (graph::render(sheet, "report.dependencies", graph)) }
        @for matrix in context.topic.format.matrices(context) { (matrix::render(sheet, matrix)) }
    };
    html! {
        (sheet.section("report.spec-summary", listings(sheet)))
        (sheet.section("report.spec-diagrams", diagrams))
        (findings::results(sheet))
    }
}

pub fn listings(sheet: &Sheet) -> Markup {
    let optional = [("report.decisions", ItemKind::Decision), ("report.sequences", ItemKind::Sequence)];
    html! {
        (sheet.listing("report.requirements", &sheet.own(ItemKind::Requirement)))
        (sheet.listing("report.criteria", &sheet.own(ItemKind::Criterion)))
        @for (title, kind) in optional {
            @let items = sheet.own(kind);
            @if !items.is_empty() { (sheet.listing(title, &items)) }
        }
    }
}

/// The components as blocks, each above those that it needs. A spec that names none is shown by its parts.
fn scheme(sheet: &Sheet, graph: &Graph) -> Markup {
    let components: Vec<usize> =
        (0..graph.nodes.len()).filter(|&node| graph.nodes[node].kind == ItemKind::Component).collect();
    let is_by_parts = components.is_empty();
    let blocks = if is_by_parts { (0..graph.nodes.len()).collect() } else { components };
    let levels = graph.shape().levels;
    let mut shown: Vec<usize> = blocks.iter().copied().take(BLOCKS).collect();
    if !is_by_parts {
        shown.sort_by_key(|&node| std::cmp::Reverse(levels[node]));
    }
    let is_one_layer = |&one: &usize, &other: &usize| match is_by_parts {
        true => graph.nodes[one].group == graph.nodes[other].group,
        false => levels[one] == levels[other],
    };
    html! {
        h4 { (sheet.say("report.scheme")) }
        @if shown.is_empty() {
            (sheet.nothing("report.no-nodes"))
        } @else {
            p.about { (sheet.say(if is_by_parts { "report.scheme-parts" } else { "report.scheme-components" })) }
            div.scheme.layered[!is_by_parts] {
                @for layer in shown.chunk_by(is_one_layer) {
                    div {
                        @if let Some(group) = graph.nodes[layer[0]].group.as_ref().filter(|_| is_by_parts) { h5 { (plain(group)) } }
                        ul { @for &node in layer { (block(sheet, graph, node)) } }
                    }
                }
            }
            (sheet.more(blocks.len(), BLOCKS))
        }
    }
}

fn block(sheet: &Sheet, graph: &Graph, node: usize) -> Markup {
    let is_peer = |other: &&Item| other.kind == graph.nodes[node].kind;
    let item = |(_, other): (usize, usize)| &graph.nodes[other];
    let (needs, mut served): (Vec<&Item>, Vec<&Item>) = graph.needs(node).map(item).partition(is_peer);
    let (users, also_served): (Vec<&Item>, Vec<&Item>) = graph.unblocks(node).map(item).partition(is_peer);
    served.extend(also_served);
    html! {
        li {
            b { (named(&graph.nodes[node], 90)) }
            @for (label, items) in [("report.needs", needs), ("report.used-by", users)] {
                @if !items.is_empty() { p { small { (sheet.say(label)) } " " (sheet.chips(&items)) } }
            }
            @for item in served.iter().take(IN_A_CELL) { p.served { (named(item, 60)) } }
            (sheet.more(served.len(), IN_A_CELL))
        }
    }
}
