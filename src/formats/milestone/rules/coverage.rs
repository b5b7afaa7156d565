//! Whether the tasks take up every success criterion, acceptance criterion and locked decision.

use foldhash::HashSet;

use super::{Milestone, not_run};
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    formats::milestone::model,
    model::{Coverage, Item, ItemKind},
    review::Severity,
    rules::{coverage::Gaps, gather::FEW},
    text::{Message, listing::some_of, words::Vocabulary},
};

pub static GOAL: Rule = Rule { id: "milestone-uncovered-criterion", severity: Severity::Critical, check: goals };
pub static UAT: Rule = Rule { id: "milestone-uncovered-uat", severity: Severity::Warning, check: uat };
pub static DECISION: Rule = Rule { id: "milestone-dropped-decision", severity: Severity::Critical, check: decisions };

/// The rows of one kind that nothing covers, and whether the plan cites any row of that kind.
fn gaps(coverage: &Coverage, kind: ItemKind) -> (Vec<&Item>, bool) {
    let gaps = Gaps::among(coverage, |item| item.kind == kind);
    (gaps.uncovered, gaps.cites_any)
}

fn hit(item: &Item, id: &'static str) -> Hit {
    Hit::new(&item.key, item.place.clone(), message!(id, id = &item.label, name = item.name()))
}

fn untraced(gaps: &[&Item], id: &'static str) -> Option<Hit> {
    let message = message!(id, ids = some_of(gaps.iter().map(|item| &item.label)));
    Some(Hit::new(id, gaps.first()?.place.clone(), message))
}

fn goals(context: &Context) -> Outcome {
    let coverage = context.coverage(model::goals_by_tasks(context));
    if coverage.matrix.columns.is_empty() {
        return not_run();
    } else if coverage.matrix.rows.is_empty() {
        return Outcome::NotRun(Message::new("milestone.not-run.no-criteria"));
    }
    let (criteria, cites_criteria) = gaps(&coverage, ItemKind::Criterion);
    let (requirements, cites_requirements) = gaps(&coverage, ItemKind::Requirement);
    let (mut uncovered, mut unknown) = (Vec::new(), Vec::new());
    if cites_criteria { &mut uncovered } else { &mut unknown }.extend(criteria);
    if cites_criteria || cites_requirements { &mut uncovered } else { &mut unknown }.extend(requirements);
    let unknown = untraced(&unknown, "milestone.untraced").map(|hit| hit.severity(Severity::Warning));
    uncovered.into_iter().map(|item| hit(item, "milestone.uncovered")).chain(unknown).collect()
}

fn decisions(context: &Context) -> Outcome {
    let coverage = context.coverage(model::decisions_by_tasks(context));
    match gaps(&coverage, ItemKind::Decision) {
        _ if coverage.matrix.columns.is_empty() => not_run(),
        (gaps, false) if gaps.len() > FEW => untraced(&gaps, "milestone.no-decision-cited").into_iter().collect(),
        (gaps, _) => gaps.into_iter().map(|item| hit(item, "milestone.dropped-decision")).collect(),
    }
}

fn uat(context: &Context) -> Outcome {
    let (milestone, coverage) = (Milestone::of(context), context.coverage(model::uat_by_tasks(context)));
    if coverage.matrix.columns.is_empty() {
        return not_run();
    }
    let mut rows = coverage.matrix.rows.iter().zip(&coverage.links);
    let (mut hits, mut tasks_so_far) = (Vec::new(), 0);
    let (mut vocabulary, mut said, mut tasks_read) = (Vocabulary::default(), HashSet::default(), 0);
    for slice in &milestone.slices {
        let own: Vec<_> = rows.by_ref().take(slice.uat.as_ref().map_or(0, |uat| uat.criteria.len())).collect();
        let Some(plan) = &slice.plan else { continue };
        tasks_so_far += plan.tasks.len();
        let cites = own.iter().any(|(_, links)| links.iter().any(|link| link.cited_at.is_some()));
        for (item, links) in own {
            if links.iter().any(|link| link.kind.covers() && link.column < tasks_so_far) {
                continue;
            } else if cites {
                hits.push(hit(item, "milestone.uncovered-uat"));
                continue;
            }
            // Stemming is costly, so tasks are read only until one shares a word.
            let terms = vocabulary.terms(&item.title);
            while !terms.iter().any(|term| said.contains(term)) && tasks_read < tasks_so_far {
                said.extend(vocabulary.terms(&context.text(&coverage.matrix.columns[tasks_read].place)));
                tasks_read += 1;
            }
            if !terms.iter().any(|term| said.contains(term)) {
                hits.push(hit(item, "milestone.unmatched-uat").severity(Severity::Info));
            }
        }
    }
    Outcome::Ran(hits)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        formats::milestone::testing::*,
        model::{LinkChoice, LinkDecision},
    };

    fn confirmed(mut context: Context, row: &str, column: &str) -> Context {
        let (row, column, decision) = (row.into(), column.into(), LinkDecision::Confirmed);
        context.decisions.links.push(LinkChoice { row, column, decision, hash: String::new(), by: String::new() });
        context
    }

    #[test]
    fn a_criterion_is_covered_by_a_citation_or_a_confirmed_link() {
        let dropped = clean().edit(SECOND, "SC-2", "SC-20");
        dropped.raises(&GOAL, &["roadmap.yaml:11 CRITICAL No task addresses SC-2"]);
        assert!(goals(&confirmed(dropped.context(), "SC-2", "M001-S002-T0001")).hits().is_empty());
        dropped
            .edit(FIRST, "SC-1", "it")
            .raises(&GOAL, &["WARNING The plan cites no success criterion, so SC-1, SC-2"]);
        clean().edit(FIRST, "[REQ-01]", "[]").raises(&GOAL, &["CRITICAL No task addresses REQ-01"]);
    }

    #[test]
    fn a_later_slice_covers_no_acceptance_criterion() {
        let dropped = clean().edit(FIRST, "(AC-2)", "");
        dropped.raises(&UAT, &["WARNING No task cites S1.AC-2"]);
        assert_eq!(uat(&confirmed(dropped.context(), "S001/AC-2", "M001-S002-T0001")).hits().len(), 1);
        assert_eq!(uat(&confirmed(dropped.context(), "S001/AC-2", "M001-S001-T0001")).hits().len(), 0);
        let uncited = dropped.edit(FIRST, "(AC-1)", "");
        uncited.raises(&UAT, &[]);
        uncited.edit(FIRST_UAT, "</acceptance", "- Invoices print\n</acceptance").raises(&UAT, &["INFO"]);
    }

    #[test]
    fn a_decision_must_be_cited_by_a_task() {
        clean().edit(FIRST, "per D-01", "<!-- D-01 -->").raises(&DECISION, &["M001-CONTEXT.md:4 CRITICAL"]);
        clean().edit(FIRST, "per D-01", "").without(CONTEXT).raises(&DECISION, &[]);
    }
}
