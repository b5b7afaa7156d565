//! Spec Kit: `specs/NNN-name/` with `spec.md`, `plan.md` (which is a design) and `tasks.md`.

mod rules;
mod spec;

use super::{
    Check, Context, Format, Phase, Project, Topic,
    common::{self, rules as shared},
    toolkit::{
        self, checks,
        folders::{self, Layout},
    },
};
use crate::{
    review::Stage,
    text::FilePath,
    trace::{Graph, Matrix, Model},
};

pub struct SpecKit;

static LAYOUT: Layout = Layout { format: &SpecKit, homes: &["specs", ".specify/specs"], documents };

/// Many projects have a `specs` folder, so it takes the number to tell.
fn is_numbered(name: &str) -> bool {
    name.split_once('-').is_some_and(|(number, _)| number.len() >= 3 && number.bytes().all(|it| it.is_ascii_digit()))
}

fn documents(project: &dyn Project, folder: &FilePath) -> [Vec<FilePath>; 3] {
    if !is_numbered(folder.name()) && !project.exists(".specify") {
        return Default::default();
    }
    [&[][..], &["spec.md", "plan.md"], &["tasks.md"]].map(|names| folders::files(project, folder, names))
}

const CRITERIA: Check = Check { rules: &[&rules::NO_SCENARIO], ..shared::CRITERIA };

static SPEC: &[Phase] = &[
    checks::SPEC_STRUCTURE,
    checks::SPEC_COVERAGE,
    Phase::new("clarity", &[shared::VAGUE_WORDS, CRITERIA, shared::TERMS]),
    checks::CONSISTENCY,
];

const COVERED: Check =
    Check { rules: &[&rules::UNCOVERED, &shared::citations::UNKNOWN], ..shared::REQUIREMENTS_COVERED };

static PLAN: &[Phase] = &[
    checks::PLAN_STRUCTURE,
    Phase::new("coverage", &[COVERED, shared::TASKS_BOUND]),
    checks::DEPENDENCIES,
    checks::VERIFIABILITY,
    checks::CONSISTENCY,
];

impl Format for SpecKit {
    fn name(&self) -> &'static str {
        "speckit"
    }

    fn root_markers(&self) -> &'static [&'static str] {
        &[".specify"]
    }

    fn owns(&self, path: &FilePath) -> bool {
        let is_in_topic = path.below("specs").is_some_and(|rest| rest.split('/').rev().skip(1).any(is_numbered));
        is_in_topic || path.below(".specify").is_some()
    }

    fn topics(&self, project: &dyn Project) -> Vec<Topic> {
        LAYOUT.topics(project)
    }

    fn recognise(&self, project: &dyn Project, path: &FilePath, _stage: Option<Stage>) -> Option<Topic> {
        LAYOUT.recognise(project, path)
    }

    fn phases(&self, stage: Stage) -> &'static [Phase] {
        match stage {
            Stage::Intent => &[],
            Stage::Spec => SPEC,
            Stage::Plan => PLAN,
            Stage::Result => common::result::PHASES,
        }
    }

    fn read(&self, context: &Context) -> Model {
        let items = toolkit::spec_documents(context).0.iter().flat_map(|document| spec::read(document)).collect();
        toolkit::complete(context, Model { items, ..Model::default() })
    }

    fn graphs(&self, context: &Context) -> Vec<Graph> {
        toolkit::graphs(context)
    }

    fn matrices(&self, context: &Context) -> Vec<Matrix> {
        toolkit::matrices(context)
    }
}
