//! Tasks that are sections of a Markdown plan: their headings, files, verification and commits.

use std::collections::HashSet;

use super::{
    files, ids,
    items::{make_keys_unique, title},
    labels,
};
use crate::{
    model::{FileAction, FileUse, Item, ItemKind, Task},
    text::{Document, Fence, Heading, Line, LineKind, Lines, Words, blocks, words},
};

pub static SHELLS: Words = Words::named("shells");
static COMMAND_WORDS: Words = Words::named("command-labels");
static TOOLS: Words = Words::named("tools");
static FILES_LABELS: Words = Words::named("file-labels");

/// The number and the title of `Task 3: Title`.
pub fn task_heading(heading: &str) -> Option<(&str, &str)> {
    let unticked = ["[x]", "[X]"].iter().find_map(|tick| heading.strip_prefix(tick)).unwrap_or(heading);
    let text = unticked.trim_start_matches(|c: char| !c.is_alphanumeric());
    numbered_as(text, &["task", "задача"]).filter(|(_, rest)| is_title(rest)).map(trim_title)
}

/// The number and the title of `- [ ] **Step 2: Title**`, or of such a heading.
pub fn step(line: &str) -> Option<(&str, &str)> {
    let text = labels::lead(line.trim_start_matches('#'));
    let is_set_off =
        || line.starts_with('#') || blocks::checkbox(line).is_some() || labels::content(line).starts_with("**");
    let (number, rest) =
        numbered_as(text, &["step", "шаг"]).filter(|(_, rest)| is_set_off() && is_title(rest)).map(trim_title)?;
    Some((number, rest.trim_end_matches('*')))
}

fn numbered_as<'a>(text: &'a str, words: &[&str]) -> Option<(&'a str, &'a str)> {
    let rest = labels::after_word(text, words)?.trim_start_matches([' ', '\t', '#']).trim_start_matches('T');
    let number = ids::number_at_start(rest).or_else(|| Some(ids::Id::at_start(rest)?.text))?;
    Some((number, &rest[number.len()..]))
}

/// "Task 3 notes" is about a task, and is none.
fn is_title(rest: &str) -> bool {
    !rest.trim_start().starts_with(char::is_lowercase) && !rest.starts_with([',', '\'', '’'])
}

fn trim_title<'a>((number, rest): (&'a str, &'a str)) -> (&'a str, &'a str) {
    (number, rest.trim_start_matches(labels::SEPARATORS))
}

pub fn items(plan: &Document) -> Vec<Item> {
    let is_review = |heading: &Heading| labels::starts_with_any(&heading.title, &["self-review"]);
    let mut found: Vec<(&Heading, (&str, &str))> =
        plan.headings().iter().filter_map(|heading| Some((heading, task_heading(&heading.title)?))).collect();
    let mut seen = HashSet::new();
    let is_in_review = |heading: &Heading| heading.parent.is_some_and(|at| is_review(&plan.headings()[at]));
    found.retain(|(heading, (number, _))| seen.insert(*number) || !is_in_review(heading));
    // "Task 3: Results" under Task 3, and "Task 3 (continued)" after it, are parts of it.
    found.dedup_by(|(later, (number, rest)), (earlier, (own, _))| {
        number == own && (later.level > earlier.level || labels::starts_with_any(rest, &["(cont", "(продолж"]))
    });
    if found.is_empty() {
        // Some plans have only steps, or `T1` headings; these are then the tasks.
        let short = |title| {
            ids::Id::at_start(title)
                .filter(|id| id.family == "T")
                .map(|id| (id.text[1..].trim_start_matches('-'), &title[id.text.len()..]))
        };
        let read = |title| numbered_as(title, &["step", "шаг"]).or_else(|| short(title)).map(trim_title);
        found = plan.headings().iter().filter_map(|heading| Some((heading, read(heading.title.as_str())?))).collect();
    }
    let item = |(index, (heading, (number, rest))): (usize, &(&Heading, (&str, &str)))| {
        let next = found.get(index + 1).map_or(usize::MAX, |(next, _)| next.line() - 1);
        let review = plan.headings_in(Lines::new(heading.line() + 1, heading.lines.last.min(next)));
        let review = review.iter().find(|inner| is_review(inner));
        let last = heading.lines.last.min(next).min(review.map_or(usize::MAX, |review| review.line() - 1));
        let place = plan.span(Lines::new(heading.line(), last));
        let parent = heading.parent.map(|parent| &plan.headings()[parent]);
        let is_group = |parent: &&Heading| parent.parent.is_some() || parent.line() != plan.headings()[0].line();
        let group = parent
            .filter(is_group)
            .map(|parent| title(&parent.title))
            .filter(|it| !labels::is_any(it, &["tasks", "задачи"]));
        Item { group, ..Item::new(ItemKind::Task, ids::task_label(number), title(rest), place) }
    };
    let mut items: Vec<Item> = found.iter().enumerate().map(item).collect();
    make_keys_unique(&mut items);
    items
}

