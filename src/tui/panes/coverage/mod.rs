//! A coverage matrix, as a grid or as a list with its gaps first, and the selected cell's two texts.

mod draw;

use ratatui::{buffer::Buffer, layout::Rect};
use unicode_width::UnicodeWidthStr;

use super::{
    hints::Hints,
    item_at,
    pane::{Click, Pane, Scene},
};
use crate::{
    engine::Current,
    model::{Coverage, Item, ItemKind, Link, LinkKind, Matrix, MatrixKind},
    text::{Language, Place},
    tui::action::{Action, Motion},
};

/// With more columns than this, a matrix starts as a list.
const WIDE: usize = 30;

#[derive(Default)]
pub struct CoveragePane {
    matrices: Vec<Matrix>,
    view: usize,
    coverage: Option<Coverage>,
    /// The rows as they are listed.
    order: Vec<usize>,
    row: usize,
    column: usize,
    pub is_list: bool,
    /// The matrix in view has the declared one's columns for its rows.
    is_turned: bool,
    top: usize,
    left: usize,
    /// Where the rows were drawn, where their cells start, and how wide one is.
    grid: (Rect, usize, usize),
}

impl CoveragePane {
    /// Keeps the view and the selection where they still exist.
    pub fn load(&mut self, current: &Current) {
        let keys = self.cell().map(|(row, column)| (row.key.clone(), column.key.clone()));
        self.matrices = current.context.matrices();
        let first_with_cells = self.matrices.iter().position(|it| !it.rows.is_empty() && !it.columns.is_empty());
        self.show(current, if keys.is_some() { self.view } else { first_with_cells.unwrap_or(0) });
        if let Some(((row, column), matrix)) = keys.zip(self.coverage.as_ref().map(|it| &it.matrix)) {
            self.row = matrix.rows.iter().position(|it| it.key == row).unwrap_or(0);
            self.column = matrix.columns.iter().position(|it| it.key == column).unwrap_or(0);
        }
    }

    fn show(&mut self, current: &Current, view: usize) {
        self.view = view % self.matrices.len().max(1);
        self.is_turned = self.matrices.get(self.view).is_some_and(has_long_names_in_columns);
        self.relink(current);
        self.is_list = self.coverage.as_ref().is_some_and(|it| it.matrix.columns.len() > WIDE);
        self.sort();
        self.select_row(self.first_row(current));
    }

    /// Not one that another plan of the spec serves, as that would scroll this plan's own tasks out of sight.
    fn first_row(&self, current: &Current) -> usize {
        let Some(Coverage { matrix, links, .. }) = &self.coverage else { return 0 };
        let is_foreign = |item: &Item| item.kind == ItemKind::Task && !current.context.unit.has(&item.place.path);
        let is_own = |row: &&usize| links[**row].first().is_none_or(|link| !is_foreign(&matrix.columns[link.column]));
        self.order.iter().find(is_own).or(self.order.first()).copied().unwrap_or(0)
    }

    /// After a decision on a link. The rows keep their order, so that the cursor does not jump.
    pub fn relink(&mut self, current: &Current) {
        let matrix = self.matrices.get(self.view).cloned().map(|it| if self.is_turned { turned(it) } else { it });
        self.coverage = matrix.map(|matrix| current.context.suggested_coverage(matrix));
    }

    fn sort(&mut self) {
        self.order = (0..self.coverage.as_ref().map_or(0, |it| it.links.len())).collect();
        if let Some(coverage) = self.coverage.as_ref().filter(|_| self.is_list) {
            self.order.sort_by_key(|&row| coverage.is_covered(row));
        }
    }

    pub fn has_other_views(&self) -> bool {
        self.matrices.len() > 1
    }

