//! Which task needs which: what the plan states, then what its files and functions imply.

use std::sync::Arc;

use foldhash::HashSet;

use super::{names, stated_order};
use crate::{
    model::{Deferred, Edge, Model, Task, edges},
    read::{
        ids::{self, Positions, TaskMention},
        labels, tasks,
    },
    text::{Document, Line, LineKind, Words},
};

static LABELS: Words = Words::named("dependency-labels");
static LISTS: Words = Words::named("dependency-headings");
static REVERSALS: Words = Words::named("dependency-reversals");
static SEQUELS: Words = Words::named("dependency-sequels");
static OTHER_PLANS: Words = Words::named("other-plans");
static NOTHING: Words = Words::named("no-dependencies");
static DEPENDS: Words = Words::named("dependency-verbs");
static FOLLOWS: Words = Words::named("dependency-hints");

/// Sets the model's edges. Inferred ones show a fault only if some edge leads back up the plan, which is rare.
pub fn add(plan: &Arc<Document>, model: &mut Model) {
    let (tasks, plan) = (&model.tasks, plan.clone());
    let stated = without_repeats([stated(&plan, tasks), stated_order::read(&plan, tasks)].into_iter().flatten());
    let leads_back = stated.iter().any(|edge| edge.out_of_order || edge.before == edge.after)
        || edges::uses_a_file_early(tasks)
        || names::uses_a_name_early(&plan, tasks);
    if leads_back {
        model.edges = with_inferred(stated, &plan, tasks);
    } else {
        model.edges = stated.clone();
        model.harmless_edges = Deferred::new(move || {
            let known = stated.len();
            with_inferred(stated, &plan, &tasks::read(&plan)).split_off(known)
        });
    }
}

/// Stated edges come first, so that a graph keeps them.
fn with_inferred(stated: Vec<Edge>, plan: &Document, tasks: &[Task]) -> Vec<Edge> {
    without_repeats([stated, edges::from_files(tasks), names::edges(plan, tasks)].into_iter().flatten())
}

fn without_repeats(edges: impl Iterator<Item = Edge>) -> Vec<Edge> {
    let mut seen = HashSet::default();
    edges.filter(|edge| seen.insert((edge.before.clone(), edge.after.clone()))).collect()
}

fn ends_with_any(text: &str, phrases: &[&str]) -> bool {
    let text = text.trim_end_matches([' ', '*']);
    let ends_with = |phrase: &&str| {
        let split = text.len().checked_sub(phrase.len()).and_then(|at| text.split_at_checked(at));
        split.is_some_and(|(before, end)| labels::is_any(end, &[*phrase]) && !before.ends_with(char::is_alphanumeric))
    };
    phrases.iter().any(ends_with)
}

/// How firmly a line of a task says that the task needs the ones mentioned.
#[derive(PartialEq)]
enum Claim {
    Needs,
    /// "After Task 2" is a dependency; "passes after Task 9" is a forecast.
    NeedsIfEarlier,
    Mention,
}

