//! Tells concrete words from vague ones. Word boundaries are ASCII, so that it works inside Chinese text.

use std::borrow::Cow;

use crate::{read::identifiers, text::words};

const TOOLS: [&str; 13] =
    ["grep", "rg", "npm", "pnpm", "yarn", "cargo", "pytest", "tsc", "git", "vitest", "exit", "eslint", "curl"];
/// These are English verbs too, so they count only before a word that makes them a command.
const TOOL_PHRASES: [&str; 7] = ["go test", "go build", "go vet", "make test", "make build", "make check", "make lint"];
const QUOTES: [(char, char); 5] = [('`', '`'), ('"', '"'), ('“', '”'), ('「', '」'), ('\'', '\'')];

fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split(|c: char| !c.is_ascii_alphanumeric() && !"_-./(".contains(c));
    pieces.map(|token| token.trim_end_matches('.')).filter(|token| !token.is_empty())
}

/// The text without what it quotes. An apostrophe inside a word quotes nothing.
pub fn unquoted(text: &str) -> String {
    let (mut kept, mut rest) = (String::with_capacity(text.len()), text);
    let mut closable = QUOTES.map(|_| true);
    while let Some(c) = rest.chars().next() {
        rest = &rest[c.len_utf8()..];
        let in_word = c == '\'' && kept.ends_with(|c: char| c.is_ascii_alphanumeric());
        let Some(kind) = QUOTES.iter().position(|quote| quote.0 == c).filter(|&kind| closable[kind] && !in_word) else {
            kept.push(c);
            continue;
        };
        match rest.split_once(QUOTES[kind].1) {
            Some((_, after)) => rest = after,
            None => closable[kind] = false,
        }
        kept.push(' ');
    }
    kept
}

/// Whether a text names something that can be looked up or run: a path, a symbol, a number, a quoted value, a tool.
pub fn has_anchor(text: &str) -> bool {
    let is_anchor = |token: &str| {
        let pairs = || token.as_bytes().windows(2);
        token.bytes().any(|byte| byte.is_ascii_digit())
            || token.starts_with("--") && token.len() > 2
            || token.starts_with('/') && token.len() > 1
            || token.matches('/').count() > 1
            || has_extension(token)
            || TOOLS.contains(&token)
            || pairs().any(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase())
            || pairs().any(|pair| pair[0].is_ascii_alphabetic() && matches!(pair[1], b'_' | b'('))
    };
    tokens(text).any(is_anchor)
        || TOOL_PHRASES.iter().any(|phrase| text.contains(phrase))
        || unquoted(text).len() + 1 < text.len()
}

fn has_extension(token: &str) -> bool {
    token.rsplit_once('.').is_some_and(|(stem, ending)| {
        !matches!(stem, "" | "e" | "i") && ending.starts_with(|c: char| c.is_ascii_alphabetic())
    })
}

/// The phrase that makes a criterion a matter of opinion.
pub fn subjective_phrase(criterion: &str) -> Option<&'static str> {
    static PHRASES: std::sync::LazyLock<Vec<&str>> = std::sync::LazyLock::new(|| {
        words::list(include_str!("../../../assets/words/task-plans-subjective.txt")).collect()
    });
    let text = unquoted(criterion).to_lowercase();
    let says =
        |phrase: &str| text.contains(phrase) && (!phrase.is_ascii() || words::find_word(&text, phrase).is_some());
    let found = PHRASES.iter().find(|entry| says(entry.trim_start_matches('!')))?;
    found.strip_prefix('!').or_else(|| (!has_anchor(criterion)).then_some(found))
}

/// The paths with a folder and an extension that a text names. One that starts with `..` is an import.
pub fn paths(text: &str) -> impl Iterator<Item = &str> {
    let is_path = |token: &&str| {
        token.rsplit_once('/').is_some_and(|(folder, name)| has_extension(name) && !has_extension(folder))
            && !token.starts_with(['/', '-'])
            && !token.starts_with("..")
    };
    tokens(text).flat_map(|token| token.split('(')).filter(is_path).map(|path| path.trim_start_matches("./"))
}

/// The ids in a text, with a range such as `REQ-001~003` or `REQ-001 through REQ-003` spelled out.
pub fn ids(text: &str) -> Vec<String> {
    const RANGE_MARKS: [&str; 5] = [" ~ ", "~", "～", "–", " through "];
    let mut dotted = Cow::from(text);
    for mark in RANGE_MARKS.into_iter().filter(|mark| text.contains(mark)) {
        dotted = dotted.replace(mark, "..").into();
    }
    // Where a mark joins two things that make no range, the second is found as written.
    let as_written = (dotted != text).then(|| identifiers::mentioned(text));
    identifiers::mentioned(&dotted).chain(as_written.into_iter().flatten()).collect()
}

/// Whether two paths may be the same file: one may be only the end of the other, a folder that holds it, or a glob.
pub fn same_file(a: &str, b: &str) -> bool {
    let (short, long) = if a.len() <= b.len() { (a, b) } else { (b, a) };
    let folder = short.trim_end_matches(['*', '/']);
    let fits = |glob: &str, path: &str| {
        let ends = glob.split_once('*').zip(glob.rsplit_once('*'));
        ends.is_some_and(|((start, _), (_, end))| path.starts_with(start) && path.ends_with(end))
    };
    fits(a, b)
        || fits(b, a)
        || long.strip_suffix(short).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
        || long.strip_prefix(folder).is_some_and(|rest| rest.starts_with('/'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn anchors_are_found_in_any_language() {
        for text in
            ["调用loadTags后", "prints 'done'", "see a.py", "GET /tags", "max_tags is set", "run() ends", "has 3"]
        {
            assert!(has_anchor(text), "{text}");
        }
        for text in ["The user's list isn't slow", "Make it go fast, e.g. on read/write", "功能正常", "Implement auth."]
        {
            assert!(!has_anchor(text), "{text}");
        }
    }

    #[test]
    fn an_anchor_excuses_a_subjective_word_but_not_a_banned_phrase() {
        assert_eq!(subjective_phrase("Errors are handled properly"), Some("properly"));
        assert_eq!(subjective_phrase("标签功能正常"), Some("功能正常"));
        assert_eq!(subjective_phrase("add_tag() works correctly"), Some("works correctly"));
        assert_eq!(subjective_phrase("add_tag() properly returns 2"), None);
        assert_eq!(subjective_phrase("The test 'works correctly' passes"), None);
    }

    #[test]
    fn a_glob_stands_for_its_files() {
        assert!(same_file("src/**/*.py", "src/db/tags.py") && same_file("src/a.py", "src/*.py"));
        assert!(!same_file("src/*.py", "src/tags.sql") && !same_file("lib/*.py", "src/tags.py"));
    }
}
