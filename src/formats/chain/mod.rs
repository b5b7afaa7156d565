//! The chain: an intent, a spec and a plan in Markdown, each with its review in its frontmatter.

mod checklists;
mod discover;
mod read;
mod rules;

use super::{Context, Format, Phase, Project, Storage, Topic, Unit, common};
use crate::{review::Stage, text::FilePath, trace::Model};

pub struct Chain;

impl Format for Chain {
    fn name(&self) -> &'static str {
        "chain"
    }

    fn root_markers(&self) -> &'static [&'static str] {
        &["docs/superpowers"]
    }

    fn storage(&self) -> Storage {
        Storage::Frontmatter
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

    fn phases(&self, stage: Stage) -> &'static [Phase] {
        match stage {
            Stage::Intent => checklists::INTENT,
            Stage::Spec => checklists::SPEC,
            Stage::Plan => checklists::PLAN,
            Stage::Result => common::result::PHASES,
        }
    }

    fn read(&self, context: &Context) -> Model {
        read::model(context)
    }
}
