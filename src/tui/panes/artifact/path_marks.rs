//! The mark after each path of a document: it exists, a task creates it, or it is nowhere.

use std::{cell::RefCell, sync::Arc};

use foldhash::HashMap;
use ratatui::text::Span;

use super::Sheet;
use crate::{
    engine::{Context, Project},
    review::Stage,
    source::{
        Codebase,
        references::{self, Presence},
    },
    text::Lines,
    tui::{background::Job, theme, widgets::said},
};

/// By the shown line and the path as it is written.
type Known = HashMap<(usize, String), Option<Presence>>;

#[derive(Default)]
pub struct PathMarks {
    context: Option<Context>,
    /// Whether all files had been listed when `known` was begun.
    is_listed: bool,
    known: RefCell<Known>,
    listing: RefCell<Option<Job<()>>>,
}

impl PathMarks {
    /// True if the marks that were given so far may be out of date.
    pub fn renew(&mut self, context: &Context) -> bool {
        let is_same = |project: &Arc<dyn Project>| Arc::ptr_eq(project, &context.project);
        let is_listed = Codebase::of(context).is_listed();
        let is_stale = !self.context.as_ref().is_some_and(|own| is_same(&own.project)) || is_listed != self.is_listed;
        if is_stale {
            *self = Self { context: Some(context.clone()), is_listed, ..Self::default() };
        }
        is_stale
    }

    pub fn after(&self, path: &str, line: usize, sheet: &Sheet) -> Option<Span<'static>> {
        let (context, mut known) = (self.context.as_ref()?, self.known.borrow_mut());
        let find_out = || references::presence(context, path, &sheet.place(Lines::one(line)));
        Some(match known.entry((line, path.to_owned())).or_insert_with(find_out).as_ref()? {
            Presence::Exists => Span::styled(" ✓", theme::MUTED),
            Presence::New => Span::styled(" (new)", theme::MUTED),
            Presence::From(task) => said(&format!(" (from {task})"), theme::MUTED),
            Presence::Later(task) => said(&format!(" (not there until {task})"), theme::DOUBT),
            // An intent or a spec speaks of files that are still to be planned.
            Presence::Nowhere if context.unit.stage < Stage::Plan => Span::styled(" (not there yet)", theme::MUTED),
            Presence::Nowhere => Span::styled(" (no such file)", theme::DOUBT),
            Presence::Unlisted => {
                let codebase = Codebase::of(context);
                self.listing.borrow_mut().get_or_insert_with(|| Job::start(move || codebase.list()));
                return None;
            }
        })
    }
}
