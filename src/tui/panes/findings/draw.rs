//! Draws the findings pane's list.

use ratatui::{
    buffer::Buffer,
    layout::Rect,
    text::{Line, Span},
};

use super::{
    FindingsPane, Row,
    rows::{Group, conflict_on, stands_under},
};
use crate::{
    engine::{Check, Current, Outcome},
    review::{Decision, Finding, Severity, Stage, Verdict},
    tui::{
        action::Action,
        panes::pane::{Scene, Speech},
        theme,
        widgets::{self, said},
    },
};

/// The list keeps at least this many rows, however long the selected finding is.
const LIST_ROWS: usize = 4;

impl FindingsPane {
    pub(super) fn paint(
        &mut self,
        buffer: &mut Buffer,
        area: Rect,
        &Scene { current, speech, is_focused, .. }: &Scene,
    ) {
        let inner = widgets::frame(buffer, area, "2 Findings", &self.title(current), is_focused);
        let (text, height) = (widgets::padded(inner), usize::from(inner.height));
        if self.rows.is_empty() {
            return widgets::remark(buffer, text, "No finding and no question here.");
        }
        let width = usize::from(text.width);
        let mut detail: Vec<Line> = self.detail(current, speech).iter().flat_map(|it| it.lines(width)).collect();
        let most = height.saturating_sub(self.rows.len().min(LIST_ROWS) + 1);
        // The list takes a steady share, so that the rule under it does not move with every key.
        let steady = self.rows.len().min(height * 3 / 5);
        let is_finding = self.row().is_some_and(|row| row.finding(current).is_some());
        let needed = if is_finding { detail.len().min(most) } else { 0 };
        self.page = steady.min(height.saturating_sub(needed + 1)).max(1);
        let room = height.saturating_sub(self.page + 1);
        self.is_cut_short = detail.len() > room;
        if self.is_cut_short && needed > 0 && room > 0 {
            detail[room - 1] =
                Line::styled(format!("… {} shows it whole", speech.keymap.label(Action::Open)), theme::MUTED);
        }

        let (list, below) = widgets::split_rows(inner, self.page);
        widgets::keep_in_view(&mut self.top, self.cursor, self.rows.len(), self.page);
        let other_end = self.anchor.unwrap_or(self.cursor);
        for (row, at) in (self.top..self.rows.len()).take(self.page).enumerate() {
            let area = widgets::row_of(list, row);
            let is_selected = (self.cursor.min(other_end)..=self.cursor.max(other_end)).contains(&at);
            let mut line = self.line(&self.rows[at], current, speech, width);
            let sign = if at == self.cursor {
                "▶"
            } else if is_selected {
                "▌"
            } else {
                " "
            };
            line.spans.insert(0, Span::styled(sign, theme::ACCENT));
            widgets::put(buffer, area, [line]);
            if is_selected {
                widgets::mark_cursor(buffer, area, is_focused);
            }
        }
        widgets::scroll_mark(buffer, list, self.top, self.page, self.rows.len());
        let (rule, below) = widgets::split_rows(below, 1);
        widgets::put(buffer, rule, [widgets::rule(rule.width.into())]);
        widgets::put(buffer, widgets::padded(below), detail);
    }

    fn title(&self, current: &Current) -> String {
        let listed = match () {
            () if self.scope.is_some() && current.stage() < Stage::Plan => "this page",
            () if self.scope.is_some() => "this task",
            () if self.all_phases => "all phases",
            () => current.stored.specs.get(self.phase).map_or("", |spec| spec.name),
        };
        let filters = self.severity.map(Severity::name).into_iter().chain(self.verdict.map(|verdict| verdict.name()));
        match filters.collect::<Vec<_>>().join(", ") {
            none if none.is_empty() => listed.to_owned(),
            filters => format!("only {filters}; {listed}"),
        }
    }

