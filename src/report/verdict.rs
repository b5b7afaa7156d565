//! The verdict lines: a unit's state, the chain's, and the next step.

use super::{Run, Scope, result};
use crate::{
    engine::{Current, Outcome, Unreadable},
    review::{Severity, Stage, State},
    text::{Language, Message, safe},
};

const SECTIONS_NAMED: usize = 8;

pub fn open_count(current: &Current, severity: Severity) -> usize {
    current.findings().filter(|finding| finding.is_open() && finding.severity == severity).count()
}

pub fn of_unit(current: &Current) -> Message {
    let open = current.open_findings().count();
    match current.state() {
        State::Ok if open > 0 => message!("state.signed-with-open", count = open),
        State::Ok if current.is_cached() => Message::new("state.cached"),
        State::Ok => Message::new("state.ok"),
        State::Pending => Message::new("state.pending"),
        State::Unreviewed if current.unsigned().next().is_none() => Message::new("state.unreviewed-foreign"),
        State::Unreviewed => {
            message!("state.unreviewed", phases = current.unsigned().map(|it| it.1).collect::<Vec<_>>().join(", "))
        }
        State::Stale if let Some(changed) = current.work_changed() => {
            Message::new("state.stale-work").with_parts(vec![changed])
        }
        State::Stale if current.review.all_passed() => {
            message!("state.stale-upstream", stages = stale_stages(current))
        }
        State::Stale => Message::new("state.stale"),
        State::NeedsWork => message!(
            "state.needs-work",
            critical = open_count(current, Severity::Critical),
            warning = open_count(current, Severity::Warning)
        ),
    }
}

pub fn stale_stages(current: &Current) -> String {
    current.stale_upstream().iter().map(|stage| stage.name()).collect::<Vec<_>>().join(", ")
}

/// What else is worth saying about a unit.
pub fn remarks(current: &Current, language: Language) -> Vec<Message> {
    let mut remarks = result::remarks(current, language);
    if current.has_run_rules() && !current.is_pending() {
        let left_out = |it: Unreadable| message!("state.left-out", path = it.path, reason = it.reason);
        remarks.extend(current.context.unreadable_upstream().map(left_out));
    }
    if current.state() > State::Unreviewed
        && let Some(changed) = current.changed_since_signing().filter(|changed| !changed.is_empty())
    {
        let title = |place: &crate::text::Place| {
            let title = current.document(place).and_then(|it| Some(it.section_at(place.line())?.title.clone()));
            title.unwrap_or_else(|| place.path.name().to_owned())
        };
        let mut titles: Vec<String> = changed.iter().take(SECTIONS_NAMED).map(title).collect();
        titles.extend((changed.len() > SECTIONS_NAMED).then(|| format!("+{}", changed.len() - SECTIONS_NAMED)));
        remarks.push(message!("state.changed", sections = titles.join("; ")));
    }
    if current.stored.gate == Err(crate::review::Closed::NeedsRestamp) {
        remarks.push(crate::review::Closed::NeedsRestamp.message());
    }
    for (_, check) in current.stored.checks().filter(|_| !current.is_pending()) {
        let reason = check.rules.iter().find_map(|rule| match current.outcome(rule)? {
            Outcome::NotRun(reason) => Some(reason.say(language)),
            _ => None,
        });
        remarks.extend(reason.map(|reason| message!("state.not-run", check = check.id, reason = reason)));
    }
    remarks.extend((current.held_back() > 0).then(|| message!("state.held-back", count = current.held_back())));
    remarks.extend(current.context.topic.format.escalation(current.stored.round(), &current.review.findings));
    remarks
}

/// The command with which a person reviews a unit.
pub fn review_command(current: &Current) -> String {
    format!("specwalk {} {}", current.stage(), safe::shell_word(&current.context.shown(&current.context.unit.path)))
}

/// The run's verdict and the next step. A whole chain first names the stages that it does without.
pub fn of_run(run: &Run) -> Vec<Message> {
    skipped_stages(run).into_iter().chain(outcome(run)).collect()
}

fn skipped_stages(run: &Run) -> Option<Message> {
    let first =
        run.units.first().filter(|it| matches!(run.scope, Scope::Chain { .. }) && it.abilities().keeps_task_log)?;
    let has = |stage| first.context.topic.units_of(stage).next().is_some();
    let last = Stage::ALL.into_iter().rfind(|&stage| stage.is_document() && has(stage))?;
    let skipped: Vec<&str> =
        Stage::ALL.into_iter().filter(|&stage| stage < last && !has(stage)).map(|it| it.name()).collect();
    (!skipped.is_empty()).then(|| message!("chain.skipped", stages = skipped.join(", ")))
}

fn outcome(run: &Run) -> Vec<Message> {
    if run.scope == Scope::Project {
        let count = |state| run.units.iter().filter(|current| current.state() == state).count();
        let states = [State::Ok, State::Unreviewed, State::Stale, State::NeedsWork, State::Pending];
        let total = message!("chain.summary", total = run.units.len());
        return vec![states.into_iter().fold(total, |message, state| message.with(state.name(), count(state)))];
    }
    let first = |wanted: fn(State) -> bool| run.units.iter().find(|current| wanted(current.state()));
    if let Some(current) = first(|state| state == State::NeedsWork).or_else(|| first(|state| state > State::Pending)) {
        let (verdict, next) = match current.state() {
            State::NeedsWork if run.scope == (Scope::Chain { stopped: true }) => ("chain.stopped", "next.mend"),
            State::NeedsWork => ("chain.needs-work", "next.mend"),
            State::Stale => ("chain.stale", "next.review"),
            _ => ("chain.unreviewed", "next.review"),
        };
        return vec![message!(verdict, stage = current.stage()), message!(next, command = review_command(current))];
    }
    let Some(last) = run.units.iter().rfind(|current| current.state() == State::Ok).or(run.units.last()) else {
        return Vec::new();
    };
    let verdict = match last.stage() {
        Stage::Result if last.is_pending() => Message::new("chain.pending"),
        Stage::Result => Message::new("chain.ok"),
        _ if run.scope == Scope::Named => Message::new("chain.ok"),
        stage => message!("chain.ok-up-to", stage = stage),
    };
    std::iter::once(verdict).chain(step_after(last)).collect()
}

fn step_after(current: &Current) -> Option<Message> {
    let topic = &current.context.topic;
    let command = |stage: Stage| format!("specwalk {stage} {}", safe::shell_word(&topic.name));
    if current.stage() == Stage::Result && !current.is_pending() {
        return Some(result::what_was_checked(current));
    }
    let later = |stage: &Stage| {
        (*stage > current.stage() || *stage == Stage::Result) && !topic.format.phases(*stage).is_empty()
    };
    Some(match Stage::ALL.into_iter().find(later)? {
        Stage::Result => message!("next.implement", command = command(Stage::Result)),
        _ => match topic.units.iter().find(|other| other.stage > current.stage() && other.stage != Stage::Result) {
            Some(next) => message!("next.review", command = command(next.stage)),
            None => message!("next.write", stage = Stage::ALL.into_iter().find(later)?),
        },
    })
}
