//! Reads an intent, a spec or a plan, with the documents upstream of it, into the model.

mod citations;
mod dependencies;

pub mod intent;
mod names;
mod paraphrase;
mod siblings;

mod spec_links;
mod stated_order;

use std::sync::Arc;

use crate::{
    engine::Context,
    model::{Item, Model},
    read::{items, outcomes, spec, tasks},
    review::Stage,
    text::Document,
};

pub fn model(context: &Context) -> Model {
    let subject = context.unit.subject;
    let mut model = Model::default();
    let intent = context.documents_of(Stage::Intent).into_iter().next();
    if let Some(document) = &intent {
        model.items = items_of(context, Stage::Intent, document, intent::items);
    }
    let request = context.inputs.request.as_ref().filter(|_| subject == Stage::Spec);
    if let Some(request) = request {
        model.items.extend(items::requested(request));
    }
    let spec = context.documents_of(Stage::Spec).into_iter().next();
    let baseline = context.inputs.requirements.clone().filter(|_| subject == Stage::Plan);
    if let Some(document) = spec.as_ref().or(baseline.as_ref()) {
        model.items.extend(items_of(context, Stage::Spec, document, spec::items));
        let read = || spec_links::outcome_citations(document, &model.items);
        // Without a request, a spec and each of its plans have the same ones.
        let shared = || context.project.memo().about(&document.path).keyed(intent.map(|it| it.path.clone()), read);
        model.citations = if request.is_some() { read() } else { shared().to_vec() };
    }
    if subject == Stage::Plan {
        let plan = context.main();
        model.tasks = tasks::read(plan);
        dependencies::add(plan, &mut model);
        let targets = citations::Targets::new(&model.items, spec.as_deref().or(baseline.as_deref()));
        let own: Vec<&Item> = model.tasks.iter().map(|task| &task.item).collect();
        let mut cited = citations::read(plan, &own, &targets);
        let mut others = Vec::new();
        for sibling in spec.iter().flat_map(|spec| siblings::of(context, &spec.path)) {
            let (items, citations) = siblings::read(&sibling, &targets);
            others.extend(items);
            cited.extend(citations);
        }
        model.citations.extend(cited);
        model.items.extend(others);
    }
    model
}

/// The model with the edges of an intent or a spec. No rule goes by those, so they are read only to be drawn.
pub fn model_to_draw(context: &Context) -> Arc<Model> {
    let mut model = context.model();
    match context.unit.subject {
        Stage::Intent => Arc::make_mut(&mut model).edges = outcomes::edges(&model.items),
        Stage::Spec => spec_links::add_graph(context.main(), Arc::make_mut(&mut model)),
        Stage::Plan | Stage::Result => {}
    }
    model
}

/// Every later stage of a topic has them too.
fn items_of(context: &Context, stage: Stage, document: &Document, read: fn(&Document) -> Vec<Item>) -> Vec<Item> {
    context.project.memo().about(&document.path).keyed(stage, || read(document)).to_vec()
}
