//! Chunked plans: a folder with an overview and one numbered file a task, under conventions that plans share.

mod checklist;
mod discover;
mod id;
mod model;
mod native;
mod questions;
mod read;
mod renames;
mod repairs;
mod rules;

use crate::{
    engine::{Abilities, Context, Format, NativeInput, Phase, Project, Repair, Topic, Unit},
    model::{Matrix, Model},
    read::progress,
    result,
    review::{Finding, Stage},
    text::{Document, FilePath, Message},
};

pub struct Chunks;

impl Format for Chunks {
    fn name(&self) -> &'static str {
        "chunks"
    }

    fn root_markers(&self) -> &'static [&'static str] {
        &[discover::PLANS]
    }

    fn abilities(&self) -> Abilities {
        Abilities { result: Some(&result::STAGE), ..Abilities::USUAL }
    }

    fn topics(&self, project: &dyn Project) -> Vec<Topic> {
        discover::topics(project)
    }

    fn recognise(&self, project: &dyn Project, path: &FilePath, stage: Option<Stage>) -> Option<Topic> {
        stage.is_none_or(|stage| stage >= Stage::Plan).then(|| discover::recognise(project, path))?
    }

    /// The conventions belong to no one plan, so they stand where a spec would.
    fn upstream(&self, project: &dyn Project, _topic: &Topic, unit: &Unit) -> Vec<(Stage, FilePath)> {
        discover::conventions(project, &unit.path.folder()).map(|path| (Stage::Spec, path)).into_iter().collect()
    }

    fn checklist(&self, stage: Stage) -> &'static [Phase] {
        if stage == Stage::Plan { checklist::PHASES } else { &[] }
    }

    fn read(&self, context: &Context) -> Model {
        model::read(context)
    }

    fn matrices(&self, context: &Context) -> Vec<Matrix> {
        model::matrices(context)
    }

    fn without_progress(&self, _context: &Context, document: &Document) -> Option<Document> {
        progress::from_markdown(document)
    }

    fn native(&self, input: &NativeInput) -> Option<String> {
        Some(native::report(input))
    }

    fn escalation(&self, round: u32, findings: &[Finding]) -> Option<Message> {
        native::escalation(round, findings)
    }

    fn repairs(&self, context: &Context, finding: &Finding) -> Vec<Repair> {
        repairs::of(context, finding)
    }
}
