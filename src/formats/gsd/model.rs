//! A phase in the model that all formats share, and its matrices.

use std::ops::Range;

use foldhash::HashSet;

use super::{
    discover,
    plan::{self, Plan},
    roadmap::Brief,
};
use crate::{
    engine::{Context, views},
    formats::milestone::slice,
    model::{Citation, Edge, EdgeKind, FileAction, FileUse, Item, ItemKind, Matrix, MatrixKind, Model, Task, edges},
    read::{identifiers, items, paths, tasks},
    text::{Lines, Message, safe},
};

pub fn read(context: &Context) -> Model {
    let (plans, brief) = (Plan::all(context), Brief::of(&*context.project, &context.unit.path.folder()));
    let mut model = Model { items: brief.items().cloned().collect(), ..Model::default() };
    let mut ranges = Vec::new();
    for (plan, position) in plans.iter().zip(1..) {
        let start = model.tasks.len();
        model.tasks.extend(tasks_of(context, plan, position));
        model.citations.extend(citations(plan, &model.tasks[start..], &model.items));
        ranges.push(start..model.tasks.len());
    }
    model.edges = order(context, &plans, &ranges, &model.tasks);
    model
}

/// Task 2 of plan `05-01` is `P1.T2`.
fn tasks_of(context: &Context, plan: &Plan, position: usize) -> Vec<Task> {
    let tagged = plan.tagged.tasks.iter().map(|task| tagged_task(context, plan, task));
    let mut found: Vec<Task> =
        if plan.tagged.tasks.is_empty() { tasks::read(&plan.tagged.source.document) } else { tagged.collect() };
    let own = plan::numbers(&plan.id).filter(|(phase, _)| phase.is_some());
    let own = own.map_or(position.to_string(), |(_, number)| number.to_owned());
    let group = plan.wave.map_or(plan.id.clone(), |wave| format!("{}, wave {wave}", plan.id));
    for (Task { item, .. }, number) in found.iter_mut().zip(1..) {
        (item.label, item.key) = (format!("P{own}.T{number}"), format!("{}-T{number}", plan.id));
        (item.long_id, item.group) = (Some(item.key.clone()), Some(group.clone()));
    }
    found
}

fn tagged_task(context: &Context, plan: &Plan, task: &slice::Task) -> Task {
    let source = &plan.tagged.source;
    let described = || Some(safe::one_line(source.body(&source.first("what-built", &task.tag.body)?)));
    let name = if task.name.is_empty() { described().unwrap_or_default() } else { task.name.clone() };
    let title = items::title(tasks::task_heading(&name).map_or(&name, |counter| counter.title));
    let written = task.files.iter().filter(|(path, _)| paths::is_path(path)).map(|(path, line)| {
        // GSD does not say which files are new.
        let action = if context.project.exists(path) { FileAction::Modify } else { FileAction::Create };
        FileUse { path: path.clone(), action, optional: is_checkpoint(task), line: *line }
    });
    let by_hand = ["how-to-verify", "behavior"].into_iter().filter_map(|name| source.first(name, &task.tag.body));
    let promised = by_hand.flat_map(|tag| source.entries(&tag.body)).chain(plan.tagged.promises(task));
    Task {
        files: written.collect(),
        verification: task.verify_lines().map(|(_, line)| line.to_owned()).chain(promised.map(|it| it.text)).collect(),
        ..Task::new(Item::new(ItemKind::Task, "", title, source.place(&task.tag)))
    }
}

/// A person does it.
pub fn is_checkpoint(task: &slice::Task) -> bool {
    task.tag.attribute("type").is_some_and(|kind| kind.starts_with("checkpoint") || kind == "manual")
}

