//! References to requirements: `_Requirements: 1.1, 7.1-7.5_`, `[US1]`, `FR-003`.

use std::ops::Range;

use foldhash::{HashMap, HashSet};

use super::{
    lists::{REQUIREMENT_WORDS, STORY_WORDS, continued, listed, numbers_after, with_family},
    tasks::{Entry, TaskList},
};
use crate::{
    model::{Citation, Item, ItemKind},
    read::{
        foreign,
        ids::{self, Id, Span},
    },
    text::{Document, Lines, words},
};

/// Finds items by their ids, in which `2` stands for all of `2.1` to `2.5`.
pub struct Index {
    positions: HashMap<String, Range<usize>>,
    exact: HashSet<String>,
    families: HashSet<String>,
}

impl Index {
    /// An item whose label is no id cannot be found.
    pub fn new<'a>(labels: impl Iterator<Item = &'a str>) -> Self {
        let mut index = Self { positions: HashMap::default(), exact: HashSet::default(), families: HashSet::default() };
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

    /// The item with this very id, or the items of that group.
    pub fn exactly(&self, id: &str) -> Range<usize> {
        self.positions.get(id).cloned().unwrap_or_default()
    }

    /// What lies between two ids, and the end that names nothing, if one does.
    pub fn find<'a>(&self, (first, last): &'a Span) -> (Range<usize>, Option<&'a str>) {
        // `7.1-5` ends at 7.5.
        let short = first.rsplit_once('.').filter(|_| !last.contains('.'));
        let short = short.map(|(group, _)| format!("{group}.{}", last.trim_start_matches(char::is_alphabetic)));
        match (self.of(first), self.of(short.as_ref().unwrap_or(last))) {
            (Some(start), Some(end)) => (start.start..end.end.max(start.end), None),
            // `7.1-7.9` still names all that 7 has from 7.1 on.
            (Some(start), None) => {
                let group = short.as_ref().unwrap_or(last).rsplit_once('.').and_then(|it| self.positions.get(it.0));
                (start.start..group.map_or(0, |group| group.end).max(start.end), Some(last))
            }
            (None, end) => (end.cloned().unwrap_or_default(), Some(first)),
        }
    }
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
    pub fn row(&self) -> &str {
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

    /// The family that a bare number belongs to: a spec of `REQ-1`s or `FR-1`s is cited by `1.1` too.
    fn usual_family(&self) -> &'static str {
        ["R", "REQ", "FR"].into_iter().find(|family| self.index.families.contains(*family)).unwrap_or("R")
    }

    /// Each requirement that these lines name, with its line.
    pub fn named(&self, document: &Document, lines: Lines) -> Vec<(Named<'a>, usize)> {
        let (mut found, mut list_is_open, usual) = (Vec::new(), false, self.usual_family());
        let own = self.items.first().map_or("", |item| &item.place.path);
        for line in document.prose(lines) {
            let text = foreign::without_ids(line.text, own);
            let line = line.with_text(&text);
            let prose = words::without_code(line.text);
            // In a list, a number may stand in backticks.
            let list = listed(&prose).and_then(|list| line.text.get(prose.len() - list.len()..));
            let list = list.or_else(|| continued(&prose).filter(|_| list_is_open));
            list_is_open = list.is_some();
            if !line.text.contains(|c: char| c.is_ascii_digit()) {
                continue;
            }
            let mut add =
                |text: &str, is_list| found.extend(self.in_text(text, is_list).into_iter().map(|it| (it, line.number)));
            match list {
                Some(list) if usual == "R" => {
                    add(&with_family(&list.replace("REQ-", "").replace("Req-", ""), usual), true)
                }
                Some(list) => add(&with_family(list, usual), true),
                None => {
                    add(&prose, false);
                    // In backticks, an id that the spec does not have is an example.
                    let is_known = |span: &&str| {
                        Id::at_start(span)
                            .is_some_and(|id| id.text == *span && self.index.of(&id.canonical()).is_some())
                    };
                    words::code_spans(line.text).filter(is_known).for_each(|span| add(span, false));
                    let criteria = numbers_after(&prose, &REQUIREMENT_WORDS).filter(|list| list.contains('.'));
                    criteria.for_each(|list| add(&with_family(list, usual), false));
                    numbers_after(&prose, &STORY_WORDS).for_each(|list| add(&with_family(list, "US"), false));
                }
            }
        }
        found
    }

    fn in_text(&self, text: &str, is_list: bool) -> Vec<Named<'a>> {
        let mut found = Vec::new();
        for (id, span) in ids::scan(text) {
            let is_bare = is_list && id.family == "R";
            if !self.index.families.contains(id.family) && !is_bare {
                continue;
            }
            let (range, missing) = self.index.find(&span);
            found.extend(self.items[range].iter().map(|item| Named::Known(item)));
            // In running text, R2 may be anything.
            if let Some(missing) = missing.filter(|_| is_bare || id.family != "R") {
                let id = if missing == span.0 { id.text } else { missing };
                found.push(Named::Unknown(if is_bare { id.trim_start_matches('R') } else { id }.to_owned()));
            }
        }
        found
    }
}

