//! Changes a YAML text to say something new, touching only the values that differ.
//!
//! yaml-edit's lossless tree tells where each value stands. The splices are made here, all in one pass, and the
//! result counts only if it reads back as what was wanted.

use std::{ops::Range, str::FromStr};

use foldhash::HashMap;
use yaml_edit::{AsYaml, SyntaxKind, YamlFile, YamlNode};

use super::{Node, emit, read_map};

/// `old` is `text` as read. `None` if no faithful change was found.
pub fn patch(text: &str, old: &Node, new: &Node) -> Option<String> {
    if old.says_the_same(new) {
        return Some(text.to_owned());
    }
    let reads_back = |patched: &String| read_map(patched, 1).is_ok_and(|read| read.says_the_same(new));
    if old.entries().is_empty() {
        let kept = if text.trim() == "{}" { "" } else { text };
        let added: String = new.entries().iter().map(|(key, value)| emit::entry(key, value, 0)).collect();
        let gap = if kept.is_empty() || kept.ends_with('\n') { "" } else { "\n" };
        return Some(format!("{kept}{gap}{}\n", added.trim_start())).filter(reads_back);
    }
    let root = YamlNode::Mapping(YamlFile::from_str(text).ok()?.document()?.as_mapping()?);
    // An alias may repeat a value that changes. Then the top-level block is written out whole.
    [(usize::MAX, false), (usize::MAX, true), (1, true)].into_iter().find_map(|(depth, takes_blank_lines)| {
        let mut patcher = Patcher { text, takes_blank_lines, splices: Vec::new() };
        patcher.descend(&root, old, new, depth)?;
        patcher.finish().filter(reads_back)
    })
}

struct Patcher<'a> {
    text: &'a str,
    /// Blank lines belong to the value above them, as they do after `|+`.
    takes_blank_lines: bool,
    splices: Vec<(Range<usize>, String)>,
}

struct Entry {
    key: String,
    key_span: Range<usize>,
    value: Option<YamlNode>,
    end: usize,
}

/// Each with where it starts.
fn comments(node: &YamlNode) -> Vec<(usize, String)> {
    let around = node.as_node().and_then(|node| node.ancestors().find(|it| it.kind() == SyntaxKind::MAPPING_ENTRY));
    let tokens = around.iter().flat_map(|it| it.descendants_with_tokens()).filter_map(|element| element.into_token());
    let comments = tokens.filter(|token| token.kind() == SyntaxKind::COMMENT);
    comments.map(|token| (token.text_range().start().into(), token.text().to_owned())).collect()
}

/// From a node's first token to its last, without the comments and white space around it.
fn span(node: &YamlNode) -> Option<Range<usize>> {
    use SyntaxKind::{COMMENT, INDENT, NEWLINE, WHITESPACE};
    let mut tokens = (node.as_node()?.descendants_with_tokens().filter_map(|element| element.into_token()))
        .filter(|token| !matches!(token.kind(), COMMENT | INDENT | NEWLINE | WHITESPACE) && !token.text().is_empty());
    let first = tokens.next()?;
    let last = tokens.last().unwrap_or_else(|| first.clone());
    let trailing = last.text().len() - last.text().trim_end().len();
    Some(first.text_range().start().into()..usize::from(last.text_range().end()) - trailing)
}

fn by_key(map: &Node) -> HashMap<&str, &Node> {
    map.entries().iter().map(|(key, value)| (key.as_str(), value)).collect()
}

