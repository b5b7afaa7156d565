//! Words that promise a quality and give no way to test it.

use foldhash::HashSet;

use super::{gather::one_if_many, phrases::OwnWords};
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    model::{Item, ItemKind},
    read::labels,
    review::Severity,
    text::{Document, LineKind, Phrases, Words, words},
};

pub static RULE: Rule = Rule { id: "vague-word", severity: Severity::Warning, check };

static WORDS: Words = Words::named("vague");
static NEGATIONS: Words = Words::named("vague-negations");
static BEFORE_IN_A_COMPOUND: Words = Words::named("vague-compound-starts");
static AFTER_IN_A_COMPOUND: Words = Words::named("vague-compound-ends");
static MEASURES: Words = Words::named("vague-measures");
static DEMANDS: Words = Words::named("demands");
static REASONS: Words = Words::named("reasons");
static REASON_LABELS: Words = Words::named("reason-labels");
static REASON_OPENERS: Words = Words::named("reason-openers");
static COPULAS: Words = Words::named("copulas");
static PURPOSES: Words = Words::named("purposes");
/// A longer item is a section, and each of its lines stands for itself.
const STATEMENT_LINES: usize = 4;

/// The built-in ones and the project's.
struct VagueWords(Phrases);

fn check(context: &Context) -> Outcome {
    use ItemKind::{Criterion, Metric, Outcome, Requirement, StopRule};
    let extra = context.inputs.vague_words.iter().map(|word| words::fold(word));
    let all = WORDS.iter().map(|&word| word.to_owned()).chain(extra);
    let VagueWords(list) = &*context.project.memo().get(|| VagueWords(Phrases::new(all)));
    let model = context.model();
    let items = model.all().filter(|item| match item.kind {
        Outcome | Metric | Criterion | Requirement => context.unit.has(&item.place.path),
        // Only those in a group are criteria.
        StopRule => item.group.is_some() && context.unit.has(&item.place.path),
        _ => false,
    });
    let mut hits: Vec<Hit> =
        items.filter_map(|item| in_item(&*context.document(&item.place.path)?, item, list)).collect();
    let mut seen = HashSet::default();
    hits.retain(|hit| seen.insert(hit.place.clone()));
    one_if_many(hits, "vague-word.many").into_iter().collect()
}

/// A number that measures something: not an id, nor a list's own.
pub fn has_number(text: &str) -> bool {
    let is_number = |word: &str| {
        word.trim_start_matches(|c: char| !c.is_alphanumeric() && c != '§').starts_with(|c: char| c.is_ascii_digit())
    };
    text.lines().any(|line| labels::content(line).split([' ', '=', '<', '≤']).any(is_number))
}

fn in_item(document: &Document, item: &Item, list: &Phrases) -> Option<Hit> {
    let whole = document.slice(item.place.lines);
    let folded = words::fold(whole);
    list.find(folded.as_bytes())?;
    let present: Vec<&str> = list.all().filter(|word| folded.contains(word)).collect();
    let is_statement =
        item.place.lines.count() <= STATEMENT_LINES && document.kind(item.place.line()) != LineKind::Heading;
    if is_statement && has_number(whole) {
        return None;
    }
    document.prose(item.place.lines).filter(|line| line.kind != LineKind::Heading).find_map(|line| {
        let text = OwnWords::of(promise(line.text));
        let is_demand = || labels::has_any(line.text, &DEMANDS);
        let argues = |word: &&&str| is_in_a_reason(&text, word, is_statement) && !is_demand();
        let vague = present.iter().filter(|word| !argues(word) && is_vague(&text, word));
        let found: Vec<String> = vague.map(|word| format!("\"{word}\"")).collect();
        (!found.is_empty() && !has_number(line.text)).then(|| {
            let found = found.join(", ");
            let message = message!("vague-word", item = &item.label, words = &found);
            Hit::new(&item.key, document.place(line.number), message)
                .quoting(labels::content(line.text))
                .listed_as(format!("{} {found}", item.label))
        })
    })
}

