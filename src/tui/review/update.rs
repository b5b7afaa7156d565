//! Sends each action, choice and submitted text to the command that carries it out.

use super::{
    ReviewScreen,
    commands::{
        code, commenting, decisions, links, navigation, reading, reload, replying, restoring, result, saving, signing,
        stages, writing,
    },
    desk::Done,
    mode::Tab,
    modes::{self, walk},
    onward::Onward,
};
use crate::{
    agents::Outcome,
    model::LinkDecision,
    review::{Decision, Verdict},
    tui::{
        action::{Action, Motion, PaneId},
        overlays::{Choice, Draft, Leave, Purpose},
        shell::Shell,
    },
    workspace::Error,
};

impl ReviewScreen {
    pub fn act(&mut self, action: Action, shell: &mut Shell) -> Done {
        // A follower's selection moves by itself, so the key that stops it must not act on it as well.
        if self.pairing.is_mirroring() && action != Action::Quit {
            self.pairing.break_away(shell);
            return Ok(());
        }
        let just_decided = std::mem::take(&mut self.desk.just_decided);
        if action == Action::SignStage && self.is_on_signed_request() {
            return self.answering.send(&mut self.desk, Outcome::Approved, shell);
        }
        let offered = self.onward.take();
        let (mode, desk) = (modes::of(&self.desk), &mut self.desk);

        if let Some(done) = code::act(desk, action, shell) {
            return done;
        }
        match action {
            Action::Move(motion) => mode.go(desk, motion, shell)?,
            Action::Open => navigation::open_selection(desk, shell)?,
            Action::Close => {
                if !navigation::close(desk)? {
                    mode.leave(desk, shell)?;
                }
            }
            Action::JumpBack => navigation::jump_back(desk)?,
            Action::NextPane | Action::PreviousPane => {
                navigation::cycle_focus(desk, mode.panes(), action == Action::NextPane)?
            }
            Action::Focus(pane) => desk.focus_on(pane)?,
            Action::Zoom => desk.is_zoomed ^= true,
            Action::Split => reading::toggle_split(desk)?,
            Action::PreviousPhase | Action::NextPhase => mode.step(desk, action == Action::NextPhase, shell)?,
            Action::PreviousStage | Action::NextStage => stages::step_stage(desk, action == Action::NextStage, shell)?,
            Action::Topics => saving::ask_to_leave(desk, Leave::ToTopics, shell),
            Action::Quit => saving::ask_to_leave(desk, Leave::Quit, shell),
            Action::NextDecision => self.go_on(offered, shell)?,
            Action::AskForFix => decisions::decide(desk, Decision::AskForFix, shell)?,
            Action::Accept => decisions::decide(desk, Decision::Verdict(Verdict::Accepted), shell)?,
            Action::Wontfix => decisions::decide(desk, Decision::Verdict(Verdict::Wontfix), shell)?,
            Action::Fixed => decisions::decide(desk, Decision::Verdict(Verdict::Fixed), shell)?,
            Action::Reopen => decisions::decide(desk, Decision::Verdict(Verdict::Open), shell)?,
            Action::Keep => decisions::keep(desk, shell)?,
            Action::NewFinding => writing::start_finding(desk, shell)?,
            Action::Question => commenting::start_question(desk, shell)?,
            Action::Suggest => commenting::start_suggestion(desk, shell)?,
            Action::SuggestDeleting => commenting::suggest_deleting(desk, shell)?,
            Action::Note => replying::start(desk, just_decided, shell)?,
            Action::Restore => restoring::offer(desk, shell)?,
            Action::Select => reading::toggle_selection(desk)?,
            Action::AllPhases | Action::FilterSeverity | Action::FilterVerdict => {
                reading::change_listing(desk, action)?
            }
            Action::Repair => saving::start_repair(desk, shell)?,
            Action::SignPhase => signing::sign_phase(desk, shell)?,
            Action::SignStage => signing::ask_to_sign_stage(desk, shell)?,
            Action::Recheck => reload::check_again(desk, shell)?,
            Action::Editor => reading::edit(desk, shell),
            Action::Changes => reading::toggle_changes(desk, shell)?,
            Action::Undo | Action::Redo => decisions::undo(desk, action == Action::Undo, shell)?,
            Action::Save => _ = saving::save(desk, shell)?,
            Action::Preview => saving::preview(desk, shell)?,
            Action::TaskDiff | Action::PlanByFile => code::toggle_preview(desk, action == Action::PlanByFile, shell)?,
            Action::FindFile => code::find_file(desk, shell)?,
            Action::Uses => code::uses(desk, shell)?,
            Action::Outline => reading::outline(desk, shell)?,
            Action::FoldAll => shell.say(if desk.panes.artifact.toggle_all_folds() {
                "Long code is folded."
            } else {
                "All code is shown."
            }),
            Action::Search => {
                shell.prompt(desk.draft(Purpose::Search { whole_chain: desk.search.whole_chain }, "Search", Vec::new()))
            }
            Action::SearchNext | Action::SearchPrevious => reading::find(desk, action == Action::SearchNext, shell)?,
            Action::NextView => links::next_view(desk, shell)?,
            Action::ListView => links::list_view(desk)?,
            Action::ConfirmLink => links::decide_link(desk, Some(LinkDecision::Confirmed), shell)?,
            Action::RejectLink => links::decide_link(desk, Some(LinkDecision::Rejected), shell)?,
            Action::ClearLink => links::decide_link(desk, None, shell)?,
            Action::ConfirmStrong => links::confirm_strong(desk, shell)?,
            Action::ReportGap => links::report_gap(desk, shell)?,
            Action::Overrule => result::start_overrule(desk, shell)?,
            Action::Base => result::start_base(desk, shell)?,
            Action::Attach => result::start_attach(desk, shell)?,
            Action::Walkthrough => walk::toggle_walk(desk, shell)?,
            Action::Copy => saving::copy(desk, shell)?,
            Action::Send => self.answering.offer(desk, shell)?,
            Action::HandOver => self.pairing.hand_over(desk, shell),
            Action::Follow => self.pairing.toggle_following(desk, shell)?,
            Action::Advisor => self.advice.toggle(desk, shell)?,
            // These are the same on every screen.
            Action::Merge | Action::Palette | Action::Help | Action::Suspend | Action::Redraw => {}
        }
        Ok(())
    }

