//! What panes and overlays are drawn with.

pub mod diff;
pub mod highlight;
pub mod listing;
pub mod markdown;
pub mod pager;
pub mod table;
mod wrap;

use ratatui::{
    buffer::Buffer,
    layout::Rect,
    style::Style,
    text::{Line, Span},
    widgets::{Block, BorderType, Widget},
};
use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;
pub use wrap::{Spans, wrap, wrap_code, wrap_hanging};

use super::theme;
use crate::text::safe;

/// Someone's text on one line, made safe to show.
pub fn said(text: &str, style: Style) -> Span<'static> {
    // A space at either end sets it off from the span beside it.
    let space = |is_there: bool| if is_there { " " } else { "" };
    let line = safe::one_line(&text[..text.floor_char_boundary(4_000)]);
    Span::styled([space(text.starts_with(' ')), &line, space(text.ends_with(' '))].concat(), style)
}

/// As much of a path's end as fits, since that is what tells it from others.
pub fn path_end(path: &str, columns: usize) -> String {
    let path = safe::one_line(path);
    if path.width() <= columns {
        return path;
    }
    let mut used = 0;
    let fits = |(_, grapheme): &(usize, &str)| {
        used += grapheme.width();
        used < columns
    };
    let start = path.grapheme_indices(true).rev().take_while(fits).last().map_or(path.len(), |(at, _)| at);
    safe::fit(&format!("…{}", &path[start..]), columns)
}

pub fn width_of(spans: &[Span]) -> usize {
    spans.iter().map(Span::width).sum()
}

/// A row that ends with as much of `text` as fits.
pub fn ending_with(mut spans: Spans, text: &str, style: Style, width: usize) -> Line<'static> {
    spans.push(Span::styled(
        safe::fit(&text[..text.floor_char_boundary(2_000)], width.saturating_sub(width_of(&spans))),
        style,
    ));
    Line::from(spans)
}

/// The columns of a frame's top border that are neither its name nor its detail.
pub const TITLE_TRIM: usize = 7;

/// A pane's border. Returns the area inside it.
pub fn frame(buffer: &mut Buffer, area: Rect, name: &str, detail: &str, is_focused: bool) -> Rect {
    let (border, name_style) =
        if is_focused { (theme::ACCENT, theme::KEY) } else { (theme::MUTED, theme::BOLD.not_dim()) };
    let mut title = vec![Span::styled(format!(" {name} "), name_style)];
    let room = usize::from(area.width).saturating_sub(name.width() + TITLE_TRIM);
    if !detail.is_empty() && room > 3 {
        title.extend([Span::raw("─"), Span::styled(format!(" {} ", safe::fit(detail, room)), theme::RESET)]);
    }
    let kind = if is_focused { BorderType::Thick } else { BorderType::Rounded };
    let block = Block::bordered().border_type(kind).border_style(border).title(Line::from(title));
    let inner = block.inner(area);
    block.render(area, buffer);
    inner
}

/// Words in the bottom border of the pane whose inside is `inner`.
pub fn footnote(buffer: &mut Buffer, inner: Rect, spans: Spans) {
    if spans.is_empty() {
        return;
    }
    let line = Line::from([vec![Span::raw(" ")], spans, vec![Span::raw(" ")]].concat());
    let width = line.width() as u16;
    if width + 2 <= inner.width && inner.height > 0 {
        let area = Rect::new(inner.right() - width - 1, inner.bottom(), width, 1).intersection(buffer.area);
        buffer.set_style(area, theme::RESET);
        line.render(area, buffer);
    }
}

/// Keys, each with what it does.
pub fn keys<'a>(keys: impl IntoIterator<Item = (impl Into<String>, &'a str)>) -> Spans {
    let hints =
        keys.into_iter().map(|(key, label)| vec![Span::styled(key.into(), theme::HINT), format!(" {label}").into()]);
    hints.collect::<Vec<_>>().join(&Span::raw("  "))
}

/// One cell in from the left and the right.
pub fn padded(area: Rect) -> Rect {
    area.inner(ratatui::layout::Margin::new(1, 0))
}

pub fn row_of(area: Rect, row: usize) -> Rect {
    let row = row.min(usize::from(area.height)) as u16;
    Rect { y: area.y + row, height: u16::from(row < area.height), ..area }
}

/// The first `rows` of an area, and the rest.
pub fn split_rows(area: Rect, rows: usize) -> (Rect, Rect) {
    let rows = rows.min(usize::from(area.height)) as u16;
    (Rect { height: rows, ..area }, Rect { y: area.y + rows, height: area.height - rows, ..area })
}

pub fn split_columns(area: Rect, columns: usize) -> (Rect, Rect) {
    let columns = columns.min(usize::from(area.width)) as u16;
    (Rect { width: columns, ..area }, Rect { x: area.x + columns, width: area.width - columns, ..area })
}

/// Lines from the top of an area, as many as fit.
pub fn put<'a>(buffer: &mut Buffer, area: Rect, lines: impl IntoIterator<Item = Line<'a>>) {
    for (row, line) in lines.into_iter().take(area.height.into()).enumerate() {
        line.render(row_of(area, row), buffer);
    }
}

pub fn rule(width: usize) -> Line<'static> {
    Line::styled("─".repeat(width), theme::MUTED)
}

/// A rule with a name in it, and a remark on that.
pub fn caption(name: &str, remark: &str, width: usize) -> Line<'static> {
    let name = Span::styled(safe::fit(name, width.saturating_sub(4)) + " ", theme::BOLD);
    let mut line = ending_with(vec![Span::styled("── ", theme::MUTED), name], remark, theme::PLAIN, width);
    let gap = if remark.is_empty() { "" } else { " " };
    line.push_span(Span::styled(format!("{gap}{}", "─".repeat(width)), theme::MUTED));
    line
}

/// Why there is nothing else to draw.
pub fn remark(buffer: &mut Buffer, area: Rect, text: &str) {
    put(buffer, area, wrap(&[said(text, theme::MUTED)], area.width.into()));
}

/// Marks a row as the cursor's.
pub fn mark_cursor(buffer: &mut Buffer, row: Rect, is_focused: bool) {
    buffer.set_style(row, if is_focused { theme::CURSOR } else { theme::BOLD.not_dim() });
}

/// Moves `top` as little as it takes to show the cursor, with a row to spare where there is room.
pub fn keep_in_view(top: &mut usize, cursor: usize, length: usize, page: usize) {
    let margin = usize::from(page > 4);
    *top = (*top).min(cursor.saturating_sub(margin)).max((cursor + 1 + margin).saturating_sub(page.max(1)));
    *top = (*top).min(length.saturating_sub(page.max(1)));
}

/// A thumb on the right border of the pane whose inside is `inner`, if not everything shows.
pub fn scroll_mark(buffer: &mut Buffer, inner: Rect, top: usize, shown: usize, length: usize) {
    let height = usize::from(inner.height);
    if shown >= length || height < 3 {
        return;
    }
    let size = (height * shown / length).max(1);
    let start = (top * (height - size)).div_ceil(length - shown).min(height - size);
    for row in start..start + size {
        if let Some(cell) = buffer.cell_mut((inner.right(), inner.y + row as u16)) {
            cell.set_symbol("▐");
        }
    }
}

/// "1 finding", "2 findings"
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

pub fn share(length: u16, percent: usize) -> usize {
    usize::from(length) * percent / 100
}
