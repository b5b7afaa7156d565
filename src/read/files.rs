//! The paths that a task names: `Modify: a.rs:12-34, b.rs (if needed) — comment`.

use std::borrow::Cow;

use foldhash::HashSet;

use super::{
    labels,
    paths::{self, bare, has_extension, is_path, is_path_character},
};
use crate::{
    model::{FileAction, FileUse},
    text::{Words, words},
};

static ACTIONS: [(FileAction, Words); 5] = [
    (FileAction::Create, Words::named("file-create")),
    (FileAction::Delete, Words::named("file-delete")),
    (FileAction::Test, Words::named("file-test")),
    (FileAction::Read, Words::named("file-read")),
    (FileAction::Modify, Words::named("file-modify")),
];
static MEANS: Words = Words::named("file-means");
static CONDITIONS: Words = Words::named("file-conditions");

/// The action that a text's first word names.
pub fn action(text: &str) -> Option<FileAction> {
    let word = text.split(|c: char| !c.is_alphabetic()).next().filter(|word| !word.is_empty())?;
    let is_path = text[word.len()..].starts_with(['/', '.', '_']) && is_path(text.split([' ', ',', ':']).next()?);
    ACTIONS.iter().find(|(_, names)| !is_path && labels::is_any(word, names)).map(|(action, _)| *action)
}

/// One entry of a list of files, without its list marker. `usual` is the action of one that names none.
pub fn entry(text: &str, line: usize, usual: FileAction) -> Vec<FileUse> {
    let (mut uses, mut start): (Vec<FileUse>, _) = (Vec::new(), 0);
    if text.is_empty() {
        return uses;
    }
    for end in later_clauses(text).into_iter().chain([text.len()]) {
        read_clause(text[start..end].trim_start_matches(['*', '_', ' ']), line, usual, &mut uses);
        start = end;
    }
    if uses.len() > 1 {
        let mut seen = HashSet::default();
        uses.retain(|file| seen.insert(file.path.clone()));
    }
    uses
}

/// Where a clause after a semicolon starts with an action of its own.
fn later_clauses(text: &str) -> Vec<usize> {
    if words::find(text, "; ").is_none() {
        return Vec::new();
    }
    let prose = words::without_code(text);
    let starts = prose.match_indices("; ").map(|(at, _)| at + 2).take(8);
    starts.filter(|&at| action(labels::lead(&text[at..])).is_some() && depth(&prose[..at]) == 0).collect()
}

fn depth(prose: &str) -> usize {
    prose.matches('(').count().saturating_sub(prose.matches(')').count())
}

fn is_only_words(label: &str) -> bool {
    if label.chars().all(char::is_alphabetic) { !is_path(label) } else { paths::in_line(label).is_empty() }
}

fn read_clause(clause: &str, line: usize, usual: FileAction, uses: &mut Vec<FileUse>) {
    let (label, value) = labels::labelled(clause).filter(|(label, _)| is_only_words(label)).unwrap_or(("", clause));
    let mut action = action(clause).unwrap_or(usual);
    // "Create or modify" does not say that the file is new.
    if action == FileAction::Create && labels::has_any(label, &["modify", "update", "extend", "replace"]) {
        action = FileAction::Modify;
    }
    let prose = words::without_code(clause);
    let prose = prose.trim_ascii_end();
    let is_called_new = action == FileAction::Modify
        && label.is_empty()
        && prose.contains('(')
        && ["(new)", "(new file)"].iter().any(|mark| prose.contains(mark));
    let optional = action == FileAction::Read
        || labels::has_any(prose, &CONDITIONS)
        || labels::has_any(label, &MEANS)
        || ["no change", "read-only", "already done", "без изменений"]
            .iter()
            .any(|phrase| words::find(prose, phrase).is_some());
    if let Some(path) = only_path(value) {
        return uses.push(FileUse { optional: optional || is_outside(path), path: path.to_owned(), action, line });
    }
    let named = before_comment(value);
    let is_move = ["→", "->"].iter().any(|arrow| words::find(&named, arrow).is_some())
        || labels::starts_with_any(clause, &["renam", "move"]);
    let found = listed_paths(&named, action);
    let is_move = is_move && found.len() == 2;
    if is_called_new && found.len() == 1 {
        action = FileAction::Create;
    }
    let describe = |(index, path): (usize, String)| {
        let action = if is_move { [FileAction::Delete, FileAction::Create][index] } else { action };
        FileUse { optional: optional || is_outside(&path), path, action, line }
    };
    uses.extend(found.into_iter().enumerate().map(describe));
}

/// Most entries are one path in backticks and nothing else.
fn only_path(value: &str) -> Option<&str> {
    let span = value.strip_prefix('`')?.strip_suffix('`')?;
    Some(bare(span)).filter(|path| !span.contains('`') && is_path(path))
}

