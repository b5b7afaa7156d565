//! Merges the task log's rows by their topics, and each row cell by cell.

use foldhash::{HashMap, HashSet};

use super::Versions;
use crate::{
    review::task_log,
    text::{Document, blocks},
};

/// Stands for the rows while the text around them is merged line by line.
pub const PLACEHOLDER: &str = "\u{1}rows\n";

#[derive(Default)]
pub struct Log {
    /// With [`PLACEHOLDER`] in it, if there is a table.
    pub around: String,
    columns: Vec<String>,
    /// Each under its topic.
    rows: Vec<(String, String)>,
}

fn cells(row: &str) -> Vec<&str> {
    blocks::cell_ranges(row).into_iter().map(|range| row[range].trim()).collect()
}

impl Log {
    pub fn read(document: &Document) -> Self {
        let Some((columns, lines)) = task_log::table(document) else {
            return Self { around: document.text().to_owned(), ..Self::default() };
        };
        let all: Vec<&str> = document.text().lines().collect();
        let (first, end) = ((lines.first - 1).min(all.len()), lines.last.min(all.len()));
        let topic_column = columns.iter().position(|name| name == "topic").unwrap_or_default();
        let mut uses: HashMap<&str, usize> = HashMap::default();
        let named = all[first..end].iter().map(|&row| {
            let topic = cells(row).get(topic_column).copied().unwrap_or_default();
            (format!("{topic} {}", uses.entry(topic).and_modify(|times| *times += 1).or_default()), row.to_owned())
        });
        let text = |lines: &[&str]| lines.iter().map(|line| format!("{line}\n")).collect::<String>();
        Self { rows: named.collect(), around: text(&all[..first]) + PLACEHOLDER + &text(&all[end..]), columns }
    }
}

/// The merged rows, ours first.
pub fn merge(logs: Versions<&Log>) -> String {
    let by_topic = logs.map(|log| log.rows.iter().map(|(topic, row)| (&**topic, &**row)).collect::<HashMap<_, _>>());
    let mut known = HashSet::default();
    let topics =
        logs.ours.rows.iter().chain(&logs.theirs.rows).map(|(topic, _)| &**topic).filter(|it| known.insert(*it));
    let rows = topics.filter_map(|topic| merge_row(by_topic.as_ref().map(|rows| rows.get(topic).copied()), logs));
    rows.map(|row| row + "\n").collect()
}

fn merge_row(rows: Versions<Option<&str>>, logs: Versions<&Log>) -> Option<String> {
    let (ours, theirs) = match (rows.ours, rows.theirs) {
        (ours, theirs) if theirs == rows.base => return ours.map(str::to_owned),
        (ours, theirs) if ours == rows.base => return theirs.map(str::to_owned),
        (Some(ours), Some(theirs)) => (ours, theirs),
        (ours, theirs) => return ours.or(theirs).map(str::to_owned),
    };
    let (base, theirs, mut merged) = (cells(rows.base.unwrap_or_default()), cells(theirs), ours.to_owned());
    for (column, range) in logs.ours.columns.iter().zip(blocks::cell_ranges(ours)).rev() {
        let own = ours[range.clone()].trim();
        let cell = Versions {
            base: cell_of(logs.base, &base, column),
            ours: own,
            theirs: cell_of(logs.theirs, &theirs, column),
        };
        let wanted = merge_cell(column, cell);
        if wanted != own {
            merged.replace_range(range, &format!(" {wanted} "));
        }
    }
    Some(merged)
}

fn cell_of<'a>(log: &Log, cells: &[&'a str], column: &str) -> &'a str {
    log.columns.iter().zip(cells).find(|(name, _)| *name == column).map_or("", |(_, cell)| cell)
}

fn merge_cell(column: &str, Versions { base, ours, theirs }: Versions<&str>) -> String {
    let says_nothing = |cell: &str| cell.is_empty() || cell == task_log::NOT_YET;
    match column {
        _ if theirs == base || theirs == ours => ours.to_owned(),
        _ if ours == base || says_nothing(ours) => theirs.to_owned(),
        _ if says_nothing(theirs) => ours.to_owned(),
        "opened" => ours.min(theirs).to_owned(),
        "closed" => ours.max(theirs).to_owned(),
        "status" | "intent" | "spec" | "plan" | "result" => ours.to_owned(),
        // People write the other columns, so both keep their words.
        _ => format!("{ours}; {}", theirs.strip_prefix(base).unwrap_or(theirs).trim_start_matches([';', ',', ' '])),
    }
}
