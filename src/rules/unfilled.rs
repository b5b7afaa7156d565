//! What a template left to be filled in.

use crate::{
    engine::{Context, Hit, Outcome, Rule},
    read::labels,
    review::Severity,
    text::{Document, Line, Lines, Words, blocks, safe, words},
};

pub static RULE: Rule = Rule { id: "unfilled-slot", severity: Severity::Critical, check };
/// The same, under the id that the toolkits' stored findings have.
pub static TOOLKIT: Rule = Rule { id: "toolkit-unfilled", ..RULE };

const QUESTION: &str = "NEEDS CLARIFICATION";
static SLOTS: Words = Words::named("template-slots");
static PATHS: Words = Words::named("template-paths");
static GUIDANCE: Words = Words::named("template-guidance");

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

/// A slot that a known template has, outside code, quotations and links.
fn known_slot<'a>(line: Line<'a>, prose: &str) -> Option<&'a str> {
    let is_there = |slot: &&str| {
        let found = words::find(prose, slot).map(|at| (&prose[..at], &prose[at + slot.len()..]));
        found.is_some_and(|(before, after)| {
            !after.starts_with(['(', '[']) && before.matches('"').count().is_multiple_of(2)
        })
    };
    SLOTS.iter().copied().find(is_there).map(|slot| &line.text[prose.find(slot).unwrap_or_default()..][..slot.len()])
}

/// A whole line, or a whole value, that tells the author what to write there: `[Describe the journey]`.
fn guidance(text: &str) -> Option<&str> {
    let value =
        labels::labelled(text).filter(|(label, _)| !label.contains('[')).map_or(labels::content(text), |it| it.1);
    let inner = value.strip_prefix('[')?.strip_suffix(']').filter(|inner| !inner.contains(']'))?;
    labels::after_word(inner, &GUIDANCE).map(|_| value)
}

/// The lines of prose that have a bracket other than their checkbox.
fn with_brackets(document: &Document) -> Vec<Line<'_>> {
    let numbers = document.search_outside_fences(|text| {
        memchr::memchr2_iter(b'[', b'<', text.as_bytes()).filter(|&at| blocks::after_box(&text[at..]).is_none())
    });
    numbers.into_iter().flat_map(|number| document.prose(Lines::one(number))).collect()
}

fn check(context: &Context) -> Outcome {
    let mut hits = Vec::new();
    for document in &context.documents {
        let (mut slots, asks) = (Vec::new(), document.has_outside_fences(QUESTION));
        let has_paths = document.has_outside_fences("exact/path");
        let lines: Vec<Line> =
            if asks || has_paths { document.prose(document.body()).collect() } else { with_brackets(document) };
        for line in lines {
            let path = || words::code_spans(line.text).find(|span| labels::starts_with_any(span, &PATHS));
            slots.extend(has_paths.then(path).flatten().map(|path| (Severity::Critical, line.number, path)));
            let prose = words::without_code(line.text);
            if !asks && !labels::content(&prose).contains(['[', '<']) {
                continue;
            }
            if let Some(asked) = asks.then(|| question(&prose)).flatten() {
                let message = message!("unfilled.question", marker = safe::shorten(&safe::one_line(asked), 120));
                hits.push(Hit::new(line.text.trim(), document.place(line.number), message).quoting(QUESTION));
            }
            // What is left of a template's advice takes the place of nothing.
            let advice = || guidance(line.text).map(|slot| (Severity::Warning, line.number, slot));
            let known = known_slot(line, &prose);
            slots.extend(known.map(|slot| (Severity::Critical, line.number, slot)).or_else(advice));
        }
        if let Some(&(severity, line, slot)) = slots.iter().min() {
            let message = message!("unfilled.slot", slot = safe::shorten(slot, 60), count = slots.len());
            hits.push(Hit::new(document.path.name(), document.place(line), message).severity(severity).quoting(slot));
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
    fn the_slots_of_other_templates_block_and_their_advice_warns() {
        for text in ["# [Feature Name] Implementation Plan", "- Create: `exact/path/to/file.py`", "As a [role], I want"]
        {
            assert!(hits(text)[0].starts_with("1 CRITICAL"), "{text}");
        }
        assert!(hits("[Add more stories here]")[0].starts_with("1 WARNING"));
        assert_eq!(hits("**Status:** [In review]\n[Add a story](a.md)"), [""; 0]);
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
