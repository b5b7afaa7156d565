//! Going from one stage of the topic to another.

use super::{queue, reload, restoring};
use crate::{
    report::{result, verdict},
    review::{Closed, Stage, State},
    tui::{
        action::{Action, PaneId},
        review::desk::{Desk, Done, Panes},
        shell::Shell,
    },
    workspace::{Depth, Error},
};

/// On coming to a unit: says what is special about it, and shows what to do first.
pub fn arrive(desk: &mut Desk, shell: &mut Shell) -> Done {
    let language = desk.language();
    let (current, panes) = desk.parts()?;
    if panes.beside.is_none() {
        panes.reset_beside(current);
    }
    let [changes, keep, base, again] =
        [Action::Changes, Action::Keep, Action::Base, Action::Recheck].map(|action| shell.key(action));
    let escalation = current.context.topic.format.escalation(current.stored.round(), &current.review.findings);
    match (current.state(), &current.checked.result, escalation) {
        (.., Some(escalation)) => shell.warn(escalation.say(language)),
        (State::Pending, Some(Err(error)), _) => shell.warn(error.to_string()),
        (State::Pending, ..) if let Some(remark) = result::shallow_history(current) => shell.warn(remark.say(language)),
        (State::Pending, ..) => shell
            .say(format!("Nothing has changed since the plan; {again} looks again, and {base} picks another base.")),
        (State::Stale | State::NeedsWork, ..) if !current.changed_work().is_empty() => {
            shell.warn(reload::changed_work_advice(current, shell))
        }
        (State::Stale, ..) if current.review.all_passed() => {
            shell.warn(format!(
                "Its {} changed after it was signed: {changes} shows how, {keep} says that it still holds.",
                verdict::stale_stages(current)
            ));
        }
        (State::Stale, ..) => shell.warn(format!("The text has changed since it was signed; {changes} shows how.")),
        _ if current.stored.gate == Err(Closed::NeedsRestamp) => shell.warn(reload::restamp_advice(shell)),
        (State::Ok, ..) if current.is_cached() => shell.cheer(verdict::of_unit(current).say(language)),
        (_, Some(Ok(result)), _) => {
            shell.say(format!("Taken: {}; {base} changes that.", result::range(&result.changes, language)))
        }
        _ => {}
    }
    if desk.panes.is_review_removed {
        shell.warn(restoring::advice(shell));
    }
    queue::prefer_question_with_evidence(desk)?;
    desk.lead_from_findings()
}

pub fn step_stage(desk: &mut Desk, forward: bool, shell: &mut Shell) -> Done {
    let index = if forward { desk.index + 1 } else { desk.index.wrapping_sub(1) };
    if index >= desk.session.slots.len() {
        return Error::refused(format!("This is the topic's {} stage.", if forward { "last" } else { "first" }));
    }
    visit(desk, index, shell)
}

/// The work tree is watched only while a result is open, so git is asked anew on the way to one.
pub fn visit(desk: &mut Desk, index: usize, shell: &mut Shell) -> Done {
    let unit = desk.session.slots[index].unit.id();
    if !unit.stage.is_document() && index != desk.index {
        reload::reload(desk, shell)?;
    }
    switch_to(desk, desk.session.index_of(&unit).unwrap_or(desk.index), shell)
}

/// From an intent or a spec, it is still the plan that is meant.
pub fn switch_to_plan(desk: &mut Desk, shell: &mut Shell) -> Done {
    let plan = desk.session.slots.iter().position(|slot| slot.unit.stage == Stage::Plan);
    plan.filter(|_| desk.panes.unit.stage < Stage::Plan).map_or(Ok(()), |plan| switch_to(desk, plan, shell))
}

pub fn switch_to(desk: &mut Desk, index: usize, shell: &mut Shell) -> Done {
    if index == desk.index {
        return Ok(());
    }
    let current = desk.session.check(index, Depth::Checked)?;
    let is_same = |panes: &Panes| panes.unit.id() == current.context.unit.id();
    let panes = desk.parked.iter().position(is_same).map_or_else(|| Panes::new(current), |at| desk.parked.remove(at));
    desk.parked.push(std::mem::replace(&mut desk.panes, panes));
    (desk.index, desk.jumps) = (index, Vec::new());
    desk.refresh_texts()?;
    desk.focus_on(PaneId::Findings)?;
    arrive(desk, shell)
}
