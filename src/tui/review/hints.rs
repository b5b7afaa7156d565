//! The keys worth showing just now, most useful first.

use super::{Beside, ReviewScreen};
use crate::{
    trace::MatrixKind,
    tui::action::{Action, Motion, Pane},
};

impl ReviewScreen {
    pub fn hints(&self) -> Vec<(Action, &'static str)> {
        let Ok(unit) = self.unit() else { return vec![(Action::Quit, "quit")] };
        let (panes, row) = (&self.panes, self.panes.findings.row());
        let finding = row.and_then(|row| row.finding(unit));
        let open = finding.filter(|finding| finding.is_open());
        let mut hints = Vec::new();
        let mut offer = |is_apt: bool, some: &[(Action, &'static str)]| hints.extend(some.iter().filter(|_| is_apt));
        offer(self.following.as_ref().is_some_and(|following| !following.is_joined), &[(Action::Follow, "join")]);
        offer(panes.walk.is_some(), &[(Action::NextDecision, "next"), (Action::Move(Motion::Left), "back")]);
        let verdicts =
            [(Action::AskForFix, "ask for a fix"), (Action::Accept, "accept"), (Action::Wontfix, "won't fix")];
        match self.focus {
            Pane::Findings | Pane::Artifact | Pane::Dependencies if panes.walk.is_some() => {
                offer(open.is_some(), &verdicts);
                offer(
                    true,
                    &[(Action::NewFinding, "new finding"), (Action::Close, "leave"), (Action::NextPane, "pane")],
                );
            }
            Pane::Findings => {
                let can_repair = open
                    .is_some_and(|it| it.fires() && !unit.context.topic.format.repairs(&unit.context, it).is_empty());
                offer(can_repair, &[(Action::Repair, "repair")]);
                offer(open.is_some_and(|it| it.earlier_verdict.is_some()), &[(Action::Keep, "keep verdicts")]);
                offer(open.is_some_and(|it| it.anchor.changed && !it.fires()), &[(Action::Fixed, "fixed")]);
                offer(open.is_some(), &verdicts);
                offer(finding.is_some() && open.is_none(), &[(Action::Reopen, "reopen")]);
                let is_question = panes.findings.check().is_some_and(|check| check.question.is_some());
                offer(is_question, &[(Action::Open, "evidence"), (Action::NewFinding, "new finding")]);
                offer(
                    row.is_some_and(|row| row.task(unit).is_some()),
                    &[(Action::Overrule, "overrule"), (Action::Base, "base")],
                );
            }
            Pane::Artifact if panes.artifact.is_selecting() => {
                offer(true, &[(Action::NewFinding, "new finding"), (Action::Close, "cancel")])
            }
            Pane::Artifact => {
                offer(
                    true,
                    &[
                        (Action::NewFinding, "new finding"),
                        (Action::Select, "select"),
                        (Action::Search, "search"),
                        (Action::Outline, "outline"),
                    ],
                );
            }
            Pane::Beside if matches!(panes.beside, Some(Beside::Code(_))) => {
                offer(
                    true,
                    &[(Action::Attach, "attach to a task"), (Action::ListView, "all files"), (Action::Editor, "edit")],
                );
            }
            Pane::Beside => offer(true, &[(Action::Close, "close")]),
            Pane::Dependencies => {
                offer(true, &[(Action::Open, "read"), (Action::ListView, "neighbours"), (Action::Zoom, "zoom")])
            }
            Pane::Coverage => {
                let has_links = panes.coverage.cell().is_some()
                    && panes.coverage.coverage().is_some_and(|it| it.matrix.kind != MatrixKind::Facts);
                offer(
                    has_links,
                    &[
                        (Action::ConfirmLink, "confirm"),
                        (Action::RejectLink, "reject"),
                        (Action::ConfirmStrong, "all strong"),
                    ],
                );
                offer(has_links && !panes.coverage.row_is_covered(), &[(Action::ReportGap, "finding")]);
                offer(true, &[(Action::NextView, "next matrix"), (Action::ListView, "list")]);
            }
        }
        offer(panes.walk.is_none(), &[(Action::NextDecision, "next")]);
        offer(!self.session.work.steps().is_empty(), &[(Action::Save, "save")]);
        offer(!unit.review.all_passed() && !unit.is_pending(), &[(Action::SignStage, "sign")]);
        offer(
            self.focus == Pane::Findings && finding.is_some(),
            &[(Action::Note, "note"), (Action::NewFinding, "new"), (Action::Editor, "edit")],
        );
        offer(
            panes.walk.is_none(),
            &[
                (Action::NextPane, "pane"),
                (Action::NextPhase, "phase"),
                (Action::NextStage, "stage"),
                (Action::Walkthrough, "walk"),
            ],
        );
        offer(true, &[(Action::Quit, "quit")]);
        hints
    }
}
