//! Cuts a migration's SQL into statements of tokens, each on its side of the `-- reverse` line.

use super::blocks::after_keyword;
use crate::text::{Document, Lines};

#[derive(Debug, Clone, Copy)]
pub struct Token<'a> {
    /// A word or a name without its quotes, or one of `( ) , .`.
    pub text: &'a str,
    pub line: usize,
    pub is_quoted: bool,
}

impl Token<'_> {
    pub fn is(&self, keyword: &str) -> bool {
        !self.is_quoted && self.text.eq_ignore_ascii_case(keyword)
    }

    pub fn is_any(&self, keywords: &[&str]) -> bool {
        keywords.iter().any(|keyword| self.is(keyword))
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Reverse,
}

pub fn statements(document: &Document, code: Lines) -> Vec<(Direction, Vec<Token<'_>>)> {
    let mut statements = vec![(Direction::Forward, Vec::<Token>::new())];
    let mut direction = Direction::Forward;
    // What ends the comment, string or function body that is open.
    let mut awaited: Option<&str> = None;
    let mut end_of_do = None;
    for line in document.lines(code) {
        let mut rest = line.text.trim();
        let turn = marker(rest);
        direction = turn.unwrap_or(direction);
        if turn.is_some() {
            statements.push((direction, Vec::new()));
        }
        while !rest.is_empty() {
            if let Some(end) = awaited {
                let Some((_, after)) = rest.split_once(end) else { break };
                (awaited, rest) = (None, after.trim_start());
            } else if rest.starts_with("--") {
                break;
            } else if let Some((start, end)) = SKIPPED.iter().find(|(start, _)| rest.starts_with(start)) {
                (awaited, rest) = (Some(*end), &rest[start.len()..]);
            } else if let Some(quote) = dollar_quote(rest) {
                // The body of a `DO` runs now; that of a function does not.
                let is_do = statements.last().and_then(|(_, tokens)| tokens.first()).is_some_and(|it| it.is("do"));
                match end_of_do {
                    Some(end) if end == quote => end_of_do = None,
                    None if is_do => end_of_do = Some(quote),
                    _ => awaited = Some(quote),
                }
                rest = rest[quote.len()..].trim_start();
            } else {
                if starts_statement(rest) {
                    statements.push((direction, Vec::new()));
                }
                let (text, is_quoted, after) = token(rest);
                match statements.last_mut() {
                    Some((_, tokens)) if text != ";" => tokens.push(Token { text, line: line.number, is_quoted }),
                    _ => statements.push((direction, Vec::new())),
                }
                rest = after.trim_start();
            }
        }
    }
    statements.retain(|(_, tokens)| !tokens.is_empty());
    statements
}

const SKIPPED: [(&str, &str); 2] = [("/*", "*/"), ("'", "'")];

/// `$$` or `$body$`, at the start of a text.
fn dollar_quote(text: &str) -> Option<&str> {
    let rest = text.strip_prefix('$')?.trim_start_matches(|c: char| c.is_alphabetic() || c == '_').strip_prefix('$')?;
    Some(&text[..text.len() - rest.len()])
}

/// `-- forward`, `-- Reverse (by hand)`, `-- +goose Down`, `/* down */`; but not `-- reverse lookups are slow`.
pub fn marker(line: &str) -> Option<Direction> {
    let line = line.trim();
    let comment = line.strip_prefix("--").or_else(|| line.strip_prefix("/*")?.strip_suffix("*/"))?.to_lowercase();
    let comment = ["goose", "migrate"].iter().fold(&*comment, |text, tool| {
        let text = text.trim_start_matches(|c: char| !c.is_alphabetic());
        text.strip_prefix(tool).unwrap_or(text)
    });
    let comment = comment.trim_start_matches(|c: char| !c.is_alphabetic());
    let (word, rest) = comment.split_at(comment.find(|c: char| !c.is_alphabetic()).unwrap_or(comment.len()));
    let next = rest.trim_start();
    let stands_alone =
        !next.starts_with(char::is_alphabetic) || next.starts_with("migration") || next.starts_with("ddl");
    match word {
        "forward" | "up" if stands_alone => Some(Direction::Forward),
        "reverse" | "rollback" | "down" if stands_alone => Some(Direction::Reverse),
        _ => None,
    }
}

/// Sketches leave out semicolons, and none stands after `BEGIN` or `THEN`.
fn starts_statement(text: &str) -> bool {
    after_keyword(text, &["create"]).is_some()
        || after_keyword(text, &["alter", "drop"]).and_then(|rest| after_keyword(rest, &["table"])).is_some()
}

fn token(text: &str) -> (&str, bool, &str) {
    let quotes = [('"', '"'), ('`', '`'), ('[', ']')];
    if let Some((name, rest)) = quotes.iter().find_map(|&(open, close)| text.strip_prefix(open)?.split_once(close)) {
        return (name, true, rest);
    }
    let word = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
    let (token, rest) = text.split_at(word.max(text.chars().next().map_or(0, char::len_utf8)));
    (token, false, rest)
}
