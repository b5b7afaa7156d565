//! The verdict lines: a unit's state, the chain's, and the next step.

use super::{Run, Scope};
use crate::{
    engine::{Assessment, Outcome, Unreadable},
    model::{Reconciliation, TaskStatus},
    review::{Severity, Stage, State},
    text::{Language, Message, safe},
};

const SECTIONS_NAMED: usize = 8;

pub fn open_count(unit: &Assessment, severity: Severity) -> usize {
    unit.review.findings.iter().filter(|finding| finding.is_open() && finding.severity == severity).count()
}

pub fn of_unit(unit: &Assessment) -> Message {
    match unit.state() {
        State::Ok if unit.is_cached() => Message::new("state.cached"),
        State::Ok => Message::new("state.ok"),
        State::Pending => Message::new("state.pending"),
        State::Unreviewed if unit.unsigned().next().is_none() => Message::new("state.unreviewed-foreign"),
        State::Unreviewed => Message::new("state.unreviewed")
            .with("phases", unit.unsigned().map(|it| it.1).collect::<Vec<_>>().join(", ")),
        State::Stale if unit.review.all_passed() => {
            Message::new("state.stale-upstream").with("stages", stale_stages(unit))
        }
        State::Stale => Message::new("state.stale"),
        State::NeedsWork => Message::new("state.needs-work")
            .with("critical", open_count(unit, Severity::Critical))
            .with("warning", open_count(unit, Severity::Warning)),
    }
}

pub fn stale_stages(unit: &Assessment) -> String {
    unit.stale_upstream().iter().map(|stage| stage.name()).collect::<Vec<_>>().join(", ")
}

/// What else is worth saying about a unit.
pub fn remarks(unit: &Assessment, language: Language) -> Vec<Message> {
    let mut remarks = Vec::new();
    remarks.extend(unit.reconciliation().filter(|result| !result.is_pending()).map(task_counts));
    remarks.extend(shallow_history(unit));
    if unit.outcomes.is_some() && !unit.is_pending() {
        let left_out = |it: Unreadable| Message::new("state.left-out").with("path", it.path).with("reason", it.reason);
        remarks.extend(unit.context.unreadable_upstream().map(left_out));
    }
    if unit.state() > State::Unreviewed
        && let Some(changed) = unit.changed_since_signing().filter(|changed| !changed.is_empty())
    {
        let title = |place: &crate::text::Place| {
            let title = unit.document(place).and_then(|it| Some(it.section_at(place.line())?.title.clone()));
            title.unwrap_or_else(|| place.path.name().to_owned())
        };
        let mut titles: Vec<String> = changed.iter().take(SECTIONS_NAMED).map(title).collect();
        titles.extend((changed.len() > SECTIONS_NAMED).then(|| format!("+{}", changed.len() - SECTIONS_NAMED)));
        remarks.push(Message::new("state.changed").with("sections", titles.join("; ")));
    }
    if unit.gate == Err(crate::review::Closed::NeedsRestamp) {
        remarks.push(crate::review::Closed::NeedsRestamp.message());
    }
    for (_, check) in unit.checks().filter(|_| !unit.is_pending()) {
        let reason = check.rules.iter().find_map(|rule| match unit.outcome(rule)? {
            Outcome::NotRun(reason) if reason.id != "rule.off" => Some(reason.say(language)),
            _ => None,
        });
        remarks
            .extend(reason.map(|reason| Message::new("state.not-run").with("check", check.id).with("reason", reason)));
    }
    remarks.extend((unit.held_back > 0).then(|| Message::new("state.held-back").with("count", unit.held_back)));
    remarks.extend(unit.context.topic.format.escalation(unit.round(), &unit.review.findings));
    remarks
}

/// A result that is pending only as far as a shallow clone can tell.
pub fn shallow_history(unit: &Assessment) -> Option<Message> {
    let is_cut_off = unit.reconciliation().is_some_and(|result| result.changes.base_is_cut_off);
    (is_cut_off && unit.is_pending()).then(|| Message::new("state.shallow"))
}

pub fn task_counts(result: &Reconciliation) -> Message {
    let base = result.changes.base.as_ref().map_or("–", |base| base.short_id());
    let counts = match &result.changes.until {
        Some(until) => Message::new("state.tasks-until").with("until", until.short_id()),
        None => Message::new("state.tasks"),
    };
    TaskStatus::ALL.into_iter().fold(counts.with("base", base), |message, status| {
        message.with(status.name(), result.tasks.iter().filter(|task| task.status == status).count())
    })
}

/// The command with which a person reviews a unit.
pub fn review_command(unit: &Assessment) -> String {
    format!("specwalk {} {}", unit.stage(), safe::shell_word(&unit.context.unit.path))
}

/// The run's verdict and the next step.
pub fn of_run(run: &Run) -> Vec<Message> {
    if run.scope == Scope::Project {
        let count = |state| run.units.iter().filter(|unit| unit.state() == state).count();
        let states = [State::Ok, State::Unreviewed, State::Stale, State::NeedsWork, State::Pending];
        let total = Message::new("chain.summary").with("total", run.units.len());
        return vec![states.into_iter().fold(total, |message, state| message.with(state.name(), count(state)))];
    }
    let first = |wanted: fn(State) -> bool| run.units.iter().find(|unit| wanted(unit.state()));
    if let Some(unit) = first(|state| state == State::NeedsWork).or_else(|| first(|state| state > State::Pending)) {
        let (verdict, next) = match unit.state() {
            State::NeedsWork if run.scope == (Scope::Chain { stopped: true }) => ("chain.stopped", "next.mend"),
            State::NeedsWork => ("chain.needs-work", "next.mend"),
            State::Stale => ("chain.stale", "next.review"),
            _ => ("chain.unreviewed", "next.review"),
        };
        return vec![
            Message::new(verdict).with("stage", unit.stage()),
            Message::new(next).with("command", review_command(unit)),
        ];
    }
    let Some(last) = run.units.iter().rfind(|unit| unit.state() == State::Ok).or(run.units.last()) else {
        return Vec::new();
    };
    let verdict = match last.stage() {
        Stage::Result if last.is_pending() => Message::new("chain.pending"),
        Stage::Result => Message::new("chain.ok"),
        _ if run.scope == Scope::Named => Message::new("chain.ok"),
        stage => Message::new("chain.ok-up-to").with("stage", stage),
    };
    std::iter::once(verdict).chain(step_after(last)).collect()
}

fn step_after(unit: &Assessment) -> Option<Message> {
    let topic = &unit.context.topic;
    let command = |stage: Stage| format!("specwalk {stage} {}", safe::shell_word(&topic.name));
    if unit.stage() == Stage::Result && !unit.is_pending() {
        return Some(Message::new("next.merge"));
    }
    let later =
        |stage: &Stage| (*stage > unit.stage() || *stage == Stage::Result) && !topic.format.phases(*stage).is_empty();
    Some(match Stage::ALL.into_iter().find(later)? {
        Stage::Result => Message::new("next.implement").with("command", command(Stage::Result)),
        _ => match topic.units.iter().find(|other| other.stage > unit.stage() && other.stage != Stage::Result) {
            Some(next) => Message::new("next.review").with("command", command(next.stage)),
            None => Message::new("next.write").with("stage", Stage::ALL.into_iter().find(later)?),
        },
    })
}