pub fn read(plan: &Document) -> Vec<Task> {
    let task = |item: Item| {
        let lines = Lines::new(item.place.line() + 1, item.place.lines.last);
        Task {
            item,
            files: file_uses(plan, lines),
            verification: verification(plan, lines),
            commits: commits(plan, lines),
        }
    };
    items(plan).into_iter().map(task).collect()
}

pub fn file_uses(plan: &Document, lines: Lines) -> Vec<FileUse> {
    let mut uses = Vec::new();
    for line in plan.prose(lines) {
        let text = line.text.trim_start_matches('#');
        let Some(rest) = labels::after_word(labels::lead(text), &FILES_LABELS) else { continue };
        let (label, value) = labels::labelled(text).unwrap_or((rest, ""));
        let is_label = rest.trim_matches(['*', ' ']).is_empty() || text.contains(':') && label.split(' ').count() <= 4;
        if is_label && blocks::checkbox(text).is_none() {
            let usual = label.split([' ', '(']).find_map(files::action).unwrap_or(FileAction::Modify);
            uses.extend(files::entry(value, line.number, usual));
            uses.extend(file_list(plan, Lines::new(line.number + 1, lines.last), usual));
            return uses;
        }
    }
    for line in plan.prose(lines).filter(|line| line.kind == LineKind::Text) {
        let action = labels::labelled(line.text)
            .filter(|(label, _)| !label.contains(' '))
            .and_then(|(label, _)| files::action(label));
        if let Some(action @ (FileAction::Create | FileAction::Modify | FileAction::Delete)) = action {
            uses.extend(files::entry(labels::content(line.text), line.number, action));
        }
    }
    uses
}

/// The list or table that starts at `lines`.
fn file_list(plan: &Document, lines: Lines, usual: FileAction) -> Vec<FileUse> {
    let belongs = |line: &Line| match line.kind {
        LineKind::Blank | LineKind::Table => true,
        LineKind::Text => {
            let is_listed = blocks::after_marker(line.text).is_some() || blocks::indent(line.text) > 0;
            is_listed && blocks::checkbox(line.text).is_none() && step(line.text).is_none()
        }
        _ => false,
    };
    // A second list after a blank line goes on only if it names actions too.
    let mut last = None;
    for line in plan.lines(lines).take_while(belongs).filter(|line| line.kind != LineKind::Blank) {
        if last.is_some_and(|last| last + 1 < line.number) && files::action(labels::lead(line.text)).is_none() {
            break;
        }
        last = Some(line.number);
    }
    let block = Lines::new(lines.first, last.unwrap_or_default());
    let (mut uses, mut heading) = (Vec::new(), None);
    for item in blocks::list_items(plan, block) {
        // What is nested under a path is a comment on it.
        let Some(action) = (if item.depth == 0 { Some(usual) } else { heading }) else { continue };
        let own = files::entry(&item.text, item.lines.first, action);
        if item.depth == 0 {
            heading = own.is_empty().then(|| files::action(labels::lead(&item.text)).unwrap_or(usual));
        }
        uses.extend(own);
    }
    for row in blocks::tables(plan, block).iter().flat_map(|table| &table.rows) {
        let action = row.cells.iter().take(2).find_map(|cell| files::action(cell)).unwrap_or(usual);
        let named =
            row.cells.iter().take(2).map(|cell| files::entry(cell, row.line, action)).find(|own| !own.is_empty());
        uses.extend(named.into_iter().flatten());
    }
    uses
}

