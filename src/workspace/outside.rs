//! Documents that lie in no project: an agent's plan, or a lone file.

use std::path::PathBuf;

use super::{Error, Selection, Workspace};
use crate::{
    engine::{Project, Topic},
    formats::agent_plan,
    review::Stage,
    store::{
        self, FileError,
        agent_plans::{AgentPlan, AgentPlans, Source},
        root,
    },
    text::{Document, FilePath, words},
};

pub(super) fn selection_of(plan: &AgentPlan) -> Selection {
    Selection::of(agent_plan::topic(&plan.name, plan.stage), Some(plan.stage))
}

/// Its first heading; empty if it has none.
pub fn title_of(document: &Document) -> String {
    document.headings().first().map(|heading| words::plain(&heading.title)).unwrap_or_default()
}

impl Workspace {
    /// Takes in a version of an agent's document, to be reviewed against this project.
    pub fn receive(&self, source: &Source, stage: Stage) -> Result<Selection, Error> {
        if !stage.is_document() {
            return Error::refused("a result belongs to a plan in the project; name that plan, or its topic");
        }
        let document = match source {
            Source::File(file) => store::read_document(file, file.display().to_string().into())?,
            Source::Text { text, .. } => Document::new("standard input".into(), text.clone()),
        };
        if document.text().trim().is_empty() {
            return Err(FileError::new(&document.path, "it is empty; write the document first").into());
        }
        Ok(selection_of(&AgentPlans::of(self.root()).receive(source, stage, &title_of(&document))?))
    }

    /// `None` for a topic of the project.
    pub fn agent_plan(&self, topic: &Topic) -> Option<AgentPlan> {
        (topic.format.name() == agent_plan::NAME).then(|| AgentPlans::of(self.root()).named(&topic.name))?
    }

    /// Where an agent's document, or its review, really is; `None` for a file of the project.
    pub fn outside_path(&self, path: &FilePath) -> Option<PathBuf> {
        path.below(agent_plan::FOLDER).map(|_| self.files.absolute(path))
    }

    /// Whether a save writes the topic's HTML report.
    pub fn writes_report_of(&self, topic: &Topic) -> bool {
        self.config.report && self.keeps_records_of(topic)
    }

    /// A task log and a report need a project to stand in.
    pub(super) fn keeps_records_of(&self, topic: &Topic) -> bool {
        let is_project = || self.files.exists(self.files.task_log()) || root::find(self.root()).is_some();
        topic.format.name() != agent_plan::NAME && is_project()
    }
}
