//! Tasks that are sections of a Markdown plan: their headings, files and commits.

use std::sync::Arc;

use foldhash::HashSet;

pub use super::task_items::{find as items, task_heading};
use super::{counting::Counter, files, ids, items::title, labels, paths, verification};
use crate::{
    model::{Deferred, FileAction, FileUse, Item, Task, Verification},
    text::{Document, Line, LineKind, Lines, Words, blocks, words},
};

pub static SHELLS: Words = Words::named("shells");
static STEP_WORDS: Words = Words::named("step-labels");
static FILES_LABELS: Words = Words::named("file-labels");

/// The number and the title of `- [ ] **Step 2: Title**`, or of such a heading.
pub fn step(line: Line<'_>) -> Option<(&str, &str)> {
    let is_set_off = || line.text.starts_with('#') || line.has_checkbox() || line.content().starts_with("**");
    let rest = labels::after_word(line.words(), &STEP_WORDS).filter(|_| is_set_off())?;
    let rest = rest.trim_start_matches([' ', '\t', '#']).trim_start_matches('T');
    let number = ids::number_at_start(rest).or_else(|| Some(ids::Id::at_start(rest)?.text))?;
    let title = Some(&rest[number.len()..]).filter(|rest| !super::counting::is_mention(rest))?;
    Some((number, title.trim_start_matches(labels::SEPARATORS).trim_end_matches('*')))
}

/// Each [`step`] of a plan, after the number of its line.
pub fn steps(plan: &Document) -> impl Iterator<Item = (usize, (&str, &str))> {
    plan.prose_led_by(plan.body(), &STEP_WORDS).filter_map(|line| Some((line.number, step(line)?)))
}

/// What a task's heading counts, if that is not "Task": `U` of `U1. Heater`.
pub fn own_word<'a>(plan: &'a Document, task: &Item) -> Option<&'a str> {
    let heading = &plan.headings_in(Lines::one(task.place.line())).first()?.title;
    Counter::at_start(heading).map(|it| it.word).filter(|word| !word.is_empty() && task_heading(heading).is_none())
}

pub fn read(plan: &Arc<Document>) -> Vec<Task> {
    items(plan).into_iter().map(|item| task(plan, item)).collect()
}

fn task(plan: &Arc<Document>, item: Item) -> Task {
    let heading = plan.headings_in(Lines::one(item.place.line())).first();
    let lines = Lines::new(item.place.line() + usize::from(heading.is_some()), item.place.lines.last);
    let mut files = file_uses(plan, lines);
    if files.is_empty() && heading.is_none_or(|heading| task_heading(&heading.title).is_none()) {
        files = files_in_sentences(plan, &item);
    }
    let (for_checks, for_commits) = (plan.clone(), plan.clone());
    let verification = match verification::is_in(plan, lines) {
        true => Verification::deferred(move || verification::read(&for_checks, lines)),
        false => criteria(plan, Lines::new(item.place.line() + 1, lines.last)).into(),
    };
    Task { item, files, verification, commits: Deferred::new(move || commits(&for_commits, lines)) }
}

/// The checkboxes under a task, other than its steps.
pub fn criteria(plan: &Document, lines: Lines) -> Vec<String> {
    let boxes = plan.prose(lines).filter(|line| line.has_checkbox() && step(*line).is_none());
    boxes.map(|line| title(labels::content(line.text))).collect()
}

/// A free-form task names its files as it goes. Only one in its title, or right after a verb, has to change.
fn files_in_sentences(plan: &Document, task: &Item) -> Vec<FileUse> {
    let is_todo = plan.kind(task.place.line()) == LineKind::Frontmatter;
    let lines = plan.prose(task.place.lines).map(|line| (line.number, line.text));
    let (mut uses, mut seen) = (Vec::new(), HashSet::default());
    for (line, text) in lines.chain(is_todo.then(|| (task.place.line(), task.title.as_str()))) {
        for (nth, mention) in paths::in_prose(text).into_iter().enumerate() {
            let mut before = text[..mention.from].rsplit(|c: char| !c.is_alphabetic()).filter(|it| !it.is_empty());
            let verb = before.next().and_then(files::action);
            let is_subject = nth == 0
                && (line == task.place.line()
                    || labels::is_any(labels::lead(&text[..mention.from]).trim(), &["", "in"]));
            let action = verb.unwrap_or(FileAction::Modify);
            let optional = action == FileAction::Read || verb.is_none() && !is_subject || mention.path.ends_with('/');
            if seen.insert((mention.path.clone(), optional)) {
                uses.push(FileUse { path: mention.path, action, optional, line });
            }
        }
    }
    uses.retain(|file| !file.optional || !seen.contains(&(file.path.clone(), false)));
    uses
}

