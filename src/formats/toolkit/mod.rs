//! What Kiro, Spec Kit and OpenSpec share: a folder for each topic, a design beside the spec, and a list of tasks.

pub mod checks;
mod citations;
mod design;
pub mod folders;
mod order;
mod paths;
mod rules;
mod tasks;

use std::sync::Arc;

pub use self::tasks::TaskList;
use super::{
    Context,
    chain::read::{intent, make_keys_unique},
    common::{edges, views},
};
use crate::{
    review::Stage,
    text::{Document, Message},
    trace::{Graph, Item, ItemKind, Matrix, MatrixKind, Model},
};

/// The spec stage's files: those that state requirements, and the design.
pub fn spec_documents(context: &Context) -> (Vec<Arc<Document>>, Option<Arc<Document>>) {
    let is_design =
        |it: &Arc<Document>| ["design", "plan"].iter().any(|name| it.path.stem().eq_ignore_ascii_case(name));
    let (mut designs, specs): (Vec<_>, _) = context.documents_of(Stage::Spec).into_iter().partition(is_design);
    (specs, designs.pop())
}

/// The plan as it is written, groups included.
pub fn task_list(context: &Context) -> Arc<TaskList> {
    context.cached(|context| TaskList::read(context.main()))
}

/// Adds the design or the tasks, as the stage has it, to what a format read from its proposal and its spec.
pub fn complete(context: &Context, mut model: Model) -> Model {
    make_keys_unique(&mut model.items);
    match context.unit.subject {
        Stage::Intent => {}
        Stage::Spec => {
            model.items.extend(context.inputs.request.iter().flat_map(|request| intent::requested(request)));
            spec_documents(context).1.iter().for_each(|document| design::add(document, &mut model));
        }
        Stage::Plan | Stage::Result => {
            let (plan, list) = (context.main(), task_list(context));
            model.tasks = list.tasks(plan, &*context.project);
            model.edges = order::stated(plan, &list, &model.tasks);
            model.edges.extend(edges::from_files(&model.tasks));
            model.citations.extend(citations::of_plan(plan, &list, &model.items));
        }
    }
    model
}

pub fn graphs(context: &Context) -> Vec<Graph> {
    let model = context.model();
    match context.unit.subject {
        Stage::Intent => views::graphs(context),
        Stage::Spec => vec![design::graph(&model)],
        Stage::Plan | Stage::Result => {
            let tasks: Vec<Item> = model.tasks.iter().map(|task| task.item.clone()).collect();
            let listed = order::listed(&task_list(context), &model.tasks);
            vec![Graph::new(Message::new("graph.tasks"), tasks, model.edges.iter().chain(&listed))]
        }
    }
}

pub fn matrices(context: &Context) -> Vec<Matrix> {
    let (model, mut matrices) = (context.model(), views::matrices(context));
    if context.unit.stage == Stage::Spec {
        let title = Message::new("matrix.requirements-design");
        matrices.retain(|matrix| !matrix.rows.is_empty());
        matrices.push(views::matrix(
            &model,
            title,
            MatrixKind::Relation,
            &[ItemKind::Requirement],
            ItemKind::Component,
        ));
    }
    matrices
}
