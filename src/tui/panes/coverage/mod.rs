//! A coverage matrix, as a grid or as a list with its gaps first, and the selected cell's two texts.

use ratatui::{
    buffer::Buffer,
    layout::Rect,
    text::{Line, Span},
};
use unicode_width::UnicodeWidthStr;

use super::{artifact::Sheet, item_at};
use crate::{
    formats::Assessment,
    text::{Language, Place, safe},
    trace::{Coverage, Item, Link, LinkKind, Matrix, MatrixKind},
    tui::{
        action::Motion,
        theme,
        widgets::{self, Spans, markdown, said},
    },
};

/// With more columns than this, a matrix starts as a list.
const WIDE: usize = 30;
const WIDEST_LABEL: usize = 10;

#[derive(Default)]
pub struct CoveragePane {
    matrices: Vec<Matrix>,
    view: usize,
    /// Of the matrix in view.
    suggestions: Vec<Vec<Link>>,
    coverage: Option<Coverage>,
    /// The rows as they are listed.
    order: Vec<usize>,
    row: usize,
    column: usize,
    is_list: bool,
    top: usize,
    left: usize,
    /// Where the rows were drawn, where their cells start, and how wide one is.
    grid: (Rect, usize, usize),
}

impl CoveragePane {
    /// Keeps the view and the selection where they still exist.
    pub fn load(&mut self, unit: &Assessment) {
        let keys = self.cell().map(|(row, column)| (row.key.clone(), column.key.clone()));
        self.matrices =
            unit.context.topic.format.matrices(&unit.context).into_iter().map(with_long_names_in_rows).collect();
        let first_with_cells = self.matrices.iter().position(|it| !it.rows.is_empty() && !it.columns.is_empty());
        self.show(unit, if keys.is_some() { self.view } else { first_with_cells.unwrap_or(0) });
        if let Some(((row, column), matrix)) = keys.zip(self.matrices.get(self.view)) {
            self.row = matrix.rows.iter().position(|it| it.key == row).unwrap_or(0);
            self.column = matrix.columns.iter().position(|it| it.key == column).unwrap_or(0);
        }
    }

    fn show(&mut self, unit: &Assessment, view: usize) {
        self.view = view % self.matrices.len().max(1);
        let matrix = self.matrices.get(self.view);
        self.suggestions =
            matrix.map(|it| Coverage::suggest(it, &|place| unit.context.text(place))).unwrap_or_default();
        self.is_list = matrix.is_some_and(|matrix| matrix.columns.len() > WIDE);
        self.relink(unit);
        self.sort();
        self.select_row(self.order.first().copied().unwrap_or(0));
    }

    /// After a decision on a link. The rows keep their order, so that the cursor does not jump.
    pub fn relink(&mut self, unit: &Assessment) {
        let matrix = self.matrices.get(self.view).cloned();
        self.coverage = matrix.map(|matrix| unit.context.coverage(matrix).with_suggestions(&self.suggestions));
    }

    fn sort(&mut self) {
        self.order = (0..self.coverage.as_ref().map_or(0, |it| it.links.len())).collect();
        if let Some(coverage) = self.coverage.as_ref().filter(|_| self.is_list) {
            self.order.sort_by_key(|&row| coverage.is_covered(row));
        }
    }

    /// False if there is no other.
    pub fn next_view(&mut self, unit: &Assessment) -> bool {
        (self.matrices.len() > 1).then(|| self.show(unit, self.view + 1)).is_some()
    }

    pub fn toggle_list(&mut self) {
        self.is_list ^= true;
        self.sort();
    }

    pub fn coverage(&self) -> Option<&Coverage> {
        self.coverage.as_ref()
    }

    pub fn cell(&self) -> Option<(&Item, &Item)> {
        let matrix = &self.coverage.as_ref()?.matrix;
        matrix.rows.get(self.row).zip(matrix.columns.get(self.column))
    }

    /// The row that the selected cell links to, if its column stands at `place`.
    pub fn linked_to(&self, place: &Place) -> Option<&Place> {
        let (row, column) = self.cell()?;
        column.place.holds(place).then_some(&row.place)
    }

    pub fn row_is_covered(&self) -> bool {
        self.cell().is_some() && self.coverage.as_ref().is_some_and(|coverage| coverage.is_covered(self.row))
    }

