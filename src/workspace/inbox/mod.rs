//! The topics by what they need. What is stored gives a first answer at once, and the rules then fill it in.

mod dates;
mod need;

use std::{
    cmp::Reverse,
    sync::mpsc::{self, Receiver},
    thread,
};

use foldhash::HashMap;
use jiff::civil::Date;
use rayon::prelude::*;

use super::{Depth, Listed, ListedUnit, Session, Workspace};
use crate::{
    engine::Topic,
    review::{Placing, State},
};

pub use need::{Need, Reason};

/// Tells a topic from every other in a project and its packages.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct TopicId(&'static str, String);

impl TopicId {
    pub fn of(workspace: &Workspace, topic: &Topic) -> Self {
        Self(topic.format.name(), workspace.name_of(topic))
    }
}

pub struct Entry {
    pub id: TopicId,
    pub listed: Listed,
    pub reason: Reason,
    pub date: Option<Date>,
}

impl Entry {
    fn as_recorded(listed: Listed) -> Self {
        let id = TopicId::of(&listed.workspace, &listed.topic);
        Self { id, reason: Reason::by_states(&listed), date: dates::in_names(&listed.topic), listed }
    }

    fn checked(mut listed: Listed, reviewer: &str) -> Self {
        let mut session = Session::open(listed.workspace.clone(), listed.topic.clone());
        session.placing = Placing::OpenOnly;
        // A unit that cannot be checked keeps its recorded state, and says why when it is opened.
        (0..session.slots.len()).for_each(|index| drop(session.check(index, Depth::Checked)));
        listed.units = session.slots.iter().map(ListedUnit::of).collect();
        session.let_models_go();
        let recorded = Self::as_recorded(listed);
        Self {
            reason: recorded.reason.by_findings(&session, reviewer),
            date: recorded.date.or_else(|| dates::in_history(&session.workspace, &session.topic)),
            ..recorded
        }
    }

    /// With its package's folder before it.
    pub fn name(&self) -> &str {
        &self.id.1
    }

    pub fn need(&self) -> Need {
        self.reason.need()
    }

    pub fn open_findings(&self) -> usize {
        self.listed.units.iter().map(|unit| unit.open_findings).sum()
    }

    pub fn needs_work(&self) -> bool {
        self.listed.units.iter().any(|unit| unit.state == State::NeedsWork)
    }
}

pub struct Inbox {
    /// In the order of the listing, which is how the background names them.
    entries: Vec<Entry>,
    /// The background stops when this is dropped.
    checked: Receiver<(usize, Entry)>,
    unchecked: usize,
}

impl Inbox {
    pub fn open(workspace: &Workspace) -> Self {
        let listing = Listed::all(workspace);
        let (sender, checked) = mpsc::channel();
        let (work, workspace) = (listing.clone(), workspace.clone());
        thread::spawn(move || {
            let reviewer = workspace.reviewer();
            // A bridge takes them in order, so the newest are filled in first.
            let check = |(at, listed)| sender.send((at, Entry::checked(listed, &reviewer))).ok();
            work.into_iter().enumerate().par_bridge().try_for_each(check)
        });
        Self { unchecked: listing.len(), entries: listing.into_iter().map(Entry::as_recorded).collect(), checked }
    }

    /// Reads the project again. A topic that looks the same keeps its place until it has been checked anew.
    pub fn reopen(&mut self, workspace: &Workspace) {
        // The old background must stop first, or it would keep the threads that the listing needs.
        self.checked = mpsc::channel().1;
        let old = std::mem::replace(self, Self::open(workspace));
        let mut old: HashMap<TopicId, Entry> = old.entries.into_iter().map(|it| (it.id.clone(), it)).collect();
        let look = |it: &Entry| (it.listed.modified, it.listed.has_unsaved_work);
        for entry in &mut self.entries {
            if let Some(known) = old.remove(&entry.id).filter(|known| look(known) == look(entry)) {
                *entry = known;
            }
        }
    }

    /// Takes in what the background has checked. True if there was anything.
    pub fn catch_up(&mut self) -> bool {
        let before = self.unchecked;
        while let Ok((at, entry)) = self.checked.try_recv() {
            (self.entries[at], self.unchecked) = (entry, self.unchecked - 1);
        }
        before != self.unchecked
    }

    pub fn wait_until_checked(&mut self) {
        self.checked.iter().for_each(|(at, entry)| self.entries[at] = entry);
        self.unchecked = 0;
    }

    pub fn unchecked(&self) -> usize {
        self.unchecked
    }

    /// Their positions stay the same until the inbox is opened again.
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The positions of the entries by need, and the newest first within each.
    pub fn order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.entries.len()).collect();
        order.sort_by_key(|&at| (self.entries[at].need(), Reverse(self.entries[at].date)));
        order
    }
}
