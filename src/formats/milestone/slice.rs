//! One slice plan: its tasks and its reality check.

use std::sync::Arc;

use super::{
    discover,
    tags::{self, Entry, Source, Span, Tag},
};
use crate::{
    read::paths,
    text::{Document, blocks, safe, words, yaml},
};

/// `M001-S002-T0003`. Ordered as the tasks run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct TaskId {
    pub milestone: u32,
    pub slice: u32,
    pub task: u32,
}

impl TaskId {
    pub fn read(id: &str) -> Option<Self> {
        let (milestone, rest) = id.split_once('-')?;
        let (slice, task) = rest.split_once('-')?;
        let number = discover::number;
        Some(Self { milestone: number(milestone, 'M', 3)?, slice: number(slice, 'S', 3)?, task: number(task, 'T', 4)? })
    }
}

/// Shell text that verifies a task.
pub struct Script {
    /// Its lines are the file's, from `line` on.
    pub text: String,
    pub line: usize,
}

pub struct Task {
    /// As written; for a task without one, its slice and position.
    pub id: String,
    pub tag: Tag,
    pub name: String,
    pub needs: Vec<String>,
    /// Each with its line.
    pub files: Vec<(String, usize)>,
    pub action: Option<Tag>,
    pub scripts: Vec<Script>,
}

impl Task {
    pub fn verify_lines(&self) -> impl Iterator<Item = (usize, &str)> {
        let lines = self.scripts.iter().flat_map(|script| (script.line..).zip(script.text.lines().map(str::trim)));
        lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
    }
}

pub struct SlicePlan {
    pub source: Source,
    pub tasks: Vec<Task>,
    pub reality_check: Option<Tag>,
    /// The ids in the frontmatter's `requirements`.
    pub requirements: Vec<String>,
}

impl SlicePlan {
    pub fn read(document: Arc<Document>, slice_id: &str) -> Self {
        let source = Source::new(document);
        let within =
            source.first("tasks", &source.all()).map_or(source.all(), |list| list.body.start..source.text.len());
        let tags = source.tags("task", &within).into_iter().zip(1..);
        let tasks =
            tags.map(|(tag, position)| read_task(&source, tag, format!("{slice_id} task {position}"))).collect();
        let reality_check = source.first("reality_check", &source.all());
        Self { tasks, reality_check, requirements: requirements(&source.text), source }
    }

    /// The tags of one name in the reality check.
    pub fn checked(&self, name: &str) -> Vec<Tag> {
        self.reality_check.as_ref().map(|block| self.source.tags(name, &block.body)).unwrap_or_default()
    }

    /// The entries of a block of the reality check. "None" is no entry.
    pub fn listed(&self, name: &str) -> Vec<Entry> {
        let mut entries: Vec<Entry> =
            self.checked(name).iter().flat_map(|block| self.source.entries(&block.body)).collect();
        entries.retain(|entry| {
            let text = entry.text.trim_matches(|c: char| !c.is_alphanumeric()).to_lowercase();
            let first = text.split(['.', ',', ';', ':', '—', '(']).next().unwrap_or_default().trim();
            !["", "none", "n/a", "empty", "nothing", "no unknowns", "keine"].contains(&first)
                && !first.starts_with("none -")
        });
        entries
    }

    /// What a task promises: its acceptance criteria and its `done`.
    pub fn promises(&self, task: &Task) -> Vec<Entry> {
        let blocks =
            ["acceptance_criteria", "done"].into_iter().filter_map(|name| self.source.first(name, &task.tag.body));
        blocks.flat_map(|block| self.source.entries(&block.body)).collect()
    }
}

/// A comment may stand before the frontmatter, so the document's own is no help.
fn requirements(text: &str) -> Vec<String> {
    let yaml = text.trim_start().strip_prefix("---").and_then(|rest| rest.split_once("\n---"));
    let map = yaml.and_then(|(yaml, _)| yaml::read_map(yaml, 1).ok()).unwrap_or_default();
    let listed = map.get("requirements");
    listed.items().iter().chain([listed]).filter_map(yaml::Node::text).flat_map(list).collect()
}

fn list(text: &str) -> Vec<String> {
    let inner = text.trim().strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(text);
    inner
        .split(',')
        .map(|id| id.trim().trim_matches(['"', '\'']))
        .filter(|id| !id.is_empty())
        .map(str::to_owned)
        .collect()
}

pub fn read_task(source: &Source, tag: Tag, stand_in: String) -> Task {
    let child = |name| source.first(name, &tag.body);
    Task {
        id: tag.filled("id").map_or(stand_in, str::to_owned),
        name: child("name").map(|name| safe::one_line(&words::plain(source.body(&name)))).unwrap_or_default(),
        needs: list(tag.attribute("depends_on").unwrap_or_default()),
        files: child("files_modified").or_else(|| child("files")).map(|it| paths(source, &it.body)).unwrap_or_default(),
        action: child("action"),
        scripts: source.tags("verify", &tag.body).iter().flat_map(|verify| scripts(source, verify)).collect(),
        tag,
    }
}

/// The paths that a tag lists, each with its line.
pub fn paths(source: &Source, span: &Span) -> Vec<(String, usize)> {
    let mut found = Vec::new();
    for (at, line) in source.filled_lines(span) {
        let listed = paths::between_commas(blocks::after_marker(line).unwrap_or(line));
        found.extend(listed.map(|path| (path.to_owned(), source.line(at))));
    }
    found
}

