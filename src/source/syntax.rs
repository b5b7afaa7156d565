//! The little that placing needs to know of code in any language: comments, imports, elisions and indentation.

use std::ops::Range;

use crate::{
    read::labels,
    text::{Words, blocks::indent},
};

static ELISIONS: Words = Words::named("code-elisions");
static IMPORTS: Words = Words::named("code-imports");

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

/// A comment, a decorator or an attribute, which belongs to the definition under it.
pub fn is_preamble(line: &str) -> bool {
    comment(line).is_some() || line.trim_start().starts_with('@') || line.trim_start().starts_with("#[")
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
    let is_required = line.starts_with("const ") && line.contains("= require(");
    is_required
        || IMPORTS.iter().any(|start| line.starts_with(start))
            && (!line.starts_with("from ") || line.contains(" import "))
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
        if in_string || !is_blank(line) {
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

/// Whether the code closes every bracket that it opens.
pub fn is_balanced(lines: &[String]) -> bool {
    let count = |marks: [char; 3]| {
        lines.iter().filter(|line| comment(line).is_none()).map(|line| line.matches(marks).count()).sum::<usize>()
    };
    count(['{', '(', '[']) <= count(['}', ')', ']'])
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
