//! The trace for a terminal.

use unicode_width::UnicodeWidthStr;

use super::{Shaped, Trace, link_name};
use crate::{
    model::{Coverage, Item, Link, MatrixKind},
    text::{Message, safe},
};

const TITLE_COLUMNS: usize = 100;
/// A larger drawing is harder to read than the list under it.
const DRAWN_NODES: usize = 30;
const DRAWN_EDGES: usize = 60;
const DRAWN_COLUMNS: usize = 110;

pub fn render(trace: &Trace) -> String {
    let current = &trace.current.context.unit;
    let mut lines = vec![format!("{} {}", current.stage, safe::one_line(&current.path))];
    lines.extend(trace.graphs.iter().flat_map(|shaped| graph(trace, shaped)));
    lines.extend(trace.coverages.iter().flat_map(|coverage| matrix(trace, coverage)));
    lines.join("\n") + "\n"
}

fn indented(depth: usize, text: &str) -> String {
    "  ".repeat(depth) + &safe::one_line(text)
}

fn name(item: &Item) -> String {
    safe::fit(&item.name(), TITLE_COLUMNS)
}

fn graph(trace: &Trace, shaped: &Shaped) -> Vec<String> {
    let Shaped { graph, shape, .. } = shaped;
    let heading = message!("trace.graph", title = trace.say(&graph.title));
    let heading = heading.with("nodes", graph.nodes.len()).with("edges", graph.edges.len());
    let mut lines = vec![String::new(), indented(0, &trace.say(&heading))];
    lines.extend(drawing(shaped));
    let mut needs = vec![Vec::new(); graph.nodes.len()];
    graph.ends.iter().enumerate().for_each(|(edge, &(_, after))| needs[after].push(edge));
    for &node in &shape.order {
        lines.push(indented(1, &name(&graph.nodes[node])));
        for &index in &needs[node] {
            let edge = &graph.edges[index];
            let fault = shaped.fault(index).map(|fault| format!(" [{}]", trace.say(&fault.message())));
            let (reason, line) = (trace.say(&edge.reason), edge.place.line());
            let at = trace.say(&message!("trace.line", line = line));
            lines.push(indented(3, &format!("{reason} ({at}){}", fault.unwrap_or_default())));
        }
    }
    lines.extend(shaped.cycles().iter().chain(&shaped.longest_chain()).map(|remark| indented(1, &trace.say(remark))));
    lines
}

/// The nodes that have an edge, in layers.
fn drawing(shaped: &Shaped) -> Vec<String> {
    let (graph, linked) = (&shaped.graph, shaped.linked());
    let nodes: Vec<usize> = (0..linked.len()).filter(|&node| linked[node]).collect();
    if nodes.is_empty() || nodes.len() > DRAWN_NODES || graph.edges.len() > DRAWN_EDGES {
        return Vec::new();
    }
    let drawing = graph.draw_within(&nodes, DRAWN_COLUMNS);
    // The list of edges below says it all, and a drawing whose lines merge would say something else.
    if graph.is_muddled(&drawing) {
        return Vec::new();
    }
    let mut rows: Vec<Vec<String>> = drawing.rows.iter().map(|row| row.chars().map(String::from).collect()).collect();
    for (node, row, column, width) in drawing.boxes {
        if let Some(cells) = rows.get_mut(row).and_then(|cells| cells.get_mut(column..column + width)) {
            cells.fill(String::new());
            cells[0] = format!("[{}]", safe::pad(&graph.short_label(node), width.saturating_sub(2)));
        }
    }
    let lines: Vec<String> = rows.iter().map(|cells| format!("  {}", cells.concat()).trim_end().to_owned()).collect();
    if lines.iter().any(|line| line.width() > DRAWN_COLUMNS) {
        Vec::new()
    } else {
        [lines, vec![String::new()]].concat()
    }
}

fn matrix(trace: &Trace, coverage: &Coverage) -> Vec<String> {
    let matrix = &coverage.matrix;
    let heading = message!("trace.matrix", title = trace.say(&matrix.title));
    let heading = heading.with("linked", coverage.covered_rows()).with("rows", matrix.rows.len());
    let mut lines = vec![String::new(), indented(0, &trace.say(&heading))];
    let link = |link: &Link| {
        let (column, kind) = (name(&matrix.columns[link.column]), trace.say(&link_name(link.kind)));
        match matrix.kind {
            MatrixKind::Facts => column,
            _ if link.words.is_empty() => format!("{kind}: {column}"),
            _ => format!("{kind}: {column} ({})", link.words.join(", ")),
        }
    };
    let mut is_used = vec![false; matrix.columns.len()];
    for (index, (row, links)) in matrix.rows.iter().zip(&coverage.links).enumerate() {
        let is_gap = matrix.kind == MatrixKind::Coverage && !coverage.is_covered(index);
        let gap = is_gap.then(|| format!(" [{}]", trace.say(&Message::new("trace.no-link"))));
        lines.push(indented(1, &(name(row) + &gap.unwrap_or_default())));
        lines.extend(links.iter().map(|it| indented(3, &link(it))));
        links.iter().for_each(|link| is_used[link.column] |= link.kind.covers());
    }
    let unused: Vec<&str> = matrix.columns.iter().zip(is_used).filter(|it| !it.1).map(|it| &*it.0.label).collect();
    if matrix.kind == MatrixKind::Coverage && coverage.covered_rows() > 0 && !unused.is_empty() {
        lines.push(indented(1, &trace.say(&message!("trace.unused", columns = unused.join(", ")))));
    }
    lines
}
