//! Draws a viewer: the gutter, and each line by its kind.

use std::collections::BTreeMap;

use foldhash::HashMap;
use ratatui::{
    buffer::Buffer,
    layout::Rect,
    text::{Line, Span},
};

use super::Viewer;
use crate::{
    engine::Current,
    review::Severity,
    text::{FilePath, LineKind, Lines},
    tui::{
        panes::pane::Scene,
        theme,
        widgets::{self, highlight::Highlighted, markdown, table::Table, wrap_code},
    },
};

/// The gravest open finding on each line of the file.
type Marks = BTreeMap<usize, Severity>;

/// Lines kept in view around the cursor.
const MARGIN: usize = 2;
const LOW_PANE: usize = 16;
/// How many styled lines of prose are remembered.
const LINES_KEPT: usize = 2_000;

impl Viewer {
    /// `why` says why the file is shown, if that needs saying.
    pub fn draw_as(&mut self, name: &'static str, why: &str, buffer: &mut Buffer, area: Rect, scene: &Scene) {
        let room = usize::from(area.width).saturating_sub(name.len());
        let (name, title) =
            self.caption.clone().unwrap_or_else(|| (name, title_of(scene.current, self.path(), why, room)));
        if self.path_marks.renew(&scene.current.context) {
            (self.tables, self.prose) = Default::default();
        }
        let inner = widgets::frame(buffer, area, name, &title, scene.is_focused);
        self.draw_text(buffer, inner, &marks_in(scene.current, self.path()), scene.query, scene.is_focused);
    }

    fn draw_text(&mut self, buffer: &mut Buffer, inner: Rect, marks: &Marks, query: &str, is_focused: bool) {
        if self.bounds.count() == 0 {
            return widgets::put(buffer, inner, [Line::styled(" This file has no text.", theme::MUTED)]);
        }
        let (digits, height) = (self.digits(), usize::from(inner.height));
        self.lay_out(inner.width, query);
        self.scroll_to_cursor(height);
        let (mut rows, mut next) = (Vec::new(), Some(self.top));
        self.drawn.clear();
        while let Some(line) = next.filter(|_| rows.len() < height) {
            let skipped = if line == self.cursor { self.rows_skipped } else { 0 };
            for (row, text) in self.rows(line).into_iter().enumerate().skip(skipped).take(height + 1) {
                let gutter = self.gutter(line, row == skipped, digits, marks, is_focused);
                rows.push(Line::from(
                    [gutter, text.spans.into_iter().map(|it| it.patch_style(text.style)).collect()].concat(),
                ));
                self.drawn.push(line);
            }
            next = self.below(line);
        }
        self.is_last_line_cut = self.drawn.len() > height;
        self.drawn.truncate(height);
        widgets::put(buffer, inner, rows);
        let last_shown = next.map_or(self.bounds.last, |next| next - 1);
        let (top, shown) = (self.top - self.bounds.first, (last_shown + 1).saturating_sub(self.top));
        widgets::scroll_mark(buffer, inner, top, shown, self.bounds.count());
    }

    fn digits(&self) -> usize {
        self.sheet.file.line_count().to_string().len().max(2)
    }

    /// `columns` are those inside the frame.
    fn lay_out(&mut self, columns: u16, query: &str) {
        let width = usize::from(columns).saturating_sub(self.digits() + 4).max(4);
        if (self.laid_out_for.0, &*self.laid_out_for.1) != (width, query) || self.prose.len() > LINES_KEPT {
            (self.laid_out_for, self.tables, self.prose) = ((width, query.to_owned()), Vec::new(), HashMap::default());
        }
    }

    /// The rows that it can fill in an area, borders included. It counts no further than the area's height.
    pub fn rows_in(&mut self, area: Rect, query: &str) -> usize {
        self.lay_out(area.width.saturating_sub(2), query);
        let (mut rows, mut next) = (2, Some(self.bounds.first).filter(|_| self.bounds.count() > 0));
        while let Some(line) = next.filter(|_| rows < area.height.into()) {
            rows += self.rows(line).len();
            next = self.below(line).filter(|_| self.has_text_below(line));
        }
        rows
    }

