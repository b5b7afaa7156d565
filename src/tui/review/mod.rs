//! The review screen: the desk, and the parts that watch the world around it.

mod advisor;
mod answering;
mod commands;
mod desk;
mod header;
mod layout;
mod mode;
mod modes;
mod onward;
mod pairing;
mod update;
mod watcher;
mod work_tree_watcher;

use ratatui::{buffer::Buffer, layout::Rect};

use self::{
    advisor::Advice,
    answering::Answering,
    commands::{code, reload, stages},
    desk::{Desk, Done},
    header::Header,
    onward::Onward,
    pairing::Pairing,
    watcher::Watcher,
};
use super::{
    action::Action,
    overlays::Draft,
    panes::hints::{Hint, Hints},
    shell::Shell,
    widgets::{count, split_rows},
};
use crate::{
    agents::Claim,
    engine::Unit,
    review::State,
    workspace::{Depth, Error, Session},
};

pub use pairing::Presence;

pub struct ReviewScreen {
    desk: Desk,
    header: Header,
    pairing: Pairing,
    watcher: Watcher,
    advice: Advice,
    answering: Answering,
    /// Where Space leads, if the last key was a Space that found nothing left to decide.
    onward: Option<Onward>,
}

impl ReviewScreen {
    /// Opens a unit, or else the one with unsaved work, or else the first that needs work.
    pub fn open(
        mut session: Session,
        unit: Option<&Unit>,
        is_follower: bool,
        shell: &mut Shell,
    ) -> Result<Self, Error> {
        session.keep_journal();
        let recovered = if is_follower { 0 } else { session.recover() };
        let draft: Option<Draft> = session.work.draft().and_then(|draft| serde_json::from_value(draft.clone()).ok());
        let wanted = [
            draft.as_ref().map(|draft| draft.unit.clone()),
            unit.map(Unit::id),
            session.work.edits().last().map(|edit| edit.unit.clone()),
        ];
        let index = wanted.iter().flatten().find_map(|unit| session.index_of(unit));
        let index = index.unwrap_or_else(|| first_needing_work(&mut session));
        let pairing = Pairing::new(session.workspace.user.partner.clone(), is_follower);
        let mut desk = Desk::new(session, index)?;
        desk.gather_news()?;
        let (current, panes) = desk.parts()?;
        panes.findings.start(current);
        stages::arrive(&mut desk, shell)?;
        if recovered > 0 || draft.is_some() {
            let what = if recovered > 0 { count(recovered, "unsaved edit") } else { "what you were typing".into() };
            shell.cheer(format!("Brought back {what} from last time; {} saves.", shell.key(Action::Save)));
        }
        for (file, lines) in std::mem::take(&mut desk.session.work.damaged) {
            shell.warn_too(&format!(
                "{} of your unsaved work could not be read; the journal is kept as {}.",
                count(lines, "line"),
                file.display()
            ));
        }
        if let Some(draft) = draft {
            shell.prompt(draft);
        }
        Ok(Self {
            desk,
            header: Header::default(),
            pairing,
            watcher: Watcher::default(),
            advice: Advice::default(),
            answering: Answering::default(),
            onward: None,
        })
    }

    pub fn session(&self) -> &Session {
        &self.desk.session
    }

    /// A follower without work of their own goes wherever the driver does.
    pub fn is_free_to_follow(&self) -> bool {
        self.pairing.following.as_ref().is_some_and(|following| following.is_joined)
            && self.session().work.steps().is_empty()
    }

    /// Looks at the world outside. True if the screen has to be drawn again.
    pub fn tick(&mut self, shell: &mut Shell) -> bool {
        self.pairing.publish(&mut self.desk);
        self.desk.prepare_preview();
        let has_changed = self.advice.hear(&mut self.desk, shell) | self.watcher.look(&mut self.desk, shell);
        let has_changed = self.answering.watch(shell) || has_changed;
        let mirrored = self.pairing.mirror(&mut self.desk, shell);
        let is_mirrored = mirrored != Ok(false);
        shell.report(mirrored.map(drop));
        has_changed || is_mirrored
    }

    pub fn reload(&mut self, shell: &mut Shell) -> Done {
        reload::reload(&mut self.desk, shell).map(drop)
    }

    /// Returns the account of the sitting.
    pub fn close(&mut self) -> String {
        self.pairing.withdraw(&mut self.desk);
        self.give_up_request().into_iter().for_each(Claim::put_back);
        self.desk.sitting.account(&self.desk.session)
    }

    pub fn draw(&mut self, buffer: &mut Buffer, area: Rect, shell: &mut Shell) {
        code::hear(&mut self.desk, shell);
        let (header, body) = split_rows(area, 2);
        layout::draw(&mut self.desk, buffer, body, &shell.keymap);
        self.desk.note_what_was_seen();
        let remarks = [self.answering.status(), self.pairing.status(), self.advice.status(), self.watcher.status()];
        self.header.draw(&self.desk, remarks.into_iter().flatten().collect(), buffer, header);
    }

    pub fn hints(&self) -> Vec<Hint> {
        let mut hints = Hints::default();
        match self.desk.current() {
            Err(_) => {}
            Ok(_) if self.pairing.is_mirroring() => hints.add(&[(Action::Follow, "(or any key) break away")]),
            Ok(current) => {
                hints.offer(
                    self.pairing.following.as_ref().is_some_and(|it| !it.is_joined),
                    &[(Action::Follow, "join")],
                );
                self.answering.hints(&self.desk, &mut hints);
                modes::of(&self.desk).hints(&self.desk, current, &mut hints);
            }
        }
        hints.add(&[(Action::Quit, "quit")]);
        hints.0
    }
}

/// Only git can tell a result that waits for its review from one that waits for its code.
fn first_needing_work(session: &mut Session) -> usize {
    if session.slots.iter().all(|slot| slot.state() <= State::Pending) {
        let pending: Vec<usize> =
            (0..session.slots.len()).filter(|&at| session.slots[at].state() == State::Pending).collect();
        pending.into_iter().for_each(|index| drop(session.check(index, Depth::Checked)));
    }
    session.first_needing_work()
}
