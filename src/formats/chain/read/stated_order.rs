//! The order that a plan gives its tasks in a section of its own: as arrows, as a tree, as a table or in sentences.

use std::{ops::Range, sync::LazyLock};

use regex::Regex;

use crate::{
    model::{Edge, EdgeKind, Task, edges},
    read::{
        ids::{self, Positions},
        labels,
    },
    text::{Document, LineKind, Lines, Words, blocks},
};

static HEADINGS: Words = Words::named("order-headings");
static NEEDS: Words = Words::named("order-needs");
static PRECEDES: Words = Words::named("order-precedes");

/// A number that follows an arrow or "depends on" without the word for a task.
static BARE_NUMBER: LazyLock<Regex> =
    pattern!(r"(^[ (]*|(?:→|->|depends? on|after|requires?) *\(?)([0-9]{1,3}[a-z]?(?:[ ,+.)–-]|→|$))");

/// A longer line is no statement of order, and each pair of its tasks would be an edge.
const LONGEST_LINE: usize = 600;
const MOST_PAIRS: usize = 2_000;

/// Tasks that are named together, and where their names stand in a line.
struct Group {
    at: Range<usize>,
    tasks: Vec<usize>,
}

struct Reader<'a> {
    plan: &'a Document,
    positions: Positions,
    /// The task that runs first, the one that runs after it, and the line that says so.
    pairs: Vec<(usize, usize, usize)>,
}

pub fn read(plan: &Document, tasks: &[Task]) -> Vec<Edge> {
    let sections = sections(plan, tasks);
    if sections.is_empty() {
        return Vec::new();
    }
    let positions = Positions::new(tasks.iter().map(|task| task.item.label.clone()).enumerate());
    let mut reader = Reader { plan, positions, pairs: Vec::new() };
    for lines in sections {
        reader.read_lines(lines);
        reader.read_tables(lines);
    }
    let edge = |(before, after, line): (usize, usize, usize)| {
        // The section is the order to run in, so it is no fault if that is not the order of the page.
        let kind = if before < after { EdgeKind::Stated } else { EdgeKind::Listed };
        Edge { kind, out_of_order: false, ..edges::stated(tasks, before, after, line) }
    };
    reader.pairs.into_iter().map(edge).collect()
}

/// The passages outside the tasks whose heading speaks of their order, and paragraphs with such a label.
fn sections(plan: &Document, tasks: &[Task]) -> Vec<Lines> {
    let is_about_order = |title: &str| title.len() < 60 && labels::has_any(title, &HEADINGS);
    let is_outside_tasks = |line: usize| {
        let above = &tasks[..tasks.partition_point(|task| task.item.place.line() <= line)];
        above.last().is_none_or(|task| !task.item.place.lines.contains(line))
    };
    let headings = plan.headings().iter().filter(|it| it.parent.is_some() && is_outside_tasks(it.line()));
    let titled = headings.filter(|it| is_about_order(&it.title)).map(|it| plan.passage_at(it.line()));
    let preface = Lines::new(plan.body().first, tasks.first().map_or(0, |task| task.item.place.line() - 1));
    let labelled = plan.prose(preface).filter(|line| line.text.starts_with("**"));
    let labelled = labelled.filter(|line| labels::labelled(line.text).is_some_and(|(label, _)| is_about_order(label)));
    titled.chain(labelled.map(|line| Lines::one(line.number))).collect()
}

/// The text without what stands in parentheses and names no task. Its columns stay where they are.
fn without_remarks(text: &str) -> String {
    let mut kept = String::new();
    for part in text.split_inclusive(')') {
        let (before, remark) = part.split_at(part.find('(').unwrap_or(part.len()));
        let is_group = remark.trim_matches(['(', ')']).split([' ', ',', '+']).all(is_task_word);
        kept.push_str(before);
        kept.extend(remark.chars().map(|c| if is_group && !"()".contains(c) { c } else { ' ' }));
    }
    kept
}

fn is_task_word(word: &str) -> bool {
    matches!(word, "Task" | "Tasks" | "and") || word.trim_start_matches('T').chars().all(|c| c.is_ascii_digit())
}

