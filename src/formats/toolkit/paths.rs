//! The paths in a task's prose. With no list of files to go by, one is required only where the sentence plainly
//! says that it is written: "Create `a.py`", "Add a route in a.py", or "… · a.py" at its end.

use std::sync::LazyLock;

use regex::Regex;

use crate::{
    engine::Project,
    model::{FileAction, FileUse},
    read::{
        files, labels,
        paths::{self, Mention},
    },
    text::Words,
};

static FILES_LABELS: Words = Words::named("file-labels");
static LOOKS: Words = Words::named("looking-verbs");
static HEDGES: Words = Words::named("path-hedges");
static CONDITIONS: Words = Words::named("task-conditions");
static KINDS_OF_FILE: Words = Words::named("kinds-of-file");
static DATA: Words = Words::named("data-extensions");
/// What sets off the files that a line ends with.
const BEFORE_TARGETS: [&str; 4] = [" · ", " — ", " + ", " → "];
static JAPANESE_WRITES: Words = Words::named("writes-after-path");

/// Where the list of files that a line ends with begins.
fn closing_list(text: &str, found: &[Mention]) -> Option<usize> {
    let (mut start, mut end) = (None, text.rfind(" | ").unwrap_or(text.len()));
    for &Mention { from, to, .. } in found.iter().rev() {
        let between = text.get(to..end)?.trim_matches([' ', ',', '.', '+', ';', '*']);
        if !(between.is_empty() || between == "and" || between.starts_with('(') && between.ends_with(')')) {
            break;
        }
        end = from;
        if BEFORE_TARGETS.iter().any(|mark| text[..from].ends_with(mark)) {
            start = Some(from);
        }
    }
    start
}

fn is_data(path: &str) -> bool {
    !path.contains('/') && DATA.iter().any(|extension| path.ends_with(extension))
}

/// "Create `a.py`", "Unit test `tests/a.py`", "a.py: …", but not "Copy it from `a.py`".
fn is_object(before: &str, path: &str, after: &str) -> bool {
    let has_verb = files::action(before).is_some();
    match before.split_whitespace().take(6).count() {
        0 => after.starts_with([':', '：']) && !is_data(path),
        1 if has_verb => true,
        2..=5 => path.contains('/') && labels::is_any(before.rsplit(' ').next().unwrap_or_default(), &KINDS_OF_FILE),
        _ => false,
    }
}

/// "… in a.py", "…をa.pyに実装". After "to", a file that is not there may be one that the program writes.
fn is_place(before: &str, path: &str, after: &str, project: &dyn Project) -> bool {
    let follows = |words: &[&str]| labels::is_any(before.rsplit(' ').next().unwrap_or_default(), words);
    (follows(&["in", "at"]) || JAPANESE_WRITES.iter().any(|verb| after.starts_with(verb))) && !is_data(path)
        || follows(&["in", "to", "into"]) && project.exists(path)
}

fn is_hedged(text: &str, before: &str) -> bool {
    let remark = before.rsplit_once('(').map(|(_, remark)| remark).filter(|remark| !remark.contains(')'));
    remark.is_some_and(|remark| labels::has_any(remark, &HEDGES)) || CONDITIONS.iter().any(|it| text.contains(it))
}

/// Not a glob, and with nothing left to fill in. `$id` and `[...slug]` are how routes are named.
fn is_exact(path: &str) -> bool {
    static OPEN: LazyLock<Regex> = pattern!(r"[*<{~]|^\$|\$[A-Z]{2}|(?:^|[^\[.])\.\.");
    paths::has_extension(path) && !OPEN.is_match(path)
}

/// "File: a.py" and "Files to create: `a.py`, `b.py`", on a line of their own.
fn listed(text: &str, line: usize) -> Option<Vec<FileUse>> {
    let (label, value) = labels::labelled(text)?;
    let words: Vec<&str> = label.split_whitespace().collect();
    let is_list = words.len() <= 3 && labels::has_any(label, &FILES_LABELS);
    let action = words.iter().find_map(|word| files::action(word)).unwrap_or(FileAction::Modify);
    let mut uses = files::entry(Some(value).filter(|_| is_list)?, line, action);
    uses.iter_mut().for_each(|file| file.optional |= !is_exact(&file.path));
    Some(uses)
}

