//! Answering the author who waits for this review: what will be sent, and sending it.

use crossterm::event::KeyCode;
use ratatui::text::Span;

use super::{
    ReviewScreen,
    commands::{reload, saving, stages},
    desk::{Desk, Done},
};
use crate::{
    agents::{Claim, Feedback, Outcome, Request, Sources},
    review::{Change, State, UnitId},
    tui::{
        action::{Action, PaneId},
        overlays::{Choice, Dialog},
        panes::{findings::RowId, hints::Hints},
        shell::{self, Effect, Shell},
        theme,
        widgets::{count, markdown::displayable, pager::Paragraph, said},
    },
    workspace::{Error, PlannedWrite, PrintedIds},
};

#[derive(Default)]
pub struct Answering {
    claim: Option<Claim>,
    /// The units that were edited here. Their comments go along with those of the one that was asked about.
    worked_on: Vec<UnitId>,
    /// How many other requests wait in the project.
    others: usize,
}

impl Answering {
    pub fn status(&self) -> Option<Span<'static>> {
        let told = match (&self.claim, self.others) {
            (None, 0) => return None,
            (None, others) => format!("{} waiting", count(others, "request")),
            (Some(claim), 0) => format!("{} waits", claim.request.author.name),
            (Some(claim), others) => format!("{} waits, and {others} more", claim.request.author.name),
        };
        Some(said(&told, theme::QUESTION.bold()))
    }

    pub fn hints(&self, desk: &Desk, hints: &mut Hints) {
        match &self.claim {
            Some(_) if self.is_signed(desk) => hints.add(&[(Action::Send, "answer")]),
            Some(_) => hints.add(&[(Action::Send, "send"), (Action::SignStage, "approve")]),
            None => hints.offer(self.others > 0, &[(Action::Send, "open the request")]),
        }
    }

    /// True if the author has gone.
    pub fn watch(&mut self, shell: &mut Shell) -> bool {
        let Some(gone) = self.claim.take_if(|claim| !claim.is_awaited()) else { return false };
        let (author, save) = (&gone.request.author.name, shell.key(Action::Save));
        shell.warn(format!("{author} has stopped waiting. {save} saves your comments for their next request."));
        true
    }

    /// The unit that was asked about, or else the one on screen.
    fn index(&self, desk: &Desk) -> usize {
        self.claim.as_ref().and_then(|claim| desk.session.index_of(&claim.request.unit)).unwrap_or(desk.index)
    }

    fn is_signed(&self, desk: &Desk) -> bool {
        desk.session.slots[self.index(desk)].state() == State::Ok
    }

    fn note_work(&mut self, desk: &Desk) {
        for edit in desk.session.work.edits() {
            if !self.worked_on.contains(&edit.unit) {
                self.worked_on.push(edit.unit.clone());
            }
        }
    }

    fn feedback(&self, desk: &Desk, outcome: Outcome, unsaved: &[PlannedWrite]) -> Result<Feedback, Error> {
        let (session, asked) = (&desk.session, self.index(desk));
        let others = self.worked_on.iter().filter_map(|unit| session.index_of(unit)).filter(|&index| index != asked);
        let units: Vec<usize> = std::iter::once(asked).chain(others).collect();
        let author = self.claim.as_ref().map(|claim| &claim.request.author);
        Sources { session, units: &units, author, unsaved }.feedback(outcome)
    }

    /// Shows what would be sent.
    pub fn offer(&mut self, desk: &mut Desk, shell: &mut Shell) -> Done {
        self.note_work(desk);
        reload::reload(desk, shell)?;
        // If a file cannot be written, the save says so.
        let unsaved = desk.session.preview(desk.index).unwrap_or_default();
        let mut feedback = self.feedback(desk, Outcome::ChangesWanted, &unsaved)?;
        if !feedback.asks_for_anything() && self.is_signed(desk) {
            feedback.outcome = Outcome::Approved;
        }
        let is_empty = feedback.outcome == Outcome::ChangesWanted && !feedback.asks_for_anything();
        let (title, label) = match &self.claim {
            Some(claim) => (format!("Send to {}", claim.request.author.name), "save and send"),
            None => ("Nobody is waiting; copy this for the author".into(), "save and copy"),
        };
        let dialog = match is_empty {
            true => Dialog::new("Nothing to send yet", vec![how_to_comment(shell).into()]),
            false => {
                let dialog = Dialog::new(title, paragraphs(&feedback.markdown())).wide();
                dialog.answer(KeyCode::Enter, label, Choice::Send(feedback.outcome))
            }
        };
        let may_approve =
            self.claim.is_some() && self.index(desk) == desk.index && feedback.outcome != Outcome::Approved;
        shell.dialog(match may_approve {
            true => dialog.answer(KeyCode::Char('P'), "sign and approve", Choice::Act(Action::SignStage)),
            false => dialog,
        });
        Ok(())
    }

    /// The message is written after the save, which settles the ids and may move the lines.
    pub fn send(&mut self, desk: &mut Desk, outcome: Outcome, shell: &mut Shell) -> Done {
        self.note_work(desk);
        match saving::save(desk, shell) {
            Ok(true) => {}
            // A task log or a report that cannot be written need not hold the author up.
            Err(_) if desk.session.work.steps().is_empty() => {}
            unsaved => return unsaved.map(drop),
        }
        if outcome == Outcome::Approved && !self.is_signed(desk) {
            return Error::refused("The text has changed since it was signed, so nothing was sent; look again.");
        }
        let feedback = self.feedback(desk, outcome, &[])?;
        PrintedIds::of(&desk.session.workspace).remember(&[desk.session.current(self.index(desk))?]);
        let (comments, text) = (count(feedback.comments.len(), "comment"), feedback.markdown());
        let has_arrived = self.claim.as_ref().map(|claim| claim.answer(&Ok(feedback))).transpose()?;
        let Some(Claim { request, .. }) = self.claim.take().filter(|_| has_arrived == Some(true)) else {
            shell.effect = Some(Effect::Terminal(shell::Request::Copy(text)));
            shell.cheer(format!("Saved, and copied {comments} for the author, as nobody is waiting."));
            return Ok(());
        };
        shell.cheer(match outcome {
            Outcome::Approved => format!("Approved, and {} has been told.", request.author.name),
            Outcome::ChangesWanted => format!("Sent {comments} to {}.", request.author.name),
        });
        shell.effect = Some(Effect::Answered(request.id));
        Ok(())
    }
}

