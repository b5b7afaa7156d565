//! References to requirements: `_Requirements: 1.1, 7.1-7.5_`, `[US1]`, `FR-003`.

use std::{
    collections::{HashMap, HashSet},
    ops::Range,
};

use super::TaskList;
use crate::{
    formats::common::{
        ids::{self, Id, Span},
        labels,
    },
    text::{Document, Lines, blocks, words},
    trace::{Citation, Item, ItemKind},
};

const LABELS: &[&str] = &["requirements", "requirement", "req", "validates", "要件", "需求", "требования"];

/// Finds items by their ids, in which `2` stands for all of `2.1` to `2.5`.
pub struct Index {
    positions: HashMap<String, Range<usize>>,
    exact: HashSet<String>,
    families: HashSet<String>,
}

impl Index {
    /// An item whose label is no id cannot be found.
    pub fn new<'a>(labels: impl Iterator<Item = &'a str>) -> Self {
        let mut index = Self { positions: HashMap::new(), exact: HashSet::new(), families: HashSet::new() };
        for (at, label) in labels.enumerate() {
            let label = label.replace('§', "R");
            let Some(id) = Id::at_start(&label) else { continue };
            let own = id.canonical();
            for (dot, _) in own.match_indices('.').filter(|(dot, _)| !index.exact.contains(&own[..*dot])) {
                let group = index.positions.entry(own[..dot].to_owned()).or_insert(at..at);
                group.end += usize::from(group.end == at);
            }
            index.families.insert(id.family.to_owned());
            if index.exact.insert(own.clone()) {
                index.positions.insert(own, at..at + 1);
            }
        }
        index
    }

    /// A part of an item that has no parts of its own stands for that item.
    fn of(&self, id: &str) -> Option<&Range<usize>> {
        let whole = || id.rsplit_once('.').map(|(whole, _)| whole).filter(|whole| self.exact.contains(*whole));
        self.positions.get(id).or_else(|| self.positions.get(whole()?))
    }

    /// What lies between two ids, and the end that names nothing, if one does.
    pub fn find<'a>(&self, (first, last): &'a Span) -> (Range<usize>, Option<&'a str>) {
        // `7.1-5` ends at 7.5.
        let short = first.rsplit_once('.').filter(|_| !last.contains('.'));
        let short = short.map(|(group, _)| format!("{group}.{}", last.trim_start_matches(char::is_alphabetic)));
        match (self.of(first), self.of(short.as_ref().unwrap_or(last))) {
            (Some(start), Some(end)) => (start.start..end.end.max(start.end), None),
            (Some(start), None) => (start.clone(), Some(last)),
            (None, end) => (end.cloned().unwrap_or_default(), Some(first)),
        }
    }
}

/// Makes ids of a list's bare numbers: `R1.1, R7.1-R7.5`. Remarks in parentheses go.
pub fn with_family(list: &str, family: char) -> String {
    let (mut text, mut depth) = (String::new(), 0_usize);
    for c in list.replace(" - ", "-").replace(['〜', '～', '~'], "-").chars() {
        depth += usize::from(matches!(c, '(' | '（'));
        let follows_family = text.strip_suffix('-').is_some_and(|it| it.ends_with(|c: char| c.is_ascii_alphabetic()));
        match c {
            ')' | '）' => depth = depth.saturating_sub(1),
            _ if depth > 0 => {}
            '0'..='9' if !follows_family && !text.ends_with(|c: char| c.is_ascii_alphanumeric() || c == '.') => {
                text.extend([family, c]);
            }
            _ if c == '_' || !c.is_ascii() && c.is_alphanumeric() => text.push(' '),
            _ => text.push(c),
        }
    }
    text
}

