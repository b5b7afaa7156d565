//! Drawing the panes where the mode puts them.

use ratatui::{
    buffer::Buffer,
    layout::{Margin, Rect},
};

use super::{desk::Desk, modes};
use crate::tui::{
    action::{Action, PaneId},
    keymap::Keymap,
    panes::pane::{Pane, Scene, Speech},
    theme,
    widgets::{self, share, split_columns, split_rows},
};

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

fn areas(desk: &Desk, body: Rect) -> Vec<(PaneId, Rect)> {
    let (reading, mut areas) = match desk.focus {
        id if desk.is_zoomed && id.is_for_reading() => (body, Vec::new()),
        id if desk.is_zoomed => return vec![(id, body)],
        _ => modes::of(desk).arrange(desk, body),
    };
    match desk.panes.get(PaneId::Beside) {
        None => areas.push((PaneId::Artifact, reading)),
        Some(_) if reading.height < 10 => {
            areas.push((if desk.focus == PaneId::Beside { PaneId::Beside } else { PaneId::Artifact }, reading))
        }
        Some(beside) => {
            let (artifact, beside) = split(reading, beside);
            areas.extend([(PaneId::Artifact, artifact), (PaneId::Beside, beside)]);
        }
    }
    areas
}

/// Side by side where it is wide enough, and else one above the other.
fn split(area: Rect, beside: &dyn Pane) -> (Rect, Rect) {
    if area.width >= 100 {
        return split_columns(area, share(area.width, 50));
    }
    let rows = beside.wanted_rows(area.width.into(), false);
    split_rows(area, usize::from(area.height).saturating_sub(rows).max(share(area.height, 50)))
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