    fn line(&self, row: &Row, current: &Current, speech: Speech, width: usize) -> Line<'static> {
        if let Some(finding) = row.finding(current) {
            return finding_line(finding, current, self.news.has_reply(finding), width);
        }
        if let Some(result) = row.task(current) {
            let overruled = if result.overrule.as_ref().is_some_and(|it| it.status.is_some()) { "* " } else { " " };
            return widgets::ending_with(
                vec!["  ".into(), theme::status(result.status), overruled.into()],
                &result.task.name(),
                theme::PLAIN,
                width,
            );
        }
        let (title, style) = match row {
            Row::Check { phase, check } => return self.check_line(*phase, check, current, width),
            Row::Change(change) => {
                let sign = if self.news.is_unseen(change) {
                    Span::styled("↻ ", theme::DOUBT)
                } else {
                    Span::styled("✓ ", theme::MUTED)
                };
                return widgets::ending_with(
                    vec![sign],
                    &crate::text::words::plain(&change.title),
                    theme::PLAIN,
                    width,
                );
            }
            Row::Heading(Group::Changed) => ("Changed since you last looked".into(), theme::DOUBT.bold()),
            Row::Heading(Group::Conflicts) => ("Two verdicts: choose one".into(), theme::BAD.bold()),
            Row::Heading(Group::Reopened) => (
                format!("Reopened by a change; {} keeps the verdicts", speech.keymap.label(Action::Keep)),
                theme::DOUBT.bold(),
            ),
            Row::Heading(Group::Tasks) => ("Tasks".into(), theme::heading(2)),
            Row::Heading(Group::Phase(phase)) => (current.stored.specs[*phase].name.into(), theme::heading(2)),
            _ => ("From reviewers".into(), theme::MUTED),
        };
        widgets::ending_with(Vec::new(), &title, style, width)
    }

    fn check_line(&self, phase: usize, check: &Check, current: &Current, width: usize) -> Line<'static> {
        let own = || current.review.findings.iter().filter(|it| stands_under(it, check) && self.is_in_scope(it));
        let gravest = own().filter(|it| it.is_open()).map(|it| it.severity).min();
        let has_run = |rule| matches!(current.outcome(rule), Some(Outcome::Ran(_)));
        let has_passed = current.review.has_passed(current.stored.specs[phase].name);
        let (sign, style, remark) = match gravest {
            Some(severity) => ("✗ ", theme::severity(severity), String::new()),
            None if check.question.is_some() && !has_passed && !current.asks(check) => {
                ("– ", theme::MUTED, String::new())
            }
            None if check.question.is_some() && !has_passed => {
                let count = Some(self.evidence_of(check).len()).filter(|&count| count > 0).map(|it| format!(" ({it})"));
                (
                    "? ",
                    if self.seen.contains(check.id) { theme::MUTED } else { theme::QUESTION.bold() },
                    count.unwrap_or_default(),
                )
            }
            None if own().any(|it| it.verdict != Verdict::Fixed) => ("✗ ", theme::MUTED, String::new()),
            None if check.question.is_some() || current.is_cached() || check.rules.iter().any(|rule| has_run(rule)) => {
                ("✓ ", theme::GOOD, String::new())
            }
            None => ("– ", theme::MUTED, " (not run)".into()),
        };
        let mut line = widgets::ending_with(
            vec![Span::styled(sign, style)],
            check.title,
            theme::PLAIN,
            width.saturating_sub(remark.len()),
        );
        line.push_span(Span::styled(remark, theme::MUTED));
        line
    }
}

fn finding_line(finding: &Finding, current: &Current, has_new_reply: bool, width: usize) -> Line<'static> {
    let decision = match () {
        () if conflict_on(current, finding).is_some() || !finding.disputed.is_empty() => {
            Span::styled("two verdicts", theme::BAD.bold())
        }
        () if has_new_reply && !finding.anchor.changed => Span::styled("new reply", theme::QUESTION.bold()),
        () if finding.is_open() && finding.anchor.changed && finding.earlier_verdict.is_none() => {
            Span::styled("fixed?", theme::QUESTION.bold())
        }
        () if finding.needs_decision() => Span::styled("open", theme::MUTED),
        () if finding.is_open() && finding.is_question => Span::styled("question", theme::QUESTION),
        () => Span::styled(
            theme::decision(Decision::on(finding)),
            if finding.is_open() { theme::QUESTION } else { theme::GOOD },
        ),
    };
    let (severity_style, text_style) = if finding.is_open() {
        (theme::severity(finding.severity), theme::PLAIN)
    } else {
        (theme::MUTED, theme::MUTED)
    };
    let severity = match (width < 50, finding.is_open()) {
        (true, true) => theme::severity_sign(finding.severity).content,
        (true, false) => " ".into(),
        (false, _) => finding.severity.name().into(),
    };
    let parts =
        [" ".into(), said(&finding.id, text_style), Span::styled(severity, severity_style), decision, "".into()];
    let lead = parts.into_iter().flat_map(|part| [part, " ".into()]).take(8).collect();
    widgets::ending_with(
        lead,
        &crate::text::words::plain(&finding.text[..finding.text.floor_char_boundary(1_000)]),
        text_style,
        width,
    )
}
