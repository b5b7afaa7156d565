//! Where a request for a review waits, and where its answer is left.
//!
//! Each request is a folder in the user's state. Whoever has a part in it holds a lock on a file there. The system frees
//! the locks of a process that dies, which is how the other side learns of that.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Write},
    path::Path,
    time::Duration,
};

use serde::{Serialize, de::DeserializeOwned};

use super::{StateFolder, root};
use crate::text::hash;

const REQUEST: &str = "request";
const ANSWER: &str = "answer";
/// Locked by the process that waits for the answer.
const ASKER: &str = "asker";
/// Locked by the screen that has the request open. It is empty unless that screen still owes an answer.
const TAKER: &str = "taker";

#[derive(Debug, Clone)]
pub struct Mailbox {
    requests: StateFolder,
    /// A lock file for each project that is open on some screen.
    screens: StateFolder,
}

/// A lock, until it is dropped.
pub struct Hold(File);

/// The asker's end of a request. Dropping it withdraws the request.
pub struct Posted {
    pub id: String,
    folder: StateFolder,
    _alive: Hold,
}

/// The reviewer's end of a request. To drop it without answering or putting it back counts as a crash.
pub struct Taken {
    folder: StateFolder,
    hold: Hold,
}

#[derive(Debug, PartialEq, Eq)]
pub enum Progress<T> {
    Waiting,
    Taken,
    Answered(T),
    /// The screen that had it has died.
    Orphaned,
}

impl Drop for Hold {
    fn drop(&mut self) {
        // A child that is being started may share the descriptor, so closing it would not be enough.
        let _ = self.0.unlock();
    }
}

fn open(path: &Path) -> io::Result<File> {
    File::options().read(true).write(true).create(true).truncate(false).open(path)
}

/// Whoever only looks at a lock holds it for an instant, so one failure proves nothing.
fn lock_alone(path: &Path) -> Option<Hold> {
    let file = open(path).ok()?;
    for _ in 0..5 {
        match file.try_lock() {
            Ok(()) => return Some(Hold(file)),
            Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(fastrand::u64(1..8))),
            Err(TryLockError::Error(_)) => break,
        }
    }
    None
}

fn lock_with_others(path: &Path) -> Option<Hold> {
    open(path).ok().filter(|file| file.lock_shared().is_ok()).map(Hold)
}

fn is_locked_alone(path: &Path) -> bool {
    File::open(path).is_ok_and(|file| matches!(Hold(file).0.try_lock_shared(), Err(TryLockError::WouldBlock)))
}

fn is_locked_by_anyone(path: &Path) -> bool {
    path.exists() && lock_alone(path).is_none()
}

fn is_awaited(request: &StateFolder) -> bool {
    is_locked_alone(&request.path().join(ASKER))
}

fn name_of(project: &Path) -> String {
    hash::of(&project.to_string_lossy())
}

impl Mailbox {
    pub fn shared() -> Self {
        Self::within(&StateFolder::shared())
    }

    pub fn within(state: &StateFolder) -> Self {
        Self { requests: state.below("requests"), screens: state.below("screens") }
    }

    pub fn path(&self) -> &Path {
        self.requests.path()
    }

    /// `request` is given the id under which it is filed.
    pub fn post<T: Serialize>(&self, request: impl FnOnce(&str) -> T) -> io::Result<Posted> {
        let id = format!("{}-{:08x}", std::process::id(), fastrand::u32(..));
        let folder = self.requests.below(&id);
        let alive = open(&folder.file(ASKER)?)?;
        alive.lock()?;
        let posted = Posted { id, folder, _alive: Hold(alive) };
        posted.folder.remember(REQUEST, &request(&posted.id)).map(|()| posted)
    }

    /// The requests that no screen has open. Those whose asker has died are cleared away.
    pub fn waiting<T: DeserializeOwned>(&self) -> Vec<T> {
        let mut waiting = Vec::new();
        for entry in fs::read_dir(self.requests.path()).into_iter().flatten().flatten() {
            let folder = StateFolder::at(entry.path());
            let Some(request) = folder.recall(REQUEST) else { continue };
            if !is_awaited(&folder) {
                folder.discard();
            } else if !was_taken(&folder) {
                waiting.push(request);
            }
        }
        waiting
    }

    /// `None` if it was withdrawn, or another screen was faster.
    pub fn take(&self, id: &str) -> Option<Taken> {
        let folder = self.requests.below(id);
        let mut hold = lock_alone(&folder.path().join(TAKER)).filter(|_| is_awaited(&folder) && !was_taken(&folder))?;
        hold.0.write_all(b"owed").ok()?;
        Some(Taken { folder, hold })
    }

