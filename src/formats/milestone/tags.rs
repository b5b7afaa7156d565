//! Scans the tags of a plan. They look like XML but are not: bodies hold raw `<` and `&`, and end tags go missing.

use std::{ops::Range, sync::Arc};

use crate::text::{Document, Lines, Place, blocks};

/// Byte offsets into a [`Source`].
pub type Span = Range<usize>;

pub struct Source {
    pub document: Arc<Document>,
    /// With comments blanked out. Offsets and lines are those of the file.
    pub text: String,
    /// With code spans and fences blanked out too.
    pub prose: String,
    /// What stands between the markers of each fence.
    pub fences: Vec<Span>,
    line_starts: Vec<usize>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Tag {
    pub whole: Span,
    pub body: Span,
    attributes: Vec<(String, String)>,
}

impl Tag {
    /// Trimmed, with entities decoded. `Some("")` if it is there but empty.
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(own, _)| own == name).map(|(_, value)| value.trim())
    }

    pub fn filled(&self, name: &str) -> Option<&str> {
        self.attribute(name).filter(|value| !value.is_empty())
    }
}

/// A list item or a loose line of a block.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Entry {
    pub text: String,
    pub lines: Lines,
}

impl Source {
    pub fn new(document: Arc<Document>) -> Self {
        let original = document.slice(Lines::new(1, document.line_count()));
        let Marked { comments, code, fences } = mark(original);
        let text = blanked(original, &comments);
        let prose = blanked(&text, &code);
        let line_starts = [0].into_iter().chain(memchr::memchr_iter(b'\n', text.as_bytes()).map(|at| at + 1)).collect();
        Self { document, text, prose, fences, line_starts }
    }

    pub fn all(&self) -> Span {
        0..self.text.len()
    }

    pub fn line(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|&start| start <= offset)
    }

    pub fn lines(&self, span: &Span) -> Lines {
        Lines::new(self.line(span.start), self.line(span.end))
    }

    pub fn span_of(&self, lines: Lines) -> Span {
        let start = |line: usize| self.line_starts.get(line.saturating_sub(1)).copied().unwrap_or(self.text.len());
        start(lines.first)..start(lines.last + 1).max(start(lines.first))
    }

    pub fn at(&self, offset: usize) -> Place {
        self.document.place(self.line(offset))
    }

    pub fn place(&self, tag: &Tag) -> Place {
        self.document.span(self.lines(&tag.whole))
    }

    pub fn body(&self, tag: &Tag) -> &str {
        self.text[tag.body.clone()].trim()
    }

    pub fn in_fence(&self, offset: usize) -> bool {
        self.fences.get(self.fences.partition_point(|fence| fence.end <= offset)).is_some_and(|it| it.contains(&offset))
    }

    pub fn first(&self, name: &str, within: &Span) -> Option<Tag> {
        self.tags(name, within).into_iter().next()
    }

    /// One that is never closed ends at the next of its name, or with `within`.
    pub fn tags(&self, name: &str, within: &Span) -> Vec<Tag> {
        let (open, close) = (format!("<{name}"), format!("</{name}>"));
        let ends_name =
            |at: &usize| self.text[at + open.len()..].starts_with(|c: char| c.is_whitespace() || "/>".contains(c));
        let found = self.prose[within.clone()].match_indices(&open).map(|(at, _)| within.start + at);
        let mut starts: Vec<usize> = found.filter(ends_name).collect();
        // "Each <task> runs alone" speaks of a tag, and leaves it without an end.
        let is_mention = |&at: &usize| {
            let before = self.text[..at].rsplit(['>', '\n']).next().unwrap_or_default();
            self.text[at + open.len()..].starts_with('>') && before.contains(char::is_alphabetic)
        };
        if starts.iter().any(is_mention) && starts.len() > self.prose[within.clone()].matches(&close).count() {
            starts.retain(|at| !is_mention(at));
        }
        let tag = |(index, &start): (usize, &usize)| {
            let limit = starts.get(index + 1).copied().unwrap_or(within.end);
            let (attributes, length) = attributes(&self.text[start + open.len()..limit]);
            let from = start + open.len() + length;
            let closed_at = self.prose[from..limit].find(&close).map(|at| from + at);
            let (body_end, end) = match closed_at {
                _ if self.text[..from].ends_with("/>") => (from, from),
                Some(at) => (at, at + close.len()),
                None => (limit, from + self.text[from..limit].trim_end().len()),
            };
            Tag { whole: start..end, body: from..body_end, attributes }
        };
        starts.iter().enumerate().map(tag).collect()
    }

    /// The lines of a span that hold something, each with its offset.
    pub fn filled_lines(&self, span: &Span) -> impl Iterator<Item = (usize, &str)> {
        let lines = self.text[span.clone()].split_inclusive('\n').scan(span.start, |at, line| {
            *at += line.len();
            Some((*at - line.len(), line))
        });
        lines.filter(|(_, line)| !line.trim().is_empty())
    }

    /// The top items of a block's list, with what is wrapped or nested under them. If it has no list, its lines.
    pub fn entries(&self, span: &Span) -> Vec<Entry> {
        let lines = || {
            self.filled_lines(span).filter(|(at, line)| {
                !self.in_fence(*at) && !line.trim_start().starts_with(['#']) && !line.contains("```")
            })
        };
        let top = lines()
            .filter(|(_, line)| blocks::after_marker(line).is_some())
            .map(|(_, line)| blocks::indent(line))
            .min();
        let mut entries: Vec<Entry> = Vec::new();
        for (at, line) in lines() {
            let (number, marker) = (self.line(at), blocks::after_marker(line));
            let text = blocks::checkbox(line).map_or(marker.unwrap_or(line), |mark| &line[mark + 2..]).trim();
            let depth = blocks::indent(line);
            match (top, entries.last_mut()) {
                (Some(top), Some(last)) if depth > top || marker.is_none() && last.lines.last + 1 == number => {
                    last.text.extend([" ", text]);
                    last.lines.last = number;
                }
                (Some(_), _) if marker.is_none() => {}
                _ => entries.push(Entry { text: text.to_owned(), lines: Lines::one(number) }),
            }
        }
        entries.retain(|entry| !entry.text.is_empty());
        entries
    }
}