    /// An author who waits for this document is answered first, so Space does not lead away from a request.
    fn go_on(&mut self, offered: Option<Onward>, shell: &mut Shell) -> Done {
        let (may_leave, desk) = (!self.has_request() && self.desk.panes.walk.is_none(), &mut self.desk);
        let before = desk.panes.findings.selected_id().cloned();
        let had_more_to_read = desk.has_more_of_change();
        modes::of(desk).go_on(desk, shell)?;
        if may_leave && !had_more_to_read && desk.panes.findings.selected_id() == before.as_ref() {
            match offered {
                Some(onward) => {
                    shell.clear_notice();
                    onward.go(desk, shell)?
                }
                None => self.onward = Onward::offer(desk, shell),
            }
        }
        Ok(())
    }

    pub fn choose(&mut self, choice: Choice, shell: &mut Shell) -> Done {
        let desk = &mut self.desk;
        match choice {
            Choice::Act(action) => self.act(action, shell),
            Choice::Jump(place) => desk.jump(&place).and_then(|()| desk.focus_on(PaneId::Artifact)),
            Choice::LookUp(lookup) => code::look_up(desk, lookup),
            Choice::Decide(decisions) => decisions::commit_decisions(desk, &decisions, "", shell),
            Choice::Sign(phase) => signing::sign(desk, phase, shell),
            Choice::LookFirst => signing::look_first(desk, shell),
            Choice::Restore => restoring::restore(desk, shell),
            Choice::ForgetRemoved => restoring::forget(desk, shell),
            // It is the same on every screen.
            Choice::Merge => Ok(()),
            Choice::Send(outcome) => self.answering.send(desk, outcome, shell),
            Choice::Advisor(agent) => self.advice.choose(desk, agent, shell),
            Choice::Base(base) => result::set_base(desk, base, shell),
            Choice::PickEnd => result::start_end(desk, shell),
            Choice::End(until) => result::set_end(desk, until, shell),
            Choice::Status(tasks, status) => result::choose_status(desk, tasks, status, shell),
            Choice::Attach { task, hunk } => result::attach(desk, task, hunk, shell),
            Choice::Repair(confirmed, rest) => saving::go_on_repairing(desk, confirmed, rest, shell),
            Choice::Leave(leave, unsaved) => saving::leave(desk, leave, unsaved, shell),
        }
    }

