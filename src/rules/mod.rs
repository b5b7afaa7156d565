//! Rules and questions on the model. Each is written once; a format chooses its id, severity and wording.

pub mod agreement;
pub mod broken_link;
pub mod changes;
pub mod checks;
pub mod citations;
pub mod contradictions;
pub mod coverage;
pub mod criteria;
pub mod duplicate_heading;
pub mod gather;
pub mod numbering;
pub mod observable;
pub mod order;
pub mod pairing;
pub mod placeholder;
pub mod recognised;
pub mod terms;
pub mod vague_word;
pub mod verification;

#[cfg(test)]
pub mod fixtures {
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
}
