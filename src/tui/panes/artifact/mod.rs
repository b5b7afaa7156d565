//! A document, styled, with a cursor. Only the lines that show are ever styled.

mod draw;
mod path_marks;
mod sheet;

use foldhash::{HashMap, HashSet};
use ratatui::{buffer::Buffer, layout::Rect, text::Line};

use super::{
    hints::{Hints, NEW_FINDING},
    pane::{Click, Pane, Scene},
};
use crate::{
    engine::{Context, Current},
    source::references::{self, Reference},
    text::{Fence, FilePath, LineKind, Lines, Place},
    tui::{
        action::{Action, Motion},
        widgets::{highlight::Highlighted, table::Table},
    },
};

use path_marks::PathMarks;
pub use sheet::Sheet;

/// A fence with more lines of code than this starts folded.
const SHORT_FENCE: usize = 6;

/// Its line numbers are the sheet's; [`Viewer::place`] gives the file's.
pub struct Viewer {
    pub sheet: Sheet,
    /// The pane's name and title, if not those of a whole file.
    pub caption: Option<(&'static str, String)>,
    /// The lines that it shows: the body, or one task.
    bounds: Lines,
    cursor: usize,
    top: usize,
    /// Rows of the cursor's line that are scrolled off, when that line is taller than the pane.
    rows_skipped: usize,
    rows_overflowing: usize,
    /// Where a selection began.
    anchor: Option<usize>,
    /// The lines of what another pane has selected.
    spotlight: Option<Lines>,
    folds_by_default: bool,
    /// The fences, by first line, that are the other way.
    toggled: HashSet<usize>,
    /// A jump puts the cursor near the top, so that what follows it shows.
    has_jumped: bool,
    /// A jump has put the cursor on the very first row, where it may stay.
    is_at_top: bool,
    /// The line on each row as last drawn.
    drawn: Vec<usize>,
    is_last_line_cut: bool,
    code: HashMap<usize, Highlighted>,
    /// The width and the search that `tables` and `prose` were laid out for.
    laid_out_for: (usize, String),
    tables: Vec<Table>,
    prose: HashMap<usize, Vec<Line<'static>>>,
    path_marks: PathMarks,
}

impl Viewer {
    pub fn new(sheet: Sheet) -> Self {
        let bounds = sheet.body();
        let start = sheet.shown.start().line().max(bounds.first);
        Self {
            sheet,
            caption: None,
            bounds,
            cursor: start,
            top: start,
            rows_skipped: 0,
            rows_overflowing: 0,
            anchor: None,
            spotlight: None,
            folds_by_default: true,
            toggled: HashSet::default(),
            has_jumped: false,
            is_at_top: false,
            drawn: Vec::new(),
            is_last_line_cut: false,
            code: HashMap::default(),
            laid_out_for: (0, String::new()),
            tables: Vec::new(),
            prose: HashMap::default(),
            path_marks: PathMarks::default(),
        }
    }

    /// On the unit's first file.
    pub fn of_unit(context: &Context) -> Self {
        Self::new(Sheet::of(context, context.main().clone()))
    }

    /// Only these lines of the file, from their top. Code is unfolded if they all fit in `rows`.
    pub fn within(sheet: Sheet, lines: Lines, rows: usize) -> Self {
        let bounds = sheet.shown_lines(lines);
        Self {
            bounds,
            folds_by_default: bounds.count() > rows,
            cursor: bounds.first,
            top: bounds.first,
            ..Self::new(sheet)
        }
    }

    /// Folds the code that is shown elsewhere, and unfolds all other code.
    pub fn fold_only(&mut self, is_shown_elsewhere: impl Fn(&Place) -> bool) {
        let fences = self.sheet.shown.fences_in(self.bounds).iter();
        let folded = fences.filter(|fence| is_shown_elsewhere(&self.sheet.place(fence.code)));
        (self.toggled, self.folds_by_default) = (folded.map(|fence| fence.lines.first).collect(), false);
    }

    pub fn has_same_text(&self, other: &Self) -> bool {
        self.bounds == other.bounds && self.sheet.file.text() == other.sheet.file.text()
    }

    /// The paths and names on the cursor's line.
    pub fn references(&self) -> Vec<Reference> {
        match self.sheet.shown.kind(self.cursor) {
            LineKind::FenceMarker => Vec::new(),
            kind => references::in_line(self.sheet.shown.line(self.cursor), kind == LineKind::Code),
        }
    }

    pub fn path(&self) -> &FilePath {
        &self.sheet.file.path
    }

    /// The selected lines, or the cursor's.
    pub fn place(&self) -> Place {
        let other = self.anchor.unwrap_or(self.cursor);
        self.sheet.place(Lines::new(self.cursor.min(other), self.cursor.max(other)))
    }