impl Reader<'_> {
    fn groups(&self, text: &str) -> Vec<Group> {
        let group = |mention: ids::TaskMention| Group {
            tasks: mention.spans.iter().flat_map(|span| self.positions.find(span)).collect(),
            at: mention.at,
        };
        ids::task_mentions(text).into_iter().map(group).collect()
    }

    fn join(&mut self, before: &[usize], after: &[usize], line: usize) {
        let pairs = before.iter().flat_map(|&one| after.iter().map(move |&other| (one, other, line)));
        let room = MOST_PAIRS.saturating_sub(self.pairs.len());
        self.pairs.extend(pairs.filter(|(one, other, _)| one != other).take(room));
    }

    fn read_lines(&mut self, lines: Lines) {
        // The tasks that a branch of a tree may hang from, each with its column.
        let mut stems: Vec<(usize, Vec<usize>)> = Vec::new();
        let mut points_down = false;
        for line in self.plan.lines(lines).filter(|line| line.kind != LineKind::Table && line.text.len() < LONGEST_LINE)
        {
            let drawn = without_remarks(line.text);
            self.read_sentence(&drawn, line.number);
            self.read_remark(line.text, line.number);
            let groups = self.groups(&drawn);
            let Some(first) = groups.first() else {
                points_down =
                    matches!(drawn.trim(), "↓" | "▼" | "v") || points_down && matches!(drawn.trim(), "│" | "|");
                continue;
            };
            let lead = &drawn[..first.at.start];
            let branch = lead.chars().position(|c| "└├".contains(c));
            let stem = match branch {
                Some(column) => stems.iter().rfind(|(own, _)| *own <= column),
                None => stems.last().filter(|(column, _)| points_down && column.abs_diff(lead.chars().count()) < 8),
            };
            let stem = stem.map(|(_, tasks)| tasks.clone()).unwrap_or_default();
            self.join(&stem, &first.tasks, line.number);
            stems.retain(|(column, _)| branch.is_some_and(|own| *column <= own));
            stems.extend(groups.into_iter().map(|group| (drawn[..group.at.start].chars().count(), group.tasks)));
            points_down = false;
        }
    }

    /// "Task 1 → Task 2", "Tasks 5-9 depend on 4", "Task 1 before Task 2".
    fn read_sentence(&mut self, text: &str, line: usize) {
        let has_arrow = text.contains('→') || text.contains("->");
        let content = labels::labelled(text)
            .map_or(text, |(label, value)| if self.groups(label).is_empty() { value } else { text });
        let text = BARE_NUMBER.replace_all(content, |found: &regex::Captures| {
            let is_task = has_arrow && !found[2].ends_with(['.', ')']) || !found[1].trim().is_empty();
            format!("{}{}{}", &found[1], if is_task { " Task " } else { "" }, &found[2])
        });
        for pair in self.groups(&text).windows(2) {
            let link = text[pair[0].at.end..pair[1].at.start].trim_matches([' ', '*', ',', ':', '—']);
            let is_arrow = link.contains(['→', '>', '─', '►', '▶']) && !link.contains(char::is_alphanumeric);
            let words =
                ["must come ", "must run ", "must land ", "runs ", "run "].iter().find_map(|it| link.strip_prefix(it));
            if is_arrow && !link.contains(['←', '<']) || labels::is_any(words.unwrap_or(link), &PRECEDES) {
                self.join(&pair[0].tasks, &pair[1].tasks, line);
            } else if labels::is_any(words.unwrap_or(link), &NEEDS) {
                self.join(&pair[1].tasks, &pair[0].tasks, line);
            }
        }
    }

    /// "Task 6 (flags — depends on Task 5)".
    fn read_remark(&mut self, text: &str, line: usize) {
        if let [own, needed, ..] = &self.groups(text)[..]
            && let Some(remark) = text[own.at.end..needed.at.start].trim().strip_prefix('(')
            && let Some(clause) = remark.rsplit(['—', ';', ',']).next()
            && labels::is_any(clause.trim(), &NEEDS)
        {
            self.join(&needed.tasks, &own.tasks, line);
        }
    }

    /// A table with a task to a row, and a column "Depends on".
    fn read_tables(&mut self, lines: Lines) {
        let mut column = None;
        for line in self.plan.lines(lines).filter(|line| line.kind == LineKind::Table) {
            let cells = blocks::cells(line.text);
            let heads =
                |cell: &&str| labels::is_any(cell, &NEEDS) || labels::is_any(cell, &["dependencies", "depends"]);
            column = cells.iter().position(heads).or(column);
            if let Some((own, needed)) = cells.first().zip(column.and_then(|column| cells.get(column))) {
                self.join(&self.in_cell(needed), &self.in_cell(own), line.number);
            }
        }
    }

    fn in_cell(&self, cell: &str) -> Vec<usize> {
        let word = if cell.starts_with(|c: char| c.is_ascii_digit()) { "Task " } else { "" };
        self.groups(&format!("{word}{cell}")).into_iter().next().map(|group| group.tasks).unwrap_or_default()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(section: &str) -> String {
        let tasks: String = (1..=5).map(|number| format!("## Task {number}: Work\n\n")).collect();
        let plan = std::sync::Arc::new(Document::new(
            "plan.md".into(),
            format!("# Plan\n## Execution order\n{section}\n\n{tasks}"),
        ));
        let edges = read(&plan, &crate::read::tasks::read(&plan));
        assert!(edges.iter().all(|edge| !edge.out_of_order));
        edges.iter().map(|edge| format!("{}>{}", edge.before, edge.after)).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn arrows_and_sentences_give_an_order() {
        assert_eq!(order("Task 1 (store) → Task 2 (routes) → (Task 3, Task 4)"), "T1>T2 T2>T3 T2>T4");
        assert_eq!(order("1 → 3 → 2"), "T1>T3 T3>T2");
        assert_eq!(order("Task 3 depends on 1+2. Tasks 4-5 depend on 3."), "T1>T3 T2>T3 T3>T4 T3>T5");
        assert_eq!(order("- Task 2 (mail — needs Task 1)\n- Task 3 must land before Task 5"), "T1>T2 T3>T5");
    }

    #[test]
    fn a_drawing_and_a_table_give_an_order() {
        let tree = "```\nTask 1\n  ├─ Task 2 (holds)\n  │    └─ Task 3\n  └─ Task 4\nTask 5 (on its own)\n```";
        assert_eq!(order(tree), "T1>T2 T2>T3 T1>T4");
        assert_eq!(order("```\nTask 1\n   ↓\nTask 2\nTask 3\n```"), "T1>T2");
        assert_eq!(order("| Task | Depends on |\n|---|---|\n| 1 | none |\n| 3 | 1, 2 |"), "T1>T3 T2>T3");
    }

    #[test]
    fn tasks_that_are_only_named_together_have_none() {
        assert_eq!(order("Tasks 1, 2 and 3 are independent. Task 4 does not depend on Task 2.\n\n1. Task 5"), "");
    }
}
