//! What looks like a task or a requirement, and was not read as one.

use std::cell::LazyCell;

use foldhash::HashSet;

use crate::{
    engine::{Context, Hit, Outcome, Rule},
    model::{Item, ItemKind},
    read::{
        ids::{self, Id},
        labels, spec, tasks,
    },
    review::{Severity, Stage},
    text::{Document, Line, LineKind, Message, listing::some_of, safe},
};

pub static RULE: Rule = Rule { id: "not-read", severity: Severity::Warning, check };

fn check(context: &Context) -> Outcome {
    let is_plan = context.unit.stage == Stage::Plan;
    let (model, kind) = (context.model(), if is_plan { ItemKind::Task } else { ItemKind::Requirement });
    let items: Vec<&Item> = model.all().filter(|it| it.kind == kind && context.unit.has(&it.place.path)).collect();
    let mut hits = Vec::new();
    for document in &context.documents {
        let own: Vec<&Item> = items.iter().copied().filter(|item| item.place.path == document.path).collect();
        if is_fenced(document) {
            hits.push(Hit::new(
                document.path.name(),
                document.start(),
                message!("not-read.fenced", name = document.path.name()),
            ));
            continue;
        }
        let (lines, message) = match is_plan {
            true => (stray_tasks(document, &own), Message::new("not-read.tasks")),
            false => (stray_requirements(document, &own, &items), Message::new("not-read.requirements")),
        };
        if let Some((first, _)) = lines.first() {
            let list = some_of(lines.iter().map(|(line, name)| format!("{} (line {line})", safe::shorten(name, 40))));
            hits.push(Hit::new(document.path.name(), document.place(*first), message.with("list", list)));
        }
    }
    Outcome::Ran(hits)
}

/// An agent sometimes saves its answer together with the fence around it.
pub fn is_fenced(document: &Document) -> bool {
    let is_markdown = |language: &str| ["", "md", "markdown"].contains(&language);
    document.headings().is_empty()
        && document.fences().first().is_some_and(|fence| {
            is_markdown(&fence.language)
                && document.lines(fence.code).any(|line| line.text.starts_with("# ") || line.text.starts_with("## "))
        })
}

/// Plain sentences and bullets are never taken for tasks.
fn is_set_off(line: Line) -> bool {
    line.has_checkbox() || line.content().starts_with(['#', '*', '[', '-'])
}

/// The id of a line that is set off as a task: `###Task 4`, `**Task 4: …**`, `- [done] T004 …`.
fn task_id(line: Line) -> Option<String> {
    let text = line.content();
    let tagged = text.strip_prefix('[').and_then(|rest| rest.split_once(']')).map(|(_, rest)| rest.trim_start());
    let is_boxed = line.has_checkbox() || tagged.is_some() || line.text.starts_with("-[");
    if text.starts_with('#') || text.starts_with("**") && !line.starts_list_item() {
        return tasks::task_heading(text).filter(|it| !it.title.is_empty()).map(|it| ids::task_label(&it.number));
    }
    let rest = is_boxed.then_some(line.text)?.split_once(']')?.1.trim_start_matches([' ', '*']);
    let id = rest.split([' ', ':', '*']).next()?;
    let number = id.strip_prefix('T').or(id.contains('.').then_some(id))?;
    (ids::number_at_start(number) == Some(number)).then(|| ids::task_label(number))
}