    pub fn shows(&self, place: &Place) -> bool {
        place.path == *self.path()
            && self.bounds.contains(self.sheet.shown_lines(place.lines).first.max(self.sheet.body().first))
    }

    pub fn go_to(&mut self, lines: Lines) {
        let lines = self.sheet.shown_lines(lines);
        self.cursor = lines.first.clamp(self.bounds.first, self.bounds.last.max(self.bounds.first));
        if let Some(fence) = self.fold_at(self.cursor).filter(|fence| fence.lines.first != self.cursor) {
            self.toggle(fence.lines.first);
        }
        (self.spotlight, self.anchor, self.rows_skipped) = (Some(lines), None, 0);
        self.has_jumped = true;
    }

    /// Shows the file's present text at the same place; or, if it has gone, the unit's first file.
    pub fn bring_up_to_date(&mut self, context: &Context) {
        let file = context.document(self.path()).unwrap_or_else(|| context.main().clone());
        if file.text() != self.sheet.file.text() || file.path != *self.path() {
            self.rebase(Sheet::of(context, file));
        }
    }

    fn rebase(&mut self, sheet: Sheet) {
        let (old, new, was) = (&self.sheet.shown, &sheet.shown, self.cursor);
        let expected = (self.cursor + new.body().first).saturating_sub(old.body().first);
        let same = |lines: usize| move |at: &usize| (0..lines).all(|by| new.line(at + by) == old.line(was + by));
        let nearby = || {
            (0..2_000).flat_map(|by| [expected + by, expected.saturating_sub(by)]).filter(|&at| new.body().contains(at))
        };
        let cursor = nearby().find(same(3)).or_else(|| nearby().find(same(1))).unwrap_or(expected);
        let shifted = |line: usize| (line + cursor).saturating_sub(self.cursor);
        let (top, toggled) = (shifted(self.top), self.toggled.iter().map(|&line| shifted(line)).collect());
        *self = Self { top, toggled, folds_by_default: self.folds_by_default, ..Self::new(sheet) };
        self.cursor = self.visible(cursor.clamp(self.bounds.first, self.bounds.last.max(self.bounds.first)));
    }

    fn fence_at(&self, line: usize) -> Option<&Fence> {
        self.sheet.shown.fences_in(Lines::new(0, line)).last().filter(|fence| fence.lines.contains(line))
    }

    fn fold_at(&self, line: usize) -> Option<&Fence> {
        let starts_folded = |fence: &Fence| self.folds_by_default && fence.code.count() > SHORT_FENCE;
        self.fence_at(line).filter(|fence| starts_folded(fence) != self.toggled.contains(&fence.lines.first))
    }

    fn toggle(&mut self, fence: usize) {
        if !self.toggled.remove(&fence) {
            self.toggled.insert(fence);
        }
    }

    /// The line that stands for this one on screen.
    fn visible(&self, line: usize) -> usize {
        self.fold_at(line).map_or(line, |fence| fence.lines.first.max(self.bounds.first))
    }

    fn below(&self, line: usize) -> Option<usize> {
        Some(self.fold_at(line).map_or(line, |fence| fence.lines.last) + 1).filter(|&next| next <= self.bounds.last)
    }

    fn above(&self, line: usize) -> Option<usize> {
        (line > self.bounds.first).then(|| self.visible(line - 1))
    }

    /// Brings up what follows the last row. False if the end is in view.
    pub fn turn_screen(&mut self) -> bool {
        let Some(&last) = self.drawn.last().filter(|_| self.has_more_below()) else { return false };
        let (next, rows_skipped) = match () {
            () if last > self.top => (last, 0),
            // One line fills the pane.
            () if self.is_last_line_cut => (last, self.rows_skipped + self.drawn.len().max(2) - 1),
            () => (self.below(last).unwrap_or(last), 0),
        };
        (self.cursor, self.top, self.is_at_top, self.rows_skipped) = (next, next, true, rows_skipped);
        self.drawn.clear();
        true
    }

    pub fn has_more_below(&self) -> bool {
        self.drawn.last().is_some_and(|&last| self.is_last_line_cut || self.has_text_below(last))
    }

    fn has_text_below(&self, line: usize) -> bool {
        let rest = Lines::new(self.below(line).unwrap_or(usize::MAX), self.bounds.last);
        self.sheet.shown.lines(rest).any(|line| !matches!(line.kind, LineKind::Blank | LineKind::Rule))
    }

    pub fn is_on_fold(&self) -> bool {
        self.fold_at(self.cursor).is_some()
    }

    fn set_fold(&mut self, folded: bool) {
        if self.is_on_fold() != folded {
            self.toggle_fold();
        }
    }