impl Patcher<'_> {
    /// Changes a collection in place. `None`, with nothing changed, if it has to be replaced whole.
    fn descend(&mut self, at: &YamlNode, old: &Node, new: &Node, depth: usize) -> Option<()> {
        let (mark, depth) = (self.splices.len(), depth.checked_sub(1)?);
        let done = match (at, old, new) {
            (YamlNode::Mapping(map), Node::Map(_), Node::Map(_)) => self.map(map, old, new, depth),
            (YamlNode::Sequence(list), Node::List(old), Node::List(new)) if !list.is_flow_style() => {
                self.list(&list.values().collect::<Vec<_>>(), old, new, depth)
            }
            _ => None,
        };
        if done.is_none() {
            self.splices.truncate(mark);
        }
        done
    }

    fn map(&mut self, map: &yaml_edit::Mapping, old: &Node, new: &Node, depth: usize) -> Option<()> {
        let is_flow = map.is_flow_style();
        let entries: Vec<Entry> = map.entries().map(|entry| self.entry(&entry)).collect::<Option<_>>()?;
        let (indent, last_end) = (self.column(entries.first()?.key_span.start), entries.last()?.end);
        let (was, wanted) = (by_key(old), by_key(new));
        for entry in &entries {
            let before = was.get(entry.key.as_str()).copied().unwrap_or(&Node::Null);
            match wanted.get(entry.key.as_str()) {
                Some(value) if before.says_the_same(value) => {}
                Some(value) => {
                    if entry.value.as_ref().and_then(|at| self.descend(at, before, value, depth)).is_none() {
                        self.replace(entry, value, indent, is_flow)?;
                    }
                }
                // The two readers spell this key differently.
                None if !was.contains_key(entry.key.as_str()) => {}
                None if is_flow || !self.starts_line(entry.key_span.start) => return None,
                None => self.remove_lines(entry.key_span.start, entry.end),
            }
        }
        let is_new = |key: &String| !was.contains_key(key.as_str());
        let last_known = new.entries().iter().rposition(|(key, _)| !is_new(key));
        let mut above = None;
        for (at, (key, value)) in new.entries().iter().enumerate() {
            if !is_new(key) {
                above = Some(key);
                continue;
            }
            // A key that is to stand between two others goes below the first of them.
            let above =
                above.filter(|_| Some(at) < last_known).and_then(|key| entries.iter().find(|it| it.key == *key));
            let end = above.map_or(last_end, |entry| entry.end);
            match is_flow {
                true => self.insert(last_end, format!(", {}: {}", emit::word(key), emit::flow(value))),
                false => self.insert(self.line_end(end), emit::entry(key, value, indent)),
            }
        }
        (!new.entries().is_empty()).then_some(())
    }

    fn entry(&self, entry: &yaml_edit::MappingEntry) -> Option<Entry> {
        let key = entry.key_node()?;
        let (key_span, value) = (span(&key)?, entry.value_node());
        let end = value.as_ref().and_then(span).map_or(self.after_colon(key_span.end)?, |value| value.end);
        Some(Entry { key: key.as_scalar()?.as_string(), key_span, value, end })
    }

    fn replace(&mut self, entry: &Entry, value: &Node, indent: usize, is_flow: bool) -> Option<()> {
        let start = self.after_colon(entry.key_span.end)?;
        let written = if is_flow { format!(" {}", emit::flow(value)) } else { emit::value(value, indent) };
        if written.starts_with('\n') {
            // A comment after the old value stays on the key's line, and those inside it go above the new one.
            let inside = entry.value.iter().flat_map(comments).filter(|(at, _)| (start..entry.end).contains(at));
            let kept: String = inside.map(|(_, comment)| format!("\n{}{comment}", " ".repeat(indent + 2))).collect();
            self.splices.push((start..entry.end, String::new()));
            self.insert(self.line_end(entry.end), kept + &written);
        } else {
            self.splices.push((start..entry.end, written));
        }
        Some(())
    }

    /// Items are matched by position, and more may follow. A list that shrinks is written whole.
    fn list(&mut self, items: &[YamlNode], old: &[Node], new: &[Node], depth: usize) -> Option<()> {
        if items.len() != old.len() || new.len() < old.len() {
            return None;
        }
        for ((at, before), after) in items.iter().zip(old).zip(new) {
            if !before.says_the_same(after) && self.descend(at, before, after, depth).is_none() {
                self.splices.push((span(at)?, emit::flow(after)));
            }
        }
        let last = span(items.last()?)?;
        let indent = self.column(self.text[..last.start].rfind('-')?);
        let added = new[old.len()..].iter().map(|item| emit::item(item, indent)).collect();
        self.insert(self.line_end(last.end), added);
        Some(())
    }

    fn insert(&mut self, at: usize, text: String) {
        self.splices.push((at..at, text));
    }

    fn remove_lines(&mut self, from: usize, to: usize) {
        let start = from - self.column(from);
        let range = if start == 0 { 0..self.line_end(to) + 1 } else { start - 1..self.line_end(to) };
        self.splices.push((range, String::new()));
    }

    fn after_colon(&self, key_end: usize) -> Option<usize> {
        Some(key_end + self.text[key_end..].find(':')? + 1)
    }

    fn column(&self, at: usize) -> usize {
        at - self.text[..at].rfind('\n').map_or(0, |newline| newline + 1)
    }

    fn starts_line(&self, at: usize) -> bool {
        self.text[at - self.column(at)..at].trim().is_empty()
    }

    fn line_end(&self, at: usize) -> usize {
        let end = self.text[at..].find('\n').map_or(self.text.len(), |rest| at + rest);
        let blank = &self.text[end..self.text.len() - self.text[end..].trim_start().len()];
        end + blank.rfind('\n').filter(|_| self.takes_blank_lines).unwrap_or(0)
    }

    fn finish(mut self) -> Option<String> {
        self.splices.sort_by_key(|(range, _)| (range.start, range.end));
        let (mut patched, mut done) = (String::new(), 0);
        for (range, text) in &self.splices {
            patched.extend([self.text.get(done..range.start)?, text]);
            done = range.end;
        }
        Some(patched + self.text.get(done..)?)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn changed(text: &str, wanted: &str) -> String {
        patch(text, &read_map(text, 1).unwrap(), &read_map(wanted, 1).unwrap()).unwrap()
    }

    #[test]
    fn only_the_values_that_differ_are_touched() {
        let text = "# top\ntitle:   'A'  # why\nr:\n  p: {status: open}\n  f:\n  - id: 1\n    t: >\n      long\n      text\n\n    v: open # c\n  - id: 2\n    t: |\n      x\nz:\n";
        let wanted = "{title: A, r: {p: {status: done, by: me}, f: [{id: 1, t: \"long text\\n\", v: shut}, {id: 2, t: \"x\\n\", n: 'no'}, {id: 3}]}, z: 1}";
        let expected = "# top\ntitle:   'A'  # why\nr:\n  p: {status: done, by: me}\n  f:\n  - id: 1\n    t: >\n      long\n      text\n\n    v: shut # c\n  - id: 2\n    t: |\n      x\n    \"n\": \"no\"\n  - id: 3\nz: 1\n";
        assert_eq!(changed(text, wanted), expected);
    }

    #[test]
    fn an_empty_list_grows_in_block_style_and_keys_can_go() {
        let patched = changed("r:\n  list: [] # none\n  old: 1\nk: 2\n", "{r: {list: [{id: x, k: y1}]}, k: 2}");
        assert_eq!(patched, "r:\n  list: # none\n    - id: x\n      k: y1\nk: 2\n");
    }

    #[test]
    fn comments_outlive_a_value_that_is_written_anew() {
        let patched =
            changed("p: # all\n  - name: a # one\n  # two\n  - name: b\nk: 2\n", "{p: {name: 1, status: 2}, k: 2}");
        assert_eq!(patched, "p:\n  # all\n  # one\n  # two\n  name: 1\n  status: 2\nk: 2\n");
        assert_eq!(changed("f: [\n  1, # one\n  2]\n", "{f: [1, 2, 3]}"), "f:\n  # one\n  - 1\n  - 2\n  - 3\n");
    }

    #[test]
    fn a_change_behind_an_alias_leaves_the_other_uses_alone() {
        let patched =
            changed("r:\n  p: &ok {status: passed}\n  q: *ok\n", "{r: {p: {status: open}, q: {status: passed}}}");
        assert_eq!(read_map(&patched, 1).unwrap().get("r").get("q").get("status").text(), Some("passed"));
    }
}
