//! Whose turn it is in a topic, and why.

use std::fmt;

use crate::{
    engine::Current,
    model::TaskStatus,
    review::{Stage, State, StoredFinding},
    text::blocks,
    workspace::{Listed, Seen, Session},
};

/// The inbox's groups, the most pressing first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Need {
    /// An agent asks, a fix or a reply came back, or edits are unsaved
    Me,
    /// Somebody has to review it
    Review,
    /// It waits for its author
    Author,
    /// It is signed, or was carried out
    Done,
}

impl Need {
    pub const ALL: [Self; 4] = [Self::Me, Self::Review, Self::Author, Self::Done];

    pub fn title(self) -> &'static str {
        ["Waiting for you", "To review", "Waiting for the author", "Done"][self as usize]
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Reason {
    Unsaved,
    FixCameBack,
    ReplyCameBack,
    Unreadable(Stage),
    Blocked(Stage),
    Changed(Stage),
    Unsigned(Stage),
    FixesAsked(Stage),
    /// Signed so far, and this stage is not there yet.
    NotBegun(Stage),
    /// Nobody signed its plan, and the work is over.
    CarriedOut,
    Signed,
}

impl Reason {
    pub fn need(self) -> Need {
        match self {
            Self::Unsaved | Self::FixCameBack | Self::ReplyCameBack => Need::Me,
            Self::Unreadable(_) | Self::Blocked(_) | Self::Changed(_) | Self::Unsigned(_) => Need::Review,
            Self::FixesAsked(_) | Self::NotBegun(_) => Need::Author,
            Self::CarriedOut | Self::Signed => Need::Done,
        }
    }

    /// As far as the states of a topic's units tell.
    pub(super) fn by_states(listed: &Listed) -> Self {
        let first = |wanted: State| listed.units.iter().find(|it| it.state == wanted).map(|it| it.unit.stage);
        let unreadable = listed.units.iter().find(|it| it.problem.is_some()).map(|it| it.unit.stage);
        let pending =
            first(State::Pending).map(|stage| if listed.stage(Stage::Plan).is_some() { stage } else { Stage::Plan });
        let reasons = [
            listed.has_unsaved_work.then_some(Self::Unsaved),
            unreadable.map(Self::Unreadable),
            first(State::NeedsWork).map(Self::Blocked),
            first(State::Stale).map(Self::Changed),
            first(State::Unreviewed).map(Self::Unsigned),
            pending.map(Self::NotBegun),
        ];
        reasons.into_iter().flatten().next().unwrap_or(Self::Signed)
    }

    /// What becomes of a reason [`Self::by_states`] once the findings of the checked topic are read too.
    pub(super) fn by_findings(self, session: &Session, reviewer: &str) -> Self {
        let units = || session.slots.iter().flat_map(|slot| &slot.current);
        let with_author = units().find(|current| current.open_findings().any(|finding| !finding.needs_decision()));
        match (self, with_author) {
            (Self::Unsaved | Self::Unreadable(_), _) => self,
            _ if units().any(|current| has_fix_come_back(current, reviewer)) => Self::FixCameBack,
            _ if has_unread_reply(session, reviewer) => Self::ReplyCameBack,
            (Self::Blocked(_) | Self::Changed(_) | Self::Unsigned(_), Some(current)) if is_all_decided(current) => {
                Self::FixesAsked(current.stage())
            }
            (Self::Unsigned(_), None) if is_carried_out(session) => Self::CarriedOut,
            _ => self,
        }
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unsaved => write!(out, "unsaved edits"),
            Self::FixCameBack => write!(out, "a fix came back"),
            Self::ReplyCameBack => write!(out, "a reply came back"),
            Self::Unreadable(stage) => write!(out, "{stage} is unreadable"),
            Self::Blocked(stage) => write!(out, "{stage} needs work"),
            Self::Changed(stage) => write!(out, "{stage} has changed"),
            Self::Unsigned(stage) => write!(out, "{stage} is not signed"),
            Self::FixesAsked(stage) => write!(out, "{stage} awaits fixes"),
            Self::NotBegun(Stage::Result) => write!(out, "no code yet"),
            Self::NotBegun(stage) => write!(out, "no {stage} yet"),
            Self::CarriedOut => write!(out, "carried out, unsigned"),
            Self::Signed => write!(out, "signed"),
        }
    }
}

fn is_all_decided(current: &Current) -> bool {
    !current.open_findings().any(|finding| finding.needs_decision())
}

fn has_part_in(finding: &StoredFinding, reviewer: &str) -> bool {
    [&finding.raised_by, &finding.verdict_by].into_iter().any(|name| name.as_deref() == Some(reviewer))
        || finding.replies.iter().any(|reply| reply.by == reviewer)
}

/// A finding whose fix the reviewer asked for no longer waits for its author.
fn has_fix_come_back(current: &Current, reviewer: &str) -> bool {
    let stored = current.stored.review.findings.iter();
    let mut asked = stored.filter(|it| it.is_open() && it.fix_requested && has_part_in(it, reviewer));
    asked.any(|asked| !current.open_findings().any(|now| now.key == asked.key && !now.needs_decision()))
}

fn has_unread_reply(session: &Session, reviewer: &str) -> bool {
    let findings = session.slots.iter().flat_map(|slot| &slot.current).flat_map(|current| &current.review.findings);
    let own = findings.filter(|finding| has_part_in(finding, reviewer));
    let mut replies = own.flat_map(|finding| finding.replies_since_last_of(reviewer)).peekable();
    replies.peek().is_some() && {
        let read = Seen::of(session).replies_read();
        replies.any(|reply| !read.contains(&reply.key))
    }
}

/// Where a plan is signed, its result is waited for, and the topic is not over until that is signed too.
fn is_carried_out(session: &Session) -> bool {
    let units = |stage| session.slots.iter().flat_map(|slot| &slot.current).filter(move |it| it.stage() == stage);
    let all = |stage, test: fn(&Current) -> bool| units(stage).next().is_some() && units(stage).all(test);
    units(Stage::Plan).any(|plan| plan.state() == State::Unreviewed)
        && (all(Stage::Plan, is_ticked_off) || all(Stage::Result, has_every_task))
}

fn is_ticked_off(plan: &Current) -> bool {
    let lines = plan.context.documents.iter().flat_map(|document| document.prose(document.body()));
    let mut marks = lines.filter_map(|line| Some(line.text.as_bytes()[blocks::checkbox(line.text)?])).peekable();
    marks.peek().is_some() && marks.all(|mark| mark.eq_ignore_ascii_case(&b'x'))
}

fn has_every_task(result: &Current) -> bool {
    let has = |status| result.reconciliation().is_some_and(|it| it.tasks.iter().any(|task| task.status == status));
    !result.is_pending() && has(TaskStatus::Done) && !has(TaskStatus::Missing)
}
