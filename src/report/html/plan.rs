//! A plan: its tasks, the order that they need, and where they meet.

use maud::{Markup, html};

use super::{
    findings, graph, matrix,
    sheet::{IN_A_CELL, ROWS, Sheet, chip, plain, rich},
};
use crate::{
    model::{FileAction, Task},
    read::labels,
    text::safe,
};

const CHECKS_SHOWN: usize = 6;

pub fn render(sheet: &Sheet) -> Markup {
    let context = &sheet.current.context;
    let diagrams = html! {
        @for graph in context.topic.format.graphs(context) { (graph::render(sheet, "report.step-graph", graph)) }
        @for matrix in context.topic.format.matrices(context) { (matrix::render(sheet, matrix)) }
    };
    html! {
        (sheet.section("report.plan-summary", tasks(sheet)))
        (sheet.section("report.plan-diagrams", diagrams))
        (findings::results(sheet))
    }
}

fn tasks(sheet: &Sheet) -> Markup {
    let tasks = &sheet.model.tasks;
    let groups = tasks[..tasks.len().min(ROWS)].chunk_by(|one, other| one.item.group == other.item.group);
    html! {
        @if tasks.is_empty() {
            (sheet.nothing("report.no-tasks"))
        } @else {
            table.rows.tasks {
                thead { tr { @for id in ["report.task", "report.files", "report.definition-of-done"] { th { (sheet.say(id)) } } } }
                tbody {
                    @for group in groups {
                        @if let Some(name) = &group[0].item.group { tr { th colspan="3" { (plain(name)) } } }
                        @for task in group { (row(sheet, task)) }
                    }
                }
            }
            (sheet.more(tasks.len(), ROWS))
        }
    }
}

fn row(sheet: &Sheet, task: &Task) -> Markup {
    let action = |action| match action {
        FileAction::Create => "report.creates",
        FileAction::Modify => "report.modifies",
        FileAction::Delete => "report.deletes",
        FileAction::Test => "report.tests",
        FileAction::Read => "report.reads",
    };
    // A test that is first run to see it fail does not say when the task is done.
    let expects_failure = |line: &String| labels::starts_with_any(line, &["expected: fail", "expected: red"]);
    let done_from = task.verification.lines().iter().rposition(expects_failure).map(|failure| failure + 1);
    let checks = &task.verification.lines()
        [done_from.filter(|&from| from < task.verification.lines().len()).unwrap_or_default()..];
    html! {
        tr {
            td { (chip(&task.item)) " " b { (plain(&task.item.title)) } }
            td {
                @for file in task.files.iter().take(IN_A_CELL) {
                    span.line { em { (sheet.say(action(file.action))) } " " code { (plain(&file.path)) } }
                }
                (sheet.more(task.files.len(), IN_A_CELL))
            }
            td {
                @if checks.is_empty() { span.nothing { (sheet.say("report.no-check")) } }
                @for check in checks.iter().take(CHECKS_SHOWN).map(|check| safe::shorten(check, 200)) {
                    @let is_command = check.starts_with(|c: char| c.is_ascii_lowercase()) && !check.contains('`');
                    @if is_command { code.line { (plain(&check)) } } @else { span.line { (rich(&check)) } }
                }
                (sheet.more(checks.len(), CHECKS_SHOWN))
            }
        }
    }
}