pub fn named(text: &str, line: usize, project: &dyn Project) -> Vec<FileUse> {
    if let Some(uses) = listed(text, line) {
        return uses;
    }
    let text = text.trim_start_matches(['*', '_']);
    let found = if text.contains(['.', '/']) { paths::in_prose(text) } else { Vec::new() };
    let verb = labels::after_word(text, &LOOKS).map(|_| FileAction::Read).or_else(|| files::action(text));
    let verb = verb.filter(|_| found.first().is_some_and(|first| first.from > 0));
    let closing = closing_list(text, &found);
    // A line has one target, or its closing list. The other paths are what it works from.
    let mut has_target = closing.is_some();
    let describe = |Mention { from, to, path }| {
        let (before, after) = (text[..from].trim_end_matches([' ', ':', '*']), &text[to..]);
        let is_object = is_object(before, &path, after);
        let is_target = closing.is_some_and(|start| from >= start)
            || !has_target && (is_object || is_place(before, &path, after, project));
        has_target |= is_target;
        let action = match verb {
            Some(FileAction::Test) if path.contains("test") || path.contains("spec.") => FileAction::Test,
            Some(FileAction::Read | FileAction::Test) => FileAction::Read,
            Some(action @ (FileAction::Create | FileAction::Delete)) if is_object => action,
            _ => FileAction::Modify,
        };
        let is_required = is_target && is_exact(&path) && action != FileAction::Read && !is_hedged(text, before);
        FileUse { optional: !is_required, path, action, line }
    };
    found.into_iter().map(describe).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::testing::MemoryProject;

    #[test]
    fn only_a_path_that_is_plainly_written_is_required() {
        let project = MemoryProject::new(&[("docs/api.md", "")]);
        let cases = [
            ("Create `src/holds.py` like `src/loans.py`", "Create src/holds.py, Modify? src/loans.py"),
            ("Add a Hold model in src/holds.py (depends on T002)", "Modify src/holds.py"),
            (
                "Move the parser in `a/old.py` · `a/new.py`, a/cli.py",
                "Modify? a/old.py, Modify a/new.py, Modify a/cli.py",
            ),
            ("Expire holds — `src/holds.py` *(after T2)* | R001", "Modify src/holds.py"),
            ("Test the queue in tests/test_holds.py", "Test tests/test_holds.py"),
            ("test_holds.py: the queue", "Modify test_holds.py"),
            ("Add the route to `docs/api.md`", "Modify docs/api.md"),
            ("Write the list to `out/holds.csv`, kept in state.json", "Modify? out/holds.csv, Modify? state.json"),
            ("Verify the margins in web/app.css", "Read? web/app.css"),
            ("予約クラスをholds.pyに実装", "Modify holds.py"),
            ("File: src/holds.py", "Modify src/holds.py"),
            ("**Files to create:** `a/b.py`, `a/*.sql`", "Create a/b.py, Create? a/*.sql"),
            ("Create app/(shop)/[id]/page.tsx", "Create app/(shop)/[id]/page.tsx"),
            ("Add a route in app/api/[...slug]/route.ts.", "Modify app/api/[...slug]/route.ts"),
            ("Create routes/$id.edit.tsx (like pages/[id].vue)", "Create routes/$id.edit.tsx, Modify? pages/[id].vue"),
            ("Create $HOME/holds.py", "Create? $HOME/holds.py"),
            ("Serve `/holds` with Node.js and/or Deno", ""),
        ];
        for (text, expected) in cases {
            let describe = |it: FileUse| format!("{:?}{} {}", it.action, if it.optional { "?" } else { "" }, it.path);
            let found: Vec<String> = named(text, 1, &project).into_iter().map(describe).collect();
            assert_eq!(found.join(", "), expected, "{text}");
        }
    }
}
