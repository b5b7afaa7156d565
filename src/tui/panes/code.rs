//! The highlighted diff of a task's files, or of the changes that no task accounts for.

use ratatui::{
    buffer::Buffer,
    layout::Rect,
    text::{Line, Span},
};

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
        widgets::{self, highlight::Highlighted, markdown::displayable, said},
    },
};

#[derive(Debug, Clone, PartialEq, Eq)]
enum Subject {
    /// By its position among the tasks.
    Task(usize),
    Excess,
    Everything,
}

enum Row {
    Words(Line<'static>),
    File(FilePath),
    Code { hunk: usize, index: usize, number: Option<usize> },
}

struct ShownHunk {
    path: FilePath,
    line: usize,
    lines: Vec<DiffLine>,
    colours: Option<Highlighted>,
}

#[derive(Default)]
pub struct CodePane {
    subject: Option<Subject>,
    title: String,
    rows: Vec<Row>,
    /// Files whose diff is read only once it is scrolled to.
    unread: Vec<FilePath>,
    hunks: Vec<ShownHunk>,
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
        self.show(result, task.map_or(elsewhere, Subject::Task));
    }

    pub fn toggle_everything(&mut self, result: &Reconciliation, place: &Place) {
        if self.shows_everything() { self.show_at(result, place) } else { self.show(result, Subject::Everything) }
    }

    fn show(&mut self, result: &Reconciliation, subject: Subject) {
        if self.subject.as_ref() == Some(&subject) {
            return;
        }
        let words = |label: &'static str, style, text: &str| {
            Row::Words(Line::from(vec![Span::styled(label, style), said(text, theme::PLAIN)]))
        };
        let mut rows = Vec::new();
        let (title, mut files) = match subject {
            Subject::Task(index) => {
                let task = &result.tasks[index];
                rows.extend(task.commits.iter().map(|commit| words("commit ", theme::MUTED, &commit.subject)));
                rows.extend(task.untouched.iter().map(|path| words("✗ not changed ", theme::BAD, path)));
                (format!("{} {}", task.task.label, task.status.name()), task.changed.clone())
            }
            Subject::Excess => ("in no task".to_owned(), result.excess.clone()),
            Subject::Everything => {
                ("all files".to_owned(), result.changes.files.iter().map(|it| it.path.clone()).collect())
            }
        };
        rows.extend(files.is_empty().then(|| words("No changed file belongs to it.", theme::MUTED, "")));
        files.reverse();
        *self = Self { subject: Some(subject), title, rows, unread: files, page: self.page, ..Self::default() };
    }

    fn read_ahead(&mut self, current: &Current) {
        while self.rows.len() <= self.cursor + 2 * self.page
            && let Some((path, result)) = self.unread.pop().zip(current.reconciliation())
        {
            self.rows.push(Row::File(path.clone()));
            let hunks = current.context.project.history().and_then(|history| history.hunks(&result.changes, &path));
            let remark = match &hunks {
                Ok(hunks) => hunks.is_empty().then(|| "binary, empty, or only its mode changed".to_owned()),
                Err(error) => Some(error.to_string()),
            };
            self.rows.extend(remark.map(|remark| Row::Words(said(&remark, theme::MUTED).into())));
            for (position, hunk) in hunks.into_iter().flatten().enumerate() {
                self.rows.extend((position > 0).then(|| Row::Words(Line::styled("    ⋯", theme::MUTED))));
                let mut numbers = hunk.line..;
                for (index, line) in hunk.lines.iter().enumerate() {
                    let number = if matches!(line, DiffLine::Removed(_)) { None } else { numbers.next() };
                    self.rows.push(Row::Code { hunk: self.hunks.len(), index, number });
                }
                self.hunks.push(ShownHunk { path: path.clone(), line: hunk.line, lines: hunk.lines, colours: None });
            }
        }
    }

    /// The hunk at or after the cursor: its file, its first line, and the cursor's line.
    pub fn hunk(&self) -> Option<(FilePath, usize, usize)> {
        self.rows.get(self.cursor..)?.iter().find_map(|row| match row {
            Row::Code { hunk, number, .. } => {
                let ShownHunk { path, line, .. } = &self.hunks[*hunk];
                Some((path.clone(), *line, number.unwrap_or(*line)))
            }
            _ => None,
        })
    }

    pub fn shows_excess(&self) -> bool {
        self.subject == Some(Subject::Excess)
    }

    pub fn shows_everything(&self) -> bool {
        self.subject == Some(Subject::Everything)
    }

    fn lines(&mut self, row: usize, width: usize) -> Vec<Line<'static>> {
        let (hunk, index, number) = match &self.rows[row] {
            Row::Words(line) => return widgets::wrap(&line.spans, width),
            Row::File(path) => {
                return vec![Line::styled(widgets::path_end(path, width), theme::heading(2))];
            }
            Row::Code { hunk, index, number } => (&mut self.hunks[*hunk], *index, *number),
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
        let inner = widgets::frame(buffer, area, "Diff", &self.title, is_focused);
        self.page = inner.height.into();
        self.read_ahead(result);
        let text = widgets::padded(inner);
        let width = usize::from(text.width);
        // Long lines wrap, so the top is found by going up from just under the cursor.
        let (page, cursor, end) = (self.page, self.cursor, (self.cursor + 2).min(self.rows.len()));
        let mut used = 0;
        let fits = |&row: &usize| {
            used += self.lines(row, width).len();
            used <= page
        };
        let earliest = (0..end).rev().take_while(fits).last().unwrap_or(cursor).min(cursor);
        self.top = self.top.min(cursor.saturating_sub(1)).max(earliest);
        let lines =
            (self.top..self.rows.len()).flat_map(|row| self.lines(row, width).into_iter().map(move |it| (row, it)));
        let (drawn, lines): (Vec<usize>, Vec<Line>) = lines.take(page).unzip();
        widgets::put(buffer, text, lines);
        let bar =
            |&row: &usize| Line::from(Span::styled(if is_focused && row == cursor { "▌" } else { "" }, theme::ACCENT));
        widgets::put(buffer, inner, drawn.iter().map(bar));
        self.drawn = drawn;
        widgets::scroll_mark(buffer, inner, self.top, self.page, self.rows.len() + self.unread.len() * self.page);
    }

    fn go(&mut self, motion: Motion, _: &Current) {
        let starts = |at: &usize| matches!(self.rows[*at], Row::Code { index: 0, .. });
        self.cursor = match motion {
            Motion::NextHeading => (self.cursor + 1..self.rows.len()).find(starts).unwrap_or(self.cursor),
            Motion::PreviousHeading => (0..self.cursor).rfind(starts).unwrap_or(0),
            _ => motion.in_list(self.cursor, self.rows.len(), self.page),
        };
    }

    fn click(&mut self, Click { row, .. }: Click, _: &Current) {
        self.cursor = self.drawn.get(row).copied().unwrap_or(self.cursor);
    }

    fn wanted_rows(&self, _: usize, _: bool) -> usize {
        if self.unread.is_empty() && self.hunks.is_empty() { self.rows.len() + 3 } else { usize::MAX }
    }

    fn follow(&mut self, place: &Place, current: &Current) {
        if let Some(result) = current.reconciliation() {
            self.show_at(result, place);
        }
    }

    fn hints(&self, _: &Current, hints: &mut Hints) {
        hints.offer(self.hunk().is_some(), &[(Action::Attach, "attach to a task"), (Action::Editor, "edit")]);
        hints.add(&[(Action::ListView, if self.shows_everything() { "this task" } else { "all files" })]);
    }
}
