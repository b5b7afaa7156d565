//! Reads an intent, a spec or a plan, with the documents upstream of it, into the model.

mod citations;
mod dependencies;

pub mod intent;
mod paraphrase;
mod siblings;

mod spec_links;
mod stated_order;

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
    if let Some(document) = context.documents_of(Stage::Intent).first() {
        model.items = items_of(context, Stage::Intent, document, intent::items);
        if subject == Stage::Intent {
            model.edges = outcomes::edges(&model.items);
        }
    }
    if let Some(request) = context.inputs.request.as_ref().filter(|_| subject == Stage::Spec) {
        model.items.extend(items::requested(request));
    }
    let spec = context.documents_of(Stage::Spec).into_iter().next();
    let baseline = context.inputs.requirements.clone().filter(|_| subject == Stage::Plan);
    if let Some(document) = spec.as_ref().or(baseline.as_ref()) {
        model.items.extend(items_of(context, Stage::Spec, document, spec::items));
        model.citations = spec_links::outcome_citations(document, &model.items);
        if subject == Stage::Spec {
            spec_links::add_graph(document, &mut model);
        }
    }
    if subject == Stage::Plan {
        let plan = context.main();
        let targets = citations::Targets::new(&model.items, spec.as_deref().or(baseline.as_deref()));
        model.tasks = tasks::read(plan);
        model.edges = dependencies::read(plan, &model.tasks);
        let own: Vec<Item> = model.tasks.iter().map(|task| task.item.clone()).collect();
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

/// Every later stage of a topic has them too.
fn items_of(context: &Context, stage: Stage, document: &Document, read: fn(&Document) -> Vec<Item>) -> Vec<Item> {
    context.project.memo().keyed((stage, document.path.clone()), || read(document)).to_vec()
}
