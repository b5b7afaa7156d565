//! The queue of findings and questions that wait for the reviewer.

use crate::{
    engine::Check,
    tui::{
        action::{Action, PaneId},
        panes::findings::RowId,
        review::desk::{Desk, Done},
        shell::Shell,
    },
    workspace::Error,
};

/// Selects the next thing to decide. False if that is what was selected already, or there is none.
pub fn advance(desk: &mut Desk) -> Result<bool, Error> {
    desk.remember_place();
    let before = desk.panes.findings.selected_id().cloned();
    Ok(select_next(desk, false)? && desk.panes.findings.selected_id() != before.as_ref())
}

/// False if nothing waits. A question's evidence is gathered when its turn comes, and one with none is passed over.
pub fn select_next(desk: &mut Desk, findings_first: bool) -> Result<bool, Error> {
    let (current, findings) = (desk.session.current(desk.index)?, &mut desk.panes.findings);
    let before = findings.selected_id().cloned();
    while findings.next_decision(current, findings_first) {
        let Some(check) = findings.check() else { return Ok(true) };
        if !findings.evidence.entry(check.id).or_insert_with(|| desk.session.evidence(desk.index, check)).is_empty() {
            return Ok(true);
        }
    }
    before.iter().for_each(|row| _ = findings.select(row, current));
    Ok(false)
}

/// Shows where [`advance`] has led, or says why it has led nowhere.
pub fn show(desk: &mut Desk, has_moved: bool, shell: &mut Shell) -> Done {
    let selected = desk.panes.findings.findings(desk.current()?);
    if !has_moved && !selected.iter().any(|finding| finding.needs_decision() && finding.anchor.changed) {
        let is_waiting = selected.iter().any(|finding| finding.needs_decision());
        shell.say(if is_waiting {
            "This is the last one that needs a decision.".into()
        } else {
            what_is_left(desk, shell)?
        });
    }
    desk.focus_on(PaneId::Findings)?;
    show_next_decision(desk)
}

/// When a stage opens on a question with nothing to look at, one that has something goes before it.
pub fn prefer_question_with_evidence(desk: &mut Desk) -> Done {
    let (current, findings) = (desk.session.current(desk.index)?, &mut desk.panes.findings);
    let Some(selected) = findings.check().filter(|_| desk.panes.walk.is_none()) else { return Ok(()) };
    let checks =
        current.stored.phases().iter().enumerate().flat_map(|(at, it)| it.checks.iter().map(move |own| (at, own)));
    let unseen = checks.filter(|(at, check)| findings.is_unseen(*at, check, current));
    let mut unseen: Vec<&Check> = unseen.map(|(_, check)| check).collect();
    let Some(here) = unseen.iter().position(|check| check.id == selected.id) else { return Ok(()) };
    unseen.rotate_left(here);
    // The first frame does not wait for a search of the source. Such a question keeps its turn in the queue.
    unseen.retain(|check| check.question.as_ref().is_none_or(|question| !question.searches_source));
    let gathered = &mut findings.evidence;
    let has_evidence =
        |it: &&Check| !gathered.entry(it.id).or_insert_with(|| desk.session.evidence(desk.index, it)).is_empty();
    if let Some(check) = unseen.into_iter().find(has_evidence) {
        findings.select(&RowId::Check(check.id.to_owned()), current);
    }
    Ok(())
}

/// After the queue has moved on. A question shows the first thing to look at.
pub fn show_next_decision(desk: &mut Desk) -> Done {
    desk.lead_from_findings()?;
    if desk.panes.walk.is_none() && desk.panes.findings.current_evidence().is_none() {
        desk.step_evidence(true)?;
    }
    Ok(())
}

/// What to do once nothing waits for a decision.
pub fn what_is_left(desk: &Desk, shell: &Shell) -> Result<String, Error> {
    let (current, key) = (desk.current()?, |action| shell.key(action));
    let is_filtered = desk.panes.findings.severity.is_some() || desk.panes.findings.verdict.is_some();
    Ok(match () {
        () if current.review.all_passed() && !current.changed_work().is_empty() => {
            super::reload::changed_work_advice(current, shell)
        }
        () if current.review.all_passed() && !desk.session.work.steps().is_empty() => {
            format!("The stage is signed; {} saves.", key(Action::Save))
        }
        () if current.review.all_passed() && desk.index + 1 < desk.session.slots.len() => {
            format!("The stage is signed; {} goes to the next.", key(Action::NextStage))
        }
        () if current.review.all_passed() => "The stage is signed.".into(),
        () if is_filtered => "Nothing else passes the filter.".into(),
        () if desk.panes.walk.is_some() => format!("{} goes on.", key(Action::NextDecision)),
        () if current.review.is_blocked() => {
            format!("The rest is the author's: {} copies it, {} saves.", key(Action::Copy), key(Action::Save))
        }
        () if current.is_pending() => "There is no result to review yet.".into(),
        () => format!("Nothing is left to decide; {} signs the stage.", key(Action::SignStage)),
    })
}
