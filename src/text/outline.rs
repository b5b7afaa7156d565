//! The shape of a Markdown file: what each line is, and where its sections begin and end.

use super::{Fence, Lines, blocks, fences, line_index::LinedText, words, written::WrittenLines};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LineKind {
    Frontmatter,
    Blank,
    Heading,
    /// The `===` or `---` under a heading.
    Underline,
    /// A paragraph or a list item.
    Text,
    Quote,
    Table,
    /// A horizontal rule.
    Rule,
    Comment,
    FenceMarker,
    /// Inside a fence, or any line of a file that is not Markdown.
    Code,
}

impl LineKind {
    /// The author's own words: headings, text and tables, but no code, quotations or comments.
    pub(super) fn is_prose(self) -> bool {
        matches!(self, Self::Heading | Self::Text | Self::Table)
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Heading {
    pub level: usize,
    /// As written, without the `#` marks.
    pub title: String,
    /// From the heading to the next one of the same or a higher level.
    pub lines: Lines,
    /// Its index among the document's headings.
    pub parent: Option<usize>,
}

impl Heading {
    pub fn line(&self) -> usize {
        self.lines.first
    }

    /// The section without its heading line.
    pub fn content(&self) -> Lines {
        Lines::new(self.lines.first + 1, self.lines.last)
    }
}

#[derive(Debug, Default)]
pub(super) struct Outline {
    pub kinds: Vec<LineKind>,
    pub headings: Vec<Heading>,
    pub fences: Vec<Fence>,
    pub written: WrittenLines,
}

impl Outline {
    pub fn of_code(line_count: usize) -> Self {
        Self { kinds: vec![LineKind::Code; line_count], ..Self::default() }
    }

    pub fn of_markdown(lined: LinedText, body: Lines) -> Self {
        let line = |number| lined.line(number);
        let may_be_fence = |number: &usize| matches!(lined.raw(*number).trim_ascii_start(), [b'`' | b'~', ..]);
        let fences = fences::find((body.first..body.last + 1).filter(may_be_fence).map(|it| (it, line(it))), body.last);
        let mut kinds = vec![LineKind::Text; body.last];
        kinds[..body.first - 1].fill(LineKind::Frontmatter);
        for fence in &fences {
            kinds[fence.lines.first - 1..fence.lines.last].fill(LineKind::FenceMarker);
            kinds[fence.code.first - 1..fence.code.last].fill(LineKind::Code);
        }
        let mut titles: Vec<(usize, usize, &str)> = Vec::new();
        let last_comment_end =
            std::cell::LazyCell::new(|| (body.first..=body.last).rfind(|&at| line(at).contains("-->")));
        let mut in_comment = false;
        for number in outside_fences(body, &fences).flat_map(|run| run.first..run.last + 1) {
            let text = line(number);
            let trimmed = words::trim(text);
            let above = |by: usize| number.checked_sub(by + 1).map_or(LineKind::Blank, |index| kinds[index]);
            in_comment |= trimmed.starts_with("<!--") && *last_comment_end >= Some(number);
            kinds[number - 1] = if in_comment {
                in_comment = !trimmed.contains("-->");
                LineKind::Comment
            } else if trimmed.is_empty() {
                LineKind::Blank
            } else if let Some((level, title)) = hashed_heading(text) {
                titles.push((number, level, title));
                LineKind::Heading
            } else if let Some(level) = underline(text)
                && (above(1), above(2) == LineKind::Text) == (LineKind::Text, false)
                && can_be_underlined(line(number - 1))
            {
                titles.push((number - 1, level, line(number - 1).trim()));
                kinds[number - 2] = LineKind::Heading;
                LineKind::Underline
            } else if is_rule(trimmed) {
                LineKind::Rule
            } else if trimmed.starts_with('>') {
                LineKind::Quote
            } else if trimmed.starts_with('|')
                || (above(1) == LineKind::Table || blocks::is_table_rule(line(number + 1))) && trimmed.contains('|')
            {
                LineKind::Table
            } else {
                LineKind::Text
            };
        }
        Self { written: WrittenLines::of(lined, &kinds), kinds, headings: nest(&titles, body.last), fences }
    }
}

/// The runs of lines before, between and after the fences. Some are empty.
pub(super) fn outside_fences(body: Lines, fences: &[Fence]) -> impl Iterator<Item = Lines> {
    let mut from = body.first;
    let fenced = fences.iter().map(|fence| fence.lines).chain([Lines::new(body.last + 1, body.last)]);
    fenced.map(move |fenced| Lines::new(std::mem::replace(&mut from, fenced.last + 1), fenced.first - 1))
}

fn hashed_heading(text: &str) -> Option<(usize, &str)> {
    let rest = text.trim_start_matches(' ');
    let title = rest.trim_start_matches('#');
    let level = rest.len() - title.len();
    if text.len() - rest.len() > 3 || !(1..=6).contains(&level) || !title.starts_with([' ', '\t']) {
        return None;
    }
    let unclosed = title.trim_end().trim_end_matches('#');
    Some((level, if unclosed.ends_with(' ') { unclosed } else { title }.trim()))
}

fn underline(text: &str) -> Option<usize> {
    let (mark, level) = match text.as_bytes() {
        [b'=', b'=', b'=', ..] => ('=', 1),
        [b'-', b'-', b'-', ..] => ('-', 2),
        _ => return None,
    };
    text.trim_start_matches(mark).trim_end().is_empty().then_some(level)
}

/// A sentence or a `**Label:**` line that happens to stand on a rule is no heading.
fn can_be_underlined(text: &str) -> bool {
    !text.starts_with([' ', '\t', '-', '*', '+']) && !text.trim_end().ends_with('.')
}

fn is_rule(trimmed: &str) -> bool {
    let mark = trimmed.as_bytes()[0];
    matches!(mark, b'-' | b'*' | b'_')
        && trimmed.bytes().all(|byte| byte == mark || byte == b' ')
        && trimmed.bytes().filter(|&byte| byte == mark).count() >= 3
}

fn nest(titles: &[(usize, usize, &str)], last_line: usize) -> Vec<Heading> {
    let (mut headings, mut open): (Vec<Heading>, Vec<usize>) = (Vec::with_capacity(titles.len()), Vec::new());
    for &(line, level, title) in titles {
        while let Some(closed) = open.pop_if(|&mut index| headings[index].level >= level) {
            headings[closed].lines.last = line - 1;
        }
        let parent = open.last().copied();
        open.push(headings.len());
        headings.push(Heading { level, title: title.to_owned(), lines: Lines::new(line, last_line), parent });
    }
    headings
}
