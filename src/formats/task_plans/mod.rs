//! JSON task plans: a `plan.json` and one JSON file a task, as maestro writes them.

mod baseline;
mod checklist;
mod discover;
mod evidence;
mod model;
mod native;
mod page;
mod plan;
mod rules;
mod task;
#[cfg(test)]
mod testing;
mod wording;

use crate::{
    engine::{Abilities, Context, Format, NativeInput, Page, Phase, Project, Topic, Unit, views},
    model::{Matrix, Model},
    read::progress,
    result,
    review::{Finding, Stage},
    text::{Document, FilePath, Message},
};

/// What an executor writes into a task as it goes.
const PROGRESS_FIELDS: [&str; 5] = ["status", "started_at", "updated_at", "completed_at", "actual_duration"];

pub struct TaskPlans;

impl Format for TaskPlans {
    fn name(&self) -> &'static str {
        "task-plans"
    }

    fn root_markers(&self) -> &'static [&'static str] {
        &[discover::WORKFLOW]
    }

    fn abilities(&self) -> Abilities {
        Abilities {
            result: Some(&result::STAGE),
            tolerates_unreadable: true,
            subproject_depth: discover::SUBPROJECT_DEPTH,
            ..Abilities::USUAL
        }
    }

    fn topics(&self, project: &dyn Project) -> Vec<Topic> {
        discover::topics(project)
    }

    fn recognise(&self, project: &dyn Project, path: &FilePath, _stage: Option<Stage>) -> Option<Topic> {
        discover::recognise(project, path)
    }

    fn upstream(&self, project: &dyn Project, _topic: &Topic, unit: &Unit) -> Vec<(Stage, FilePath)> {
        discover::roadmap(project, &unit.path).map(|path| (Stage::Spec, path)).into_iter().collect()
    }

    fn checklist(&self, stage: Stage) -> &'static [Phase] {
        if stage == Stage::Plan { checklist::PHASES } else { &[] }
    }

    fn read(&self, context: &Context) -> Model {
        model::read(context)
    }

    fn matrices(&self, context: &Context) -> Vec<Matrix> {
        let model = context.model();
        let criteria = Some(model::criteria_by_tasks(&model)).filter(|matrix| !matrix.rows.is_empty());
        let all = [views::requirements_by_tasks(&model)].into_iter().chain(criteria);
        let mut matrices: Vec<Matrix> = all.chain([views::tasks_by_files(&model)]).collect();
        matrices.sort_by_key(|matrix| matrix.rows.is_empty());
        matrices
    }

    fn without_progress(&self, _context: &Context, document: &Document) -> Option<Document> {
        match document.path.is_markdown() {
            true => progress::from_markdown(document),
            false => progress::from_json(document, &PROGRESS_FIELDS),
        }
    }

    fn page(&self, _context: &Context, document: &Document) -> Option<Page> {
        page::of(document)
    }

    fn native(&self, input: &NativeInput) -> Option<String> {
        Some(native::report(input))
    }

    fn escalation(&self, round: u32, findings: &[Finding]) -> Option<Message> {
        native::escalation(round, findings)
    }
}
