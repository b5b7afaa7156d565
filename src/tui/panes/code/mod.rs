//! The highlighted diff of a task's own hunks, of the changes that no task accounts for, or of what changed after signing.

mod planned;
mod sheet;

use ratatui::{
    buffer::Buffer,
    layout::Rect,
    text::{Line, Span},
};

use self::sheet::{Row, Sheet, ShownHunk, Subject};
use super::{
    hints::Hints,
    pane::{Click, Pane, Scene},
};
use crate::{
    engine::Current,
    model::{DiffLine, Reconciliation},
    text::{FilePath, Place},
    tui::{
        action::{Action, Motion},
        theme,
        widgets::{self, highlight::Highlighted, markdown::displayable},
    },
};

/// What the reviewer has asked to see. One key goes round them.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
enum View {
    /// What changed after signing if anything did, and otherwise the selection.
    #[default]
    Usual,
    Selection,
    Planned,
    Everything,
}

#[derive(Default)]
pub struct CodePane {
    /// What belongs to the place that is selected in the other panes.
    selection: Option<Subject>,
    view: View,
    sheet: Option<Sheet>,
    /// The subject that the cursor is in. It outlives the sheet when the result is read again.
    scrolled: Option<Subject>,
    cursor: usize,
    top: usize,
    page: usize,
    /// The row on each line of the pane as last drawn.
    drawn: Vec<usize>,
}

fn text_of(line: &DiffLine) -> &str {
    let (DiffLine::Kept(text) | DiffLine::Added(text) | DiffLine::Removed(text)) = line;
    text.trim_end_matches(['\n', '\r'])
}

impl CodePane {
    /// Shows the task at a place; anywhere else, the excess.
    pub fn show_at(&mut self, result: &Reconciliation, place: &Place) {
        let task = result.tasks.iter().rposition(|it| it.task.place.holds(place));
        let elsewhere = if result.excess.is_empty() { Subject::Everything } else { Subject::Excess };
        let selection = Some(task.map_or(elsewhere, Subject::Task));
        if self.selection != selection && self.view == View::Everything {
            self.view = View::Selection;
        }
        self.selection = selection;
    }

    /// Takes over the view and the place of the pane that it replaces.
    pub fn resume(&mut self, earlier: &Self) {
        (self.view, self.scrolled, self.cursor, self.top) =
            (earlier.view, earlier.scrolled, earlier.cursor, earlier.top);
    }

    pub fn next_view(&mut self, current: &Current) {
        self.view = self.view_after(current).0;
        self.bring_up_to_date(current);
    }

    /// The view that follows the one on screen, and what to call it.
    fn view_after(&self, current: &Current) -> (View, &'static str) {
        let selection = if matches!(self.selection, Some(Subject::Task(_))) { "this task" } else { "in no task" };
        match self.sheet.as_ref().map(|sheet| (sheet.subject, sheet.has_planned_code)) {
            Some((Subject::SinceSigning, _)) if self.selection != Some(Subject::Everything) => {
                (View::Selection, selection)
            }
            Some((Subject::Task(_), true)) => (View::Planned, "planned code"),
            Some((Subject::Everything, _)) if current.changed_work().is_empty() => (View::Usual, selection),
            Some((Subject::Everything, _)) => (View::Usual, "since signing"),
            _ => (View::Everything, "all files"),
        }
    }

    fn subject(&self, current: &Current) -> Option<Subject> {
        Some(match (self.view, self.selection?) {
            (View::Usual, _) if !current.changed_work().is_empty() => Subject::SinceSigning,
            (View::Planned, Subject::Task(index)) => Subject::Planned(index),
            (View::Everything, _) => Subject::Everything,
            (_, selection) => selection,
        })
    }

    fn bring_up_to_date(&mut self, current: &Current) {
        let Some((subject, result)) = self.subject(current).zip(current.reconciliation()) else { return };
        if self.scrolled.replace(subject) != Some(subject) {
            (self.cursor, self.top) = (0, 0);
        }
        let kept = self.sheet.take().filter(|sheet| sheet.subject == subject);
        let sheet = self.sheet.insert(kept.unwrap_or_else(|| Sheet::new(subject, current, result)));
        sheet.read_to(self.cursor + 2 * self.page, current);
        self.cursor = self.cursor.min(sheet.rows.len().saturating_sub(1));
    }

    fn rows(&self) -> &[Row] {
        self.sheet.as_ref().map_or(&[], |sheet| &sheet.rows)
    }

    /// The hunk at or after the cursor: its file, its first line, and the cursor's line.
    pub fn hunk(&self) -> Option<(FilePath, usize, usize)> {
        let sheet = self.sheet.as_ref()?;
        sheet.rows.get(self.cursor..)?.iter().find_map(|row| match row {
            Row::Code { hunk, number, .. } => {
                let ShownHunk { path, line, .. } = &sheet.hunks[*hunk];
                Some((path.clone(), *line, number.unwrap_or(*line)))
            }
            _ => None,
        })
    }

    pub fn shows_excess(&self) -> bool {
        self.sheet.as_ref().is_some_and(|sheet| sheet.subject == Subject::Excess)
    }

