//! The topic list's columns: a name, why it stands where it does, a mark for each stage, the open findings and a date.

use ratatui::text::{Line, Span};
use unicode_width::UnicodeWidthStr;

use crate::{
    review::{Stage, State},
    text::safe,
    tui::{theme, widgets::Spans},
    workspace::{Entry, Need},
};

const STAGE: usize = 7;
const OPEN: usize = 5;
const DATE: usize = 12;
const FORMAT: usize = 11;
const REASON: usize = 22;
/// The other columns give way before a name gets less.
const LEAST_FOR_NAME: usize = 30;

/// The widths of the columns that depend on the room. One that is left out has 0.
pub struct Columns {
    name: usize,
    reason: usize,
    format: usize,
    date: usize,
}

impl Columns {
    pub fn within(width: usize, has_several_formats: bool) -> Self {
        let mut name = width.saturating_sub(3 + Stage::ALL.len() * STAGE + OPEN);
        let mut take = |wanted: usize| {
            let given = if name >= LEAST_FOR_NAME + wanted { wanted } else { 0 };
            name -= given;
            given
        };
        let (date, reason, format) = (take(DATE), take(REASON), take(if has_several_formats { FORMAT } else { 0 }));
        Self { name, reason, format, date }
    }

    pub fn titles(&self) -> Line<'static> {
        let stages = Stage::ALL.map(|stage| format!("{:^STAGE$}", stage.title())).concat();
        let lead = " ".repeat(2 + self.name + self.reason + self.format);
        Line::styled(
            format!("{lead}{stages}{:>OPEN$}  {}", "Open", safe::pad("Date", self.date.saturating_sub(2))),
            theme::MUTED,
        )
    }

    pub fn row(&self, entry: &Entry, is_selected: bool) -> Line<'static> {
        let is_mine = entry.need() == Need::Me;
        // What waits for the reviewer is said even where it costs a part of the name.
        let reason = match self.reason {
            0 if is_mine => format!("{} ", entry.reason),
            width => safe::pad(&entry.reason.to_string(), width),
        };
        let name_width = (self.name + self.reason).saturating_sub(reason.width() + 1);
        let open = Some(entry.open_findings()).filter(|&open| open > 0).map(|open| open.to_string());
        let date = entry.date.map(|date| format!("  {date}"));
        let before_marks = [
            Span::raw(if is_selected { "▶ " } else { "  " }),
            Span::raw(safe::pad(entry.name(), name_width) + " "),
            Span::styled(reason, if is_mine { theme::DOUBT.bold() } else { theme::MUTED }),
            Span::styled(safe::pad(entry.listed.topic.format.name(), self.format), theme::MUTED),
        ];
        let after_marks = [
            Span::raw(format!("{:>OPEN$}", open.unwrap_or_default())),
            Span::styled(format!("{:.1$}", date.unwrap_or_default(), self.date), theme::MUTED),
        ];
        before_marks.into_iter().chain(Stage::ALL.map(|stage| mark(entry, stage))).chain(after_marks).collect()
    }
}

fn mark(entry: &Entry, stage: Stage) -> Span<'static> {
    let mark = entry.listed.stage(stage).map_or(Span::raw(""), |(state, blocking)| theme::state(state, blocking));
    Span::styled(format!("{:^STAGE$}", mark.content), mark.style)
}

pub fn heading(need: Need, topics: usize) -> Line<'static> {
    Line::from(vec![Span::styled(need.title(), theme::heading(2)), Span::styled(format!(" {topics}"), theme::MUTED)])
}

pub fn legend() -> Spans {
    let sign = |state, name| vec![theme::state(state, 0), Span::styled(name, theme::MUTED)];
    let critical =
        vec![theme::severity_sign(crate::review::Severity::Critical), Span::styled(" critical", theme::MUTED)];
    let signs = [
        sign(State::Ok, " signed"),
        sign(State::Unreviewed, " not signed"),
        sign(State::Stale, " changed since"),
        critical,
        sign(State::Pending, " no code yet"),
    ];
    signs.join(&Span::raw("  "))
}
