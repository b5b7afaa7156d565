//! The topic's row in the task log. Only that row's cells change.

use super::Stage;
use crate::text::{Document, Lines, blocks, safe, words};

const COLUMNS: [&str; 9] = ["Topic", "Status", "Intent", "Spec", "Plan", "Result", "Opened", "Closed", "Notes"];
pub(super) const NOT_YET: &str = "–";

/// What is known of one stage.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Passed,
    NeedsWork,
    InProgress,
    /// Nothing is recorded, so what a person wrote in the cell stays.
    Unrecorded,
    /// There is no document, though a later stage has one.
    Skipped,
}

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {0} is a merge-conflict marker; run `specwalk merge` or finish the merge yourself, and save again")]
pub struct MergeConflict(usize);

/// The log's new text. `marks` has one for each stage.
pub fn upsert(log: &Document, topic: &str, marks: [Mark; 4], today: &str) -> Result<String, MergeConflict> {
    if let Some(index) = log.text().lines().position(|line| line.starts_with("<<<<<<<") || line.starts_with(">>>>>>>"))
    {
        return Err(MergeConflict(index + 1));
    }
    let upsert_in = |text| with_row(&Document::new(log.path.clone(), text), topic, marks, today);
    let updated = with_row(log, topic, marks, today).or_else(|| upsert_in(with_table(log.text())));
    // A fence that is never closed would swallow a table at the end.
    let above = || upsert_in(format!("{}\n{}", with_table(""), log.text()));
    Ok(updated.or_else(above).unwrap_or_else(|| log.text().to_owned()))
}

fn names(cells: &[&str]) -> Vec<String> {
    cells.iter().map(|cell| words::fold(&words::plain(cell))).collect()
}

fn is_log(columns: Vec<String>) -> bool {
    ["topic", "status"].iter().all(|name| columns.iter().any(|own| own == name))
}

/// The names of the log's columns, and the lines of its rows.
pub(super) fn table(log: &Document) -> Option<(Vec<String>, Lines)> {
    let tables = blocks::tables(log, Lines::new(1, log.line_count()));
    let table = tables.iter().find(|table| is_log(names(&table.header.cells)))?;
    let rule = table.header.line + 1;
    Some((names(&table.header.cells), Lines::new(rule + 1, table.rows.last().map_or(rule, |row| row.line))))
}

/// `None` if the log has no table yet.
fn with_row(log: &Document, topic: &str, marks: [Mark; 4], today: &str) -> Option<String> {
    let mut lines: Vec<String> = log.text().split_inclusive('\n').map(str::to_owned).collect();
    let tables = blocks::tables(log, Lines::new(1, log.line_count()));
    let (table, later) = tables[tables.iter().position(|table| is_log(names(&table.header.cells)))?..].split_first()?;
    let columns = names(&table.header.cells);
    let topic_column = columns.iter().position(|name| name == "topic").unwrap_or_default();
    let cell = escape(topic);
    // A blank line in the table makes its later rows a table of their own.
    let later = later.iter().flat_map(|table| std::iter::once(&table.header).chain(&table.rows));
    let mut rows = table.rows.iter().chain(later.filter(|row| row.cells.len() + 1 >= columns.len()));
    let is_topic = |own: &&str| *own == cell || words::plain(own) == topic || own.starts_with(&format!("[{cell}]("));
    match rows.find(|row| row.cells.get(topic_column).is_some_and(is_topic)) {
        Some(row) => {
            // The last column is for notes, which a save never writes.
            let whole = with_cells(&lines[row.line - 1], (columns.len() - 1).saturating_sub(row.cells.len()));
            lines[row.line - 1] = update(&whole, &columns, marks, today);
        }
        None => {
            let opening = |name: &String| match name.as_str() {
                "topic" => &cell,
                "status" => "in-progress",
                "opened" => today,
                _ => match Stage::named(name).map(|stage| marks[stage as usize]) {
                    Some(Mark::Skipped) => "n/a",
                    Some(_) => NOT_YET,
                    None => "",
                },
            };
            let row = format!("| {} |\n", columns.iter().map(opening).collect::<Vec<_>>().join(" | "));
            let last = table.rows.last().map_or(table.header.line + 1, |row| row.line).min(lines.len());
            if !lines[last - 1].ends_with('\n') {
                lines[last - 1].push('\n');
            }
            lines.insert(last, update(&row, &columns, marks, today));
        }
    }
    Some(lines.concat())
}

/// A row that someone left short, with this many empty cells more.
fn with_cells(row: &str, more: usize) -> String {
    let (cells, ending) = row.split_at(row.trim_end().len());
    let closing = if more > 0 && !cells.ends_with('|') { " |" } else { "" };
    format!("{cells}{closing}{}{ending}", "  |".repeat(more))
}

