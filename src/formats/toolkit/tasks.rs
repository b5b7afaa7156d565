//! A `tasks.md`: `- [ ] 3.1 Title`, `- [ ] T014 [P] [US1] Title`, or headings and plain lists in their place.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::{lists, paths};
use crate::{
    engine::Project,
    model::{FileUse, Item, ItemKind, Task},
    read::{
        ids,
        items::{by_position, make_keys_unique, title},
        labels, tasks,
    },
    text::{Document, Heading, Line, LineKind, Lines, Words, blocks},
};

static VERIFIES: Words = Words::named("verifying-lines");
static RECAPS: Words = Words::named("recap-headings");
static TASK_WORDS: Words = Words::named("task-heading-words");

/// A task, or a group of them.
#[derive(Debug, Clone)]
pub struct Entry {
    pub item: Item,
    /// As written: `3.1`, `T014`.
    pub id: Option<String>,
    /// The group that it belongs to, as an index into the entries.
    pub parent: Option<usize>,
    pub is_group: bool,
    /// The line of the heading of its phase; 0 without one.
    pub phase: usize,
    /// Parallel tasks run together only if this is the same too: the line of the last "Wave" label, or the phase.
    pub wave: usize,
    pub is_parallel: bool,
    is_optional: bool,
}

pub struct TaskList {
    pub entries: Vec<Entry>,
}

/// A line that may start a task.
struct Start<'a> {
    line: usize,
    /// Its indent; for a heading, its level.
    depth: usize,
    id: Option<&'a str>,
    text: &'a str,
    has_box: bool,
    is_optional: bool,
}

/// `3.1`, `3.`, `T014` or `Task 3:`, and what follows it.
fn split_id(text: &str) -> (Option<&str>, &str) {
    // A task that is done may have got a tick, or a stroke through it.
    let bare = text.trim_start_matches(|c: char| "*[~ ".contains(c) || !c.is_ascii() && !c.is_alphanumeric());
    let bare = bare.strip_prefix('`').filter(|rest| rest.starts_with('T')).unwrap_or(bare);
    let named =
        TASK_WORDS.iter().find_map(|word| labels::after(bare, word)).map(|rest| rest.trim_start_matches([' ', '-']));
    let start = named.unwrap_or(bare);
    let digits = start.strip_prefix('T').map_or(start, |rest| rest.trim_start_matches('-'));
    let Some(number) = ids::number_at_start(digits) else { return (None, text) };
    let primes = usize::from(digits[number.len()..].starts_with("' "));
    let (id, rest) = start.split_at(start.len() - digits.len() + number.len() + primes);
    // "3 retries" counts something, and "2-3 days" too.
    let is_plain_number = named.is_none() && id.bytes().all(|byte| byte.is_ascii_digit());
    if is_plain_number && !rest.starts_with(['.', ')', ':', '*']) {
        return (None, text);
    }
    (
        Some(id),
        rest.strip_prefix('`')
            .unwrap_or(rest)
            .trim_start_matches([']', '：', '~'])
            .trim_start_matches(labels::SEPARATORS),
    )
}

/// What follows the checkbox that a text starts with. Any one mark will do, padded or not, but `[P]` is a tag and
/// `[1](…)` a link.
pub fn boxed(text: &str) -> Option<&str> {
    let (mark, after) = text.strip_prefix('[')?.split_once(']')?;
    (mark.trim().chars().nth(1).is_none() && mark != "P" && !after.starts_with('(')).then_some(after)
}