    fn lines(&mut self, row: usize, width: usize) -> Vec<Line<'static>> {
        let Some(sheet) = &mut self.sheet else { return Vec::new() };
        let (hunk, index, number) = match &sheet.rows[row] {
            Row::Words(line) => return widgets::wrap(&line.spans, width),
            Row::Quote(mark, code) => {
                return widgets::wrap_code(vec![mark.clone()], Span::raw(""), std::slice::from_ref(code), width);
            }
            Row::File(path) => {
                return vec![Line::styled(widgets::path_end(path, width), theme::heading(2))];
            }
            Row::Code { hunk, index, number } => (&mut sheet.hunks[*hunk], *index, *number),
        };
        let language = hunk.path.name().rsplit('.').next().unwrap_or_default();
        let start = || Highlighted::start(language, hunk.lines.iter().map(|line| displayable(text_of(line))));
        let plain = displayable(text_of(&hunk.lines[index]));
        let code = hunk.colours.get_or_insert_with(start).line(index).unwrap_or_else(|| vec![plain.clone().into()]);
        let (sign, code) = match hunk.lines[index] {
            DiffLine::Kept(_) => {
                (Span::raw("  "), code.into_iter().map(|span| span.patch_style(theme::MUTED)).collect())
            }
            DiffLine::Added(_) => (Span::styled("+ ", theme::GOOD.bold()), code),
            DiffLine::Removed(_) => (Span::styled("- ", theme::BAD.bold()), vec![Span::styled(plain, theme::BAD)]),
        };
        let number = Span::styled(number.map_or_else(|| " ".repeat(4), |number| format!("{number:>3} ")), theme::MUTED);
        widgets::wrap_code(vec![number, sign], Span::raw(""), &code, width)
    }
}

impl Pane for CodePane {
    fn draw(&mut self, buffer: &mut Buffer, area: Rect, &Scene { result, is_focused, .. }: &Scene) {
        self.page = area.height.saturating_sub(2).into();
        self.bring_up_to_date(result);
        let (title, unread) = self.sheet.as_ref().map_or(("", 0), |sheet| (&sheet.title, sheet.unread.len()));
        let inner = widgets::frame(buffer, area, "Diff", title, is_focused);
        let text = widgets::padded(inner);
        let width = usize::from(text.width);
        // Long lines wrap, so the top is found by going up from just under the cursor.
        let (page, cursor, end) = (self.page, self.cursor, (self.cursor + 2).min(self.rows().len()));
        let mut used = 0;
        let fits = |&row: &usize| {
            used += self.lines(row, width).len();
            used <= page
        };
        let earliest = (0..end).rev().take_while(fits).last().unwrap_or(cursor).min(cursor);
        self.top = self.top.min(cursor.saturating_sub(1)).max(earliest);
        let lines =
            (self.top..self.rows().len()).flat_map(|row| self.lines(row, width).into_iter().map(move |it| (row, it)));
        let (drawn, lines): (Vec<usize>, Vec<Line>) = lines.take(page).unzip();
        widgets::put(buffer, text, lines);
        let bar =
            |&row: &usize| Line::from(Span::styled(if is_focused && row == cursor { "▌" } else { "" }, theme::ACCENT));
        widgets::put(buffer, inner, drawn.iter().map(bar));
        self.drawn = drawn;
        widgets::scroll_mark(buffer, inner, self.top, self.page, self.rows().len() + unread * self.page);
    }

    fn go(&mut self, motion: Motion, _: &Current) {
        let starts = |at: &usize| matches!(self.rows()[*at], Row::Code { index: 0, .. });
        self.cursor = match motion {
            Motion::NextHeading => (self.cursor + 1..self.rows().len()).find(starts).unwrap_or(self.cursor),
            Motion::PreviousHeading => (0..self.cursor).rfind(starts).unwrap_or(0),
            _ => motion.in_list(self.cursor, self.rows().len(), self.page),
        };
    }

    fn click(&mut self, Click { row, .. }: Click, _: &Current) {
        self.cursor = self.drawn.get(row).copied().unwrap_or(self.cursor);
    }

    fn wanted_rows(&self, width: usize, _: bool) -> usize {
        let Some(sheet) = self.sheet.as_ref().filter(|it| it.unread.is_empty() && it.hunks.is_empty()) else {
            return usize::MAX;
        };
        let height = |row: &Row| match row {
            Row::Words(line) => widgets::wrap(&line.spans, width.saturating_sub(4).max(1)).len(),
            _ => 2,
        };
        sheet.rows.iter().map(height).sum::<usize>() + 3
    }

    fn follow(&mut self, place: &Place, current: &Current) {
        if let Some(result) = current.reconciliation() {
            self.show_at(result, place);
            self.bring_up_to_date(current);
        }
    }

    fn hints(&self, current: &Current, hints: &mut Hints) {
        hints.offer(self.hunk().is_some(), &[(Action::Attach, "attach to a task"), (Action::Editor, "edit")]);
        hints.add(&[(Action::ListView, self.view_after(current).1)]);
    }
}