/// The part of a line that promises something. A question, a reason and an idea for later promise nothing.
fn promise(line: &str) -> &str {
    let is_reason = labels::labelled(line).is_some_and(|(label, _)| labels::starts_with_any(label, &REASON_LABELS));
    if is_reason || line.trim_end().ends_with(['?', '？']) || labels::has_any(line, &["later"]) {
        return "";
    }
    let reason = REASONS.iter().filter_map(|words| words::find_word(line, words)).min();
    &line[..reason.unwrap_or(line.len())]
}

/// "Polling is enough", and in a section of prose also "Vite for fast builds" and "a linter — fast feedback".
fn is_in_a_reason(text: &OwnWords, word: &str, is_statement: bool) -> bool {
    let Some((before, _)) = text.around(word) else { return false };
    let previous = before.split_whitespace().next_back().unwrap_or_default();
    match MEASURES.contains(&word) {
        true => !is_statement || COPULAS.contains(&previous),
        false => !is_statement && REASON_OPENERS.contains(&previous),
    }
}

fn is_vague(text: &OwnWords, word: &str) -> bool {
    let Some((before, after)) = text.around(word) else { return false };
    let earlier = || before.rsplit(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    let is_compound = before.ends_with(['-', '/'])
        || after.starts_with(['-', '/'])
        || earlier().next().is_some_and(|it| BEFORE_IN_A_COMPOUND.contains(&it))
        || labels::after_word(after.trim_start(), &AFTER_IN_A_COMPOUND).is_some();

    // "Enough to boil" has its criterion, and "treats it as enough" reports a judgement.
    let is_measured = MEASURES.contains(&word) && (labels::has_any(after, &PURPOSES) || earlier().next() == Some("as"));
    !is_compound && !is_measured && !earlier().take(4).any(|it| NEGATIONS.contains(&it))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        engine::Inputs,
        formats::testing::hits,
        rules::testing::{intent, spec},
    };

    fn outcome(text: &str) -> Context {
        intent(&format!("## Objective\nBe fast.\n## Desired Outcomes\n1. {text}\n"))
    }

    #[test]
    fn an_item_gives_one_finding_in_either_language() {
        assert_eq!(
            hits(&RULE, &outcome("Всё надёжно и быстро.")),
            ["4 WARNING O1 says \"быстро\", \"надежно\" with no criterion"]
        );
        let mut context = outcome("Search is Snappy.");
        context.inputs = Inputs { vague_words: vec!["snappy".into()], ..Inputs::default() }.into();
        assert_eq!(hits(&RULE, &context).len(), 1);
    }

    #[test]
    fn a_reason_promises_nothing() {
        for text in ["It boils, so that tea is made quickly.", "**Why this priority**: It is reliable.", "Is it fast?"]
        {
            assert!(hits(&RULE, &outcome(text)).is_empty(), "{text}");
        }
        assert_eq!(hits(&RULE, &outcome("It boils quickly, so that tea is made.")).len(), 1);
    }

    #[test]
    fn a_choice_may_give_its_reason_but_a_demand_may_not_be_vague() {
        let found = |line: &str| hits(&RULE, &spec(&format!("# Kettle\n## Heater\n- {line}\n"))).len();
        for line in
            ["A copper coil for fast heating", "A thermistor — reliable at any height", "Migration: descale if needed"]
        {
            assert_eq!(found(line), 0, "{line}");
        }
        for line in ["The coil must be built for fast heating", "The coil heats fast"] {
            assert_eq!(found(line), 1, "{line}");
        }
        for text in ["It polls the lid (polling is enough).", "It shall not treat a warm lid as sufficient proof."] {
            assert!(hits(&RULE, &outcome(text)).is_empty(), "{text}");
        }
        assert_eq!(hits(&RULE, &outcome("It keeps sufficient heat.")).len(), 1);
    }

    #[test]
    fn compounds_negations_and_numbers_are_left_alone() {
        for text in
            ["Imports fail fast.", "Breakfast is served.", "It is not reliable.", "It is fast:\n  under 200 ms."]
        {
            assert!(hits(&RULE, &outcome(text)).is_empty(), "{text}");
        }
    }
}
