//! Moving about within a pane and between panes.

use super::code;
use crate::{
    engine::Evidence,
    source::Lookup,
    text::{Lines, Place},
    tui::{
        action::{Motion, PaneId},
        overlays::Dialog,
        panes::pane::{Click, Speech},
        review::desk::{Beside, Desk, Done},
        shell::Shell,
    },
    workspace::Error,
};

pub fn open_selection(desk: &mut Desk, shell: &mut Shell) -> Done {
    if desk.focus == PaneId::Findings && desk.step_evidence(true)? {
        return Ok(());
    }
    let may_name_source = match (desk.focus, &desk.panes.beside) {
        (PaneId::Artifact, _) | (PaneId::Beside, Some(Beside::Document(_))) => true,
        (pane, _) => pane == PaneId::Findings && !desk.panes.findings.is_cut_short,
    };
    if may_name_source && code::open_reference(desk, shell)? {
        return Ok(());
    }
    let speech = Speech { keymap: &shell.keymap, language: desk.language() };
    let (focus, (current, panes)) = (desk.focus, desk.parts()?);
    match (focus, &mut panes.beside) {
        (PaneId::Artifact, _) if panes.artifact.toggle_fold() => {}
        (PaneId::Artifact, _) => desk.focus_on(PaneId::Findings)?,
        (PaneId::Beside, Some(Beside::Document(split))) => _ = split.viewer.toggle_fold(),
        (PaneId::Beside, Some(Beside::Code(diff))) if let Some((path, _, line)) = diff.hunk() => {
            code::look_up(desk, Lookup::File(Place { path, lines: Lines::one(line) }))?
        }
        (PaneId::Findings, _) if panes.findings.is_cut_short => {
            let detail = panes.findings.detail(current, speech);
            shell.dialog(Dialog::new("In full", detail).wide());
        }
        (PaneId::Coverage, _) => {
            if let Some((row, column)) = panes.coverage.cell().filter(|_| panes.coverage.takes_decisions()) {
                let both = Evidence::new(column.place.clone(), "").beside(row.place.clone());
                panes.show_evidence(current, &both, PaneId::Coverage);
            } else {
                desk.lead_from(PaneId::Coverage)?;
            }
            desk.focus_on(PaneId::Artifact)?;
        }
        (PaneId::Dependencies, _) => desk.lead_from(focus).and_then(|()| desk.focus_on(PaneId::Artifact))?,
        _ => desk.focus_on(PaneId::Artifact)?,
    }
    Ok(())
}

pub fn jump_back(desk: &mut Desk) -> Done {
    if !desk.panes.sources.is_empty() {
        desk.close_sources(1);
        return Ok(());
    }
    let here = desk.panes.artifact.place();
    let Some(place) = std::iter::from_fn(|| desk.jumps.pop()).find(|place| *place != here) else {
        return Error::refused("There is no earlier place to go back to.");
    };
    desk.jump(&place)?;
    desk.jumps.pop();
    Ok(())
}

pub fn go(desk: &mut Desk, id: PaneId, motion: Motion) -> Done {
    if id == PaneId::Findings && motion.is_sideways() {
        return desk.step_evidence(motion == Motion::Right).map(drop);
    }
    let (current, panes) = desk.parts()?;
    if let Some(pane) = panes.get_mut(id) {
        pane.go(motion, current);
    }
    desk.lead_from(id)
}

pub fn click(desk: &mut Desk, x: u16, y: u16) -> Done {
    let Some((id, area)) = desk.pane_at(x, y) else { return Ok(()) };
    desk.focus_on(id)?;
    let Some(row) = usize::from(y - area.y).checked_sub(1) else { return Ok(()) };
    let (current, panes) = desk.parts()?;
    if let Some(pane) = panes.get_mut(id) {
        pane.click(Click { x, y, row }, current);
    }
    desk.lead_from(id)
}

/// The wheel moves the pane under the pointer.
pub fn wheel(desk: &mut Desk, x: u16, y: u16, motion: Motion) -> Done {
    let Some((id, area)) = desk.pane_at(x, y) else { return Ok(()) };
    if id == PaneId::Findings && desk.panes.findings.is_below_list(usize::from(y - area.y)) {
        return desk.step_evidence(motion == Motion::Down).map(drop);
    }
    let steps = if id.is_for_reading() { 3 } else { 1 };
    if let Some(pane) = desk.panes.get_mut(id) {
        pane.roll(motion, steps);
    }
    (0..steps).try_for_each(|_| go(desk, id, motion))
}

/// `order` are the panes that the mode has.
pub fn cycle_focus(desk: &mut Desk, order: &[PaneId], forward: bool) -> Done {
    let panes: Vec<PaneId> = order.iter().copied().filter(|&id| desk.panes.get(id).is_some()).collect();
    let here = panes.iter().position(|&id| id == desk.focus).unwrap_or(0);
    desk.focus_on(panes[(here + if forward { 1 } else { panes.len() - 1 }) % panes.len()])
}

/// Closes the innermost thing that is open. False if nothing is.
pub fn close(desk: &mut Desk) -> Result<bool, Error> {
    let has_closed = desk.panes.artifact.clear_selection()
        || desk.panes.listing_mut().is_some_and(|listing| listing.clear_selection())
        || desk.panes.findings.clear_selection()
        || !std::mem::take(&mut desk.search.query).is_empty()
        || std::mem::take(&mut desk.is_zoomed);
    match &desk.panes.beside {
        _ if has_closed => {}
        _ if !desk.panes.sources.is_empty() => desk.close_sources(usize::MAX),
        Some(Beside::Document(_) | Beside::Changes(_)) => desk.close_split()?,
        _ if desk.can_close_preview() => desk.close_preview()?,
        _ => return Ok(false),
    }
    Ok(true)
}