pub fn file_uses(plan: &Document, lines: Lines) -> Vec<FileUse> {
    let mut uses = Vec::new();
    for line in plan.prose(lines) {
        let Some(rest) = labels::after_word(line.words(), &FILES_LABELS) else { continue };
        let text = line.text.trim_start_matches('#');
        let (label, value) = labels::labelled(text).unwrap_or((rest, ""));
        let is_label =
            rest.trim_matches(['*', ' ']).is_empty() || text.contains([':', '：']) && label.split(' ').count() <= 4;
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
        LineKind::Table => true,
        LineKind::Text => {
            let is_listed = blocks::after_marker(line.text).is_some() || blocks::indent(line.text) > 0;
            is_listed && !line.has_checkbox() && step(*line).is_none()
        }
        _ => false,
    };
    // A second list after a blank line goes on only if it names actions too.
    let mut last = None;
    for line in plan.written(lines).take_while(belongs) {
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

#[cfg(test)]
mod tests {
    use super::*;

    fn tasks(text: &str) -> Vec<Task> {
        read(&Arc::new(Document::new("plan.md".into(), text.into())))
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
    fn labels_and_commands_are_read_in_any_language() {
        for text in [
            "### タスク 1: A\n**ファイル:**\n- 作成: `a.py`\n\n実行: `true`\n",
            "### 任务 1：A\n**文件：**\n- 创建：`a.py`\n\n运行：`true`\n",
            "### Aufgabe 1: A\n**Dateien:**\n- Erstellen: `a.py`\n\nDann `cd web && mvn test`\n",
            "### Tâche 1 : A\n**Fichiers :**\n- Créer : `a.py`\n\n- [ ] Le couvercle ferme\n",
        ] {
            let task = tasks(text).remove(0);
            assert_eq!((&*task.files[0].path, task.files[0].action), ("a.py", FileAction::Create), "{text}");
            assert_eq!(task.verification.lines().len(), 1, "{text}");
        }
    }

    #[test]
    fn a_free_form_task_names_its_files_in_sentences() {
        let read = tasks("## 1. Helper\nCreate `a.ts`, like `b.ts`.\n## 2. Use it\nIn `c.ts`, wrap the call.\n");
        let files = read.iter().flat_map(|task| &task.files).map(|it| (&*it.path, it.action, it.optional));
        let (create, modify) = (FileAction::Create, FileAction::Modify);
        assert_eq!(
            files.collect::<Vec<_>>(),
            [("a.ts", create, false), ("b.ts", modify, true), ("c.ts", modify, false)]
        );
    }

    #[test]
    fn a_commit_is_no_verification() {
        let text = "## Task 1: A\n```bash\npytest\n```\nExpected: 2 pass\n```sh\ngit add a\ngit commit -m \"Add \\\"a\\\"\"\n\
                    git commit -m \"$(cat <<'EOF'\nSecond\n\nBody\nEOF\n)\"\n```\n";
        let task = tasks(text).remove(0);
        assert_eq!(task.verification.lines(), ["pytest", "Expected: 2 pass"]);
        assert_eq!(*task.commits, ["Add \"a\"", "Second"]);
    }

    #[test]
    fn a_check_is_a_whole_sentence() {
        let text = "## Task 1: A\nWhen it is built, the\noutput of `make a` is\nempty.\n### Acceptance\n- No fine\n";
        assert_eq!(
            tasks(text)[0].verification.lines(),
            ["When it is built, the output of make a is empty.", "Acceptance: No fine"]
        );
    }

    #[test]
    fn a_heading_that_goes_on_with_a_task_is_no_second_one() {
        assert_eq!(tasks("## Task 1: A\n### Task 1 Results\n## Task 1 (continued)\n## Task 2: B\n").len(), 2);
    }
}
