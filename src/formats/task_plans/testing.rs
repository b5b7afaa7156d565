//! The clean plan, for tests to plant one fault in.

use include_dir::{Dir, include_dir};

use crate::formats::testing::Sample;

pub const PLAN: &str = ".workflow/scratch/tags/plan.json";
pub const FIRST: &str = ".workflow/scratch/tags/.task/TASK-001.json";
pub const SECOND: &str = ".workflow/scratch/tags/.task/TASK-002.json";

pub fn clean() -> Sample {
    static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/tests/fixtures/task-plans");
    Sample::new(&FILES, ".workflow/scratch/tags")
}

/// A plan of inline tasks, each given as the members of its object.
pub fn inline(tasks: &[&str]) -> Sample {
    let tasks: Vec<String> = tasks.iter().map(|members| format!("{{{members}}}")).collect();
    clean().without(FIRST).without(SECOND).with(PLAN, &format!("{{\"tasks\": [{}]}}", tasks.join(",\n")))
}

#[test]
fn the_clean_plan_raises_nothing() {
    assert_eq!(crate::formats::testing::all_hits(&clean().context()), [""; 0]);
}
