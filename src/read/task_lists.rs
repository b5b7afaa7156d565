//! The tasks of a plan that gives them no headings: a list, bold lines, a table, or `todos` in its frontmatter.

use super::{
    counting::Counter,
    ids,
    items::title,
    labels,
    task_runs::{announces_tasks, stands_aside},
};
use crate::{
    model::{Item, ItemKind},
    text::{Document, Line, LineKind, Lines, Words, blocks},
};

static TASK_WORDS: Words = Words::named("task-heading-words");
static STEP_WORDS: Words = Words::named("step-labels");

fn task(plan: &Document, number: &str, text: &str, lines: Lines) -> Item {
    Item::new(ItemKind::Task, ids::task_label(number), title(text), plan.span(lines))
}

fn in_order(plan: &Document, entries: Vec<(String, Lines)>) -> Vec<Item> {
    (1_usize..).zip(entries).map(|(number, (text, lines))| task(plan, &number.to_string(), &text, lines)).collect()
}

/// Cursor lists a plan's work in its frontmatter.
pub fn todos(plan: &Document) -> Vec<Item> {
    if !plan.frontmatter_text().is_some_and(|yaml| yaml.contains("todos:")) {
        return Vec::new();
    }
    let Ok(todos) = plan.frontmatter().map(|it| it.get("todos").items()) else { return Vec::new() };
    let after_key = plan.lines(Lines::new(2, plan.body().first - 2)).skip_while(|it| !it.text.starts_with("todos:"));
    let key_line = after_key.clone().next().map_or(1, |line| line.number);
    let block: Vec<Line> = after_key.skip(1).take_while(|it| !it.text.starts_with(char::is_alphabetic)).collect();
    let column = block.first().map_or(0, |line| blocks::indent(line.text));
    let is_start = |line: &&Line| blocks::indent(line.text) == column && line.text.trim_start().starts_with('-');
    let starts: Vec<usize> = block.iter().filter(is_start).map(|line| line.number).collect();
    let end = block.last().map_or(key_line, |line| line.number);
    let mut entries = Vec::new();
    for (index, todo) in todos.iter().enumerate() {
        let first = starts.get(index).copied().unwrap_or(key_line);
        let lines = Lines::new(first, starts.get(index + 1).map_or(end, |next| next - 1));
        entries.extend(todo.get("content").text().or(todo.text()).map(|text| (text.to_owned(), lines)));
    }
    in_order(plan, entries)
}

pub fn find(plan: &Document) -> Vec<Item> {
    let ways: [fn(&Document) -> Vec<Item>; 4] =
        [|plan| named_lines(plan, &TASK_WORDS), announced, |plan| named_lines(plan, &STEP_WORDS), opening_list];
    ways.iter().map(|read| read(plan)).find(|found| !found.is_empty()).unwrap_or_default()
}

/// `**Task 1: Heater**` or `- [ ] Task 1: Heater`, each with what follows it in its section.
fn named_lines(plan: &Document, words: &[&str]) -> Vec<Item> {
    let mut found: Vec<Item> = Vec::new();
    for line in plan.prose(plan.body()).filter(|line| line.kind == LineKind::Text && blocks::indent(line.text) == 0) {
        let is_set_off = labels::content(line.text).starts_with("**") || blocks::checkbox(line.text).is_some();
        let counter = is_set_off.then(|| Counter::at_start(labels::lead(line.text))).flatten();
        let Some(counter) = counter.filter(|it| labels::is_any(it.word, words)) else { continue };
        if let Some(above) = found.last_mut() {
            above.place.lines.last = above.place.lines.last.min(line.number - 1);
        }
        let mut item = task(plan, &counter.number, counter.title, Lines::new(line.number, line.number));
        item.place.lines.last = plan.passage_at(line.number).last;
        item.group = plan.section_at(line.number).filter(|it| it.level > 1).map(|heading| title(&heading.title));
        found.push(item);
    }
    found
}

/// What stands under the headings that announce tasks.
fn announced(plan: &Document) -> Vec<Item> {
    let (mut entries, mut end) = (Vec::new(), 0);
    for (at, heading) in plan.headings().iter().enumerate() {
        let is_title = at == 0 && heading.level == 1;
        if heading.line() > end && !is_title && announces_tasks(heading) && !stands_aside(plan, Some(at)) {
            entries.extend(listed(plan, heading.content()));
            end = heading.lines.last;
        }
    }
    in_order(plan, entries)
}

/// A short plan may be no more than a title and a list.
fn opening_list(plan: &Document) -> Vec<Item> {
    let start = plan.headings().first().filter(|first| first.level == 1).map_or(plan.body().first, |it| it.line());
    let entries = listed(plan, plan.passage_at(start));
    in_order(plan, if entries.len() > 1 { entries } else { Vec::new() })
}

/// The numbered items; without any, the checkboxes; without those, the numbered rows of a table.
fn listed(plan: &Document, lines: Lines) -> Vec<(String, Lines)> {
    let mut items = blocks::list_items(plan, lines);
    items.retain(|item| item.depth == 0 && !item.text.is_empty());
    let is_numbered =
        |item: &blocks::ListItem| plan.line(item.lines.first).trim_start().starts_with(|c: char| c.is_ascii_digit());
    let has_numbers = items.iter().any(is_numbered);
    items.retain(|item| if has_numbers { is_numbered(item) } else { item.checkbox.is_some() });
    if !items.is_empty() {
        return items.into_iter().map(|item| (item.text, item.extent)).collect();
    }
    let tables = blocks::tables(plan, lines);
    let rows = tables.iter().flat_map(|table| &table.rows).filter(|row| row.cells.len() > 1);
    let counted = rows.filter(|row| Counter::at_start(row.cells[0]).is_some_and(|it| it.title.is_empty()));
    counted.map(|row| (row.cells[1].to_owned(), Lines::one(row.line))).collect()
}
