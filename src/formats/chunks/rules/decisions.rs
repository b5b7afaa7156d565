//! Design decisions that are missing, not written into the conventions, or at odds with the rest.

use foldhash::HashSet;

use super::each_chunk;
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    formats::chunks::{
        read::{
            self, Plan,
            chunk::Chunk,
            names::{self, Mention},
        },
        renames,
    },
    review::Severity,
    text::{Message, Words, words},
};

static CHOICES: Words = Words::named("design-choices");

pub static MISSING: Rule = Rule { id: "chunk-decisions-missing", severity: Severity::Warning, check: check_missing };
pub static UNDOCUMENTED: Rule =
    Rule { id: "chunk-decision-undocumented", severity: Severity::Warning, check: check_documented };
pub static CONTRADICTED: Rule =
    Rule { id: "chunk-decision-contradicted", severity: Severity::Warning, check: check_contradictions };

/// The first line that names a pattern, or else speaks of a choice, and the phrase that shows it.
pub fn sign_of_choice(chunk: &Chunk) -> Option<(usize, &'static str)> {
    let signs = chunk.document.prose(chunk.document.body()).filter_map(|line| {
        let text = words::fold(&words::without_code(line.text));
        Some((
            line.number,
            CHOICES
                .iter()
                .copied()
                .find(|phrase| text.contains(phrase) && words::find_word(&text, phrase).is_some())?,
        ))
    });
    signs.min_by_key(|(_, phrase)| !phrase.ends_with("pattern"))
}

fn check_missing(context: &Context) -> Outcome {
    each_chunk(context, Message::new("chunk.most-no-decisions"), |chunk| {
        let sign = chunk.decision_sections.is_empty().then(|| sign_of_choice(chunk)).flatten();
        let hit = sign.map(|(line, phrase)| {
            let severity = if phrase.ends_with("pattern") { Severity::Warning } else { Severity::Info };
            Hit::new(chunk.name(), chunk.document.place(line), message!("chunk.no-decisions", phrase = phrase))
                .severity(severity)
        });
        hit.into_iter().collect()
    })
}

/// The pattern that each decision chooses: the first that it names, as later ones are what it compares it with.
fn choices(plan: &Plan) -> Vec<(&Chunk, Mention)> {
    let decisions = plan.chunks.iter().flat_map(|chunk| chunk.decisions().into_iter().map(move |it| (chunk, it)));
    decisions
        .filter_map(|(chunk, it)| Some((chunk, names::chosen(&chunk.document, it.lines).into_iter().next()?)))
        .collect()
}

fn check_documented(context: &Context) -> Outcome {
    let plan = read::plan(context);
    let Some(conventions) = &plan.conventions else {
        return Outcome::NotRun(Message::new("chunk.without-conventions"));
    };
    let (allowed, mut seen) = (renames::conventions(&plan), HashSet::default());
    let hits = choices(&plan).into_iter().filter_map(|(chunk, choice)| {
        // Against another pattern of its family, it is a contradiction.
        let is_settled = choice.pattern.is_some_and(|own| allowed.iter().any(|it| it.family() == own.family()));
        let pattern = choice.pattern.map_or(format!("{}*", choice.stem), |pattern| pattern.to_string());
        let is_new = !is_settled && !conventions.text().contains(&choice.stem) && seen.insert(pattern.clone());
        let message = message!("chunk.decision-undocumented", pattern = &pattern);
        is_new.then(|| Hit::new(pattern, chunk.document.place(choice.line), message))
    });
    hits.collect()
}

fn check_contradictions(context: &Context) -> Outcome {
    let (plan, names) = (read::plan(context), names::used(context));
    let (allowed, choices, mut seen) = (renames::conventions(&plan), choices(&plan), HashSet::default());
    let hits = choices.iter().filter_map(|(chunk, choice)| {
        let own = choice.pattern.filter(|own| !allowed.contains(own) && seen.insert(*own as usize))?;
        let is_kin = |other: &names::Pattern| other.family() == own.family();
        let laid_down = allowed.iter().copied().find(is_kin).map(|it| (it, Message::new("chunk.against-conventions")));
        let first = choices.iter().find_map(|(chunk, choice)| Some((choice.pattern.filter(is_kin)?, chunk.name())));
        let decided = first.filter(|(other, _)| *other != own);
        let decided = decided.map(|(other, name)| (other, message!("chunk.against-decision", name = name)));
        let is_used = names.0.iter().any(|name| name.pattern == own);
        let coded = names.0.iter().find(|name| !is_used && name.is_defined() && is_kin(&name.pattern));
        let (other, message) =
            laid_down.or(decided).or(coded.map(|it| (it.pattern, Message::new("chunk.against-code"))))?;
        Some(Hit::new(
            own.to_string(),
            chunk.document.place(choice.line),
            message.with("pattern", own).with("other", other),
        ))
    });
    hits.collect()
}

#[cfg(test)]
mod tests {
    use super::{super::testing::*, *};

    const FILES_LABEL: &str = "**Files:**";
    const NO_GUARDS: Edit = (CONVENTIONS, "- Guard clauses: `ensure_[condition]`\n", "");

    #[test]
    fn a_named_pattern_needs_a_section_and_a_bare_one_does_not() {
        let says = |chunk, text: &str| hits(&MISSING, &[(chunk, FILES_LABEL, &format!("{text}\n\n{FILES_LABEL}"))]);
        let expected = "01-model:3 WARNING speaks of \"state pattern\" but has no Design Decisions section";
        assert_eq!(says(1, "A hold uses the State Pattern."), [expected]);
        assert_eq!(says(1, "A hold uses the State Pattern.\n\n## Design Decisions\n\n## Paths"), [expected]);
        assert!(says(1, "The alternative is a heap.")[0].contains("INFO"));
        assert!(says(2, "A hold uses the State Pattern.").is_empty() && says(1, "Match the URL pattern.").is_empty());
    }

    #[test]
    fn a_chosen_pattern_belongs_in_the_conventions() {
        let expected = "02-guards:9 WARNING a decision chooses `ensure_*`, which is not in the conventions";
        assert_eq!(hits(&UNDOCUMENTED, &[NO_GUARDS]), [expected]);
        assert!(hits(&UNDOCUMENTED, &[(2, "`ensure_*`", "`ensure_*` and not `must_*`")]).is_empty());
    }

    #[test]
    fn a_decision_agrees_with_the_conventions_other_decisions_and_the_code() {
        let other = (2, "`ensure_*`", "`require_*`");
        assert!(hits(&CONTRADICTED, &[other])[0].ends_with("but the conventions ask for `ensure_*`"));
        assert!(hits(&CONTRADICTED, &[other, NO_GUARDS])[0].ends_with("but the plan's code uses only `ensure_*`"));
        let later = (3, "## Step 1", "## Design Decisions\n\n**Why `assert_*`?**\n\n## Step 1");
        assert!(hits(&CONTRADICTED, &[later, NO_GUARDS])[0].ends_with("but `02-guards.md` chooses `ensure_*`"));
        assert!(hits(&CONTRADICTED, &[(2, "`ensure_*`", "`ensure_*` over `require_*`"), NO_GUARDS]).is_empty());
    }
}
