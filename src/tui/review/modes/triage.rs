//! Triage: the whole document beside its checklist, its graph and its matrix.

use ratatui::{layout::Rect, text::Span};

use crate::{
    engine::Current,
    review::{PhaseSpec, Review, Severity, Stage},
    tui::{
        action::{Action, PaneId},
        panes::{hints::Hints, pane::Pane},
        review::{
            commands::queue,
            desk::{Beside, Desk, Done},
            mode::{Arrangement, Mode, Strip, Tab, common_hints, width_of},
        },
        shell::Shell,
        theme,
        widgets::{said, share, split_columns, split_rows},
    },
    workspace::Error,
};

/// An empty pane keeps its title and one line.
const SHRUNK: usize = 3;

pub struct Triage;

impl Mode for Triage {
    fn panes(&self) -> &'static [PaneId] {
        &[PaneId::Artifact, PaneId::Beside, PaneId::Findings, PaneId::Dependencies, PaneId::Coverage]
    }

    fn arrange(&self, desk: &Desk, area: Rect) -> Arrangement {
        if desk.is_roomy(area) {
            return four_panes(desk, area);
        }
        let (reading, companion) = if desk.companion == PaneId::Findings {
            split_columns(area, share(area.width, 50))
        } else {
            let rows = wanted_rows(desk, desk.companion, area.width.into()).min(share(area.height, 68));
            split_rows(area, usize::from(area.height).saturating_sub(rows))
        };
        (reading, vec![(desk.companion, companion)])
    }

    fn strip(&self, desk: &Desk, current: &Current, width: usize) -> Strip {
        phases(desk, current, width)
    }

    fn hints(&self, desk: &Desk, current: &Current, hints: &mut Hints) {
        if let Some(pane) = desk.panes.get(desk.focus) {
            pane.hints(current, hints);
        }
        if desk.focus == PaneId::Findings && !desk.panes.findings.is_selecting() {
            result_hints(desk, current, hints);
        }
        let has_graph = desk.focus == PaneId::Dependencies && !desk.panes.graph.is_empty();
        hints.offer(has_graph && !desk.is_zoomed, &[(Action::Zoom, "zoom")]);
        common_hints(desk, current, hints);
        let has_plan = desk.session.slots.iter().any(|slot| slot.unit.stage == Stage::Plan);
        hints.offer(current.stage() == Stage::Plan && desk.panes.preview().is_none(), &[(Action::TaskDiff, "diff")]);
        hints.offer(has_plan, &[(Action::Walkthrough, "walk")]);
        hints.add(&[(Action::NextPane, "pane")]);
        hints.offer(desk.panes.findings.phase + 1 < current.stored.specs.len(), &[(Action::NextPhase, "phase")]);
        hints.offer(desk.index + 1 < desk.session.slots.len(), &[(Action::NextStage, "stage")]);
        hints.add(&[(Action::Topics, "topics")]);
    }

    fn go_on(&self, desk: &mut Desk, shell: &mut Shell) -> Done {
        if desk.read_on_in_change() {
            return Ok(());
        }
        let has_moved = queue::advance(desk)?;
        queue::show(desk, has_moved, shell)
    }

    fn step(&self, desk: &mut Desk, forward: bool, shell: &mut Shell) -> Done {
        let phase = if forward { desk.panes.findings.phase + 1 } else { desk.panes.findings.phase.wrapping_sub(1) };
        if phase >= desk.current()?.stored.specs.len() {
            let (end, stage) = if forward { ("last", Action::NextStage) } else { ("first", Action::PreviousStage) };
            return Error::refused(format!("This is the {end} phase; {} changes the stage.", shell.key(stage)));
        }
        desk.show_phase(phase)
    }

    fn leave(&self, desk: &mut Desk, _: &mut Shell) -> Done {
        desk.focus_on(PaneId::Findings)
    }
}

