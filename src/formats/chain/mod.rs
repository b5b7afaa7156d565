//! The chain: an intent, a spec and a plan in Markdown, each with its review in its frontmatter.

mod checklists;
mod discover;
mod read;
mod rules;
mod shelves;

use crate::{
    engine::{Abilities, Context, Format, Phase, Project, Storage, Topic, Unit, views},
    model::{Graph, Model},
    result,
    review::Stage,
    text::FilePath,
};

pub struct Chain;

impl Format for Chain {
    fn name(&self) -> &'static str {
        "chain"
    }

    fn root_markers(&self) -> &'static [&'static str] {
        &["docs/superpowers"]
    }

    fn other_homes(&self) -> &'static [&'static str] {
        &shelves::MIXED
    }

    fn owns(&self, path: &FilePath) -> bool {
        self.root_markers().iter().chain(&shelves::MIXED).any(|folder| path.below(folder).is_some())
    }

    fn abilities(&self) -> Abilities {
        Abilities {
            storage: Storage::Frontmatter,
            result: Some(&result::STAGE),
            guard: Some(&rules::status::STATUS_GUARD),
            keeps_task_log: true,
            stops_at_block: true,
            counts_rounds: false,
            has_template: true,
            names_topic_by_path: true,
            ..Abilities::USUAL
        }
    }

    fn topics(&self, project: &dyn Project) -> Vec<Topic> {
        discover::topics(project)
    }

    fn recognise(&self, project: &dyn Project, path: &FilePath, stage: Option<Stage>) -> Option<Topic> {
        discover::recognise(project, path, stage)
    }

    fn complete(&self, project: &dyn Project, topic: Topic) -> Topic {
        discover::complete(project, topic)
    }

    fn upstream(&self, project: &dyn Project, _topic: &Topic, unit: &Unit) -> Vec<(Stage, FilePath)> {
        discover::upstream(project, unit.subject, &unit.path)
    }

    fn checklist(&self, stage: Stage) -> &'static [Phase] {
        match stage {
            Stage::Intent => checklists::INTENT,
            Stage::Spec => checklists::SPEC,
            Stage::Plan => checklists::PLAN,
            _ => &[],
        }
    }

    fn read(&self, context: &Context) -> Model {
        read::model(context)
    }

    fn graphs(&self, context: &Context) -> Vec<Graph> {
        views::graphs(&read::model_to_draw(context), context.unit.subject)
    }
}
