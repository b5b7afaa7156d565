//! GSD: the plans of one phase under `.planning`, whose tasks are tagged as a milestone's are.

mod checklist;
mod discover;
mod evidence;
mod model;
mod plan;
mod roadmap;
mod rules;

use crate::{
    engine::{Abilities, Context, Format, Phase, Project, Topic, Unit, views},
    model::{Matrix, Model},
    result,
    review::Stage,
    text::{Document, FilePath},
};

pub struct Gsd;

impl Format for Gsd {
    fn name(&self) -> &'static str {
        "gsd"
    }

    fn root_markers(&self) -> &'static [&'static str] {
        &discover::HOMES
    }

    fn owns(&self, path: &FilePath) -> bool {
        path.split('/').any(|part| part == discover::PLANNING)
    }

    fn abilities(&self) -> Abilities {
        Abilities { result: Some(&result::STAGE), ..Abilities::USUAL }
    }

    fn topics(&self, project: &dyn Project) -> Vec<Topic> {
        discover::topics(project).iter().map(|(_, topic)| topic.clone()).collect()
    }

    fn recognise(&self, project: &dyn Project, path: &FilePath, stage: Option<Stage>) -> Option<Topic> {
        stage.is_none_or(|stage| stage >= Stage::Plan).then(|| discover::recognise(project, path))?
    }

    fn folder_of(&self, _project: &dyn Project, topic: &Topic) -> Option<FilePath> {
        Some(topic.units.first()?.path.folder())
    }

    fn upstream(&self, project: &dyn Project, _topic: &Topic, unit: &Unit) -> Vec<(Stage, FilePath)> {
        roadmap::Brief::of(project, &unit.path.folder()).files.iter().map(|path| (Stage::Spec, path.clone())).collect()
    }

    fn checklist(&self, stage: Stage) -> &'static [Phase] {
        if stage == Stage::Plan { checklist::PHASES } else { &[] }
    }

    fn read(&self, context: &Context) -> Model {
        model::read(context)
    }

    fn matrices(&self, context: &Context) -> Vec<Matrix> {
        let own = [model::goals_by_tasks(context), model::decisions_by_tasks(context), model::truths_by_tasks(context)];
        own.into_iter().filter(|it| !it.rows.is_empty()).chain([views::tasks_by_files(&context.model())]).collect()
    }

    fn without_progress(&self, context: &Context, document: &Document) -> Option<Document> {
        match discover::is_plan(&document.path) {
            true => plan::without_progress(document),
            false => roadmap::without_progress(&*context.project, &context.unit.path.folder(), document),
        }
    }
}