pub fn verification(plan: &Document, lines: Lines) -> Vec<String> {
    let mut found: Vec<(usize, String)> = Vec::new();
    for line in plan.prose(lines) {
        let text = step(line.text).map_or_else(|| labels::lead(line.text.trim_start_matches('#')), |(_, title)| title);
        let is_command = labels::after_word(text, &COMMAND_WORDS).is_some() && text.contains('`')
            || words::code_spans(text).any(runs_a_tool);
        let is_expectation = is_expectation(text);
        let is_only_a_label = text.trim_end_matches(['*', ' ']).ends_with(':');
        let is_followed = || plan.fences_in(Lines::new(line.number + 1, line.number + 2)).first();
        if is_expectation
            && is_only_a_label
            && let Some(fence) = is_followed().filter(|fence| !is_shell(fence))
        {
            found.push((line.number, title(&format!("{text} {}", plan.line(fence.code.first)))));
        } else if is_command || is_expectation {
            found.push(whole_sentence(plan, line, text));
        }
    }
    found.dedup_by_key(|(line, _)| *line);
    for fence in plan.fences_in(lines) {
        let lead_in = plan.prose(Lines::new(fence.lines.first.saturating_sub(2), fence.lines.first)).next_back();
        let is_announced =
            || lead_in.is_some_and(|line| labels::after_word(labels::lead(line.text), &COMMAND_WORDS).is_some());
        if is_shell(fence) || fence.language.is_empty() && is_announced() {
            found.extend(commands(plan, fence));
        }
    }
    found.sort_by_key(|(line, _)| *line);
    found.into_iter().map(|(_, text)| text).collect()
}

/// `text` of a line, with the lines that it is wrapped over or, for a heading, the first under it; and where that starts.
fn whole_sentence(plan: &Document, line: Line, text: &str) -> (usize, String) {
    const MOST_LINES: usize = 4;
    let is_wrapped = |number: &usize| {
        [*number - 1, *number].iter().all(|&at| plan.kind(at) == LineKind::Text)
            && plan.line(*number).trim_start().starts_with(char::is_lowercase)
            && !plan.line(*number - 1).ends_with('.')
    };
    let first = line.number - (2..=line.number).rev().take(MOST_LINES).take_while(is_wrapped).count();
    let last = line.number + (line.number + 1..).take(MOST_LINES).take_while(is_wrapped).count();
    let under = || plan.prose(Lines::new(last + 1, last + 2)).find(|next| next.kind == LineKind::Text);
    let whole = match (line.kind == LineKind::Heading).then(under).flatten() {
        Some(next) => title(&format!("{text}: {}", labels::content(next.text))),
        None if first == last => title(text),
        None => title(labels::lead(plan.slice(Lines::new(first, last)))),
    };
    (first, whole)
}

fn runs_a_tool(span: &str) -> bool {
    let arguments = |tool: &&str| span.strip_prefix(tool)?.strip_prefix(' ');
    TOOLS.iter().filter_map(arguments).any(|rest| !rest.starts_with(['=', '(', '{']))
}

fn is_shell(fence: &Fence) -> bool {
    SHELLS.contains(&fence.language.as_str())
}

/// The first few commands of a fence. Staging and committing verify nothing.
fn commands<'a>(plan: &'a Document, fence: &Fence) -> impl Iterator<Item = (usize, String)> + use<'a> {
    const SHOWN: usize = 4;
    let continues = |number: usize| plan.line(number - 1).ends_with('\\');
    let lines =
        plan.lines(fence.code).filter(move |line| !continues(line.number)).map(|line| (line.number, line.text.trim()));
    let lines = lines.take_while(|(_, text)| !text.contains("git commit"));
    let is_command =
        |(_, text): &(usize, &str)| !text.is_empty() && !text.starts_with('#') && !text.starts_with("git add");
    lines.filter(is_command).take(SHOWN).map(|(number, text)| (number, crate::text::safe::one_line(text)))
}

