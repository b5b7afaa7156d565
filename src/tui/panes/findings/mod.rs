//! The phase's whole checklist, with its findings under their items, and the selected row shown whole.

mod detail;
mod draw;
mod news;
mod rows;

use foldhash::{HashMap, HashSet};
use ratatui::{buffer::Buffer, layout::Rect};

use super::{
    hints::{Hints, NEW_FINDING, VERDICTS},
    pane::{Click, Pane, Scene},
};
use crate::{
    engine::{Check, Current, Evidence},
    review::{Finding, FindingKey, Severity, Verdict},
    text::Place,
    tui::action::{Action, Motion},
};

pub use news::News;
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
    greeted: HashSet<FindingKey>,
    pub news: News,
    /// The selected row's text did not fit when it was last drawn.
    pub is_cut_short: bool,
}

impl FindingsPane {
    /// After anything that changes the review or what is listed.
    pub fn refresh(&mut self, current: &Current) {
        self.phase = self.phase.min(current.stored.specs.len().saturating_sub(1));
        self.rows = self.build_rows(current, self.all_phases);
        let kept = self.selected.as_ref().and_then(|id| self.rows.iter().position(|row| row.is(id, current)));
        let step = self.step.filter(|_| kept.is_some());
        self.anchor = None;
        self.set_cursor(kept.unwrap_or(self.cursor), current);
        self.step = step;
    }

    /// On the nearest row that is no heading.
    fn set_cursor(&mut self, wanted: usize, current: &Current) {
        let wanted = wanted.min(self.rows.len().saturating_sub(1));
        let mut candidates = (wanted..self.rows.len()).chain((0..wanted).rev());
        self.cursor = candidates.find(|&at| !matches!(self.rows[at], Row::Heading(..))).unwrap_or(0);
        self.selected = self.rows.get(self.cursor).and_then(|row| row.id(current));
        self.step = None;
        if self.all_phases || self.scope.is_some() {
            self.phase = self.rows.get(self.cursor).and_then(|row| row.phase(current)).unwrap_or(self.phase);
        }
    }

    pub fn show_phase(&mut self, phase: usize, current: &Current) {
        (self.phase, self.selected) = (phase, None);
        self.rows = self.build_rows(current, self.all_phases);
        let in_phase = || (0..self.rows.len()).filter(|&at| self.rows[at].phase(current) == Some(phase));
        let first = in_phase().find(|&at| self.waits(&self.rows[at], current)).or_else(|| in_phase().next());
        self.set_cursor(first.unwrap_or(0), current);
    }

    /// Lists whatever phase it takes to select this row. False if there is none.
    pub fn select(&mut self, id: &RowId, current: &Current) -> bool {
        if !self.rows.iter().any(|row| row.is(id, current)) {
            let everything = self.build_rows(current, true);
            let Some(row) = everything.iter().find(|row| row.is(id, current)) else { return false };
            self.phase = row.phase(current).unwrap_or(self.phase);
        }
        (self.selected, self.step) = (Some(id.clone()), None);
        self.refresh(current);
        true
    }

    /// `row` counts from the frame's top.
    pub fn is_below_list(&self, row: usize) -> bool {
        row > self.page + 1 && self.has_evidence()
    }

    fn waits(&self, row: &Row, current: &Current) -> bool {
        match row {
            Row::Finding(index) => {
                let finding = &current.review.findings[*index];
                finding.needs_decision()
                    || rows::conflict_on(current, finding).is_some()
                    || self.news.has_reply(finding)
            }
            Row::Change(change) => self.news.is_unseen(change),
            Row::Check { phase, check } => {
                self.is_unseen(*phase, check, current) && self.evidence.get(check.id).is_none_or(|it| !it.is_empty())
            }
            Row::Heading(..) | Row::Task(_) => false,
        }
    }

    pub fn is_unseen(&self, phase: usize, check: &Check, current: &Current) -> bool {
        current.asks(check)
            && !self.seen.contains(check.id)
            && !current.review.has_passed(current.stored.specs[phase].name)
            && !current.is_pending()
    }

    /// Moves up to the nearest checklist item, where no verdict key does anything.
    pub fn rest_on_item(&mut self, current: &Current) {
        let is_item = |at: &usize| matches!(self.rows.get(*at), Some(Row::Check { .. }));
        let item = (0..=self.cursor).rfind(is_item).or_else(|| (0..self.rows.len()).find(is_item));
        self.set_cursor(item.unwrap_or(0), current);
    }

    /// A page of the walkthrough shows its questions all at once.
    pub fn see_listed(&mut self) {
        self.seen.extend(
            self.rows.iter().filter_map(|row| if let Row::Check { check, .. } = row { Some(check.id) } else { None }),
        );
    }

