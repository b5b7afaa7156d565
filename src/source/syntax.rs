//! The little that placing needs to know of code in any language: comments, imports, elisions and indentation.

use std::{borrow::Cow, ops::Range, sync::LazyLock};

use regex::Regex;

use crate::{
    read::labels,
    text::{Words, blocks::indent},
};

static ELISIONS: Words = Words::named("code-elisions");
static IMPORTS: Words = Words::named("code-imports");

static STRING: LazyLock<Regex> = pattern!(r#""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|`[^`]*`| // .*| # .*"#);

/// A line with its strings emptied, and without a comment at its end.
pub fn without_strings(line: &str) -> Cow<'_, str> {
    STRING.replace_all(line, "\"\"")
}

/// A line without its white space, which is how lines are compared.
pub fn squeezed(line: &str) -> String {
    line.chars().filter(|c| !c.is_whitespace()).collect()
}

/// Whether a line says enough to be known again, as `}` or `return nil` do not.
pub fn is_telling(line: &str) -> bool {
    line.chars().filter(|c| c.is_alphanumeric()).nth(9).is_some()
}

pub fn is_blank(line: &str) -> bool {
    line.trim().is_empty()
}

/// The words of a line that is only a comment.
pub fn comment(line: &str) -> Option<&str> {
    let line = line.trim();
    let rest = ["//", "{/*", "/*", "<!--", "-- ", "# ", "* ", "*/"].iter().find_map(|mark| line.strip_prefix(mark));
    let rest = rest.or_else(|| matches!(line, "#" | "*").then_some(""))?;
    Some(rest.trim_end_matches(['*', '/', '}', '-', '>']).trim_start_matches(['/', '*', '!']).trim())
}

/// `@route`, `#[test]` or `[Fact]`.
pub fn is_decorator(line: &str) -> bool {
    let line = line.trim();
    let is_attribute =
        line.strip_prefix('[').is_some_and(|rest| rest.starts_with(char::is_uppercase) && rest.ends_with(']'));
    line.starts_with('@') || line.starts_with("#[") || is_attribute
}

/// A comment or a decorator, which belongs to the definition under it.
pub fn is_preamble(line: &str) -> bool {
    comment(line).is_some() || is_decorator(line)
}

/// Whether a line stands for code that is left out.
pub fn is_elision(line: &str) -> bool {
    let is_dots =
        |text: &str| ["...", "…"].iter().any(|dots| text.starts_with(dots) || text.ends_with(&format!(" {dots}")));
    match comment(line).map(|words| words.trim_matches(['(', ')', '[', ']'])) {
        Some(words) => is_dots(words) || words.len() < 60 && labels::starts_with_any(words, &ELISIONS),
        None => matches!(line.trim().trim_end_matches([',', ';']), "..." | "…") || line.trim().starts_with("... "),
    }
}

pub fn is_import(line: &str) -> bool {
    let line = line.trim_start();
    match line.split_once(' ') {
        Some(("const", rest)) => rest.contains("= require("),
        Some(("from", rest)) => rest.contains(" import "),
        Some(("export", rest)) => rest.starts_with(['{', '*']) || rest.starts_with("type {"),
        Some(("using", rest)) => !rest.contains('('),
        _ => IMPORTS.iter().any(|start| line.starts_with(start)),
    }
}

/// Whether a line ends, or goes on with, what a line of the same depth began.
pub fn is_closer(line: &str) -> bool {
    let line = line.trim();
    let word = line.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
    line.starts_with(['}', ')', ']'])
        || line.starts_with("</")
        || line == "{"
        || ["end", "fi", "done", "esac", "else", "elif", "elsif", "except", "finally", "rescue", "ensure", "where"]
            .contains(&word)
}

/// The lines of the statement, definition or element that starts at `start`, going by indentation.
pub fn statement(lines: &[impl AsRef<str>], start: usize) -> Range<usize> {
    let depth = indent(lines[start].as_ref());
    let (mut end, mut in_string) = (start + 1, opens_or_closes_string(lines[start].as_ref()));
    for (at, line) in lines.iter().map(AsRef::as_ref).enumerate().skip(start + 1) {
        // Code that is commented out often starts at the left edge.
        let is_stray_comment = indent(line) <= depth && comment(line).is_some();
        if in_string || !is_blank(line) && !is_stray_comment {
            if !in_string && (indent(line) < depth || indent(line) == depth && !is_closer(line)) {
                break;
            }
            end = at + 1;
            in_string ^= opens_or_closes_string(line);
        }
    }
    start..end
}

/// The lines of a long string need not be indented.
pub fn opens_or_closes_string(line: &str) -> bool {
    let raw_marks = line.matches("r#\"").count()
        + line
            .matches("\"#")
            .filter(|_| line.contains("r#\"") || line.trim_start().starts_with("\"#") && line.trim().len() < 6)
            .count();
    let ticks = line.matches('`').count() - line.matches("\\`").count();
    let is_quoted_tick = line.contains("\"`") || line.contains("'`") || line.contains("```");
    comment(line).is_none()
        && (line.matches("\"\"\"").count() % 2 == 1 || raw_marks % 2 == 1 || ticks % 2 == 1 && !is_quoted_tick)
}

/// Where the comments and decorators above a line start.
pub fn with_preamble(lines: &[impl AsRef<str>], start: usize) -> usize {
    start - lines[..start].iter().rev().take_while(|line| is_preamble(line.as_ref())).count()
}

/// How many more brackets the code opens than it closes.
pub fn open_brackets(lines: &[String]) -> isize {
    let in_line = |line: &String| -> isize {
        let code = without_strings(line);
        code.bytes().map(|byte| isize::from(b"{([".contains(&byte)) - isize::from(b"})]".contains(&byte))).sum()
    };
    lines.iter().filter(|line| comment(line).is_none()).map(in_line).sum()
}

/// Whether the code closes every bracket that it opens.
pub fn is_balanced(lines: &[String]) -> bool {
    open_brackets(lines) <= 0
}

pub fn margin(line: &str) -> &str {
    &line[..line.len() - line.trim_start_matches([' ', '\t']).len()]
}

/// The lines with the margin `from` made `to`.
pub fn shifted(lines: &[String], from: &str, to: &str) -> Vec<String> {
    let shift = |line: &String| match line.strip_prefix(from) {
        Some(rest) if !is_blank(line) => format!("{to}{rest}"),
        _ => line.clone(),
    };
    lines.iter().map(shift).collect()
}

/// Whether two lines are one line before and after a small change.
pub fn are_alike(one: &str, other: &str) -> bool {
    let (one, other) = (squeezed(one), squeezed(other));
    let start = one.bytes().zip(other.bytes()).take_while(|(a, b)| a == b).count();
    let end = one.bytes().rev().zip(other.bytes().rev()).take_while(|(a, b)| a == b).count();
    let shorter = one.len().min(other.len());
    one == other || start >= 6 && (start + end).min(shorter) * 10 >= shorter * 7
}
