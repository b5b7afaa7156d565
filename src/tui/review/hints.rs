//! The keys worth showing just now, most useful first.

use super::{Beside, ReviewScreen};
use crate::{
    engine::Assessment,
    model::LinkKind,
    review::{Closed, Finding, Stage},
    tui::action::{Action, Motion, Pane},
};

type Hint = (Action, &'static str);

const VERDICTS: [Hint; 3] =
    [(Action::AskForFix, "ask for a fix"), (Action::Accept, "accept"), (Action::Wontfix, "won't fix")];
const NEW_FINDING: Hint = (Action::NewFinding, "new finding");

#[derive(Default)]
struct Hints(Vec<Hint>);

impl Hints {
    /// A key is hinted at once, in the first words that it was offered with.
    fn offer(&mut self, is_apt: bool, some: &[Hint]) {
        for &hint in some.iter().filter(|_| is_apt) {
            if self.0.iter().all(|known| known.0 != hint.0) {
                self.0.push(hint);
            }
        }
    }
}

impl ReviewScreen {
    pub fn hints(&self) -> Vec<Hint> {
        let Ok(unit) = self.unit() else { return vec![(Action::Quit, "quit")] };
        let (panes, mut hints) = (&self.panes, Hints::default());
        let (finding, is_walking) = (panes.findings.row().and_then(|row| row.finding(unit)), panes.walk.is_some());
        if self.following.as_ref().is_some_and(|following| following.is_joined && following.driver.is_some()) {
            return vec![(Action::Follow, "(or any key) break away"), (Action::Quit, "quit")];
        }
        hints.offer(self.following.as_ref().is_some_and(|following| !following.is_joined), &[(Action::Follow, "join")]);
        let has_more =
            panes.walk.as_ref().is_some_and(|it| it.brief.has_more_below() || panes.artifact.has_more_below());
        hints.offer(has_more, &[(Action::NextDecision, "more")]);
        hints.offer(is_walking, &[(Action::NextDecision, "next"), (Action::Move(Motion::Left), "back")]);
        match self.focus {
            Pane::Artifact if panes.artifact.is_selecting() => {
                hints.offer(true, &[NEW_FINDING, (Action::Close, "cancel")])
            }
            Pane::Findings if panes.findings.is_selecting() => {
                hints.offer(true, &VERDICTS);
                hints.offer(true, &[(Action::Note, "note"), (Action::Close, "cancel")]);
            }
            Pane::Findings | Pane::Artifact | Pane::Dependencies if is_walking => {
                hints.offer(finding.is_some_and(Finding::is_open), &VERDICTS);
                hints.offer(
                    self.focus == Pane::Findings && panes.findings.has_evidence(),
                    &[(Action::Open, "evidence")],
                );
                hints.offer(true, &[NEW_FINDING, (Action::Close, "leave")]);
                hints.offer(has_more, &[(Action::Move(Motion::Right), "next task")]);
                hints.offer(true, &[(Action::FoldAll, "folds"), (Action::NextPane, "pane")]);
            }
            Pane::Findings => self.hint_at_findings(unit, finding, &mut hints),
            Pane::Artifact => {
                hints.offer(panes.artifact.is_on_fold(), &[(Action::Open, "unfold")]);
                hints.offer(
                    true,
                    &[
                        NEW_FINDING,
                        (Action::Select, "select"),
                        (Action::Search, "search"),
                        (Action::Outline, "outline"),
                    ],
                );
            }
            Pane::Beside => match &panes.beside {
                Some(Beside::Code(code)) => {
                    hints.offer(
                        code.hunk().is_some(),
                        &[(Action::Attach, "attach to a task"), (Action::Editor, "edit")],
                    );
                    hints.offer(
                        true,
                        &[(Action::ListView, if code.shows_everything() { "this task" } else { "all files" })],
                    );
                }
                _ => hints.offer(true, &[(Action::Close, "close")]),
            },
            Pane::Dependencies => {
                let other = if panes.graph.neighbours_only { "whole graph" } else { "neighbours" };
                hints.offer(panes.graph.emptiness().is_none(), &[(Action::Open, "read"), (Action::ListView, other)]);
                hints.offer(panes.graph.has_other_views(), &[(Action::NextView, "next graph")]);
                hints.offer(panes.graph.emptiness().is_none() && !self.is_zoomed, &[(Action::Zoom, "zoom")]);
            }
            Pane::Coverage => self.hint_at_matrix(&mut hints),
        }
        hints.offer(self.is_zoomed, &[(Action::Zoom, "zoom out")]);
        hints.offer(true, &[(Action::NextDecision, "next")]);
        let needs_saving = !self.session.work.steps().is_empty() || unit.gate == Err(Closed::NeedsRestamp);
        hints.offer(needs_saving, &[(Action::Save, "save")]);
        hints.offer(!unit.review.all_passed() && !unit.is_pending(), &[(Action::SignStage, "sign")]);
        hints.offer(
            self.focus == Pane::Findings && finding.is_some(),
            &[(Action::Note, "note"), (Action::NewFinding, "new"), (Action::Editor, "edit")],
        );
        if !is_walking {
            let has_plan = self.session.slots.iter().any(|slot| slot.unit.stage == Stage::Plan);
            hints.offer(true, &[(Action::NextPane, "pane")]);
            hints.offer(panes.findings.phase + 1 < unit.specs.len(), &[(Action::NextPhase, "phase")]);
            hints.offer(self.index + 1 < self.session.slots.len(), &[(Action::NextStage, "stage")]);
            hints.offer(has_plan, &[(Action::Walkthrough, "walk")]);
            hints.offer(true, &[(Action::Topics, "topics")]);
        }
        hints.offer(true, &[(Action::Quit, "quit")]);
        hints.0
    }

    fn hint_at_findings(&self, unit: &Assessment, finding: Option<&Finding>, hints: &mut Hints) {
        let (findings, open) = (&self.panes.findings, finding.filter(|finding| finding.is_open()));
        let can_repair =
            open.is_some_and(|it| it.fires() && !unit.context.topic.format.repairs(&unit.context, it).is_empty());
        hints.offer(can_repair, &[(Action::Repair, "repair")]);
        hints.offer(open.is_some_and(|it| it.earlier_verdict.is_some()), &[(Action::Keep, "keep verdicts")]);
        hints.offer(open.is_some_and(|it| it.anchor.changed && !it.fires()), &[(Action::Fixed, "fixed")]);
        hints.offer(open.is_some(), &VERDICTS);
        hints.offer(finding.is_some() && open.is_none(), &[(Action::Reopen, "reopen")]);
        hints.offer(findings.has_evidence(), &[(Action::Open, "evidence")]);
        hints.offer(findings.check().is_some_and(|check| check.question.is_some()), &[NEW_FINDING]);
        if let Some((result, place)) = unit.reconciliation().zip(findings.row().and_then(|row| row.place(unit))) {
            let shows_excess = matches!(&self.panes.beside, Some(Beside::Code(code)) if code.shows_excess());
            hints.offer(result.tasks.iter().any(|it| it.task.place.holds(place)), &[(Action::Overrule, "overrule")]);
            hints.offer(shows_excess, &[(Action::Attach, "attach")]);
        }
        hints.offer(unit.result.is_some() && open.is_none(), &[(Action::Base, "base")]);
    }

    fn hint_at_matrix(&self, hints: &mut Hints) {
        let matrix = &self.panes.coverage;
        if matrix.takes_decisions() {
            let kind = matrix.link().map(|link| link.kind);
            hints.offer(kind.is_none(), &[(Action::ConfirmLink, "link")]);
            hints.offer(
                !matches!(kind, Some(LinkKind::Cited | LinkKind::Confirmed)),
                &[(Action::ConfirmLink, "confirm")],
            );
            hints.offer(kind.is_some_and(|kind| kind != LinkKind::Rejected), &[(Action::RejectLink, "reject")]);
            hints.offer(matrix.has_strong_suggestion(), &[(Action::ConfirmStrong, "all strong")]);
            hints.offer(!matrix.row_is_covered(), &[(Action::ReportGap, "finding")]);
        }
        hints.offer(matrix.has_other_views(), &[(Action::NextView, "next matrix")]);
        let other = if matrix.is_list { "grid" } else { "list" };
        hints.offer(matrix.cell().is_some(), &[(Action::ListView, other), (Action::Open, "read")]);
    }
}
