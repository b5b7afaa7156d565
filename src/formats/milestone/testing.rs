//! The clean milestone, for tests to plant one fault in.

use include_dir::{Dir, include_dir};

use crate::formats::testing::Sample;

pub const ROADMAP: &str = ".nubos-pilot/roadmap.yaml";
pub const CONTEXT: &str = ".nubos-pilot/milestones/M001/M001-CONTEXT.md";
pub const FIRST: &str = ".nubos-pilot/milestones/M001/slices/S001/S001-PLAN.md";
pub const FIRST_UAT: &str = ".nubos-pilot/milestones/M001/slices/S001/S001-UAT.md";
pub const SECOND: &str = ".nubos-pilot/milestones/M001/slices/S002/S002-PLAN.md";

pub fn clean() -> Sample {
    static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/tests/fixtures/milestone");
    Sample::new(&FILES, ".nubos-pilot/milestones/M001")
}

/// With more words at the start of the first task's action.
pub fn acting(words: &str) -> Sample {
    clean().edit(FIRST, "<action>", &format!("<action>{words}\n"))
}

/// With a second task in the first slice.
pub fn with_sibling(needs: &str, body: &str) -> Sample {
    let task = format!(
        "<task id=\"M001-S001-T0002\" depends_on=\"{needs}\" wave=\"1\" tier=\"haiku\">{body}</task>\n</tasks>"
    );
    clean().edit(FIRST, "</tasks>", &task)
}

#[test]
fn the_clean_milestone_raises_nothing() {
    assert_eq!(crate::formats::testing::all_hits(&clean().context()), [""; 0]);
}
