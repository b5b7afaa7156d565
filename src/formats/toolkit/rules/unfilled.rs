//! What a template left to be filled in.

use crate::{
    engine::{Context, Hit, Outcome, Rule},
    review::Severity,
    text::{safe, words},
};

pub static RULE: Rule = Rule { id: "toolkit-unfilled", severity: Severity::Critical, check };

const QUESTION: &str = "NEEDS CLARIFICATION";
const SLOTS: [&str; 9] = [
    "[FEATURE NAME]",
    "[FEATURE]",
    "[DATE]",
    "[###-feature-name]",
    "[Brief Title]",
    "[initial state]",
    "[expected outcome]",
    "[specific capability",
    "[Entity 1]",
];

/// The marker with its question, or alone as a value.
fn question(prose: &str) -> Option<&str> {
    let (before, after) = prose.split_once(QUESTION)?;
    // The template's own guidance shows the marker with "specific question", and a struck one has been answered.
    let is_live = !after.starts_with(": specific question]") && before.matches("~~").count().is_multiple_of(2);
    let is_answered = ["RESOLVED", "Resolved"].iter().any(|word| words::find_word(prose, word).is_some());
    let asks = is_live && !is_answered && before.ends_with('[') && after.starts_with([':', ' ']);
    let is_value =
        before.trim_end_matches([' ', '*', '[']).ends_with(':') && after.trim_matches([']', ' ', '.']).is_empty();
    let end = before.len() + QUESTION.len() + after.find(']').unwrap_or(after.len());
    (asks || is_value).then(|| &prose[before.len()..end])
}

fn check(context: &Context) -> Outcome {
    let mut hits = Vec::new();
    for document in &context.documents {
        let mut slots = Vec::new();
        for line in document.prose(document.body()).filter(|line| line.text.contains(['[', 'N'])) {
            let prose = words::without_code(line.text);
            if let Some(asked) = question(&prose) {
                let message = message!("toolkit.open-question", marker = safe::shorten(&safe::one_line(asked), 120));
                hits.push(Hit::new(line.text.trim(), document.place(line.number), message).quoting(QUESTION));
            }
            let is_there = |slot: &&&str| {
                prose.split_once(**slot).is_some_and(|(before, after)| {
                    !after.starts_with('(') && before.matches('"').count().is_multiple_of(2)
                })
            };
            slots.extend(SLOTS.iter().filter(is_there).map(|slot| (line.number, *slot)));
        }
        if let Some(&(line, slot)) = slots.first() {
            let message = message!("toolkit.unfilled", slot = slot, count = slots.len());
            hits.push(Hit::new(document.path.name(), document.place(line), message).quoting(slot));
        }
    }
    Outcome::Ran(hits)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{formats::testing, review::Stage};

    fn hits(text: &str) -> Vec<String> {
        testing::hits(&RULE, &testing::context(Stage::Spec, &[("specs/001-a/spec.md", text)]))
    }

    #[test]
    fn an_open_question_and_a_slot_block() {
        assert_eq!(
            hits("- Keep for [NEEDS CLARIFICATION: how long?]."),
            ["1 CRITICAL Still open: NEEDS CLARIFICATION: how long?"]
        );
        assert_eq!(hits("**Storage**: NEEDS CLARIFICATION").len(), 1);
        assert_eq!(
            hits("# Spec: [FEATURE NAME]\nCreated: [DATE]"),
            ["1 CRITICAL The template's [FEATURE NAME] is not filled in (slots left: 2)"]
        );
    }

    #[test]
    fn talk_about_them_does_not() {
        assert_eq!(
            hits(
                "No [NEEDS CLARIFICATION] remains.\nShow `[DATE]` \"[FEATURE] x\" and [DATE](a.md).\n<!-- [FEATURE] -->"
            ),
            [""; 0]
        );
    }

    #[test]
    fn guidance_and_a_struck_question_ask_nothing() {
        assert_eq!(question("Use [NEEDS CLARIFICATION: specific question] for any assumption"), None);
        assert_eq!(question("~~[NEEDS CLARIFICATION: how long?]~~ Two weeks"), None);
        assert_eq!(question("[NEEDS CLARIFICATION: how long?] → RESOLVED: two weeks"), None);
        assert!(question("[NEEDS CLARIFICATION: how is a tie resolved?]").is_some());
    }
}
