//! Tells concrete words from vague ones. Word boundaries are ASCII, so that it works inside Chinese text.

use std::borrow::Cow;

use crate::{
    read::{identifiers, paths},
    rules::phrases::{OwnWords, unquoted},
    text::Words,
};

static SUBJECTIVE: Words = Words::named("subjective");
static TOOLS: Words = Words::named("checking-tools");
static TOOL_PHRASES: Words = Words::named("checking-commands");

fn tokens(text: &str) -> impl Iterator<Item = &str> {
    let pieces = text.split(|c: char| !c.is_ascii_alphanumeric() && !"_-./(".contains(c));
    pieces.map(|token| token.trim_end_matches('.')).filter(|token| !token.is_empty())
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
    let words = OwnWords::of(criterion);
    let found = SUBJECTIVE.iter().find(|entry| words.say(entry.trim_start_matches('!')))?;
    found.strip_prefix('!').or_else(|| (!has_anchor(criterion)).then_some(found))
}

/// The paths with a folder and an extension that a text names. One that starts with `..` is an import.
pub fn paths(text: &str) -> impl Iterator<Item = String> {
    let found = paths::in_prose(text).into_iter().map(|mention| mention.path);
    found.filter(|path| path.contains('/') && has_extension(path) && !path.starts_with(".."))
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
