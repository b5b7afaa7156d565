//! Documents for the tests of rules.

use crate::{engine::Context, formats::testing::context, review::Stage};

pub fn intent(text: &str) -> Context {
    context(Stage::Intent, &[("docs/superpowers/intents/a-intent.md", text)])
}

pub fn spec(text: &str) -> Context {
    context(Stage::Spec, &[("docs/superpowers/specs/a-design.md", text)])
}

pub fn plan(text: &str) -> Context {
    context(Stage::Plan, &[("docs/superpowers/plans/a.md", text)])
}

pub fn plan_for(spec: &str, text: &str) -> Context {
    context(Stage::Plan, &[("docs/superpowers/plans/a.md", text), ("docs/superpowers/specs/a-design.md", spec)])
}

/// A plan with one task for each body.
pub fn tasks(bodies: &[&str]) -> String {
    (1..).zip(bodies).map(|(number, body)| format!("## Task {number}: Work\n{body}\n")).collect()
}
