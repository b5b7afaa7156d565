//! Kiro's `## Task Dependency Graph`: a JSON fence that sorts the tasks into waves, which run one after another.

use super::{citations::Index, task_list};
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    model::{Edge, Task, edges},
    review::Severity,
    text::{Document, Message, json::Json, listing::some_of},
};

pub static RULE: Rule = Rule { id: "kiro-waves", severity: Severity::Warning, check };

/// Between two waves, more lines than this would only blot the drawing.
const MOST_EDGES: usize = 64;

struct Waves {
    /// Where the fence starts.
    line: usize,
    /// The task ids of each wave; `None` if the JSON is broken.
    ids: Option<Vec<Vec<String>>>,
}

fn read(plan: &Document) -> Option<Waves> {
    let fence =
        plan.fences().iter().rfind(|fence| fence.language == "json" && plan.slice(fence.code).contains("\"waves\""))?;
    let json = Json::read(plan.slice(fence.code)).ok();
    let ids = json.map(|json| json.get("waves").items().iter().map(task_ids).collect());
    Some(Waves { line: fence.lines.first, ids })
}

fn task_ids(wave: &Json) -> Vec<String> {
    let listed = if wave.is_map() { wave.get("tasks") } else { wave };
    listed.items().iter().filter_map(Json::text).map(str::to_owned).collect()
}

fn positions(index: &Index, id: &str) -> std::ops::Range<usize> {
    let label = crate::read::ids::task_label(id.trim_start_matches('T'));
    index.exactly(&label)
}

/// Each wave after the one before it; `None` if the plan has no waves. A task in no wave, such as a checkpoint, keeps
/// its place in the list.
pub fn order(plan: &Document, tasks: &[Task]) -> Option<Vec<Edge>> {
    let index = Index::new(tasks.iter().map(|task| &*task.item.label));
    let (mut is_placed, mut waves) = (vec![false; tasks.len()], Vec::new());
    for ids in read(plan)?.ids? {
        let mut wave: Vec<usize> = ids.iter().flat_map(|id| positions(&index, id)).collect();
        wave.retain(|&at| !std::mem::replace(&mut is_placed[at], true));
        waves.extend((!wave.is_empty()).then_some(wave));
    }
    let mut found = Vec::new();
    for pair in waves.windows(2) {
        let skipped = if pair[0].len() * pair[1].len() > MOST_EDGES { pair[0].len() - 1 } else { 0 };
        for &after in &pair[1] {
            for &before in &pair[0][skipped..] {
                let reason =
                    message!("edge.wave", after = &tasks[after].item.label, before = &tasks[before].item.label);
                found.push(Edge { reason, out_of_order: false, ..edges::listed(tasks, before, after) });
            }
        }
    }
    found.extend((1..tasks.len()).filter(|&at| !is_placed[at]).map(|at| edges::listed(tasks, at - 1, at)));
    (!waves.is_empty()).then_some(found)
}

fn check(context: &Context) -> Outcome {
    let (plan, list) = (context.main(), task_list(context));
    let Some(Waves { line, ids }) = read(plan) else { return Outcome::NotApplicable };
    let Some(waves) = ids else {
        return Outcome::Ran(vec![Hit::new("json", plan.place(line), Message::new("kiro.waves.broken"))]);
    };
    let index = Index::new(list.leaves().map(|entry| &*entry.item.label));
    let unknown: Vec<&String> = waves.iter().flatten().filter(|id| positions(&index, id).is_empty()).collect();
    let message = message!("kiro.waves.unknown", list = some_of(&unknown));
    (!unknown.is_empty()).then(|| Hit::new("unknown", plan.place(line), message)).into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        formats::testing::{context, hits},
        review::Stage,
    };

    #[test]
    fn waves_give_the_order_and_name_only_tasks_that_exist() {
        let text = "- [ ] 1. A\n  - [ ] 1.1 B\n  - [ ] 1.2 C\n- [ ] 2. D\n- [ ] 3. Check\n## Task Dependency Graph\n```json\n\
                    {\"waves\": [{\"id\": 0, \"tasks\": [\"1.1\", \"2\"]}, {\"id\": 1, \"tasks\": [\"1.2\", \"2.9\"]}]}\n```\n";
        let context = context(Stage::Plan, &[(".kiro/specs/a/tasks.md", text)]);
        let edges: Vec<String> = context.model().edges.iter().map(|it| format!("{}>{}", it.before, it.after)).collect();
        assert_eq!(edges, ["T1.1>T1.2", "T2>T1.2", "T2>T3"]);
        assert_eq!(hits(&RULE, &context), ["7 WARNING The waves name tasks that the plan does not have: 2.9"]);
    }
}
