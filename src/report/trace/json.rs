//! The trace as JSON.

use foldhash::HashMap;
use serde_json::{Value, json};

use super::{Shaped, Trace, basis_name};
use crate::{
    engine::views,
    model::{Coverage, Edge, Item, Link, MatrixKind},
    report::json::VERSION,
    text::safe,
};
use serde::Serialize;

/// A small object, followed by fields that may be large. Those are structs that borrow their text, because
/// `Value`s take ten times the memory of the output.
#[derive(Serialize)]
struct Joined<T> {
    #[serde(flatten)]
    head: Value,
    #[serde(flatten)]
    rest: T,
}

#[derive(Serialize)]
struct Views<'a> {
    requirements: Vec<Joined<Links<TaskLink<'a>>>>,
    graphs: Vec<Value>,
    matrices: Vec<Joined<Cells<'a>>>,
}

#[derive(Serialize)]
struct Cells<'a> {
    rows: Vec<Joined<Links<ColumnLink<'a>>>>,
    columns: Vec<Value>,
}

#[derive(Serialize)]
struct Links<T> {
    links: Vec<T>,
}

#[derive(Serialize)]
struct ColumnLink<'a> {
    column: &'a str,
    kind: &'static str,
    words: &'a [String],
}

#[derive(Serialize)]
struct TaskLink<'a> {
    task: &'a str,
    path: &'a str,
    line: usize,
    kind: &'static str,
    words: &'a [String],
}

pub fn render(trace: &Trace) -> String {
    let coverage = trace.coverages.iter().find(|coverage| coverage.matrix.kind == MatrixKind::Coverage);
    let context = &trace.current.context;
    let head = json!({
        "version": VERSION,
        "format": context.topic.format.name(),
        "topic": context.topic.name,
        "stage": context.unit.stage,
        "path": context.unit.path,
        "tasks": tasks(trace),
    });
    let rest = Views {
        requirements: coverage.map(rows).unwrap_or_default(),
        graphs: trace.graphs.iter().map(|shaped| graph(trace, shaped)).collect(),
        matrices: trace.coverages.iter().map(|coverage| matrix(trace, coverage)).collect(),
    };
    safe::json(&Joined { head, rest })
}

/// An id may repeat, so graphs and matrices refer to an item by its key.
fn keyed(of: &Item) -> Value {
    let mut value = item(of);
    value["key"] = json!(of.key);
    value
}

fn graph(trace: &Trace, shaped: &Shaped) -> Value {
    let Shaped { graph, shape, .. } = shaped;
    let node = |(node, level)| {
        let mut node = keyed(node);
        node["level"] = json!(level);
        node
    };
    let edge = |(edge, in_cycle): (&Edge, &bool)| {
        json!({
            "before": edge.before,
            "after": edge.after,
            "basis": basis_name(edge.basis()),
            "reason": trace.say(&edge.reason),
            "path": edge.place.path,
            "line": edge.place.line(),
            "in_cycle": in_cycle,
            "out_of_order": edge.out_of_order,
        })
    };
    let keys = |nodes: &Vec<usize>| nodes.iter().map(|&node| &graph.nodes[node].key).collect::<Vec<_>>();
    json!({
        "title": trace.say(&graph.title),
        "nodes": graph.nodes.iter().zip(&shape.levels).map(node).collect::<Vec<_>>(),
        "edges": graph.edges.iter().zip(&shape.in_cycle).map(edge).collect::<Vec<_>>(),
        "cycles": shape.cycles.iter().map(keys).collect::<Vec<_>>(),
        "order": keys(&shape.order),
        "longest_chain": keys(&shape.longest_chain),
    })
}

fn matrix<'a>(trace: &Trace, coverage: &'a Coverage) -> Joined<Cells<'a>> {
    let matrix = &coverage.matrix;
    let link = |link: &'a Link| ColumnLink {
        column: &matrix.columns[link.column].key,
        kind: link.kind.name(),
        words: &link.words,
    };
    let row = |(index, row)| {
        let mut head = keyed(row);
        head["covered"] = json!(coverage.is_covered(index));
        Joined { head, rest: Links { links: coverage.links[index].iter().map(link).collect() } }
    };
    let kind = match matrix.kind {
        MatrixKind::Coverage => "coverage",
        MatrixKind::Relation => "relation",
        MatrixKind::Facts => "facts",
    };
    let rest = Cells {
        rows: matrix.rows.iter().enumerate().map(row).collect(),
        columns: matrix.columns.iter().map(keyed).collect(),
    };
    Joined { head: json!({ "title": trace.say(&matrix.title), "kind": kind }), rest }
}

fn item(item: &Item) -> Value {
    json!({ "id": item.id(), "title": item.title, "path": item.place.path, "line": item.place.line() })
}

fn tasks(trace: &Trace) -> Vec<Value> {
    let graph = views::task_graph(&trace.current.context.model());
    let mut needs: HashMap<usize, Vec<&str>> = HashMap::default();
    graph.ends.iter().for_each(|&(before, after)| needs.entry(after).or_default().push(graph.nodes[before].id()));
    let task = |(index, node)| {
        let mut task = item(node);
        task["depends_on"] = json!(needs.remove(&index).unwrap_or_default());
        task
    };
    graph.nodes.iter().enumerate().map(task).collect()
}

fn rows<'a>(coverage: &'a Coverage) -> Vec<Joined<Links<TaskLink<'a>>>> {
    let link = |link: &'a Link| {
        let task = &coverage.matrix.columns[link.column];
        TaskLink {
            task: task.id(),
            path: &task.place.path,
            line: task.place.line(),
            kind: link.kind.name(),
            words: &link.words,
        }
    };
    let row = |(row, links): (&Item, &'a Vec<Link>)| Joined {
        head: item(row),
        rest: Links { links: links.iter().map(link).collect() },
    };
    coverage.matrix.rows.iter().zip(&coverage.links).map(row).collect()
}
