//! Finds a plan's tasks, in the first of the ways of writing them that the plan uses.

use foldhash::HashSet;

use super::{
    counting::Counter,
    ids,
    items::{make_keys_unique, title},
    labels, task_lists,
    task_runs::{self, Counted},
};
use crate::{
    model::{Item, ItemKind},
    text::{Document, Heading, Lines, Words},
};

static TASK_WORDS: Words = Words::named("task-heading-words");
static TASKS: Words = Words::named("task-words");

pub fn find(plan: &Document) -> Vec<Item> {
    let mut found = sections(plan, &called_tasks(plan));
    if found.is_empty() {
        found = sections(plan, &task_runs::find(plan));
        // A section says more than a line of `todos`, so it stands for the todo where there is one for each.
        let todos = task_lists::todos(plan);
        if !todos.is_empty() && todos.len() != found.len() {
            found = todos;
        }
    }
    if found.is_empty() {
        found = task_lists::find(plan);
    }
    make_keys_unique(&mut found);
    found
}

/// `Task 3: Title`, also with an id of its own such as `Task B2`.
pub fn task_heading(heading: &str) -> Option<Counter<'_>> {
    let counter = Counter::of(heading, &TASK_WORDS)?;
    let rest = labels::after_word(counter.word, &TASK_WORDS)?.trim_start();
    let is_family = rest.len() <= 4 && rest.bytes().all(|byte| byte.is_ascii_uppercase());
    if rest.is_empty() {
        return Some(counter);
    }
    let joint = if heading.contains(&format!("{rest}-")) { "-" } else { "" };
    is_family.then(|| Counter { number: format!("{rest}{joint}{}", counter.number), ..counter })
}

fn is_review(heading: &Heading) -> bool {
    labels::starts_with_any(&heading.title, &["self-review"])
}

fn called_tasks(plan: &Document) -> Vec<Counted<'_>> {
    let headings = plan.headings();
    let mut found: Vec<Counted> =
        headings.iter().enumerate().filter_map(|(at, heading)| Some((at, task_heading(&heading.title)?))).collect();
    let mut seen = HashSet::default();
    let is_in_review = |at: usize| headings[at].parent.is_some_and(|parent| is_review(&headings[parent]));
    found.retain(|(at, counter)| seen.insert(counter.number.clone()) || !is_in_review(*at));
    // "Task 3: Results" under Task 3, and "Task 3 (continued)" after it, are parts of it.
    found.dedup_by(|(later, counter), (earlier, own)| {
        let goes_on = labels::starts_with_any(counter.title, &["(cont", "(продолж"]);
        counter.number == own.number && (headings[*later].level > headings[*earlier].level || goes_on)
    });
    found
}

fn sections(plan: &Document, found: &[Counted]) -> Vec<Item> {
    let headings = plan.headings();
    let mut items = Vec::new();
    for (index, (at, counter)) in found.iter().enumerate() {
        let heading = &headings[*at];
        let next = found.get(index + 1).map_or(usize::MAX, |(next, _)| headings[*next].line() - 1);
        let last = heading.lines.last.min(next);
        let review = plan.headings_in(Lines::new(heading.line() + 1, last)).iter().find(|inner| is_review(inner));
        let place = plan.span(Lines::new(heading.line(), review.map_or(last, |review| review.line() - 1)));
        let parent = heading.parent.filter(|&parent| parent > 0).map(|parent| title(&headings[parent].title));
        let group = parent.filter(|it| !labels::is_any(it, &TASKS));
        let label = ids::task_label(&counter.number);
        items.push(Item { group, ..Item::new(ItemKind::Task, label, title(counter.title), place) });
    }
    items
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(text: &str) -> String {
        find(&Document::new("plan.md".into(), text.into())).iter().map(Item::name).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn a_task_is_called_so_in_any_language() {
        assert_eq!(names("## Task A: a\n### Step 1: x\n### Step 2: y\n## Task B: b\n"), "TA a, TB b");
        assert_eq!(
            names("### タスク 1: 笛\n### 任务 2：槽\n### Tâche 3 : c\n### 작업 4. d\n"),
            "T1 笛, T2 槽, T3 c, T4 d"
        );
        assert_eq!(names("## Task B2: a\n## Task SEC-3: b\n## Task List 1: c\n"), "TB2 a, TSEC-3 b");
    }

    #[test]
    fn sibling_headings_that_count_are_tasks() {
        assert_eq!(names("# P\n## Context\n## Approach\n### 1. a\n### 2. b\n## Verification\n"), "T1 a, T2 b");
        assert_eq!(names("# P\n## U1. a\n### Step 1: x\n### Step 2: y\n## U2. b\n"), "T1 a, T2 b");
        assert_eq!(names("# P\n## Back\n### 1. a\n### 2. b\n## Front\n### 3. c\n"), "T1 a, T2 b, T3 c");
        assert_eq!(names("# P\n## Krok 1: a\n## Krok 2: b\n"), "T1 a, T2 b");
    }

    #[test]
    fn a_phase_is_a_task_only_with_nothing_below_it() {
        assert_eq!(names("# P\n## Phase 1: x\n### 1-1 A\n### 1-2 B\n## Phase 2: c\n- [ ] d\n"), "T1.1 A, T1.2 B, T2 c");
        let restarting = "# P\n## Phase 1\n### Step 1: a\n### Step 2: b\n## Phase 2\n### Step 1: c\n";
        assert_eq!(names(restarting), "T1.1 a, T1.2 b, T2.1 c");
    }

    #[test]
    fn chapters_options_and_risks_are_no_tasks() {
        assert_eq!(names("# P\n## 1. Background\n## 2. Design\n## 3. Steps\n### 3.1 A\n### 3.2 B\n"), "T3.1 A, T3.2 B");
        assert_eq!(names("# P\n## Option A: x\n## Option B: y\n## Risks\n### 1. a\n### 2. b\n"), "");
        assert_eq!(names("# P\n## Errors\n### 404 Gone\n### 500 Broken\n"), "");
    }

    #[test]
    fn tasks_need_no_headings() {
        assert_eq!(names("# P\n## Why\n1. x\n## Tasks\n1. a\n   - more\n2. b\n## Testing\n1. y\n"), "T1 a, T2 b");
        assert_eq!(names("# P\n## 実装手順\n- [ ] a\n- [x] b\n"), "T1 a, T2 b");
        assert_eq!(names("# P\n## Work\n**Task 1: a**\nx\n\n**Task 2: b**\n"), "T1 a, T2 b");
        assert_eq!(names("# P\n## Tasks\n| # | Task |\n|---|---|\n| 1 | a |\n"), "T1 a");
        assert_eq!(names("# P\n\n1. a\n2. b\n"), "T1 a, T2 b");
    }

    #[test]
    fn cursors_todos_are_tasks_unless_each_has_a_section() {
        let todos =
            "---\nname: P\ntodos:\n  - id: a\n    content: Add a\n  - id: b\n    content: Add b\nx: 1\n---\n# P\n";
        let found = find(&Document::new("plan.md".into(), todos.into()));
        let read: Vec<_> = found.iter().map(|it| (it.name(), it.place.lines)).collect();
        assert_eq!(read, [("T1 Add a".into(), Lines::new(4, 5)), ("T2 Add b".into(), Lines::new(6, 7))]);
        assert_eq!(names(&format!("{todos}## 1. A\n## 2. B\n")), "T1 A, T2 B");
    }
}