/// What follows a label such as `_Requirements:` or `**Validates: Requirements`.
fn listed(line: &str) -> Option<&str> {
    line.match_indices([':', '：']).take(4).find_map(|(at, colon)| {
        let label = line[..at].trim_end_matches(['*', '_']);
        let (before, word) = label.rsplit_once(['_', '*', '(', ' ']).unwrap_or(("", label));
        let stands_alone =
            labels::content(before).chars().all(|c| !c.is_alphanumeric()) || before.ends_with([' ', '*']);
        (labels::is_any(word, LABELS) && stands_alone).then(|| &line[at + colon.len()..])
    })
}

/// A line that goes on with the list above it: wrapped, or as a bullet that starts with a number such as `4.1`.
fn continued(line: &str) -> Option<&str> {
    let text = labels::content(line).trim_end_matches(['_', '*']);
    let number = ids::number_at_start(text).filter(|_| blocks::checkbox(line).is_none())?;
    let rest = &text[number.len()..];
    let is_id = number.contains('.') && (rest.is_empty() || rest.starts_with([',', '-', '–', '、']));
    let is_described = number.contains('.') && (rest.starts_with(':') || rest.starts_with(" ("));
    is_id.then_some(text).or(is_described.then_some(number))
}

/// The requirements of a model, to be found in the lines that name them.
pub struct Requirements<'a> {
    items: Vec<&'a Item>,
    index: Index,
}

pub enum Named<'a> {
    Known(&'a Item),
    /// An id that the spec does not have, as it was written.
    Unknown(String),
}

impl Named<'_> {
    fn row(&self) -> &str {
        match self {
            Self::Known(item) => &item.key,
            Self::Unknown(id) => id,
        }
    }
}

impl<'a> Requirements<'a> {
    pub fn new(items: &'a [Item]) -> Self {
        let items: Vec<&Item> = items.iter().filter(|item| item.kind == ItemKind::Requirement).collect();
        // A label that is only a position is nothing that an author could cite.
        let id =
            |item: &&'a Item| if item.key == item.label || item.label.starts_with('§') { &*item.label } else { "" };
        Self { index: Index::new(items.iter().map(id)), items }
    }

    /// Each requirement that these lines name, with its line.
    pub fn named(&self, document: &Document, lines: Lines) -> Vec<(Named<'a>, usize)> {
        let (mut found, mut list_is_open) = (Vec::new(), false);
        for line in document.prose(lines) {
            let prose = words::without_code(line.text);
            let list = listed(&prose).or_else(|| continued(&prose).filter(|_| list_is_open));
            list_is_open = list.is_some();
            if !prose.contains(|c: char| c.is_ascii_digit()) {
                continue;
            }
            let list = list.map(|list| with_family(list, 'R'));
            let text = list.clone().unwrap_or_else(|| prose.replace("User Story ", "US"));
            for (id, span) in ids::scan(&text) {
                let is_bare = list.is_some() && id.family == "R";
                if !self.index.families.contains(id.family) && !is_bare {
                    continue;
                }
                let (range, missing) = self.index.find(&span);
                found.extend(self.items[range].iter().map(|item| (Named::Known(item), line.number)));
                // In running text, R2 may be anything.
                if let Some(missing) = missing.filter(|_| is_bare || id.family != "R") {
                    let id = if missing == span.0 { id.text } else { missing };
                    let id = if is_bare { id.trim_start_matches('R') } else { id };
                    found.push((Named::Unknown(id.to_owned()), line.number));
                }
            }
        }
        found
    }
}

