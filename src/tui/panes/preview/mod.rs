//! The plan as the diff that it will become: one task, or all of it by file.

pub mod rows;

use std::sync::Arc;

use foldhash::HashSet;
use ratatui::{buffer::Buffer, layout::Rect};

use super::{
    hints::{Hints, NEW_FINDING},
    pane::{Click, Pane, Scene},
};
use crate::{
    engine::{Context, Current},
    source::{Baseline, Preview},
    text::{LineKind, Place},
    tui::{
        action::{Action, Motion},
        widgets::{
            self,
            listing::{Listing, Sign},
        },
    },
};

pub struct PreviewPane {
    preview: Arc<Preview>,
    /// What the plan is compared with, unless that is the code as it is.
    baseline: Option<String>,
    /// The task that the document's cursor is in.
    task: Option<usize>,
    /// The reviewer has asked for the whole plan. It also shows while the cursor is in no task.
    is_by_file: bool,
    title: String,
    pub listing: Listing,
}

impl PreviewPane {
    pub fn at(context: &Context, place: &Place, is_by_file: bool) -> Self {
        let preview = Preview::of(context);
        let mut pane = Self {
            task: task_at(&preview, place),
            baseline: Baseline::of(context).remark(),
            preview,
            is_by_file,
            title: String::new(),
            listing: Listing::default(),
        };
        pane.fill(context);
        pane
    }

    /// The same view of the plan as it is now.
    pub fn renewed(&self, context: &Context, place: &Place) -> Self {
        let mut pane = Self::at(context, place, self.is_by_file);
        if pane.shown_task() == self.shown_task() {
            pane.listing.resume(&self.listing);
        }
        pane
    }

    fn shown_task(&self) -> Option<usize> {
        self.task.filter(|_| !self.is_by_file)
    }

    pub fn is_by_file(&self) -> bool {
        self.is_by_file
    }

    fn fill(&mut self, context: &Context) {
        let baseline = self.baseline.as_deref();
        (self.title, self.listing) = match self.shown_task().map(|index| &self.preview.tasks[index]) {
            Some(task) => (rows::task_title(task), rows::of_task(context, task, baseline)),
            None => {
                (format!("the whole plan: {}", self.preview.size()), rows::by_file(context, &self.preview, baseline))
            }
        };
    }

    /// Whether the task's diff shows these lines of the plan: as one of its blocks, or as what a block replaces.
    pub fn shows(&self, code: &Place, context: &Context) -> bool {
        let shown: HashSet<&str> =
            self.listing.rows().iter().filter_map(|row| self.listing.code_of(row)).map(str::trim).collect();
        self.preview.changes().any(|change| change.block.holds(code))
            || context.text(code).lines().map(str::trim).all(|line| line.is_empty() || shown.contains(line))
    }

    /// The task after or before the one that is shown. `None` at either end, and for the plan by file.
    pub fn neighbour(&self, forward: bool) -> Option<&Place> {
        let index = if forward { self.task.map_or(0, |index| index + 1) } else { self.task?.checked_sub(1)? };
        self.preview.tasks.get(index).filter(|_| !self.is_by_file).map(|it| &it.task.place)
    }

    /// From a file in the list at the top to its diff. False if the cursor is elsewhere.
    pub fn go_to_listed_file(&mut self) -> bool {
        let listed = self.listing.row().filter(|row| !row.is_heading() && row.sign().is_none() && row.origin.is_none());
        let file = listed.and_then(|row| row.file.as_ref()).filter(|_| self.shown_task().is_none());
        let heading =
            self.listing.rows().iter().position(|row| file.is_some() && row.is_heading() && row.file.as_ref() == file);
        heading.map(|row| self.listing.start_at(row)).is_some()
    }

    /// The line of the plan that gives the first selected line; or else the first line of a block for its file.
    pub fn line_in_plan(&self, context: &Context) -> Option<Place> {
        let selected = self.listing.selected();
        let added = selected.iter().filter(|row| matches!(row.sign(), Some(Sign::Added | Sign::Unplaced)));
        let wanted = added.filter_map(|row| self.listing.code_of(row)).map(str::trim).find(|text| !text.is_empty());
        let row = selected.iter().find(|row| row.origin.is_some() || row.file.is_some())?;
        let own = self.preview.changes().filter(|change| match &row.origin {
            Some(origin) => change.block == *origin,
            None => change.path.as_ref() == row.file.as_ref().map(|file| &file.path),
        });
        let mut first = None;
        for change in own {
            let plan = context.document(&change.block.path)?;
            for line in plan.lines(change.block.lines).filter(|line| line.kind != LineKind::FenceMarker) {
                if Some(line.text.trim()) == wanted {
                    return Some(plan.place(line.number));
                }
                first = first.or_else(|| (!line.text.trim().is_empty()).then(|| plan.place(line.number)));
            }
        }
        first
    }
}

fn task_at(preview: &Preview, place: &Place) -> Option<usize> {
    preview.tasks.iter().rposition(|it| it.task.place.holds(place))
}

/// Whether the task at a place gives code for any file.
pub fn has_code(context: &Context, place: &Place) -> bool {
    let preview = Preview::of(context);
    task_at(&preview, place).is_some_and(|index| !preview.tasks[index].changes.is_empty())
}

impl Pane for PreviewPane {
    fn draw(&mut self, buffer: &mut Buffer, area: Rect, scene: &Scene) {
        let inner = widgets::frame(buffer, area, "Preview", &self.title, scene.is_focused);
        self.listing.draw(buffer, inner, scene.query, scene.is_focused);
    }

    fn go(&mut self, motion: Motion, _: &Current) {
        self.listing.go(motion);
    }

    fn click(&mut self, Click { row, .. }: Click, _: &Current) {
        self.listing.click(row);
    }

    fn selection(&self, _: &Current) -> Option<Place> {
        self.listing.row()?.origin.clone().filter(|_| self.shown_task().is_some())
    }

    fn follow(&mut self, place: &Place, current: &Current) {
        let before = self.shown_task();
        self.task = task_at(&self.preview, place);
        if self.shown_task() != before {
            self.fill(&current.context);
        }
        let is_here = |origin: &Option<Place>| origin.as_ref().is_some_and(|block| block.holds(place));
        if !self.listing.row().is_some_and(|row| is_here(&row.origin))
            && let Some(row) = self.listing.rows().iter().position(|row| is_here(&row.origin))
        {
            self.listing.start_at(row);
        }
    }

    fn hints(&self, _: &Current, hints: &mut Hints) {
        if self.listing.is_selecting() {
            return hints.add(&[NEW_FINDING, (Action::Close, "cancel")]);
        }
        hints.add(&[(Action::Open, "source"), NEW_FINDING]);
        hints.offer(self.neighbour(true).is_some(), &[(Action::Move(Motion::Right), "next task")]);
        hints.offer(self.shown_task().is_some(), &[(Action::PlanByFile, "whole plan")]);
        hints.offer(self.is_by_file && self.task.is_some(), &[(Action::TaskDiff, "this task")]);
        hints.add(&[(Action::Close, "close"), (Action::Move(Motion::NextHeading), "next file")]);
        hints.add(&[(Action::Select, "select"), (Action::Uses, "uses"), (Action::Zoom, "zoom")]);
    }
}
