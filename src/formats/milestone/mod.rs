//! Milestone plans: slices of tagged tasks under `.nubos-pilot/milestones`, each with its acceptance test.

mod checklist;
mod discover;
mod evidence;
mod mirror;
mod model;
mod native;
mod notes;
mod plan;
mod roadmap;
mod rules;
mod shell;
mod slice;
mod tags;
#[cfg(test)]
mod testing;

use crate::{
    engine::{Abilities, Context, Format, NativeInput, Phase, Project, Topic, Unit, views},
    model::{Graph, Matrix, Model},
    result,
    review::{Finding, Stage},
    text::{FilePath, Message},
};

pub struct Milestones;

impl Format for Milestones {
    fn name(&self) -> &'static str {
        "milestone"
    }

    fn root_markers(&self) -> &'static [&'static str] {
        &[discover::HOME]
    }

    fn abilities(&self) -> Abilities {
        Abilities { result: Some(&result::STAGE), ..Abilities::USUAL }
    }

    fn topics(&self, project: &dyn Project) -> Vec<Topic> {
        discover::topics(project)
    }

    fn recognise(&self, project: &dyn Project, path: &FilePath, _stage: Option<Stage>) -> Option<Topic> {
        discover::recognise(project, path)
    }

    fn upstream(&self, project: &dyn Project, _topic: &Topic, unit: &Unit) -> Vec<(Stage, FilePath)> {
        discover::upstream(project, unit).into_iter().map(|path| (Stage::Spec, path)).collect()
    }

    fn checklist(&self, stage: Stage) -> &'static [Phase] {
        if stage == Stage::Plan { checklist::PHASES } else { &[] }
    }

    fn read(&self, context: &Context) -> Model {
        model::read(context)
    }

    fn graphs(&self, context: &Context) -> Vec<Graph> {
        vec![Graph { title: Message::new("milestone.graph"), ..views::task_graph(&context.model()) }]
    }

    fn matrices(&self, context: &Context) -> Vec<Matrix> {
        let own = [model::goals_by_tasks(context), model::uat_by_tasks(context), model::decisions_by_tasks(context)];
        let mut matrices: Vec<Matrix> = own.into_iter().chain([views::tasks_by_files(&context.model())]).collect();
        matrices.sort_by_key(|matrix| matrix.rows.is_empty());
        matrices
    }

    fn native(&self, input: &NativeInput) -> Option<String> {
        Some(native::verdict(input))
    }

    fn escalation(&self, round: u32, findings: &[Finding]) -> Option<Message> {
        native::escalation(round, findings)
    }
}
