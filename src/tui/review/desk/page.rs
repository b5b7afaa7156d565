//! Filling the panes with one task of the walkthrough, and emptying them again.

use super::{Beside, Desk, Done};
use crate::{
    model::{ItemKind, Reconciliation},
    text::Lines,
    tui::{
        action::PaneId,
        panes::{
            artifact::{Sheet, Viewer},
            code::CodePane,
        },
    },
    workspace::Depth,
};

impl Desk {
    pub fn bookmark_name(&self) -> String {
        format!("walkthrough {}", self.panes.unit.path.name())
    }

    /// Fills the panes with the walkthrough's task. One that was not just turned to is not marked read.
    pub fn open_page(&mut self, is_turned_to: bool) -> Done {
        for (_, check) in self.current()?.stored.checks().filter(|(_, check)| check.question.is_some()) {
            self.panes.findings.evidence.entry(check.id).or_insert_with(|| self.session.evidence(self.index, check));
        }
        // The diff is a bonus here: where git cannot give it, the page does without.
        let result_slot = self.result_slot().filter(|&slot| self.session.check(slot, Depth::Forced).is_ok());
        let rows = usize::from(self.body().height) * 3 / 5;
        let (name, state, language) = (self.bookmark_name(), self.session.state(), self.language());
        let (current, panes) = (self.session.current(self.index)?, &mut self.panes);
        let Some(walk) = &mut panes.walk else { return Ok(()) };
        let place = walk.item().place.clone();
        walk.write_brief(current, language);
        if let Some(sheet) = Sheet::at(&current.context, &place) {
            // A node of a diagram is a line in a fence, and makes sense only with the rest of that.
            let around = sheet.file.fences_in(Lines::new(0, place.line())).last().map(|fence| fence.lines);
            let around = around.filter(|fence| fence.contains(place.lines.last));
            panes.artifact = Viewer::within(sheet, around.unwrap_or(place.lines), rows);
            let name = if walk.item().kind == ItemKind::Task { "1 Task" } else { "1 Artifact" };
            panes.artifact.caption = Some((name, walk.item().name()));
            if around.is_some() {
                panes.artifact.go_to(place.lines);
            }
        }
        let result = result_slot.and_then(|slot| self.session.current(slot).ok()?.reconciliation());
        let has_diff =
            |result: &&Reconciliation| result.tasks.iter().any(|it| it.task.place == place && !it.changed.is_empty());
        panes.beside = result.filter(has_diff).map(|result| {
            let mut code = CodePane::default();
            code.show_at(result, &place);
            Beside::Code(code)
        });
        panes.findings.scope = Some(place);
        if is_turned_to {
            walk.mark_read();
            let _ = state.remember(&name, &walk.bookmark);
            panes.findings.start(current);
            panes.findings.see_listed();
        } else {
            panes.findings.refresh(current);
        }
        self.keep_focus_in_sight();
        Ok(())
    }

    pub fn end_walk(&mut self) -> Done {
        if let Some(walk) = self.panes.walk.take() {
            let (current, panes) = self.parts()?;
            panes.artifact = Viewer::new(panes.artifact.sheet.clone());
            panes.findings.scope = None;
            panes.findings.refresh(current);
            panes.reset_beside(current);
            panes.show(current, &walk.item().place);
            panes.follow(current, &walk.item().place, PaneId::Artifact);
            self.focus_on(PaneId::Findings)?;
        }
        Ok(())
    }
}
