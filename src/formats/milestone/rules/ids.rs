//! The attributes of a task's opening tag, and what the plan claims about them.

use foldhash::HashSet;

use super::{Milestone, Placed, SlicePlan, each_slice, each_task, is_denied, phrases_in};
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    formats::milestone::{discover, slice::TaskId},
    review::Severity,
    text::Message,
};

const TIERS: [&str; 3] = ["haiku", "sonnet", "opus"];

pub static ID: Rule = Rule { id: "milestone-task-id", severity: Severity::Critical, check: ids };
pub static ATTRIBUTES: Rule = Rule { id: "milestone-task-attributes", severity: Severity::Warning, check: attributes };
pub static PROMOTION: Rule = Rule { id: "milestone-promotion-claim", severity: Severity::Warning, check: promotion };

fn ids(context: &Context) -> Outcome {
    let name = Milestone::of(context).layout.id.clone();
    let milestone = discover::number(&name, 'M', 3).unwrap_or_default();
    each_slice(context, |slice, plan| {
        let (mut hits, mut next, mut seen) = (Vec::new(), 1, HashSet::default());
        for (task, position) in plan.tasks.iter().zip(1..) {
            let own = TaskId::read(&task.id);
            // A count that is off once stays off, and that is one fault.
            let fits = |id: TaskId| {
                (id.milestone, id.slice) == (milestone, slice.number) && [position, next].contains(&id.task)
            };
            if !(own.is_some_and(fits) & seen.insert(&task.id)) {
                let expected = format!("{name}-{}-T{position:04}", slice.id);
                let id = if task.tag.filled("id").is_some() { "milestone.wrong-id" } else { "milestone.no-id" };
                let hit = Placed { slice, plan, task }.hit(message!(id, expected = &expected));
                hits.push(Hit { subject: expected, ..hit });
            }
            next = own.map_or(next, |id| id.task).saturating_add(1);
        }
        hits
    })
}

fn attributes(context: &Context) -> Outcome {
    each_task(context, |placed| {
        let tag = &placed.task.tag;
        let given =
            [("depends_on", tag.attribute("depends_on")), ("wave", tag.filled("wave")), ("tier", tag.filled("tier"))];
        let absent: Vec<&str> = given.iter().filter(|(_, value)| value.is_none()).map(|(name, _)| *name).collect();
        let wave = tag.filled("wave").filter(|wave| wave.parse() != Ok(placed.slice.number));
        let tier = tag.filled("tier").filter(|tier| !TIERS.contains(tier));
        let hit = |id, name, value: &str| {
            let message = Message::new(id).with(name, value).with("number", placed.slice.number);
            Hit { subject: format!("{} {id}", placed.task.id), ..placed.hit(message) }
        };
        let faults = [
            (!absent.is_empty()).then(|| hit("milestone.no-attribute", "names", &absent.join(", "))),
            wave.map(|wave| hit("milestone.wrong-wave", "wave", wave)),
            tier.map(|tier| hit("milestone.wrong-tier", "tier", tier)),
        ];
        faults.into_iter().flatten().collect::<Vec<_>>()
    })
}

fn is_shown(trigger: &str, plan: &SlicePlan) -> bool {
    let mut needed = HashSet::default();
    match trigger {
        "parallelism" => plan.tasks.len() > 1,
        "mixed-tiers" | "mixed tiers" => {
            plan.tasks.iter().any(|task| task.tag.filled("tier") != plan.tasks[0].tag.filled("tier"))
        }
        _ => plan.tasks.iter().any(|task| task.needs.len() > 1 || task.needs.iter().any(|need| !needed.insert(need))),
    }
}

fn promotion(context: &Context) -> Outcome {
    each_slice(context, |slice, plan| {
        let text = &plan.source.text;
        let (mut hits, mut seen) = (Vec::new(), HashSet::default());
        let triggers = phrases_in(text, &["parallelism", "mixed-tiers", "mixed tiers", "non-linear", "nonlinear"]);
        for (span, trigger) in triggers {
            let at = span.start;
            let before =
                text[text.floor_char_boundary(at.saturating_sub(200))..at].rsplit("\n\n").next().unwrap_or_default();
            let after = text[at..text.floor_char_boundary(at + 200)].lines().next().unwrap_or_default();
            let is_claim = [before, after].iter().any(|words| words.to_ascii_lowercase().contains("promot"));
            let is_denied = is_denied(text, at) || [": false", ": no"].iter().any(|denial| after.contains(denial));
            if is_claim && !is_denied && seen.insert(trigger) && !is_shown(trigger, plan) {
                let message = message!("milestone.false-trigger", slice = &slice.id, trigger = trigger);
                hits.push(Hit::new(format!("{} {trigger}", slice.id), plan.source.at(at), message));
            }
        }
        hits
    })
}

#[cfg(test)]
mod tests {
    use super::{super::super::testing::*, *};

    #[test]
    fn an_id_fits_its_folder_and_its_position() {
        for id in ["M001-S002-T0002", "M001-S001-T0001", "M002-S002-T0001", "M001-S002-T1"] {
            clean().edit(SECOND, "M001-S002-T0001", id).raises(&ID, &[&format!("{id} stands where M001-S002-T0001")]);
        }
        with_sibling("", "").raises(&ID, &[]);
        with_sibling("", "").edit(FIRST, "T0002", "T0003").edit(FIRST, "T0001", "T0002").raises(&ID, &["T0002 stands"]);
        with_sibling("", "").edit(FIRST, "T0001", "T0002").raises(&ID, &["T0001", "T0002"]);
    }

    #[test]
    fn empty_dependencies_are_not_absent_ones() {
        clean().edit(FIRST, "depends_on=\"\"", "depends_on=\"[]\"").raises(&ATTRIBUTES, &[]);
        clean().edit(FIRST, "depends_on=\"\"", "").raises(&ATTRIBUTES, &["has no depends_on"]);
        clean()
            .edit(FIRST, "wave=\"1\"", "wave=\"2\"")
            .edit(FIRST, "sonnet", "big")
            .raises(&ATTRIBUTES, &["wave 2", "tier big"]);
    }

    #[test]
    fn a_trigger_must_show_in_the_tasks() {
        let claim = "<objective>Promotion triggers: parallelism, mixed-tiers. ";
        clean().edit(FIRST, "<objective>", claim).raises(&PROMOTION, &["parallelism", "mixed-tiers"]);
        with_sibling("", "").edit(FIRST, "<objective>", claim).raises(&PROMOTION, &[]);
        acting("Mind parallelism.").raises(&PROMOTION, &[]);
    }
}
