//! The dependency graph, in any of PlantUML's ways to write a node and an arrow.

use foldhash::HashMap;

use super::blocks::{Block, after_keyword};

#[derive(Debug)]
pub struct Node {
    pub name: String,
    pub alias: Option<String>,
    /// Where it is first named.
    pub line: usize,
}

impl Node {
    pub fn names(&self) -> impl Iterator<Item = &String> {
        std::iter::once(&self.name).chain(&self.alias)
    }
}

/// `from` depends on `to`. Both are indices of nodes.
#[derive(Debug)]
pub struct Arrow {
    pub from: usize,
    pub to: usize,
    pub label: String,
    pub line: usize,
    /// Which of the spec's graphs draws it.
    pub block: usize,
}

/// All of a spec's dependency graphs as one.
#[derive(Debug, Default)]
pub struct Dependencies {
    pub nodes: Vec<Node>,
    pub arrows: Vec<Arrow>,
    pub block_count: usize,
    by_name: HashMap<String, usize>,
}

const DECLARATIONS: &[&str] = &[
    "component",
    "database",
    "queue",
    "interface",
    "node",
    "rectangle",
    "artifact",
    "file",
    "folder",
    "package",
    "cloud",
    "storage",
    "card",
    "agent",
    "actor",
    "frame",
    "()",
];
const SETTINGS: &[&str] = &["title", "caption", "header", "footer", "skinparam", "hide", "show", "scale"];

impl Dependencies {
    pub fn add(&mut self, block: &Block) {
        // An alias may be used above the line that declares it.
        let mut aliases = HashMap::default();
        for &(line, text) in &block.statements {
            if let Some((name, alias)) = declaration(text) {
                let node = self.node(name, line);
                if let Some(alias) = alias {
                    aliases.insert(alias, node);
                    self.nodes[node].alias = Some(alias.to_owned());
                }
            }
        }
        for &(line, text) in &block.statements {
            self.add_arrows(line, text, &aliases);
        }
        self.block_count += 1;
    }

    fn add_arrows(&mut self, line: usize, text: &str, aliases: &HashMap<&str, usize>) {
        if after_keyword(text, SETTINGS).is_some_and(|rest| arrow(rest).is_none()) {
            return;
        }
        let Some((mut left, mut rest)) = end(text) else { return };
        while let Some((heads, after)) = arrow(without_multiplicity(rest))
            && let Some((right, after)) = end(without_multiplicity(after)).or_else(|| end(after))
        {
            let label = after.strip_prefix(':').unwrap_or_default().trim().trim_matches('"');
            let [one, other] = [left, right].map(|it| aliases.get(it).copied().unwrap_or_else(|| self.node(it, line)));
            for (is_drawn, from, to) in [(heads.right, one, other), (heads.left, other, one)] {
                if is_drawn {
                    self.arrows.push(Arrow { from, to, label: label.to_owned(), line, block: self.block_count });
                }
            }
            (left, rest) = (right, after);
        }
    }

    fn node(&mut self, name: &str, line: usize) -> usize {
        if let Some(&known) = self.by_name.get(name) {
            return known;
        }
        self.by_name.insert(name.to_owned(), self.nodes.len());
        self.nodes.push(Node { name: name.to_owned(), alias: None, line });
        self.nodes.len() - 1
    }
}

/// A node's name and alias. What opens a brace only groups nodes.
fn declaration(text: &str) -> Option<(&str, Option<&str>)> {
    let declared = after_keyword(text, DECLARATIONS).or(text.starts_with('[').then_some(text));
    let declared = declared.filter(|declared| !declared.ends_with('{') && arrow(declared).is_none())?;
    let (first, rest) = end(declared)?;
    match after_keyword(rest, &["as"]) {
        Some(second) if second.starts_with(['"', '[']) && !declared.starts_with(['"', '[']) => {
            Some((end(second)?.0, Some(first)))
        }
        Some(second) => Some((first, Some(end(second)?.0))),
        None => (rest.is_empty() || rest.starts_with('#')).then_some((first, None)),
    }
}

/// The node that the text starts with, and what follows it and its stereotype.
fn end(text: &str) -> Option<(&str, &str)> {
    let (name, rest) = match text.as_bytes().first()? {
        b'[' => enclosed(text, '[', ']')?,
        b'(' => enclosed(text, '(', ')')?,
        b'"' => text[1..].split_once('"')?,
        _ => text.split_at(word_length(text)),
    };
    let rest = rest.trim_start();
    let stereotyped = rest.strip_prefix("<<").filter(|inside| inside.starts_with(char::is_alphanumeric));
    let rest = stereotyped.and_then(|inside| inside.split_once(">>")).map_or(rest, |(_, rest)| rest.trim_start());
    (!name.trim().is_empty()).then_some((name.trim(), rest))
}