/// The keys of the requirements that a document names anywhere.
pub fn named_in(document: &Document, items: &[Item]) -> HashSet<String> {
    let named = Requirements::new(items).named(document, document.body());
    named.iter().map(|(named, _)| named.row().to_owned()).collect()
}

/// A phase's heading, and the `Requirements:` lines between it and its first task.
fn of_phase<'a>(plan: &Document, requirements: &Requirements<'a>, first: &Entry) -> Vec<(Named<'a>, usize)> {
    let last = plan.passage_at(first.phase).last.min(first.item.place.line() - 1);
    let mut named = requirements.named(plan, Lines::new(first.phase, last));
    named.retain(|&(_, line)| first.phase > 0 && (line == first.phase || listed(plan.line(line)).is_some()));
    named
}

/// A task cites what its own lines, its group or its phase name, and what a closing summary lists it for.
pub fn of_plan(plan: &Document, list: &TaskList, items: &[Item]) -> Vec<Citation> {
    let (requirements, mut cited) = (Requirements::new(items), Vec::new());
    let mut cite = |task: &Item, row: &str, line: usize| {
        cited.push(Citation { row: row.to_owned(), column: task.key.clone(), place: plan.place(line) });
    };
    for phase in list.entries.chunk_by(|one, other| one.phase == other.phase) {
        let shared = of_phase(plan, &requirements, &phase[0]);
        for task in phase.iter().filter(|entry| !entry.is_group) {
            let own: Vec<_> = list.lineage(task).flat_map(|it| requirements.named(plan, it.item.place.lines)).collect();
            own.iter().chain(&shared).for_each(|(named, line)| cite(&task.item, named.row(), *line));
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
            ("_Requirements: 1.3, 2.1-2.99999999999999999999_", "?1.3 R2.1 R2.2 ?2.99999999999999999999"),
            ("_Requirements: NFR 1.1, 2.2, WCAG 2.1, Property 1_", "R2.2"),
            ("_Requirements: REQ-1.2, REQ 2.1_", "R1.2 R2.1"),
            ("_Requisitos: 1.1_ ", "R1.1"),
            ("- _関連要件: 2.2_", "R2.2"),
            ("- Retry (Requirements 1.2 and 2.1) 2 times, as requirement 1 asks", "R1.2 R2.1"),
            ("- _Requirements covered: `1.1`_", "R1.1"),
            ("- Meet `R2.1`, and parse `R2.7` or `R1.1: text`", "R2.1"),
            ("- Tune to freq 2.1", ""),
            ("- 性能要件: 2秒", ""),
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

    #[test]
    fn a_bare_number_is_of_the_specs_own_family() {
        assert_eq!(named(&["REQ-1", "REQ-2"], "_Requirements: 1.1, REQ-2_"), "REQ-1 REQ-2");
    }

    #[test]
    fn a_heading_may_name_several_stories() {
        assert_eq!(named(&["US1", "US2", "US3"], "## Phase 3: User Stories 1 & 3 - 2 forms"), "US1 US3");
    }

    #[test]
    fn a_list_under_a_phases_heading_holds_for_its_tasks() {
        let spec = "### Requirement 1\n1. a\n2. b";
        let plan =
            "## 1. Store\n**Requirements:** 1.1\n\nUnlike R1.2.\n- [ ] 1.1 A\n- [ ] 1.2 B\n## 2. Ship\n- [ ] 2.1 C";
        let files = [(".kiro/specs/a/tasks.md", plan), (".kiro/specs/a/requirements.md", spec)];
        let model = crate::formats::testing::context(crate::review::Stage::Plan, &files).model();
        let links: Vec<_> = model.citations.iter().map(|it| (&*it.row, &*it.column)).collect();
        assert_eq!(links, [("R1.1", "T1.1"), ("R1.1", "T1.2")]);
    }
}
