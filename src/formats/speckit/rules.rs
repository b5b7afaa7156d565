//! What Spec Kit's template asks of a user story.

use super::spec;
use crate::{
    formats::{Context, Hit, Outcome, Rule, toolkit},
    review::Severity,
    text::Message,
};

pub static NO_SCENARIO: Rule = Rule {
    id: "speckit-no-scenario",
    severity: Severity::Warning,
    finds: "A user story with no list of acceptance scenarios, and no Given / When / Then in its text.",
    why: "Nothing says when the story is done.",
    check,
};

fn check(context: &Context) -> Outcome {
    let (mut hits, mut has_stories) = (Vec::new(), false);
    for document in &toolkit::spec_documents(context).0 {
        for (heading, story) in spec::stories(document) {
            has_stories = true;
            if spec::scenarios(document, heading).is_empty() && !document.slice(heading.content()).contains("Then") {
                let message = Message::new("speckit.no-scenario").with("story", story.name());
                hits.push(Hit::new(story.key, document.place(heading.line()), message));
            }
        }
    }
    if has_stories { Outcome::Ran(hits) } else { Outcome::NotRun(Message::new("speckit.not-run.no-stories")) }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{formats::testing, review::Stage};

    #[test]
    fn a_scenario_may_be_a_paragraph() {
        let text = "### User Story 1 - Renew\n**When** due, **Then** remind.\n### User Story 2 - Hold\nLater.";
        let context = testing::context(Stage::Spec, &[("specs/001-a/spec.md", text)]);
        assert_eq!(testing::hits(&NO_SCENARIO, &context), ["3 WARNING US2 Hold has no acceptance scenario"]);
    }
}
