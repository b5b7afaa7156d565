//! The walkthrough: an overview, one task at a time with its diff, and a summary.

use ratatui::layout::Rect;

use crate::{
    engine::Current,
    review::{Finding, Stage},
    tui::{
        action::{Action, Motion, PaneId},
        panes::{
            findings::RowId,
            hints::{Hints, NEW_FINDING, VERDICTS},
            walkthrough::{Page, Walkthrough},
        },
        review::{
            commands::{navigation, stages},
            desk::{Desk, Done, ROOMY, WalkStart},
            mode::{Arrangement, Mode, Strip, common_hints},
        },
        shell::Shell,
        widgets::{share, split_columns, split_rows},
    },
    workspace::Error,
};

/// The rows of the findings pane while it does not have the keys.
const FINDINGS_AT_A_GLANCE: usize = 9;

pub struct Walk;

impl Mode for Walk {
    fn panes(&self) -> &'static [PaneId] {
        &[PaneId::Artifact, PaneId::Beside, PaneId::Findings, PaneId::Dependencies]
    }

    fn arrange(&self, desk: &Desk, area: Rect) -> Arrangement {
        match desk.walked_task() {
            None if desk.focus == PaneId::Dependencies => (Rect::ZERO, vec![(PaneId::Dependencies, area)]),
            None => {
                let (reading, findings) = split_columns(area, share(area.width, 50));
                (reading, vec![(PaneId::Findings, findings)])
            }
            Some(_) if area.width >= ROOMY.width && area.height >= ROOMY.height => roomy_page(desk, area),
            Some(_) => small_page(desk, area),
        }
    }

    fn strip(&self, desk: &Desk, _: &Current, width: usize) -> Strip {
        desk.panes.walk.iter().map(|walk| (walk.strip(width).spans, None)).collect()
    }

    fn hints(&self, desk: &Desk, current: &Current, hints: &mut Hints) {
        let (panes, Some(walk)) = (&desk.panes, &desk.panes.walk) else { return };
        if walk.task().is_none() && desk.focus == PaneId::Dependencies {
            return cover_hints(desk, walk, current, hints);
        }
        let has_own_keys = match desk.focus {
            PaneId::Artifact => panes.artifact.is_selecting(),
            PaneId::Findings => panes.findings.is_selecting(),
            PaneId::Beside => {
                !panes.sources.is_empty()
                    || desk.can_close_preview()
                    || panes.listing().is_some_and(|it| it.is_selecting())
            }
            _ => false,
        };
        if has_own_keys || walk.task().is_none() {
            panes.get(desk.focus).into_iter().for_each(|pane| pane.hints(current, hints));
            return common_hints(desk, current, hints);
        }
        let has_more = next_to_read(desk).is_some();
        hints.add(&[
            (Action::NextDecision, if has_more { "more" } else { "next" }),
            (Action::Move(Motion::Left), "back"),
        ]);
        let is_on_open_finding = panes.findings.finding(current).is_some_and(|finding| finding.is_open());
        hints.offer(is_on_open_finding && desk.shows_findings(), &VERDICTS);
        hints.offer(desk.focus == PaneId::Findings && panes.findings.has_evidence(), &[(Action::Open, "evidence")]);
        let can_open = match desk.focus {
            PaneId::Artifact => !panes.artifact.references().is_empty(),
            pane => pane == PaneId::Beside && panes.listing().is_some(),
        };
        hints.offer(can_open, &[(Action::Open, "source")]);
        hints.add(&[NEW_FINDING, (Action::Close, "leave")]);
        hints.offer(has_more, &[(Action::Move(Motion::Right), "next task")]);
        if let Some(diff) = panes.get(PaneId::Beside).filter(|_| desk.focus == PaneId::Beside) {
            diff.hints(current, hints);
        }
        hints.offer(!walk.has_preview && panes.beside.is_some(), &[(Action::TaskDiff, "as planned")]);
        hints.add(&[(Action::NextPane, "pane")]);
        hints.offer(current.stage() >= Stage::Plan, &[(Action::PlanByFile, "whole plan")]);
        common_hints(desk, current, hints);
    }

    /// The rest of the task's text, then its diff, then each of its undecided findings once, then the next page.
    fn go_on(&self, desk: &mut Desk, shell: &mut Shell) -> Done {
        if !desk.panes.sources.is_empty() {
            desk.close_sources(usize::MAX);
            return Ok(());
        }
        if desk.can_close_preview() && desk.panes.preview().is_some_and(|preview| preview.is_by_file()) {
            return desk.close_preview();
        }
        match (next_to_read(desk), desk.panes.walk.as_ref().map(Walkthrough::page)) {
            (Some(pane), _) => read_on(desk, pane),
            (None, Some(Page::Overview)) => self.step(desk, true, shell),
            (None, _) if stop_at_finding(desk)? => Ok(()),
            (None, Some(Page::Summary)) => leave_summary(desk, shell),
            (None, _) => self.step(desk, true, shell),
        }
    }

    fn step(&self, desk: &mut Desk, forward: bool, shell: &mut Shell) -> Done {
        if desk.panes.walk.as_mut().is_some_and(|walk| walk.turn(forward)) {
            return desk.open_page(true);
        }
        let end = if forward { "last" } else { "first" };
        shell.say(format!("This is the {end} page; {} leaves the walkthrough.", shell.key(Action::Close)));
        Ok(())
    }

    fn go(&self, desk: &mut Desk, motion: Motion, shell: &mut Shell) -> Done {
        match motion.is_sideways() {
            true => self.step(desk, motion == Motion::Right, shell),
            false => navigation::go(desk, desk.focus, motion),
        }
    }

    fn leave(&self, desk: &mut Desk, shell: &mut Shell) -> Done {
        if desk.walked_task().is_none() && desk.focus != PaneId::Dependencies {
            return desk.focus_on(PaneId::Dependencies);
        }
        toggle_walk(desk, shell)
    }
}