/// The attributes that a text starts with, and its length up to the `>` after them.
fn attributes(text: &str) -> (Vec<(String, String)>, usize) {
    let (mut found, mut rest) = (Vec::new(), text);
    while let Some(stop) = rest.find(['=', '>', '<']) {
        if !rest[stop..].starts_with('=') {
            let end = if rest[stop..].starts_with('>') { stop + 1 } else { 0 };
            return (found, text.len() - rest.len() + end);
        }
        let name = rest[..stop].split_whitespace().next_back().unwrap_or_default().to_owned();
        let after = rest[stop + 1..].trim_start();
        let quoted = ['"', '\''].into_iter().find_map(|quote| after.strip_prefix(quote)?.split_once(quote));
        let bare = || after.split_at(after.find(|c: char| c.is_whitespace() || c == '>').unwrap_or(after.len()));
        let (value, next) = quoted.unwrap_or_else(bare);
        found.push((name, decoded(value)));
        rest = next;
    }
    (found, text.len() - rest.len())
}

pub fn decoded(text: &str) -> String {
    const ENTITIES: [(&str, &str); 7] = [
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&apos;", "'"),
        ("&#34;", "\""),
        ("&#39;", "'"),
        ("&amp;", "&"),
    ];
    let present = ENTITIES.iter().filter(|_| text.contains('&'));
    present.fold(text.to_owned(), |text, (entity, plain)| text.replace(entity, plain))
}

#[derive(Default)]
struct Marked {
    comments: Vec<Span>,
    code: Vec<Span>,
    fences: Vec<Span>,
}