/// A name may have brackets of its own: `[pages/[id].ts]`.
fn enclosed(text: &str, open: char, close: char) -> Option<(&str, &str)> {
    let mut depth = 0;
    let at = text.find(|c| {
        depth += i32::from(c == open) - i32::from(c == close);
        depth == 0
    })?;
    Some((&text[1..at], &text[at + 1..]))
}

/// A dot or a dash inside a word belongs to it, unless an arrow starts there, as in `a-up->b`.
fn word_length(text: &str) -> usize {
    let is_inside = |at: usize, c: char| match c {
        '.' | '-' => {
            text[at + 1..].starts_with(char::is_alphanumeric) && !arrow(&text[at..]).is_some_and(|it| it.0.right)
        }
        _ => c.is_alphanumeric() || matches!(c, '_' | '/' | '@'),
    };
    text.char_indices().find(|&(at, c)| !is_inside(at, c)).map_or(text.len(), |(at, _)| at)
}

fn without_multiplicity(text: &str) -> &str {
    text.strip_prefix('"').and_then(|inside| inside.split_once('"')).map_or(text, |(_, rest)| rest.trim_start())
}

/// Which ends of a line have an arrowhead. A hidden line has none: it only places nodes.
#[derive(Clone, Copy)]
struct Heads {
    left: bool,
    right: bool,
}

fn arrow(text: &str) -> Option<(Heads, &str)> {
    const STROKES: [char; 4] = ['-', '.', '=', '~'];
    let left = ["<|", "<<", "<"].iter().find_map(|head| text.strip_prefix(head));
    let body = left.or_else(|| text.strip_prefix(['*', 'o', '+'])).unwrap_or(text);
    let mut rest = body.strip_prefix(STROKES)?.trim_start_matches(STROKES);
    let mut is_hidden = false;
    // A direction and a style may stand in the middle, in either order: `-up[#red]->`.
    let mut middle = rest;
    for _ in 0..2 {
        let letters = middle.bytes().take_while(u8::is_ascii_alphabetic).count();
        let word = middle[..letters].to_ascii_lowercase();
        if letters > 0 && ["up", "down", "left", "right"].iter().any(|way| way.starts_with(&word)) {
            middle = &middle[letters..];
        } else if let Some((style, after)) = middle.strip_prefix('[').and_then(|inside| inside.split_once(']')) {
            (is_hidden, middle) = (style.split(',').any(|part| part.trim() == "hidden"), after);
        }
        if middle.starts_with(STROKES) || middle.starts_with('>') {
            rest = middle.trim_start_matches(STROKES);
            break;
        }
    }
    let right = ["|>", ">>", ">"].iter().find_map(|head| rest.strip_prefix(head));
    let heads = Heads { left: left.is_some() && !is_hidden, right: right.is_some() && !is_hidden };
    Some((heads, right.unwrap_or(rest).trim_start()))
}

#[cfg(test)]
mod tests {
    use crate::text::Document;

    fn arrows(statements: &str) -> Vec<String> {
        let text = format!("```plantuml\n' @kind dependency-graph\n{statements}\n```\n");
        let graph = super::super::read(&Document::new("a.md".into(), text)).graph;
        graph.arrows.iter().map(|it| format!("{}>{}", graph.nodes[it.from].name, graph.nodes[it.to].name)).collect()
    }

    #[test]
    fn every_way_to_draw_an_arrow_is_one_dependency() {
        let ways = [
            "[a] --> [b]",
            "[a]->[b]: calls --> [c]",
            "[a] ..> [b]",
            "[a] -down-> [b]",
            "[a] .u.> [b]",
            "[a] -[#red,dashed]-> [b]",
            "[a] -left[#red]-> [b]",
            "[a] ==> [b]",
            "[a] --|> [b]",
            "[a] \"1\" *--> \"many\" [b]",
            "[a] <<new>> --> [b] <<old>>",
            "[b] <-- [a]",
            "[b]<..[a]",
            "[b] <-up- [a]",
            "a-up->b",
            "\"a\" --> \"b\"",
            "A --> B\n[a] as A\ncomponent \"b\" as B",
            "component A as \"a\"\n[A] --> [b]",
        ];
        for way in ways {
            assert_eq!(arrows(way), ["a>b"], "{way}");
        }
    }

    #[test]
    fn names_are_free_text_and_arrows_may_go_both_ways() {
        assert_eq!(arrows("[pages/[id].ts] --> [полка книг]"), ["pages/[id].ts>полка книг"]);
        assert_eq!(arrows("loan-api.py --> db --> disk"), ["loan-api.py>db", "db>disk"]);
        assert_eq!(arrows("[a] <--> [b]"), ["a>b", "b>a"]);
    }

    #[test]
    fn what_is_not_drawn_is_no_dependency() {
        let text = "' [a] --> [b]\n[a] -[hidden]-> [b]\n[a] -- [b]\ntitle a --> b\nnote as N\n[a] --> [b]\nend note";
        assert_eq!(arrows(text), [""; 0]);
    }
}
