//! Sends each action, choice and submitted text to the part of the screen that carries it out.

use super::{Done, ReviewScreen};
use crate::{
    model::LinkDecision,
    review::{Decision, Verdict},
    tui::{
        action::{Action, Pane},
        overlays::{Choice, Draft, Leave, Purpose},
        shell::Shell,
    },
    workspace::Error,
};

impl ReviewScreen {
    pub fn act(&mut self, action: Action, shell: &mut Shell) -> Done {
        if action != Action::Follow && action != Action::Quit {
            self.break_away(shell);
        }
        match action {
            Action::Move(motion) => self.go(self.focus, motion, shell)?,
            Action::Open => self.open_selection(shell)?,
            Action::Close => self.close(shell)?,
            Action::JumpBack => self.jump_back()?,
            Action::NextPane | Action::PreviousPane => self.cycle_focus(action == Action::NextPane)?,
            Action::Focus(pane) => self.focus_on(pane)?,
            Action::Zoom => self.is_zoomed ^= true,
            Action::Split => self.toggle_split()?,
            Action::PreviousPhase | Action::NextPhase => self.step_phase(action == Action::NextPhase, shell)?,
            Action::PreviousStage | Action::NextStage => self.step_stage(action == Action::NextStage, shell)?,
            Action::Topics => self.ask_to_leave(Leave::ToTopics, shell),
            Action::Quit => self.ask_to_leave(Leave::Quit, shell),
            Action::NextDecision => self.next_decision(shell)?,
            Action::AskForFix => self.decide(Decision::AskForFix, shell)?,
            Action::Accept => self.decide(Decision::Verdict(Verdict::Accepted), shell)?,
            Action::Wontfix => self.decide(Decision::Verdict(Verdict::Wontfix), shell)?,
            Action::Fixed => self.decide(Decision::Verdict(Verdict::Fixed), shell)?,
            Action::Reopen => self.decide(Decision::Verdict(Verdict::Open), shell)?,
            Action::Keep => self.keep(shell)?,
            Action::NewFinding => self.start_finding(shell)?,
            Action::Note => self.start_note(shell)?,
            Action::Select => self.toggle_selection()?,
            Action::AllPhases | Action::FilterSeverity | Action::FilterVerdict => self.change_listing(action)?,
            Action::Repair => self.start_repair(shell)?,
            Action::SignPhase => self.sign_phase(shell)?,
            Action::SignStage => self.ask_to_sign_stage(shell)?,
            Action::Recheck => self.check_again(shell)?,
            Action::Editor => self.edit(shell),
            Action::Changes => self.toggle_changes(shell)?,
            Action::Undo | Action::Redo => self.undo(action == Action::Undo, shell)?,
            Action::Save => _ = self.save(shell)?,
            Action::Preview => self.preview(shell)?,
            Action::Outline => self.outline(shell)?,
            Action::FoldAll => shell.say(if self.panes.artifact.toggle_all_folds() {
                "Long code is folded."
            } else {
                "All code is shown."
            }),
            Action::Search => {
                shell.prompt(self.draft(Purpose::Search { whole_chain: self.search.whole_chain }, "Search", Vec::new()))
            }
            Action::SearchNext | Action::SearchPrevious => self.find(action == Action::SearchNext, shell)?,
            Action::NextView => self.next_view(shell)?,
            Action::ListView => self.list_view()?,
            Action::ConfirmLink => self.decide_link(Some(LinkDecision::Confirmed), shell)?,
            Action::RejectLink => self.decide_link(Some(LinkDecision::Rejected), shell)?,
            Action::ClearLink => self.decide_link(None, shell)?,
            Action::ConfirmStrong => self.confirm_strong(shell)?,
            Action::ReportGap => self.report_gap(shell)?,
            Action::Overrule => self.start_overrule(shell)?,
            Action::Base => self.start_base(shell)?,
            Action::Attach => self.start_attach(shell)?,
            Action::Walkthrough => self.toggle_walk(shell)?,
            Action::Copy => self.copy(shell)?,
            Action::HandOver => self.hand_over(shell),
            Action::Follow => self.toggle_following(shell)?,
            Action::Advisor => self.toggle_advisor(shell)?,
            // These are the same on every screen.
            Action::Palette | Action::Help | Action::Suspend | Action::Redraw => {}
        }
        Ok(())
    }

    pub fn choose(&mut self, choice: Choice, shell: &mut Shell) -> Done {
        match choice {
            Choice::Act(action) => self.act(action, shell),
            Choice::Jump(place) => self.jump(&place).and_then(|()| self.focus_on(Pane::Artifact)),
            Choice::Decide(decisions) => self.commit_decisions(&decisions, shell),
            Choice::SignStage => self.sign(None, shell),
            Choice::Base(base) => self.set_base(base, shell),
            Choice::Status(tasks, status) => self.choose_status(tasks, status, shell),
            Choice::Attach { task, hunk } => self.attach(task, hunk, shell),
            Choice::Repair(confirmed, rest) => self.go_on_repairing(confirmed, rest, shell),
            Choice::Leave(leave, unsaved) => self.leave(leave, unsaved, shell),
        }
    }

    pub fn submit(&mut self, draft: Draft, shell: &mut Shell) -> Done {
        let text = draft.texts.first().map_or("", |text| text.trim());
        let done = match draft.purpose.clone() {
            Purpose::Finding(_) if text.is_empty() => Error::refused("Say what is wrong first; Esc cancels."),
            Purpose::Finding(finding) => self.add_finding(finding, &draft.texts, shell),
            Purpose::Note(keys) => self.add_note(&keys, text, shell),
            Purpose::Overrule(tasks, status) => self.overrule(&tasks, Some(status), text, shell),
            Purpose::Search { whole_chain } => return self.search_for(text, whole_chain, shell),
            Purpose::Partner => {
                self.hand_to(text, shell);
                Ok(())
            }
        };
        // What was typed stays on screen if it could not be taken.
        done.inspect_err(|_| shell.prompt(draft))
    }

    /// Journals the prompt as it stands; `None` once it has closed.
    pub fn note_draft(&mut self, draft: Option<Draft>) {
        self.session.work.set_draft(draft.filter(Draft::holds_work).and_then(|draft| serde_json::to_value(draft).ok()));
    }

    pub fn abandon(&mut self, draft: Draft, shell: &mut Shell) {
        if draft.holds_work() && matches!(draft.purpose, Purpose::Finding(_)) {
            shell.say(format!("Cancelled; {} brings the text back.", shell.key(Action::NewFinding)));
            self.abandoned = Some(draft);
        }
    }

    pub(super) fn draft(&self, purpose: Purpose, title: impl Into<String>, texts: Vec<String>) -> Draft {
        Draft { unit: (self.panes.unit.stage, self.panes.unit.path.clone()), purpose, title: title.into(), texts }
    }
}
