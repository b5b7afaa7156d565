//! Sequences that are referred to and not drawn, or drawn and not referred to.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::{as_code, criteria::need_convention, run};
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    formats::diagrams::read::behavior::{self, Criterion},
    review::Severity,
    text::Message,
};

pub static MISSING: Rule = Rule { id: "diagram-sequence-missing", severity: Severity::Warning, check: check_missing };
pub static ORPHAN: Rule = Rule { id: "diagram-sequence-orphan", severity: Severity::Info, check: check_orphans };

fn check_missing(context: &Context) -> Outcome {
    run(context, |document, spec| {
        need_convention(context, spec)?;
        let drawn: HashSet<u32> = spec.sequences.iter().flat_map(|sequence| &sequence.numbers).copied().collect();
        let mut missing: BTreeMap<u32, Vec<&Criterion>> = BTreeMap::new();
        for criterion in &spec.criteria {
            let numbers = criterion.references.iter().filter(|number| !drawn.contains(number));
            numbers.for_each(|&number| missing.entry(number).or_default().push(criterion));
        }
        let headings = document.headings().iter().take_while(|_| !missing.is_empty());
        let described: HashSet<u32> = headings.flat_map(|heading| behavior::numbers(&heading.title)).collect();
        let hits = missing.iter().map(|(number, criteria)| {
            let (message, severity) = match described.contains(number) {
                true => (Message::new("diagram.sequence-undrawn"), Severity::Info),
                false => (Message::new("diagram.sequence-missing"), Severity::Warning),
            };
            let message = message.with("number", number).with("ids", as_code(criteria.iter().map(|it| &it.id)));
            Hit::new(number.to_string(), document.place(criteria[0].line), message).severity(severity)
        });
        Ok(hits.collect())
    })
}

fn check_orphans(context: &Context) -> Outcome {
    run(context, |document, spec| {
        need_convention(context, spec)?;
        let cited: HashSet<u32> = spec.criteria.iter().flat_map(|criterion| &criterion.references).copied().collect();
        let mut seen = HashSet::default();
        let orphans = spec.sequences.iter().filter(|it| it.numbers.iter().all(|number| !cited.contains(number)));
        let hits = orphans.filter_map(|sequence| {
            let number = sequence.numbers.first().filter(|number| seen.insert(**number))?;
            let message = message!("diagram.sequence-orphan", number = number);
            Some(Hit::new(number.to_string(), document.place(sequence.lines.first), message))
        });
        Ok(hits.collect())
    })
}

#[cfg(test)]
mod tests {
    use super::{super::testing::*, *};

    const TITLE: &str = "title Behavior #2 — ";

    #[test]
    fn a_number_comes_from_the_title_or_the_heading() {
        assert_eq!(
            hits(&MISSING, &[(TITLE, "title ")]),
            ["115 WARNING there is no Behavior #2, which is cited by `AC-003`"]
        );
        assert!(hits(&MISSING, &[(TITLE, "title\nBehavior #2\nend title\n' ")]).is_empty());
        let heading = ("### Behavior\n", "### Behavior #2\n");
        assert!(hits(&MISSING, &[(TITLE, "title "), heading]).is_empty());
    }

    #[test]
    fn a_heading_without_a_diagram_is_minor() {
        let hits = hits(&MISSING, &[(TITLE, "title "), ("### Contracts", "### Behavior #2\n\n### Contracts")]);
        assert!(matches!(&hits[..], [hit] if hit.contains("INFO")), "{hits:?}");
    }

    #[test]
    fn a_sequence_is_an_orphan_only_if_none_of_its_numbers_is_cited() {
        assert_eq!(hits(&ORPHAN, &[("§Behavior #2", "§Behavior #1")]), ["82 INFO no criterion refers to Behavior #2"]);
        assert!(hits(&ORPHAN, &[(TITLE, "title Behavior #2 & #5 — ")]).is_empty());
    }
}
