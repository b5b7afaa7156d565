//! The phase's whole checklist, with its findings under their items, and the selected row shown whole.

mod detail;
mod draw;
mod rows;

use std::collections::{HashMap, HashSet};

use crate::{
    engine::{Assessment, Check, Evidence},
    review::{Finding, Severity, Verdict},
    text::Place,
    tui::action::Motion,
};

pub use detail::Speech;
pub use rows::{Row, RowId};

#[derive(Default)]
pub struct FindingsPane {
    pub phase: usize,
    pub all_phases: bool,
    pub severity: Option<Severity>,
    pub verdict: Option<Verdict>,
    /// In the walkthrough, the task whose findings and questions are listed, from every phase.
    pub scope: Option<Place>,
    rows: Vec<Row>,
    cursor: usize,
    /// What the cursor is on, so that it stays there when the rows change.
    selected: Option<RowId>,
    /// Where a selection of rows began.
    anchor: Option<usize>,
    top: usize,
    page: usize,
    /// By checklist item, once gathered.
    pub evidence: HashMap<&'static str, Vec<Evidence>>,
    /// Which piece of the selected question's evidence is being looked at.
    step: Option<usize>,
    /// The questions that have been on screen.
    pub seen: HashSet<&'static str>,
    /// The findings that a change brought back, and that the queue has led to once already.
    greeted: HashSet<String>,
    /// The selected row's text did not fit when it was last drawn.
    pub is_cut_short: bool,
}

impl FindingsPane {
    /// After anything that changes the review or what is listed.
    pub fn refresh(&mut self, unit: &Assessment) {
        self.phase = self.phase.min(unit.specs.len().saturating_sub(1));
        self.rows = self.build_rows(unit, self.all_phases);
        let kept = self.selected.as_ref().and_then(|id| self.rows.iter().position(|row| row.is(id, unit)));
        let step = self.step.filter(|_| kept.is_some());
        self.anchor = None;
        self.set_cursor(kept.unwrap_or(self.cursor), unit);
        self.step = step;
    }

    /// On the nearest row that is no heading.
    fn set_cursor(&mut self, wanted: usize, unit: &Assessment) {
        let wanted = wanted.min(self.rows.len().saturating_sub(1));
        let mut candidates = (wanted..self.rows.len()).chain((0..wanted).rev());
        self.cursor = candidates.find(|&at| !matches!(self.rows[at], Row::Heading(..))).unwrap_or(0);
        self.selected = self.rows.get(self.cursor).and_then(|row| row.id(unit));
        self.step = None;
        if self.all_phases || self.scope.is_some() {
            self.phase = self.rows.get(self.cursor).and_then(|row| row.phase(unit)).unwrap_or(self.phase);
        }
    }

    pub fn show_phase(&mut self, phase: usize, unit: &Assessment) {
        (self.phase, self.selected) = (phase, None);
        self.rows = self.build_rows(unit, self.all_phases);
        let in_phase = || (0..self.rows.len()).filter(|&at| self.rows[at].phase(unit) == Some(phase));
        let first = in_phase().find(|&at| self.waits(&self.rows[at], unit)).or_else(|| in_phase().next());
        self.set_cursor(first.unwrap_or(0), unit);
    }

    /// Lists whatever phase it takes to select this row. False if there is none.
    pub fn select(&mut self, id: &RowId, unit: &Assessment) -> bool {
        if !self.rows.iter().any(|row| row.is(id, unit)) {
            let everything = self.build_rows(unit, true);
            let Some(row) = everything.iter().find(|row| row.is(id, unit)) else { return false };
            self.phase = row.phase(unit).unwrap_or(self.phase);
        }
        (self.selected, self.step) = (Some(id.clone()), None);
        self.refresh(unit);
        true
    }

    pub fn go(&mut self, motion: Motion, unit: &Assessment) {
        let is_stop = |at: &usize| match motion {
            Motion::NextHeading | Motion::PreviousHeading => matches!(self.rows[*at], Row::Check { .. }),
            _ => !matches!(self.rows[*at], Row::Heading(..)),
        };
        let wanted = match motion {
            Motion::Up | Motion::PreviousHeading => (0..self.cursor).rfind(is_stop).unwrap_or(self.cursor),
            Motion::NextHeading => (self.cursor + 1..self.rows.len()).find(is_stop).unwrap_or(self.cursor),
            _ => motion.in_list(self.cursor, self.rows.len(), self.page),
        };
        self.set_cursor(wanted, unit);
    }

    pub fn click(&mut self, row: usize, unit: &Assessment) {
        if row < self.page {
            self.set_cursor(self.top + row, unit);
        }
    }

    /// `row` counts from the frame's top.
    pub fn is_below_list(&self, row: usize) -> bool {
        row > self.page + 1 && self.has_evidence()
    }

    /// Selects the finding or task at a place, if one is listed.
    pub fn follow(&mut self, place: &Place, unit: &Assessment) {
        let is_here = |row: &Row| row.place(unit).is_some_and(|own| own.holds(place));
        if !self.rows.get(self.cursor).is_some_and(is_here)
            && let Some(at) =
                self.rows.iter().position(|row| is_here(row) || row.place(unit).is_some_and(|own| place.holds(own)))
        {
            self.set_cursor(at, unit);
        }
    }

    fn waits(&self, row: &Row, unit: &Assessment) -> bool {
        match row {
            Row::Finding(index) => {
                let finding = &unit.review.findings[*index];
                finding.needs_decision() || rows::conflict_on(unit, finding).is_some()
            }
            Row::Check { phase, check } => self.is_unseen(*phase, check, unit),
            Row::Heading(..) | Row::Task(_) => false,
        }
    }