    /// False if the cursor is in no fence.
    pub fn toggle_fold(&mut self) -> bool {
        let Some(first) = self.fence_at(self.cursor).map(|fence| fence.lines.first) else { return false };
        self.toggle(first);
        self.cursor = self.visible(self.cursor);
        true
    }

    /// True if long fences are now folded.
    pub fn toggle_all_folds(&mut self) -> bool {
        self.folds_by_default = !self.folds_by_default && self.toggled.is_empty();
        self.toggled.clear();
        self.cursor = self.visible(self.cursor);
        self.folds_by_default
    }

    pub fn toggle_selection(&mut self) {
        self.anchor = self.anchor.is_none().then_some(self.cursor);
    }

    /// True if there was one.
    pub fn clear_selection(&mut self) -> bool {
        self.anchor.take().is_some()
    }

    pub fn is_selecting(&self) -> bool {
        self.anchor.is_some()
    }

    /// What a finding on the selection quotes.
    pub fn quote(&self) -> Option<String> {
        let Place { lines, .. } = self.place();
        let lines =
            self.sheet.file.lines(lines).filter(|line| !matches!(line.kind, LineKind::Blank | LineKind::FenceMarker));
        let text = lines.map(|line| line.text.trim()).collect::<Vec<_>>().join(" ");
        let bare = crate::text::blocks::checkbox(&text).map(|at| &text[at + 2..]);
        let bare = bare.or_else(|| crate::text::blocks::after_marker(&text)).unwrap_or(text.trim_start_matches('#'));
        Some(bare.trim().to_owned()).filter(|quote| !quote.is_empty())
    }
}

impl Pane for Viewer {
    fn draw(&mut self, buffer: &mut Buffer, area: Rect, scene: &Scene) {
        self.draw_as("1 Artifact", "", buffer, area, scene);
    }

    fn go(&mut self, motion: Motion, _: &Current) {
        let half = self.drawn.len().div_ceil(2).max(1);
        let down = |from, count| std::iter::successors(Some(from), |&line| self.below(line)).take(count + 1).last();
        let up = |from, count| std::iter::successors(Some(from), |&line| self.above(line)).take(count + 1).last();
        let headings = |first, last| self.sheet.shown.headings_in(Lines::new(first, last));
        let (cursor, top) = match motion {
            Motion::Down | Motion::PageDown if self.rows_skipped < self.rows_overflowing => {
                self.rows_skipped = (self.rows_skipped + half).min(self.rows_overflowing);
                return;
            }
            Motion::Left | Motion::Right => return self.set_fold(motion == Motion::Left),
            Motion::Down => (down(self.cursor, 1), None),
            Motion::Up => (up(self.cursor, 1), None),
            Motion::PageDown => (down(self.cursor, half), down(self.top, half)),
            Motion::PageUp => (up(self.cursor, half), up(self.top, half)),
            Motion::Top => (Some(self.bounds.first), None),
            Motion::Bottom => (Some(self.visible(self.bounds.last.max(self.bounds.first))), None),
            Motion::NextHeading => (headings(self.cursor + 1, self.bounds.last).first().map(|it| it.line()), None),
            Motion::PreviousHeading => (headings(self.bounds.first, self.cursor - 1).last().map(|it| it.line()), None),
        };
        self.has_jumped = matches!(motion, Motion::NextHeading | Motion::PreviousHeading);
        (self.cursor, self.top) = (cursor.unwrap_or(self.cursor), top.unwrap_or(self.top));
        (self.spotlight, self.rows_skipped, self.rows_overflowing) = (None, 0, 0);
    }

    /// A click on folded code unfolds it, and one on its first line folds it again.
    fn click(&mut self, Click { row, .. }: Click, _: &Current) {
        let Some(&line) = self.drawn.get(row) else { return };
        (self.cursor, self.spotlight) = (line, None);
        if self.fence_at(line).is_some_and(|fence| fence.lines.first == line) {
            self.toggle_fold();
        }
    }

    fn roll(&mut self, motion: Motion, lines: usize) {
        let step = |&line: &usize| if motion == Motion::Up { self.above(line) } else { self.below(line) };
        self.top = std::iter::successors(Some(self.top), step).take(lines + 1).last().unwrap_or(self.top);
    }

    fn selection(&self, _: &Current) -> Option<Place> {
        Some(self.place())
    }

    fn hints(&self, _: &Current, hints: &mut Hints) {
        if self.is_selecting() {
            return hints.add(&[NEW_FINDING, (Action::Close, "cancel")]);
        }
        hints.offer(self.is_on_fold(), &[(Action::Open, "unfold")]);
        hints.offer(!self.references().is_empty(), &[(Action::Open, "source")]);
        hints.add(&[NEW_FINDING, (Action::Select, "select"), (Action::Search, "search"), (Action::Outline, "outline")]);
    }
}
