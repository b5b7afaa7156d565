//! The paths in a task's prose. With no list of files to go by, one is required only where the sentence plainly
//! says that it is written: "Create `a.py`", "Add a route in a.py", or "… · a.py" at its end.

use crate::{
    engine::Project,
    model::{FileAction, FileUse},
    read::{files, labels},
    text::words,
};

/// Verbs that write nothing, besides those that a list of files has.
const LOOKS: &[&str] = &["confirm", "validate", "manual", "manually", "audit", "leverage", "ensure", "smoke"];
const HEDGES: &[&str] = &["optional", "optionally", "or", "see", "example", "similar", "like"];
const CONDITIONS: [&str; 6] = ["if needed", "if any", "if necessary", "as needed", "if present", "only if"];
const KINDS_OF_FILE: &[&str] = &["test", "tests", "script", "module", "file"];
/// With no folder, such a file is as often one that the program makes.
const DATA: [&str; 7] = [".md", ".json", ".jsonl", ".yaml", ".yml", ".txt", ".csv"];
/// What sets off the files that a line ends with.
const BEFORE_TARGETS: [&str; 4] = [" · ", " — ", " + ", " → "];
const JAPANESE_WRITES: [&str; 7] = ["に実装", "に追加", "に作成", "に定義", "を作成", "を更新", "を実装"];

/// Each path with where it starts and ends, its backticks included.
fn find(text: &str) -> Vec<(usize, usize, String)> {
    let prose = words::without_code(text);
    let is_gap = |c: char| c.is_whitespace() || !c.is_ascii() && (words::is_ideographic(c) || !c.is_alphabetic());
    let quoted = words::code_spans(text).map(|span| (span.as_ptr().addr() - text.as_ptr().addr() - 1, span.len() + 2));
    let plain = prose.split(is_gap).map(|word| word.trim_end_matches(':')).filter(|word| word.contains(['.', '/']));
    let plain = plain.map(|word| (word.as_ptr().addr() - prose.as_ptr().addr(), word.len()));
    // Node.js is no file, and `/loans` is a route.
    let is_file = |path: &String| {
        let is_product = path.ends_with(".js") && path.starts_with(char::is_uppercase) && !path.contains('/');
        !is_product
            && !path.starts_with(['/', '@'])
            && !path.contains("://")
            && (files::has_extension(path) || path.contains('/'))
    };
    let read = |(at, length): (usize, usize)| {
        Some((at, at + length, files::paths(text.get(at..at + length)?).into_iter().find(is_file)?))
    };
    let mut found: Vec<_> = quoted.chain(plain).filter_map(read).collect();
    found.sort();
    found
}

/// Where the list of files that a line ends with begins.
fn closing_list(text: &str, found: &[(usize, usize, String)]) -> Option<usize> {
    let (mut start, mut end) = (None, text.rfind(" | ").unwrap_or(text.len()));
    for &(from, to, _) in found.iter().rev() {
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
        2..=5 => path.contains('/') && labels::is_any(before.rsplit(' ').next().unwrap_or_default(), KINDS_OF_FILE),
        _ => false,
    }
}

/// "… in a.py", "…をa.pyに実装". After "to", a file that is not there may be one that the program writes.
fn is_place(before: &str, path: &str, after: &str, project: &dyn Project) -> bool {
    let follows = |words| labels::is_any(before.rsplit(' ').next().unwrap_or_default(), words);
    (follows(&["in", "at"]) || JAPANESE_WRITES.iter().any(|verb| after.starts_with(verb))) && !is_data(path)
        || follows(&["in", "to", "into"]) && project.exists(path)
}

fn is_hedged(text: &str, before: &str) -> bool {
    let remark = before.rsplit_once('(').map(|(_, remark)| remark).filter(|remark| !remark.contains(')'));
    remark.is_some_and(|remark| labels::has_any(remark, HEDGES)) || CONDITIONS.iter().any(|it| text.contains(it))
}

pub fn named(text: &str, line: usize, project: &dyn Project) -> Vec<FileUse> {
    let text = text.trim_start_matches(['*', '_']);
    let found = if text.contains(['.', '/']) { find(text) } else { Vec::new() };
    let verb = labels::after_word(text, LOOKS).map(|_| FileAction::Read).or_else(|| files::action(text));
    let verb = verb.filter(|_| found.first().is_some_and(|(from, _, _)| *from > 0));
    let closing = closing_list(text, &found);
    // A line has one target, or its closing list. The other paths are what it works from.
    let mut has_target = closing.is_some();
    let describe = |(from, to, path): (usize, usize, String)| {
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
        let is_exact = files::has_extension(&path) && !path.contains(['*', '<', '{', '~', '$']) && !path.contains("..");
        let is_required = is_target && is_exact && action != FileAction::Read && !is_hedged(text, before);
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
            ("Serve `/holds` with Node.js and/or Deno", ""),
        ];
        for (text, expected) in cases {
            let describe = |it: FileUse| format!("{:?}{} {}", it.action, if it.optional { "?" } else { "" }, it.path);
            let found: Vec<String> = named(text, 1, &project).into_iter().map(describe).collect();
            assert_eq!(found.join(", "), expected, "{text}");
        }
    }
}
