//! The trace as JSON.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::Trace;
use crate::{
    formats::common::views,
    report::json::VERSION,
    text::safe,
    trace::{Coverage, Item, Link, MatrixKind},
};

pub fn render(trace: &Trace) -> String {
    let coverage = trace.coverages.iter().find(|coverage| coverage.matrix.kind == MatrixKind::Coverage);
    let requirements = coverage.map(rows).unwrap_or_default();
    safe::json(&json!({ "version": VERSION, "tasks": tasks(trace), "requirements": requirements }))
}

fn item(item: &Item) -> Value {
    json!({ "id": item.label, "title": item.title, "path": item.place.path, "line": item.place.line() })
}

fn tasks(trace: &Trace) -> Vec<Value> {
    let graph = views::task_graph(&trace.unit.context.model());
    let mut needs: HashMap<usize, Vec<&str>> = HashMap::new();
    graph.ends.iter().for_each(|&(before, after)| needs.entry(after).or_default().push(&graph.nodes[before].label));
    let task = |(index, node)| {
        let mut task = item(node);
        task["depends_on"] = json!(needs.remove(&index).unwrap_or_default());
        task
    };
    graph.nodes.iter().enumerate().map(task).collect()
}

fn rows(coverage: &Coverage) -> Vec<Value> {
    let link = |link: &Link| {
        let task = &coverage.matrix.columns[link.column];
        json!({ "task": task.label, "path": task.place.path, "line": task.place.line(), "kind": link.kind.name(), "words": link.words })
    };
    let row = |(row, links): (&Item, &Vec<Link>)| {
        let mut row = item(row);
        row["links"] = links.iter().map(link).collect();
        row
    };
    coverage.matrix.rows.iter().zip(&coverage.links).map(row).collect()
}
