//! Filling the panes with one page of the walkthrough, and emptying them again.

use super::{Beside, Desk, Done};
use crate::{
    engine::Evidence,
    model::{Item, ItemKind, Reconciliation},
    review::Stage,
    source::Baseline,
    text::{Lines, Place},
    tui::{
        action::PaneId,
        panes::{
            artifact::{Sheet, Viewer},
            code::CodePane,
            preview::{self, PreviewPane},
            walkthrough::Walkthrough,
        },
    },
    workspace::Depth,
};

impl Desk {
    pub fn bookmark_name(&self) -> String {
        format!("walkthrough {}", self.panes.unit.path.name())
    }

    /// The task of the walkthrough's page.
    pub fn walked_task(&self) -> Option<&Item> {
        self.panes.walk.as_ref().and_then(Walkthrough::task)
    }

    /// Fills the panes with the walkthrough's page. One that was not just turned to keeps its place.
    pub fn open_page(&mut self, is_turned_to: bool) -> Done {
        let (task, language) = (self.walked_task().cloned(), self.language());
        let (current, panes) = self.parts()?;
        let Some(walk) = &mut panes.walk else { return Ok(()) };
        walk.write_page(current, language);
        panes.findings.scope = task.as_ref().map(|task| task.place.clone());
        if is_turned_to {
            panes.sources.clear();
            panes.beside = None;
        }
        self.show_page_diff()?;
        match &task {
            Some(task) => self.show_task(task, is_turned_to)?,
            None if is_turned_to => self.panes.artifact = Viewer::of_unit(&self.current()?.context),
            None => {}
        }
        let (current, panes) = self.parts()?;
        if is_turned_to {
            panes.findings.start(current);
            self.focus = if task.is_some() { PaneId::Artifact } else { PaneId::Dependencies };
            self.keep_bookmark();
        } else {
            panes.findings.refresh(current);
        }
        self.keep_focus_in_sight();
        Ok(())
    }

    fn show_task(&mut self, task: &Item, is_turned_to: bool) -> Done {
        for (_, check) in self.current()?.stored.checks().filter(|(_, check)| check.question.is_some()) {
            self.panes.findings.evidence.entry(check.id).or_insert_with(|| self.session.evidence(self.index, check));
        }
        let (rows, place) = (usize::from(self.body().height) * 3 / 5, &task.place);
        let (current, panes) = self.parts()?;
        let concerns = |it: &Evidence| place.holds(&it.place) || it.beside.as_ref().is_some_and(|it| place.holds(it));
        let questions = panes.findings.evidence.values().filter(|evidence| evidence.iter().any(concerns)).count();
        panes.walk.iter_mut().for_each(|walk| walk.questions = questions);
        let Some(sheet) = Sheet::at(&current.context, place) else { return Ok(()) };
        // A node of a diagram is a line in a fence, and makes sense only with the rest of that.
        let around = sheet.file.fences_in(Lines::new(0, place.line())).last().map(|fence| fence.lines);
        let around = around.filter(|fence| fence.contains(place.lines.last) && task.kind != ItemKind::Task);
        let mut viewer = Viewer::within(sheet, around.unwrap_or(place.lines), rows);
        viewer.caption = Some((if task.kind == ItemKind::Task { "1 Task" } else { "1 Artifact" }, task.name()));
        if let Some(preview) = panes.preview() {
            viewer.fold_only(|code| preview.shows(code, &current.context));
        }
        if around.is_some() {
            viewer.go_to(place.lines);
        }
        if is_turned_to || !viewer.has_same_text(&panes.artifact) {
            panes.artifact = viewer;
        }
        Ok(())
    }

    /// The diff that came of the task, once there is one, and otherwise its preview.
    pub fn show_page_diff(&mut self) -> Done {
        let place = self.walked_task().map(|task| task.place.clone());
        let context = self.current()?.context.clone();
        let has_code = place.as_ref().is_some_and(|place| preview::has_code(&context, place));
        // Asking git is slow in a large repository, and of no use before the work has begun.
        let is_only_planned = has_code && context.unit.stage == Stage::Plan && !Baseline::of(&context).has_begun();
        let done = place.as_ref().filter(|_| !is_only_planned).and_then(|place| self.diff_of(place));
        let panes = &mut self.panes;
        let planned = place.filter(|_| has_code && done.is_none()).map(|place| match panes.preview() {
            Some(earlier) if !earlier.is_by_file() => earlier.renewed(&context, &place),
            _ => PreviewPane::at(&context, &place, false),
        });
        panes.keeps_preview = planned.is_some();
        panes.walk.iter_mut().for_each(|walk| walk.has_preview = planned.is_some());
        panes.beside = planned.map(|preview| Beside::Preview(Box::new(preview))).or(done.map(Beside::Code));
        Ok(())
    }

    /// Where git cannot give it, the page does without.
    fn diff_of(&mut self, task: &Place) -> Option<CodePane> {
        let slot = self.result_slot()?;
        let has_diff =
            |result: &&Reconciliation| result.tasks.iter().any(|it| it.task.place == *task && !it.changed.is_empty());
        let result = self.session.check(slot, Depth::Forced).ok()?.reconciliation().filter(has_diff)?;
        let mut code = CodePane::default();
        code.show_at(result, task);
        Some(code)
    }

    /// After a frame: a task is read once the ends of its text and of its preview have been on screen.
    pub fn note_what_was_seen(&mut self) {
        self.note_news_as_seen();
        let is_drawn = |wanted| self.areas.iter().any(|&(pane, area)| pane == wanted && area.height > 2);
        let panes = &mut self.panes;
        let diff =
            panes.preview().filter(|it| !it.is_by_file() && panes.sources.is_empty() && is_drawn(PaneId::Beside));
        let is_diff_at_end = diff.is_some_and(|preview| !preview.listing.has_more_below());
        let Some(walk) = panes.walk.as_mut().filter(|walk| walk.task().is_some()) else { return };
        walk.seen.text |= is_drawn(PaneId::Artifact) && !panes.artifact.has_more_below();
        walk.seen.diff |= is_diff_at_end;
        if is_drawn(PaneId::Findings) {
            panes.findings.see_listed();
        }
        let read = walk.task().filter(|_| walk.seen.text).map(|task| task.place.clone());
        if walk.mark_read() {
            self.keep_bookmark();
        }
        read.iter().for_each(|task| self.see_changes_within(task));
    }

    /// No work depends on it, so a failure is passed over.
    fn keep_bookmark(&self) {
        if let Some(walk) = &self.panes.walk {
            let _ = self.session.state().remember(&self.bookmark_name(), &walk.bookmark);
        }
    }

    pub fn end_walk(&mut self) -> Done {
        if let Some(walk) = self.panes.walk.take() {
            let (current, panes) = self.parts()?;
            panes.artifact = Viewer::of_unit(&current.context);
            (panes.findings.scope, panes.keeps_preview) = (None, false);
            panes.sources.clear();
            panes.findings.refresh(current);
            panes.reset_beside(current);
            if let Some(task) = walk.task() {
                panes.show(current, &task.place);
                panes.follow(current, &task.place, PaneId::Artifact);
            }
            self.focus_on(PaneId::Findings)?;
        }
        Ok(())
    }
}
