//! The source and the preview, which stand beside the document. An open source file covers whatever else is there.

use serde::{Deserialize, Serialize};

use super::{Beside, Desk, Done, Panes};
use crate::{
    review::Stage,
    source::Preview,
    text::Place,
    tui::{
        action::PaneId,
        background::Job,
        panes::{artifact::Viewer, preview::PreviewPane},
        widgets::listing::Listing,
    },
};

/// The code on a screen, as far as a follower's screen can repeat it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct CodeView {
    /// Whether it is of the whole plan, and its cursor's row.
    pub preview: Option<(bool, usize)>,
    pub source: Option<Place>,
}

impl Panes {
    pub fn code_view(&self) -> CodeView {
        CodeView {
            preview: self.preview().map(|preview| (preview.is_by_file(), preview.listing.cursor())),
            source: self.sources.last().and_then(|source| source.place().cloned()),
        }
    }

    pub fn preview(&self) -> Option<&PreviewPane> {
        if let Some(Beside::Preview(preview)) = &self.beside { Some(preview) } else { None }
    }

    pub fn preview_mut(&mut self) -> Option<&mut PreviewPane> {
        if let Some(Beside::Preview(preview)) = &mut self.beside { Some(preview) } else { None }
    }

    /// The rows of the source or the preview, whichever shows.
    pub fn listing(&self) -> Option<&Listing> {
        self.sources.last().map(|source| &source.listing).or_else(|| Some(&self.preview()?.listing))
    }

    pub fn listing_mut(&mut self) -> Option<&mut Listing> {
        match (self.sources.last_mut(), &mut self.beside) {
            (Some(source), _) => Some(&mut source.listing),
            (None, Some(Beside::Preview(preview))) => Some(&mut preview.listing),
            _ => None,
        }
    }
}

impl Desk {
    /// The document that has the keys; the artifact, unless that is the split.
    pub fn focused_document(&self) -> &Viewer {
        match &self.panes.beside {
            Some(Beside::Document(split)) if self.focus == PaneId::Beside && self.panes.sources.is_empty() => {
                &split.viewer
            }
            _ => &self.panes.artifact,
        }
    }

    /// In a large repository a preview takes longer than a key may, so it is made once the first frame is on screen.
    pub fn prepare_preview(&mut self) {
        let is_due = self.panes.unit.stage == Stage::Plan && !self.areas.is_empty();
        if is_due
            && !std::mem::replace(&mut self.panes.is_preview_prepared, true)
            && let Ok(context) = self.current().map(|current| current.context.clone())
        {
            Job::start(move || Preview::of(&context));
        }
    }

    /// Code needs room, so the document and the code have the screen to themselves while one of them has the keys.
    pub fn is_reading_code(&self) -> bool {
        self.panes.listing().is_some() && self.focus.is_for_reading() && self.walked_task().is_none()
    }

    /// Goes back by so many of the files and lists that were opened.
    pub fn close_sources(&mut self, count: usize) {
        let left = self.panes.sources.len().saturating_sub(count);
        if let Some(earliest) = self.panes.sources.drain(left..).next().filter(|_| self.focus == PaneId::Beside) {
            self.focus = earliest.opened_from;
        }
        self.keep_focus_in_sight();
    }

    /// Whether Esc closes the preview. It does not where that is a part of the walkthrough's page.
    pub fn can_close_preview(&self) -> bool {
        let is_of_page = self.panes.walk.as_ref().is_some_and(|walk| walk.has_preview);
        self.panes.preview().is_some_and(|preview| preview.is_by_file() || !is_of_page)
    }

    pub fn close_preview(&mut self) -> Done {
        if self.panes.walk.is_some() {
            self.show_page_diff()?;
            return self.focus_on(if self.walked_task().is_some() { PaneId::Artifact } else { PaneId::Dependencies });
        }
        let (current, panes) = self.parts()?;
        panes.keeps_preview = false;
        panes.reset_beside(current);
        self.focus_on(PaneId::Artifact)
    }
}
