//! Moving about: within a pane, between panes, phases and stages, and with the mouse.

use super::{Beside, Done, Panes, ReviewScreen, Tab, saving};
use crate::{
    engine::{Check, Evidence},
    report::verdict,
    review::{Closed, Stage, State},
    text::Place,
    tui::{
        action::{Action, Motion, Pane},
        overlays::Dialog,
        panes::findings::{RowId, Speech},
        shell::Shell,
    },
    workspace::{Depth, Error},
};

const PANES: [Pane; 5] = [Pane::Artifact, Pane::Beside, Pane::Findings, Pane::Dependencies, Pane::Coverage];

impl ReviewScreen {
    /// On coming to a unit: says what is special about it, and shows what to do first.
    pub(super) fn arrive(&mut self, shell: &mut Shell) -> Done {
        let language = self.language();
        let (unit, panes) = self.parts()?;
        if panes.beside.is_none() {
            panes.reset_beside(unit);
        }
        let [changes, keep, base, again] =
            [Action::Changes, Action::Keep, Action::Base, Action::Recheck].map(|action| shell.key(action));
        let escalation = unit.context.topic.format.escalation(unit.round(), &unit.review.findings);
        match (unit.state(), &unit.result, escalation) {
            (.., Some(escalation)) => shell.warn(escalation.say(language)),
            (State::Pending, Some(Err(error)), _) => shell.warn(error.to_string()),
            (State::Pending, ..) if let Some(remark) = verdict::shallow_history(unit) => {
                shell.warn(remark.say(language))
            }
            (State::Pending, ..) => shell.say(format!(
                "Nothing has changed since the plan; {again} looks again, and {base} picks another base."
            )),
            (State::Stale, ..) if unit.review.all_passed() => {
                shell.warn(format!(
                    "Its {} changed after it was signed: {changes} shows how, {keep} says that it still holds.",
                    verdict::stale_stages(unit)
                ));
            }
            (State::Stale, ..) => shell.warn(format!("The text has changed since it was signed; {changes} shows how.")),
            _ if unit.gate == Err(Closed::NeedsRestamp) => shell.warn(saving::restamp_advice(shell)),
            (State::Ok, ..) if unit.is_cached() => shell.cheer(verdict::of_unit(unit).say(language)),
            _ => {}
        }
        self.prefer_question_with_evidence()?;
        self.lead_from_findings()
    }

    /// When the queue has come to a question with nothing to look at, one that has something goes before it.
    fn prefer_question_with_evidence(&mut self) -> Done {
        let (unit, findings) = (self.session.assessment(self.index)?, &mut self.panes.findings);
        let Some(selected) = findings.check().filter(|_| self.panes.walk.is_none()) else { return Ok(()) };
        let checks = unit.phases().iter().enumerate().flat_map(|(at, it)| it.checks.iter().map(move |own| (at, own)));
        let unseen = checks.filter(|(at, check)| findings.is_unseen(*at, check, unit));
        let mut unseen: Vec<&Check> = unseen.map(|(_, check)| check).collect();
        let Some(here) = unseen.iter().position(|check| check.id == selected.id) else { return Ok(()) };
        unseen.rotate_left(here);
        let gathered = &mut findings.evidence;
        let has_evidence =
            |it: &&Check| !gathered.entry(it.id).or_insert_with(|| self.session.evidence(self.index, it)).is_empty();
        if let Some(check) = unseen.into_iter().find(has_evidence) {
            findings.select(&RowId::Check(check.id.to_owned()), unit);
        }
        Ok(())
    }

    /// After the queue has moved on. A question shows the first thing to look at.
    pub(super) fn show_next_decision(&mut self) -> Done {
        self.prefer_question_with_evidence()?;
        self.lead_from_findings()?;
        if self.panes.walk.is_none() && self.panes.findings.current_evidence().is_none() {
            self.step_evidence(true)?;
        }
        Ok(())
    }

    /// For the selected question, which is when it is first needed.
    pub(super) fn gather_evidence(&mut self) {
        if let Some(check) = self.panes.findings.check().filter(|check| check.question.is_some()) {
            self.panes.findings.seen.insert(check.id);
            self.panes.findings.evidence.entry(check.id).or_insert_with(|| self.session.evidence(self.index, check));
        }
    }