    pub fn is_unseen(&self, phase: usize, check: &Check, unit: &Assessment) -> bool {
        unit.asks(check)
            && !self.seen.contains(check.id)
            && !unit.review.has_passed(unit.specs[phase].name)
            && !unit.is_pending()
    }

    /// Moves up to the nearest checklist item, where no verdict key does anything.
    pub fn rest_on_item(&mut self, unit: &Assessment) {
        let is_item = |at: &usize| matches!(self.rows.get(*at), Some(Row::Check { .. }));
        let item = (0..=self.cursor).rfind(is_item).or_else(|| (0..self.rows.len()).find(is_item));
        self.set_cursor(item.unwrap_or(0), unit);
    }

    /// A page of the walkthrough shows its questions all at once.
    pub fn see_listed(&mut self) {
        self.seen.extend(
            self.rows.iter().filter_map(|row| if let Row::Check { check, .. } = row { Some(check.id) } else { None }),
        );
    }

    /// Goes to the next row, in any phase, that needs a decision. False if none does. What a change to the text or
    /// someone's save has brought back comes first, once.
    pub fn next_decision(&mut self, unit: &Assessment, findings_first: bool) -> bool {
        let all = self.build_rows(unit, true);
        let here = self.selected.as_ref().and_then(|id| all.iter().position(|row| row.is(id, unit)));
        let (before, after) = all.split_at(here.map_or(0, |here| here + 1));
        let waiting = || after.iter().chain(before).filter(|row| self.waits(row, unit));
        let has_come_back = |finding: &&Finding| {
            (finding.anchor.changed || finding.earlier_verdict.is_some() || rows::conflict_on(unit, finding).is_some())
                && !self.greeted.contains(&finding.key)
        };
        let back = waiting().filter_map(|row| row.finding(unit)).find(has_come_back).map(|it| it.key.clone());
        let next = match findings_first {
            // After the last finding, the questions start from the top.
            true => waiting().find(|row| matches!(row, Row::Finding(_))).or(all.iter().find(|it| self.waits(it, unit))),
            false => waiting().next(),
        };
        let id = back.clone().map(RowId::Finding).or_else(|| next?.id(unit));
        self.greeted.extend(back);
        id.is_some_and(|id| self.select(&id, unit))
    }

    /// After the files were read again.
    pub fn forget_what_was_gathered(&mut self) {
        self.evidence.clear();
        self.greeted.clear();
    }

    /// Starts on the first finding that needs a decision, or else in the first phase that has not passed.
    pub fn start(&mut self, unit: &Assessment) {
        self.selected = None;
        if !self.next_decision(unit, true) {
            self.show_phase(unit.specs.iter().position(|spec| !unit.review.has_passed(spec.name)).unwrap_or(0), unit);
        }
    }

    /// Whether the cursor is below the row with this id, or there is no such row.
    pub fn is_after(&self, id: Option<&RowId>, unit: &Assessment) -> bool {
        id.and_then(|id| self.rows.iter().position(|row| row.is(id, unit))).is_none_or(|at| at < self.cursor)
    }

    pub fn row(&self) -> Option<&Row> {
        self.rows.get(self.cursor)
    }

    pub fn selected_id(&self) -> Option<&RowId> {
        self.selected.as_ref()
    }

    pub fn check(&self) -> Option<&'static Check> {
        if let Row::Check { check, .. } = self.row()? { Some(check) } else { None }
    }

    pub fn selected_rows(&self) -> &[Row] {
        let other = self.anchor.unwrap_or(self.cursor);
        self.rows.get(self.cursor.min(other)..=self.cursor.max(other)).unwrap_or_default()
    }

    pub fn findings<'a>(&self, unit: &'a Assessment) -> Vec<&'a Finding> {
        self.selected_rows().iter().filter_map(|row| row.finding(unit)).collect()
    }

    pub fn toggle_selection(&mut self) {
        self.anchor = self.anchor.is_none().then_some(self.cursor);
    }

    pub fn is_selecting(&self) -> bool {
        self.anchor.is_some()
    }

    /// True if there was one.
    pub fn clear_selection(&mut self) -> bool {
        self.anchor.take().is_some()
    }

    /// The selected question's evidence; in the walkthrough, only what concerns the task.
    fn evidence_of(&self, check: &Check) -> Vec<&Evidence> {
        let concerns = |it: &&Evidence| {
            self.scope
                .as_ref()
                .is_none_or(|scope| scope.holds(&it.place) || it.beside.as_ref().is_some_and(|it| scope.holds(it)))
        };
        self.evidence.get(check.id).into_iter().flatten().filter(concerns).collect()
    }

    /// Moves to the selected question's next or previous piece of evidence, and round again.
    pub fn step_evidence(&mut self, forward: bool) -> Option<Evidence> {
        let count = Some(self.evidence_of(self.check()?).len()).filter(|&count| count > 0)?;
        self.step = Some(self.step.map_or(0, |step| step + if forward { 1 } else { count - 1 }) % count);
        self.current_evidence().cloned()
    }

    pub fn has_evidence(&self) -> bool {
        self.check().is_some_and(|check| !self.evidence_of(check).is_empty())
    }

    pub fn current_evidence(&self) -> Option<&Evidence> {
        self.evidence_of(self.check()?).get(self.step?).copied()
    }

    /// The next in turn, with "all" between the last and the first.
    pub fn cycle_severity(&mut self) {
        self.severity = Severity::ALL.get(self.severity.map_or(0, |now| now as usize + 1)).copied();
    }

    pub fn cycle_verdict(&mut self) {
        self.verdict = Verdict::ALL.get(self.verdict.map_or(0, |now| now as usize + 1)).copied();
    }
}
