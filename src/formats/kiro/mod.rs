//! Kiro: `.kiro/specs/NAME/` with `requirements.md`, `design.md` and `tasks.md`.

mod requirements;
mod rules;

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

pub struct Kiro;

static LAYOUT: Layout = Layout { format: &Kiro, homes: &[".kiro/specs"], documents };

fn documents(project: &dyn Project, folder: &FilePath) -> [Vec<FilePath>; 3] {
    let spec = folders::files(project, folder, &["requirements.md", "bugfix.md", "design.md"]);
    [Vec::new(), spec, folders::files(project, folder, &["tasks.md"])]
}

const CRITERIA: Check = Check::new("criteria", "Every requirement has a criterion", const { &[&rules::NO_CRITERIA] })
    .asking("Could a test show that each criterion has been met?", rules::weakest_criteria);

static SPEC: &[Phase] = &[
    checks::SPEC_STRUCTURE,
    checks::SPEC_COVERAGE,
    Phase::new("clarity", &[shared::VAGUE_WORDS, CRITERIA, shared::TERMS]),
    checks::CONSISTENCY,
];

impl Format for Kiro {
    fn name(&self) -> &'static str {
        "kiro"
    }

    fn root_markers(&self) -> &'static [&'static str] {
        &[".kiro/specs"]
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
            Stage::Plan => checks::PLAN,
            Stage::Result => common::result::PHASES,
        }
    }

    fn read(&self, context: &Context) -> Model {
        let items =
            toolkit::spec_documents(context).0.iter().flat_map(|document| requirements::read(document)).collect();
        toolkit::complete(context, Model { items, ..Model::default() })
    }

    fn graphs(&self, context: &Context) -> Vec<Graph> {
        toolkit::graphs(context)
    }

    fn matrices(&self, context: &Context) -> Vec<Matrix> {
        toolkit::matrices(context)
    }
}
