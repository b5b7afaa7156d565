//! The asker's side: post a request, get it before a person, and wait for the answer.

use std::{
    collections::VecDeque,
    process::Child,
    time::{Duration, Instant, SystemTime},
};

use super::{Answer, Author, Outcome, Request, Silence};
use crate::{
    store::{
        FileError,
        agent_plans::AgentPlans,
        launcher::Launcher,
        mailbox::{Hold, Mailbox, Posted, Progress},
        root,
    },
    workspace::{Depth, Error, Session, Workspace},
};

pub const USUAL_WAIT_SECONDS: u64 = 120;
const LOOK_EVERY: Duration = Duration::from_millis(100);
/// How long other askers leave a launcher to bring up its screen.
const STARTS_WITHIN: Duration = Duration::from_secs(15);
const RETRY_AFTER: Duration = Duration::from_secs(1);

pub struct Asking {
    posted: Posted,
    mailbox: Mailbox,
    workspace: Workspace,
    /// The name of the agent's plan, if the request is about one.
    agent_plan: Option<String>,
}

/// How to wait.
pub struct Wait<'a> {
    /// For a person to turn up. While a screen shows the request, there is no limit.
    pub patience: Duration,
    pub may_launch: bool,
    pub is_still_wanted: &'a dyn Fn() -> bool,
    /// Is told what the wait is for, and of launchers that fail.
    pub tell: &'a dyn Fn(&str),
}

impl Asking {
    /// A unit that cannot be checked is refused here, before anyone is disturbed.
    pub fn post(mailbox: Mailbox, mut session: Session, index: usize, author: Author) -> Result<Self, Error> {
        let unit = session.check(index, Depth::Checked)?.context.unit.id();
        let project = root::real(session.workspace.root());
        let agent_plan = session.workspace.agent_plan(&session.topic).map(|plan| plan.name);
        let target = match agent_plan {
            Some(_) => session.topic_id(),
            None => project.join(&*unit.path).to_string_lossy().into_owned(),
        };
        let (topic, since) = (session.topic.name.clone(), SystemTime::now());
        let posted = mailbox.post(|id| Request { id: id.into(), author, root: project, topic, unit, target, since });
        let posted = posted.map_err(|error| {
            let reason = format!("the request cannot be left here ({error}); allow writing to specwalk's state folder");
            FileError::new(mailbox.path().display(), reason)
        })?;
        Ok(Self { posted, mailbox, workspace: session.workspace.clone(), agent_plan })
    }

    pub fn id(&self) -> &str {
        &self.posted.id
    }

    pub fn wait(self, wait: &Wait) -> Answer {
        let answer = self.look_until_answered(wait);
        if let (Ok(feedback), Some(name)) = (&answer, &self.agent_plan)
            && feedback.outcome == Outcome::Approved
        {
            AgentPlans::of(self.workspace.root()).note_approval(name);
        }
        answer
    }

    fn look_until_answered(&self, wait: &Wait) -> Answer {
        let (mut summons, mut last_seen) = (Summons::new(self, wait), Instant::now());
        while (wait.is_still_wanted)() {
            match self.posted.progress() {
                Progress::Answered(answer) => return answer,
                Progress::Orphaned => return Err(Silence::Killed),
                Progress::Taken => {
                    summons.rest();
                    last_seen = Instant::now();
                }
                Progress::Waiting if self.mailbox.is_attended(self.workspace.root()) => {
                    summons.say_what_is_awaited("waiting for the specwalk that is open in");
                    last_seen = Instant::now();
                }
                Progress::Waiting => {
                    summons.go_on();
                    if last_seen.elapsed() >= wait.patience && !summons.is_under_way() && self.posted.withdraw() {
                        return Err(Silence::TimedOut);
                    }
                }
            }
            std::thread::sleep(LOOK_EVERY);
        }
        Err(Silence::Withdrawn)
    }
}

/// A launcher that was started, and whose screen has not taken the request yet.
struct Launch {
    launcher: Launcher,
    child: Child,
    started: Instant,
    turn: Hold,
}

/// Tries launcher after launcher, for as long as no screen is open on the project.
struct Summons<'a> {
    asking: &'a Asking,
    wait: &'a Wait<'a>,
    untried: VecDeque<Launcher>,
    launch: Option<Launch>,
    not_before: Instant,
    has_told: bool,
}

impl<'a> Summons<'a> {
    fn new(asking: &'a Asking, wait: &'a Wait) -> Self {
        let configured = asking.workspace.user.launcher.as_deref();
        let untried = if wait.may_launch { Launcher::all(configured, &["--answer", asking.id()]) } else { Vec::new() };
        Self { asking, wait, untried: untried.into(), launch: None, not_before: Instant::now(), has_told: false }
    }

    fn is_under_way(&self) -> bool {
        self.launch.is_some()
    }

    fn rest(&mut self) {
        (self.launch, self.has_told) = (None, true);
    }

    fn go_on(&mut self) {
        let (mailbox, project) = (&self.asking.mailbox, self.asking.workspace.root());
        if let Some(launch) = self.launch.take() {
            self.watch(launch);
        } else if self.untried.is_empty() {
            let seconds = self.wait.patience.as_secs();
            self.say_what_is_awaited(&format!("waiting up to {seconds} s for someone to run `specwalk` in"));
        } else if Instant::now() >= self.not_before
            && let Some(turn) = mailbox.turn_to_launch(project).filter(|_| !mailbox.is_attended(project))
        {
            self.start_next(turn);
        }
    }

    /// Once, and not while a launcher is at work. The project's folder follows the words.
    fn say_what_is_awaited(&mut self, words: &str) {
        if !self.is_under_way() && !std::mem::replace(&mut self.has_told, true) {
            (self.wait.tell)(&format!("{words} {}", self.asking.workspace.root().display()));
        }
    }

    fn start_next(&mut self, turn: Hold) {
        while let Some(launcher) = self.untried.pop_front() {
            match launcher.start() {
                Ok(child) => {
                    self.launch = Some(Launch { launcher, child, started: Instant::now(), turn });
                    return;
                }
                Err(error) => (self.wait.tell)(&format!("`{}` could not be started ({error})", launcher.name())),
            }
        }
    }

    fn watch(&mut self, mut launch: Launch) {
        match launch.child.try_wait() {
            Ok(Some(status)) if !status.success() => {
                (self.wait.tell)(&format!("`{}` opened no screen ({status})", launch.launcher.name()));
                self.start_next(launch.turn);
            }
            Ok(Some(_)) if launch.launcher.may_be_busy => {
                self.untried.push_front(launch.launcher);
                self.not_before = Instant::now() + RETRY_AFTER;
            }
            // Its screen may still come, so no other launcher is tried.
            _ if launch.started.elapsed() > STARTS_WITHIN => self.untried.clear(),
            _ => self.launch = Some(launch),
        }
    }
}
