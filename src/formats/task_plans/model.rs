//! A task plan in the model that all formats share.

use foldhash::HashSet;

use super::{baseline, plan::Plan, task::Task, wording};
use crate::{
    engine::{Context, views},
    model::{self, Citation, Edge, EdgeKind, FileAction, FileUse, Item, ItemKind, Matrix, MatrixKind, Model},
    text::{Message, safe, words},
};

/// Its tasks stand in the order of [`Plan::tasks`].
pub fn read(context: &Context) -> Model {
    let plan = Plan::of(context);
    let tasks: Vec<model::Task> =
        plan.tasks.iter().enumerate().map(|(at, task)| shared_task(&plan, at, task)).collect();
    let mut edges = Vec::new();
    let mut citations = Vec::new();
    for (at, task) in plan.tasks.iter().enumerate() {
        let key = &tasks[at].item.key;
        for need in &task.needs {
            let Some(before) = plan.position(&need.text) else {
                edges.push(model::edges::to_unknown(&need.text, &tasks[at].item, task.document.place(need.line)));
                continue;
            };
            let waves = plan.waves[before].as_ref().zip(plan.waves[at].as_ref());
            edges.push(Edge {
                before: tasks[before].item.key.clone(),
                after: key.clone(),
                kind: EdgeKind::Stated,
                reason: reason(task, &plan.tasks[before]),
                place: task.document.place(need.line),
                out_of_order: waves.is_some_and(|(before, after)| before.rank > after.rank),
            });
        }
        let cite = |(row, line)| Citation { row, column: key.clone(), place: task.document.place(line) };
        citations.extend(mentions(task).into_iter().map(cite));
    }
    let items = baseline::read(context, &plan, &citations.iter().map(|citation| &*citation.row).collect());
    let known: HashSet<&str> = items.iter().map(|item| &*item.key).collect();
    citations.retain(|citation| known.contains(&*citation.row));
    Model { items, tasks, edges, citations, ..Model::default() }
}

pub fn criteria_by_tasks(model: &Model) -> Matrix {
    let title = Message::new("taskplan.matrix.criteria");
    views::matrix(model, title, MatrixKind::Coverage, &[ItemKind::Criterion], ItemKind::Task)
}

fn shared_task(plan: &Plan, at: usize, task: &Task) -> model::Task {
    let mut item = Item::new(ItemKind::Task, &task.id, safe::one_line(&words::plain(task.title())), task.place());
    if plan.position(&task.id) != Some(at) {
        item.key = format!("{}#{at}", task.id);
    }
    item.group = plan.waves[at].as_ref().map(|wave| format!("wave {}", wave.name));
    let file = |path: &str, action, line| FileUse { path: path.to_owned(), action, optional: false, line };
    let planned = task.files.iter().map(|it| file(&it.path, it.action.unwrap_or(FileAction::Modify), it.line));
    let only_read = task.read_first.iter().filter(|entry| task.files.iter().all(|it| it.path != entry.text));
    let verification = task.commands().chain(task.criteria.iter().map(|criterion| &*criterion.text));
    model::Task {
        files: planned.chain(only_read.map(|entry| file(&entry.text, FileAction::Read, entry.line))).collect(),
        verification: verification.map(safe::one_line).collect(),
        ..model::Task::new(item)
    }
}

fn reason(task: &Task, before: &Task) -> Message {
    let uses =
        |path: &str| task.files.iter().any(|it| it.path == path) || task.read_first.iter().any(|it| it.text == path);
    let message = match before.written().find(|file| uses(&file.path)) {
        Some(file) => message!("taskplan.edge.file", path = &file.path),
        None => Message::new("taskplan.edge.stated"),
    };
    message.with("task", &task.id).with("before", &before.id)
}

/// A damaged task still cites what its text names, so that one bad comma uncovers no requirement.
fn mentions(task: &Task) -> Vec<(String, usize)> {
    let raw = task.document.lines(task.place().lines).map(|line| (line.number, line.text));
    let texts: Vec<(usize, &str)> = if task.damage.is_some() { raw.collect() } else { task.json.texts().collect() };
    let named = task.json.get("requirement_refs").texts().map(|(line, id)| (id.to_owned(), line));
    named
        .chain(texts.into_iter().flat_map(|(line, text)| wording::ids(text).into_iter().map(move |id| (id, line))))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::super::testing::clean;
    use crate::text::Language;

    #[test]
    fn an_edge_names_the_file_behind_it() {
        let model = clean().context().model();
        let reasons: Vec<String> = model.edges.iter().map(|edge| edge.reason.say(Language::En)).collect();
        assert_eq!(reasons, ["TASK-002 uses src/tags.py, which TASK-001 writes"]);
        assert_eq!(model.tasks[1].item.group.as_deref(), Some("wave 2"));
        assert_eq!(model.tasks[1].verification.lines()[0], "pytest tests/test_api.py");
    }
}
