//! Dependencies flow from earlier slices only.

use std::{
    cmp::Ordering,
    collections::{HashMap, HashSet},
};

use super::{Milestone, Placed, SlicePlan, each_task};
use crate::{
    engine::{Context, Hit, Outcome, Rule, views},
    formats::milestone::{discover, plan::own_document, slice::TaskId},
    model::edges,
    review::Severity,
    text::Message,
};

pub static BROKEN: Rule = Rule {
    id: "milestone-broken-dependency",
    severity: Severity::Critical,
    finds: "A dependency on a task that does not exist, in this milestone or another, or that is in the same or a later slice.",
    why: "Slices run in order, and the tasks of one slice run side by side.",
    check: broken,
};

pub static CYCLE: Rule = Rule {
    id: "milestone-cycle",
    severity: Severity::Critical,
    finds: "Tasks that depend on each other in a circle, with its path.",
    why: "None of them can start.",
    check: cycles,
};

fn broken(context: &Context) -> Outcome {
    let milestone = Milestone::of(context);
    let own_number = discover::number(&milestone.layout.id, 'M', 3).unwrap_or_default();
    let mut other_slices: HashMap<String, HashSet<String>> = HashMap::new();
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
    each_task(context, |placed: Placed| {
        let hit = |need: &String| {
            let here = milestone.by_id.get(need).map(|(_, slice)| slice.cmp(&placed.slice.number));
            let id = match here.or_else(|| elsewhere(need)) {
                Some(Ordering::Less) => return None,
                Some(Ordering::Equal) => "milestone.same-slice",
                Some(Ordering::Greater) => "milestone.later-slice",
                None => "milestone.dangling",
            };
            Some(
                Hit {
                    subject: format!("{} {need}", placed.task.id),
                    ..placed.hit(Message::new(id).with("need", need))
                }
                .quoting(need),
            )
        };
        placed.task.needs.iter().filter_map(hit).collect::<Vec<_>>()
    })
}

fn cycles(context: &Context) -> Outcome {
    let graph = views::task_graph(&context.model());
    let hit = |cycle: &Vec<usize>| {
        let path: Vec<&str> = edges::around(cycle).map(|node| &*graph.nodes[node].key).collect();
        let mut place = graph.nodes[cycle[0]].place.clone();
        place.lines.last = place.line();
        Hit::new(path.join(" "), place, Message::new("milestone.cycle").with("path", path.join(" → ")))
    };
    graph.shape().cycles.iter().map(hit).collect()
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