fn list_start(line: Line<'_>) -> Option<Start<'_>> {
    let rest = blocks::after_marker(line.text).filter(|rest| line.kind == LineKind::Text && !rest.is_empty())?;
    let boxed = boxed(rest);
    let text = boxed.unwrap_or(rest);
    let starred = ["* ", "\\* "].iter().find_map(|star| text.strip_prefix(star));
    let (id, text) = split_id(starred.unwrap_or(text).trim());
    let marker = line.text.trim_start().split(['.', ')']).next().filter(|it| it.bytes().all(|b| b.is_ascii_digit()));
    let depth = blocks::indent(line.text);
    let id = id.or(marker.filter(|_| depth == 0));
    Some(Start { line: line.number, depth, id, text, has_box: boxed.is_some(), is_optional: starred.is_some() })
}

/// A closing section goes through the tasks again: `- T004 blocks T009`, `- [x] T001-T005 done`.
fn drop_mentions<'a>(plan: &Document, listed: &mut Vec<Start<'a>>, headed: &[Start<'a>]) {
    let mut first_lines: HashMap<&str, usize> = HashMap::default();
    for start in headed.iter().chain(listed.iter()) {
        first_lines.extend(start.id.filter(|id| !first_lines.contains_key(id)).map(|id| (id, start.line)));
    }
    let is_recap = |line| headings_above(plan, line).any(|it| it.level > 1 && labels::has_any(&it.title, &RECAPS));
    listed.retain(|it| !(it.id.is_some_and(|id| first_lines[id] < it.line) && is_recap(it.line)));
}

/// The nearest first.
fn headings_above(plan: &Document, line: usize) -> impl Iterator<Item = &Heading> {
    std::iter::successors(plan.section_at(line), |heading| Some(&plan.headings()[heading.parent?]))
}

/// The first way of writing tasks that the document uses.
fn starts(plan: &Document) -> Vec<Start<'_>> {
    let headed = plan.headings().iter().filter_map(|heading| {
        let unboxed = ["[ ]", "[x]", "[X]"].iter().find_map(|mark| heading.title.strip_prefix(mark));
        let (id, text) = split_id(unboxed.unwrap_or(&heading.title));
        id.map(|_| Start { line: heading.line(), depth: heading.level, id, text, has_box: false, is_optional: false })
    });
    let headed: Vec<Start> = headed.collect();
    let mut listed: Vec<Start> = plan.lines(plan.body()).filter_map(list_start).collect();
    drop_mentions(plan, &mut listed, &headed);
    let top = listed.iter().map(|it| it.depth).min().unwrap_or_default();
    if listed.iter().any(|it| it.has_box && it.id.is_some()) {
        // A box without an id belongs to some checklist, unless it stands under a numbered heading or cites.
        let is_numbered =
            |it: &Start| plan.section_at(it.line).is_some_and(|it| labels::numbered(&it.title).0.is_some());
        let cites = |it: &Start| {
            let below = plan.prose(Lines::new(it.line + 1, plan.line_count()));
            let mut details =
                below.take_while(|line| blocks::indent(line.text) > it.depth && blocks::checkbox(line.text).is_none());
            details.any(|line| lists::listed(line.text).is_some())
        };
        listed.retain(|it| it.has_box && (it.id.is_some() || it.depth == top && (is_numbered(it) || cites(it))));
        return listed;
    }
    let is_task = |it: &Start| it.id.is_some_and(|id| id.contains(['.', 'T']));
    let is_named = |it: &Start| TASK_WORDS.iter().any(|word| plan.line(it.line).to_lowercase().contains(word));
    let has_ids = listed.iter().any(is_task);
    if !has_ids && headed.iter().any(|it| is_task(it) || is_named(it)) {
        return headed;
    }
    let has_boxes = listed.iter().any(|it| it.has_box);
    let top = listed.iter().filter(|it| it.has_box == has_boxes).map(|it| it.depth).min().unwrap_or_default();
    listed.retain(|it| if has_ids { it.id.is_some() } else { it.has_box == has_boxes && it.depth == top });
    listed
}

