//! Draws the coverage pane: the grid or the list, and under it the selected cell's two texts.

use std::ops::Range;

use ratatui::{
    buffer::Buffer,
    layout::Rect,
    text::{Line, Span},
};
use unicode_width::UnicodeWidthStr;

use super::CoveragePane;
use crate::{
    engine::Current,
    model::{Coverage, Item, ItemKind, Link, LinkKind, MatrixKind},
    text::{Language, safe},
    tui::{
        panes::{
            artifact::Sheet,
            pane::{Scene, Speech},
        },
        theme,
        widgets::{self, Spans, markdown, said},
    },
};

const WIDEST_LABEL: usize = 10;
/// The columns kept after a row's cells for a remark on it.
const REMARK: usize = 11;
/// The rows that the two texts need to be of use.
const TEXTS: usize = 10;

impl CoveragePane {
    /// The rows that it can fill, borders included.
    pub(super) fn height(&self, is_focused: bool) -> usize {
        self.order.len() + 4 + if is_focused && self.takes_decisions() { TEXTS } else { 0 }
    }

    fn title(&self, language: Language) -> String {
        let Some(coverage) = &self.coverage else { return String::new() };
        let title = coverage.matrix.title.say(language);
        match title.split_once(" × ") {
            Some((rows, columns)) if self.is_turned => format!("{columns} × {rows}"),
            _ if coverage.matrix.kind == MatrixKind::Coverage && !coverage.links.is_empty() => {
                let suspect = Some(coverage.suspect_links()).filter(|&count| count > 0);
                let suspect = suspect.map(|count| format!(", {count} suspect")).unwrap_or_default();
                format!("{title}, {} of {} covered{suspect}", coverage.covered_rows(), coverage.links.len())
            }
            _ => title,
        }
    }

    pub(super) fn paint(&mut self, buffer: &mut Buffer, area: Rect, scene: &Scene) {
        let &Scene { current, speech: Speech { language, .. }, is_focused, .. } = scene;
        let inner = widgets::frame(buffer, area, "4 Coverage", &self.title(language), is_focused);
        let inside = widgets::padded(inner);
        if let Some(why) = self.emptiness(language) {
            return widgets::remark(buffer, inside, &why);
        }
        let (height, header) = (usize::from(inside.height), usize::from(!self.is_list));
        let has_texts = self.takes_decisions();
        let for_texts = if has_texts && is_focused && height >= 7 { (height * 2 / 5 + 1).min(TEXTS + 2) } else { 1 };
        let (grid, detail) =
            widgets::split_rows(inside, (self.order.len() + header).min(height.saturating_sub(for_texts)).max(2));
        self.draw_grid(buffer, grid, is_focused);
        widgets::scroll_mark(buffer, inner, self.top, self.grid.0.height.into(), self.order.len());
        if has_texts {
            self.draw_texts(buffer, detail, current);
            widgets::footnote(buffer, inner, self.legend());
        } else if let Some((row, column)) = self.cell() {
            let tie = match (row.kind, self.link()) {
                (ItemKind::File, Some(_)) => "is in",
                (ItemKind::File, None) => "is not in",
                _ => "×",
            };
            let caption = widgets::caption(&row.label, &format!("{tie} {}", column.name()), detail.width.into());
            widgets::put(buffer, detail, [caption]);
        }
    }

    /// Of the signs that this matrix has.
    fn legend(&self) -> Spans {
        let signs = [
            (LinkKind::Cited, false, "cited"),
            (LinkKind::Confirmed, false, "confirmed"),
            (LinkKind::Suspect, false, "suspect"),
            (LinkKind::Suggested, true, "strong"),
            (LinkKind::Suggested, false, "suggested"),
            (LinkKind::Rejected, false, "rejected"),
        ];
        let links = || self.coverage.iter().flat_map(|coverage| &coverage.links).flatten();
        let used =
            signs.into_iter().filter(|&(kind, strong, _)| links().any(|it| (it.kind, it.strong) == (kind, strong)));
        let entry =
            |(kind, strong, name)| vec![theme::link(kind, strong), Span::styled(format!(" {name}"), theme::MUTED)];
        used.map(entry).collect::<Vec<_>>().join(&Span::raw("  "))
    }

