//! Reads an intent, a spec or a plan, with the documents upstream of it, into the model.

mod citations;
mod dependencies;
pub mod ids;
pub mod intent;
mod siblings;
pub mod spec;
mod spec_links;
pub mod tasks;

use std::collections::HashMap;

use crate::{
    formats::Context,
    review::Stage,
    text::{Document, hash, safe, words},
    trace::{Item, ItemKind, Model},
};

pub fn model(context: &Context) -> Model {
    let subject = context.unit.subject;
    let mut model = Model::default();
    if let Some(document) = context.documents_of(Stage::Intent).first() {
        model.items = items_of(context, Stage::Intent, document, intent::items);
        if subject == Stage::Intent {
            model.edges = intent::edges(&model.items);
        }
    }
    if let Some(request) = context.inputs.request.as_ref().filter(|_| subject == Stage::Spec) {
        model.items.extend(intent::requested(request));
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

/// One line of plain text.
pub fn title(markdown: &str) -> String {
    safe::shorten(&safe::one_line(&words::plain(markdown)), 240)
}

/// For an item without an id: its label is its position, so its key comes from its words.
pub fn by_position(kind: ItemKind, prefix: &str, position: usize, text: &str, place: crate::text::Place) -> Item {
    let title = title(text);
    let key = format!("{}-{}", prefix.to_lowercase(), &hash::of(&title)[..8]);
    Item::new(kind, format!("{prefix}{}", position + 1), title, place).keyed(key)
}

/// Gives each later item of one key a key of its own.
pub fn make_keys_unique<'a>(items: impl IntoIterator<Item = &'a mut Item>) {
    let mut seen: HashMap<String, usize> = HashMap::new();
    for item in items {
        let times = seen.entry(item.key.clone()).or_default();
        *times += 1;
        if *times > 1 {
            item.key = format!("{}#{times}", item.key);
        }
    }
}
