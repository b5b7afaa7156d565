//! Whether every requirement has a task.

use super::{Plan, with_tasks};
use crate::{
    engine::{Context, Hit, Outcome, Rule, views},
    model::{Item, ItemKind},
    review::Severity,
    rules::{coverage::Gaps, gather::FEW},
    text::{Message, listing::some_of},
};

pub static BASELINE: Rule = Rule { id: "taskplan-no-baseline", severity: Severity::Critical, check: baseline };
pub static UNCOVERED: Rule = Rule { id: "taskplan-uncovered", severity: Severity::Critical, check: uncovered };

fn has_baseline(context: &Context) -> bool {
    context.model().items.iter().any(|item| item.kind == ItemKind::Requirement)
}

fn baseline(context: &Context) -> Outcome {
    let hit = || Hit::new("plan", Plan::of(context).place(), Message::new("taskplan.no-baseline"));
    (!has_baseline(context)).then(hit).into_iter().collect()
}

pub fn uncovered_message(requirement: &Item) -> Message {
    message!("taskplan.uncovered", id = &requirement.label, requirement = requirement.name())
}

fn uncovered(context: &Context) -> Outcome {
    if !has_baseline(context) {
        return Outcome::NotRun(Message::new("taskplan.not-run.no-baseline"));
    }
    with_tasks(context, |plan| {
        let coverage = context.coverage(views::requirements_by_tasks(&context.model()));
        let Gaps { uncovered: gaps, cites_any, .. } = Gaps::among(&coverage, |_| true);
        if !cites_any && gaps.len() > FEW {
            let ids = some_of(gaps.iter().map(|item| &item.label));
            return vec![Hit::new("plan", plan.place(), message!("taskplan.untraced", ids = ids))];
        }
        gaps.into_iter().map(|item| Hit::new(&item.key, plan.place(), uncovered_message(item))).collect()
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        formats::task_plans::testing::*,
        model::{LinkChoice, LinkDecision},
    };

    const ROADMAP: &str = ".workflow/roadmap.md";

    #[test]
    fn the_plans_own_references_are_a_baseline() {
        let alone = clean().without(ROADMAP);
        alone.raises(&BASELINE, &["cannot verify coverage without requirements baseline"]);
        alone.edit(PLAN, "\"summary\"", "\"requirement_refs\": [\"REQ-001\"], \"summary\"").raises(&BASELINE, &[]);
    }

    #[test]
    fn a_longer_id_does_not_cover_but_a_confirmed_link_does() {
        let sample = clean().edit(SECOND, "REQ-002", "REQ-0021");
        sample.raises(&UNCOVERED, &["CRITICAL REQ-002"]);
        let mut context = sample.context();
        let (row, column) = ("REQ-002".into(), "TASK-002".into());
        let decision = LinkDecision::Confirmed;
        context.decisions.links.push(LinkChoice { row, column, decision, hash: String::new(), by: String::new() });
        assert_eq!(uncovered(&context), Outcome::Ran(Vec::new()));
    }

    #[test]
    fn a_plan_that_cites_nothing_gets_one_finding() {
        let roadmap = "**Requirements**: FR-1, FR-2, FR-3, FR-4\n";
        clean().with(ROADMAP, roadmap).raises(&UNCOVERED, &["FR-1, FR-2, FR-3, FR-4"]);
    }

    #[test]
    fn a_range_covers_what_lies_in_it() {
        let sample = inline(&[r#""description": "Meets FR-1~3, then FR-4–NFR-1""#]);
        sample.with(ROADMAP, "Requirements: FR-1, FR-2, FR-3, FR-4, FR-5, NFR-1").raises(&UNCOVERED, &["FR-5"]);
    }
}
