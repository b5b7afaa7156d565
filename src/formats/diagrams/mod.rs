//! Diagram specs: one Markdown file whose PlantUML diagrams, migration and criteria have to agree.

mod checklist;
mod discover;
mod matching;
mod model;
mod native;
mod questions;
mod read;
mod rules;

pub use checklist::{ACYCLIC, CHECKS, CLASSES, COMPONENTS, CONTAINERS, SEQUENCES};

use crate::{
    engine::{Context, Format, NativeInput, Phase, Project, Topic},
    model::{Graph, Matrix, Model},
    review::Stage,
    text::FilePath,
};

pub struct Diagrams;

impl Format for Diagrams {
    fn name(&self) -> &'static str {
        "diagrams"
    }

    fn root_markers(&self) -> &'static [&'static str] {
        &[discover::LIVE, discover::ARCHIVE]
    }

    fn topics(&self, project: &dyn Project) -> Vec<Topic> {
        discover::topics(project)
    }

    fn recognise(&self, project: &dyn Project, path: &FilePath, stage: Option<Stage>) -> Option<Topic> {
        stage.is_none_or(|stage| stage == Stage::Spec).then(|| discover::recognise(project, path))?
    }

    fn checklist(&self, stage: Stage) -> &'static [Phase] {
        if stage == Stage::Spec { checklist::PHASES } else { &[] }
    }

    fn read(&self, context: &Context) -> Model {
        model::read(context)
    }

    fn graphs(&self, context: &Context) -> Vec<Graph> {
        vec![model::graph(context.main(), &read::spec(context).graph, |_| true)]
    }

    fn matrices(&self, context: &Context) -> Vec<Matrix> {
        vec![model::criteria_by_sequences(context), model::components_by_nodes(context)]
    }

    fn native(&self, input: &NativeInput) -> Option<String> {
        Some(native::report(input))
    }
}
