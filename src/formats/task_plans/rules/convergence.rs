//! Whether a task's criteria can show that it is done.

use super::{hit_on, with_tasks};
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    formats::task_plans::{task::Task, wording},
    review::Severity,
    rules::gather::one_if_many,
    text::listing::some_of,
};

pub static MISSING: Rule = Rule { id: "taskplan-no-criteria", severity: Severity::Critical, check: missing };
pub static SUBJECTIVE: Rule =
    Rule { id: "taskplan-subjective-criterion", severity: Severity::Warning, check: subjective };
pub static ABSTRACT: Rule = Rule { id: "taskplan-abstract-criterion", severity: Severity::Info, check: without_anchor };
pub static SINGLE: Rule = Rule { id: "taskplan-single-criterion", severity: Severity::Info, check: single };

/// A file for a suggestion to name.
pub fn main_file(task: &Task) -> &str {
    task.written().next().map_or("the changed file", |file| &file.path)
}

fn by_count(context: &Context, count: usize, [one, many]: [&'static str; 2]) -> Outcome {
    with_tasks(context, |plan| {
        let tasks = plan.sound_tasks().filter(|task| task.criteria.len() == count);
        let hits = tasks.map(|task| hit_on(task, task.field("convergence"), message!(one, path = main_file(task))));
        one_if_many(hits.collect(), many)
    })
}

fn missing(context: &Context) -> Outcome {
    by_count(context, 0, ["taskplan.no-criteria", "taskplan.no-criteria.many"])
}

fn single(context: &Context) -> Outcome {
    by_count(context, 1, ["taskplan.single-criterion", "taskplan.single-criterion.many"])
}

fn subjective(context: &Context) -> Outcome {
    with_tasks(context, |plan| {
        let mut hits = Vec::new();
        for task in plan.sound_tasks() {
            for (index, criterion) in task.criteria.iter().enumerate() {
                let Some(phrase) = wording::subjective_phrase(&criterion.text) else { continue };
                let message = message!("taskplan.subjective", index = index, phrase = phrase);
                let hit = hit_on(task, task.document.place(criterion.line), message.with("path", main_file(task)));
                hits.push(Hit { subject: format!("{} {}", task.id, criterion.text), ..hit }.quoting(&criterion.text));
            }
        }
        hits
    })
}

fn without_anchor(context: &Context) -> Outcome {
    let is_abstract = |text: &str| !wording::has_anchor(text) && wording::subjective_phrase(text).is_none();
    let hit = |task: &Task| {
        let found: Vec<usize> =
            (0..task.criteria.len()).filter(|&index| is_abstract(&task.criteria[index].text)).collect();
        let first = &task.criteria[*found.first()?];
        let message = message!("taskplan.abstract", index = some_of(found.iter().map(usize::to_string)));
        Some(hit_on(task, task.document.place(first.line), message.with("path", main_file(task))).quoting(&first.text))
    };
    with_tasks(context, |plan| one_if_many(plan.sound_tasks().filter_map(hit).collect(), "taskplan.abstract.many"))
}

#[cfg(test)]
mod tests {
    use super::{super::super::testing::*, *};

    #[test]
    fn criteria_are_counted_under_any_of_their_names() {
        let sample =
            inline(&[r#""convergence": {"criteria": [""]}"#, r#""acceptance": ["a"]"#, r#""acceptance": ["a", "b"]"#]);
        sample.raises(&MISSING, &["TASK-001 convergence.criteria: Missing"]);
        sample.raises(&SINGLE, &["TASK-002"]);
        inline(&[""; 4]).raises(&MISSING, &["4 tasks"]);
    }

    #[test]
    fn a_criterion_is_subjective_or_abstract_but_not_both() {
        let sample = inline(&[r#""acceptance": ["tags.py loads properly", "It works correctly", "Tags are sorted"]"#]);
        sample.raises(&SUBJECTIVE, &["TASK-001 convergence.criteria[1]: Too vague (\"works correctly\")"]);
        sample.raises(&ABSTRACT, &["INFO TASK-001 convergence.criteria[2]"]);
    }
}