/// The text and the diff stand side by side, with the notes and the findings under the text.
fn roomy_page(desk: &Desk, area: Rect) -> Arrangement {
    let findings_rows = match desk.focus {
        PaneId::Findings => share(area.height, 50),
        _ if desk.shows_findings() => FINDINGS_AT_A_GLANCE,
        _ => 0,
    };
    if desk.panes.get(PaneId::Beside).is_none() {
        let (text, side) = split_columns(area, share(area.width, 62));
        let (notes, findings) = split_rows(side, usize::from(side.height) - findings_rows);
        return (text, vec![(PaneId::Dependencies, notes), (PaneId::Findings, findings)]);
    }
    let (left, diff) = split_columns(area, share(area.width, 45));
    let (rest, findings) = split_rows(left, usize::from(left.height) - findings_rows);
    let notes_rows = match desk.focus {
        PaneId::Dependencies => share(rest.height, 65),
        _ => desk.panes.walk.as_ref().map_or(0, Walkthrough::gist_rows),
    };
    let (text, notes) = split_rows(rest, usize::from(rest.height).saturating_sub(notes_rows));
    (text, vec![(PaneId::Beside, diff), (PaneId::Dependencies, notes), (PaneId::Findings, findings)])
}

/// One line stands for the notes and the findings, until one of them has the keys.
fn small_page(desk: &Desk, area: Rect) -> Arrangement {
    let (side, rows) = match desk.focus {
        side @ (PaneId::Findings | PaneId::Dependencies) => (side, share(area.height, 58)),
        _ => (PaneId::Dependencies, 1),
    };
    let (reading, below) = split_rows(area, usize::from(area.height).saturating_sub(rows));
    (reading, vec![(side, below)])
}

fn cover_hints(desk: &Desk, walk: &Walkthrough, current: &Current, hints: &mut Hints) {
    let is_first = walk.page() == Page::Overview;
    let can_sign = !is_first && !current.review.all_passed() && !current.review.is_blocked();
    hints.offer(can_sign, &[(Action::SignStage, "sign")]);
    hints.offer(walk.pager.has_more_below(), &[(Action::NextDecision, "more")]);
    hints.offer(is_first, &[(Action::NextDecision, "start"), (Action::Move(Motion::Right), "first task")]);
    hints.offer(unvisited_finding(desk).is_some(), &[(Action::NextDecision, "decide")]);
    hints.offer(walk.first_unread().is_some(), &[(Action::NextDecision, "first unread task")]);
    hints.offer(!is_first, &[(Action::Move(Motion::Left), "back")]);
    hints.offer(!desk.session.work.steps().is_empty(), &[(Action::Save, "save")]);
    hints.offer(current.stage() >= Stage::Plan, &[(Action::PlanByFile, "whole plan as a diff")]);
    hints.add(&[(Action::Close, "leave")]);
}

/// The pane of this page that has more to read.
fn next_to_read(desk: &Desk) -> Option<PaneId> {
    let (panes, walk) = (&desk.panes, desk.panes.walk.as_ref()?);
    if walk.task().is_none() {
        return (desk.focus == PaneId::Dependencies && walk.pager.has_more_below()).then_some(PaneId::Dependencies);
    }
    let has_more_text = !walk.seen.text || desk.focus == PaneId::Artifact && panes.artifact.has_more_below();
    let is_in_diff = desk.focus == PaneId::Beside && panes.listing().is_some_and(|it| it.has_more_below());
    let has_more_diff = is_in_diff || walk.has_preview && !walk.seen.diff;
    if has_more_text { Some(PaneId::Artifact) } else { has_more_diff.then_some(PaneId::Beside) }
}

