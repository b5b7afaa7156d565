//! Dependencies flow from earlier slices only.

use std::cmp::Ordering;

use foldhash::{HashMap, HashSet};

use super::{Milestone, Placed, SlicePlan};
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    formats::milestone::{discover, plan::own_document, slice::TaskId},
    review::Severity,
    rules::{
        cycles::{self, Reach, Wording},
        needs::{self, Unmet},
    },
};

pub static BROKEN: Rule = Rule { id: "milestone-broken-dependency", severity: Severity::Critical, check: broken };
pub static CYCLE: Rule = Rule { id: "milestone-cycle", severity: Severity::Critical, check: cycles };

fn broken(context: &Context) -> Outcome {
    let milestone = Milestone::of(context);
    let own_number = discover::number(&milestone.layout.id, 'M', 3).unwrap_or_default();
    let mut other_slices: HashMap<String, HashSet<String>> = HashMap::default();
    // When another milestone's task runs, compared with this one.
    let mut elsewhere = |need: &str| {
        let number = TaskId::read(need)?.milestone;
        let (slice, _) = need.rsplit_once('-').filter(|_| number != own_number)?;
        let ids = other_slices.entry(slice.to_owned()).or_insert_with(|| {
            let folder = milestone.layout.folder().folder().join(&slice.replace('-', "/slices/"));
            let plan = own_document(context, &folder, "PLAN.md").map(|document| SlicePlan::read(document, slice));
            plan.into_iter().flat_map(|plan| plan.tasks).map(|task| task.id).collect()
        });
        ids.contains(need).then(|| number.cmp(&own_number))
    };
    let model = context.model();
    let tasks: HashMap<&String, Placed> =
        model.tasks.iter().map(|task| &task.item.key).zip(milestone.tasks()).collect();
    if tasks.is_empty() {
        return super::not_run();
    }
    let hits = needs::unmet(&model).into_iter().filter_map(|(edge, unmet)| {
        let (placed, need) = (tasks.get(&edge.after)?, &edge.before);
        let order = match unmet {
            Unmet::TooLate => milestone.by_id.get(need).map(|(_, slice)| slice.cmp(&placed.slice.number)),
            Unmet::Unknown(name) => elsewhere(name),
        };
        let id = match order {
            Some(Ordering::Less) => return None,
            Some(Ordering::Equal) => "milestone.same-slice",
            Some(Ordering::Greater) => "milestone.later-slice",
            None => "milestone.dangling",
        };
        let hit = placed.hit(message!(id, need = need)).quoting(need);
        Some(Hit { subject: format!("{} {need}", placed.task.id), ..hit })
    });
    hits.collect()
}

fn cycles(context: &Context) -> Outcome {
    let wording = Wording { message: "milestone.cycle", name: |task| &task.key, joint: " ", reach: Reach::Stated };
    Outcome::Ran(cycles::among_tasks(context, &wording))
}

#[cfg(test)]
mod tests {
    use super::{super::super::testing::*, *};

    #[test]
    fn a_dependency_exists_and_runs_earlier() {
        clean().edit(SECOND, "M001-S001-T0001", "M001-S001-T0009").raises(&BROKEN, &["which does not exist"]);
        with_sibling("M001-S001-T0001", "").raises(&BROKEN, &["same slice"]);
        with_sibling("M001-S002-T0001", "").raises(&BROKEN, &["runs later"]);
    }

    #[test]
    fn another_milestones_tasks_are_looked_up() {
        let earlier = with_sibling("[M000-S004-T0001]", "");
        earlier.raises(&BROKEN, &["which does not exist"]);
        earlier
            .with(".nubos-pilot/milestones/M000/slices/S004/S004-PLAN.md", "<task id=\"M000-S004-T0001\"/>")
            .raises(&BROKEN, &[]);
    }

    #[test]
    fn only_a_closed_path_is_a_cycle() {
        let circle = clean().edit(FIRST, "depends_on=\"\"", "depends_on=\"M001-S002-T0001\"");
        circle.raises(&CYCLE, &["M001-S001-T0001 → M001-S002-T0001 → M001-S001-T0001"]);
        with_sibling("M001-S002-T0001", "").raises(&CYCLE, &[]);
    }
}
