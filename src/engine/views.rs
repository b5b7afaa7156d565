//! The graphs and matrices of an intent, a spec, a plan and a result.

use foldhash::HashSet;

use super::Context;
use crate::{
    model::{Citation, FileAction, Graph, Item, ItemKind, Matrix, MatrixKind, Model, Reconciliation, edges},
    review::Stage,
    text::{Message, Place},
};

pub fn graphs(model: &Model, subject: Stage) -> Vec<Graph> {
    use ItemKind::{Component, Metric, Objective, Outcome, Requirement, Zone};
    let graph = |title, kinds| Graph::new(title, model.of_kinds(kinds), &model.edges);
    vec![match subject {
        Stage::Intent => graph(Message::new("graph.intent"), &[Objective, Outcome, Metric, Zone]),
        Stage::Spec => graph(Message::new("graph.requirements"), &[Requirement, Component]),
        Stage::Plan | Stage::Result => task_graph(model),
    }]
}

pub fn task_graph(model: &Model) -> Graph {
    let known =
        Graph::new(Message::new("graph.tasks"), own_tasks(model), model.edges.iter().chain(&*model.harmless_edges));
    let shared = edges::from_shared_files(&model.tasks, &known.ends);
    Graph::new(known.title, known.nodes, known.edges.iter().chain(&shared))
}

pub fn matrices(context: &Context) -> Vec<Matrix> {
    let model = context.model();
    match context.unit.stage {
        Stage::Intent => vec![constraints_by_outcomes(&model)],
        Stage::Spec => vec![outcomes_by_requirements(&model)],
        Stage::Plan => vec![requirements_by_tasks(&model), tasks_by_files(&model)],
        Stage::Result => vec![tasks_by_changes(context), requirements_by_tasks(&model)],
    }
}

/// All the items of some kinds against those of another, with the model's citations.
pub fn matrix(model: &Model, title: Message, kind: MatrixKind, rows: &[ItemKind], columns: ItemKind) -> Matrix {
    let (rows, columns) = (model.of_kinds(rows), model.of_kinds(&[columns]));
    Matrix { title, kind, rows, columns, citations: model.citations.clone() }
}

pub fn constraints_by_outcomes(model: &Model) -> Matrix {
    let title = Message::new("matrix.constraints-outcomes");
    matrix(model, title, MatrixKind::Relation, &[ItemKind::Constraint], ItemKind::Outcome)
}

pub fn outcomes_by_requirements(model: &Model) -> Matrix {
    let title = Message::new("matrix.outcomes-requirements");
    matrix(model, title, MatrixKind::Coverage, &[ItemKind::Outcome], ItemKind::Requirement)
}

/// A plan without a spec answers to the intent's outcomes.
pub fn requirements_by_tasks(model: &Model) -> Matrix {
    let has = |kind| model.items.iter().any(|item| item.kind == kind);
    let (title, rows) = match !has(ItemKind::Requirement) && has(ItemKind::Outcome) {
        true => (Message::new("matrix.outcomes-tasks"), ItemKind::Outcome),
        false => (Message::new("matrix.requirements-tasks"), ItemKind::Requirement),
    };
    matrix(model, title, MatrixKind::Coverage, &[rows], ItemKind::Task)
}

pub fn tasks_by_files(model: &Model) -> Matrix {
    let uses = model.tasks.iter().flat_map(|task| {
        let written = task.files.iter().filter(|file| file.action != FileAction::Read);
        let place = |line| Place { path: task.item.place.path.clone(), lines: crate::text::Lines::one(line) };
        written.map(move |file| (&task.item, file.path.as_str(), place(file.line)))
    });
    file_matrix(Message::new("matrix.tasks-files"), own_tasks(model), uses)
}

fn tasks_by_changes(context: &Context) -> Matrix {
    let Reconciliation { tasks, excess, .. } = context.reconcile().and_then(Result::ok).unwrap_or_default();
    let uses = tasks.iter().flat_map(|it| it.changed.iter().map(|path| (&it.task, &**path, it.task.place.clone())));
    let mut matrix = file_matrix(Message::new("matrix.tasks-changes"), own_tasks(&context.model()), uses);
    matrix.columns.extend(excess.iter().map(|path| file_item(path, context.main().start())));
    matrix
}

fn file_item(path: &str, place: Place) -> Item {
    let name = path.trim_end_matches('/').rsplit('/').next().unwrap_or(path);
    Item::new(ItemKind::File, name, path, place).keyed(format!("file:{path}"))
}

fn file_matrix<'a>(title: Message, rows: Vec<Item>, uses: impl Iterator<Item = (&'a Item, &'a str, Place)>) -> Matrix {
    let (mut columns, mut citations, mut seen) = (Vec::new(), Vec::new(), HashSet::default());
    for (task, path, place) in uses {
        let key = format!("file:{path}");
        if seen.insert(path) {
            columns.push(file_item(path, place.clone()));
        }
        citations.push(Citation { row: task.key.clone(), column: key, place });
    }
    Matrix { title, kind: MatrixKind::Facts, rows, columns, citations }
}

fn own_tasks(model: &Model) -> Vec<Item> {
    model.tasks.iter().map(|task| task.item.clone()).collect()
}