/// One pass, since a comment may hold a backtick and code may hold `<!--`.
fn mark(text: &str) -> Marked {
    let (mut marked, mut at) = (Marked::default(), 0);
    // What once found no end would search in vain again, which would take quadratic time.
    let (mut comments_end, mut longest_fence) = (true, usize::MAX);
    while let Some(start) = memchr::memchr3(b'<', b'`', b'~', &text.as_bytes()[at..]).map(|found| at + found) {
        let symbol = text.as_bytes()[start];
        at = start + if symbol == b'<' { 1 } else { text[start..].bytes().take_while(|&byte| byte == symbol).count() };
        let (marker, rest) = (&text[start..at], &text[at..]);
        if symbol == b'<' {
            if comments_end && rest.starts_with("!--") {
                let length = rest.find("-->");
                comments_end = length.is_some();
                at += length.map_or(0, |length| length + 3);
                marked.comments.extend(length.map(|_| start..at));
            }
        } else if marker.len() >= 3 {
            let Some(length) = (marker.len() <= longest_fence).then(|| rest.find(marker)).flatten() else {
                longest_fence = longest_fence.min(marker.len() - 1);
                continue;
            };
            if !hides_the_plan(&rest[..length]) {
                marked.fences.push(at + rest[..length].find('\n').map_or(0, |end| end + 1)..at + length);
                at += length + rest[length..].bytes().take_while(|&byte| byte == symbol).count();
                marked.code.push(start..at);
            }
        } else if symbol == b'`' {
            let stop = memchr::memchr2(b'`', b'\n', rest.as_bytes()).filter(|&stop| rest[stop..].starts_with(marker));
            if let Some(length) = stop.filter(|&length| !hides_the_plan(&rest[..length])) {
                at += length + marker.len();
                marked.code.push(start..at);
            }
        }
    }
    marked
}

/// A marker whose partner was forgotten pairs with one in a later tag, and a whole task list may stand in a fence.
fn hides_the_plan(code: &str) -> bool {
    let leaves_action = code.find("</action>").is_some_and(|end| end > 0 && !code[..end].contains("<action"));
    leaves_action || code.contains("<tasks>") && code.contains("</task>")
}

fn blanked(text: &str, spans: &[Span]) -> String {
    let (mut out, mut from) = (String::with_capacity(text.len()), 0);
    for span in spans {
        out.push_str(&text[from..span.start]);
        out.extend(text[span.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
        from = span.end;
    }
    out + &text[from..]
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn source(text: &str) -> Source {
        Source::new(Arc::new(Document::new("a.md".into(), text.into())))
    }

    #[test]
    fn tags_are_found_outside_comments_and_code() {
        let source = source(
            "<!-- <task id=\"no\"> --><tasks>`<task>`\n<task id=\"a\"\n  note='x > y &amp;lt;'>1 < 2 && 3</task>\n\
             <task id=b />```\n<task id=\"no\"/>```<task id=\"c\">open",
        );
        let tags = source.tags("task", &source.all());
        let read: Vec<_> = tags.iter().map(|tag| (tag.attribute("id").unwrap(), source.body(tag))).collect();
        assert_eq!(read, [("a", "1 < 2 && 3"), ("b", ""), ("c", "open")]);
        assert_eq!((tags[0].attribute("note"), source.place(&tags[0]).lines), (Some("x > y &lt;"), Lines::new(2, 3)));
    }

    #[test]
    fn a_tag_that_a_sentence_mentions_opens_nothing() {
        let source = source("<task id=\"a\">Give each <task> a <verify> block. Then <done>it is</done></task>");
        let count = |name| source.tags(name, &source.all()).len();
        assert_eq!(["task", "verify", "done"].map(count), [1, 0, 1]);
    }

    #[test]
    fn an_unclosed_fence_hides_no_task() {
        let source = source("<task><action>```\nx</action></task><task><action>```py\ny\n```</action></task>");
        assert_eq!(source.tags("task", &source.all()).len(), 2);
        assert_eq!(source.fences.iter().map(|fence| &source.text[fence.clone()]).collect::<Vec<_>>(), ["y\n"]);
    }

    #[test]
    fn entries_are_top_items_or_else_lines() {
        let texts =
            |text: &str| source(text).entries(&(0..text.len())).into_iter().map(|it| it.text).collect::<Vec<_>>();
        assert_eq!(texts("All of:\n\n* [ ] a\n  b\n  - c\n+ d"), ["a b c", "d"]);
        assert_eq!(texts("a\n<!-- b -->\nc"), ["a", "c"]);
    }

    proptest! {
        #[test]
        fn no_text_is_cut_inside_a_character(text in "(<a|</a>|<!--|-->|[`~=\"' >/\né-]|```){0,30}") {
            let source = source(&text);
            for tag in source.tags("a", &source.all()) {
                prop_assert!(source.entries(&tag.body).len() <= source.body(&tag).len());
            }
        }
    }
}
