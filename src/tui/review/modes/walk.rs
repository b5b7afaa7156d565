//! The walkthrough: one task at a time, with its brief and its findings.

use ratatui::layout::Rect;

use crate::{
    engine::Current,
    review::Stage,
    tui::{
        action::{Action, Motion, PaneId},
        panes::{
            hints::{Hints, NEW_FINDING, VERDICTS},
            walkthrough::Walkthrough,
        },
        review::{
            commands::{navigation, queue, stages},
            desk::{Desk, Done, ROOMY, WalkStart},
            mode::{Arrangement, Mode, Strip, common_hints},
        },
        shell::Shell,
        widgets::{count, share, split_columns, split_rows},
    },
    workspace::Error,
};

pub struct Walk;

impl Mode for Walk {
    fn panes(&self) -> &'static [PaneId] {
        &[PaneId::Artifact, PaneId::Beside, PaneId::Findings, PaneId::Dependencies]
    }

    fn arrange(&self, desk: &Desk, area: Rect) -> Arrangement {
        let is_wide_split = desk.panes.beside.is_some() && area.width >= 160;
        let (reading, side) = split_columns(area, share(area.width, if is_wide_split { 70 } else { 57 }));
        let is_in_findings = desk.focus == PaneId::Findings;
        if area.height < ROOMY.height {
            let (brief, findings) = split_rows(side, share(side.height, if is_in_findings { 40 } else { 58 }));
            return (reading, vec![(PaneId::Dependencies, brief), (PaneId::Findings, findings)]);
        }
        // The brief has the page's whole height, so that none of it needs scrolling to in front of a room.
        let rows = if is_in_findings { share(area.height, 58) } else { share(area.height, 36).min(12) };
        let (reading, findings) = split_rows(reading, usize::from(area.height) - rows);
        (reading, vec![(PaneId::Dependencies, side), (PaneId::Findings, findings)])
    }

    fn strip(&self, desk: &Desk, _: &Current, width: usize) -> Strip {
        desk.panes.walk.iter().map(|walk| (walk.strip(width).spans, None)).collect()
    }

    fn hints(&self, desk: &Desk, current: &Current, hints: &mut Hints) {
        let panes = &desk.panes;
        let has_more = panes.walk.iter().any(|walk| walk.brief.has_more_below()) || panes.artifact.has_more_below();
        hints.offer(has_more, &[(Action::NextDecision, "more")]);
        hints.add(&[(Action::NextDecision, "next"), (Action::Move(Motion::Left), "back")]);
        let has_own_keys = match desk.focus {
            PaneId::Artifact => panes.artifact.is_selecting(),
            PaneId::Findings => panes.findings.is_selecting(),
            id => id != PaneId::Dependencies,
        };
        if let Some(pane) = panes.get(desk.focus).filter(|_| has_own_keys) {
            pane.hints(current, hints);
        } else {
            hints.offer(panes.findings.finding(current).is_some_and(|finding| finding.is_open()), &VERDICTS);
            hints.offer(desk.focus == PaneId::Findings && panes.findings.has_evidence(), &[(Action::Open, "evidence")]);
            hints.add(&[NEW_FINDING, (Action::Close, "leave")]);
            hints.offer(has_more, &[(Action::Move(Motion::Right), "next task")]);
            hints.add(&[(Action::FoldAll, "folds"), (Action::NextPane, "pane")]);
        }
        common_hints(desk, current, hints);
    }

    /// First the task's findings, then the rest of its text, then the next task.
    fn go_on(&self, desk: &mut Desk, shell: &mut Shell) -> Done {
        let before = desk.panes.findings.selected_id().cloned();
        if queue::advance(desk)? && desk.panes.findings.is_after(before.as_ref(), desk.current()?) {
            return queue::show(desk, true, shell);
        }
        let panes = &mut desk.panes;
        let shows_more = panes.artifact.turn_screen() || panes.walk.as_mut().is_some_and(|it| it.brief.turn_screen());
        if shows_more { Ok(()) } else { self.step(desk, true, shell) }
    }

    fn step(&self, desk: &mut Desk, forward: bool, shell: &mut Shell) -> Done {
        let undecided = desk.current()?.review.findings.iter().filter(|finding| finding.needs_decision()).count();
        let Some(walk) = &mut desk.panes.walk else { return Ok(()) };
        if walk.turn(forward) {
            return desk.open_page(true);
        }
        match walk.unread() {
            _ if !forward => shell.say("This is the first task."),
            0 if undecided > 0 => shell.say(format!(
                "Every task is read, with {} undecided; {} leaves the walkthrough.",
                count(undecided, "finding"),
                shell.key(Action::Close)
            )),
            0 => shell.cheer(format!(
                "Every task is read; {} signs, and {} leaves the walkthrough.",
                shell.key(Action::SignStage),
                shell.key(Action::Close)
            )),
            unread => shell.say(format!("This is the last task; unread before it: {unread}.")),
        }
        Ok(())
    }

    fn go(&self, desk: &mut Desk, motion: Motion, shell: &mut Shell) -> Done {
        match motion.is_sideways() {
            true => self.step(desk, motion == Motion::Right, shell),
            false => navigation::go(desk, desk.focus, motion),
        }
    }

    fn leave(&self, desk: &mut Desk, shell: &mut Shell) -> Done {
        toggle_walk(desk, shell)
    }
}

pub fn toggle_walk(desk: &mut Desk, shell: &mut Shell) -> Done {
    let Some(page) = desk.panes.walk.as_ref().map(|walk| walk.item().place.clone()) else {
        return start_walk(desk, shell);
    };
    desk.end_walk()?;
    let Some(WalkStart { unit: from, row, first_page }) = desk.walk_start.take() else { return Ok(()) };
    match (desk.session.index_of(&from).filter(|_| from.stage < Stage::Plan), row) {
        (Some(index), _) => stages::switch_to(desk, index, shell),
        // A glance loses nobody their place.
        (None, Some(row)) if page == first_page => {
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
        PaneId::Artifact | PaneId::Dependencies => Some(desk.panes.artifact.place()),
        _ => desk.panes.findings.row().and_then(|row| Some(row.task(desk.current().ok()?)?.task.place.clone())),
    };
    // From an intent or a spec, it is still the plan that is meant.
    let plan = desk.session.slots.iter().position(|slot| slot.unit.stage == Stage::Plan);
    if let Some(plan) = plan.filter(|_| desk.panes.unit.stage < Stage::Plan) {
        stages::switch_to(desk, plan, shell)?;
    }
    let bookmark = desk.session.state().recall(&desk.bookmark_name()).unwrap_or_default();
    desk.panes.walk = Walkthrough::new(desk.current()?, bookmark);
    let Some(walk) = &mut desk.panes.walk else {
        return Error::refused("No task was recognised here, so there is nothing to walk through.");
    };
    if let Some(place) = chosen {
        walk.turn_to(&place);
    }
    desk.walk_start = Some(WalkStart { unit: from, row, first_page: walk.item().place.clone() });
    let (current, panes) = desk.parts()?;
    panes.come_home(current);
    shell.clear_notice();
    desk.is_zoomed = false;
    desk.focus_on(PaneId::Artifact)?;
    desk.open_page(true)
}
