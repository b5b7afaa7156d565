//! A chunked plan in the shared model: a task a chunk, their dependencies, and the decisions that bear on them.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::read::{self, Plan, dependencies, names};
use crate::{
    engine::{Context, views},
    model::{Citation, Edge, EdgeKind, Item, ItemKind, Matrix, MatrixKind, Model, Task, edges},
    read::{labels, tasks::commits, verification},
    text::{Document, Lines, Message, blocks, words},
};

pub fn read(context: &Context) -> Model {
    let plan = read::plan(context);
    let tasks = tasks(&plan);
    let stated = stated_edges(context, &tasks);
    // Where a plan states no order, its files are all there is to go by.
    let mut edges = if stated.is_empty() { edges::from_files(&tasks) } else { stated };
    edges.extend(edges_to_unknown(context, &tasks));
    let mut model = Model { tasks, edges, ..Model::default() };
    if let Some(conventions) = &plan.conventions {
        add_shared_decisions(&mut model, &plan, conventions);
    }
    for (index, chunk) in plan.chunks.iter().enumerate() {
        for decision in chunk.decisions() {
            add_decision(&mut model, chunk.name(), decision.title, &chunk.document, decision.lines, [index]);
        }
    }
    model
}

fn tasks(plan: &Plan) -> Vec<Task> {
    let mut taken = HashSet::default();
    let tasks = plan.chunks.iter().map(|chunk| {
        let (document, lines) = (&chunk.document, Lines::new(chunk.start().line(), chunk.document.line_count().max(1)));
        let item = Item::new(ItemKind::Task, format!("T{}", chunk.id), &chunk.title, document.span(lines));
        Task {
            item: if taken.insert(chunk.id) { item } else { item.keyed(format!("T{}", document.path.stem())) },
            files: chunk.files().collect(),
            verification: verification::read(document, lines).into(),
            commits: commits(document, lines).into(),
        }
    });
    tasks.collect()
}

fn stated_edges(context: &Context, tasks: &[Task]) -> Vec<Edge> {
    let (plan, mut seen, mut found) = (read::plan(context), HashSet::default(), Vec::new());
    for dependency in &dependencies::stated(context).0 {
        for after in plan.find(dependency.after) {
            // "Tasks 1-3 depend on Task 1" does not mean that it needs itself.
            for before in plan.find(dependency.before).filter(|&it| it != after && seen.insert((it, after))) {
                let edge = edges::between(tasks, before, after, EdgeKind::Stated, Message::new("edge.stated"), 1);
                found.push(Edge { place: dependency.place.clone(), ..edge });
            }
        }
    }
    found
}

/// Dependencies with a number, at either end, that no chunk has. One that the overview links to is a broken link.
fn edges_to_unknown(context: &Context, tasks: &[Task]) -> Vec<Edge> {
    let (plan, Some(first)) = (read::plan(context), tasks.first()) else { return Vec::new() };
    let (linked, mut found) = (plan.linked(), Vec::new());
    for dependency in &dependencies::stated(context).0 {
        let after = plan.find(dependency.after).next().map_or(first, |at| &tasks[at]);
        let unknown = [dependency.after, dependency.before]
            .into_iter()
            .filter(|&id| plan.find(id).is_empty() && (id.letter.is_some() || !linked.contains(&id.number)));
        found.extend(unknown.map(|id| edges::to_unknown(&id.to_string(), &after.item, dependency.place.clone())));
    }
    found
}

/// The rows of the conventions' table `Decision | Rationale | Applies To`.
fn add_shared_decisions(model: &mut Model, plan: &Plan, conventions: &Document) {
    for table in blocks::tables(conventions, conventions.body()) {
        let column = |start| table.header.cells.iter().position(|cell| labels::starts_with_any(cell, &[start]));
        let Some(title) = column("decisi") else { continue };
        for row in &table.rows {
            let cell = |column: usize| words::plain(row.cells.get(column).unwrap_or(&""));
            let ids = column("appl").map(|column| dependencies::ids(&cell(column))).unwrap_or_default();
            let chunks = ids.into_iter().flat_map(|id| plan.find(id));
            add_decision(model, "conventions", cell(title), conventions, Lines::one(row.line), chunks);
        }
    }
}

