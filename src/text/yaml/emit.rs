//! Writes values so that YAML 1.1 and 1.2 read them back the same. A scalar always takes one line.

use std::fmt::Write;

use super::Node;

pub fn quoted(text: &str) -> String {
    let mut out = String::from('"');
    for c in text.chars() {
        match c {
            '"' | '\\' => out.extend(['\\', c]),
            '\n' => out.push_str("\\n"),
            _ if c.is_control() || matches!(c, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}') => {
                let _ = write!(out, "\\u{:04x}", u32::from(c));
            }
            _ => out.push(c),
        }
    }
    out + "\""
}

/// Plain only if it is one word that no YAML version would retype. A hash is always quoted.
pub(super) fn word(text: &str) -> String {
    const RETYPED: [&str; 9] = ["y", "n", "yes", "no", "on", "off", "true", "false", "null"];
    let is_plain = text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"_-./".contains(&byte))
        && !text.bytes().all(|byte| byte.is_ascii_hexdigit())
        && !RETYPED.iter().any(|word| word.eq_ignore_ascii_case(text));
    if is_plain { text.to_owned() } else { quoted(text) }
}

pub(super) fn flow(node: &Node) -> String {
    match node {
        Node::Null => "null".into(),
        Node::Bare(text) => text.clone(),
        Node::Text(text) => word(text),
        Node::List(items) => format!("[{}]", items.iter().map(flow).collect::<Vec<_>>().join(", ")),
        Node::Map(entries) if entries.is_empty() => "{}".into(),
        Node::Map(entries) => {
            let entries: Vec<_> =
                entries.iter().map(|(key, value)| format!("{}: {}", word(key), flow(value))).collect();
            format!("{{ {} }}", entries.join(", "))
        }
    }
}

/// What follows `key:` where the key stands in column `indent`. No line break ends it.
pub(super) fn value(node: &Node, indent: usize) -> String {
    // A phase's record is short, and its users write it on one line.
    let is_phase = node.entries().first().is_some_and(|(key, _)| key == "status");
    match node {
        Node::List(items) if !items.is_empty() => items.iter().map(|it| item(it, indent + 2)).collect(),
        Node::Map(entries) if !entries.is_empty() && !is_phase => {
            entries.iter().map(|(key, it)| entry(key, it, indent + 2)).collect()
        }
        _ => format!(" {}", flow(node)),
    }
}

/// A line break, then `key: value` in column `indent`.
pub(super) fn entry(key: &str, node: &Node, indent: usize) -> String {
    format!("\n{:indent$}{}:{}", "", word(key), value(node, indent))
}

/// A line break, then `- value` in column `indent`.
pub(super) fn item(node: &Node, indent: usize) -> String {
    format!("\n{:indent$}- {}", "", value(node, indent).trim_start())
}