/// A task runs on over blank lines, up to the next one or to text that is not set under it.
fn extent(plan: &Document, first: usize, limit: usize) -> Lines {
    let is_heading = plan.kind(first) == LineKind::Heading;
    let limit = plan.section_at(first).map_or(limit, |heading| heading.lines.last.min(limit));
    let mut last = first;
    for line in plan.lines(Lines::new(first + 1, limit)).filter(|line| line.kind != LineKind::Blank) {
        let is_under = blocks::indent(line.text) > 0 || line.text.starts_with('_') || line.text.trim() == "-";
        let belongs = match line.kind {
            LineKind::Heading | LineKind::Rule => is_heading,
            LineKind::Code | LineKind::FenceMarker => true,
            _ if lists::listed(line.text).is_some() => true,
            _ => is_heading || is_under || line.number == last + 1 && !line.text.starts_with("**"),
        };
        if !belongs {
            break;
        }
        last = line.number;
    }
    Lines::new(first, last)
}

/// The text after its leading `[P]`, `(P)` and `[US1]`, and whether it may run in parallel.
fn without_tags(mut text: &str) -> (&str, bool) {
    let mut is_parallel = false;
    while let Some((tag, rest)) = text.strip_prefix(['[', '(']).and_then(|rest| rest.split_once([']', ')'])) {
        if tag != "P" && ids::Id::at_start(tag).is_none() {
            break;
        }
        is_parallel |= tag == "P";
        text = rest.trim_start_matches([' ', '*']);
    }
    (text, is_parallel || text.ends_with("(P)"))
}

/// The heading that a line's phase has: the nearest one that is called so, or else the one below the title.
fn phase_at(plan: &Document, line: usize) -> Option<&Heading> {
    let above = || headings_above(plan, line);
    let called = above().find(|heading| labels::starts_with_any(labels::heading_words(&heading.title), &["phase"]));
    called.or_else(|| above().filter(|heading| heading.level > 1).last()).filter(|heading| heading.line() != line)
}

impl TaskList {
    pub fn read(plan: &Document) -> Self {
        let starts = starts(plan);
        let (mut entries, mut open, mut wave) = (Vec::<Entry>::new(), Vec::<usize>::new(), 0);
        for (index, start) in starts.iter().enumerate() {
            let lines = extent(plan, start.line, starts.get(index + 1).map_or(plan.line_count(), |next| next.line - 1));
            let holds = |group: &Start| match (group.id, start.id) {
                (Some(outer), Some(own)) => own.strip_prefix(outer).is_some_and(|rest| rest.starts_with('.')),
                _ => false,
            };
            while open.pop_if(|&mut group| !holds(&starts[group])).is_some() {}
            let parent = open.last().copied();
            open.push(index);

            let (text, is_parallel) = without_tags(start.text);
            let mut item = match start.id {
                Some(id) => Item::new(ItemKind::Task, label(id), title(text), plan.span(lines)),
                None => by_position(ItemKind::Task, "#", index, text, plan.span(lines)),
            };
            let phase = phase_at(plan, start.line);
            item.group = phase.map(|heading| title(&heading.title));
            if let Some(group) = parent.map(|at| &mut entries[at]) {
                group.is_group = true;
                (item.group, item.context) = (Some(group.item.name()), Some(group.item.place.clone()));
            }
            let phase = phase.map_or(0, |heading| heading.line());
            let before = Lines::new(entries.last().map_or(0, |it| it.item.place.lines.last + 1), start.line - 1);
            let is_wave =
                |line: &Line| labels::after_word(labels::lead(line.text.trim_start_matches('#')), &["wave"]).is_some();
            wave = plan.prose(before).rfind(is_wave).map_or(wave, |line| line.number).max(phase);
            let is_optional = start.is_optional || parent.is_some_and(|at| entries[at].is_optional);
            let id = start.id.map(str::to_owned);
            entries.push(Entry { item, id, parent, is_group: false, phase, wave, is_parallel, is_optional });
        }
        make_keys_unique(entries.iter_mut().map(|entry| &mut entry.item));
        Self { entries }
    }

