//! Styles, in the terminal's own colours so that light and dark both read. Each also has a sign of its own.

use ratatui::{
    style::{Color, Modifier, Style},
    text::Span,
};

use crate::{
    model::{LinkKind, TaskStatus},
    review::{Decision, Severity, State, Verdict},
};

pub const PLAIN: Style = Style::new();
/// Over what is drawn already.
pub const RESET: Style = Style::reset();
pub const BOLD: Style = Style::new().bold();
pub const MUTED: Style = Style::new().dim();
pub const ACCENT: Style = Style::new().fg(Color::Cyan);
pub const KEY: Style = ACCENT.bold();
pub const GOOD: Style = Style::new().fg(Color::Green);
pub const BAD: Style = Style::new().fg(Color::Red);
pub const DOUBT: Style = Style::new().fg(Color::Yellow);
pub const QUESTION: Style = Style::new().fg(Color::Magenta);
pub const CODE: Style = Style::new().fg(Color::Green);
pub const QUOTE: Style = Style::new().italic();
pub const MATCH: Style = DOUBT.reversed();
/// The row under the cursor of the pane that has the keys.
pub const CURSOR: Style = ACCENT.reversed().not_dim();

/// These two never reach the terminal: see [`super::marks`].
pub const CARET_MARK: Modifier = Modifier::SLOW_BLINK;
pub const HINT_MARK: Modifier = Modifier::RAPID_BLINK;
/// Where typed text goes. The terminal's own cursor is put there, so that an input method opens beside it.
pub const CARET: Style = Style::new().add_modifier(CARET_MARK);
/// A key that a click on it, or on the words after it, presses.
pub const HINT: Style = KEY.add_modifier(HINT_MARK);

/// A node or a cell that is selected.
pub fn cursor(is_focused: bool) -> Style {
    if is_focused { CURSOR } else { CURSOR.fg(Color::Reset) }
}

pub fn heading(level: usize) -> Style {
    match level {
        1 => QUESTION.bold(),
        2 | 3 => Style::new().fg(Color::Blue).bold(),
        _ => BOLD,
    }
}

pub fn severity(severity: Severity) -> Style {
    match severity {
        Severity::Critical => BAD.bold(),
        Severity::Warning => DOUBT,
        Severity::Info => ACCENT,
    }
}

pub fn severity_sign(of: Severity) -> Span<'static> {
    Span::styled(["●", "▲", "◦"][of as usize], severity(of))
}

/// A stage's mark. `blocking` counts its open CRITICAL findings.
pub fn state(state: State, blocking: usize) -> Span<'static> {
    match state {
        State::Ok => Span::styled("✓", GOOD),
        State::Pending => Span::styled("–", MUTED),
        State::Unreviewed => Span::raw("○"),
        State::Stale => Span::styled("↻", DOUBT),
        State::NeedsWork if blocking == 0 => Span::styled("✗", BAD),
        State::NeedsWork => Span::styled(format!("●{blocking}"), BAD),
    }
}

pub fn link(kind: LinkKind, strong: bool) -> Span<'static> {
    match kind {
        LinkKind::Cited => Span::styled("■", GOOD),
        LinkKind::Confirmed => Span::styled("✓", GOOD.bold()),
        LinkKind::Suspect => Span::styled("!", BAD.bold()),
        LinkKind::Suggested if strong => Span::styled("≈", DOUBT),
        LinkKind::Suggested => Span::styled("~", DOUBT),
        LinkKind::Rejected => Span::styled("✗", MUTED),
    }
}

pub fn status(status: TaskStatus) -> Span<'static> {
    let (sign, style) = match status {
        TaskStatus::Done => ("✓", GOOD),
        TaskStatus::Partial => ("◐", DOUBT),
        TaskStatus::Missing => ("✗", BAD),
        TaskStatus::Manual => ("?", QUESTION),
    };
    Span::styled(format!("{sign} {:7}", status.label()), style)
}

/// What the screen calls a decision. "Accepted" would read as agreeing with the finding.
pub fn decision(decision: Decision) -> &'static str {
    if decision == Decision::Verdict(Verdict::Accepted) { "fine as is" } else { decision.name() }
}