fn how_to_comment(shell: &Shell) -> Span<'static> {
    let [comment, question, suggest, delete, fix] =
        [Action::NewFinding, Action::Question, Action::Suggest, Action::SuggestDeleting, Action::AskForFix]
            .map(|action| shell.key(action));
    Span::raw(format!(
        "On a line, {comment} comments, {question} asks a question, {suggest} suggests a text and {delete} asks to \
         delete it. A rule's finding is sent only after {fix} has asked for its fix."
    ))
}

/// The message word for word, with a little colour.
fn paragraphs(message: &str) -> Vec<Paragraph> {
    let (mut paragraphs, mut fence) = (Vec::new(), None);
    for line in message.lines() {
        let indent = if fence.is_some() { 2.min(line.len()) } else { line.len() - line.trim_start_matches(' ').len() };
        let text = line.get(indent..).unwrap_or(line);
        let style = match (fence, text.chars().next()) {
            (Some(_), Some('+')) => theme::GOOD,
            (Some(_), Some('-')) => theme::BAD,
            (None, Some('#')) if indent == 0 => theme::heading(2),
            (None, Some('-')) if indent == 0 => theme::BOLD,
            (_, Some('>' | '`')) => theme::MUTED,
            _ => theme::PLAIN,
        };
        fence = match fence {
            Some(closing) => Some(closing).filter(|&closing| closing != text),
            None => text.strip_suffix("diff").filter(|marks| marks.starts_with("```")),
        };
        paragraphs.push(Paragraph::led(" ".repeat(indent).into(), vec![Span::styled(displayable(text), style)]));
    }
    paragraphs
}