fn add_decision(
    model: &mut Model,
    owner: &str,
    title: String,
    document: &Document,
    lines: Lines,
    chunks: impl IntoIterator<Item = usize>,
) {
    let (key, place) = (format!("decision:{owner}:{title}"), document.span(lines));
    for chunk in chunks {
        let column = model.tasks[chunk].item.key.clone();
        model.citations.push(Citation { row: key.clone(), column, place: place.clone() });
    }
    let item = Item::new(ItemKind::Decision, format!("D{}", model.items.len() + 1), title, place).keyed(key);
    model.items.push(Item { group: Some(owner.to_owned()), ..item });
}

/// Those with nothing in them come last.
pub fn matrices(context: &Context) -> Vec<Matrix> {
    let model = context.model();
    let title = Message::new("chunk.decisions-tasks");
    let decisions = views::matrix(&model, title, MatrixKind::Relation, &[ItemKind::Decision], ItemKind::Task);
    let mut matrices = vec![views::tasks_by_files(&model), decisions, patterns_by_tasks(context, &model)];
    matrices.sort_by_key(|matrix| matrix.rows.is_empty() || matrix.columns.is_empty());
    matrices
}

/// Which chunk uses which naming pattern, in the names that the plan defines.
fn patterns_by_tasks(context: &Context, model: &Model) -> Matrix {
    let (plan, names) = (read::plan(context), names::used(context));
    let (mut rows, mut citations) = (BTreeMap::new(), Vec::new());
    for name in names.0.iter().filter(|name| name.is_defined()) {
        for used in &name.uses {
            let (key, place) = (name.pattern.to_string(), plan.chunks[used.chunk].document.place(used.line));
            let title = name.pattern.family().title();
            rows.entry(name.pattern).or_insert_with(|| Item::new(ItemKind::Decision, &key, title, place.clone()));
            citations.push(Citation { row: key, column: model.tasks[used.chunk].item.key.clone(), place });
        }
    }
    let (rows, columns) = (rows.into_values().collect(), model.of_kinds(&[ItemKind::Task]));
    Matrix { title: Message::new("chunk.patterns-tasks"), kind: MatrixKind::Facts, rows, columns, citations }
}

#[cfg(test)]
mod tests {
    use super::super::rules::testing::*;

    fn edges(edits: &[Edit]) -> Vec<String> {
        let model = edited(edits).model();
        model.edges.iter().map(|edge| format!("{}<{} {}", edge.after, edge.before, edge.place.path.stem())).collect()
    }

    #[test]
    fn a_chunk_is_a_task_with_its_files_checks_and_commit() {
        let model = edited(&[]).model();
        let task = &model.tasks[1];
        assert_eq!(task.item.name(), "T2 Refuse strangers");
        assert_eq!(
            task.files.iter().map(|file| &*file.path).collect::<Vec<_>>(),
            ["src/holds.py", "tests/test_guards.py"]
        );
        assert_eq!(task.verification.lines(), ["Run: pytest tests/test_guards.py", "Expected: 1 passed"]);
        assert_eq!(*task.commits, ["Refuse holds from strangers"]);
        let cited: Vec<&str> = model.citations.iter().map(|citation| &*citation.column).collect();
        assert_eq!(cited, ["T1", "T3", "T2"]);
    }

    #[test]
    fn edges_come_from_the_overview_then_from_headers_then_from_files() {
        assert_eq!(edges(&[]), ["T2<T1 00-overview", "T3<T1 00-overview", "T3<T2 00-overview"]);
        let silent = (0, "## Dependencies", "## Notes");
        let header = (3, "**Files:**", "> Parent: 00-overview.md | Depends on: [guards](02-guards.md)\n\n**Files:**");
        assert_eq!(edges(&[silent, header]), ["T3<T2 03-route"]);
        assert_eq!(edges(&[silent]), ["T2<T1 02-guards"]);
    }
}
