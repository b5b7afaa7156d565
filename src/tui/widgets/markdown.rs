//! Styles Markdown a line at a time, so that each row on screen keeps the file's own line number.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use ratatui::{
    style::Style,
    text::{Line, Span},
};
use unicode_width::UnicodeWidthChar;

use super::{Spans, width_of, wrap, wrap_hanging};
use crate::{
    text::{Document, LineKind, Lines, blocks, safe},
    tui::theme,
};

/// More of one line than this is not shown, so that a minified file cannot stall the screen.
const LONGEST_LINE: usize = 16_000;
const NARROWEST_COLUMN: usize = 6;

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

/// Emphasis, code and links.
pub fn inline(text: &str, base: Style) -> Spans {
    // Behind a word, nothing in the text can start a block.
    const OPENER: &str = "x ";
    let source = format!("{OPENER}{}", displayable(text).replace('\n', " "));
    let (mut spans, mut styles) = (Spans::new(), vec![base]);
    for event in Parser::new_ext(&source, Options::ENABLE_STRIKETHROUGH) {
        let style = styles.last().copied().unwrap_or(base);
        match event {
            Event::Start(Tag::Strong) => styles.push(style.bold()),
            Event::Start(Tag::Emphasis) => styles.push(style.italic()),
            Event::Start(Tag::Strikethrough) => styles.push(style.crossed_out()),
            Event::Start(Tag::Link { .. } | Tag::Image { .. }) => styles.push(style.underlined()),
            Event::End(TagEnd::Paragraph) => {}
            Event::End(_) => drop(styles.pop()),
            Event::Code(code) => spans.push(Span::styled(code.to_string(), style.patch(theme::CODE))),
            Event::InlineHtml(tag) => spans.push(Span::styled(tag.to_string(), style.patch(theme::ACCENT))),
            // An entity such as `&#27;` may have become a control character.
            Event::Text(text) => spans.push(Span::styled(displayable(&text).replace('\n', " "), style)),
            _ => {}
        }
    }
    if let Some(first) = spans.first_mut() {
        first.content = first.content.get(OPENER.len()..).unwrap_or_default().to_owned().into();
    }
    spans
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

/// A line that is neither code nor part of a table.
pub fn prose(document: &Document, number: usize, query: &str, width: usize) -> Vec<Line<'static>> {
    let text = displayable(document.line(number));
    let styled = |text: &str, style| with_matches(inline(text, style), query);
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
            wrap_hanging(vec![margin, marker], Span::raw(""), &styled(rest, theme::PLAIN), width)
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

/// A table's lines, and how wide its columns are drawn.
#[derive(Debug, Clone)]
pub struct Table {
    pub lines: Lines,
    widths: Vec<usize>,
}

impl Table {
    /// The table that a line belongs to. Its widest columns give way until it fits.
    pub fn around(document: &Document, number: usize, width: usize) -> Self {
        const ROWS_MEASURED: usize = 200;
        let is_row = |line: &usize| document.kind(*line) == LineKind::Table;
        let first = (1..=number).rev().take_while(is_row).last().unwrap_or(number);
        let lines = Lines::new(first, (number..).take_while(is_row).last().unwrap_or(number));
        let mut widths = Vec::new();
        for line in document.lines(lines).filter(|line| !blocks::is_table_rule(line.text)).take(ROWS_MEASURED) {
            for (column, cell) in blocks::cells(line.text).into_iter().enumerate() {
                widths.resize(widths.len().max(column + 1), 1);
                widths[column] = widths[column].max(width_of(&inline(cell, theme::PLAIN))).max(2);
            }
        }
        let room = width.saturating_sub(3 * widths.len().saturating_sub(1));
        let fits = |cap: &usize| widths.iter().map(|own| own.min(cap)).sum::<usize>() <= room;
        match (NARROWEST_COLUMN..=room).rev().find(fits) {
            Some(cap) => widths.iter_mut().for_each(|own| *own = cap.min(*own)),
            None => widths.clear(),
        }
        Self { lines, widths }
    }

    pub fn row(&self, document: &Document, number: usize, query: &str, width: usize) -> Vec<Line<'static>> {
        let text = document.line(number);
        let style = if number == self.lines.first { theme::BOLD } else { theme::PLAIN };
        let styled = |cell: &str| with_matches(inline(cell, style), query);
        if blocks::is_table_rule(text) {
            let rule = self.widths.iter().map(|&width| "─".repeat(width)).collect::<Vec<_>>().join("─┼─");
            return vec![if rule.is_empty() { super::rule(width) } else { Line::styled(rule, theme::MUTED) }];
        }
        let (cells, bar) = (blocks::cells(text), Span::styled(" │ ", theme::MUTED));
        if cells.len() > self.widths.len() {
            // Too many columns for the pane: the cells run on.
            let cells: Vec<Spans> = cells.into_iter().map(styled).collect();
            return wrap_hanging(vec![Span::styled("▪ ", theme::MUTED)], Span::raw(""), &cells.join(&bar), width);
        }
        let columns: Vec<Vec<Line>> =
            cells.iter().zip(&self.widths).map(|(cell, &width)| wrap(&styled(cell), width)).collect();
        let row = |row: usize| {
            let cell = |(column, width): (usize, &usize)| {
                let spans =
                    columns.get(column).and_then(|it| it.get(row)).map(|line| line.spans.clone()).unwrap_or_default();
                let gap = Span::raw(" ".repeat(width.saturating_sub(width_of(&spans))));
                [spans, vec![gap]].concat()
            };
            Line::from(self.widths.iter().enumerate().map(cell).collect::<Vec<_>>().join(&bar))
        };
        (0..columns.iter().map(Vec::len).max().unwrap_or(1)).map(row).collect()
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
    shown.flat_map(|line| prose(document, line.number, "", width)).take(rows).map(underline).collect()
}