pub fn commits(plan: &Document, lines: Lines) -> Vec<String> {
    let text = plan.slice(lines);
    let subject = |at: usize| {
        let rest = &text[at..];
        let line = rest.lines().next()?;
        let (flag, start) =
            [" -m", " -am", " -qm", " --message", " -F -"].iter().find_map(|flag| Some((flag, line.find(flag)?)))?;
        let message = rest[start + flag.len()..].trim_start_matches([' ', '=']);
        if line.contains("<<") {
            return Some(rest.lines().nth(1)?.trim().to_owned());
        }
        let quote = message.chars().next().filter(|c| matches!(c, '"' | '\''))?;
        let first_line = message[1..].lines().next()?;
        let end = first_line.match_indices(quote).map(|(at, _)| at).find(|&at| !first_line[..at].ends_with('\\'));
        Some(first_line[..end.unwrap_or(first_line.len())].replace('\\', "").trim().to_owned())
    };
    let mut subjects: Vec<String> =
        memchr::memmem::find_iter(text.as_bytes(), "git commit").take(64).filter_map(subject).collect();
    if subjects.is_empty() {
        let named = plan.prose(lines).filter_map(|line| labels::labelled(line.text));
        let named = named.filter(|(label, _)| labels::is_any(label, &["commit", "commit message", "коммит"]));
        subjects.extend(named.filter_map(|(_, value)| words::code_spans(value).next()).map(str::to_owned));
    }
    subjects.retain(|subject| !subject.is_empty());
    subjects
}

static EXPECTATIONS: Words = Words::named("expectations");

/// Whether a line says what should come out.
pub fn is_expectation(text: &str) -> bool {
    labels::starts_with_any(text, &EXPECTATIONS)
        && !labels::starts_with_any(text, &["checkout", "check out", "checkbox"])
        || text.contains("Expected")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tasks(text: &str) -> Vec<Task> {
        read(&Document::new("plan.md".into(), text.into()))
    }

    #[test]
    fn a_task_runs_to_the_next_heading_of_its_level() {
        let tasks = tasks(
            "# P\n## Phase 1\n### TASK 0 — `A`\n#### Notes\n### Задача 3a: Б\n### Task 3a: C\n### Task 3a notes\n",
        );
        let read: Vec<_> = tasks.iter().map(|it| (&*it.item.key, &*it.item.title, it.item.place.lines.last)).collect();
        assert_eq!(read, [("T0", "A", 4), ("T3a", "Б", 5), ("T3a#2", "C", 6)]);
        assert_eq!(tasks[0].item.group.as_deref(), Some("Phase 1"));
    }

    #[test]
    fn the_files_block_ends_at_the_first_step() {
        let text =
            "## Task 1: A\n**Files:**\n\n* Create:\n  * `a.py`\n* Modify: `b.py`\n  * like `c.py`\n- [ ] Edit `d.py`\n";
        let read: Vec<_> = tasks(text).remove(0).files.into_iter().map(|file| (file.path, file.action)).collect();
        assert_eq!(read, [("a.py".into(), FileAction::Create), ("b.py".into(), FileAction::Modify)]);
    }

    #[test]
    fn a_commit_is_no_verification() {
        let text = "## Task 1: A\n```bash\npytest\n```\nExpected: 2 pass\n```sh\ngit add a\ngit commit -m \"Add \\\"a\\\"\"\n\
                    git commit -m \"$(cat <<'EOF'\nSecond\n\nBody\nEOF\n)\"\n```\n";
        let task = tasks(text).remove(0);
        assert_eq!(task.verification, ["pytest", "Expected: 2 pass"]);
        assert_eq!(task.commits, ["Add \"a\"", "Second"]);
    }

    #[test]
    fn a_check_is_a_whole_sentence() {
        let text = "## Task 1: A\nWhen it is built, the\noutput of `make a` is\nempty.\n### Acceptance\n- No fine\n";
        assert_eq!(
            tasks(text)[0].verification,
            ["When it is built, the output of make a is empty.", "Acceptance: No fine"]
        );
    }

    #[test]
    fn a_heading_that_goes_on_with_a_task_is_no_second_one() {
        assert_eq!(tasks("## Task 1: A\n### Task 1 Results\n## Task 1 (continued)\n## Task 2: B\n").len(), 2);
    }
}
