//! The topic list: how far each topic has come, by what is recorded. No rule runs.

use std::time::SystemTime;

use rayon::prelude::*;

use super::{Session, Workspace, recovery};
use crate::{
    engine::{Topic, Unit},
    review::{Stage, State},
    store::{FileError, journal::Journal},
};

pub struct Listed {
    /// The project, or the package of it, that has the topic.
    pub workspace: Workspace,
    /// With the documents that it links to.
    pub topic: Topic,
    pub units: Vec<ListedUnit>,
    pub modified: Option<SystemTime>,
    pub has_unsaved_work: bool,
}

pub struct ListedUnit {
    pub unit: Unit,
    pub state: State,
    pub open_findings: usize,
    pub problem: Option<FileError>,
}

impl Listed {
    /// With its package's folder before it.
    pub fn name(&self) -> String {
        self.workspace.name_of(&self.topic)
    }

    /// The worst state of a stage's units, and their open findings; `None` if it has none.
    pub fn stage(&self, stage: Stage) -> Option<(State, usize)> {
        let units = || self.units.iter().filter(|listed| listed.unit.stage == stage);
        Some((units().map(|listed| listed.state).max()?, units().map(|listed| listed.open_findings).sum()))
    }
}

impl Workspace {
    /// The topics here and in the packages, newest first.
    pub fn listing_with_packages(&self) -> Vec<Listed> {
        let mut listed: Vec<Listed> = self.listed_projects().iter().flat_map(Self::listing).collect();
        listed.sort_by_key(|it| std::cmp::Reverse(it.modified));
        listed
    }

    /// Newest first.
    pub fn listing(&self) -> Vec<Listed> {
        let stranded = recovery::read_orphans(self.possibly_stranded());
        let list = |topic: Topic| {
            let modified = self.newest(topic.files()).map(|(time, _)| time);
            let session = Session::open(self.clone(), self.complete(topic));
            let units = session.slots.iter().map(|slot| ListedUnit {
                unit: slot.unit.clone(),
                state: slot.state(),
                open_findings: slot.current.iter().flat_map(|it| &it.review.findings).filter(|it| it.is_open()).count(),
                problem: slot.current.as_ref().err().cloned(),
            });
            let has_unsaved_work = Journal::is_any_in(&session.state()) || session.has_stranded_work(&stranded);
            Listed {
                workspace: self.clone(),
                topic: (*session.topic).clone(),
                units: units.collect(),
                modified,
                has_unsaved_work,
            }
        };
        self.topics().into_par_iter().map(list).collect()
    }
}