    fn draw_grid(&mut self, buffer: &mut Buffer, area: Rect, is_focused: bool) {
        let position = self.position();
        let Some(coverage) = &self.coverage else { return };
        let (matrix, width) = (&coverage.matrix, usize::from(area.width));
        let has_remarks = (0..matrix.rows.len()).any(|row| remark(coverage, row).is_some());
        let room = width.saturating_sub(if has_remarks && !self.is_list { REMARK } else { 0 });
        let widest = matrix.columns.iter().map(|item| item.label.width()).max().unwrap_or(0);
        // Where not all columns would fit, they go by their numbers alone.
        let is_crowded = (widest + 1) * matrix.columns.len() + width / 3 > room;
        let prefix = if is_crowded { shared_prefix(&matrix.columns) } else { "" };
        let size = (widest - prefix.width()).clamp(2, WIDEST_LABEL) + 1;
        let longest_name = matrix.rows.iter().take(200).map(|item| item.name().width()).max().unwrap_or(0) + 1;
        let for_cells = if self.is_list { width / 2 } else { size * matrix.columns.len() };
        let start = longest_name.min(room.saturating_sub(for_cells).max(width / 3)).min(80);
        let shown = (room.saturating_sub(start) / size).clamp(1, matrix.columns.len());
        let (header, rows) = widgets::split_rows(area, usize::from(!self.is_list));
        widgets::keep_in_view(&mut self.top, position, self.order.len(), rows.height.into());
        widgets::keep_in_view(&mut self.left, self.column, matrix.columns.len(), shown);
        self.grid = (rows, start, size);

        let columns = self.left..self.left + shown;
        let (first, last) = (&matrix.columns[columns.start].label, &matrix.columns[columns.end - 1].label);
        let corner = match shown < matrix.columns.len() {
            true if shown == 1 => format!("1 of {}", matrix.columns.len()),
            true => format!("{first}–{last} of {}", matrix.columns.len()),
            false if is_crowded => format!("{first}–{last}"),
            false => String::new(),
        };
        let corner = safe::fit(&corner, start.saturating_sub(1));
        let corner = Span::styled(" ".repeat(start.saturating_sub(corner.width() + 1)) + &corner + " ", theme::MUTED);
        let labels = columns.clone().flat_map(|column| {
            let style = if column == self.column { theme::KEY } else { theme::BOLD };
            centred(Span::styled(safe::fit(&matrix.columns[column].label[prefix.len()..], size - 1), style), size)
        });
        widgets::put(buffer, header, [std::iter::once(corner).chain(labels).collect::<Line>()]);
        let line = |&row: &usize| {
            let (item, columns_for_name) = (&matrix.rows[row], start.saturating_sub(1));
            let name = if item.kind == ItemKind::File {
                widgets::path_end(&item.name(), columns_for_name)
            } else {
                item.name()
            };
            let style = if row == self.row { theme::KEY } else { theme::PLAIN };
            let name = Span::styled(safe::pad(&name, columns_for_name) + " ", style);
            let cells = match self.is_list {
                true => self.listed_links(coverage, row, is_focused),
                false => self.cells(coverage, row, columns.clone(), is_focused),
            };
            std::iter::once(name).chain(cells).chain(remark(coverage, row)).collect::<Line>()
        };
        widgets::put(buffer, rows, self.order.iter().skip(self.top).map(line));
    }