/// The text up to its comment, without what stands in parentheses.
fn before_comment(text: &str) -> Cow<'_, str> {
    if memchr::memchr2(b' ', b'(', text.as_bytes()).is_none() {
        return text.into();
    }
    let (mut kept, mut in_code, mut depth) = (String::with_capacity(text.len()), false, 0_usize);
    let first_path = text.find(['`', '/', '.']).unwrap_or(text.len());
    for (at, c) in text.char_indices() {
        in_code ^= c == '`';
        let starts_comment =
            || [" — ", " – ", " - ", " -- ", ": ", ". ", " # "].iter().any(|it| text[at..].starts_with(it));
        match c {
            // `app/(shop)/page.tsx` has no remark in it.
            '(' if !in_code && (depth > 0 || !text[..at].ends_with('/')) => depth += 1,
            ')' if !in_code && depth > 0 => depth -= 1,
            _ if depth > 0 => {}
            ' ' | ':' | '.' if !in_code && at > first_path && starts_comment() => break,
            _ => kept.push(c),
        }
    }
    kept.into()
}

/// In a list of files, the first code span is a path unless it plainly is not.
fn listed_paths(text: &str, action: FileAction) -> Vec<String> {
    let mut found = paths::in_line(text);
    let first = words::code_spans(text).next().map(bare).filter(|_| text.starts_with('`'));
    let is_likely = |path: &&str| {
        let first_word = path.split(' ').next().unwrap_or_default();
        // `my docs/a.md` may as well be a command, but not one that is created.
        let is_no_command = first_word.contains('/') || action == FileAction::Create && !path.contains('(');
        let is_spaced = path.contains(' ') && !path.contains(" -") && has_extension(path) && is_no_command;
        is_spaced || found.is_empty() && path.contains('.') && path.chars().all(is_path_character)
    };
    if let Some(path) = first.filter(is_likely) {
        found.insert(0, path.to_owned());
    }
    // "`lamp.ts`, `.html` and `.css`" names three files.
    for at in 1..found.len() {
        if found[at].rfind('.') == Some(0)
            && has_extension(&found[at])
            && found[at] != ".env"
            && let Some((stem, _)) = found[at - 1].rsplit_once('.')
        {
            found[at] = format!("{stem}{}", found[at]);
        }
    }
    found
}

/// Also a path with a part still to be filled in, which no file can match.
fn is_outside(path: &str) -> bool {
    path.starts_with(['/', '~', '$'])
        || path.starts_with("../")
        || path.contains(['<', ':'])
        || words::find(path, "YYYY").is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str) -> String {
        let describe =
            |file: FileUse| format!("{:?} {}{}", file.action, file.path, if file.optional { "?" } else { "" });
        entry(text, 1, FileAction::Modify).into_iter().map(describe).collect::<Vec<_>>().join(", ")
    }

    #[test]
    fn every_path_before_the_comment_is_taken() {
        assert_eq!(read("Modify: `a.rs:1-9` (see `x.rs`), `b/c.rs::t` — like `y.rs`"), "Modify a.rs, Modify b/c.rs");
        assert_eq!(read("**Create:** src/a.py and/or docs/"), "Create src/a.py, Create docs/");
        assert_eq!(read("Create `a.ts`; Test `t/*.{ts,js}`."), "Create a.ts, Test t/*.{ts,js}");
        assert_eq!(read("Rename: `a.md` → `b.md`"), "Delete a.md, Create b.md");
        assert_eq!(read("Modify: `Shelf.lend` in `my.py`"), "Modify my.py");
        assert_eq!(read("`docs/read me.md`"), "Modify docs/read me.md");
        assert_eq!(read("Create: `my docs/a.md`"), "Create my docs/a.md");
        assert_eq!(read("tests/a.py: more cases"), "Modify tests/a.py");
        assert_eq!(read("Create: app/(shop)/[id]/page.tsx (new)"), "Create app/(shop)/[id]/page.tsx");
        assert_eq!(read("none (by hand)"), "");
        assert_eq!(
            read("Create: `web/lamp.ts` + `.html`, `.env`"),
            "Create web/lamp.ts, Create web/lamp.html, Create .env"
        );
        assert_eq!(read("`a.tsx` (new)"), "Create a.tsx");
        assert_eq!(read("Existing: `a.dot`"), "Read a.dot?");
    }

    #[test]
    fn some_paths_need_not_change() {
        for text in ["Modify: `a.rs` (if needed)", "Update via MCP: `a.rs`"] {
            assert_eq!(read(text), "Modify a.rs?");
        }
        assert_eq!(read("Verify: `a.rs`"), "Read a.rs?");
        assert_eq!(read("Modify: `~/.config/a`"), "Modify ~/.config/a?");
        assert_eq!(read("Modify: `a.rs` (the `if` arm)"), "Modify a.rs");
    }
}