fn claim(text: &str, mention: &TaskMention) -> Claim {
    let before = &text[..mention.at.start];
    if !before.contains(char::is_alphabetic) {
        return Claim::Mention;
    }
    let (label, value) = labels::labelled(before).unwrap_or_default();
    let rest = text[mention.at.end..].trim_start_matches([' ', '*']);
    let is_subject = rest.starts_with(char::is_lowercase) && labels::after_word(rest, &SEQUELS).is_none();
    let needs = if is_subject || labels::has_any(value, &REVERSALS) { Claim::NeedsIfEarlier } else { Claim::Needs };
    let is_aside = || value.matches('(').count() > value.matches(')').count();
    if labels::is_any(label.split(" (").next().unwrap_or(label), &LABELS) {
        let is_past = [". ", "; ", " — ", " – "].iter().any(|end| value.contains(end));
        return match labels::after_word(value, &NOTHING) {
            Some(_) => Claim::Mention,
            None if labels::has_any(value.rsplit(')').next().unwrap_or(value), &OTHER_PLANS) => Claim::Mention,
            None if is_aside() && !value.ends_with('(') || is_past => Claim::NeedsIfEarlier,
            None => needs,
        };
    }
    if let Some(value) = labels::after_word(labels::lead(before), &["consumes"]) {
        let value = value.trim_start_matches([':', '*', ' ']);
        let is_source = value.is_empty() || value.ends_with('(') || ends_with_any(value, &["from"]);
        return if is_source { needs } else { Claim::NeedsIfEarlier };
    }
    let lead = labels::lead(before);
    let is_about_this_task =
        labels::starts_with_any(lead, &["depends", "this task", "do this", "run this task", "зависит"]);
    let is_negated =
        labels::has_any(before.rsplit(['.', ';']).next().unwrap_or_default(), &["not", "never", "nothing", "не"]);
    match () {
        () if is_negated => Claim::Mention,
        () if is_about_this_task
            && (ends_with_any(before, &DEPENDS) || ends_with_any(before, &["after", "requires"])) =>
        {
            Claim::Needs
        }
        () if ends_with_any(before, &DEPENDS) && before.starts_with('#') => Claim::Needs,
        () if ends_with_any(before, &DEPENDS) || ends_with_any(before, &FOLLOWS) => Claim::NeedsIfEarlier,
        () => Claim::Mention,
    }
}

fn lists_dependencies(label: &str) -> bool {
    labels::is_any(label, &DEPENDS) || labels::is_any(label, &LISTS)
}

/// Few plans have such a label, and the lists of the others need not be followed.
fn may_list_dependencies(plan: &Document) -> bool {
    [&DEPENDS, &LISTS]
        .into_iter()
        .any(|list| plan.prose_led_by(plan.body(), list).any(|line| labels::starts_with_any(line.lead(), list)))
}

/// `Depends on: Task 3`, for a bullet under that label and for `Depends on: 3`.
fn spelled_out(label_above: Option<&str>, text: &str) -> Option<String> {
    if let Some(label) = label_above {
        let value = labels::lead(text);
        return ids::task_mentions(value).first().filter(|it| it.at.start == 0).map(|_| format!("{label}: {value}"));
    }
    let (label, value) = text.ends_with(|c: char| c.is_ascii_digit()).then(|| labels::labelled(text))??;
    let is_numbers = value.bytes().all(|byte| byte.is_ascii_digit() || b", -".contains(&byte))
        && value.split(',').all(|part| part.matches('-').count() < 2);
    (is_numbers && labels::is_any(label, &DEPENDS)).then(|| format!("{label}: Task {value}"))
}

/// `Dependencies: Task 1` for `Dependencies: U1`, in a plan whose tasks are called `U`.
fn as_tasks(line: Line, word: &str) -> Option<String> {
    let (label, value) = labels::labelled(line.text).filter(|(label, _)| labels::is_any(label, &LABELS))?;
    let mut renamed = format!("{label}: ");
    let mut parts = value.split(word);
    renamed.extend(parts.next());
    for part in parts {
        let is_counted = part.trim_start().starts_with(|c: char| c.is_ascii_digit());
        renamed.extend([if is_counted { "Task " } else { word }, part]);
    }
    Some(renamed)
}

/// A task that is the first word of its line, as in its own heading, is not one that is needed.
fn task_words_after_others(text: &str) -> impl Iterator<Item = usize> {
    let follows_a_word = |&at: &usize| text[..at].chars().rev().take_while(|&c| c != '\n').any(char::is_alphabetic);
    ids::task_word_starts(text).into_iter().filter(follows_a_word)
}

