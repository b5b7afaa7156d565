//! What to look at for each question of a task plan's checklist.

use std::cmp::Reverse;

use super::{discover, model, plan::Plan, rules::files::unlisted, task::Task};
use crate::{
    engine::{Context, Evidence, views},
    model::ItemKind,
    rules::pairing,
    text::listing::some_of,
};

pub fn coverage(context: &Context) -> Vec<Evidence> {
    let model = context.model();
    let matrices = [views::requirements_by_tasks(&model), model::criteria_by_tasks(&model)];
    let found: Vec<Evidence> = matrices.into_iter().flat_map(|matrix| pairing::gaps_first(context, matrix)).collect();
    let plan = Plan::of(context);
    let aim = plan.json.first_of(&["objective", "summary"]);
    match found.is_empty() && !aim.is_empty() {
        true => {
            vec![Evidence::new(plan.document.span(aim.lines), "no requirements are known; this is the plan's own aim")]
        }
        false => found,
    }
}

/// Every task, those with the highest score first.
fn ranked(context: &Context, judge: impl Fn(&Task) -> (usize, Evidence)) -> Vec<Evidence> {
    let mut judged: Vec<_> = Plan::of(context).sound_tasks().map(judge).collect();
    judged.sort_by_key(|(score, _)| Reverse(*score));
    judged.into_iter().map(|(_, evidence)| evidence).collect()
}

pub fn largest_tasks(context: &Context) -> Vec<Evidence> {
    ranked(context, |task| {
        let (files, steps, criteria) = (task.written().count(), task.steps().count(), task.criteria.len());
        let note = format!("{}: files {files}, steps {steps}, criteria {criteria}", task.id);
        (2 * files + steps + criteria, Evidence::new(task.place(), note))
    })
}

pub fn thinnest_criteria(context: &Context) -> Vec<Evidence> {
    ranked(context, |task| {
        let names = task.written().map(|file| file.path.rsplit('/').next().unwrap_or_default());
        let unproved: Vec<&str> = names.filter(|name| !task.criteria.iter().any(|it| it.text.contains(name))).collect();
        let note = match unproved.is_empty() {
            true => format!("{}: its criteria name every file that it writes", task.id),
            false => format!("{}: no criterion names {}", task.id, some_of(&unproved)),
        };
        let place = task.criteria.first().zip(task.criteria.last()).map_or_else(
            || task.field("convergence"),
            |(first, last)| task.document.span(crate::text::Lines::new(first.line, last.line)),
        );
        (unproved.len(), Evidence::new(place, note).beside(task.field("action")))
    })
}

pub fn files(context: &Context) -> Vec<Evidence> {
    ranked(context, |task| {
        let missing = unlisted(task);
        let note = match missing.is_empty() {
            true => format!("{} writes {}", task.id, some_of(task.written().map(|file| &file.path))),
            false => format!("{} mentions {}, but does not list it", task.id, some_of(&missing)),
        };
        let note = if task.written().next().is_none() { format!("{} writes no file", task.id) } else { note };
        let score = missing.len() + usize::from(task.files.is_empty());
        (score, Evidence::new(task.field("description"), note).beside(task.field("files")))
    })
}

pub fn constraints(context: &Context) -> Vec<Evidence> {
    let specs = context.project.list(&discover::workflow_of(&context.unit.path).join("specs"));
    let on_architecture =
        specs.iter().filter(|it| it.path.is_markdown() && it.path.name().to_lowercase().contains("arch"));
    let documents = on_architecture.filter_map(|entry| context.document(&entry.path));
    let directives = documents.flat_map(|document| pairing::directives(&document)).collect();
    let mut found = pairing::closest(context, directives, context.model().of_kinds(&[ItemKind::Task]));
    let plan = Plan::of(context);
    let own = [
        plan.json.get("constraints"),
        plan.json.get("design_decisions"),
        plan.json.get("shared_context").get("conventions"),
    ];
    let stated = own.into_iter().flat_map(|list| list.each());
    found.extend(
        stated.map(|entry| Evidence::new(plan.document.span(entry.lines), "the plan's own constraint or decision")),
    );
    found
}

#[cfg(test)]
mod tests {
    use super::{super::testing::*, *};

    #[test]
    fn a_constraint_is_shown_beside_the_task_that_it_bears_on() {
        let context = clean().with(".workflow/specs/architecture.md", "- A route answers JSON, never HTML\n").context();
        let first = &constraints(&context)[0];
        assert_eq!((&*first.place.path, first.beside.as_ref().unwrap().path.name()), (SECOND, "architecture.md"));
    }

    #[test]
    fn a_file_that_no_criterion_names_comes_first() {
        let context = clean().edit(SECOND, "src/api.py contains", "It contains").context();
        assert_eq!(thinnest_criteria(&context)[0].note, "TASK-002: no criterion names api.py");
    }
}