fn read_on(desk: &mut Desk, pane: PaneId) -> Done {
    if pane == PaneId::Beside && desk.panes.preview().is_none() {
        desk.show_page_diff()?;
        return desk.focus_on(pane);
    }
    // On a small screen a pane grows when it gets the keys, and that is enough for one press.
    let area_of = |wanted| desk.areas.iter().find(|(own, _)| *own == wanted).map(|(_, area)| area.x);
    let is_side_by_side =
        area_of(PaneId::Artifact).zip(area_of(PaneId::Beside)).is_some_and(|(text, diff)| text != diff);
    if desk.focus == pane || is_side_by_side {
        let panes = &mut desk.panes;
        match pane {
            PaneId::Artifact => _ = panes.artifact.turn_screen(),
            PaneId::Beside => panes.listing_mut().into_iter().for_each(|listing| listing.turn_screen()),
            _ => panes.walk.iter_mut().for_each(|walk| _ = walk.pager.turn_screen()),
        }
    }
    desk.focus_on(pane)
}

/// An undecided finding that Space has not stopped at: of this task, or on the last page any.
fn unvisited_finding(desk: &Desk) -> Option<&Finding> {
    let (walk, findings) = (desk.panes.walk.as_ref()?, &desk.current().ok()?.review.findings);
    let is_here =
        |it: &&Finding| walk.task().is_none_or(|task| it.place.as_ref().is_some_and(|at| task.place.holds(at)));
    findings.iter().filter(is_here).find(|finding| finding.needs_decision() && !walk.stops.contains(&finding.key))
}

/// False if there is none to stop at.
fn stop_at_finding(desk: &mut Desk) -> Result<bool, Error> {
    let Some(key) = unvisited_finding(desk).map(|finding| finding.key.clone()) else { return Ok(false) };
    let (current, panes) = desk.parts()?;
    panes.walk.iter_mut().for_each(|walk| _ = walk.stops.insert(key.clone()));
    (panes.findings.severity, panes.findings.verdict) = (None, None);
    panes.findings.select(&RowId::Finding(key), current);
    desk.focus_on(PaneId::Findings)?;
    desk.lead_from_findings().map(|()| true)
}

/// Space never signs: it goes back to what is unread, or says what is left.
fn leave_summary(desk: &mut Desk, shell: &mut Shell) -> Done {
    if desk.focus != PaneId::Dependencies {
        return desk.focus_on(PaneId::Dependencies);
    }
    if desk.panes.walk.as_mut().is_some_and(|walk| walk.first_unread().is_some_and(|page| walk.open(page))) {
        return desk.open_page(true);
    }
    Walk.step(desk, true, shell)
}

pub fn toggle_walk(desk: &mut Desk, shell: &mut Shell) -> Done {
    let Some(page) = desk.panes.walk.as_ref().map(Walkthrough::page) else { return start_walk(desk, shell) };
    let is_on_task = desk.walked_task().is_some();
    desk.end_walk()?;
    let Some(WalkStart { unit: from, row, first_page }) = desk.walk_start.take() else { return Ok(()) };
    match (desk.session.index_of(&from).filter(|_| from.stage < Stage::Plan), row) {
        (Some(index), _) => stages::switch_to(desk, index, shell),
        // A glance loses nobody their place.
        (None, Some(row)) if page == first_page || !is_on_task => {
            let (current, panes) = desk.parts()?;
            panes.findings.select(&row, current);
            desk.lead_from_findings()
        }
        _ => Ok(()),
    }
}

fn start_walk(desk: &mut Desk, shell: &mut Shell) -> Done {
    let (from, row) = (desk.panes.unit.id(), desk.panes.findings.selected_id().cloned());
    let chosen = match desk.focus {
        PaneId::Artifact | PaneId::Beside | PaneId::Dependencies => Some(desk.panes.artifact.place()),
        _ => desk.panes.findings.row().and_then(|row| Some(row.task(desk.current().ok()?)?.task.place.clone())),
    };
    stages::switch_to_plan(desk, shell)?;
    let bookmark = desk.session.state().recall(&desk.bookmark_name()).unwrap_or_default();
    desk.panes.walk = Walkthrough::new(desk.current()?, bookmark);
    let Some(walk) = &mut desk.panes.walk else {
        return Error::refused("No task was recognised here, so there is nothing to walk through.");
    };
    if let Some(place) = chosen {
        walk.turn_to(&place);
    }
    desk.walk_start = Some(WalkStart { unit: from, row, first_page: walk.page() });
    let (current, panes) = desk.parts()?;
    panes.come_home(current);
    shell.clear_notice();
    desk.is_zoomed = false;
    desk.open_page(true)
}