fn stated(plan: &Document, tasks: &[Task]) -> Vec<Edge> {
    const MENTIONS_A_LINE: usize = 64;
    let positions = Positions::new(tasks.iter().map(|task| task.item.label.clone()).enumerate());
    let named = |mention: &TaskMention| mention.spans.iter().flat_map(|span| positions.find(span)).collect::<Vec<_>>();
    let mut found = Vec::new();
    let mut list_label = may_list_dependencies(plan).then(labels::ListLabel::default);
    let own_word = tasks.first().and_then(|task| tasks::own_word(plan, &task.item));
    let mut heading = None;
    let mut with_task_word = plan.search_outside_fences(task_words_after_others).into_iter().peekable();
    for line in plan.written(plan.body()) {
        let has_task_word = with_task_word.next_if_eq(&line.number).is_some();
        if line.kind == LineKind::Heading {
            heading = Some(line.text.trim_matches(['#', ' ', ':'])).filter(|it| lists_dependencies(it));
        }
        let label = match list_label.as_mut().and_then(|it| it.over(line)) {
            Some(label) => lists_dependencies(label).then_some(label),
            None => heading.filter(|_| line.kind == LineKind::Text),
        };
        if !matches!(line.kind, LineKind::Text | LineKind::Quote | LineKind::Heading) {
            continue;
        }
        let renamed = own_word.and_then(|word| as_tasks(line, word));
        let line = renamed.as_deref().map_or(line, |text| line.with_text(text));
        let spelled_out = spelled_out(label, line.text);
        let line = spelled_out.as_deref().map_or(line, |text| line.with_text(text));
        if !has_task_word && renamed.is_none() && spelled_out.is_none() {
            continue;
        }
        let mentions = ids::task_mentions(line.text);
        let owner = tasks.partition_point(|task| task.item.place.line() <= line.number).checked_sub(1);
        let owner = owner.filter(|&owner| tasks[owner].item.place.lines.contains(line.number));
        for (index, mention) in mentions.iter().enumerate().take(MENTIONS_A_LINE) {
            // "Task 4 depends on Task 2" may stand anywhere.
            let subject = index.checked_sub(1).map(|previous| &mentions[previous]);
            let subject = subject
                .filter(|it| labels::is_any(line.text[it.at.end..mention.at.start].trim_matches([' ', '*']), &DEPENDS));
            let (users, claim) = match (subject, owner) {
                (Some(subject), _) => (named(subject), Claim::Needs),
                (None, Some(owner)) => (vec![owner], claim(line.text, mention)),
                (None, None) => continue,
            };
            for user in users.into_iter().filter(|_| claim != Claim::Mention) {
                let unknown =
                    mention.spans.iter().filter(|span| claim == Claim::Needs && positions.find(span).is_empty());
                found.extend(unknown.filter_map(|(id, _)| on_unknown_task(tasks, user, id, line.number)));
                // In a range, or before "Step 2", a task's own number is a manner of speaking.
                let is_alone =
                    named(mention).len() == 1 && !line.text[mention.at.end..].contains(char::is_alphanumeric);
                let counts = |&needed: &usize| needed < user || claim == Claim::Needs && (needed > user || is_alone);
                found.extend(
                    named(mention).into_iter().filter(counts).map(|it| edges::stated(tasks, it, user, line.number)),
                );
            }
        }
    }
    found
}

