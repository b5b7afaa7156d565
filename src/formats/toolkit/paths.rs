//! The paths in a task's prose. With no list of files to go by, one is required only where the sentence plainly
//! says that it is written: "Create `a.py`", "Add a route in a.py", or "… · a.py" at its end.

use crate::{
    formats::{
        Project,
        common::{files, labels},
    },
    text::words,
    trace::{FileAction, FileUse},
};

/// Verbs that write nothing, besides those that a list of files has.
const LOOKS: &[&str] = &["confirm", "validate", "manual", "manually", "audit", "leverage", "test", "ensure", "smoke"];
const CONDITIONS: &[&str] = &["optional", "optionally", "or", "e.g", "example", "similar", "like"];
/// What sets off the files that a line ends with.
const BEFORE_TARGETS: [&str; 4] = [" · ", " — ", " + ", " → "];
const JAPANESE_WRITES: [&str; 7] = ["に実装", "に追加", "に作成", "に定義", "を作成", "を更新", "を実装"];

/// Each path with where it starts and ends, its backticks included.
fn find(text: &str) -> Vec<(usize, usize, String)> {
    let prose = words::without_code(text);
    let is_gap = |c: char| c.is_whitespace() || !c.is_ascii() && (words::is_ideographic(c) || !c.is_alphabetic());
    let quoted = words::code_spans(text).map(|span| (span.as_ptr().addr() - text.as_ptr().addr() - 1, span.len() + 2));
    let plain = prose.split(is_gap).filter(|word| word.contains(['.', '/']));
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
        let between = text.get(to..end)?.trim_matches([' ', ',', '.', '+', ';']);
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

pub fn named(text: &str, line: usize, project: &dyn Project) -> Vec<FileUse> {
    let found = if text.contains(['.', '/']) { find(text) } else { Vec::new() };
    let lead = text.trim_start_matches(['*', '_']);
    let verb = match files::action(lead) {
        _ if labels::after_word(lead, LOOKS).is_some() => Some(FileAction::Read),
        verb => verb,
    };
    let targets = closing_list(text, &found);
    let mut is_settled = targets.is_some();
    let describe = |(from, to, path): (usize, usize, String)| {
        let (before, after) = (text[..from].trim_end_matches([' ', ':', '*']), &text[to..]);
        let last_word = before.rsplit(' ').next().unwrap_or_default();
        let is_object = verb.is_some() && !before.contains(' ') || after.starts_with("を作成");
        // A bare `settings.json` is as often a file that the program makes.
        let is_data = !path.contains('/')
            && ["md", "json", "jsonl", "yaml", "yml", "txt", "csv"].iter().any(|it| path.ends_with(it));
        let is_place =
            labels::is_any(last_word, &["in", "at"]) || JAPANESE_WRITES.iter().any(|it| after.starts_with(it));
        let is_known = || labels::is_any(last_word, &["to", "into", "in"]) && project.exists(&path);
        let is_closing = targets.is_some_and(|start| from >= start);
        let is_hedged =
            || labels::has_any(before.rsplit(['(', ';']).next().unwrap_or(before), CONDITIONS) && before.contains('(');
        let is_target = is_closing || !is_settled && (is_object || is_place && !is_data || is_known()) && !is_hedged();
        is_settled |= is_target;
        let action = match verb {
            Some(FileAction::Read) => FileAction::Read,
            Some(action @ (FileAction::Create | FileAction::Delete)) if is_object => action,
            _ => FileAction::Modify,
        };
        let is_exact = files::has_extension(&path) && !path.contains(['*', '<', '{', '~', '$']) && !path.contains("..");
        let is_conditional =
            ["if needed", "if any", "if necessary", "as needed", "if present"].iter().any(|it| text.contains(it));
        FileUse {
            optional: action == FileAction::Read || !is_target || !is_exact || is_conditional,
            path,
            action,
            line,
        }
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
            ("Expire holds — `src/holds.py` | R001", "Modify src/holds.py"),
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
