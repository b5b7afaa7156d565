//! A Markdown table, a row at a time: in aligned columns, or as records where those would be too narrow to read.

use ratatui::text::{Line, Span};

use super::{
    Spans,
    markdown::{PathMark, inline, inline_marked, with_matches},
    width_of, wrap, wrap_hanging,
};
use crate::{
    text::{Document, LineKind, Lines, blocks},
    tui::theme,
};

/// A column is not squeezed to less than this.
const NARROWEST_COLUMN: usize = 13;

/// A table's lines, and how wide its columns are drawn.
#[derive(Debug, Clone)]
pub struct Table {
    pub lines: Lines,
    widths: Vec<usize>,
}

impl Table {
    /// The table that a line belongs to. Its widest columns give way until it fits.
    pub fn around(document: &Document, number: usize, mark: PathMark, width: usize) -> Self {
        const ROWS_MEASURED: usize = 200;
        let is_row = |line: &usize| document.kind(*line) == LineKind::Table;
        let first = (1..=number).rev().take_while(is_row).last().unwrap_or(number);
        let lines = Lines::new(first, (number..).take_while(is_row).last().unwrap_or(number));
        let mut widths = Vec::new();
        for line in document.lines(lines).filter(|line| !blocks::is_table_rule(line.text)).take(ROWS_MEASURED) {
            for (column, cell) in blocks::cells(line.text).into_iter().enumerate() {
                widths.resize(widths.len().max(column + 1), 1);
                widths[column] =
                    widths[column].max(width_of(&inline_marked(cell, theme::PLAIN, mark, line.number))).max(2);
            }
        }
        let room = width.saturating_sub(3 * widths.len().saturating_sub(1));
        let fits = |cap: &usize| widths.iter().map(|own| own.min(cap)).sum::<usize>() <= room;
        match (NARROWEST_COLUMN..=room.max(NARROWEST_COLUMN)).rev().find(fits) {
            Some(cap) => widths.iter_mut().for_each(|own| *own = cap.min(*own)),
            None => widths.clear(),
        }
        Self { lines, widths }
    }

    pub fn row(
        &self,
        document: &Document,
        number: usize,
        query: &str,
        mark: PathMark,
        width: usize,
    ) -> Vec<Line<'static>> {
        let text = document.line(number);
        let style = if number == self.lines.first { theme::BOLD } else { theme::PLAIN };
        let styled = |cell: &str| with_matches(inline_marked(&cell.replace("\\|", "|"), style, mark, number), query);
        if blocks::is_table_rule(text) {
            let rule = self.widths.iter().map(|&width| "─".repeat(width)).collect::<Vec<_>>().join("─┼─");
            return vec![if rule.is_empty() { super::rule(width) } else { Line::styled(rule, theme::MUTED) }];
        }
        let (cells, bar) = (blocks::cells(text), Span::styled(" │ ", theme::MUTED));
        let bullet = || vec![Span::styled("▪ ", theme::ACCENT)];
        if cells.len() > self.widths.len() && number == self.lines.first {
            let cells: Vec<Spans> = cells.into_iter().map(styled).collect();
            return wrap_hanging(bullet(), Span::raw(""), &cells.join(&bar), width);
        }
        if cells.len() > self.widths.len() {
            let headings = blocks::cells(document.line(self.lines.first));
            let field = |(column, cell): (usize, &str)| {
                let heading = headings.get(column).filter(|heading| column > 0 && !heading.is_empty());
                let heading = heading.map(|heading| inline(&format!("{heading}:"), theme::MUTED));
                let text: Vec<Spans> = heading.into_iter().chain([styled(cell)]).collect();
                let lead = if column == 0 { bullet() } else { vec!["  ".into()] };
                wrap_hanging(lead, Span::raw(""), &text.join(&Span::raw(" ")), width)
            };
            return cells
                .into_iter()
                .enumerate()
                .filter(|(at, it)| *at == 0 || !it.is_empty())
                .flat_map(field)
                .collect();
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tui::widgets::markdown::UNMARKED;

    fn row(number: usize, width: usize) -> Vec<String> {
        let text = "| Id | Limit |\n|---|---|\n| R1 | a hundred calls a minute |\n";
        let document = Document::new("a.md".into(), text.into());
        let rows = Table::around(&document, number, UNMARKED, width).row(&document, number, "", UNMARKED, width);
        rows.iter().map(|row| row.to_string().trim_end().to_owned()).collect()
    }

    #[test]
    fn the_widest_column_gives_way() {
        assert_eq!(row(3, 20), ["R1 │ a hundred calls", "   │ a minute"]);
    }

    #[test]
    fn in_too_narrow_a_pane_each_cell_goes_under_its_heading() {
        assert_eq!(row(3, 17), ["▪ R1", "  Limit: a", "  hundred calls a", "  minute"]);
    }
}
