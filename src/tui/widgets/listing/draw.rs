//! Draws a listing. Long lines wrap, so its top is found by going up from the cursor.

use ratatui::{
    buffer::Buffer,
    layout::Rect,
    text::{Line, Span},
};

use super::{Content, Listing, Passage, Sign};
use crate::{
    text::safe,
    tui::{
        theme,
        widgets::{
            self, Spans,
            highlight::Highlighted,
            markdown::{displayable, with_matches},
        },
    },
};

/// More of one line is not shown, so that a minified file cannot stall the screen.
const LONGEST_LINE: usize = 2_000;

fn shown(line: &str) -> String {
    displayable(&safe::shorten(line, LONGEST_LINE))
}

impl Passage {
    fn coloured(&mut self, index: usize) -> Spans {
        let start = || Highlighted::start(&self.language, self.lines.iter().map(|line| shown(line)));
        self.colours.get_or_insert_with(start).line(index).unwrap_or_else(|| vec![shown(&self.lines[index]).into()])
    }
}

impl Listing {
    /// `inner` is the inside of a frame, and `query` is in lower case.
    pub fn draw(&mut self, buffer: &mut Buffer, inner: Rect, query: &str, is_focused: bool) {
        let (bars, text) = widgets::split_columns(inner, 1);
        let (width, page) = (usize::from(text.width), usize::from(text.height));
        self.scroll_to_cursor(width, page);
        let (mut lines, mut next) = (Vec::new(), self.top);
        self.drawn.clear();
        while lines.len() < page && next < self.rows.len() {
            lines.extend(self.lines(next, width, query, is_focused));
            self.drawn.resize(lines.len(), next);
            next += 1;
        }
        let is_last_cut = lines.len() > page && next > self.top + 1;
        self.hidden_from = Some(next - usize::from(is_last_cut)).filter(|&row| row < self.rows.len());
        self.drawn.truncate(page);
        widgets::put(buffer, text, lines);
        widgets::put(buffer, bars, self.drawn.iter().map(|&row| self.bar(row, is_focused).into()));
        widgets::scroll_mark(buffer, inner, self.top, next - self.top, self.rows.len());
    }

    /// The rows that it can fill in an area, borders included. It counts no further than the area's height.
    pub fn rows_in(&mut self, area: Rect) -> usize {
        let (rows, width) = (self.rows.len().min(area.height.into()), usize::from(area.width).saturating_sub(3));
        (0..rows).map(|row| self.lines(row, width, "", false).len()).sum::<usize>() + 2
    }

    fn scroll_to_cursor(&mut self, width: usize, page: usize) {
        let Some(last) = self.rows.len().checked_sub(1) else { return };
        if std::mem::take(&mut self.has_jumped) {
            self.top = self.top_to_show(self.cursor, width, page / 4 + 1);
        }
        let ahead = self.top_to_show((self.cursor + 2).min(last), width, page);
        self.top = self.top.max(ahead).min(self.cursor);
        // No empty lines below the end while there are rows above the top.
        if last - self.top < page {
            self.top = self.top.min(self.top_to_show(last, width, page));
        }
    }

    /// The earliest top from which a row ends within so many lines.
    fn top_to_show(&mut self, row: usize, width: usize, lines: usize) -> usize {
        let (mut top, mut used) = (row, 0);
        for above in (0..=row).rev() {
            used += self.lines(above, width, "", false).len();
            if used > lines {
                break;
            }
            top = above;
        }
        top
    }

    fn bar(&self, row: usize, is_focused: bool) -> Span<'static> {
        match () {
            () if self.is_selecting() && self.selected_range().contains(&row) => Span::styled("█", theme::QUESTION),
            () if row == self.cursor && is_focused => Span::styled("▌", theme::ACCENT),
            () if self.spotlight.as_ref().is_some_and(|rows| rows.contains(&row)) => Span::styled("▏", theme::ACCENT),
            () => Span::raw(" "),
        }
    }

    fn lines(&mut self, row: usize, width: usize, query: &str, is_focused: bool) -> Vec<Line<'static>> {
        let (passage, index, sign, number) = match &self.rows[row].content {
            Content::Words(words) | Content::Heading(words) => {
                let text = with_matches(words.text.clone(), query);
                return widgets::wrap_hanging(words.lead.clone(), Span::raw(""), &text, width);
            }
            &Content::Code { passage, index, sign, number } => (&mut self.passages[passage], index, sign, number),
        };
        let (style, code) = match sign {
            Sign::None | Sign::Added => (theme::GOOD, passage.coloured(index)),
            Sign::Unplaced => (theme::DOUBT, passage.coloured(index)),
            Sign::Removed => (theme::BAD, vec![Span::styled(shown(&passage.lines[index]), theme::BAD)]),
            Sign::Kept => {
                (theme::PLAIN, passage.coloured(index).into_iter().map(|it| it.patch_style(theme::MUTED)).collect())
            }
        };
        let number = format!("{:>1$}", number.map(|number| number.to_string()).unwrap_or_default(), self.digits);
        let number = Span::styled(number, if is_focused && row == self.cursor { theme::CURSOR } else { theme::MUTED });
        let lead = vec![number, " ".into(), Span::styled(sign.mark(), style.bold())];
        widgets::wrap_code(lead, Span::raw(""), &with_matches(code, query), width)
    }
}
