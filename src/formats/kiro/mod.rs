//! Kiro: `.kiro/specs/NAME/` with `requirements.md`, `design.md` and `tasks.md`.

mod requirements;
mod rules;

use super::toolkit::{self, Toolkit, checks};
use crate::{
    engine::{Check, Context, Phase, Project},
    model::Model,
    read::folders,
    rules::checks as shared,
    text::FilePath,
};

pub static KIRO: Toolkit = Toolkit {
    itself: &KIRO,
    name: "kiro",
    root_markers: &[".kiro/specs"],
    homes: &[".kiro/specs"],
    also_owns: |_| false,
    documents,
    phases: [&[], SPEC, checks::PLAN],
    read,
    page: |_, _| None,
};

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

fn read(context: &Context) -> Model {
    let items = toolkit::spec_documents(context).0.iter().flat_map(|document| requirements::read(document)).collect();
    Model { items, ..Model::default() }
}