    /// Goes to the next row, in any phase, that needs a decision. False if none does. What a change to the text or
    /// someone's save has brought back comes first, once.
    pub fn next_decision(&mut self, current: &Current, findings_first: bool) -> bool {
        let all = self.build_rows(current, true);
        let here = self.selected.as_ref().and_then(|id| all.iter().position(|row| row.is(id, current)));
        let (before, after) = all.split_at(here.map_or(0, |here| here + 1));
        let waiting = || after.iter().chain(before).filter(|row| self.waits(row, current));
        let has_come_back = |finding: &&Finding| {
            (finding.anchor.changed
                || finding.earlier_verdict.is_some()
                || self.news.has_reply(finding)
                || rows::conflict_on(current, finding).is_some())
                && !self.greeted.contains(&finding.key)
        };
        let back = waiting().filter_map(|row| row.finding(current)).find(has_come_back).map(|it| it.key.clone());
        let next = match findings_first {
            // After the last finding, the questions start from the top.
            true => {
                waiting().find(|row| matches!(row, Row::Finding(_))).or(all.iter().find(|it| self.waits(it, current)))
            }
            // Changed sections stand first in the list, and come before anything that was there last time.
            false => all
                .iter()
                .find(|row| matches!(row, Row::Change(_)) && self.waits(row, current))
                .or_else(|| waiting().next()),
        };
        let id = back.clone().map(RowId::Finding).or_else(|| next?.id(current));
        self.greeted.extend(back);
        id.is_some_and(|id| self.select(&id, current))
    }

    /// After the files were read again.
    pub fn forget_what_was_gathered(&mut self) {
        self.evidence.clear();
        self.greeted.clear();
    }

    /// Starts on the first finding that needs a decision, or else in the first phase that has not passed.
    pub fn start(&mut self, current: &Current) {
        self.selected = None;
        if !self.next_decision(current, true) {
            self.show_phase(
                current.stored.specs.iter().position(|spec| !current.review.has_passed(spec.name)).unwrap_or(0),
                current,
            );
        }
    }

    pub fn row(&self) -> Option<&Row> {
        self.rows.get(self.cursor)
    }

    pub fn finding<'a>(&self, current: &'a Current) -> Option<&'a Finding> {
        self.row()?.finding(current)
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

    pub fn findings<'a>(&self, current: &'a Current) -> Vec<&'a Finding> {
        self.selected_rows().iter().filter_map(|row| row.finding(current)).collect()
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

impl Pane for FindingsPane {
    fn draw(&mut self, buffer: &mut Buffer, area: Rect, scene: &Scene) {
        self.paint(buffer, area, scene);
    }

    fn go(&mut self, motion: Motion, current: &Current) {
        let is_stop = |at: &usize| match motion {
            Motion::NextHeading | Motion::PreviousHeading => matches!(self.rows[*at], Row::Check { .. }),
            _ => !matches!(self.rows[*at], Row::Heading(..)),
        };
        let wanted = match motion {
            Motion::Up | Motion::PreviousHeading => (0..self.cursor).rfind(is_stop).unwrap_or(self.cursor),
            Motion::NextHeading => (self.cursor + 1..self.rows.len()).find(is_stop).unwrap_or(self.cursor),
            _ => motion.in_list(self.cursor, self.rows.len(), self.page),
        };
        self.set_cursor(wanted, current);
    }

    fn click(&mut self, Click { row, .. }: Click, current: &Current) {
        if row < self.page {
            self.set_cursor(self.top + row, current);
        }
    }

    /// Selects the finding or task at a place, if one is listed.
    fn follow(&mut self, place: &Place, current: &Current) {
        let is_here = |row: &Row| row.place(current).is_some_and(|own| own.holds(place));
        let is_near = |row: &Row| is_here(row) || row.place(current).is_some_and(|own| place.holds(own));
        if !self.rows.get(self.cursor).is_some_and(is_here)
            && let Some(at) = self.rows.iter().position(|row| !matches!(row, Row::Change(_)) && is_near(row))
        {
            self.set_cursor(at, current);
        }
    }

    fn selection(&self, current: &Current) -> Option<Place> {
        self.row()?.place(current).cloned()
    }

    fn hints(&self, current: &Current, hints: &mut Hints) {
        if self.is_selecting() {
            hints.add(&VERDICTS);
            return hints.add(&[(Action::Note, "reply"), (Action::Close, "cancel")]);
        }
        let finding = self.finding(current);
        let open = finding.filter(|finding| finding.is_open());
        let can_repair =
            open.is_some_and(|it| it.fires && !current.context.topic.format.repairs(&current.context, it).is_empty());
        hints.offer(can_repair, &[(Action::Repair, "repair")]);
        hints.offer(open.is_some_and(|it| it.earlier_verdict.is_some()), &[(Action::Keep, "keep verdicts")]);
        hints.offer(open.is_some_and(|it| it.anchor.changed && !it.fires), &[(Action::Fixed, "fixed")]);
        hints.offer(open.is_some(), &VERDICTS);
        hints.offer(finding.is_some() && open.is_none(), &[(Action::Reopen, "reopen")]);
        hints.offer(self.has_evidence(), &[(Action::Open, "evidence")]);
        hints.offer(self.check().is_some_and(|check| check.question.is_some()), &[NEW_FINDING]);
    }
}