fn stray_tasks(plan: &Document, tasks: &[&Item]) -> Vec<(usize, String)> {
    // A fence that is never closed swallows the rest of the plan.
    let unclosed = plan.fences().last().filter(|fence| fence.code.last == fence.lines.last).map(|fence| fence.code);
    let lost = unclosed.into_iter().flat_map(|code| plan.lines(code)).filter(|line| line.text.starts_with('#'));
    let mut found = Vec::new();
    let set_off = plan.prose(plan.body()).filter(|line| line.kind == LineKind::Text && is_set_off(*line));
    for line in set_off.chain(lost) {
        let starts_task = || tasks.binary_search_by_key(&line.number, |task| task.place.line()).is_ok();
        let is_detail = || {
            let owner = || tasks[..tasks.partition_point(|task| task.place.line() < line.number)].last();
            let is_headed = |task: &&&Item| plan.kind(task.place.line()) == LineKind::Heading;
            line.has_checkbox() && owner().filter(is_headed).is_some_and(|task| task.place.lines.contains(line.number))
        };
        let id = (!tasks.is_empty() && !is_detail()).then(|| task_id(line)).flatten().filter(|_| !starts_task());
        found.extend(id.map(|id| (line.number, id)));
    }
    let mut known = LazyCell::new(|| ids_and_groups(tasks));
    found.retain(|(_, id)| known.insert(id.clone()));
    found
}

/// `T1` and `T1.2` for the task `T1.2`.
fn ids_and_groups(tasks: &[&Item]) -> HashSet<String> {
    let mut known = HashSet::default();
    for label in tasks.iter().map(|task| ids::task_label(task.label.trim_start_matches('T'))) {
        known.extend(label.match_indices('.').map(|(at, _)| label[..at].to_owned()));
        known.insert(label);
    }
    known
}

fn stray_requirements(document: &Document, own: &[&Item], all: &[&Item]) -> Vec<(usize, String)> {
    let read =
        |item: &&Item| Id::at_start(&item.label).filter(|_| item.key == item.label).map(|id| id.family.to_owned());
    let families: HashSet<String> = own.iter().filter_map(read).collect();
    if families.is_empty() {
        return Vec::new();
    }
    let mut known: HashSet<String> = HashSet::default();
    for id in all.iter().filter_map(|item| Id::at_start(&item.label)).map(Id::canonical) {
        known.extend(id.split_once('.').map(|(whole, _)| whole.to_owned()));
        known.insert(id);
    }
    let mut found = Vec::new();
    for line in document.prose(document.body()) {
        let text = labels::untagged(labels::lead(line.text.trim_start_matches(['#', '|'])));
        let is_new = |id: &Id| families.contains(id.family) && !known.contains(&id.canonical());
        let Some(id) = Id::at_start(text).filter(is_new) else { continue };
        let is_part = id.canonical().split_once('.').is_some_and(|(whole, _)| all.iter().any(|it| it.label == whole));
        let is_stated = !crate::read::counting::is_mention(&text[id.text.len()..]);
        if is_stated && !is_part && !spec::is_left_aside(document, line.number) {
            known.insert(id.canonical());
            found.push((line.number, id.text.to_owned()));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        formats::testing::{context, hits},
        rules::{recognised, testing::*},
    };

    #[test]
    fn a_task_in_another_dress_is_named() {
        let found =
            hits(&RULE, &plan("## Task 1: A\n**Task 1: done**\n###Task 2: B\n**Task 3: C**\n- [ ] 1.1 a part\n"));
        assert!(found.len() == 1 && found[0].ends_with("T2 (line 3), T3 (line 4)"), "{found:?}");
        let list = context(Stage::Plan, &[("specs/001-a/tasks.md", "- [ ] T001 a\n- [done] T002 b\n-[ ] T003 c\n")]);
        assert!(hits(&RULE, &list)[0].ends_with("T2 (line 2), T3 (line 3)"));
    }

    #[test]
    fn a_requirement_in_another_dress_is_named_unless_it_is_left_out() {
        let text = "# S\n## Design\n### R1. A\n- **R2:** B\n\nR1 is first.\n## Out of scope\n- R3: C\n";
        let found = hits(&RULE, &spec(text));
        assert!(found.len() == 1 && found[0].ends_with(": R2 (line 4)"), "{found:?}");
    }

    #[test]
    fn a_file_in_a_fence_is_one_finding() {
        let fenced = plan("````markdown\n# P\n## Task 1: A\n````\n");
        assert!(hits(&RULE, &fenced)[0].contains("fence") && hits(&recognised::TASKS, &fenced).is_empty());
    }
}