fn result_hints(desk: &Desk, current: &Current, hints: &mut Hints) {
    let findings = &desk.panes.findings;
    if let Some((result, place)) = current.reconciliation().zip(findings.selection(current)) {
        let shows_excess = matches!(&desk.panes.beside, Some(Beside::Code(code)) if code.shows_excess());
        hints.offer(result.tasks.iter().any(|it| it.task.place.holds(&place)), &[(Action::Overrule, "overrule")]);
        hints.offer(shows_excess, &[(Action::Attach, "attach")]);
    }
    let is_on_open_finding = findings.finding(current).is_some_and(|finding| finding.is_open());
    hints.offer(current.checked.result.is_some() && !is_on_open_finding, &[(Action::Base, "base")]);
}

/// The rows that a pane can fill, borders included.
fn wanted_rows(desk: &Desk, id: PaneId, width: usize) -> usize {
    let pane = desk.panes.get(id).filter(|pane| !pane.is_empty());
    pane.map_or(SHRUNK, |pane| pane.wanted_rows(width, desk.focus == id))
}

fn four_panes(desk: &Desk, area: Rect) -> Arrangement {
    let empty = (desk.panes.graph.is_empty(), desk.panes.coverage.is_empty());
    let percent = if matches!(desk.focus, PaneId::Dependencies | PaneId::Coverage) { 55 } else { 36 };
    let is_stacked = empty.0 != empty.1;
    let graph_width = share(
        area.width,
        if is_stacked {
            100
        } else if desk.focus == PaneId::Dependencies {
            60
        } else {
            42
        },
    );
    let wanted = [PaneId::Dependencies, PaneId::Coverage].map(|pane| wanted_rows(desk, pane, graph_width));
    let rows = if is_stacked { wanted[0].saturating_add(wanted[1]) } else { wanted[0].max(wanted[1]) };
    let rows = rows.min(share(area.height, percent));
    let (top, bottom) = split_rows(area, usize::from(area.height) - rows);
    let findings_width = share(area.width, if desk.panes.beside.is_some() { 32 } else { 43 }).clamp(44, 84);
    let (reading, findings) = split_columns(top, usize::from(area.width) - findings_width);
    let (graph, coverage) = match empty {
        (true, false) => split_rows(bottom, SHRUNK),
        (false, true) => split_rows(bottom, rows - SHRUNK),
        _ => split_columns(bottom, graph_width),
    };
    (reading, vec![(PaneId::Findings, findings), (PaneId::Dependencies, graph), (PaneId::Coverage, coverage)])
}

fn phases(desk: &Desk, current: &Current, width: usize) -> Strip {
    let (mut open, shown_phase) = (vec![[0; 3]; current.stored.specs.len().max(1)], desk.panes.findings.phase);
    for finding in current.review.findings.iter().filter(|finding| finding.is_open()) {
        open[Review::phase_index(&current.stored.specs, finding)][finding.severity as usize] += 1;
    }
    let tab = |(index, spec): (usize, &PhaseSpec)| {
        let mut spans = vec![
            " ".into(),
            Span::styled(spec.name, if index == shown_phase { theme::KEY.underlined() } else { theme::PLAIN }),
        ];
        spans.extend(current.review.has_passed(spec.name).then(|| Span::styled(" ✓", theme::GOOD)));
        if let Some(severity) = Severity::ALL.into_iter().find(|&severity| open[index][severity as usize] > 0) {
            let sign = theme::severity_sign(severity);
            spans.push(Span::styled(format!(" {}{}", sign.content, open[index][severity as usize]), sign.style));
        }
        spans.push(if width >= 90 { "  " } else { " " }.into());
        (spans, Some(Tab::Phase(index)))
    };
    let mut strip: Strip = current.stored.specs.iter().enumerate().map(tab).collect();
    // The current phase stays in view on a narrow screen.
    let first =
        (0..shown_phase).find(|&first| strip.get(first..=shown_phase).is_none_or(|shown| width_of(shown) <= width));
    strip.drain(..first.unwrap_or(shown_phase).min(strip.len()));
    if let Some(result) = current.reconciliation().filter(|result| !result.is_pending()) {
        strip.push((
            vec![" ".into(), said(&crate::report::result::task_counts(result).say(desk.language()), theme::MUTED)],
            None,
        ));
    }
    strip
}