/// A task cites what its own lines, its group or its phase's heading name, and what a closing summary lists it for.
pub fn of_plan(plan: &Document, list: &TaskList, items: &[Item]) -> Vec<Citation> {
    let (requirements, mut cited) = (Requirements::new(items), Vec::new());
    let mut cite = |task: &Item, row: &str, line: usize| {
        cited.push(Citation { row: row.to_owned(), column: task.key.clone(), place: plan.place(line) });
    };
    for task in list.leaves() {
        for lines in list.lineage(task).map(|entry| entry.item.place.lines).chain([Lines::one(task.phase)]) {
            requirements.named(plan, lines).iter().for_each(|(named, line)| cite(&task.item, named.row(), *line));
        }
    }
    let tasks: Vec<&Item> = list.leaves().map(|entry| &entry.item).collect();
    let task_index = Index::new(tasks.iter().map(|task| &*task.label));
    let spans = |text| ids::scan(text).into_iter().map(|(_, span)| span);
    let after_tasks = tasks.last().map(|last| Lines::new(last.place.lines.last + 1, plan.line_count()));
    for line in after_tasks.into_iter().flat_map(|lines| plan.prose(lines)) {
        for (rows, columns) in line.text.split(';').filter_map(summary) {
            for row in spans(rows).flat_map(|span| &requirements.items[requirements.index.find(&span).0]) {
                let listed = spans(columns).flat_map(|span| &tasks[task_index.find(&span).0]);
                listed.for_each(|task| cite(task, &row.key, line.number));
            }
        }
    }
    cited
}

/// The two sides of `FR-001 → T001, T003`, or of a table's row.
fn summary(text: &str) -> Option<(&str, &str)> {
    text.strip_prefix('|').map_or_else(|| text.split_once('→'), |row| row.split_once('|'))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn named(labels: &[&str], line: &str) -> String {
        let document = Document::new("tasks.md".into(), line.into());
        let item = |label: &&str| Item::new(ItemKind::Requirement, *label, "", document.start());
        let items: Vec<Item> = labels.iter().map(item).collect();
        let describe = |(named, _): (Named, usize)| match named {
            Named::Known(item) => item.label.clone(),
            Named::Unknown(id) => format!("?{id}"),
        };
        let found = Requirements::new(&items).named(&document, document.body());
        found.into_iter().map(describe).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn numbers_count_after_a_label_only() {
        let cases = [
            ("- _Requirements: 1.1, 2.1-2.2_", "R1.1 R2.1 R2.2"),
            ("  - **Validates: Requirements 1.2**", "R1.2"),
            ("_Requirements: Requirement 2 (in 3 steps)_", "R2.1 R2.2"),
            ("- _要件：1.1〜1.2、2.2_", "R1.1 R1.2 R2.2"),
            ("- [ ] 1. Ship _Requirements: 2.1-2_", "R2.1 R2.2"),
            ("_Requirements: 1.3, 2.1-2.99999999999999999999_", "?1.3 R2.1 ?2.99999999999999999999"),
            ("_Requirements: All_", ""),
            ("Meet the memory requirements: 2 GB on R9", ""),
        ];
        for (line, expected) in cases {
            assert_eq!(named(&["R1.1", "R1.2", "R2.1", "R2.2"], line), expected, "{line}");
        }
    }

    #[test]
    fn an_id_of_one_of_the_specs_families_counts_anywhere() {
        let found = named(&["US1", "FR-001", "FR-002"], "T003 [US1] Use UTF-8 (FR-001–FR-002, FR-007)");
        assert_eq!(found, "US1 FR-001 FR-002 ?FR-007");
    }

    #[test]
    fn a_list_goes_on_over_wrapped_lines_and_bullets() {
        let spec = "### Requirement 1\n1. a\n2. b\n3. c\n4. d\n5. e";
        let plan = "- [ ] 1. A\n  - _Requirements: 1.1,\n    1.2_\n- [ ] 2. B\n  - Requirements:\n    - 1.3\n    - 1.4: 5 tries\n  - 1.5 seconds";
        let files = [(".kiro/specs/a/tasks.md", plan), (".kiro/specs/a/requirements.md", spec)];
        let model = crate::formats::testing::context(crate::review::Stage::Plan, &files).model();
        assert_eq!(model.citations.iter().map(|it| &*it.row).collect::<Vec<_>>(), ["R1.1", "R1.2", "R1.3", "R1.4"]);
    }
}
