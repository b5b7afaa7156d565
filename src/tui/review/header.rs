//! The two top lines: the topic with its stages, and the stage's phases.

use ratatui::{
    buffer::Buffer,
    layout::Rect,
    text::{Line, Span},
};

use super::{Following, ReviewScreen, Tab};
use crate::{
    engine::Assessment,
    report::verdict,
    review::{PhaseSpec, Review, Severity},
    text::safe,
    tui::{
        theme,
        widgets::{self, Spans, said},
    },
};

/// Spans, some of which can be clicked.
type Strip = Vec<(Spans, Option<Tab>)>;

fn width_of(strip: &[(Spans, Option<Tab>)]) -> usize {
    strip.iter().map(|(spans, _)| widgets::width_of(spans)).sum()
}

impl ReviewScreen {
    pub(super) fn draw_header(&mut self, buffer: &mut Buffer, area: Rect) {
        let width = usize::from(area.width);
        let stages = self.stages();
        let status = self.status(width.saturating_sub(width_of(&stages) + self.session.topic.name.chars().count() + 4));
        let room = width.saturating_sub(width_of(&stages) + widgets::width_of(&status) + 2);
        let name = Span::styled(format!(" {} ", safe::fit(&self.session.topic.name, room.max(8))), theme::BOLD);
        let first = [vec![(vec![name], None)], stages].concat();
        let second = match (&self.panes.walk, self.unit()) {
            (Some(walk), _) => vec![(walk.strip(width).spans, None)],
            (None, Ok(unit)) => self.phases(unit, width),
            (None, Err(_)) => Vec::new(),
        };
        self.tabs.clear();
        for (row, strip) in [first, second].into_iter().enumerate() {
            let mut rest = widgets::row_of(area, row);
            for (spans, tab) in strip {
                let (own, after) = widgets::split_columns(rest, widgets::width_of(&spans));
                widgets::put(buffer, own, [Line::from(spans)]);
                self.tabs.extend(tab.map(|tab| (own, tab)));
                rest = after;
            }
        }
        let corner =
            widgets::split_columns(widgets::row_of(area, 0), width.saturating_sub(widgets::width_of(&status))).1;
        buffer.set_style(corner, theme::RESET);
        widgets::put(buffer, corner, [Line::from(status)]);
    }

    fn stages(&self) -> Strip {
        let mut strip = Strip::new();
        for (index, slot) in self.session.slots.iter().enumerate() {
            let siblings = self.session.slots.iter().filter(|other| other.unit.stage == slot.unit.stage);
            let number = siblings.clone().position(|other| other.unit == slot.unit).filter(|_| siblings.count() > 1);
            let title =
                format!(" {}{} ", slot.unit.stage.title(), number.map(|at| format!(" {}", at + 1)).unwrap_or_default());
            let blocking =
                slot.assessment.iter().flat_map(|unit| &unit.review.findings).filter(|it| it.blocks()).count();
            let title = if index == self.index {
                vec![" ".into(), Span::styled(title, theme::CURSOR.bold()), " ".into()]
            } else {
                vec![Span::raw(title)]
            };
            strip.extend((index > 0).then(|| (vec![Span::styled(" ›", theme::MUTED)], None)));
            strip.push(([title, vec![theme::state(slot.state(), blocking)]].concat(), Some(Tab::Unit(index))));
        }
        strip
    }

    /// The reviewer's name gives way first where there is no room.
    fn status(&self, room: usize) -> Spans {
        let mut parts = Spans::new();
        parts.extend(self.following.as_ref().map(|following| match following {
            Following { driver: None, .. } => Span::styled("no driver", theme::MUTED),
            Following { driver: Some(driver), is_joined: true } => {
                said(&format!("following {}", driver.name), theme::QUESTION)
            }
            Following { driver: Some(driver), .. } => said(&format!("away from {}", driver.name), theme::DOUBT),
        }));
        parts.extend(self.advisor.as_ref().map(|_| Span::styled("advisor…", theme::QUESTION)));
        parts.extend(self.disk_problem.as_ref().map(|_| Span::styled("file unreadable", theme::BAD.bold())));
        parts.extend(
            self.session.work.problem.as_ref().map(|_| Span::styled("no journal: save often", theme::BAD.bold())),
        );
        let unsaved = self.session.work.steps().len();
        parts.extend((unsaved > 0).then(|| Span::styled(format!("{unsaved} unsaved"), theme::DOUBT.bold())));
        let left = room.saturating_sub(widgets::width_of(&parts) + 3 * parts.len());
        let name = (left >= self.reviewer.chars().count().min(8))
            .then(|| Span::styled(safe::fit(&self.reviewer, left.min(24)), theme::MUTED));
        let parts: Vec<Spans> = name.into_iter().chain(parts).map(|part| vec![part]).collect();
        [vec![" ".into()], parts.join(&Span::styled(" · ", theme::MUTED)), vec![" ".into()]].concat()
    }

    fn phases(&self, unit: &Assessment, width: usize) -> Strip {
        let (mut open, current) = (vec![[0; 3]; unit.specs.len().max(1)], self.panes.findings.phase);
        for finding in unit.review.findings.iter().filter(|finding| finding.is_open()) {
            open[Review::phase_index(&unit.specs, finding)][finding.severity as usize] += 1;
        }
        let tab = |(index, spec): (usize, &PhaseSpec)| {
            let mut spans = vec![
                " ".into(),
                Span::styled(spec.name, if index == current { theme::KEY.underlined() } else { theme::PLAIN }),
            ];
            spans.extend(unit.review.has_passed(spec.name).then(|| Span::styled(" ✓", theme::GOOD)));
            if let Some(severity) = Severity::ALL.into_iter().find(|&severity| open[index][severity as usize] > 0) {
                let sign = theme::severity_sign(severity);
                spans.push(Span::styled(format!(" {}{}", sign.content, open[index][severity as usize]), sign.style));
            }
            spans.push(if width >= 90 { "  " } else { " " }.into());
            (spans, Some(Tab::Phase(index)))
        };
        let mut strip: Strip = unit.specs.iter().enumerate().map(tab).collect();
        // The current phase stays in view on a narrow screen.
        let first = (0..current).find(|&first| strip.get(first..=current).is_none_or(|shown| width_of(shown) <= width));
        strip.drain(..first.unwrap_or(current).min(strip.len()));
        if let Some(result) = unit.reconciliation().filter(|result| !result.is_pending()) {
            strip
                .push((vec![" ".into(), said(&verdict::task_counts(result).say(self.language()), theme::MUTED)], None));
        }
        strip
    }
}