/// What a plan claims as a whole, and none of its tasks does, is the work of them all.
fn citations(plan: &Plan, tasks: &[Task], items: &[Item]) -> Vec<Citation> {
    let (document, source) = (plan.document(), &plan.tagged.source);
    let known: HashSet<&str> = items.iter().map(|item| &*item.key).collect();
    let mentions = |lines: Lines| {
        let all =
            document.lines(lines).flat_map(|line| identifiers::mentioned(line.text).map(move |id| (id, line.number)));
        all.filter(|(id, _)| known.contains(&**id))
    };
    let mut found = Vec::new();
    for Task { item, .. } in tasks {
        found.extend(mentions(item.place.lines).map(|(id, line)| (id, item, line)));
    }
    let mut cited: HashSet<String> = found.iter().map(|(id, ..)| id.clone()).collect();
    let summaries = ["objective", "success_criteria"].into_iter().filter_map(|name| source.first(name, &source.all()));
    let claims = plan.block("must_haves").into_iter().chain(summaries.map(|tag| source.lines(&tag.whole)));
    for (id, line) in plan.requirements.iter().cloned().chain(claims.flat_map(mentions)) {
        if known.contains(&*id) && cited.insert(id.clone()) {
            found.extend(tasks.iter().map(|task| (id.clone(), &task.item, line)));
        }
    }
    let cite = found.into_iter().map(|(row, task, line)| Citation {
        row,
        column: task.key.clone(),
        place: document.place(line),
    });
    cite.collect()
}

pub enum Needed {
    /// By its position among the phase's plans.
    Own(usize),
    OtherPhase,
    Unknown,
}

pub fn needed(context: &Context, plans: &[Plan], name: &str) -> Needed {
    let folder = context.unit.path.folder();
    let numbers = plan::numbers(name);
    let is_here = numbers.is_some_and(|(phase, _)| phase.is_none() || phase == discover::number(folder.name()));
    let number_of = |id| plan::numbers(id).map(|(_, number)| number);
    if let Some(at) = plans.iter().position(|it| it.id == name || is_here && number_of(&it.id) == number_of(name)) {
        return Needed::Own(at);
    }
    // Words, and a number that no plan here has, may name a whole phase. An earlier milestone may have been deleted.
    let Some((Some(phase), _)) = numbers else { return Needed::OtherPhase };
    let all = discover::topics(&*context.project);
    let mut same_phase = all.iter().filter(|(folder, _)| discover::phase_number(folder) == Some(phase)).peekable();
    let is_gone = same_phase.peek().is_none();
    let is_there = same_phase.flat_map(|(_, topic)| topic.files()).any(|path| plan::numbers(path.name()) == numbers);
    if !is_here && (is_gone || is_there) { Needed::OtherPhase } else { Needed::Unknown }
}

/// A plan's tasks run one after another, and its first waits for the last of each plan that it depends on.
fn order(context: &Context, plans: &[Plan], ranges: &[Range<usize>], tasks: &[Task]) -> Vec<Edge> {
    let mut found = Vec::new();
    for (plan, own) in plans.iter().zip(ranges).filter(|(_, own)| !own.is_empty()) {
        for (name, line) in &plan.needs {
            match needed(context, plans, name) {
                Needed::Own(at) if !ranges[at].is_empty() => {
                    let edge = edges::stated(tasks, ranges[at].end - 1, own.start, *line);
                    let out_of_order = plans[at].wave.zip(plan.wave).is_some_and(|(other, own)| other > own);
                    found.push(Edge { out_of_order, ..edge });
                }
                Needed::Unknown => {
                    found.push(edges::to_unknown(name, &tasks[own.start].item, plan.document().place(*line)))
                }
                Needed::Own(_) | Needed::OtherPhase => {}
            }
        }
        found.extend(own.clone().skip(1).map(|at| Edge { kind: EdgeKind::Stated, ..edges::listed(tasks, at - 1, at) }));
    }
    found
}

fn by_tasks(context: &Context, title: &'static str, rows: &[ItemKind]) -> Matrix {
    views::matrix(&context.model(), Message::new(title), MatrixKind::Coverage, rows, ItemKind::Task)
}

pub fn goals_by_tasks(context: &Context) -> Matrix {
    by_tasks(context, "gsd.matrix.goals", &[ItemKind::Requirement, ItemKind::Criterion])
}

pub fn decisions_by_tasks(context: &Context) -> Matrix {
    by_tasks(context, "milestone.matrix.decisions", &[ItemKind::Decision])
}

pub fn truths_by_tasks(context: &Context) -> Matrix {
    let mut rows = Vec::new();
    for plan in Plan::all(context).iter() {
        for (text, line) in &plan.truths {
            let item = items::by_position(ItemKind::Criterion, "M", rows.len(), text, plan.document().place(*line));
            rows.push(Item { group: Some(plan.id.clone()), ..item });
        }
    }
    items::make_keys_unique(&mut rows);
    Matrix { rows, ..by_tasks(context, "gsd.matrix.truths", &[]) }
}
