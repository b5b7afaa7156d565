//! A milestone in the model that all formats share, and its matrices.

use foldhash::{HashMap, HashSet};

use super::{
    plan::{Milestone, Placed},
    slice::{self, SlicePlan, TaskId},
    tags::Span,
};
use crate::{
    engine::Context,
    model::{Citation, Edge, EdgeKind, FileAction, FileUse, Item, ItemKind, Matrix, MatrixKind, Model, Task},
    read::identifiers,
    text::{Message, Place},
};

pub fn read(context: &Context) -> Model {
    let milestone = Milestone::of(context);
    let tasks: Vec<Task> =
        milestone.tasks().enumerate().map(|(at, it)| shared_task(context, &milestone, at, it)).collect();
    let mut edges = Vec::new();
    for (Placed { slice, plan, task }, shared) in milestone.tasks().zip(&tasks) {
        let place = plan.source.at(task.tag.whole.start);
        for need in &task.needs {
            let Some(&(before, number)) = milestone.by_id.get(need) else {
                edges.push(crate::model::edges::to_unknown(need, &shared.item, place.clone()));
                continue;
            };
            let before = &tasks[before].item;
            edges.push(Edge {
                before: before.key.clone(),
                after: shared.item.key.clone(),
                kind: EdgeKind::Stated,
                reason: message!("milestone.edge", after = &shared.item.label, before = &before.label),
                place: place.clone(),
                out_of_order: number >= slice.number,
            });
        }
    }
    let citations = citations(&milestone, &tasks);
    let items =
        goals(&milestone).chain(uat_criteria(&milestone)).chain(&milestone.discussion.decisions).cloned().collect();
    Model { items, tasks, edges, citations, ..Model::default() }
}

fn goals(milestone: &Milestone) -> impl Iterator<Item = &Item> {
    milestone.goals.criteria.iter().chain(&milestone.goals.requirements)
}

fn uat_criteria(milestone: &Milestone) -> impl Iterator<Item = &Item> {
    milestone.slices.iter().flat_map(|slice| &slice.uat).flat_map(|uat| &uat.criteria).map(|criterion| &criterion.item)
}

fn shared_task(context: &Context, milestone: &Milestone, at: usize, Placed { slice, plan, task }: Placed) -> Task {
    let label = TaskId::read(&task.id).map_or_else(|| task.id.clone(), |id| format!("S{}.T{}", id.slice, id.task));
    let is_first = milestone.by_id.get(&task.id).is_some_and(|&(first, _)| first == at);
    let key = if is_first { task.id.clone() } else { format!("{}#{at}", task.id) };
    let item = Item::new(ItemKind::Task, label, &task.name, plan.source.place(&task.tag)).keyed(key);
    let written = task.files.iter().map(|(path, line)| {
        let is_there = path.contains('*') || milestone.exists(context, path);
        (path.clone(), *line, if is_there { FileAction::Modify } else { FileAction::Create })
    });
    let read = plan.source.first("read_first", &task.tag.body).map(|block| slice::paths(&plan.source, &block.body));
    let read = read
        .into_iter()
        .flatten()
        .map(|(path, line)| (slice::Cited::read(&path).path.to_owned(), line, FileAction::Read));
    let read = read.filter(|(path, ..)| task.files.iter().all(|(own, _)| own != path));
    let promises = plan.promises(task).into_iter().map(|entry| entry.text);
    Task {
        files: written
            .chain(read)
            .map(|(path, line, action)| FileUse { path, action, optional: false, line })
            .collect(),
        verification: task.verify_lines().map(|(_, line)| line.to_owned()).chain(promises).collect(),
        ..Task::new(Item { group: Some(slice.id.clone()), long_id: Some(task.id.clone()), ..item })
    }
}

fn mentions(plan: &SlicePlan, span: &Span) -> Vec<(String, Place)> {
    let lines = plan.source.filled_lines(span);
    lines.flat_map(|(at, line)| identifiers::mentioned(line).map(move |id| (id, plan.source.at(at)))).collect()
}

fn citations(milestone: &Milestone, tasks: &[Task]) -> Vec<Citation> {
    let goal_ids: HashSet<&str> = goals(milestone).map(|item| &*item.key).collect();
    let decisions: HashSet<&str> = milestone.discussion.decisions.iter().map(|item| &*item.key).collect();
    let (mut citations, mut rest) = (Vec::new(), tasks);
    for (slice, plan) in milestone.plans() {
        let (own, later) = rest.split_at(plan.tasks.len());
        rest = later;
        let uat: HashMap<&str, &str> =
            slice.uat.iter().flat_map(|uat| &uat.criteria).map(|it| (&*it.id, &*it.item.key)).collect();
        let mut cited = HashSet::default();
        for (task, shared) in plan.tasks.iter().zip(own) {
            for (id, place) in mentions(plan, &task.tag.whole) {
                let row = goal_ids.get(&*id).or(decisions.get(&*id)).or(uat.get(&*id));
                citations.extend(row.map(|row| Citation {
                    row: row.to_string(),
                    column: shared.item.key.clone(),
                    place,
                }));
                cited.insert(id);
            }
        }
        // What the slice claims as a whole, and none of its tasks does, is the work of them all.
        let claims = plan
            .source
            .tags("success_criteria", &plan.source.all())
            .into_iter()
            .flat_map(|it| mentions(plan, &it.body));
        let frontmatter = plan.source.at(plan.source.text.find("requirements:").unwrap_or(0));
        for (id, place) in claims.chain(plan.requirements.iter().map(|id| (id.clone(), frontmatter.clone()))) {
            if goal_ids.contains(&*id) && cited.insert(id.clone()) {
                citations.extend(own.iter().map(|it| Citation {
                    row: id.clone(),
                    column: it.item.key.clone(),
                    place: place.clone(),
                }));
            }
        }
    }
    citations
}

fn by_tasks<'a>(context: &Context, title: &'static str, rows: impl Iterator<Item = &'a Item>) -> Matrix {
    let model = context.model();
    let (rows, columns) = (rows.cloned().collect(), model.of_kinds(&[ItemKind::Task]));
    Matrix { title: Message::new(title), kind: MatrixKind::Coverage, rows, columns, citations: model.citations.clone() }
}

pub fn goals_by_tasks(context: &Context) -> Matrix {
    by_tasks(context, "milestone.matrix.goals", goals(&Milestone::of(context)))
}

pub fn uat_by_tasks(context: &Context) -> Matrix {
    by_tasks(context, "milestone.matrix.uat", uat_criteria(&Milestone::of(context)))
}

pub fn decisions_by_tasks(context: &Context) -> Matrix {
    by_tasks(context, "milestone.matrix.decisions", Milestone::of(context).discussion.decisions.iter())
}

#[cfg(test)]
mod tests {
    use super::super::testing::clean;

    #[test]
    fn tasks_stand_in_slices_and_cite_what_they_serve() {
        let model = clean().context().model();
        let tasks: Vec<_> =
            model.tasks.iter().map(|task| (task.item.name(), task.item.group.as_deref().unwrap())).collect();
        assert_eq!(tasks, [("S1.T1 Store tags".to_owned(), "S001"), ("S2.T1 List notes by tag".to_owned(), "S002")]);
        assert_eq!((&*model.edges[0].before, model.edges[0].out_of_order), ("M001-S001-T0001", false));
        let rows: Vec<&str> = model.citations.iter().map(|citation| &*citation.row).collect();
        assert_eq!(rows, ["D-01", "S001/AC-1", "S001/AC-2", "SC-1", "REQ-01", "SC-2"]);
    }
}