    fn marked(&self, span: Span<'static>, cell: (usize, usize), is_focused: bool) -> Span<'static> {
        if cell == (self.row, self.column) { span.patch_style(theme::cursor(is_focused)) } else { span }
    }

    fn cells(&self, coverage: &Coverage, row: usize, columns: Range<usize>, is_focused: bool) -> Spans {
        // Weak guesses about a row that has its link are noise, until that row is looked at.
        let is_shown = |link: &&Link| {
            link.kind != LinkKind::Suggested || link.strong || row == self.row || !coverage.is_covered(row)
        };
        let cell = |column| {
            let link = coverage.link(row, column).filter(is_shown);
            let sign = link.map_or(Span::styled("·", theme::MUTED), |it| theme::link(it.kind, it.strong));
            centred(sign, self.grid.2).map(|span| self.marked(span, (row, column), is_focused))
        };
        columns.flat_map(cell).collect()
    }

    fn listed_links(&self, coverage: &Coverage, row: usize, is_focused: bool) -> Spans {
        let links = &coverage.links[row];
        let selected = links.iter().position(|it| row == self.row && it.column == self.column).unwrap_or(0);
        let entry = |link: &Link| {
            let label = said(&coverage.matrix.columns[link.column].label, theme::PLAIN);
            let spans = [theme::link(link.kind, link.strong), label];
            spans.map(|span| self.marked(span, (row, link.column), is_focused)).into_iter().chain([" ".into()])
        };
        links.iter().skip(selected.saturating_sub(3)).take(20).flat_map(entry).collect()
    }

    fn draw_texts(&self, buffer: &mut Buffer, area: Rect, current: &Current) {
        let Some((row, column)) = self.cell() else { return };
        let why = match self.link().map(|link| (link.kind, link)) {
            Some((LinkKind::Suggested, link)) => format!("suggested by: {}", link.words.join(", ")),
            Some((LinkKind::Suspect, _)) => "suspect: confirmed, but one end has changed since".into(),
            Some((LinkKind::Cited, Link { cited_at: Some(place), .. })) => format!("cited on line {}", place.line()),
            Some((kind, _)) => kind.name().into(),
            None => "no link".into(),
        };
        let width = usize::from(area.width);
        let (first, texts) = widgets::split_rows(area, 1);
        widgets::put(buffer, first, [widgets::caption(&format!("{} × {}", row.label, column.label), &why, width)]);
        let (left, right) = widgets::split_columns(texts, width / 2);
        for (item, side) in [(row, left), (column, right)].into_iter().filter(|_| texts.height > 1) {
            let Some(sheet) = Sheet::at(&current.context, &item.place) else { continue };
            let (lines, words) = (sheet.shown_lines(item.place.lines), self.link().map_or(&[][..], |link| &link.words));
            let width = usize::from(side.width).saturating_sub(2);
            widgets::put(buffer, side, markdown::excerpt(&sheet.shown, lines, words, width, side.height.into()));
        }
    }
}

fn remark(coverage: &Coverage, row: usize) -> Option<Span<'static>> {
    let is_file = coverage.matrix.rows[row].kind == ItemKind::File;
    let has_strong_guess = coverage.links[row].iter().any(|link| link.kind == LinkKind::Suggested && link.strong);
    match (coverage.matrix.kind, coverage.links[row].len()) {
        (MatrixKind::Coverage, _) if coverage.is_covered(row) => None,
        (MatrixKind::Coverage, _) if has_strong_guess => Some(Span::styled(" to confirm", theme::DOUBT)),
        (MatrixKind::Coverage, _) => Some(Span::styled(" no link", theme::BAD)),
        (MatrixKind::Facts, 0) if is_file => Some(Span::styled(" in no task", theme::DOUBT)),
        (MatrixKind::Facts, count @ 2..) if is_file => Some(Span::styled(format!(" shared ×{count}"), theme::MUTED)),
        _ => None,
    }
}

fn centred(span: Span<'static>, size: usize) -> [Span<'static>; 3] {
    let gap = size.saturating_sub(span.width());
    [Span::raw(" ".repeat(gap.div_ceil(2))), span, Span::raw(" ".repeat(gap / 2))]
}

/// What every label has before its number: `TASK-` of `TASK-001`.
fn shared_prefix(items: &[Item]) -> &str {
    fn prefix(item: &Item) -> Option<&str> {
        item.label.find(|c: char| c.is_ascii_digit()).map(|at| &item.label[..at])
    }
    items.first().and_then(prefix).filter(|&first| items.iter().all(|it| prefix(it) == Some(first))).unwrap_or("")
}