fn scripts(source: &Source, verify: &Tag) -> Vec<Script> {
    let (mut runnable, mut from) = (Vec::new(), verify.body.start);
    for manual in source.tags("manual", &verify.body) {
        runnable.push(from..manual.whole.start);
        from = manual.whole.end;
    }
    runnable.push(from..verify.body.end);
    let automated: Vec<Span> =
        runnable.iter().flat_map(|span| source.tags("automated", span)).map(|tag| tag.body).collect();
    let script = |span: Span| {
        let text = tags::decoded(&source.text[span.clone()]).replace("<![CDATA[", "").replace("]]>", "");
        let lines = text.split('\n').map(|line| match line.trim_start() {
            fence if fence.starts_with("```") => "",
            text => blocks::after_marker(text).or(text.strip_prefix("$ ")).unwrap_or(line),
        });
        Script { text: lines.collect::<Vec<_>>().join("\n"), line: source.line(span.start) }
    };
    if automated.is_empty() { runnable } else { automated }.into_iter().map(script).collect()
}

/// A path and the lines cited in it: `a.rs:3-9 (a note)`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Cited<'a> {
    /// Without the note.
    pub whole: &'a str,
    pub path: &'a str,
    pub lines: Option<(usize, usize)>,
}

impl<'a> Cited<'a> {
    pub fn read(entry: &'a str) -> Self {
        let entry = entry.trim_start_matches(['`', ' ']);
        let entry = entry.strip_prefix("**").and_then(|bold| bold.split_once("**")).map_or(entry, |(inner, _)| inner);
        let entry = words::before_remark(entry).split('`').next().unwrap_or_default();
        let word = entry.split_whitespace().next().unwrap_or_default().trim_end_matches([',', ':', ';']);
        let colon = entry
            .match_indices(':')
            .map(|(at, _)| at)
            .find(|at| entry[at + 1..].starts_with(|c: char| c.is_ascii_digit()));
        // A path may have spaces in it, but not after its extension.
        let Some(colon) = colon.filter(|&colon| colon < word.len() || !word.contains('.')) else {
            return Self { whole: word, path: word.split([':', '#']).next().unwrap_or(word), lines: None };
        };
        let range = entry[colon + 1..].split(|c: char| !c.is_ascii_digit() && c != '-').next().unwrap_or_default();
        let lines = line_range(range.trim_end_matches('-'));
        Self { whole: &entry[..colon + 1 + range.len()], path: entry[..colon].trim_start_matches("./"), lines }
    }

    /// With those that follow it after commas: `a.rs:3, 9-12, b.rs:1`.
    pub fn all(entry: &'a str) -> impl Iterator<Item = Self> {
        let first = Self::read(entry);
        let rest = entry.split_once(first.whole).map_or("", |(_, rest)| rest).trim_start_matches(['`', '*']);
        let parts = rest.strip_prefix([',', ';']).into_iter().flat_map(|rest| rest.split([',', ';']));
        let further = parts.map(str::trim).scan(first.path, |path, part| {
            let cited = match line_range(part) {
                Some(lines) => Self { whole: part, path, lines: Some(lines) },
                None => Some(Self::read(part)).filter(|it| it.lines.is_some() && !it.path.contains(' '))?,
            };
            *path = cited.path;
            Some(cited)
        });
        std::iter::once(first).chain(further)
    }
}

/// `3` or `3-9`, at the start of a text.
fn line_range(text: &str) -> Option<(usize, usize)> {
    let range = text.split([' ', '`']).next()?;
    let (first, last) = range.split_once('-').unwrap_or((range, range));
    Some((first.parse().ok()?, last.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn plan(text: &str) -> SlicePlan {
        SlicePlan::read(Arc::new(Document::new("a.md".into(), text.into())), "S001")
    }

    #[test]
    fn a_task_is_read_in_its_loose_forms() {
        let plan = plan(
            "<!-- <tasks> -->\n---\nrequirements: [REQ-01]\n---\n<task depends_on=\"[a, b]\">\n\
             <files>* `a.rs` (new, small)\n- src/{b,c}.rs, ./d.rs</files>\n\
             <verify>\n# note\nx &amp;&amp; y\n<manual>look\nz</verify></task>",
        );
        let task = &plan.tasks[0];
        assert_eq!(
            (&*task.id, &task.needs[..], &plan.requirements[..]),
            ("S001 task 1", &["a".into(), "b".into()][..], &["REQ-01".into()][..])
        );
        assert_eq!(task.files, [("a.rs".into(), 6), ("src/{b,c}.rs".into(), 7), ("d.rs".into(), 7)]);
        assert_eq!(task.verify_lines().collect::<Vec<_>>(), [(10, "x && y")]);
    }

    #[test]
    fn a_citation_ends_before_its_note() {
        assert_eq!(
            Cited::read("`my docs/a.rs:3-9` see b.rs:1"),
            Cited { whole: "my docs/a.rs:3-9", path: "my docs/a.rs", lines: Some((3, 9)) }
        );
        assert_eq!(Cited::read("a.rs like b.rs:1"), Cited { whole: "a.rs", path: "a.rs", lines: None });
    }

    #[test]
    fn an_entry_may_cite_several_places() {
        let all = |entry| Cited::all(entry).map(|it| (it.path, it.lines.unwrap().0)).collect::<Vec<_>>();
        assert_eq!(all("`a.rs:3`, 9-12, `b.rs:1` (note)"), [("a.rs", 3), ("a.rs", 9), ("b.rs", 1)]);
        assert_eq!(all("a.rs:3, which binds port:80"), [("a.rs", 3)]);
    }

    #[test]
    fn a_bullet_or_a_prompt_is_no_part_of_a_command() {
        let plan = plan("<task><verify>\n* a\n2. b\n$ c\n</verify></task>");
        assert_eq!(plan.tasks[0].verify_lines().collect::<Vec<_>>(), [(2, "a"), (3, "b"), (4, "c")]);
    }
}
