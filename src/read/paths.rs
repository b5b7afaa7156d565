//! Finds paths in text: in a line of a file list, in a sentence, and between commas.

use std::sync::LazyLock;

use regex::Regex;

use crate::text::{Words, words};

static EXTENSIONS: Words = Words::named("file-extensions");
static BARE_NAMES: Words = Words::named("bare-file-names");

/// The paths in a line's code spans or, if it has none there, among its words.
pub fn in_line(text: &str) -> Vec<String> {
    let quoted: Vec<String> = quoted_paths(text).map(str::to_owned).collect();
    if !quoted.is_empty() {
        return quoted;
    }
    let prose = words::without_code(text);
    let words = prose
        .split([' ', '\t'])
        .filter(|word| !word.is_empty())
        .flat_map(between_brackets)
        .map(|word| word.trim_end_matches([',', ';', ':', '.']));
    let words = words.map(|word| bare(without_bold(word.trim_matches(['"', '\'']))));
    // Without backticks, `and/or` is no path.
    let is_plain_path =
        |word: &&str| is_path(word) && (has_extension(word) || word.ends_with('/') || !word.contains('/'));
    words.filter(is_plain_path).map(str::to_owned).collect()
}

fn without_bold(word: &str) -> &str {
    if word.starts_with('*') || word.ends_with('*') {
        word.trim_start_matches("**").trim_end_matches("**")
    } else {
        word
    }
}

/// The parts of a word between its brackets. A web route keeps those that are part of it: `app/(shop)/[id].tsx`.
fn between_brackets(word: &str) -> impl Iterator<Item = &str> {
    static ROUTE: LazyLock<Regex> = pattern!(
        r"(?:[\w.@$+-]+/)+(?:[\w.@$+/-]|\([\w.-]+\)|\[\[?[\w.=-]+\]\]?)*(?:\([\w.-]+\)/|\[\[?[\w.=-]+\]\]?[/.])(?:[\w.@$+/-]|\[\[?[\w.=-]+\]\]?)*"
    );
    let may_be_route = word.bytes().any(|byte| matches!(byte, b'(' | b'[')) && word.contains('/');
    let route = (may_be_route && [")/", "]/", "]."].iter().any(|end| word.contains(end))).then(|| ROUTE.find(word));
    let route = route.flatten().map(|route| route.as_str());
    route.unwrap_or(word).split(move |c| route.is_none() && matches!(c, '(' | ')' | '[' | ']'))
}

/// The code spans that are paths.
pub fn quoted_paths(text: &str) -> impl Iterator<Item = &str> {
    words::code_spans(text).map(bare).filter(|span| is_path(span))
}

/// Without `./`, `:12-34`, `::test` and `#anchor`.
pub fn bare(path: &str) -> &str {
    let mut path = words::trim(path);
    if let Some(end) = memchr::memchr2(b':', b'#', path.as_bytes())
        && words::find(path, "://").is_none()
        && path.get(1..3) != Some(":\\")
    {
        path = &path[..end];
    }
    path.strip_prefix("./").unwrap_or(path)
}

pub fn is_path_character(c: char) -> bool {
    matches!(c, '/' | '.' | '_' | '-') || c.is_alphanumeric() || "*{},~$@!<>[]+".contains(c)
}

pub fn has_extension(path: &str) -> bool {
    let extension = path.bytes().rposition(|byte| byte == b'.').map_or("", |dot| &path[dot + 1..]);
    extension.starts_with('{') || EXTENSIONS.contains(&extension) || extension == "MD"
}

pub fn is_path(text: &str) -> bool {
    let is_dotfile = text.starts_with('.') && text.len() > 3 && !text.contains(char::is_uppercase);
    // Route groups such as `app/(shop)/page.tsx` have parentheses.
    let is_allowed = |c: char| is_path_character(c) || "()".contains(c) && text.contains("/(");
    (text.contains('/') || is_dotfile || has_extension(text) && !text.starts_with('.') || BARE_NAMES.contains(&text))
        && text.chars().all(is_allowed)
        && text.contains(char::is_alphabetic)
}

/// A path, and where it starts and ends in its text, its backticks included.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Mention {
    pub from: usize,
    pub to: usize,
    pub path: String,
}

/// The files that a sentence names, in any language, in their order.
pub fn in_prose(text: &str) -> Vec<Mention> {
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
            && (has_extension(path) || path.contains('/'))
    };
    let read = |(at, length): (usize, usize)| {
        Some(Mention {
            from: at,
            to: at + length,
            path: in_line(text.get(at..at + length)?).into_iter().find(is_file)?,
        })
    };
    let mut found: Vec<_> = quoted.chain(plain).filter_map(read).collect();
    found.sort();
    found
}

/// The entries of a line that holds nothing but paths, with commas between them and remarks after them.
pub fn between_commas(line: &str) -> impl Iterator<Item = &str> {
    let mut depth = 0usize;
    let ends_path = move |c| {
        depth = (depth + usize::from("({".contains(c))).saturating_sub(usize::from(")}".contains(c)));
        c == ',' && depth == 0
    };
    line.split(ends_path).filter_map(|entry| {
        let path = words::before_remark(entry.trim()).trim_matches(['`', ' ']).trim_start_matches("./");
        (!path.is_empty() && !path.starts_with('(') && !["none", "[]"].contains(&path)).then_some(path)
    })
}
