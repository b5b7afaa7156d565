//! Styles Markdown a line at a time, so that each row on screen keeps the file's own line number.

use std::ops::{Range, RangeInclusive};

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd, TextMergeWithOffset};
use ratatui::{
    style::Style,
    text::{Line, Span},
};
use unicode_width::UnicodeWidthChar;

use super::{Spans, wrap, wrap_hanging};
use crate::{
    text::{Document, LineKind, Lines, blocks, safe},
    tui::theme,
};

/// More of one line than this is not shown, so that a minified file cannot stall the screen.
const LONGEST_LINE: usize = 16_000;
/// The lengths at which authors break their lines by hand.
const HARD_WRAP: RangeInclusive<usize> = 55..=125;
const LONGEST_PARAGRAPH: usize = 64;

/// Tabs expanded, and control characters made visible.
pub fn displayable(line: &str) -> String {
    let (mut shown, mut column) = (String::new(), 0);
    for c in safe::visible(&safe::shorten(line, LONGEST_LINE)).chars() {
        let width = if c == '\t' { 4 - column % 4 } else { c.width().unwrap_or(0) };
        shown.extend(std::iter::repeat_n(if c == '\t' { ' ' } else { c }, if c == '\t' { width } else { 1 }));
        column += width;
    }
    shown
}

/// What to show after a word that may be a path, given that word and its line.
pub type PathMark<'a> = &'a dyn Fn(&str, usize) -> Option<Span<'static>>;
pub const UNMARKED: PathMark = &|_, _| None;

/// Emphasis, code and links.
pub fn inline(text: &str, base: Style) -> Spans {
    inline_marked(text, base, UNMARKED, 0)
}

pub fn inline_marked(text: &str, base: Style, mark: PathMark, line: usize) -> Spans {
    // Behind a word, nothing in the text can start a block.
    const OPENER: &str = "x ";
    let source = format!("{OPENER}{}", displayable(text).replace('\n', " "));
    let (mut spans, mut styles) = (Spans::new(), vec![base]);
    for (event, range) in
        TextMergeWithOffset::new(Parser::new_ext(&source, Options::ENABLE_STRIKETHROUGH).into_offset_iter())
    {
        let style = styles.last().copied().unwrap_or(base);
        match event {
            Event::Start(Tag::Strong) | Event::End(TagEnd::Strong) if is_part_of_path(&source, &range) => {
                spans.push(Span::styled("__", style))
            }
            Event::Start(Tag::Strong) => styles.push(style.bold()),
            Event::Start(Tag::Emphasis) => styles.push(style.italic()),
            Event::Start(Tag::Strikethrough) => styles.push(style.crossed_out()),
            Event::Start(Tag::Link { .. } | Tag::Image { .. }) => styles.push(style.underlined()),
            Event::End(TagEnd::Paragraph) => {}
            Event::End(_) => drop(styles.pop()),
            Event::Code(code) => {
                spans.push(Span::styled(code.to_string(), style.patch(theme::CODE)));
                spans.extend(mark(&code, line));
            }
            Event::InlineHtml(tag) => spans.push(Span::styled(tag.to_string(), style.patch(theme::ACCENT))),
            // An entity such as `&#27;` may have become a control character.
            Event::Text(text) => {
                spans.extend(with_path_marks(&displayable(&text).replace('\n', " "), style, mark, line))
            }
            _ => {}
        }
    }
    if let Some(first) = spans.first_mut() {
        first.content = first.content.get(OPENER.len()..).unwrap_or_default().to_owned().into();
    }
    spans
}

/// Outside a code span, only a word with a folder in it is taken for a path.
fn with_path_marks(text: &str, style: Style, mark: PathMark, line: usize) -> Spans {
    let (mut spans, mut done, mut end) = (Spans::new(), 0, 0);
    for piece in text.split_inclusive(' ') {
        let word = piece.trim_end_matches([' ', '.', ',', ';', ':', ')']);
        if let Some(mark) = word.contains('/').then(|| mark(word.trim_start_matches('('), line)).flatten() {
            spans.extend([Span::styled(text[done..end + word.len()].to_owned(), style), mark]);
            done = end + word.len();
        }
        end += piece.len();
    }
    spans.push(Span::styled(text[done..].to_owned(), style));
    spans
}

