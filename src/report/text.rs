//! Findings for a terminal, each as `path:line`.

use std::cmp::Reverse;

use crossterm::style::{Color, Stylize};

use super::{Run, Scope, verdict};
use crate::{
    engine::Current,
    review::{Finding, Severity, State},
    text::{Message, safe},
};

/// Whether to colour. Painting also makes a text safe to print.
#[derive(Debug, Clone, Copy)]
pub struct Paint(pub bool);

impl Paint {
    pub fn with(self, colour: Color, text: &str) -> String {
        if self.0 { safe::one_line(text).with(colour).to_string() } else { safe::one_line(text) }
    }

    pub fn state(self, state: State, text: &str) -> String {
        let colour = match state {
            State::Ok => Color::DarkGreen,
            State::Pending | State::Unreviewed => Color::Reset,
            State::Stale => Color::DarkYellow,
            State::NeedsWork => Color::DarkRed,
        };
        self.with(colour, text)
    }

    fn severity(self, severity: Severity) -> String {
        let colour = match severity {
            Severity::Critical => Color::DarkRed,
            Severity::Warning => Color::DarkYellow,
            Severity::Info => Color::DarkCyan,
        };
        self.with(colour, severity.name())
    }
}

/// `path:line`, or only the path for a finding without a place.
pub fn location(current: &Current, finding: &Finding) -> String {
    match &finding.place {
        Some(place) => format!("{}:{}", current.context.shown(&place.path), place.line()),
        None => current.context.shown(finding.file.as_ref().unwrap_or(&current.context.unit.path)).to_string(),
    }
}

/// What a long report opens with: a line for each unit that needs work or has changed since it was signed.
fn overview(units: &[&Current], run: &Run, paint: Paint) -> Vec<String> {
    const SHORT_REPORT: usize = 10;
    if units.iter().map(|current| current.open_findings().count()).sum::<usize>() <= SHORT_REPORT {
        return Vec::new();
    }
    let mut lines = Vec::new();
    for (state, title) in [(State::NeedsWork, "overview.needs-work"), (State::Stale, "overview.stale")] {
        let own: Vec<_> = units.iter().filter(|current| current.state() == state).collect();
        if !own.is_empty() {
            lines.push(paint.state(state, &message!(title, count = own.len()).say(run.language)));
            lines.extend(own.iter().map(|current| format!("  {}", safe::one_line(&verdict::review_command(current)))));
        }
    }
    if lines.is_empty() {
        lines.push(Message::new("overview.nothing").say(run.language));
    }
    lines.push(String::new());
    lines
}

pub fn render(run: &Run, paint: Paint) -> String {
    let say = |message: &Message| safe::one_line(&message.say(run.language));
    let (mut lines, mut units) = (Vec::new(), run.units.clone());
    if run.scope == Scope::Project {
        units.sort_by_cached_key(|current| Reverse(current.state()));
        lines = overview(&units, run, paint);
    }
    for current in units {
        let open: Vec<&Finding> = current.open_findings().collect();
        let shown = if current.is_cached() && run.scope == Scope::Project { &[] } else { &open[..] };
        if run.scope == Scope::Project && shown.is_empty() && current.state() != State::Stale {
            continue;
        }
        let state = paint.state(current.state(), &say(&verdict::of_unit(current)));
        lines.push(format!(
            "{:6} {}: {state}",
            current.stage(),
            safe::one_line(&current.context.shown(&current.context.unit.path))
        ));
        for finding in shown {
            let (place, id) = (safe::one_line(&location(current, finding)), safe::one_line(&finding.id));
            let rule = finding.rule().map(|rule| format!(" [{}]", safe::one_line(rule))).unwrap_or_default();
            lines.push(format!(
                "  {place}: {id} {} {}{rule}",
                paint.severity(finding.severity),
                safe::one_line(&finding.text)
            ));
            for (label, text) in [(">", &finding.fragment), ("fix:", &finding.fix), ("note:", &finding.note)] {
                lines.extend(text.iter().map(|text| format!("      {label} {}", safe::one_line(text))));
            }
            lines.extend(finding.disputed.iter().map(|it| {
                let by = safe::one_line(it.by.as_deref().unwrap_or("another tool"));
                format!("      disputed: {} by {by}", it.decision.name())
            }));
            let replies = finding.replies.iter().map(|reply| format!("reply from {}: {}", reply.by, reply.text));
            lines.extend(replies.map(|reply| format!("      {}", safe::one_line(&reply))));
        }
        lines.extend(verdict::remarks(current, run.language).iter().map(|remark| format!("  {}", say(remark))));
    }
    lines.extend((!lines.is_empty()).then(String::new));
    lines.extend(verdict::of_run(run).iter().chain(run.notes).map(say));
    lines.extend(run.written.iter().map(|path| say(&message!("note.wrote", path = path))));
    lines.join("\n") + "\n"
}
