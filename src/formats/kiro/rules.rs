//! What Kiro's template asks of a requirement.

use super::requirements;
use crate::{
    engine::{Context, Evidence, Hit, Outcome, Rule},
    formats::toolkit,
    model::{Item, ItemKind},
    read::labels,
    review::Severity,
    rules::vague_word,
    text::Message,
};

pub static NO_CRITERIA: Rule = Rule { id: "kiro-no-criteria", severity: Severity::Warning, check };

fn check(context: &Context) -> Outcome {
    let (mut hits, mut has_requirements) = (Vec::new(), false);
    for document in &toolkit::spec_documents(context).0 {
        for (heading, number, _) in requirements::headings(document) {
            has_requirements = true;
            if requirements::criteria(document, heading).is_empty()
                && requirements::self_numbered(document, heading.content()).is_empty()
            {
                let message = message!("kiro.no-criteria", number = number);
                hits.push(Hit::new(number, document.place(heading.line()), message));
            }
        }
    }
    if has_requirements { Outcome::Ran(hits) } else { Outcome::NotRun(Message::new("kiro.not-run.no-headings")) }
}

/// Every criterion, those furthest from "WHEN … THE SYSTEM SHALL …" first.
pub fn weakest_criteria(context: &Context) -> Vec<Evidence> {
    let describe = |item: &Item| {
        let has = |words: &[&str]| labels::has_any(&item.title, words);
        let (rank, note) = if item.title.is_ascii() && !has(&["shall", "must"]) {
            (0, "it has no SHALL")
        } else if has(&["appropriate", "appropriately", "properly", "correctly", "gracefully", "etc"]) {
            (1, "it leaves the right behaviour unsaid")
        } else if !has(&["when", "if", "while", "where"]) && !vague_word::has_number(&item.title) {
            (2, "it has no trigger and no figure")
        } else {
            (3, item.title.as_str())
        };
        (rank, Evidence::new(item.place.clone(), format!("{}: {note}", item.label)))
    };
    let mut ranked: Vec<_> = context.model().of_kinds(&[ItemKind::Requirement]).iter().map(describe).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, evidence)| evidence).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{formats::testing, review::Stage};

    #[test]
    fn a_story_alone_is_not_enough() {
        let text = "### Requirement 1\n1. WHEN due THEN remind\n### Requirement 2\n- As a member, I want holds";
        let context = testing::context(Stage::Spec, &[(".kiro/specs/a/requirements.md", text)]);
        assert_eq!(testing::hits(&NO_CRITERIA, &context), ["3 WARNING Requirement 2 has no acceptance criteria"]);
    }
}
