//! OpenSpec: `openspec/changes/ID/` with `proposal.md`, `specs/CAPABILITY/spec.md`, `design.md` and `tasks.md`.

mod change;
mod deltas;
mod grammar;
mod layout;
mod merge;
mod modified;
mod proposal;
mod rules;

use super::toolkit::{self, Toolkit, checks};
use crate::{
    engine::{Check, Context, Phase, Project},
    model::Model,
    read::{folders, outcomes},
    review::Stage,
    rules::{agreement, changes, checks as shared, coverage, observable, vague_word},
    text::FilePath,
};

pub static OPEN_SPEC: Toolkit = Toolkit {
    itself: &OPEN_SPEC,
    name: "openspec",
    root_markers: &["openspec/changes", "openspec/specs"],
    homes: &["openspec/changes"],
    also_owns: |_| false,
    documents,
    phases: [INTENT, SPEC, PLAN],
    read,
    page: modified::page,
};

/// Capabilities may be grouped in folders, this deep.
const CAPABILITY_DEPTH: usize = 4;

/// The `spec.md` of every capability below a `specs` folder.
fn capability_specs(project: &dyn Project, specs: FilePath) -> Vec<FilePath> {
    let (mut found, mut level) = (Vec::new(), vec![specs]);
    for _ in 0..CAPABILITY_DEPTH {
        level = level.iter().flat_map(|folder| folders::subfolders(project, folder)).collect();
        found.extend(level.iter().flat_map(|folder| folders::files(project, folder, &["spec.md"])));
    }
    found
}

fn documents(project: &dyn Project, folder: &FilePath) -> [Vec<FilePath>; 3] {
    let own = |name| folders::files(project, folder, &[name]);
    [own("proposal.md"), [capability_specs(project, folder.join("specs")), own("design.md")].concat(), own("tasks.md")]
}

const SECTIONS: Check =
    Check::new("sections", "It says why, what, and with what impact", const { &[&rules::SECTIONS] });
const OBSERVABLE: Check = Check::new("outcomes-observable", "Outcomes can be observed", &[])
    .asking("Could a user see each change without reading the code?", observable::outcomes);
const AGREES: Check = Check::new("contradictions", "The proposal agrees with itself", &[])
    .asking("Does each change follow from Why, and does Impact own up to it?", proposal::beside_why);

static INTENT: &[Phase] = &[
    Phase::new("structure", &[checks::PLACEHOLDERS, SECTIONS, shared::LINKS, shared::HEADINGS]),
    Phase::new("clarity", &[OBSERVABLE, shared::VAGUE_WORDS]),
    Phase::new("consistency", &[changes::SUMMARY, AGREES, HAS_DELTAS]),
    Phase::new("alignment", &[REQUEST]).advisory(),
];

const REQUEST: Check = Check::new("request", "It is what was asked for", &[])
    .asking("Do the changes cover the request, and nothing else?", agreement::with_request);
const COVERED: Check = Check { rules: &[&coverage::OUTCOME, &rules::CAPABILITY], ..shared::OUTCOMES_COVERED };
const TARGETS: Check = Check::new(
    "targets",
    "The change can be applied to the specs",
    const {
        &[
            &layout::NO_DELTA,
            &layout::IGNORED,
            &merge::UNKNOWN_TARGET,
            &merge::CONFLICT,
            &merge::DROPPED_SCENARIO,
            &merge::MAIN_SPEC,
        ]
    },
);
/// For a change that has no spec to say this at.
const HAS_DELTAS: Check = Check { rules: &[&layout::NO_DELTA, &layout::IGNORED], ..TARGETS };
const MODIFIED: Check = Check::new("modified", "A modified requirement changes only what is meant", &[])
    .asking("Is all that a modified requirement drops or rewords meant to go?", modified::evidence);
const TRACKED: Check = Check::new("tracked", "OpenSpec can track the tasks", const { &[&layout::TASK_LIST] });
const WORDING: Check = Check { rules: &[&vague_word::RULE, &rules::NO_SHALL], ..shared::VAGUE_WORDS };
const CRITERIA: Check = Check { rules: &[&rules::NO_SCENARIO], ..shared::CRITERIA };

static SPEC: &[Phase] = &[
    checks::SPEC_STRUCTURE,
    Phase::new("coverage", &[COVERED, shared::REQUIREMENTS_BOUND, shared::CONTRADICTIONS]),
    Phase::new("clarity", &[WORDING, CRITERIA, shared::TERMS]),
    Phase::new("consistency", &[changes::SUMMARY, TARGETS, MODIFIED]),
];

static PLAN: &[Phase] = &[
    checks::PLAN_STRUCTURE,
    checks::PLAN_COVERAGE,
    checks::DEPENDENCIES,
    checks::VERIFIABILITY,
    Phase::new("consistency", &[changes::SUMMARY, TRACKED, HAS_DELTAS]),
];

fn read(context: &Context) -> Model {
    let mut model = Model::default();
    for document in context.documents_of(Stage::Intent) {
        model.items = proposal::items(&document);
    }
    if context.unit.subject == Stage::Intent {
        model.edges = outcomes::edges(&model.items);
    }
    model.items.extend(deltas::items(&toolkit::spec_documents(context).0));
    model
}
