//! An intent: what is wanted and within which limits.

use maud::{Markup, html};

use super::{
    findings, graph, matrix,
    sheet::{IN_A_CELL, Sheet, Tone, plain, rich},
    spec,
};
use crate::{
    model::{Graph, Item, ItemKind},
    text::{Lines, blocks, safe, words},
};

/// From most freedom to none: each zone's label in the model, and what it means.
const ZONES: [(&str, &str, Tone); 4] = [
    ("Full", "report.zone-full", Tone::Good),
    ("Guarded", "report.zone-guarded", Tone::Note),
    ("Proposal-first", "report.zone-proposal", Tone::Warn),
    ("No autonomy", "report.zone-none", Tone::Bad),
];
const DONE_WHEN: &str = "done when";

pub fn render(sheet: &Sheet) -> Markup {
    let (done_when, stop_rules): (Vec<&Item>, Vec<&Item>) =
        sheet.own(ItemKind::StopRule).into_iter().partition(|rule| rule.group.as_deref() == Some(DONE_WHEN));
    let done_when: Vec<Item> = done_when.into_iter().map(|rule| Item { group: None, ..rule.clone() }).collect();
    let objectives = sheet.own(ItemKind::Objective);
    let summary = html! {
        @if !objectives.is_empty() || sheet.has_template() { h4 { (sheet.say("report.objective")) } }
        @for paragraphs in objectives.iter().map(|objective| sheet.paragraphs(objective)) {
            div.objective { @for paragraph in paragraphs.iter().take(IN_A_CELL) { p { (rich(paragraph)) } } }
            (sheet.more(paragraphs.len(), IN_A_CELL))
        }
        @if objectives.is_empty() && sheet.has_template() { (sheet.nothing("report.none-stated")) }
        (sheet.listing("report.outcomes", &sheet.own(ItemKind::Outcome)))
        (sheet.listing("report.metrics", &sheet.own(ItemKind::Metric)))
        (sheet.listing("report.constraints", &sheet.own(ItemKind::Constraint)))
        (zones(sheet))
        (sheet.listing("report.stop-rules", &stop_rules))
        @if !sheet.has_template() { (spec::listings(sheet)) }
    };
    let context = &sheet.current.context;
    let diagrams = html! {
        @for graph in context.topic.format.graphs(context) {
            (graph::render(sheet, "report.intent-map", without_zones(graph)))
        }
        @for matrix in context.topic.format.matrices(context) { (matrix::render(sheet, matrix)) }
        (sheet.listing("report.done-when", &done_when.iter().collect::<Vec<_>>()))
    };
    html! {
        (sheet.section("report.intent-summary", summary))
        (sheet.section("report.intent-diagrams", diagrams))
        (findings::results(sheet))
    }
}

/// The zones have a diagram of their own.
fn without_zones(graph: Graph) -> Graph {
    let nodes = graph.nodes.into_iter().filter(|node| node.kind != ItemKind::Zone).collect();
    Graph::new(graph.title, nodes, &graph.edges)
}

fn zones(sheet: &Sheet) -> Markup {
    let stated = sheet.own(ItemKind::Zone);
    html! {
        @if !stated.is_empty() || sheet.has_template() {
            h4 { (sheet.say("report.zones")) }
            ol.zones {
                @for (label, meaning, tone) in ZONES {
                    @let entries = stated.iter().find(|it| it.label == label).map(|it| entries(sheet, it)).unwrap_or_default();
                    li.(tone.class()) {
                        b { (label) }
                        small { (sheet.say(meaning)) }
                        @if entries.is_empty() { p.nothing { "N/A" } }
                        @for entry in entries.iter().take(IN_A_CELL) { p { (rich(entry)) } }
                        (sheet.more(entries.len(), IN_A_CELL))
                    }
                }
            }
        }
    }
}

/// A zone's bullets; without any, what it says after its name.
fn entries(sheet: &Sheet, zone: &Item) -> Vec<String> {
    let Some(document) = sheet.current.document(&zone.place) else { return Vec::new() };
    let bullets = blocks::list_items(&document, Lines::new(zone.place.line() + 1, zone.place.lines.last));
    if !bullets.is_empty() {
        return bullets.into_iter().map(|bullet| bullet.text).collect();
    }
    // The title is cut short, but shows where the text starts.
    let whole = safe::one_line(&words::plain(document.slice(zone.place.lines)));
    let uncut = zone.title.strip_suffix('…').and_then(|start| whole.find(start)).map(|at| &whole[at..]);
    Some(plain(uncut.unwrap_or(&zone.title))).filter(|text| !text.is_empty()).into_iter().collect()
}