    pub fn submit(&mut self, draft: Draft, shell: &mut Shell) -> Done {
        let desk = &mut self.desk;
        let text = draft.texts.first().map_or("", |text| text.trim());
        let done = match draft.purpose.clone() {
            Purpose::Finding(finding) if finding.suggestion.is_some() => {
                commenting::add_suggestion(desk, *finding, &draft.texts, shell)
            }
            Purpose::Finding(finding) if text.is_empty() && finding.is_question => {
                Error::refused("Write the question first; Esc cancels.")
            }
            Purpose::Finding(_) if text.is_empty() => Error::refused("Say what is wrong first; Esc cancels."),
            Purpose::Finding(finding) => writing::add_finding(desk, *finding, &draft.texts, shell),
            Purpose::Reply(_) | Purpose::Reason(_) if text.is_empty() => {
                Error::refused("Say something first; Esc cancels.")
            }
            Purpose::Reply(keys) => replying::add(desk, &keys, text, shell),
            Purpose::Reason(decisions) => decisions::commit_decisions(desk, &decisions, text, shell),
            Purpose::Overrule(tasks, status) => result::overrule(desk, &tasks, Some(status), text, shell),
            Purpose::Search { whole_chain } => return reading::search_for(desk, text, whole_chain, shell),
            Purpose::SearchCode { whole_project } => return code::search_for(desk, text, whole_project, shell),
            Purpose::Partner => {
                self.pairing.hand_to(desk, text, shell);
                Ok(())
            }
        };
        // What was typed stays on screen if it could not be taken.
        done.inspect_err(|_| shell.prompt(draft))
    }

    /// Journals the prompt as it stands; `None` once it has closed.
    pub fn note_draft(&mut self, draft: Option<Draft>) {
        let desk = &mut self.desk;
        desk.session.work.set_draft(draft.filter(Draft::holds_work).and_then(|draft| serde_json::to_value(draft).ok()));
    }

    pub fn abandon(&mut self, draft: Draft, shell: &mut Shell) {
        let desk = &mut self.desk;
        if let Purpose::Finding(finding) = &draft.purpose
            && draft.holds_work()
        {
            shell.say(format!("Cancelled; {} brings the text back.", shell.key(commenting::action_for(finding))));
            desk.abandoned = Some(draft);
        }
    }

    pub fn click(&mut self, x: u16, y: u16, shell: &mut Shell) -> Done {
        self.pairing.break_away(shell);
        self.desk.just_decided.clear();
        match self.header.tab_at(x, y) {
            Some(Tab::Unit(index)) if index < self.desk.session.slots.len() => {
                stages::visit(&mut self.desk, index, shell)
            }
            Some(Tab::Phase(phase)) => self.desk.show_phase(phase),
            _ => navigation::click(&mut self.desk, x, y),
        }
    }

    pub fn wheel(&mut self, x: u16, y: u16, motion: Motion) -> Done {
        navigation::wheel(&mut self.desk, x, y, motion)
    }
}
