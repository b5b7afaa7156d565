//! The requests that wait in this project, and how the screen goes to one and comes back.

use std::path::{Path, PathBuf};

use foldhash::HashSet;

use super::{App, Follow, Screen, open};
use crate::{
    agents::{self, Claim, Request, Silence},
    store::mailbox::{Hold, Mailbox},
    tui::{action::Action, review::ReviewScreen},
    workspace::{Error, Options},
};

pub struct Requests {
    mailbox: Mailbox,
    project: PathBuf,
    /// Tells askers that they need not open a screen of their own, or give up.
    attendance: Option<Hold>,
    /// Oldest first. One that a screen has taken is not among them.
    pub waiting: Vec<Request>,
    /// Those that were open here. Quitting tells their authors that nothing was decided.
    opened: HashSet<String>,
    /// The request that this screen was started for, and ends with.
    errand: Option<String>,
    /// The topic that was left for a request, as it was left.
    parked: Option<Box<ReviewScreen>>,
    /// No key has been pressed since an answer went out, so the next round disturbs nothing.
    pub(super) is_idle: bool,
}

impl Requests {
    pub fn new(mailbox: Mailbox, project: &Path) -> Self {
        Self {
            waiting: agents::waiting(&mailbox, project),
            mailbox,
            project: project.to_owned(),
            attendance: None,
            opened: HashSet::default(),
            errand: None,
            parked: None,
            is_idle: true,
        }
    }

    fn take(&mut self, request: &Request) -> Option<Claim> {
        self.waiting.retain(|other| other.id != request.id);
        self.opened.insert(request.id.clone());
        Claim::take(&self.mailbox, request)
    }
}

impl App {
    /// Makes this screen one that ends once the request is answered. False if the request has gone.
    pub fn run_errand(&mut self, request: &Request) -> Result<bool, Error> {
        self.requests.errand = Some(request.id.clone());
        self.requests.attendance = self.requests.mailbox.attend(&self.requests.project);
        let Some(claim) = self.requests.take(request) else { return Ok(false) };
        self.show(claim).map(|()| true)
    }

    /// While the terminal belongs to a shell or an editor, a request would not show here.
    pub fn step_away(&mut self) {
        self.requests.attendance = None;
    }

    /// True if the screen has to be drawn again.
    pub(super) fn look_for_requests(&mut self) -> bool {
        if self.follow != Follow::Nobody {
            return false;
        }
        let requests = &mut self.requests;
        requests.attendance = requests.attendance.take().or_else(|| requests.mailbox.attend(&requests.project));
        let before = std::mem::replace(&mut requests.waiting, agents::waiting(&requests.mailbox, &requests.project));
        let has_changed = before != requests.waiting;
        if let Some(new) = requests.waiting.iter().find(|it| !before.contains(it) && !requests.opened.contains(&it.id))
        {
            let (author, key) = (&new.author.name, self.shell.key(Action::Send));
            let way = match &self.screen {
                Screen::Review(review) if review.has_request() => "it waits until you have answered this one".into(),
                _ => format!("{key} opens it"),
            };
            self.shell.warn(format!("{author} asks for a review of the {} of {}; {way}.", new.unit.stage, new.topic));
        }
        let has_taken = self.take_request_on_screen();
        self.pass_on_waiting();
        has_changed || has_taken
    }

    /// On coming to the topic list.
    pub(super) fn select_first_request(&mut self) {
        self.pass_on_waiting();
        if let Screen::Topics(list) = &mut self.screen {
            list.waiting.select_first();
        }
    }

    pub(super) fn pass_on_waiting(&mut self) {
        match &mut self.screen {
            Screen::Topics(list) => list.waiting.show(&self.requests.waiting),
            Screen::Review(review) => review.count_other_requests(self.requests.waiting.len()),
        }
    }

    /// A request for the very document on screen needs no opening.
    fn take_request_on_screen(&mut self) -> bool {
        let Screen::Review(review) = &mut self.screen else { return false };
        let is_free = !review.has_request() && self.shell.overlay.is_none();
        let request = self.requests.waiting.iter().find(|request| is_free && review.shows(request)).cloned();
        let Some(claim) = request.and_then(|request| self.requests.take(&request)) else { return false };
        let outcome = review.take_up(claim, self.requests.is_idle, &mut self.shell);
        self.shell.report(outcome);
        true
    }

    /// The request that `Y` opens, where it has none to answer.
    pub(super) fn next_request(&self) -> Option<Request> {
        let is_answering = matches!(&self.screen, Screen::Review(review) if review.has_request());
        self.requests.waiting.first().filter(|_| !is_answering && self.follow == Follow::Nobody).cloned()
    }

    pub(super) fn open_request(&mut self, request: &Request) -> Result<(), Error> {
        let claim = self.requests.take(request);
        self.pass_on_waiting();
        claim.map_or_else(|| Error::refused("That request was withdrawn, or is open elsewhere."), |it| self.show(it))
    }

    fn show(&mut self, claim: Claim) -> Result<(), Error> {
        if let Err(error) = self.go_to_topic_of(&claim.request) {
            claim.put_back();
            return Err(error);
        }
        self.pass_on_waiting();
        let Screen::Review(review) = &mut self.screen else { return Ok(()) };
        review.take_up(claim, true, &mut self.shell)
    }

    fn go_to_topic_of(&mut self, request: &Request) -> Result<(), Error> {
        if let Screen::Review(review) = &self.screen {
            self.workspace.reviewer.clone_from(&review.session().workspace.reviewer);
            if request.index_in(review.session()).is_some() {
                return Ok(());
            }
        }
        self.close_parked();
        let (language, reviewer) = (Some(self.workspace.language()), self.workspace.reviewer.clone());
        let (workspace, selection) = request.select(&Options { language, reviewer, ..Options::default() })?;
        let screen = open(workspace, selection.topic, selection.units.first(), Follow::Nobody, &mut self.shell)?;
        self.requests.parked = self.switch_to(screen);
        Ok(())
    }

    /// Its unsaved edits stay in the journal.
    pub(super) fn close_parked(&mut self) {
        let account = self.requests.parked.take().map(|mut parked| parked.close());
        self.accounts.extend(account.filter(|account| !account.is_empty()));
    }

    pub(super) fn after_answer(&mut self, id: &str) {
        self.requests.is_idle = true;
        self.requests.opened.remove(id);
        if self.requests.errand.as_deref() == Some(id) {
            self.is_done = true;
        } else if let Some(parked) = self.requests.parked.take() {
            self.close_topic();
            self.screen = Screen::Review(parked);
            self.pass_on_waiting();
        }
    }

    /// At the end. The authors whose requests were open here learn that nothing was decided.
    pub(super) fn leave_unanswered(&mut self) {
        let Requests { mailbox, waiting, opened, .. } = &self.requests;
        let put_back = waiting.iter().filter(|it| opened.contains(&it.id)).filter_map(|it| Claim::take(mailbox, it));
        let on_screen = if let Screen::Review(review) = &mut self.screen { review.give_up_request() } else { None };
        for claim in put_back.chain(on_screen) {
            // If this fails, the author still learns that the screen has gone.
            let _ = claim.answer(&Err(Silence::Quit));
        }
    }
}
