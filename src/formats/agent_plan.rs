//! A document that an agent hands over from outside the project, such as the plan of its plan mode.
//!
//! It is read and checked like the chain's documents. But a model reads the file too, so its review is never stored in
//! it. No project lists such topics, and so this format is not in [`super::FORMATS`].

use super::chain::Chain;
use crate::{
    engine::{Context, Format, Phase, Project, Topic, Unit},
    model::Model,
    review::Stage,
    text::FilePath,
};

pub const NAME: &str = "agent-plan";
/// The folder in which these documents and their reviews seem to stand. The store maps it to where they are.
pub const FOLDER: &str = ".specwalk/agent-plan";

struct AgentPlan;

pub fn topic(name: &str, stage: Stage) -> Topic {
    let units = vec![Unit::new(stage, format!("{FOLDER}/{name}.md").into())];
    Topic { format: &AgentPlan, name: name.to_owned(), units }
}

impl Format for AgentPlan {
    fn name(&self) -> &'static str {
        NAME
    }

    fn root_markers(&self) -> &'static [&'static str] {
        &[]
    }

    fn topics(&self, _project: &dyn Project) -> Vec<Topic> {
        Vec::new()
    }

    fn upstream(&self, project: &dyn Project, topic: &Topic, unit: &Unit) -> Vec<(Stage, FilePath)> {
        Chain.upstream(project, topic, unit)
    }

    fn checklist(&self, stage: Stage) -> &'static [Phase] {
        Chain.checklist(stage)
    }

    fn read(&self, context: &Context) -> Model {
        Chain.read(context)
    }
}