    /// After the findings pane's cursor has moved.
    pub(super) fn lead_from_findings(&mut self) -> Done {
        self.gather_evidence();
        let (unit, panes) = self.parts()?;
        panes.close_evidence(unit);
        let row = panes.findings.row().cloned();
        match row.as_ref().and_then(|row| row.place(unit)) {
            Some(place) => panes.follow(unit, place, Pane::Findings),
            None => panes.come_home(unit),
        }
        let finding = row.and_then(|row| row.finding(unit));
        if finding.is_some_and(|it| it.is_open() && (it.earlier_verdict.is_some() || it.anchor.changed))
            && panes.beside.is_none()
        {
            self.open_changes();
        }
        self.keep_focus_in_sight();
        Ok(())
    }

    pub(super) fn keep_focus_in_sight(&mut self) {
        if self.focus == Pane::Beside && self.panes.beside.is_none() {
            self.focus = Pane::Artifact;
        }
    }

    /// After a pane's cursor has moved.
    pub(super) fn lead_from(&mut self, pane: Pane) -> Done {
        let (unit, panes) = self.parts()?;
        let place = match (pane, &panes.beside) {
            (Pane::Findings, _) => return self.lead_from_findings(),
            (Pane::Artifact, _) => Some(panes.artifact.place()),
            (Pane::Beside, Some(Beside::Document { viewer, .. })) => Some(viewer.place()),
            (Pane::Dependencies, _) if panes.walk.is_none() => panes.graph.item().map(|item| item.place.clone()),
            (Pane::Coverage, _) => panes.coverage.place(|place| panes.is_own(place)).cloned(),
            _ => None,
        };
        if let Some(place) = place {
            panes.follow(unit, &place, pane);
        }
        Ok(())
    }

    pub(super) fn go(&mut self, pane: Pane, motion: Motion, shell: &mut Shell) -> Done {
        let is_sideways = matches!(motion, Motion::Left | Motion::Right);
        if self.panes.walk.is_some() && is_sideways {
            return self.turn_page(motion == Motion::Right, shell);
        }
        let (unit, panes) = self.parts()?;
        match (pane, &mut panes.beside, &mut panes.walk) {
            (Pane::Artifact, ..) => panes.artifact.go(motion),
            (Pane::Findings, ..) if is_sideways => return self.step_evidence(motion == Motion::Right).map(drop),
            (Pane::Findings, ..) => panes.findings.go(motion, unit),
            (Pane::Dependencies, _, Some(walk)) => walk.brief.scroll(motion),
            (Pane::Dependencies, ..) => panes.graph.go(motion),
            (Pane::Coverage, ..) => panes.coverage.go(motion),
            (Pane::Beside, Some(Beside::Document { viewer, .. }), _) => viewer.go(motion),
            (Pane::Beside, Some(Beside::Code(code)), _) => code.go(motion),
            (Pane::Beside, Some(Beside::Changes(changes)), _) => changes.pager.scroll(motion),
            (Pane::Beside, None, _) => {}
        }
        self.lead_from(pane)
    }

    /// False if the selected row has no evidence.
    fn step_evidence(&mut self, forward: bool) -> Result<bool, Error> {
        let (unit, panes) = self.parts()?;
        let evidence = panes.findings.step_evidence(forward);
        Ok(evidence.inspect(|evidence| panes.show_evidence(unit, evidence, Pane::Findings)).is_some())
    }