/// A number below the first task's belongs to an earlier plan.
fn on_unknown_task(tasks: &[Task], user: usize, id: &str, line: usize) -> Option<Edge> {
    let first = &tasks.first()?.item.label;
    let reason = message!("edge.stated", after = &tasks[user].item.label, before = id);
    ((id.len(), id) > (first.len(), first.as_str())).then(|| Edge {
        before: id.to_owned(),
        reason,
        ..edges::stated(tasks, user, user, line)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::Language;

    fn model(text: String) -> Model {
        let plan = Arc::new(Document::new("plan.md".into(), text));
        let mut model = Model { tasks: tasks::read(&plan), ..Model::default() };
        add(&plan, &mut model);
        model
    }

    fn model_of_tasks(bodies: &[&str]) -> Model {
        model((1..).zip(bodies).map(|(n, body)| format!("## Task {n}: Work\n\n{body}\n\n")).collect())
    }

    fn reasons(bodies: &[&str]) -> Vec<String> {
        let model = model_of_tasks(bodies);
        model.edges.iter().chain(&*model.harmless_edges).map(|edge| edge.reason.say(Language::En)).collect()
    }

    #[test]
    fn rules_see_the_inferred_edges_as_soon_as_any_edge_leads_back() {
        let (creates, modifies) =
            ("**Files:**\n- Create: `a.py`\n- Produces: `due_date`", "**Files:**\n- Modify: `a.py`");
        let counts = |bodies: &[&str]| {
            let model = model_of_tasks(bodies);
            (model.edges.len(), model.harmless_edges.len())
        };
        assert_eq!(counts(&[creates, modifies, "Depends on: Task 2"]), (1, 1));
        assert_eq!(counts(&[creates, &format!("{modifies}\n\nDepends on: Task 3"), ""]), (2, 0));
        assert_eq!(counts(&[modifies, creates, modifies]), (2, 0));
        assert_eq!(counts(&["Consumes: `due_date`", creates, modifies]), (2, 0));
        assert_eq!(counts(&["```py\nfrom a import due_date\n```", creates, modifies]), (2, 0));
    }

    #[test]
    fn a_stated_dependency_may_point_either_way() {
        let found =
            reasons(&["**Dependencies:** T3", "Start after Task 1.", "> Depends on: Task 2 (used by Task 4)", ""]);
        assert_eq!(found, ["T1 depends on T3", "T2 depends on T1", "T3 depends on T2"]);
    }

    #[test]
    fn a_dependency_may_be_a_bullet_or_a_bare_number() {
        let found =
            reasons(&["**Depends on:**\n\n- Task 3\n\nSee:\n- Task 2", "Depends on: 1, 3", "- Depends on:\n- Task 1"]);
        assert_eq!(found, ["T1 depends on T3", "T2 depends on T1", "T2 depends on T3"]);
    }

    #[test]
    fn a_dependency_may_stand_under_a_heading_and_in_any_language() {
        let found = reasons(&["### Dependencies\n\n- Task 2 (the route)", "**依存:** タスク3", "Depende de: Tarea 1"]);
        assert_eq!(found, ["T1 depends on T2", "T2 depends on T3", "T3 depends on T1"]);
        assert_eq!(model("## U1. A\n## U2. B\n**Dependencies:** U1\n".into()).edges[0].before, "T1");
    }

    #[test]
    fn a_task_may_name_itself_but_not_another_plans_task() {
        let found = reasons(&["Depends on: Plan A Task 3", "Depends on: Task 2", "Depends on: Task 3, Step 1"]);
        assert_eq!(found, ["T2 depends on T2"]);
        let found = reasons(&["Depends on: 2026-03-01", "", "Depends on: Task 2 (the plan loader), Task 1"]);
        assert_eq!(found, ["T3 depends on T2", "T3 depends on T1"]);
    }

    #[test]
    fn a_mention_of_a_later_task_is_no_dependency() {
        assert!(
            reasons(&["It passes after Task 2.\n\nDepends on: none, but Task 2 needs it", "See Task 1."]).is_empty()
        );
    }

    #[test]
    fn a_label_that_points_the_other_way_is_no_dependency() {
        for text in
            ["Dependents: Task 2", "Prerequisite for: Task 2", "Dependencies: blocks T2", "After: Task 2 wires it"]
        {
            assert!(reasons(&[text, ""]).is_empty(), "{text}");
        }
    }

    #[test]
    fn files_and_functions_imply_dependencies() {
        let first = "**Files:**\n- Create: `a.py`\n\n```py\ndef due_date():\n```";
        let found = reasons(&[first, "**Files:**\n- Modify: `a.py`", "- Consumes: `due_date(loan)`"]);
        assert_eq!(found, ["T2 modifies `a.py`, created by T1", "T3 uses `due_date`, created by T1"]);
    }
}
