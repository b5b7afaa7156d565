//! Whether an intent agrees with itself, with its own status, and with the request behind it.

use crate::{
    formats::{
        Context, Evidence, Hit, Outcome, Rule,
        chain::read::intent,
        common::{
            labels,
            rules::{contradictions, own_items},
        },
    },
    review::Severity,
    text::Message,
    trace::{Item, ItemKind, Link, Matrix, MatrixKind},
};

pub static STATUS_GUARD: Rule = Rule {
    id: "approved-but-invalid",
    severity: Severity::Critical,
    finds: "\"Status: approved\" in an intent that has an open CRITICAL finding. It closes when they do.",
    why: "Readers trust the status line, and build on an intent that has not passed.",
    check: status,
};

fn status(context: &Context) -> Outcome {
    let intent = context.main();
    let approves = |(label, value): (&str, &str)| {
        labels::is_any(label, &["status", "статус"])
            && labels::starts_with_any(value.trim_start_matches(['*', '`']), &["approved", "утвержд"])
    };
    let line = intent.prose(intent.body()).find(|line| labels::labelled(line.text).is_some_and(approves));
    let hit = line.map(|line| {
        Hit::new("", intent.place(line.number), Message::new("approved-but-invalid")).quoting(line.text.trim())
    });
    Outcome::WhileCritical(hit.into_iter().collect())
}

/// Each row, with the column that shares most words with it.
fn nearest(context: &Context, rows: Vec<Item>, columns: &[Item]) -> Vec<(Item, Option<(Item, Link)>)> {
    let title = Message::new("graph.intent");
    let matrix = Matrix { title, kind: MatrixKind::Relation, rows, columns: columns.to_vec(), citations: Vec::new() };
    let coverage = context.suggested_coverage(matrix);
    let best = |links: Vec<Link>| {
        links.into_iter().find(|link| !link.words.is_empty()).map(|link| (columns[link.column].clone(), link))
    };
    coverage.matrix.rows.into_iter().zip(coverage.links.into_iter().map(best)).collect()
}

/// Constraints beside the outcomes, and metrics beside the objective, where they speak of the same things.
pub fn tensions(context: &Context) -> Vec<Evidence> {
    let of = |kind| own_items(context, &[kind]);
    let mut pairs = nearest(context, of(ItemKind::Constraint), &of(ItemKind::Outcome));
    pairs.extend(nearest(context, of(ItemKind::Metric), &of(ItemKind::Objective)));
    let mut pairs: Vec<_> = pairs.into_iter().filter_map(|(item, nearest)| Some((item, nearest?))).collect();
    let forbids = |item: &Item| labels::has_any(&item.title, &["no", "not", "never", "only", "не", "нельзя", "только"]);
    pairs.sort_by_key(|(item, (_, link))| std::cmp::Reverse(link.words.len() + 2 * usize::from(forbids(item))));
    let describe = |(item, (other, link)): (Item, (Item, Link))| {
        let note = format!("{} and {} both speak of {}", item.label, other.label, link.words.join(", "));
        Evidence::new(item.place, note).beside(other.place)
    };
    pairs.into_iter().map(describe).chain(contradictions::evidence(context)).collect()
}

/// What was asked for beside what the intent promises, and the reverse; whatever has no counterpart comes first.
pub fn with_request(context: &Context) -> Vec<Evidence> {
    let promised = own_items(context, &[ItemKind::Objective, ItemKind::Outcome]);
    let Some(request) = &context.inputs.request else {
        let describe = |item: Item| {
            Evidence::new(item.place.clone(), format!("{} (--request FILE sets the request beside it)", item.name()))
        };
        return promised.into_iter().map(describe).collect();
    };
    let asked = intent::requested(request);
    let mut pairs = nearest(context, asked.clone(), &promised);
    pairs.extend(nearest(context, promised, &asked).into_iter().filter(|(_, nearest)| nearest.is_none()));
    pairs.sort_by_key(|(_, nearest)| nearest.as_ref().map(|(_, link)| link.words.len()));
    let describe = |(item, nearest): (Item, Option<(Item, Link)>)| {
        let evidence = |note: &str| Evidence::new(item.place.clone(), format!("{}: {note}", item.name()));
        match nearest {
            Some((other, _)) => evidence(&format!("asked for; the nearest is {}", other.label)).beside(other.place),
            None if item.place.path == request.path => {
                evidence("asked for, and nothing in the intent shares its words")
            }
            None => evidence("nothing in the request shares its words"),
        }
    };
    pairs.into_iter().map(describe).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        formats::{Inputs, common::rules::fixtures::intent},
        text::Document,
    };

    #[test]
    fn only_an_approved_intent_is_guarded() {
        assert!(matches!(status(&intent("**Status:** approved")), Outcome::WhileCritical(hits) if hits.len() == 1));
        assert!(status(&intent("**Status:** not approved")).hits().is_empty());
    }

    #[test]
    fn a_constraint_is_shown_beside_the_outcome_that_it_touches() {
        let found = tensions(&intent(
            "## Desired Outcomes\n- Holds expire\n- Readers get mail\n## Constraints\n- Send no mail\n",
        ));
        assert_eq!(found[0].note, "C1 and O2 both speak of mail");
    }

    #[test]
    fn what_was_asked_and_not_promised_comes_first() {
        let mut context = intent("## Desired Outcomes\n- Holds expire\n");
        let request = Document::new("request.md".into(), "- Expire old holds\n- Print labels\n".into());
        context.inputs = Inputs { request: Some(request.into()), ..Inputs::default() }.into();
        assert!(with_request(&context)[0].note.starts_with("Q2 Print labels: asked for, and nothing"));
    }
}