    pub(super) fn open_selection(&mut self, shell: &mut Shell) -> Done {
        if self.focus == Pane::Findings && self.step_evidence(true)? {
            return Ok(());
        }
        let speech = Speech { keymap: &shell.keymap, language: self.language() };
        let (focus, (unit, panes)) = (self.focus, self.parts()?);
        match (focus, &mut panes.beside) {
            (Pane::Artifact, _) if panes.artifact.toggle_fold() => {}
            (Pane::Artifact, _) => self.focus_on(Pane::Findings)?,
            (Pane::Beside, Some(Beside::Document { viewer, .. })) => _ = viewer.toggle_fold(),
            (Pane::Findings, _) if panes.findings.is_cut_short => {
                let detail = panes.findings.detail(unit, speech);
                shell.dialog(Dialog::new("In full", detail).wide());
            }
            (Pane::Coverage, _) => {
                if let Some((row, column)) = panes.coverage.cell().filter(|_| panes.coverage.takes_decisions()) {
                    let both = Evidence::new(column.place.clone(), "").beside(row.place.clone());
                    panes.show_evidence(unit, &both, Pane::Coverage);
                } else {
                    self.lead_from(Pane::Coverage)?;
                }
                self.focus_on(Pane::Artifact)?;
            }
            (Pane::Dependencies, _) => self.lead_from(focus).and_then(|()| self.focus_on(Pane::Artifact))?,
            _ => self.focus_on(Pane::Artifact)?,
        }
        Ok(())
    }

    /// Closes the innermost thing that is open.
    pub(super) fn close(&mut self, shell: &mut Shell) -> Done {
        let has_closed = self.panes.artifact.clear_selection()
            || self.panes.findings.clear_selection()
            || !std::mem::take(&mut self.search.query).is_empty()
            || std::mem::take(&mut self.is_zoomed);
        match &self.panes.beside {
            _ if has_closed => Ok(()),
            Some(Beside::Document { .. } | Beside::Changes(_)) => self.close_split(),
            _ if self.panes.walk.is_some() => self.toggle_walk(shell),
            _ => self.focus_on(Pane::Findings),
        }
    }

    pub(super) fn close_split(&mut self) -> Done {
        let (unit, panes) = self.parts()?;
        panes.reset_beside(unit);
        if self.focus == Pane::Beside { self.focus_on(Pane::Findings) } else { Ok(()) }
    }

    pub(super) fn focus_on(&mut self, pane: Pane) -> Done {
        if pane == Pane::Coverage && self.panes.walk.is_some() {
            return Error::refused("The matrix is outside the walkthrough; Esc leaves it.");
        }
        self.focus = pane;
        self.companion = if matches!(pane, Pane::Artifact | Pane::Beside) { self.companion } else { pane };
        if matches!(pane, Pane::Dependencies | Pane::Coverage) && self.panes.walk.is_none() {
            let (unit, panes) = self.parts()?;
            panes.load_views(unit);
        }
        Ok(())
    }

    pub(super) fn cycle_focus(&mut self, forward: bool) -> Done {
        let exists = |pane: &Pane| match pane {
            Pane::Beside => self.panes.beside.is_some(),
            Pane::Coverage => self.panes.walk.is_none(),
            _ => true,
        };
        let panes: Vec<Pane> = PANES.into_iter().filter(exists).collect();
        let here = panes.iter().position(|&pane| pane == self.focus).unwrap_or(0);
        self.focus_on(panes[(here + if forward { 1 } else { panes.len() - 1 }) % panes.len()])
    }

    pub(super) fn step_phase(&mut self, forward: bool, shell: &mut Shell) -> Done {
        if self.panes.walk.is_some() {
            return self.turn_page(forward, shell);
        }
        let phase = if forward { self.panes.findings.phase + 1 } else { self.panes.findings.phase.wrapping_sub(1) };
        if phase >= self.unit()?.specs.len() {
            let (end, stage) = if forward { ("last", Action::NextStage) } else { ("first", Action::PreviousStage) };
            return Error::refused(format!("This is the {end} phase; {} changes the stage.", shell.key(stage)));
        }
        self.show_phase(phase)
    }

    pub(super) fn show_phase(&mut self, phase: usize) -> Done {
        let (unit, panes) = self.parts()?;
        panes.findings.show_phase(phase, unit);
        self.focus_on(Pane::Findings)?;
        self.lead_from_findings()
    }

    pub(super) fn step_stage(&mut self, forward: bool, shell: &mut Shell) -> Done {
        let index = if forward { self.index + 1 } else { self.index.wrapping_sub(1) };
        if index >= self.session.slots.len() {
            return Error::refused(format!("This is the topic's {} stage.", if forward { "last" } else { "first" }));
        }
        self.visit(index, shell)
    }

