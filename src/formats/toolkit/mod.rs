//! What Kiro, Spec Kit and OpenSpec share: a folder for each topic, a design beside the spec, and a list of tasks.

pub mod checks;
mod citations;
mod design;
mod discover;
mod lists;
pub mod namesakes;
mod order;
mod paths;
mod rules;
mod tasks;
mod waves;

use std::sync::Arc;

use crate::{
    engine::{Abilities, Context, Format, Page, Phase, Project, Topic, views},
    model::{Graph, ItemKind, Matrix, MatrixKind, Model, edges},
    read::{items, progress},
    result,
    review::Stage,
    text::{Document, FilePath, Message},
};

pub use self::{
    citations::named_in,
    lists::{REQUIREMENT_WORDS, STORY_WORDS},
    tasks::{TaskList, boxed},
};

/// All that sets one toolkit apart from the others.
pub struct Toolkit {
    /// The static that this is, for its topics to point to.
    pub itself: &'static dyn Format,
    pub name: &'static str,
    pub root_markers: &'static [&'static str],
    /// The folders whose subfolders are topics, or archives of topics.
    pub homes: &'static [&'static str],
    /// Whether a path outside the root markers is in one of its topics.
    pub also_owns: fn(&FilePath) -> bool,
    /// The files of a folder's intent, spec and plan.
    pub documents: fn(&dyn Project, &FilePath) -> [Vec<FilePath>; 3],
    /// The checklists of its intent, spec and plan.
    pub phases: [&'static [Phase]; 3],
    /// Reads its intent and its spec.
    pub read: fn(&Context) -> Model,
    /// See [`Format::page`].
    pub page: fn(&Context, &Document) -> Option<Page>,
}

impl Format for Toolkit {
    fn name(&self) -> &'static str {
        self.name
    }

    fn root_markers(&self) -> &'static [&'static str] {
        self.root_markers
    }

    fn other_homes(&self) -> &'static [&'static str] {
        self.homes
    }

    fn owns(&self, path: &FilePath) -> bool {
        self.root_markers.iter().any(|folder| path.below(folder).is_some()) || (self.also_owns)(path)
    }

    fn topics(&self, project: &dyn Project) -> Vec<Topic> {
        self.find(project, &FilePath::default()).into_iter().map(|(_, topic)| topic).collect()
    }

    fn recognise(&self, project: &dyn Project, path: &FilePath, _stage: Option<Stage>) -> Option<Topic> {
        let found = self.find(project, &self.root_of(path)?);
        found.into_iter().find(|(folder, topic)| folder == path || topic.has(path)).map(|(_, topic)| topic)
    }

    fn folder_of(&self, project: &dyn Project, topic: &Topic) -> Option<FilePath> {
        let root = self.root_of(&topic.units.first()?.path)?;
        self.find(project, &root).into_iter().find(|(_, own)| own.name == topic.name).map(|(folder, _)| folder)
    }

    fn abilities(&self) -> Abilities {
        Abilities { result: Some(&result::STAGE), ..Abilities::USUAL }
    }

    fn checklist(&self, stage: Stage) -> &'static [Phase] {
        self.phases.get(stage as usize).copied().unwrap_or_default()
    }

    fn is_only_a_design(&self, context: &Context) -> bool {
        spec_documents(context).0.is_empty()
    }

    fn read(&self, context: &Context) -> Model {
        complete(context, (self.read)(context))
    }

    fn without_progress(&self, _context: &Context, document: &Document) -> Option<Document> {
        document.path.stem().eq_ignore_ascii_case("tasks").then(|| progress::from_markdown(document))?
    }

    fn page(&self, context: &Context, document: &Document) -> Option<Page> {
        (self.page)(context, document)
    }

    fn graphs(&self, context: &Context) -> Vec<Graph> {
        match context.unit.subject {
            Stage::Spec => vec![design::graph(&context.model())],
            _ => views::graphs(&context.model(), context.unit.subject),
        }
    }

    fn matrices(&self, context: &Context) -> Vec<Matrix> {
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
}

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
fn complete(context: &Context, mut model: Model) -> Model {
    items::make_keys_unique(&mut model.items);
    match context.unit.subject {
        Stage::Intent => {}
        Stage::Spec => {
            model.items.extend(context.inputs.request.iter().flat_map(|request| items::requested(request)));
            spec_documents(context).1.iter().for_each(|document| design::add(document, &mut model));
        }
        Stage::Plan | Stage::Result => {
            let (plan, list) = (context.main(), task_list(context));
            model.tasks = list.tasks(plan, &*context.project);
            model.edges = order::stated(plan, &list, &model.tasks);
            model.edges.extend(edges::from_files(&model.tasks));
            model.edges.extend(waves::order(plan, &model.tasks).unwrap_or_else(|| order::listed(&list, &model.tasks)));
            model.citations.extend(citations::of_plan(plan, &list, &model.items));
        }
    }
    model
}
