//! Entering the walkthrough, and turning its pages.

use super::{Beside, Done, ReviewScreen, count};
use crate::{
    model::Reconciliation,
    review::Stage,
    text::Lines,
    tui::{
        action::{Action, Pane},
        panes::{
            artifact::{Sheet, Viewer},
            code::CodePane,
            walkthrough::Walkthrough,
        },
        shell::Shell,
    },
    workspace::{Depth, Error},
};

impl ReviewScreen {
    fn bookmark_name(&self) -> String {
        format!("walkthrough {}", self.panes.unit.path.name())
    }

    pub(super) fn toggle_walk(&mut self, shell: &mut Shell) -> Done {
        let Some(page) = self.panes.walk.as_ref().map(|walk| walk.item().place.clone()) else {
            return self.start_walk(shell);
        };
        self.end_walk()?;
        let Some((from, row, first_page)) = self.walk_start.take() else { return Ok(()) };
        match (self.session.index_of(&from).filter(|_| from.stage < Stage::Plan), row) {
            (Some(index), _) => self.switch_to(index, shell),
            // A glance loses nobody their place.
            (None, Some(row)) if page == first_page => {
                let (unit, panes) = self.parts()?;
                panes.findings.select(&row, unit);
                self.lead_from_findings()
            }
            _ => Ok(()),
        }
    }

    pub(super) fn end_walk(&mut self) -> Done {
        if let Some(walk) = self.panes.walk.take() {
            let (unit, panes) = self.parts()?;
            panes.artifact = Viewer::new(panes.artifact.sheet.clone());
            panes.findings.scope = None;
            panes.findings.refresh(unit);
            panes.reset_beside(unit);
            panes.show(unit, &walk.item().place);
            panes.follow(unit, &walk.item().place, Pane::Artifact);
            self.focus_on(Pane::Findings)?;
        }
        Ok(())
    }

    fn start_walk(&mut self, shell: &mut Shell) -> Done {
        let (from, row) = (self.panes.unit.clone(), self.panes.findings.selected_id().cloned());
        let chosen = match self.focus {
            Pane::Artifact | Pane::Dependencies => Some(self.panes.artifact.place()),
            _ => self.panes.findings.row().and_then(|row| Some(row.task(self.unit().ok()?)?.task.place.clone())),
        };
        // From an intent or a spec, it is still the plan that is meant.
        let plan = self.session.slots.iter().position(|slot| slot.unit.stage == Stage::Plan);
        if let Some(plan) = plan.filter(|_| self.panes.unit.stage < Stage::Plan) {
            self.switch_to(plan, shell)?;
        }
        let bookmark = self.session.state().recall(&self.bookmark_name()).unwrap_or_default();
        self.panes.walk = Walkthrough::new(self.unit()?, bookmark);
        let Some(walk) = &mut self.panes.walk else {
            return Error::refused("No task was recognised here, so there is nothing to walk through.");
        };
        if let Some(place) = chosen {
            walk.turn_to(&place);
        }
        self.walk_start = Some((from, row, walk.item().place.clone()));
        let (unit, panes) = self.parts()?;
        panes.come_home(unit);
        shell.clear_notice();
        self.is_zoomed = false;
        self.focus_on(Pane::Artifact)?;
        self.open_page(true)
    }

    pub(super) fn turn_page(&mut self, forward: bool, shell: &mut Shell) -> Done {
        let undecided = self.unit()?.review.findings.iter().filter(|finding| finding.needs_decision()).count();
        let Some(walk) = &mut self.panes.walk else { return Ok(()) };
        if walk.turn(forward) {
            return self.open_page(true);
        }
        match walk.unread() {
            _ if !forward => shell.say("This is the first task."),
            0 if undecided > 0 => shell.say(format!(
                "Every task is read, with {} undecided; {} leaves the walkthrough.",
                count(undecided, "finding"),
                shell.key(Action::Close)
            )),
            0 => shell.cheer(format!(
                "Every task is read; {} signs, and {} leaves the walkthrough.",
                shell.key(Action::SignStage),
                shell.key(Action::Close)
            )),
            unread => shell.say(format!("This is the last task; unread before it: {unread}.")),
        }
        Ok(())
    }

    /// Fills the panes with the walkthrough's task. One that was not just turned to is not marked read.
    pub(super) fn open_page(&mut self, is_turned_to: bool) -> Done {
        for (_, check) in self.unit()?.checks().filter(|(_, check)| check.question.is_some()) {
            self.panes.findings.evidence.entry(check.id).or_insert_with(|| self.session.evidence(self.index, check));
        }
        // The diff is a bonus here: where git cannot give it, the page does without.
        let result_slot = self.result_slot().filter(|&slot| self.session.check(slot, Depth::Forced).is_ok());
        let rows = usize::from(self.body().height) * 3 / 5;
        let (name, state, language) = (self.bookmark_name(), self.session.state(), self.language());
        let (unit, panes) = (self.session.assessment(self.index)?, &mut self.panes);
        let Some(walk) = &mut panes.walk else { return Ok(()) };
        let place = walk.item().place.clone();
        walk.write_brief(unit, language);
        if let Some(sheet) = Sheet::at(&unit.context, &place) {
            // A node of a diagram is a line in a fence, and makes sense only with the rest of that.
            let around = sheet.file.fences_in(Lines::new(0, place.line())).last().map(|fence| fence.lines);
            let around = around.filter(|fence| fence.contains(place.lines.last));
            panes.artifact = Viewer::within(sheet, around.unwrap_or(place.lines), rows);
            if around.is_some() {
                panes.artifact.go_to(place.lines);
            }
        }
        let result = result_slot.and_then(|slot| self.session.assessment(slot).ok()?.reconciliation());
        let has_diff =
            |result: &&Reconciliation| result.tasks.iter().any(|it| it.task.place == place && !it.changed.is_empty());
        panes.beside = result.filter(has_diff).map(|result| {
            let mut code = CodePane::default();
            code.follow(result, &place);
            Beside::Code(code)
        });
        panes.findings.scope = Some(place);
        if is_turned_to {
            walk.mark_read();
            let _ = state.remember(&name, &walk.bookmark);
            panes.findings.start(unit);
            panes.findings.see_listed();
        } else {
            panes.findings.refresh(unit);
        }
        self.keep_focus_in_sight();
        Ok(())
    }
}
