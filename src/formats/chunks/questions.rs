//! The evidence for what only a reader can judge.

use std::cmp::Reverse;

use foldhash::HashSet;

use super::{read, rules::decisions};
use crate::{
    engine::{Context, Evidence},
    model::ItemKind,
    read::labels,
    text::{LineKind, Words, safe, words},
};

/// Where code raises an error, those without a message first; and prose that leaves errors to the implementer.
pub fn errors(context: &Context) -> Vec<Evidence> {
    static RAISES: Words = Words::named("raising-code");
    let mut ranked = Vec::new();
    for document in read::plan(context).chunks.iter().map(|chunk| &chunk.document) {
        for line in document.lines(document.body()) {
            let text = line.text.trim();
            let is_raise = line.kind == LineKind::Code
                && RAISES.iter().any(|it| text.starts_with(it) || text.contains(&format!(" {it}")));
            let has_message = text.contains(['"', '\'', '`']) || text.ends_with('(');
            let is_told = line.kind == LineKind::Text
                && labels::has_any(text, &["error", "errors", "exception"])
                && labels::has_any(text, &["handle", "raise", "throw", "return", "show"]);
            let (rank, said) = match () {
                () if is_raise && !has_message => (0, "raised without a message"),
                () if is_told && !has_message => (1, "an error without its wording"),
                () if is_raise => (2, "its message"),
                () => continue,
            };
            ranked.push((rank, Evidence::new(document.place(line.number), format!("{said}: {}", safe::fit(text, 90)))));
        }
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, evidence)| evidence).collect()
}

/// The chunks without decisions: first those that speak of a choice, then those with the most code.
pub fn undecided(context: &Context) -> Vec<Evidence> {
    static HINTS: Words = Words::named("design-hints");
    let mut ranked = Vec::new();
    for chunk in read::plan(context).chunks.iter().filter(|chunk| chunk.decision_sections.is_empty()) {
        let document = &chunk.document;
        let code: usize = chunk.code_in(document.body()).map(|fence| fence.code.count()).sum();
        let hint =
            || document.prose(document.body()).find(|line| labels::has_any(line.text, &HINTS)).map(|it| it.number);
        let (rank, evidence) = match decisions::sign_of_choice(chunk).map(|(line, _)| line).or_else(hint) {
            Some(line) => {
                let note = format!("{} speaks of a choice: {}", chunk.name(), safe::fit(document.line(line), 80));
                (0, Evidence::new(document.place(line), note))
            }
            None => (1, Evidence::new(chunk.start(), format!("{}: {code} lines of code, no decisions", chunk.name()))),
        };
        ranked.push(((rank, Reverse(code)), evidence));
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, evidence)| evidence).collect()
}

/// Each chunk's decisions, beside the decision of another file that shares the most terms with them.
pub fn decisions(context: &Context) -> Vec<Evidence> {
    const MOST_COMPARED: usize = 300;
    let (plan, mut vocabulary) = (read::plan(context), words::Vocabulary::default());
    let decisions = context.model().of_kinds(&[ItemKind::Decision]);
    let terms: Vec<HashSet<_>> =
        decisions.iter().map(|it| vocabulary.terms(&context.text(&it.place)).into_iter().collect()).collect();
    let conventions = plan.conventions.as_ref().map(|document| document.span(document.body()));
    let mut ranked = Vec::new();
    for (decision, own) in decisions.iter().zip(&terms) {
        if conventions.as_ref().is_some_and(|conventions| conventions.holds(&decision.place)) {
            continue;
        }
        let others =
            decisions.iter().zip(&terms).take(MOST_COMPARED).filter(|(it, _)| it.place.path != decision.place.path);
        let nearest = others.map(|(other, terms)| (own.intersection(terms).count(), other)).rev().max_by_key(|it| it.0);
        let (shared, note, beside) = match nearest.filter(|(shared, _)| *shared > 1) {
            Some((shared, other)) => {
                (shared, format!("{} — beside: {}", decision.title, other.title), Some(other.place.clone()))
            }
            None => (0, decision.title.clone(), conventions.clone()),
        };
        ranked.push((Reverse(shared), Evidence { place: decision.place.clone(), note, beside }));
    }
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, evidence)| evidence).collect()
}

#[cfg(test)]
mod tests {
    use super::{super::rules::testing::*, *};

    #[test]
    fn the_likeliest_fault_comes_first() {
        let context = edited(&[(3, "    return 201", "    raise Conflict\n    return 201")]);
        assert_eq!(errors(&context)[0].note, "raised without a message: raise Conflict");
        let context = edited(&[(3, "**Files:**", "It posts rather than puts.\n\n**Files:**")]);
        let stems: Vec<String> = undecided(&context).iter().map(|it| it.place.path.stem().to_owned()).collect();
        assert_eq!(stems, ["03-route", "01-model"]);
    }

    #[test]
    fn a_decision_stands_beside_the_conventions() {
        let [evidence] = &decisions(&edited(&[]))[..] else { panic!() };
        assert_eq!(evidence.beside.as_ref().unwrap().path.name(), "00-conventions.md");
    }
}