impl ReviewScreen {
    pub fn has_request(&self) -> bool {
        self.answering.claim.is_some()
    }

    pub fn give_up_request(&mut self) -> Option<Claim> {
        self.answering.claim.take()
    }

    pub fn count_other_requests(&mut self, others: usize) {
        self.answering.others = others;
    }

    pub fn shows(&self, request: &Request) -> bool {
        request.index_in(self.session()) == Some(self.desk.index)
    }

    /// Takes on a request about the open topic. With `may_move`, it goes to what there is to look at first.
    pub fn take_up(&mut self, claim: Claim, may_move: bool, shell: &mut Shell) -> Done {
        let (desk, author) = (&mut self.desk, claim.request.author.name.clone());
        self.answering.claim = Some(claim);
        if desk.session.is_outdated() {
            reload::reload(desk, shell)?;
        }
        stages::switch_to(desk, self.answering.index(desk), shell)?;
        let is_next_round = desk.current()?.stored.review.findings.iter().any(|it| it.is_open() && it.fix_requested);
        if may_move && desk.panes.walk.is_none() {
            go_to_start(desk, is_next_round)?;
        }
        let [next, comment, send, sign] =
            [Action::NextDecision, Action::NewFinding, Action::Send, Action::SignStage].map(|it| shell.key(it));
        let first_step = match desk.session.work.steps().len() {
            0 if is_next_round => format!("is back: {next} goes to what changed"),
            0 => format!("waits: {comment} comments"),
            unsaved => format!("waits, and you have {}", count(unsaved, "unsaved edit")),
        };
        shell.say(format!("{author} {first_step}, {send} sends, {sign} approves."));
        Ok(())
    }

    /// Whether an author waits for a unit that is signed. One who waits is told the moment that it is.
    pub fn may_approve(&self) -> bool {
        self.has_request() && self.answering.is_signed(&self.desk)
    }

    /// After every event. `could_approve` is what [`Self::may_approve`] said before it.
    pub fn approve_if_just_signed(&mut self, could_approve: bool, shell: &mut Shell) -> Done {
        self.answering.note_work(&self.desk);
        let mut last_step = self.session().work.steps().last().into_iter().flatten();
        let has_signed = last_step.any(|edit| matches!(edit.change, Change::Sign { .. } | Change::Vouch { .. }));
        if has_signed && !could_approve && self.may_approve() {
            self.answering.send(&mut self.desk, Outcome::Approved, shell)?;
        }
        Ok(())
    }

    /// For a unit that was signed before it was asked about, which leaves nothing to sign.
    pub(super) fn is_on_signed_request(&self) -> bool {
        self.may_approve() && self.answering.index(&self.desk) == self.desk.index
    }
}

/// To what came back or needs a decision; with nothing of that kind, to the top of the text.
fn go_to_start(desk: &mut Desk, is_next_round: bool) -> Done {
    let (current, panes) = desk.parts()?;
    let has_decisions = is_next_round || current.review.findings.iter().any(|finding| finding.needs_decision());
    panes.findings.forget_what_was_gathered();
    panes.findings.start(current);
    let answered = current.open_findings().find(|finding| finding.fix_requested && finding.has_an_answer());
    if let Some(answered) = answered.filter(|_| panes.findings.finding(current).is_none_or(|it| !it.anchor.changed)) {
        panes.findings.select(&RowId::Finding(answered.key.clone()), current);
    }
    desk.focus_on(if has_decisions { PaneId::Findings } else { PaneId::Artifact })?;
    if has_decisions { desk.lead_from_findings() } else { Ok(()) }
}