fn with_table(text: &str) -> String {
    let rule: Vec<String> = COLUMNS.iter().map(|name| "-".repeat(name.len() + 2)).collect();
    let table = format!("| {} |\n|{}|\n", COLUMNS.join(" | "), rule.join("|"));
    match text.trim().is_empty() {
        true => format!("# Task Log\n\n{table}"),
        false => format!("{text}{}\n# Task Log\n\n{table}", if text.ends_with('\n') { "" } else { "\n" }),
    }
}

/// So that a file's name stays one cell of plain text.
fn escape(topic: &str) -> String {
    let mut cell = String::new();
    for c in safe::one_line(topic).chars() {
        match c {
            '`' => cell.push_str("&#96;"),
            '|' | '\\' | '<' | '[' | '*' => cell.extend(['\\', c]),
            _ => cell.push(c),
        }
    }
    cell
}

fn update(row: &str, columns: &[String], marks: [Mark; 4], today: &str) -> String {
    let result = marks[Stage::Result as usize];
    let mut updated = row.to_owned();
    for (name, range) in columns.iter().zip(blocks::cell_ranges(row.trim_end())).rev() {
        let now = row[range.clone()].trim();
        let wanted = match (name.as_str(), result) {
            ("status", Mark::Passed) => "done",
            ("status", Mark::NeedsWork) => "in-progress",
            ("closed", Mark::Passed) if !now.starts_with(|c: char| c.is_ascii_digit()) => today,
            ("closed", Mark::NeedsWork) => "",
            ("result", Mark::Passed) => "OK",
            ("result", Mark::NeedsWork) => "needs_work",
            // Only a result that needs work opens a closed row again.
            ("result", Mark::InProgress) if now == "OK" => now,
            _ => match Stage::named(name).map(|stage| marks[stage as usize]) {
                Some(Mark::Passed) => "✓",
                Some(Mark::NeedsWork | Mark::InProgress) => NOT_YET,
                _ => now,
            },
        };
        if wanted != now {
            updated.replace_range(range, &format!(" {wanted} "));
        }
    }
    updated
}

#[cfg(test)]
mod tests {
    use super::{Mark::*, *};

    fn saved(text: &str, topic: &str, marks: [Mark; 4]) -> String {
        upsert(&Document::new("TODO.md".into(), text.into()), topic, marks, "2026-03-02").unwrap()
    }

    #[test]
    fn the_first_save_makes_the_log_and_opens_the_row() {
        let log = saved("", "a|b", [Skipped, Passed, Unrecorded, Unrecorded]);
        assert!(log.starts_with("# Task Log\n\n| Topic | Status |"));
        assert!(log.ends_with("|\n| a\\|b | in-progress | n/a | ✓ | – | – | 2026-03-02 |  |  |\n"));
        assert_eq!(saved(&log, "a|b", [Skipped, Passed, Unrecorded, Unrecorded]), log);
    }

    #[test]
    fn a_result_closes_and_opens_the_row_and_nothing_else_moves() {
        let around = |row| format!("Mine.\n\n{}| x |done|\n{row}\n\nEnd", with_table(""));
        let open = around("| a   | in-progress | ✓ | n/a | ✓ | – | 2026-01-01 |  | run `a | b` |");
        let closed = saved(&open, "a", [Skipped, Skipped, Passed, Passed]);
        assert_eq!(closed, around("| a   | done | ✓ | n/a | ✓ | OK | 2026-01-01 | 2026-03-02 | run `a | b` |"));
        let reopened = saved(&closed, "a", [Skipped, Skipped, Passed, NeedsWork]);
        assert_eq!(reopened, open.replace("| – |", "| needs_work |"));
    }

    #[test]
    fn a_table_needs_no_outer_pipes() {
        let log = |cell| format!("Topic | Status | Plan | Notes\n-|-|-|-\na | in-progress | {cell} | mine\n");
        assert_eq!(saved(&log("–"), "a", [Skipped, Skipped, Passed, Unrecorded]), log("✓"));
    }

    #[test]
    fn an_unsigned_result_leaves_a_closed_row_closed() {
        let closed = saved("", "a", [Skipped, Skipped, Passed, Passed]);
        assert_eq!(saved(&closed, "a", [Skipped, Skipped, Passed, InProgress]), closed);
    }

    #[test]
    fn a_short_row_is_filled_up_and_not_repeated() {
        let log = saved(&(with_table("") + "| a | todo\n"), "a", [Skipped, Skipped, Passed, Unrecorded]);
        assert_eq!(log, with_table("") + "| a | todo |  |  | ✓ |  |  |  |\n");
    }

    #[test]
    fn the_table_goes_above_a_fence_that_is_never_closed() {
        let log = saved("```sh\nmake\n", "a", [Passed; 4]);
        assert!(log.starts_with("# Task Log\n") && log.ends_with("|\n\n```sh\nmake\n"), "{log}");
        assert_eq!(saved(&log, "a", [Passed; 4]), log);
    }

    #[test]
    fn a_half_merged_log_is_left_alone() {
        let log = Document::new("TODO.md".into(), "a\n<<<<<<< HEAD\n".into());
        assert_eq!(upsert(&log, "a", [Passed; 4], ""), Err(MergeConflict(2)));
    }
}