    /// Says that a screen shows the requests of this project, and of those below it.
    pub fn attend(&self, project: &Path) -> Option<Hold> {
        lock_with_others(&self.screens.file(&name_of(&root::real(project))).ok()?)
    }

    pub fn is_attended(&self, project: &Path) -> bool {
        root::real(project).ancestors().any(|folder| is_locked_by_anyone(&self.screens.path().join(name_of(folder))))
    }

    /// Lets one asker at a time open a screen, so that two requests at once do not open two.
    pub fn turn_to_launch(&self, project: &Path) -> Option<Hold> {
        lock_alone(&self.screens.file(&format!("{}.launch", name_of(&root::real(project)))).ok()?)
    }
}

fn was_taken(request: &StateFolder) -> bool {
    fs::metadata(request.path().join(TAKER)).is_ok_and(|taker| taker.len() > 0)
}

impl Posted {
    pub fn progress<T: DeserializeOwned>(&self) -> Progress<T> {
        // A screen answers, or empties its file, before it lets go. So the lock is looked at first.
        let taker = self.folder.path().join(TAKER);
        let is_held = is_locked_alone(&taker);
        match self.folder.recall(ANSWER) {
            Some(answer) => Progress::Answered(answer),
            None if is_held => Progress::Taken,
            None if was_taken(&self.folder) && !is_locked_alone(&taker) => {
                self.folder.recall(ANSWER).map_or(Progress::Orphaned, Progress::Answered)
            }
            None => Progress::Waiting,
        }
    }

    /// False if a screen has taken the request just now.
    pub fn withdraw(&self) -> bool {
        let hold = lock_alone(&self.folder.path().join(TAKER));
        let is_free = !was_taken(&self.folder) && (hold.is_some() || !self.folder.path().exists());
        if is_free {
            self.folder.discard();
        }
        is_free
    }
}

impl Drop for Posted {
    fn drop(&mut self) {
        self.folder.discard();
    }
}

impl Taken {
    /// False once the asker has gone.
    pub fn is_awaited(&self) -> bool {
        is_awaited(&self.folder)
    }

    /// False if the asker has gone.
    pub fn answer(&self, answer: &impl Serialize) -> io::Result<bool> {
        if self.is_awaited() { self.folder.remember(ANSWER, answer).map(|()| true) } else { Ok(false) }
    }

    /// Lets it wait again.
    pub fn put_back(self) {
        let _ = self.hold.0.set_len(0);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mailbox() -> (tempfile::TempDir, Mailbox) {
        let folder = tempfile::tempdir().unwrap();
        let mailbox = Mailbox::within(&StateFolder::at(folder.path().into()));
        (folder, mailbox)
    }

    #[test]
    fn one_screen_takes_a_request_and_may_put_it_back() {
        let (_folder, mailbox) = mailbox();
        let posted = mailbox.post(str::to_owned).unwrap();
        assert_eq!(
            (mailbox.waiting::<String>(), posted.progress::<u8>()),
            (vec![posted.id.clone()], Progress::Waiting)
        );
        let taken = mailbox.take(&posted.id).unwrap();
        assert!(mailbox.take(&posted.id).is_none() && mailbox.waiting::<String>().is_empty() && !posted.withdraw());
        assert_eq!(posted.progress::<u8>(), Progress::Taken);
        taken.put_back();
        assert_eq!(posted.progress::<u8>(), Progress::Waiting);
        assert!(mailbox.take(&posted.id).unwrap().answer(&7).unwrap());
        assert_eq!(posted.progress(), Progress::Answered(7));
    }

    #[test]
    fn each_side_learns_that_the_other_has_gone() {
        let (_folder, mailbox) = mailbox();
        let posted = mailbox.post(str::to_owned).unwrap();
        drop(mailbox.take(&posted.id));
        assert_eq!(posted.progress::<u8>(), Progress::Orphaned);

        let posted = mailbox.post(str::to_owned).unwrap();
        let taken = mailbox.take(&posted.id).unwrap();
        drop(posted);
        assert!(!taken.answer(&7).unwrap());
    }

    #[test]
    fn a_screen_attends_to_its_project_and_those_below_it() {
        let (folder, mailbox) = mailbox();
        let [outer, inner] = ["a", "a/b"].map(|name| root::real(folder.path()).join(name));
        let screen = mailbox.attend(&outer);
        assert!(mailbox.is_attended(&inner) && !mailbox.is_attended(folder.path()));
        drop(screen);
        assert!(!mailbox.is_attended(&inner));
    }
}
