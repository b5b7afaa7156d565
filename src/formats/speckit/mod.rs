//! Spec Kit: `specs/NNN-name/` with `spec.md`, `plan.md` (which is a design) and `tasks.md`.

mod rules;
mod spec;

use super::toolkit::{self, Toolkit, checks};
use crate::{
    engine::{Check, Context, Phase, Project},
    model::Model,
    read::folders,
    rules::{checks as shared, citations},
    text::FilePath,
};

pub static SPEC_KIT: Toolkit = Toolkit {
    itself: &SPEC_KIT,
    name: "speckit",
    root_markers: &[".specify"],
    homes: &["specs", ".specify/specs"],
    also_owns: is_in_topic,
    documents,
    phases: [&[], SPEC, PLAN],
    read,
    page: |_, _| None,
};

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

const COVERED: Check = Check { rules: &[&rules::UNCOVERED, &citations::UNKNOWN], ..shared::REQUIREMENTS_COVERED };

static PLAN: &[Phase] = &[
    checks::PLAN_STRUCTURE,
    Phase::new("coverage", &[COVERED, shared::TASKS_BOUND]),
    checks::DEPENDENCIES,
    checks::VERIFIABILITY,
    checks::CONSISTENCY,
];

fn read(context: &Context) -> Model {
    let items = toolkit::spec_documents(context).0.iter().flat_map(|document| spec::read(document)).collect();
    Model { items, ..Model::default() }
}

fn is_in_topic(path: &FilePath) -> bool {
    path.below("specs")
        .or_else(|| Some(path.split_once("/specs/")?.1))
        .is_some_and(|rest| rest.split('/').rev().skip(1).any(is_numbered))
}
