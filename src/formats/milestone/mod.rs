//! Milestone plans: slices of tagged tasks under `.nubos-pilot/milestones`, each with its acceptance test.

mod checklist;
mod discover;
mod evidence;
mod mirror;
mod model;
mod native;
pub mod notes;
mod plan;
pub mod roadmap;
mod rules;
mod shell;
pub mod slice;
pub mod tags;
#[cfg(test)]
mod testing;

use crate::{
    engine::{Abilities, Context, Format, NativeInput, Phase, Project, Topic, Unit, views},
    model::{Graph, Matrix, Model},
    read::progress,
    result,
    review::{Finding, Stage},
    text::{Document, FilePath, Lines, Message},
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

    fn without_progress(&self, _context: &Context, document: &Document) -> Option<Document> {
        if !document.path.is_markdown() {
            return progress::from_yaml(document, document.body());
        }
        // A comment may stand before a slice plan's frontmatter.
        let mut rules = (1..=document.line_count()).filter(|&line| document.line(line) == "---");
        let frontmatter = rules.next().zip(rules.next()).filter(|_| document.path.ends_with("PLAN.md"));
        match frontmatter {
            Some((first, last)) => progress::from_yaml(document, Lines::new(first, last)),
            None => progress::from_markdown(document),
        }
    }

    fn native(&self, input: &NativeInput) -> Option<String> {
        Some(native::verdict(input))
    }

    fn escalation(&self, round: u32, findings: &[Finding]) -> Option<Message> {
        native::escalation(round, findings)
    }
}
