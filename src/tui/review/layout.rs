//! Drawing the panes where the mode puts them.

use ratatui::{
    buffer::Buffer,
    layout::{Margin, Rect},
};

use super::{desk::Desk, modes};
use crate::tui::{
    action::{Action, PaneId},
    keymap::Keymap,
    panes::pane::{Scene, Speech},
    theme,
    widgets::{self, share, split_columns, split_rows},
};

const SIDE_BY_SIDE: u16 = 100;
/// A pane's title and one line.
const GLIMPSE: usize = 3;

pub fn draw(desk: &mut Desk, buffer: &mut Buffer, body: Rect, keymap: &Keymap) {
    let shows_views = desk.is_roomy(body) || desk.companion != PaneId::Findings && desk.panes.walk.is_none();
    let zoomed = (desk.is_zoomed && desk.focus == PaneId::Dependencies).then_some(body.width.into());
    match desk.parts() {
        Ok((current, panes)) if shows_views => {
            panes.load_views(current);
            panes.graph.lay_out(zoomed);
        }
        Ok(_) => {}
        Err(error) => {
            let lines = widgets::wrap(&[widgets::said(&error.to_string(), theme::BAD)], body.width.into());
            return widgets::put(buffer, body, lines);
        }
    }
    desk.areas = areas(desk, body);
    let Ok(current) = desk.session.current(desk.index) else { return };
    let result = desk.result_slot().and_then(|slot| desk.session.current(slot).ok()).unwrap_or(current);
    let speech = Speech { keymap, language: desk.language() };
    for &(id, area) in &desk.areas {
        if let Some(pane) = desk.panes.get_mut(id) {
            pane.draw(
                buffer,
                area,
                &Scene { current, result, speech, query: &desk.search.query, is_focused: desk.focus == id },
            );
        }
    }
    point_to_hidden_panes(desk, buffer, keymap);
}

fn areas(desk: &mut Desk, body: Rect) -> Vec<(PaneId, Rect)> {
    let (reading, mut areas) = match desk.focus {
        // Code fills the screen by itself, as it has half of it already.
        id if desk.is_zoomed && (!id.is_for_reading() || desk.panes.listing().is_some()) => return vec![(id, body)],
        _ if desk.is_zoomed || desk.is_reading_code() => (body, Vec::new()),
        _ => modes::of(desk).arrange(desk, body),
    };
    let is_placed = areas.iter().any(|(pane, _)| *pane == PaneId::Beside);
    let (artifact, beside) = if is_placed { (reading, Rect::ZERO) } else { split(desk, reading) };
    areas.extend([(PaneId::Artifact, artifact), (PaneId::Beside, beside)]);
    areas.retain(|(_, area)| !area.is_empty());
    areas
}

/// The artifact and what is beside it: side by side where the area is wide enough, and else one above the other.
fn split(desk: &mut Desk, area: Rect) -> (Rect, Rect) {
    let (height, is_beside_focused) = (usize::from(area.height), desk.focus == PaneId::Beside);
    let wanted = desk.panes.get(PaneId::Beside).map(|beside| beside.wanted_rows(area.width.into(), false));
    let is_code = desk.panes.listing().is_some();
    let artifact_rows = match wanted {
        None => height,
        Some(_)
            if area.height < 10
                || is_code && !desk.focus.is_for_reading() && area.width < SIDE_BY_SIDE && area.height < 20 =>
        {
            if is_beside_focused {
                0
            } else {
                height
            }
        }
        Some(_) if area.width >= SIDE_BY_SIDE => {
            return split_columns(area, share(area.width, if is_code { 45 } else { 50 }));
        }
        Some(_) if is_code => rows_above_code(desk, area),
        Some(rows) => height.saturating_sub(rows).max(share(area.height, 50)),
    };
    split_rows(area, artifact_rows)
}

/// Where the two do not both fit, the one with the keys gets all the rows that it can fill.
fn rows_above_code(desk: &mut Desk, area: Rect) -> usize {
    let (height, text) = (usize::from(area.height), desk.panes.artifact.rows_in(area, &desk.search.query));
    let code = desk.panes.listing_mut().map_or(0, |listing| listing.rows_in(area));
    match desk.focus {
        PaneId::Beside => text.min(height.saturating_sub(code).max(GLIMPSE)),
        _ => text.min(height - GLIMPSE),
    }
}

/// A small screen says which keys bring up the panes that it has no room for.
fn point_to_hidden_panes(desk: &Desk, buffer: &mut Buffer, keymap: &Keymap) {
    let area_of = |wanted| desk.areas.iter().find(|(pane, _)| *pane == wanted).map(|(_, area)| *area);
    let Some(area) = area_of(PaneId::Artifact).filter(|_| desk.panes.walk.is_none()) else { return };
    let others = [(PaneId::Findings, "findings"), (PaneId::Dependencies, "graph"), (PaneId::Coverage, "matrix")];
    let hidden = others.into_iter().filter(|&(pane, _)| area_of(pane).is_none());
    let keys = widgets::keys(hidden.map(|(pane, name)| (keymap.label(Action::Focus(pane)), name)));
    widgets::footnote(buffer, area.inner(Margin::new(1, 1)), keys);
}
