//! A request for a review, as it waits for a person.

use std::{
    path::{Path, PathBuf},
    time::SystemTime,
};

use serde::{Deserialize, Serialize};

use super::Feedback;
use crate::{
    review::UnitId,
    store::{
        mailbox::{Mailbox, Taken},
        root,
    },
    workspace::{Error, Options, Selection, Session, Target, Workspace},
};

/// Who asks, and how they come back with the next version.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Author {
    pub name: String,
    /// Their working folder, with links followed.
    pub folder: PathBuf,
    /// A sentence for the end of the feedback.
    pub next_round: String,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Request {
    pub id: String,
    pub author: Author,
    /// The project, with links followed.
    pub root: PathBuf,
    /// The topic's name.
    pub topic: String,
    pub unit: UnitId,
    /// What selects the unit from any folder.
    pub target: String,
    pub since: SystemTime,
}

/// Why nobody answered.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[serde(rename_all = "snake_case")]
pub enum Silence {
    #[error("Nobody opened the request in time. A person has to run `specwalk` in the project while it waits.")]
    TimedOut,
    #[error("The reviewer quit without deciding. What they saved or kept comes back with the next request.")]
    Quit,
    #[error("The reviewer's screen was ended before it answered. Their comments come back with the next request.")]
    Killed,
    #[error("The request was withdrawn.")]
    Withdrawn,
}

pub type Answer = Result<Feedback, Silence>;

/// The requests that wait in a project or below it, such as in a linked work tree. The oldest comes first.
pub fn waiting(mailbox: &Mailbox, project: &Path) -> Vec<Request> {
    let mut requests: Vec<Request> = mailbox.waiting();
    requests.retain(|request| request.root.starts_with(root::real(project)));
    requests.sort_by(|one, other| (one.since, &one.id).cmp(&(other.since, &other.id)));
    requests
}

impl Request {
    /// Opens its project, and selects the unit in it.
    pub fn select(&self, options: &Options) -> Result<(Workspace, Selection), Error> {
        let mut workspace = Workspace::at(self.root.clone(), options)?;
        let selection = workspace.select(&Target { stage: Some(self.unit.stage), name: Some(self.target.clone()) })?;
        Ok((workspace, selection))
    }

    /// The unit's position in an open topic, if it is one of that topic's.
    pub fn index_in(&self, session: &Session) -> Option<usize> {
        session.index_of(&self.unit).filter(|_| root::real(session.workspace.root()) == self.root)
    }
}

/// A request that one screen has taken, and owes an answer.
pub struct Claim {
    pub request: Request,
    taken: Taken,
}

impl Claim {
    /// `None` if it was withdrawn, or another screen was faster.
    pub fn take(mailbox: &Mailbox, request: &Request) -> Option<Self> {
        Some(Self { taken: mailbox.take(&request.id)?, request: request.clone() })
    }

    pub fn is_awaited(&self) -> bool {
        self.taken.is_awaited()
    }

    /// False if the author has stopped waiting.
    pub fn answer(&self, answer: &Answer) -> Result<bool, Error> {
        let unsent =
            |error| Error::Refused(format!("the answer could not be sent ({error}); mend that and send again"));
        self.taken.answer(answer).map_err(unsent)
    }

    pub fn put_back(self) {
        self.taken.put_back();
    }
}
