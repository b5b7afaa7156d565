//! The topic list: how far each topic has come, by what is recorded. No rule runs.

use std::time::SystemTime;

use rayon::prelude::*;

use super::{
    Session, Slot, Workspace, parallel,
    recovery::{self, Signpost},
};
use crate::{
    engine::{Topic, Unit},
    review::{Stage, State},
    store::{FileError, journal::Journal},
};

#[derive(Clone)]
pub struct Listed {
    /// The project, or the package of it, that has the topic.
    pub workspace: Workspace,
    /// With the documents that it links to.
    pub topic: Topic,
    pub units: Vec<ListedUnit>,
    pub modified: Option<SystemTime>,
    pub has_unsaved_work: bool,
}

#[derive(Clone)]
pub struct ListedUnit {
    pub unit: Unit,
    pub state: State,
    pub open_findings: usize,
    /// Those of the open findings that are CRITICAL.
    pub blocking: usize,
    pub problem: Option<FileError>,
}

impl ListedUnit {
    pub(super) fn of(slot: &Slot) -> Self {
        let open = || slot.current.iter().flat_map(|it| &it.review.findings).filter(|it| it.is_open());
        Self {
            unit: slot.unit.clone(),
            state: slot.state(),
            open_findings: open().count(),
            blocking: open().filter(|finding| finding.blocks()).count(),
            problem: slot.current.as_ref().err().cloned(),
        }
    }
}

impl Listed {
    /// The topics here and in the packages, newest first.
    pub fn all(workspace: &Workspace) -> Vec<Self> {
        let mut listed: Vec<Self> = workspace.listed_projects().iter().flat_map(Self::own).collect();
        listed.sort_by_key(|it| std::cmp::Reverse(it.modified));
        listed
    }

    /// Newest first.
    fn own(workspace: &Workspace) -> Vec<Listed> {
        let stranded = recovery::read_orphans(Signpost::possibly_stranded(workspace));
        let list = |topic: Topic| {
            let modified = workspace.newest(topic.files()).map(|(time, _)| time);
            let session = Session::open(workspace.clone(), workspace.complete(topic));
            let units = session.slots.iter().map(ListedUnit::of);
            let has_unsaved_work =
                Journal::is_any_in(&session.state()) || recovery::has_stranded_work(&session, &stranded);
            Listed {
                workspace: workspace.clone(),
                topic: (*session.topic).clone(),
                units: units.collect(),
                modified,
                has_unsaved_work,
            }
        };
        parallel::start_beside();
        workspace.topics().into_par_iter().map(list).collect()
    }

    /// With its package's folder before it.
    pub fn name(&self) -> String {
        self.workspace.name_of(&self.topic)
    }

    /// The worst state of a stage's units, and their open CRITICAL findings; `None` if it has none.
    pub fn stage(&self, stage: Stage) -> Option<(State, usize)> {
        let units = || self.units.iter().filter(|listed| listed.unit.stage == stage);
        Some((units().map(|listed| listed.state).max()?, units().map(|listed| listed.blocking).sum()))
    }
}