/// `__tests__/a.ts` and `__init__.py` are bold to Markdown, but not to their authors.
fn is_part_of_path(source: &str, strong: &Range<usize>) -> bool {
    let (before, after) = (&source[..strong.start], &source[strong.end..]);
    let has_extension = after.strip_prefix('.').is_some_and(|rest| rest.starts_with(char::is_lowercase));
    source[strong.start..].starts_with("__") && (before.ends_with('/') || after.starts_with('/') || has_extension)
}

/// Marks what a search for `query`, in lower case, finds.
pub fn with_matches(spans: Spans, query: &str) -> Spans {
    let split = |span: Span<'static>| {
        let (lower, mut parts, mut done) = (span.content.to_lowercase(), Spans::new(), 0);
        for (at, found) in lower.match_indices(query).filter(|_| !query.is_empty()) {
            let Some((before, hit)) = span.content.get(done..at).zip(span.content.get(at..at + found.len())) else {
                break;
            };
            parts.extend([Span::styled(before.to_owned(), span.style), Span::styled(hit.to_owned(), theme::MATCH)]);
            done = at + found.len();
        }
        parts.push(Span::styled(span.content[done..].to_owned(), span.style));
        parts
    };
    spans.into_iter().flat_map(split).collect()
}

/// Whether a line was broken by hand in the middle of a sentence.
fn runs_on(document: &Document, number: usize) -> bool {
    let (text, next) = (document.line(number), document.line(number + 1).trim_start());
    let starts_with_label = next.starts_with(char::is_uppercase) && next.chars().take(24).any(|c| c == ':');
    [number, number + 1].iter().all(|&line| document.kind(line) == LineKind::Text)
        && !number.is_multiple_of(LONGEST_PARAGRAPH)
        && HARD_WRAP.contains(&text.chars().take(*HARD_WRAP.end() + 1).count())
        && !text.ends_with(['.', ':', ' ', '\\', '>'])
        && !next.starts_with(['*', '<', '_'])
        && blocks::after_marker(next).is_none()
        && !starts_with_label
}

/// The rows of a line of prose and of those that it runs on with, by line. In a pane narrower than the author's
/// lines, each one's last few words start the next, so that the text is not ragged; each keeps a row of its own.
pub fn paragraph(
    document: &Document,
    number: usize,
    query: &str,
    mark: PathMark,
    width: usize,
) -> Vec<(usize, Vec<Line<'static>>)> {
    let first = (1..number).rev().take_while(|&line| runs_on(document, line)).last().unwrap_or(number);
    let last = (number..).find(|&line| !runs_on(document, line)).unwrap_or(number);
    let mut left_over = Spans::new();
    let rows_of = |line| {
        let mut rows = prose(document, line, std::mem::take(&mut left_over), query, mark, width);
        if line < last && rows.len() > 1 {
            let spans = rows.pop().into_iter().flat_map(|row| row.spans);
            left_over = spans.skip_while(|span| span.content.trim().is_empty()).chain([" ".into()]).collect();
        }
        (line, rows)
    };
    (first..=last).map(rows_of).collect()
}