    /// False if there is no other.
    pub fn next_view(&mut self, current: &Current) -> bool {
        self.has_other_views().then(|| self.show(current, self.view + 1)).is_some()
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

    /// The selected cell's link.
    pub fn link(&self) -> Option<&Link> {
        self.links().iter().find(|link| link.column == self.column)
    }

    pub fn has_strong_suggestion(&self) -> bool {
        let mut links = self.coverage.iter().flat_map(|coverage| &coverage.links).flatten();
        links.any(|link| link.kind == LinkKind::Suggested && link.strong)
    }

    /// Whether its cells are the reviewer's to decide on.
    pub fn takes_decisions(&self) -> bool {
        self.cell().is_some() && self.coverage.as_ref().is_some_and(|it| it.matrix.kind != MatrixKind::Facts)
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

    fn position(&self) -> usize {
        self.order.iter().position(|&row| row == self.row).unwrap_or(0)
    }

    /// Why there is nothing to draw.
    pub fn emptiness(&self, language: Language) -> Option<String> {
        let Some(matrix) = self.matrices.get(self.view) else { return Some("This stage has no matrix.".into()) };
        let title = matrix.title.say(language);
        let (rows, columns) = title.split_once(" × ").unwrap_or(("rows", "columns"));
        match (matrix.rows.is_empty(), matrix.columns.is_empty()) {
            (false, false) => None,
            _ if matrix.kind == MatrixKind::Facts => Some(format!("Nothing ties {rows} to {columns} here.")),
            (true, _) => Some(format!("There are no {rows} to compare with the {columns}.")),
            (_, true) => Some(format!("There are no {columns} to compare with the {rows}.")),
        }
    }
}

/// File names do not fit over columns, so a matrix of plain facts is turned to have them in its rows.
fn has_long_names_in_columns(matrix: &Matrix) -> bool {
    let widest = |items: &[Item]| items.iter().map(|item| item.label.width()).max();
    matrix.kind == MatrixKind::Facts
        && (matrix.columns.first().is_some_and(|item| item.kind == ItemKind::File)
            || widest(&matrix.columns) > widest(&matrix.rows).max(Some(5)))
}

fn turned(mut matrix: Matrix) -> Matrix {
    std::mem::swap(&mut matrix.rows, &mut matrix.columns);
    matrix.citations.iter_mut().for_each(|it| std::mem::swap(&mut it.row, &mut it.column));
    matrix
}

impl Pane for CoveragePane {
    fn draw(&mut self, buffer: &mut Buffer, area: Rect, scene: &Scene) {
        self.paint(buffer, area, scene);
    }

    fn go(&mut self, motion: Motion, _: &Current) {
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

    fn click(&mut self, Click { x, y, .. }: Click, _: &Current) {
        let (area, start, size) = self.grid;
        let row = area.contains((x, y).into()).then(|| self.order.get(self.top + usize::from(y - area.y))).flatten();
        let Some(&row) = row else { return };
        self.select_row(row);
        let column = usize::from(x - area.x).checked_sub(start).map(|at| self.left + at / size.max(1));
        let columns = self.coverage.as_ref().map_or(0, |coverage| coverage.matrix.columns.len());
        self.column = column.filter(|&column| column < columns && !self.is_list).unwrap_or(self.column);
    }

    /// Where the selected cell leads: to the line that names a file, or else to the end that is the unit's own.
    fn selection(&self, current: &Current) -> Option<Place> {
        let (row, column) = self.cell()?;
        let naming = self.link().filter(|_| row.kind == ItemKind::File).and_then(|link| link.cited_at.as_ref());
        Some(
            naming
                .unwrap_or(if current.context.unit.has(&row.place.path) { &row.place } else { &column.place })
                .clone(),
        )
    }

    fn follow(&mut self, place: &Place, _: &Current) {
        let Some(coverage) = &self.coverage else { return };
        if let Some(row) =
            item_at(&coverage.matrix.rows, place).filter(|&row| coverage.matrix.rows[row].kind != ItemKind::File)
        {
            self.select_row(row);
        } else if let Some(column) = item_at(&coverage.matrix.columns, place) {
            let linked = self.order.iter().filter_map(|&row| Some((coverage.link(row, column)?.kind, row)));
            self.row = linked.min_by_key(|&(kind, row)| (kind, row != self.row)).map_or(self.row, |(_, row)| row);
            self.column = column;
        }
    }

    fn hints(&self, _: &Current, hints: &mut Hints) {
        if self.takes_decisions() {
            let kind = self.link().map(|link| link.kind);
            hints.offer(kind.is_none(), &[(Action::ConfirmLink, "link")]);
            hints.offer(
                !matches!(kind, Some(LinkKind::Cited | LinkKind::Confirmed)),
                &[(Action::ConfirmLink, "confirm")],
            );
            hints.offer(kind.is_some_and(|kind| kind != LinkKind::Rejected), &[(Action::RejectLink, "reject")]);
            hints.offer(self.has_strong_suggestion(), &[(Action::ConfirmStrong, "all strong")]);
            hints.offer(!self.row_is_covered(), &[(Action::ReportGap, "finding")]);
        }
        hints.offer(self.has_other_views(), &[(Action::NextView, "next matrix")]);
        let other = if self.is_list { "grid" } else { "list" };
        hints.offer(self.cell().is_some(), &[(Action::ListView, other), (Action::Open, "read")]);
    }

    fn is_empty(&self) -> bool {
        self.matrices.get(self.view).is_none_or(|it| it.rows.is_empty() || it.columns.is_empty())
    }

    fn wanted_rows(&self, _: usize, is_focused: bool) -> usize {
        self.height(is_focused)
    }
}
