//! What has changed since the last signature, section by section and word by word.

use std::sync::Arc;

use ratatui::{buffer::Buffer, layout::Rect, text::Span};

use super::pane::{Pane, Scene};
use crate::{
    engine::Current,
    text::Place,
    tui::{
        action::Motion,
        theme,
        widgets::{
            self, count,
            diff::{self, Grain},
            pager::{Pager, Paragraph},
            said,
        },
    },
    workspace::{Difference, SectionChange},
};

pub struct ChangesPane {
    pub pager: Pager,
    /// Each changed section, with the paragraph that it starts at.
    sections: Vec<(Place, usize)>,
    pub count: usize,
    /// The section, if it shows just the one that the queue has stopped at.
    pub only: Option<Arc<SectionChange>>,
}

impl ChangesPane {
    pub fn new(difference: &Difference) -> Self {
        let (mut paragraphs, mut sections) = (Vec::<Paragraph>::new(), Vec::new());
        for section in &difference.sections {
            sections.extend(section.place.clone().map(|place| (place, paragraphs.len())));
            // A text without headings goes by its file's name.
            let file = Some(section.path.name()).filter(|name| *name != section.title);
            let remarks: Vec<&str> = file.into_iter().chain(section.place.is_none().then_some("removed")).collect();
            let remarks = if remarks.is_empty() { String::new() } else { format!("({})", remarks.join(", ")) };
            let file = said(&remarks, theme::MUTED);
            paragraphs.push(Paragraph::new(vec![said(&section.title, theme::heading(2)), " ".into(), file]));
            match &section.texts {
                Some((before, after)) => paragraphs.extend(diff::paragraphs(before, after, Grain::Words)),
                None => paragraphs.push(Span::styled("  changed; its earlier text is not in git", theme::MUTED).into()),
            }
            paragraphs.push(Paragraph::default());
        }
        for path in &difference.untold {
            let told =
                format!("{} has changed, but the text that was reviewed is not in git, so read it whole.", path.name());
            paragraphs.push(said(&told, theme::DOUBT).into());
        }
        Self {
            pager: Pager::new(paragraphs),
            sections,
            count: difference.sections.len() + difference.untold.len(),
            only: None,
        }
    }

    pub fn of_one(change: Arc<SectionChange>) -> Self {
        let difference = Difference { sections: vec![SectionChange::clone(&change)], untold: Vec::new() };
        // With no places to follow, it stays where it was scrolled to.
        Self { only: Some(change), sections: Vec::new(), ..Self::new(&difference) }
    }

    pub fn show(&mut self, place: &Place) {
        let is_at = |(section, _): &&(Place, usize)| section.holds(place) || place.holds(section);
        if let Some((_, start)) = self.sections.iter().find(is_at) {
            self.pager.show(*start);
        }
    }
}

impl Pane for ChangesPane {
    fn draw(&mut self, buffer: &mut Buffer, area: Rect, scene: &Scene) {
        let detail = if self.only.is_some() { "since you last looked".into() } else { count(self.count, "section") };
        let inner = widgets::frame(buffer, area, "Changes", &detail, scene.is_focused);
        self.pager.draw(buffer, inner);
    }

    fn go(&mut self, motion: Motion, _: &Current) {
        self.pager.scroll(motion);
    }

    fn follow(&mut self, place: &Place, _: &Current) {
        self.show(place);
    }
}