    /// The entries that are no groups: the model's tasks, in its order.
    pub fn leaves(&self) -> impl Iterator<Item = &Entry> {
        self.entries.iter().filter(|entry| !entry.is_group)
    }

    /// An entry and the groups above it. What a group says holds for each of its tasks.
    pub fn lineage<'a>(&'a self, entry: &'a Entry) -> impl Iterator<Item = &'a Entry> {
        std::iter::successors(Some(entry), |entry| self.entries.get(entry.parent?))
    }

    pub fn tasks(&self, plan: &Document, project: &dyn Project) -> Vec<Task> {
        // Spec Kit says how to test a whole phase, in a line of its own.
        let is_of_phase = |line: &Line| line.text.starts_with("**") && verifies(line.text);
        let of_phase: HashMap<usize, String> = (plan.prose(plan.body()).rev().filter(is_of_phase))
            .filter_map(|line| Some((phase_at(plan, line.number)?.line(), title(line.text))))
            .collect();
        let task = |entry: &Entry| {
            let (mut task, mut checks) = (Task::new(entry.item.clone()), Vec::new());
            for line in plan.prose(entry.item.place.lines) {
                let is_first = line.number == entry.item.place.line();
                let text = if is_first { own_text(line) } else { labels::content(line.text) };
                task.files.extend(paths::named(text, line.number, project));
                checks.extend(text.split("; ").filter(|clause| verifies(clause)).map(title));
            }
            if checks.is_empty() && plan.kind(entry.item.place.line()) == LineKind::Heading {
                checks = tasks::criteria(plan, entry.item.place.lines);
            }
            if checks.is_empty() {
                checks.extend(of_phase.get(&entry.phase).cloned());
            }
            task.verification = checks.into();
            // Of several mentions, the one that asks most.
            task.files.sort_by(|a, b| (&a.path, a.optional, a.line).cmp(&(&b.path, b.optional, b.line)));
            task.files.dedup_by(|a, b| a.path == b.path);
            task.files.sort_by_key(|file| (file.line, file.optional));
            task.files.iter_mut().for_each(|file| file.optional |= entry.is_optional);
            task
        };
        let mut tasks: Vec<Task> = self.leaves().map(task).collect();
        self.hand_down_files(&mut tasks, |group| task(group).files);
        tasks
    }

    /// The files that a group names and none of its tasks does go to the first of its tasks.
    fn hand_down_files(&self, tasks: &mut [Task], files_of: impl Fn(&Entry) -> Vec<FileUse>) {
        let mut members: BTreeMap<usize, (&Entry, Vec<usize>)> = BTreeMap::new();
        for (index, leaf) in self.leaves().enumerate() {
            for group in self.lineage(leaf).skip(1) {
                members.entry(group.item.place.line()).or_insert((group, Vec::new())).1.push(index);
            }
        }
        for (group, members) in members.into_values().rev() {
            let is_named =
                |file: &FileUse| members.iter().flat_map(|&at| &tasks[at].files).any(|it| it.path == file.path);
            let own: Vec<FileUse> = files_of(group).into_iter().filter(|file| !is_named(file)).collect();
            tasks[members[0]].files.extend(own);
        }
    }
}

fn verifies(text: &str) -> bool {
    labels::after_word(text.trim_start_matches(['*', '_']), &VERIFIES).is_some()
}

/// A task's first line, from its first word on.
fn own_text(line: Line<'_>) -> &str {
    let text = list_start(line).map_or_else(|| split_id(line.text.trim_start_matches(['#', ' '])).1, |it| it.text);
    without_tags(text).0
}