    fn links(&self) -> &[Link] {
        self.coverage.as_ref().and_then(|coverage| coverage.links.get(self.row)).map_or(&[], Vec::as_slice)
    }

    /// With its likeliest cell, so that one key confirms that.
    fn select_row(&mut self, row: usize) {
        self.row = row;
        let last_column = self.coverage.as_ref().map_or(0, |it| it.matrix.columns.len().saturating_sub(1));
        self.column = self.links().first().map_or(self.column.min(last_column), |link| link.column);
    }

    /// After a decision: on to this row's next suggestion if it is still uncovered, or else to the next gap.
    pub fn advance(&mut self) {
        let Some(coverage) = &self.coverage else { return };
        let from_here = self.order.iter().copied().skip_while(|&row| row != self.row);
        let waits = |&row: &usize| {
            let has = |kind| coverage.links[row].iter().any(|link| link.kind == kind);
            has(LinkKind::Suspect) || !coverage.is_covered(row) && (row != self.row || has(LinkKind::Suggested))
        };
        if let Some(row) = from_here.into_iter().find(waits) {
            self.select_row(row);
        }
    }

    pub fn follow(&mut self, place: &Place) {
        let Some(coverage) = &self.coverage else { return };
        if let Some(row) = item_at(&coverage.matrix.rows, place)
            .filter(|&row| coverage.matrix.rows[row].kind != crate::trace::ItemKind::File)
        {
            self.select_row(row);
        } else if let Some(column) = item_at(&coverage.matrix.columns, place) {
            let linked = self.order.iter().filter_map(|&row| Some((coverage.link(row, column)?.kind, row)));
            self.row = linked.min_by_key(|&(kind, row)| (kind, row != self.row)).map_or(self.row, |(_, row)| row);
            self.column = column;
        }
    }

    pub fn go(&mut self, motion: Motion) {
        let columns = self.coverage.as_ref().map_or(0, |coverage| coverage.matrix.columns.len());
        let sideways = if motion == Motion::Left { Motion::Up } else { Motion::Down };
        let linked = self.links().iter().position(|link| link.column == self.column);
        match (motion, linked) {
            (Motion::Left | Motion::Right, Some(at)) if self.is_list => {
                self.column = self.links()[sideways.in_list(at, self.links().len(), 1)].column;
            }
            (Motion::Left | Motion::Right, _) => self.column = sideways.in_list(self.column, columns, 1),
            _ => {
                let at = motion.in_list(self.position(), self.order.len(), self.grid.0.height.into());
                self.select_row(self.order.get(at).copied().unwrap_or(0));
            }
        }
    }

    fn position(&self) -> usize {
        self.order.iter().position(|&row| row == self.row).unwrap_or(0)
    }

    pub fn click(&mut self, x: u16, y: u16) {
        let (area, start, size) = self.grid;
        let row = area.contains((x, y).into()).then(|| self.order.get(self.top + usize::from(y - area.y))).flatten();
        let Some(&row) = row else { return };
        self.select_row(row);
        let column = usize::from(x - area.x).checked_sub(start).map(|at| self.left + at / size.max(1));
        let columns = self.coverage.as_ref().map_or(0, |coverage| coverage.matrix.columns.len());
        self.column = column.filter(|&column| column < columns && !self.is_list).unwrap_or(self.column);
    }

    /// Why there is nothing to draw.
    pub fn emptiness(&self, language: Language) -> Option<String> {
        let Some(matrix) = self.matrices.get(self.view) else { return Some("This stage has no matrix.".into()) };
        let title = matrix.title.say(language);
        let (rows, columns) = title.split_once(" × ").unwrap_or(("rows", "columns"));
        match (matrix.rows.is_empty(), matrix.columns.is_empty()) {
            (false, false) => None,
            _ if matrix.kind == MatrixKind::Facts => Some(format!("Nothing ties {rows} to {columns} here.")),
            (true, _) => Some(format!("There are no {rows} to hold against {columns}.")),
            (_, true) => Some(format!("There are no {columns} to hold against {rows}.")),
        }
    }