    fn scroll_to_cursor(&mut self, height: usize) {
        self.top = self.visible(self.top.clamp(self.bounds.first, self.bounds.last));
        self.rows_overflowing = self.rows(self.cursor).len().saturating_sub(height);
        self.rows_skipped = self.rows_skipped.min(self.rows_overflowing);
        let has_jumped = std::mem::take(&mut self.has_jumped);
        self.is_at_top = if has_jumped { height < LOW_PANE } else { self.is_at_top && self.top == self.cursor };
        // After a jump, more of what follows the cursor has to show, and a low pane has no rows for what precedes it.
        let margin = if height > 8 && !self.is_at_top { MARGIN } else { 0 };
        let lookahead = if has_jumped { height * 2 / 3 } else { margin };
        let ahead = std::iter::successors(Some(self.cursor), |&line| self.below(line)).take(lookahead + 1).last();
        let behind = std::iter::successors(Some(self.cursor), |&line| self.above(line)).take(margin + 1).last();
        let (ahead, behind) = (ahead.unwrap_or(self.cursor), behind.unwrap_or(self.cursor));
        let needed = self.top_to_show(ahead, height);
        if self.top > behind || self.top < needed {
            self.top = if self.top > behind || lookahead > margin { behind } else { needed.min(self.cursor) };
        }
        self.top = self.top.max(self.top_to_show(self.cursor, height));
        // No empty rows below the end while there is text above the top.
        if self.bounds.last - self.top < height {
            self.top = self.top.min(self.top_to_show(self.visible(self.bounds.last), height));
        }
    }

    /// The earliest top from which a line still shows whole.
    fn top_to_show(&mut self, line: usize, height: usize) -> usize {
        let (mut top, mut used) = (line, self.rows(line).len());
        while let Some(above) = self.above(top) {
            used += self.rows(above).len();
            if used > height {
                break;
            }
            top = above;
        }
        top
    }

    fn gutter(
        &self,
        line: usize,
        is_first_row: bool,
        digits: usize,
        marks: &Marks,
        is_focused: bool,
    ) -> widgets::Spans {
        let covered = self.fold_at(line).map_or(Lines::one(line), |fence| fence.lines);
        let (origin, covered) = (self.sheet.origin(line), self.sheet.place(covered).lines);
        let is_numbered = is_first_row && (line == self.bounds.first || self.sheet.origin(line - 1) != origin);
        let mark =
            marks.range(covered.first..=covered.last).map(|(_, severity)| *severity).min().filter(|_| is_numbered);
        let number = if is_numbered { format!("{origin:>digits$}") } else { " ".repeat(digits) };
        let number_style = match (line == self.cursor && is_first_row, is_focused) {
            (true, true) => theme::CURSOR,
            (true, false) => theme::KEY,
            _ => theme::MUTED,
        };
        let selected = self.anchor.map(|anchor| Lines::new(anchor.min(self.cursor), anchor.max(self.cursor)));
        let bar = match () {
            () if selected.is_some_and(|lines| lines.contains(line)) => Span::styled("█ ", theme::QUESTION),
            () if line == self.cursor => Span::styled("▌ ", theme::ACCENT),
            () if self.spotlight.is_some_and(|lines| lines.contains(line)) => Span::styled("▏ ", theme::ACCENT),
            () => Span::raw("  "),
        };
        vec![mark.map_or(Span::raw(" "), theme::severity_sign), Span::styled(number, number_style), bar]
    }