/// `T3.1`, so that it is not taken for criterion 3.1.
fn label(id: &str) -> String {
    if id.starts_with('T') { id.to_owned() } else { format!("T{id}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> Vec<String> {
        let describe = |it: &Entry| format!("{} {}-{}", it.item.name(), it.item.place.line(), it.item.place.lines.last);
        TaskList::read(&Document::new("tasks.md".into(), text.into())).leaves().map(describe).collect()
    }

    #[test]
    fn a_task_with_subtasks_is_a_group_and_blank_lines_end_nothing() {
        let text = "- [ ] 1. Store\n* [~] 1.1 Table\n\n\n  - [ ] rows\n+ [?]* 1.2 Tests\n\n- [x] 2. Ship\n\nNotes.";
        assert_eq!(read(text), ["T1.1 Table 2-5", "T1.2 Tests 6-6", "T2 Ship 8-8"]);
    }

    #[test]
    fn tags_are_no_part_of_a_title_and_a_checklist_is_no_task() {
        let text = "- **[P]**: parallel\n- [ ] **T001** [P] [US1] Model\n- [X] T002 Route\n## Progress\n- [ ] Phase 1";
        assert_eq!(read(text), ["T001 Model 2-2", "T002 Route 3-3"]);
    }

    #[test]
    fn tasks_need_neither_checkboxes_nor_ids() {
        assert_eq!(read("## 1. Store\n- 1.1 Table\n  - rows\n- 1.2 Index"), ["T1.1 Table 2-3", "T1.2 Index 4-4"]);
        assert_eq!(read("- [ ] **TASK-001**: Table\n- [ ] TASK-002 Index"), ["T001 Table 1-1", "T002 Index 2-2"]);
        assert_eq!(read("1. Table\n   - rows\n2. Index"), ["T1 Table 1-2", "T2 Index 3-3"]);
        assert_eq!(read("## 1. Store\n### 1.1 Table\n- [ ] rows\n## Notes"), ["T1.1 Table 2-3"]);
        assert_eq!(read("## 1. Store\n- [ ] 3 tables\n- [ ] Index"), ["#1 3 tables 2-2", "#2 Index 3-3"]);
    }

    #[test]
    fn a_closing_section_that_names_the_tasks_again_adds_none() {
        let recap = "## Dependencies & Execution Order\n### Within a phase\n- T001 blocks T002\n- T002 → T001";
        assert_eq!(
            read(&format!("## Setup\n- T001 Model\n- T002 Route\n{recap}")),
            ["T001 Model 2-2", "T002 Route 3-3"]
        );
        assert_eq!(read(&format!("## T001: Model\n## T002: Route\n{recap}")), ["T001 Model 1-1", "T002 Route 2-2"]);
        assert_eq!(read("- [ ] T001 Model\n## Progress\n- [x] T001 done\n- [ ] T002 Route").len(), 2);
        assert_eq!(read("- [ ] T001 Model\n## Deferred\n- [ ] T001 waits for the schema").len(), 1);
        assert_eq!(read("- [ ] T001 Model\n## Routes\n- [ ] T001 Route").len(), 2);
    }

    #[test]
    fn a_checkbox_may_be_padded() {
        assert_eq!(read("- [x] 1.1 A\n- [ x] 1.2 B\n- [x ] 1.3 C\n- [  ] 1.4 D").len(), 4);
    }

    #[test]
    fn an_id_may_be_dressed_up() {
        let text = "- [x] ✅ T001 Model\n- [ ] `T002` Route\n- [x] ~~T003~~ Fax\n## Later\n- [ ] `1.2` is the version";
        assert_eq!(read(text), ["T001 Model 1-1", "T002 Route 2-2", "T003 Fax 3-3"]);
        assert_eq!(read("## [x] T001 Model\n- [ ] rows"), ["T001 Model 1-2"]);
    }

    #[test]
    fn a_citation_belongs_to_the_box_above_it() {
        let text = "- [ ] 1. Store\n\n**Requirements:** 1.1\n- [ ] Ship\n  - _Requirements: 1.2_\n- [ ] Reviewed";
        assert_eq!(read(text)[..1], ["T1 Store 1-3"]);
        assert!(read(text)[1].starts_with("#2 Ship 4-") && read(text).len() == 2);
    }
}