/// A line that is neither code nor part of a table, after what the line before it left over.
fn prose(
    document: &Document,
    number: usize,
    left_over: Spans,
    query: &str,
    mark: PathMark,
    width: usize,
) -> Vec<Line<'static>> {
    let text = displayable(document.line(number));
    let styled = |text: &str, style| with_matches(inline_marked(text, style, mark, number), query);
    let margin = Span::raw(" ".repeat(blocks::indent(&text).min(width / 2)));
    match document.kind(number) {
        LineKind::Heading => {
            let (level, title) = document.section_at(number).map_or((1, ""), |it| (it.level, it.title.as_str()));
            let marks = Span::styled("#".repeat(level) + " ", theme::heading(level).dim().not_bold());
            wrap_hanging(vec![marks], Span::raw(""), &styled(title, theme::heading(level)), width)
        }
        LineKind::Rule | LineKind::Underline => vec![super::rule(width)],
        LineKind::Quote => {
            let bar = Span::styled("▎ ", theme::MUTED);
            wrap_hanging(vec![bar.clone()], bar, &styled(text.trim_start_matches(['>', ' ']), theme::QUOTE), width)
        }
        LineKind::Comment | LineKind::Frontmatter => {
            wrap(&with_matches(vec![Span::styled(text, theme::MUTED)], query), width)
        }
        _ => {
            let (marker, rest) = list_marker(&text);
            wrap_hanging(vec![margin, marker], Span::raw(""), &[left_over, styled(rest, theme::PLAIN)].concat(), width)
        }
    }
}

fn list_marker(line: &str) -> (Span<'static>, &str) {
    let Some(rest) = blocks::after_marker(line) else { return (Span::raw(""), line.trim_start()) };
    let written = line[..line.len() - rest.len()].trim();
    match blocks::checkbox(line).map(|at| (&line[at..=at], line[at + 2..].trim_start())) {
        Some(("x" | "X", rest)) => (Span::styled("☑ ", theme::GOOD), rest),
        Some((_, rest)) => (Span::styled("☐ ", theme::ACCENT), rest),
        None if written.starts_with(|c: char| c.is_ascii_digit()) => {
            (Span::styled(format!("{written} "), theme::ACCENT), rest)
        }
        None => (Span::styled("• ", theme::ACCENT), rest),
    }
}

/// The prose of a passage, without blank lines and code, in at most `rows`.
pub fn excerpt(document: &Document, lines: Lines, words: &[String], width: usize, rows: usize) -> Vec<Line<'static>> {
    let is_shown = |kind| match kind {
        LineKind::Code => !document.path.is_markdown(),
        _ => matches!(kind, LineKind::Heading | LineKind::Text | LineKind::Table | LineKind::Quote),
    };
    let shown = document.lines(lines).filter(|line| is_shown(line.kind) && !blocks::is_table_rule(line.text));
    let underline = |line: Line<'static>| {
        let marked = words.iter().fold(line.spans, |spans, word| with_matches(spans, &word.to_lowercase()));
        let softer =
            |span: Span<'static>| if span.style == theme::MATCH { span.style(theme::DOUBT.underlined()) } else { span };
        marked.into_iter().map(softer).collect::<Line>()
    };
    let own_rows =
        |number| paragraph(document, number, "", UNMARKED, width).into_iter().filter(move |it| it.0 == number);
    shown.flat_map(|line| own_rows(line.number)).flat_map(|(_, rows)| rows).take(rows).map(underline).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str, width: usize) -> Vec<Vec<String>> {
        let document = Document::new("a.md".into(), text.into());
        let rows = |(_, rows): (usize, Vec<Line>)| rows.iter().map(ToString::to_string).collect();
        paragraph(&document, 2, "", UNMARKED, width).into_iter().map(rows).collect()
    }

    const LONG: &str = "Each reader may borrow five books at once, and keeps them for three";

    #[test]
    fn what_a_hard_wrapped_line_leaves_over_starts_the_next() {
        let rows = shown(&format!("{LONG}\nweeks.\n"), 62);
        assert_eq!(rows, [["Each reader may borrow five books at once, and keeps them for"], ["three weeks."]]);
    }

    #[test]
    fn underscores_in_a_path_are_no_emphasis() {
        let shown = Line::from(inline("__All__ of src/__tests__ and __init__.py", Style::new())).to_string();
        assert_eq!(shown, "All of src/__tests__ and __init__.py");
    }

    #[test]
    fn a_line_that_fits_or_a_new_item_stays_by_itself() {
        assert_eq!(shown(&format!("{LONG}\nweeks.\n"), 80), [[LONG], ["weeks."]]);
        assert_eq!(shown(&format!("{LONG}\n- weeks\n"), 62), [["• weeks"]]);
    }
}