    pub fn draw(&mut self, buffer: &mut Buffer, area: Rect, unit: &Assessment, language: Language, is_focused: bool) {
        let mut title = self.matrices.get(self.view).map(|matrix| matrix.title.say(language)).unwrap_or_default();
        if let Some(coverage) =
            self.coverage.as_ref().filter(|it| it.matrix.kind == MatrixKind::Coverage && !it.links.is_empty())
        {
            title += &format!(", {} of {} covered", coverage.covered_rows(), coverage.links.len());
        }
        let inner = widgets::frame(buffer, area, "4 Coverage", &title, is_focused);
        let inside = widgets::padded(inner);
        if let Some(why) = self.emptiness(language) {
            return widgets::put(
                buffer,
                inside,
                widgets::wrap(&[Span::styled(why, theme::MUTED)], inside.width.into()),
            );
        }
        let (height, header) = (usize::from(inside.height), usize::from(!self.is_list));
        let has_texts = self.coverage.as_ref().is_some_and(|it| it.matrix.kind != MatrixKind::Facts);
        let for_texts = if has_texts && is_focused && height >= 7 { height * 2 / 5 + 1 } else { 1 };
        let (grid, detail) =
            widgets::split_rows(inside, (self.order.len() + header).min(height.saturating_sub(for_texts)).max(2));
        self.draw_grid(buffer, grid, is_focused);
        widgets::scroll_mark(buffer, inner, self.top, self.grid.0.height.into(), self.order.len());
        if has_texts {
            self.draw_texts(buffer, detail, unit);
            let kinds = [
                (LinkKind::Cited, false),
                (LinkKind::Confirmed, false),
                (LinkKind::Suggested, true),
                (LinkKind::Suggested, false),
            ];
            let names = [" cited  ", " confirmed  ", " strong  ", " suggested"];
            let legend = kinds
                .into_iter()
                .zip(names)
                .flat_map(|((kind, strong), name)| [theme::link(kind, strong), Span::styled(name, theme::MUTED)]);
            widgets::footnote(buffer, inner, legend.collect());
        } else if let Some((row, column)) = self.cell() {
            let last = widgets::row_of(detail, usize::from(detail.height).saturating_sub(1));
            widgets::put(
                buffer,
                last,
                [widgets::ending_with(
                    Vec::new(),
                    &format!("{} × {}", row.name(), column.name()),
                    theme::MUTED,
                    last.width.into(),
                )],
            );
        }
    }

