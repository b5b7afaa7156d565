//! A source file, or the places that a search has found. It is read-only.

use std::{sync::Arc, time::Duration};

use ratatui::{buffer::Buffer, layout::Rect, text::Span};

use super::{
    hints::{Hints, NEW_FINDING},
    pane::{Click, Pane, Scene},
};
use crate::{
    engine::{Context, Current},
    source::{
        Lookup,
        references::Destination,
        search::{MOST_MATCHES, Match},
    },
    text::{Document, Lines, Place},
    tui::{
        action::{Action, Motion, PaneId},
        background::Job,
        theme,
        widgets::{
            self,
            listing::{Code, Listing, Sign, language_of},
            said,
        },
    },
};

enum Shown {
    Awaited(Job<Destination>),
    File {
        file: Arc<Document>,
        /// Which version this is, unless it is the one on disk.
        version: Option<String>,
    },
    List,
}

pub struct SourcePane {
    shown: Shown,
    title: String,
    pub listing: Listing,
    /// The pane that gets the keys back when this one closes.
    pub opened_from: PaneId,
}

impl SourcePane {
    /// It says what it is looking for until [`Self::hear`] has the answer.
    pub fn looking_for(lookup: Lookup, context: &Context, opened_from: PaneId) -> Self {
        let (title, context, mut listing) = (lookup.label(), context.clone(), Listing::default());
        listing.add_words(said(&format!("Looking for {title}…"), theme::MUTED), None);
        Self { shown: Shown::Awaited(Job::start(move || lookup.answer(&context))), title, listing, opened_from }
    }

    /// Shows the answer if it comes in time. The error says why there is nothing to show.
    pub fn hear(&mut self, patience: Duration) -> Result<(), String> {
        let Shown::Awaited(job) = &self.shown else { return Ok(()) };
        match job.answer_within(patience) {
            None => {}
            Some(Destination::Nothing(why)) => return Err(why),
            Some(Destination::List { title, matches }) => self.show_list(&title, &matches),
            Some(Destination::File { file, lines, version }) => {
                self.show_file(file, version);
                if let Some(Lines { first, last }) = lines {
                    self.point_to(first, last);
                }
            }
        }
        Ok(())
    }

    fn show_file(&mut self, file: Arc<Document>, version: Option<String>) {
        let line = |(number, text): (usize, &str)| Code {
            text: text.to_owned(),
            sign: Sign::None,
            number: Some(number),
            file: Some(file.place(number)),
        };
        self.listing = Listing::default();
        self.listing.add_code(language_of(&file.path), (1..).zip(file.text().lines()).map(line));
        if self.listing.rows().is_empty() {
            self.listing.add_words(Span::styled("This file is empty.", theme::MUTED), Some(file.place(1)));
        }
        self.title = file.path.to_string();
        self.shown = Shown::File { file, version };
    }

    fn point_to(&mut self, first: usize, last: usize) {
        let length = self.listing.rows().len();
        if first > length {
            let remark = format!("The file ends at line {length}, so it has no line {first}.");
            self.listing.add_words(Span::styled(remark, theme::DOUBT), None);
        }
        self.listing.jump_to(first.saturating_sub(1)..=last.saturating_sub(1));
    }

    fn show_list(&mut self, title: &str, matches: &[Match]) {
        self.listing = Listing::default();
        for in_file in matches.chunk_by(|one, other| one.place.path == other.place.path) {
            let first = &in_file[0].place;
            self.listing.add_heading(said(&first.path, theme::heading(2)), Some(first.clone()));
            for Match { place, text } in in_file.iter().filter(|found| !found.text.is_empty()) {
                let (text, number) = (text.trim_start().to_owned(), Some(place.line()));
                let code = Code { text, sign: Sign::None, number, file: Some(place.clone()) };
                self.listing.add_code(language_of(&place.path), [code]);
            }
        }
        let limit = if matches.len() >= MOST_MATCHES { "the first " } else { "" };
        (self.shown, self.title) = (Shown::List, format!("{title} ({limit}{})", matches.len()));
    }

    /// After the files were read again.
    pub fn bring_up_to_date(&mut self, context: &Context) {
        if let Shown::File { file: old, version: None } = &self.shown
            && let Destination::File { file, version, .. } = Lookup::File(old.place(1)).answer(context)
            && file.text() != old.text()
        {
            let earlier = std::mem::take(&mut self.listing);
            self.show_file(file, version);
            self.listing.resume(&earlier);
        }
    }

    pub fn is_awaited(&self) -> bool {
        matches!(self.shown, Shown::Awaited(_))
    }

    /// The cursor's line, if a file is shown.
    pub fn place(&self) -> Option<&Place> {
        self.listing.row()?.file.as_ref().filter(|_| matches!(self.shown, Shown::File { .. }))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.shown, Shown::List)
    }

    pub fn version(&self) -> Option<&str> {
        if let Shown::File { version, .. } = &self.shown { version.as_deref() } else { None }
    }
}

impl Pane for SourcePane {
    fn draw(&mut self, buffer: &mut Buffer, area: Rect, scene: &Scene) {
        const NAME: &str = "Source";
        let version = self.version().map(|version| format!(", {version}")).unwrap_or_default();
        let room = usize::from(area.width).saturating_sub(NAME.len() + widgets::TITLE_TRIM + version.len());
        let title = widgets::path_end(&self.title, room.max(12)) + &version;
        let inner = widgets::frame(buffer, area, NAME, &title, scene.is_focused);
        self.listing.draw(buffer, inner, scene.query, scene.is_focused);
    }

    fn go(&mut self, motion: Motion, _: &Current) {
        self.listing.go(motion);
    }

    fn click(&mut self, Click { row, .. }: Click, _: &Current) {
        self.listing.click(row);
    }

    fn hints(&self, _: &Current, hints: &mut Hints) {
        let back = [(Action::JumpBack, "back"), (Action::Close, "close")];
        match self.shown {
            _ if self.listing.is_selecting() => hints.add(&[NEW_FINDING, (Action::Close, "cancel")]),
            Shown::Awaited(_) => hints.add(&[(Action::Close, "cancel")]),
            Shown::List => hints.add(&[(Action::Open, "open"), back[0], back[1]]),
            Shown::File { .. } => {
                hints.add(&[(Action::Open, "definition"), (Action::Uses, "uses"), back[0], back[1], NEW_FINDING]);
                hints.add(&[(Action::Select, "select"), (Action::Search, "search"), (Action::Editor, "edit")]);
                hints.add(&[(Action::FindFile, "file")]);
            }
        }
    }
}
