//! What both screens share: the keys, the overlay, the bottom line, and requests to the terminal.

use std::path::PathBuf;

use ratatui::{
    buffer::Buffer,
    layout::Rect,
    style::Style,
    text::{Line, Span},
    widgets::{Clear, Widget},
};

use super::marks::Marks;
use super::{
    action::Action,
    keymap::Keymap,
    overlays::{Dialog, Draft, Leave, Menu, Overlay, Prompt},
    theme, widgets,
};
use crate::{
    agents,
    engine::Topic,
    workspace::{Entry, Error, Workspace},
};

/// The columns between a notice and the hints, and the fewest in which hints are of use.
const GAP: usize = 4;
const LEAST_FOR_HINTS: usize = 24;

/// What a screen cannot do by itself.
pub enum Effect {
    /// In the project or the package that has it.
    Open(Box<(Workspace, Topic)>),
    OpenRequest(Box<agents::Request>),
    /// The request with this id has its answer.
    Answered(String),
    Leave(Leave),
    Terminal(Request),
}

impl Effect {
    pub fn open(entry: &Entry) -> Self {
        Self::Open(Box::new((entry.listed.workspace.clone(), entry.listed.topic.clone())))
    }
}

pub enum Request {
    Edit { file: PathBuf, line: usize },
    Copy(String),
    Suspend,
    Redraw,
}

/// The command line's refusals are worded to follow `specwalk:`.
fn as_sentence(text: &str) -> String {
    let first = text.split(' ').next().unwrap_or_default();
    let is_a_word = first != "specwalk" && first.bytes().all(|byte| byte.is_ascii_lowercase());
    let (initial, rest) = text.split_at(usize::from(is_a_word).min(text.len()));
    format!("{}{rest}{}", initial.to_ascii_uppercase(), if text.ends_with(['.', '?']) { "" } else { "." })
}

pub struct Shell {
    pub keymap: Keymap,
    pub overlay: Option<Overlay>,
    /// It stands before the hints until the next key.
    notice: Option<(Style, String)>,
    pub effect: Option<Effect>,
}

impl Shell {
    pub fn new(keymap: Keymap) -> Self {
        Self { keymap, overlay: None, notice: None, effect: None }
    }

    pub fn key(&self, action: Action) -> String {
        self.keymap.label(action)
    }

    pub fn say(&mut self, text: impl Into<String>) {
        self.notice = Some((theme::PLAIN, text.into()));
    }

    /// Adds a sentence to the notice.
    pub fn say_more(&mut self, more: &str) {
        let (style, text) = self.notice.take().unwrap_or_default();
        self.notice = Some((style, format!("{text} {more}").trim_start().to_owned()));
    }

    /// Adds a sentence to the notice, and makes it a warning.
    pub fn warn_too(&mut self, more: &str) {
        self.say_more(more);
        self.notice.iter_mut().for_each(|(style, _)| *style = theme::DOUBT.bold());
    }

    pub fn cheer(&mut self, text: impl Into<String>) {
        self.notice = Some((theme::GOOD, text.into()));
    }

    pub fn warn(&mut self, text: impl Into<String>) {
        self.notice = Some((theme::DOUBT.bold(), text.into()));
    }

    pub fn report(&mut self, outcome: Result<(), Error>) {
        match outcome {
            Ok(()) => {}
            Err(Error::Refused(why)) => self.warn(as_sentence(&why)),
            Err(error) => self.notice = Some((theme::BAD.bold(), error.to_string())),
        }
    }

    pub fn clear_notice(&mut self) {
        self.notice = None;
    }

    pub fn prompt(&mut self, draft: Draft) {
        self.overlay = Some(Overlay::Prompt(Box::new(Prompt::new(draft))));
    }

    pub fn menu(&mut self, menu: Menu) {
        self.overlay = Some(Overlay::Menu(Box::new(menu)));
    }

    pub fn dialog(&mut self, dialog: Dialog) {
        self.overlay = Some(Overlay::Dialog(dialog));
    }

    /// The bottom line, and the overlay. A notice that is too long for one row covers those above it.
    pub fn draw(&mut self, buffer: &mut Buffer, screen: Rect, hints: &[(Action, &str)]) {
        let width = usize::from(screen.width).saturating_sub(2);
        let mut lines = match &self.notice {
            Some((style, text)) => widgets::wrap(&[widgets::said(text, *style)], width),
            None => vec![self.hints(hints, width)],
        };
        if let (Some(_), [notice]) = (&self.notice, &mut lines[..])
            && let Some(room) = width.checked_sub(notice.width() + GAP).filter(|&room| room >= LEAST_FOR_HINTS)
        {
            let hints = self.hints(hints, room);
            notice.push_span(" ".repeat((width + 2).saturating_sub(notice.width() + hints.width())));
            notice.extend(hints);
        }
        let area = widgets::split_rows(screen, usize::from(screen.height).saturating_sub(lines.len().min(4))).1;
        Clear.render(area, buffer);
        widgets::put(buffer, widgets::padded(area), lines);
        if let Some(overlay) = &mut self.overlay {
            // What lies under an overlay takes no clicks.
            Marks::take_from(buffer);
            overlay.draw(buffer, widgets::split_rows(screen, usize::from(screen.height - area.height)).0);
        }
    }

    /// As many as fit, and the way to the help last.
    fn hints(&self, hints: &[(Action, &str)], width: usize) -> Line<'static> {
        let hint =
            |action, label: &str| [Span::styled(self.key(action), theme::HINT), Span::raw(format!(" {label}  "))];
        let (mut spans, help) = (Vec::new(), hint(Action::Help, "keys"));
        for hint in hints.iter().filter(|_| self.overlay.is_none()).map(|&(action, label)| hint(action, label)) {
            if widgets::width_of(&spans) + widgets::width_of(&hint) + widgets::width_of(&help) <= width + 2 {
                spans.extend(hint);
            }
        }
        spans.extend(help.into_iter().filter(|_| self.overlay.is_none()));
        Line::from(spans)
    }
}
