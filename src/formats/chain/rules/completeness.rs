//! What each section of an intent must hold.

use super::template;
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    formats::chain::read::intent::{self, Section},
    model::{Item, ItemKind},
    read::labels,
    review::Severity,
    rules::gather::one_if_many,
    text::{Heading, Message, safe, words},
};

pub static CONSTRAINTS: Rule = Rule {
    id: "unbound-constraint",
    severity: Severity::Critical,
    check: |context| within(context, Section::Constraints, constraints),
};

pub static ZONES: Rule =
    Rule { id: "missing-zone", severity: Severity::Critical, check: |context| within(context, Section::Zones, zones) };

pub static DONE_WHEN: Rule = Rule {
    id: "missing-done-when",
    severity: Severity::Critical,
    check: |context| within(context, Section::StopRules, done_when),
};

pub static METRICS: Rule = Rule {
    id: "missing-metrics",
    severity: Severity::Critical,
    check: |context| within(context, Section::Metrics, metrics),
};

pub static CONTEXT: Rule = Rule {
    id: "incomplete-context",
    severity: Severity::Critical,
    check: |context| within(context, Section::Context, strategic_context),
};

/// A section that is missing or empty has its finding in the structure phase.
fn within(context: &Context, section: Section, check: fn(&Context, &Heading) -> Vec<Hit>) -> Outcome {
    match section.find(context.main()).filter(|heading| !template::is_empty(context.main(), heading)) {
        Some(heading) => Outcome::Ran(check(context, heading)),
        None => Outcome::NotRun(message!("not-run.no-section", section = section.name())),
    }
}

fn lacking(context: &Context, heading: &Heading, names: Vec<&str>, message: Message) -> Vec<Hit> {
    let list = names.join(", ");
    let hit = || Hit::new(&list, context.main().place(heading.line()), message.with("list", &list));
    (!names.is_empty()).then(hit).into_iter().collect()
}

fn says_nothing(item: &Item) -> bool {
    labels::is_any(item.title.trim_end_matches('.'), &["none", "n/a", "na", "нет", "—", "–", "-"])
}

fn constraints(context: &Context, _: &Heading) -> Vec<Hit> {
    // The model gives a group to each that is bound in one way, so only the others need the section read again.
    if context.model().all().all(|item| item.kind != ItemKind::Constraint || item.group.is_some()) {
        return Vec::new();
    }
    let hit = |(item, bindings): (Item, Vec<&str>)| {
        let message = match bindings.len() {
            0 if !says_nothing(&item) => Message::new("unbound-constraint"),
            2 => Message::new("unbound-constraint.both"),
            _ => return None,
        };
        Some(Hit::new(item.key, item.place, message.with("id", &item.label)).listed_as(item.label).quoting(item.title))
    };
    let hits = intent::constraints(context.main()).into_iter().filter_map(hit).collect();
    one_if_many(hits, "unbound-constraint.many")
}

fn zones(context: &Context, heading: &Heading) -> Vec<Hit> {
    let found = context.own_items(&[ItemKind::Zone]);
    let is_missing = |name: &&str| found.iter().all(|zone| zone.label != *name || zone.title.is_empty());
    lacking(
        context,
        heading,
        intent::ZONES.iter().map(|zone| zone.0).filter(is_missing).collect(),
        Message::new("missing-zone"),
    )
}

fn done_when(context: &Context, heading: &Heading) -> Vec<Hit> {
    // It may also stand inside another rule.
    let says_it = |rule: &Item| {
        let text = words::fold(&safe::one_line(&context.text(&rule.place)));
        text.split_once("done when")
            .is_some_and(|(before, criterion)| !before.ends_with("not ") && criterion.contains(char::is_alphanumeric))
    };
    let is_missing = !context.own_items(&[ItemKind::StopRule]).iter().any(|rule| rule.group.is_some() || says_it(rule));
    lacking(context, heading, Vec::from_iter(is_missing.then_some("Done when")), Message::new("missing-done-when"))
}

fn metrics(context: &Context, heading: &Heading) -> Vec<Hit> {
    let is_missing = context.own_items(&[ItemKind::Metric]).iter().all(says_nothing);
    lacking(context, heading, Vec::from_iter(is_missing.then_some("Health Metrics")), Message::new("missing-metrics"))
}

fn strategic_context(context: &Context, heading: &Heading) -> Vec<Hit> {
    const LABELS: [(&str, &[&str]); 2] = [
        ("Interacts with", &["interacts with", "взаимодействует с", "затрагивает"]),
        ("Priority trade-off", &["priority trade", "priority / trade", "приоритет:", "компромисс"]),
    ];
    let text = words::fold(&safe::one_line(context.main().slice(heading.content())));
    let missing = LABELS.iter().filter(|(_, forms)| !forms.iter().any(|form| text.contains(form)));
    lacking(context, heading, missing.map(|(name, _)| *name).collect(), Message::new("incomplete-context"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{formats::testing::hits, rules::testing::intent};

    #[test]
    fn a_constraint_has_exactly_one_binding() {
        let found = hits(&CONSTRAINTS, &intent("## Constraints\n- A\n- (hard) B\n### Steering\n- C\n- [hard] D\n"));
        assert_eq!(
            found,
            [
                "2 CRITICAL Constraint C1 is neither steering nor hard",
                "6 CRITICAL Constraint C4 is both steering and hard"
            ]
        );
    }

    #[test]
    fn a_zone_may_be_marked_as_not_applicable() {
        let text = "## Autonomy Zones\n- Full autonomy: tests\n- Proposal-first: schema\n- No autonomy: N/A\n";
        assert_eq!(hits(&ZONES, &intent(text)), ["1 CRITICAL Autonomy Zones say nothing of Guarded"]);
        assert!(hits(&ZONES, &intent(&format!("{text}- **Guarded:** N/A\n"))).is_empty());
    }

    #[test]
    fn done_when_needs_a_criterion() {
        assert_eq!(hits(&DONE_WHEN, &intent("## Stop Rules\n- Halt if: x\n- Done when:\n")).len(), 1);
        assert_eq!(hits(&DONE_WHEN, &intent("## Stop Rules\n- Not done when a test fails.\n")).len(), 1);
        assert!(hits(&DONE_WHEN, &intent("## Stop Rules\n- Halt if: x. Done\n  when: y\n")).is_empty());
        assert!(hits(&DONE_WHEN, &intent("## Stop Rules\n- Done when a late loan shows its fine\n")).is_empty());
    }

    #[test]
    fn none_is_no_metric_and_a_missing_section_is_not_reported_twice() {
        assert_eq!(hits(&METRICS, &intent("## Health Metrics\nNone.\n")).len(), 1);
        assert!(hits(&METRICS, &intent("## Health Metrics\nNone of the 40 tests fails.\n")).is_empty());
        assert!(matches!((METRICS.check)(&intent("")), Outcome::NotRun(_)));
    }

    #[test]
    fn the_context_needs_both_labels() {
        let text = "## Strategic Context\n- **Interacts with:** mail\n";
        assert_eq!(hits(&CONTEXT, &intent(text)), ["1 CRITICAL Strategic Context lacks Priority trade-off"]);
        assert!(hits(&CONTEXT, &intent(&format!("{text}- Priority tradeoff: trust\n"))).is_empty());
    }
}