    fn draw_grid(&mut self, buffer: &mut Buffer, area: Rect, is_focused: bool) {
        let position = self.position();
        let Some(coverage) = &self.coverage else { return };
        let (matrix, width) = (&coverage.matrix, usize::from(area.width));
        let size = matrix.columns.iter().map(|item| item.label.width()).max().unwrap_or(0).clamp(2, WIDEST_LABEL) + 1;
        let longest_name = matrix.rows.iter().take(200).map(|item| item.name().width()).max().unwrap_or(0) + 1;
        let for_cells = if self.is_list { width / 2 } else { size * matrix.columns.len() + 11 };
        let start = longest_name.min(width.saturating_sub(for_cells).max(width / 3)).min(64);
        let shown = (width.saturating_sub(start) / size).clamp(1, matrix.columns.len());
        let (header, rows) = widgets::split_rows(area, usize::from(!self.is_list));
        widgets::keep_in_view(&mut self.top, position, self.order.len(), rows.height.into());
        widgets::keep_in_view(&mut self.left, self.column, matrix.columns.len(), shown);
        self.grid = (rows, start, size);
        let columns = self.left..self.left + shown;
        let centred = |span: Span<'static>| {
            let gap = size.saturating_sub(span.width());
            [Span::raw(" ".repeat(gap.div_ceil(2))), span, Span::raw(" ".repeat(gap / 2))]
        };
        let cursor = theme::cursor(is_focused);
        let more = if shown < matrix.columns.len() {
            format!("{}–{} of {}", columns.start + 1, columns.end, matrix.columns.len())
        } else {
            String::new()
        };
        let labels = columns.clone().flat_map(|column| {
            let style = if column == self.column { theme::KEY } else { theme::BOLD };
            centred(Span::styled(safe::fit(&matrix.columns[column].label, size - 1), style))
        });
        widgets::put(
            buffer,
            header,
            [std::iter::once(Span::styled(safe::pad(&more, start), theme::MUTED)).chain(labels).collect::<Line>()],
        );
        let line = |&row: &usize| {
            let is_gap = matrix.kind == MatrixKind::Coverage && !coverage.is_covered(row);
            let name = safe::pad(&matrix.rows[row].name(), start.saturating_sub(1)) + " ";
            let mut spans = vec![Span::styled(name, if row == self.row { theme::KEY } else { theme::PLAIN })];
            let marked = |span: Span<'static>, column| {
                if (row, column) == (self.row, self.column) { span.patch_style(cursor) } else { span }
            };
            if self.is_list {
                let first =
                    coverage.links[row].iter().position(|it| row == self.row && it.column == self.column).unwrap_or(0);
                for link in coverage.links[row].iter().skip(first.saturating_sub(3)).take(20) {
                    let label = said(&matrix.columns[link.column].label, theme::PLAIN);
                    spans.extend([theme::link(link.kind, link.strong), label].map(|span| marked(span, link.column)));
                    spans.push(Span::raw(" "));
                }
            } else {
                // Weak guesses about a row that has its link are noise, until that row is looked at.
                let is_shown = |link: &&Link| {
                    link.kind != LinkKind::Suggested || link.strong || row == self.row || !coverage.is_covered(row)
                };
                let sign = |column| {
                    coverage
                        .link(row, column)
                        .filter(is_shown)
                        .map_or(Span::styled("·", theme::MUTED), |it| theme::link(it.kind, it.strong))
                };
                spans.extend(columns.clone().flat_map(|column| centred(sign(column)).map(|span| marked(span, column))));
            }
            let overlap =
                Some(coverage.links[row].len()).filter(|&count| count > 1 && matrix.kind == MatrixKind::Facts);
            spans.extend(overlap.map(|count| Span::styled(format!(" shared ×{count}"), theme::MUTED)));
            spans.extend(is_gap.then(|| Span::styled(" no link", theme::BAD)));
            Line::from(spans)
        };
        widgets::put(buffer, rows, self.order.iter().skip(self.top).take(rows.height.into()).map(line));
    }

    fn draw_texts(&self, buffer: &mut Buffer, area: Rect, unit: &Assessment) {
        let Some((row, column)) = self.cell() else { return };
        let link = self.links().iter().find(|link| link.column == self.column);
        let why = match link.map(|link| (link.kind, link)) {
            Some((LinkKind::Suggested, link)) => format!("suggested by: {}", link.words.join(", ")),
            Some((LinkKind::Suspect, _)) => "suspect: confirmed, but one end has changed since".into(),
            Some((LinkKind::Cited, Link { cited_at: Some(place), .. })) => format!("cited on line {}", place.line()),
            Some((kind, _)) => kind.name().into(),
            None => "no link".into(),
        };
        let width = usize::from(area.width);
        let lead: Spans = vec![
            Span::styled("── ", theme::MUTED),
            said(&format!("{} × {}", row.label, column.label), theme::BOLD),
            " ".into(),
        ];
        let mut caption = widgets::ending_with(lead, &why, theme::PLAIN, width);
        caption.push_span(Span::styled(format!(" {}", "─".repeat(width)), theme::MUTED));
        let (first, texts) = widgets::split_rows(area, 1);
        widgets::put(buffer, first, [caption]);
        let (left, right) = widgets::split_columns(texts, width / 2);
        for (item, side) in [(row, left), (column, right)] {
            let Some(sheet) = Sheet::at(&unit.context, &item.place).filter(|_| side.height > 0) else { continue };
            let (lines, words) = (sheet.shown_lines(item.place.lines), link.map_or(&[][..], |link| &link.words));
            let excerpt = markdown::excerpt(
                &sheet.shown,
                lines,
                words,
                usize::from(side.width).saturating_sub(2),
                side.height.into(),
            );
            widgets::put(buffer, side, excerpt);
        }
    }
}

/// File names do not fit over columns, so a matrix of plain facts is turned to have them in its rows.
fn with_long_names_in_rows(mut matrix: Matrix) -> Matrix {
    let widest = |items: &[Item]| items.iter().map(|item| item.label.width()).max();
    if matrix.kind == MatrixKind::Facts && widest(&matrix.columns) > widest(&matrix.rows).max(Some(5)) {
        std::mem::swap(&mut matrix.rows, &mut matrix.columns);
        matrix.citations.iter_mut().for_each(|it| std::mem::swap(&mut it.row, &mut it.column));
    }
    matrix
}