    fn rows(&mut self, line: usize) -> Vec<Line<'static>> {
        let (width, query) = (self.laid_out_for.0, &self.laid_out_for.1.clone());
        let document = self.sheet.shown.clone();
        if let Some(fence) = self.fold_at(line) {
            let language = if fence.language.is_empty() { "code" } else { &fence.language };
            let lead = vec![
                Span::styled("▸ ", theme::ACCENT),
                widgets::said(&format!("{language}, {}", widgets::count(fence.code.count(), "line")), theme::ACCENT),
            ];
            let start = document.line(fence.code.first);
            return vec![widgets::ending_with([lead, vec![Span::raw("  ")]].concat(), start, theme::MUTED, width)];
        }
        let mark = &|word: &str, line| self.path_marks.after(word, line, &self.sheet);
        match document.kind(line) {
            LineKind::Blank => vec![Line::default()],
            LineKind::Code => self.code_rows(line, query, width),
            LineKind::FenceMarker => match self.fence_at(line).filter(|fence| fence.lines.first == line) {
                Some(fence) => vec![widgets::ending_with(
                    vec![Span::styled("╭ ", theme::MUTED)],
                    &fence.language,
                    theme::MUTED,
                    width,
                )],
                None => vec![Line::styled("╰", theme::MUTED)],
            },
            LineKind::Table => {
                let known = self.tables.iter().position(|table| table.lines.contains(line)).unwrap_or_else(|| {
                    self.tables.push(Table::around(&document, line, mark, width));
                    self.tables.len() - 1
                });
                self.tables[known].row(&document, line, query, mark, width)
            }
            _ => {
                if !self.prose.contains_key(&line) {
                    self.prose.extend(markdown::paragraph(&document, line, query, mark, width));
                }
                self.prose.get(&line).cloned().unwrap_or_default()
            }
        }
    }

    fn code_rows(&mut self, line: usize, query: &str, width: usize) -> Vec<Line<'static>> {
        let document = self.sheet.shown.clone();
        let (code, language, bar) = match self.fence_at(line) {
            Some(fence) => (fence.code, fence.language.clone(), "│ "),
            None => (document.body(), document.path.name().rsplit('.').next().unwrap_or_default().to_owned(), ""),
        };
        let lines = document.lines(code).map(|line| markdown::displayable(line.text));
        let highlighted = self.code.entry(code.first).or_insert_with(|| Highlighted::start(&language, lines));
        let spans = highlighted
            .line(line - code.first)
            .unwrap_or_else(|| vec![markdown::displayable(document.line(line)).into()]);
        let hang = Span::styled(if bar.is_empty() { "" } else { "┆ " }, theme::MUTED);
        wrap_code(vec![Span::styled(bar, theme::MUTED)], hang, &markdown::with_matches(spans, query), width)
    }
}

/// Why the file is shown, its stage if that is not the unit's own, and its name, with its folder where there is room.
fn title_of(current: &Current, path: &FilePath, why: &str, width: usize) -> String {
    let stage =
        current.context.upstream().iter().find(|(_, file)| file.path == *path).map(|(stage, _)| stage.to_string());
    let lead = match (why, stage) {
        ("", None) => String::new(),
        ("", Some(stage)) => format!("{stage}: "),
        (why, None) => format!("{why}: "),
        (why, Some(stage)) => format!("{why}, {stage}: "),
    };
    let (room, long) = (
        width.saturating_sub(lead.len() + widgets::TITLE_TRIM),
        FilePath::from(path.folder().name()).join(path.name()),
    );
    lead + &widgets::path_end(if long.chars().count() <= room { &long } else { path.name() }, room)
}

fn marks_in(current: &Current, path: &FilePath) -> Marks {
    let mut marks = Marks::new();
    for finding in current.review.findings.iter().filter(|finding| finding.is_open()) {
        if let Some(place) = finding.place.as_ref().filter(|place| place.path == *path) {
            marks
                .entry(place.line())
                .and_modify(|gravest| *gravest = finding.severity.min(*gravest))
                .or_insert(finding.severity);
        }
    }
    marks
}