    /// Only the documents are watched, so git is asked anew on the way to a result.
    fn visit(&mut self, index: usize, shell: &mut Shell) -> Done {
        let unit = self.session.slots[index].unit.clone();
        if unit.stage == Stage::Result && index != self.index {
            self.reload(shell)?;
        }
        self.switch_to(self.session.index_of(&unit).unwrap_or(self.index), shell)
    }

    pub(super) fn switch_to(&mut self, index: usize, shell: &mut Shell) -> Done {
        if index == self.index {
            return Ok(());
        }
        let unit = self.session.check(index, Depth::Checked)?;
        let is_same = |panes: &Panes| (panes.unit.stage, &panes.unit.path) == (unit.stage(), &unit.context.unit.path);
        let panes = self.parked.iter().position(is_same).map_or_else(|| Panes::new(unit), |at| self.parked.remove(at));
        self.parked.push(std::mem::replace(&mut self.panes, panes));
        (self.index, self.jumps) = (index, Vec::new());
        self.refresh_texts()?;
        self.focus_on(Pane::Findings)?;
        self.arrive(shell)
    }

    /// A move that `jump_back` returns from.
    pub(super) fn jump(&mut self, place: &Place) -> Done {
        self.remember_place();
        if self.panes.walk.as_mut().is_some_and(|walk| !walk.item().place.holds(place) && walk.turn_to(place)) {
            self.open_page(true)?;
        }
        let (unit, panes) = self.parts()?;
        panes.show(unit, place);
        panes.follow(unit, place, Pane::Artifact);
        Ok(())
    }

    pub(super) fn remember_place(&mut self) {
        let here = self.panes.artifact.place();
        self.jumps.retain(|place| *place != here);
        self.jumps.push(here);
    }

    pub(super) fn jump_back(&mut self) -> Done {
        let here = self.panes.artifact.place();
        let Some(place) = std::iter::from_fn(|| self.jumps.pop()).find(|place| *place != here) else {
            return Error::refused("There is no earlier place to go back to.");
        };
        self.jump(&place)?;
        self.jumps.pop();
        Ok(())
    }

    pub fn click(&mut self, x: u16, y: u16, shell: &mut Shell) -> Done {
        self.break_away(shell);
        match self.tabs.iter().find(|(area, _)| area.contains((x, y).into())).map(|(_, tab)| *tab) {
            Some(Tab::Unit(index)) if index < self.session.slots.len() => return self.visit(index, shell),
            Some(Tab::Phase(phase)) => return self.show_phase(phase),
            _ => {}
        }
        let Some(&(pane, area)) = self.areas.iter().find(|(_, area)| area.contains((x, y).into())) else {
            return Ok(());
        };
        self.focus_on(pane)?;
        let Some(row) = usize::from(y - area.y).checked_sub(1) else { return Ok(()) };
        let (unit, panes) = self.parts()?;
        match (pane, &mut panes.beside) {
            (Pane::Artifact, _) => panes.artifact.click(row),
            (Pane::Findings, _) => panes.findings.click(row, unit),
            (Pane::Dependencies, _) => panes.graph.click(x, y),
            (Pane::Coverage, _) => panes.coverage.click(x, y),
            (Pane::Beside, Some(Beside::Document { viewer, .. })) => viewer.click(row),
            (Pane::Beside, Some(Beside::Code(code))) => code.click(row),
            (Pane::Beside, _) => {}
        }
        self.lead_from(pane)
    }

    /// The wheel moves the pane under the pointer.
    pub fn wheel(&mut self, x: u16, y: u16, motion: Motion, shell: &mut Shell) -> Done {
        let Some(&(pane, area)) = self.areas.iter().find(|(_, area)| area.contains((x, y).into())) else {
            return Ok(());
        };
        if pane == Pane::Findings && self.panes.findings.is_below_list(usize::from(y - area.y)) {
            return self.step_evidence(motion == Motion::Down).map(drop);
        }
        let steps = if matches!(pane, Pane::Artifact | Pane::Beside) { 3 } else { 1 };
        match (pane, &mut self.panes.beside) {
            (Pane::Artifact, _) => self.panes.artifact.roll(motion, steps),
            (Pane::Beside, Some(Beside::Document { viewer, .. })) => viewer.roll(motion, steps),
            _ => {}
        }
        (0..steps).try_for_each(|_| self.go(pane, motion, shell))
    }
}
