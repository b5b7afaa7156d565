//! The one selection: whichever pane moves, the others follow it to the same thing.

use super::{Beside, Desk, Done};
use crate::{
    review::Finding,
    text::Place,
    tui::{action::PaneId, panes::changes::ChangesPane},
    workspace::{Difference, Error, SectionChange},
};

impl Desk {
    /// For the selected question, which is when it is first needed.
    pub fn gather_evidence(&mut self) {
        if let Some(check) = self.panes.findings.check().filter(|check| check.question.is_some()) {
            self.panes.findings.seen.insert(check.id);
            self.panes.findings.evidence.entry(check.id).or_insert_with(|| self.session.evidence(self.index, check));
        }
    }

    /// After the findings pane's cursor has moved.
    pub fn lead_from_findings(&mut self) -> Done {
        self.gather_evidence();
        let (current, panes) = self.parts()?;
        panes.close_evidence(current);
        let row = panes.findings.row().cloned();
        match row.as_ref().and_then(|row| row.place(current)) {
            Some(place) => panes.follow(current, place, PaneId::Findings),
            None => panes.come_home(current),
        }
        let has_come_back = row.and_then(|row| row.finding(current)).is_some_and(Finding::has_come_back);
        self.show_selected_change()?;
        if has_come_back && self.panes.beside.is_none() {
            self.open_changes();
        }
        self.keep_focus_in_sight();
        Ok(())
    }

    /// After a pane's cursor has moved.
    pub fn lead_from(&mut self, leader: PaneId) -> Done {
        if leader == PaneId::Findings {
            return self.lead_from_findings();
        }
        let (current, panes) = self.parts()?;
        if let Some(place) = panes.get(leader).and_then(|pane| pane.selection(current)) {
            panes.follow(current, &place, leader);
            if leader == PaneId::Beside && panes.preview().is_some() && !place.holds(&panes.artifact.place()) {
                panes.show(current, &place);
            }
        }
        Ok(())
    }

    pub fn keep_focus_in_sight(&mut self) {
        if self.focus == PaneId::Beside && self.panes.get(PaneId::Beside).is_none() {
            self.focus = PaneId::Artifact;
        }
    }

    pub fn focus_on(&mut self, pane: PaneId) -> Done {
        if pane == PaneId::Coverage && self.panes.walk.is_some() {
            return Error::refused("The matrix is outside the walkthrough; Esc leaves it.");
        }
        self.focus = pane;
        self.companion = if pane.is_for_reading() { self.companion } else { pane };
        if matches!(pane, PaneId::Dependencies | PaneId::Coverage) && self.panes.walk.is_none() {
            let (current, panes) = self.parts()?;
            panes.load_views(current);
        }
        Ok(())
    }

    /// False if the selected row has no evidence.
    pub fn step_evidence(&mut self, forward: bool) -> Result<bool, Error> {
        let (current, panes) = self.parts()?;
        let evidence = panes.findings.step_evidence(forward);
        Ok(evidence.inspect(|evidence| panes.show_evidence(current, evidence, PaneId::Findings)).is_some())
    }

    pub fn show_phase(&mut self, phase: usize) -> Done {
        let (current, panes) = self.parts()?;
        panes.findings.show_phase(phase, current);
        self.focus_on(PaneId::Findings)?;
        self.lead_from_findings()
    }

    /// A move that `jump_back` returns from.
    pub fn jump(&mut self, place: &Place) -> Done {
        self.remember_place();
        if self
            .panes
            .walk
            .as_mut()
            .is_some_and(|walk| walk.task().is_none_or(|task| !task.place.holds(place)) && walk.turn_to(place))
        {
            self.open_page(true)?;
        }
        let (current, panes) = self.parts()?;
        panes.show(current, place);
        panes.follow(current, place, PaneId::Artifact);
        Ok(())
    }

    pub fn remember_place(&mut self) {
        let here = self.panes.artifact.place();
        self.jumps.retain(|place| *place != here);
        self.jumps.push(here);
    }

    /// False if nothing has changed.
    pub fn open_changes(&mut self) -> bool {
        let mut difference = self.session.difference(self.index);
        if difference == Difference::default() {
            // Someone's save has recorded the new text, which this reviewer has not seen for all that.
            difference.sections = self.panes.findings.news.sections().map(|it| SectionChange::clone(it)).collect();
        }
        let mut changes = ChangesPane::new(&difference);
        changes.show(&self.panes.artifact.place());
        let has_any = changes.count > 0;
        if has_any {
            self.panes.beside = Some(Beside::Changes(changes));
        }
        has_any
    }

    pub fn close_split(&mut self) -> Done {
        let (current, panes) = self.parts()?;
        panes.reset_beside(current);
        if self.focus == PaneId::Beside { self.focus_on(PaneId::Findings) } else { Ok(()) }
    }
}
