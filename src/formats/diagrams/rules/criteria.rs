//! Acceptance criteria that name no sequence, or a call that their sequence lacks.

use foldhash::{HashMap, HashSet};

use super::{as_code, is_diagram_spec, need, need_criteria, run};
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    formats::diagrams::read::{Spec, behavior::Criterion},
    review::Severity,
    text::{Message, Words, safe, words},
};

static BUILT_IN: Words = Words::named("built-in-calls");

pub static NO_REFERENCE: Rule =
    Rule { id: "diagram-criterion-no-sequence", severity: Severity::Warning, check: check_references };
pub static METHOD: Rule = Rule { id: "diagram-method-not-drawn", severity: Severity::Info, check: check_methods };

/// Another format's spec has its own ways to tie criteria to the design, unless it numbers its behaviours.
pub(super) fn need_convention(context: &Context, spec: &Spec) -> Result<(), Message> {
    need_criteria(spec)?;
    let is_used = spec.sequences.iter().any(|sequence| !sequence.numbers.is_empty())
        || spec.criteria.iter().any(|criterion| !criterion.references.is_empty());
    need(is_used || is_diagram_spec(context), Message::new("diagram.no-behaviors"))
}

fn check_references(context: &Context) -> Outcome {
    run(context, |document, spec| {
        need_convention(context, spec)?;
        let bare: Vec<&Criterion> = spec.criteria.iter().filter(|criterion| criterion.references.is_empty()).collect();
        if bare.len() == spec.criteria.len() && bare.len() >= 3 {
            let message = message!("diagram.criteria-no-sequence", ids = as_code(bare.iter().map(|it| &it.id)));
            return Ok(vec![Hit::new("", document.place(bare[0].line), message)]);
        }
        let hits = bare.iter().map(|criterion| {
            let hit = |message: Message| {
                Hit::new(&criterion.id, document.place(criterion.line), message.with("id", &criterion.id))
            };
            match &criterion.remark {
                Some(remark) => hit(message!("diagram.criterion-exempt", remark = safe::shorten(remark, 60)))
                    .severity(Severity::Info),
                None => hit(Message::new("diagram.criterion-no-sequence")),
            }
        });
        Ok(hits.collect())
    })
}

fn check_methods(context: &Context) -> Outcome {
    run(context, |document, spec| {
        need_convention(context, spec)?;
        let mut drawn: HashMap<u32, Vec<&str>> = HashMap::default();
        for sequence in &spec.sequences {
            sequence.numbers.iter().for_each(|&it| drawn.entry(it).or_default().push(document.slice(sequence.lines)));
        }
        let hits = spec.criteria.iter().filter_map(|criterion| {
            let texts = || criterion.references.iter().filter_map(|number| drawn.get(number)).flatten();
            texts().next()?;
            let mut seen = HashSet::default();
            let is_missing = |name: &&str| texts().all(|it| words::find_word(it, name).is_none());
            let missing: Vec<&str> =
                calls(&criterion.text).filter(is_missing).filter(|it| seen.insert(*it) && !is_built_in(it)).collect();
            let first = missing.first()?;
            let calls: Vec<String> = missing.iter().map(|name| format!("{name}()")).collect();
            let message = message!("diagram.method-not-drawn", id = &criterion.id, calls = as_code(&calls));
            Some(Hit::new(&criterion.id, document.place(criterion.line), message).quoting(*first))
        });
        Ok(hits.collect())
    })
}

/// The names before a `(`, but for plurals such as "file(s)".
fn calls(text: &str) -> impl Iterator<Item = &str> {
    text.match_indices('(').filter_map(|(at, _)| {
        let before = text[..at].trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_');
        let name = &text[before.len()..at];
        let is_plural = ["(s)", "(es)", "(ies)"].iter().any(|ending| text[at..].starts_with(ending));
        // A commit's subject: `fix(api): …`.
        let is_scope = text[at..].split_once(')').is_some_and(|(_, after)| after.starts_with([':', '!']));
        let is_name = name.len() > 2 && !name.starts_with(|c: char| c.is_ascii_digit());
        (is_name && !is_plural && !is_scope).then_some(name)
    })
}

fn is_built_in(name: &str) -> bool {
    BUILT_IN.iter().any(|known| known.eq_ignore_ascii_case(name))
}

#[cfg(test)]
mod tests {
    use super::{super::testing::*, *};

    const CELL: &str = "| §Behavior #2 |";

    #[test]
    fn an_empty_cell_is_graver_than_a_stated_exemption() {
        assert_eq!(hits(&NO_REFERENCE, &[(CELL, "| — |")]), ["115 WARNING AC-003 refers to no sequence"]);
        let exempt = "115 INFO AC-003 refers to no sequence, and says “checked by hand” instead";
        assert_eq!(hits(&NO_REFERENCE, &[(CELL, "| checked by hand |")]), [exempt]);
        assert!(hits(&NO_REFERENCE, &[(CELL, "| | Behavior 2 |")]).is_empty());
    }

    #[test]
    fn a_table_without_references_is_one_finding() {
        assert_eq!(hits(&NO_REFERENCE, &[("| §Behavior #1 |", "|"), (CELL, "|")]).len(), 1);
    }

    #[test]
    fn a_mention_of_the_heading_is_not_the_heading() {
        let edits = [("## Acceptance criteria", "See `## Acceptance criteria`.")];
        assert!(why_not_run(&NO_REFERENCE, &edits).contains("acceptance criteria"));
    }

    #[test]
    fn a_call_must_be_in_the_criterions_own_sequence() {
        let expected = "113 INFO AC-001 names `refuse()`, which its sequence does not show";
        assert_eq!(hits(&METHOD, &[("`renew(loan)` runs", "`refuse(loan)` runs")]), [expected]);
        assert!(hits(&METHOD, &[("`renew(loan)` runs", "`len(loans)` counts its book(s)")]).is_empty());
    }
}
