//! Whether tasks that run side by side can do so.

use std::collections::BTreeMap;

use super::{hit_on, with_tasks};
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    review::Severity,
    rules::gather::one_if_many,
    text::{Message, listing::some_of},
};

pub static ORDER: Rule = Rule { id: "taskplan-wave-order", severity: Severity::Critical, check: order };
pub static ASSIGNMENT: Rule = Rule { id: "taskplan-wave-assignment", severity: Severity::Warning, check: assignment };
pub static COLLISION: Rule = Rule { id: "taskplan-wave-collision", severity: Severity::Warning, check: collision };

fn order(context: &Context) -> Outcome {
    with_tasks(context, |plan| {
        let (mut early, mut alongside) = (Vec::new(), Vec::new());
        for (at, task) in plan.tasks.iter().enumerate() {
            for need in &task.needs {
                let Some(before) = plan.position(&need.text).filter(|&before| before != at) else { continue };
                let (Some(own), Some(other)) = (&plan.waves[at], &plan.waves[before]) else { continue };
                let hit = |id| {
                    let message = message!(id, task = &task.id, need = &need.text);
                    let message = message.with("own", &own.name).with("other", &other.name);
                    Hit::new(format!("{} → {}", task.id, need.text), task.document.place(need.line), message)
                };
                if own.rank < other.rank {
                    early.push(hit("taskplan.earlier-wave"));
                } else if own.rank == other.rank {
                    alongside.push(hit("taskplan.same-wave").severity(Severity::Warning));
                }
            }
        }
        early.into_iter().chain(one_if_many(alongside, "taskplan.same-wave.many")).collect()
    })
}

fn assignment(context: &Context) -> Outcome {
    with_tasks(context, |plan| {
        let mut hits = Vec::new();
        for (task, listed) in plan.tasks.iter().zip(&plan.listed_in).filter(|_| !plan.listed_waves.is_empty()) {
            let Some(listed) = listed.map(|index| &plan.listed_waves[index].wave) else {
                hits.push(hit_on(task, task.field("wave"), Message::new("taskplan.no-wave")));
                continue;
            };
            // A name that the plan does not know is a label, and no claim.
            let differs = |own: &str| plan.wave_named(own).map_or(own.parse::<usize>().is_ok(), |wave| wave != *listed);
            if let Some(own) = task.own_wave().filter(|own| differs(&own.text)) {
                let message = message!("taskplan.other-wave", own = &own.text, listed = &listed.name);
                hits.push(hit_on(task, task.document.place(own.line), message));
            }
        }
        let in_task_list = |id: &str| plan.json.get("task_ids").items().iter().any(|own| own.text() == Some(id));
        for listed in &plan.listed_waves {
            for id in listed.tasks.iter().filter(|id| plan.position(&id.text).is_none() && !in_task_list(&id.text)) {
                let message = message!("taskplan.wave-only", task = &id.text, wave = &listed.wave.name);
                hits.push(Hit::new(&id.text, listed.document.place(id.line), message));
            }
        }
        one_if_many(hits, "taskplan.assignment.many")
    })
}

fn collision(context: &Context) -> Outcome {
    with_tasks(context, |plan| {
        let mut writers: BTreeMap<(usize, &str), Vec<usize>> = BTreeMap::new();
        for (at, task) in plan.tasks.iter().enumerate() {
            let Some(wave) = &plan.waves[at] else { continue };
            for file in task.written().filter(|file| !file.path.ends_with(['/', '*'])) {
                let tasks = writers.entry((wave.rank, &file.path)).or_default();
                tasks.extend((tasks.last() != Some(&at)).then_some(at));
            }
        }
        let needs = |task: usize, other: usize| {
            plan.tasks[task].needs.iter().any(|need| plan.position(&need.text) == Some(other))
        };
        let in_a_row =
            |tasks: &[usize]| tasks.windows(2).all(|pair| needs(pair[0], pair[1]) || needs(pair[1], pair[0]));
        let mut shared: BTreeMap<Vec<usize>, Vec<&str>> = BTreeMap::new();
        for ((_, path), tasks) in writers.into_iter().filter(|(_, tasks)| !in_a_row(tasks)) {
            shared.entry(tasks).or_default().push(path);
        }
        let hit = |(tasks, paths): (Vec<usize>, Vec<&str>)| {
            let ids: Vec<&str> = tasks.iter().map(|&at| &*plan.tasks[at].id).collect();
            let second = &plan.tasks[tasks[1]];
            let line = second.written().find(|file| file.path == paths[0]).map_or(1, |file| file.line);
            let message = message!("taskplan.collision", tasks = some_of(&ids), paths = some_of(&paths));
            Hit::new(some_of(&ids).replace(", ", " + "), second.document.place(line), message)
        };
        one_if_many(shared.into_iter().map(hit).collect(), "taskplan.collision.many")
    })
}

#[cfg(test)]
mod tests {
    use super::{super::super::testing::*, *};

    #[test]
    fn a_dependency_belongs_in_an_earlier_wave() {
        let with = |wave| inline(&[r#""id": "A", "wave": 2, "deps": ["B"]"#, &format!(r#""id": "B", "wave": {wave}"#)]);
        with(3).raises(&ORDER, &["CRITICAL A depends on B but is in an earlier wave"]);
        with(2).raises(&ORDER, &["WARNING A depends on B but is in the same wave"]);
        with(1).raises(&ORDER, &[]);
    }

    #[test]
    fn the_plan_and_its_tasks_agree_on_the_waves() {
        clean()
            .edit(PLAN, "[\"TASK-002\"]", "[\"TASK-009\"]")
            .raises(&ASSIGNMENT, &["TASK-002 is in no wave", "TASK-009"]);
        clean().edit(SECOND, "\"wave\": 2", "\"wave\": 1").raises(&ASSIGNMENT, &["TASK-002 says wave 1"]);
        clean().edit(SECOND, "\"wave\": 2", "\"wave\": \"routes\"").raises(&ASSIGNMENT, &[]);
    }

    #[test]
    fn reading_a_file_or_writing_it_later_is_no_collision() {
        let beside = |other| inline(&[r#""wave": 1, "files": ["a.py", "b.py"]"#, other]);
        beside(r#""wave": 1, "files": ["a.py", "b.py"]"#)
            .raises(&COLLISION, &["TASK-001, TASK-002 run in one wave and write a.py, b.py"]);
        beside(r#""wave": 2, "files": ["a.py"]"#).raises(&COLLISION, &[]);
        beside(r#""wave": 1, "files": [{"path": "a.py", "action": "verify"}]"#).raises(&COLLISION, &[]);
    }
}
