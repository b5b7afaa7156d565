//! The rules of the five checks, and what they share.

pub mod containers;
pub mod criteria;
pub mod cycle;
pub mod fields;
pub mod found;
pub mod nodes;
pub mod relations;
pub mod reverse;
pub mod sequences;

use super::{
    Diagrams,
    read::{self, Spec, c4::Level},
};
use crate::{
    engine::{Context, Format, Hit, Outcome},
    text::{Document, Message, listing::as_code},
};

/// The hits, or why the rule cannot run.
type Checked = Result<Vec<Hit>, Message>;

fn run(context: &Context, check: impl FnOnce(&Document, &Spec) -> Checked) -> Outcome {
    let spec = read::spec(context);
    match spec.has_plantuml {
        true => check(context.main(), &spec).map_or_else(Outcome::NotRun, Outcome::Ran),
        false if is_diagram_spec(context) => Outcome::NotRun(Message::new("diagram.no-plantuml")),
        false => Outcome::NotApplicable,
    }
}

/// As opposed to another format's spec that happens to have diagrams.
fn is_diagram_spec(context: &Context) -> bool {
    context.topic.format.name() == Diagrams.name()
}

fn need(is_there: bool, reason: Message) -> Result<(), Message> {
    if is_there { Ok(()) } else { Err(reason) }
}

fn need_c4(spec: &Spec, level: Level) -> Result<(), Message> {
    let reason = match level {
        _ if spec.refers_to_elements => Message::new("diagram.by-reference"),
        Level::Component => Message::new("diagram.no-components"),
        Level::Container | Level::Context => Message::new("diagram.no-containers"),
    };
    need(spec.has_c4(level), reason)
}

fn need_graph(spec: &Spec) -> Result<(), Message> {
    need(!spec.graph.nodes.is_empty(), Message::new("diagram.no-graph"))
}

fn need_criteria(spec: &Spec) -> Result<(), Message> {
    need(!spec.criteria.is_empty(), Message::new("diagram.no-criteria"))
}

fn need_ddl(spec: &Spec) -> Result<(), Message> {
    need(!spec.migrations.is_empty(), Message::new("diagram.no-ddl"))
}

#[cfg(test)]
pub mod testing {
    use crate::{
        engine::{Context, Outcome, Rule},
        formats::testing,
        review::Stage,
    };

    pub const CLEAN: &str = include_str!("../../../../tests/fixtures/diagrams/docs/specs/renewals.md");

    /// The clean spec with each first text replaced by its second.
    pub fn edited(edits: &[(&str, &str)]) -> Context {
        let text = edits.iter().fold(CLEAN.to_owned(), |text, (old, new)| {
            assert!(text.contains(old), "the fixture has no {old}");
            text.replace(old, new)
        });
        testing::context(Stage::Spec, &[("docs/specs/renewals.md", &text)])
    }

    pub fn hits(rule: &Rule, edits: &[(&str, &str)]) -> Vec<String> {
        let context = edited(edits);
        assert!(matches!((rule.check)(&context), Outcome::Ran(_)), "{} did not run", rule.id);
        testing::hits(rule, &context)
    }

    pub fn why_not_run(rule: &Rule, edits: &[(&str, &str)]) -> String {
        testing::why_not_run(rule, &edited(edits))
    }
}

#[cfg(test)]
mod tests {
    use super::testing::*;
    use crate::{
        engine::Outcome,
        formats::{diagrams::CHECKS, testing},
        review::Stage,
    };

    #[test]
    fn every_rule_runs_on_the_clean_spec_and_raises_nothing() {
        assert_eq!(testing::all_hits(&edited(&[])), [""; 0]);
        CHECKS.iter().flat_map(|check| check.rules).for_each(|rule| assert!(hits(rule, &[]).is_empty()));
    }

    #[test]
    fn a_chain_spec_is_checked_only_if_it_has_plantuml() {
        let outcomes = |text| {
            let context = testing::context(Stage::Spec, &[("docs/superpowers/specs/a-design.md", text)]);
            CHECKS.iter().flat_map(|check| check.rules).map(|rule| (rule.check)(&context)).collect::<Vec<_>>()
        };
        assert!(outcomes("# A\n").iter().all(|outcome| *outcome == Outcome::NotApplicable));
        assert!(outcomes(CLEAN).iter().all(|outcome| *outcome == Outcome::Ran(Vec::new())));
    }

    #[test]
    fn a_spec_that_is_cut_anywhere_is_still_read() {
        for (end, _) in CLEAN.char_indices().step_by(7) {
            let context = testing::context(Stage::Spec, &[("docs/specs/a.md", &CLEAN[..end])]);
            assert!(testing::all_hits(&context).iter().all(|hit| !hit.contains("CRITICAL")), "{end}");
        }
    }
}
