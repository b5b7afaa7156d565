//! The selected topic's stages, and the files that they resolve to.

use ratatui::{
    buffer::Buffer,
    layout::Rect,
    text::{Line, Span},
};

use crate::{
    review::{Stage, State},
    text::safe,
    tui::{
        theme,
        widgets::{self, Spans, pager::Paragraph, said},
    },
    workspace::{Entry, ListedUnit},
};

const FILES_SHOWN: usize = 6;
/// Room for a sign, a count of one digit and a space.
const SIGN_WIDTH: usize = 3;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Room {
    /// A line for each unit.
    BelowList,
    BesideList,
}

pub fn draw(entry: Option<&Entry>, buffer: &mut Buffer, area: Rect, room: Room) {
    let detail = entry.map(|it| format!("{}, {} format", it.reason, it.listed.topic.format.name()));
    let inside = widgets::padded(widgets::frame(buffer, area, "Files", &detail.unwrap_or_default(), false));
    let (units, width) = (entry.into_iter().flat_map(|entry| &entry.listed.units), inside.width.into());
    match room {
        Room::BelowList => widgets::put(buffer, inside, units.flat_map(|unit| in_one_line(unit, width))),
        Room::BesideList => widgets::put(buffer, inside, units.flat_map(in_full).flat_map(|it| it.lines(width))),
    }
}

fn title(listed: &ListedUnit) -> Spans {
    let sign = theme::state(listed.state, listed.blocking);
    let gap = " ".repeat(SIGN_WIDTH.saturating_sub(sign.width()).max(1));
    vec![sign, Span::styled(format!("{gap}{:7}", listed.unit.stage.title()), theme::BOLD)]
}

fn state(listed: &ListedUnit) -> Span<'static> {
    let state = match listed.state {
        State::Ok => "signed",
        State::Pending => "no code to compare yet",
        State::Unreviewed => "not signed",
        State::Stale => "changed since it was signed",
        State::NeedsWork => "needs work",
    };
    let open = if listed.open_findings > 0 { format!(", {} open", listed.open_findings) } else { String::new() };
    Span::styled(format!("{state}{open}"), theme::MUTED)
}

fn indented(text: &str, style: ratatui::style::Style) -> Paragraph {
    Paragraph::led(" ".repeat(SIGN_WIDTH).into(), vec![said(text, style)])
}

/// Only a problem takes more.
fn in_one_line(listed: &ListedUnit, width: usize) -> Vec<Line<'static>> {
    let mut spans = title(listed);
    spans.push(match listed.unit.stage {
        Stage::Result => state(listed),
        _ => Span::raw(safe::fit(&listed.unit.path, width.saturating_sub(widgets::width_of(&spans)))),
    });
    let problem = listed.problem.iter().flat_map(|problem| indented(&problem.reason, theme::BAD).lines(width));
    std::iter::once(Line::from(spans)).chain(problem).collect()
}

fn in_full(listed: &ListedUnit) -> Vec<Paragraph> {
    let mut paragraphs = vec![Paragraph::new([title(listed), vec![state(listed)]].concat())];
    let files: Vec<_> = listed.unit.files().filter(|_| listed.unit.stage != Stage::Result).collect();
    paragraphs.extend(files.iter().take(FILES_SHOWN).map(|path| indented(path, theme::PLAIN)));
    if files.len() > FILES_SHOWN {
        paragraphs.push(indented(&format!("and {} more", files.len() - FILES_SHOWN), theme::MUTED));
    }
    paragraphs.extend(listed.problem.iter().map(|problem| indented(&problem.reason, theme::BAD)));
    paragraphs.push(Paragraph::default());
    paragraphs
}
