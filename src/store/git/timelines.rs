//! Reads the history back from its tip: each commit once for all topics, and no further than some topic needs.

use std::{
    collections::BTreeSet,
    sync::{Arc, PoisonError},
};

use foldhash::HashSet;

use super::{Answer, Repository};
use crate::{
    engine::History,
    model::{Branch, Commit, Step, Timeline},
    text::{FilePath, limits},
};

const FIRST_READ: usize = 512;
const TRUNKS: [&str; 4] = ["main", "master", "trunk", "develop"];

#[derive(Clone, Copy)]
enum Ending {
    Tip,
    WorkTree,
}

#[derive(Default)]
pub struct Reading {
    /// The tip is first.
    commits: Vec<Arc<Step>>,
    /// The parents that are not read yet. `None` before the first read.
    frontier: Option<BTreeSet<String>>,
    /// Made from the commits, one for each [`Ending`].
    timelines: [Option<Arc<Timeline>>; 2],
}

impl Repository {
    pub(super) fn timeline_of_plan(
        &self,
        plan: &FilePath,
        since: Option<&Commit>,
        until: Option<&Commit>,
    ) -> Answer<Arc<Timeline>> {
        let tip = until.or(self.head());
        let fork = since.zip(tip).and_then(|(since, tip)| self.merge_base(&since.id, &tip.id));
        let is_enough = |timeline: &Timeline| {
            let has_plan = match timeline.origin(plan) {
                Some(origin) => origin >= 2 * limits::COMMITS_BEFORE_A_PLAN,
                None => timeline.touching(plan).is_empty() && tip.is_none_or(|tip| !self.has(tip, plan)),
            };
            has_plan && fork.as_ref().is_none_or(|fork| timeline.position(fork).is_some())
        };
        self.read_until(tip, if until.is_some() { Ending::Tip } else { Ending::WorkTree }, &is_enough)
    }

    /// HEAD's commits, without the cost of looking at the work tree. `None` if HEAD does not have the file.
    pub(super) fn committed_back_to(
        &self,
        path: &FilePath,
        is_enough: impl Fn(&Timeline) -> bool,
    ) -> Option<Arc<Timeline>> {
        let head = self.head().filter(|head| self.has(head, path))?;
        self.read_until(Some(head), Ending::Tip, &is_enough).ok()
    }

    fn read_until(
        &self,
        tip: Option<&Commit>,
        ending: Ending,
        is_enough: &dyn Fn(&Timeline) -> bool,
    ) -> Answer<Arc<Timeline>> {
        let reading = self.readings.get(tip.map(|tip| tip.id.clone()), Arc::default);
        let mut reading = reading.lock().unwrap_or_else(PoisonError::into_inner);
        if reading.frontier.is_none() {
            self.read_more(&mut reading, tip.map(|tip| tip.id.clone()).into_iter().collect())?;
        }
        loop {
            let timeline = match reading.timelines[ending as usize].clone() {
                Some(timeline) => timeline,
                None => Arc::new(self.arrange(&reading.commits, tip, ending)?),
            };
            reading.timelines[ending as usize] = Some(timeline.clone());
            match reading.frontier.clone().filter(|frontier| !frontier.is_empty() && !is_enough(&timeline)) {
                Some(frontier) => self.read_more(&mut reading, frontier)?,
                None => return Ok(timeline),
            }
        }
    }

    /// Each read is three times all before it, so arranging the commits anew costs little in all.
    fn read_more(&self, reading: &mut Reading, mut frontier: BTreeSet<String>) -> Answer<()> {
        let (backend, tips) = (self.backend()?, frontier.iter().map(String::as_str).collect::<Vec<_>>());
        let count = FIRST_READ.max(3 * reading.commits.len());
        let steps = if tips.is_empty() { Vec::new() } else { backend.steps(&tips, count)? };
        let id = |step: &Step| step.commit.as_ref().map(|commit| commit.id.clone()).unwrap_or_default();
        let mut known: HashSet<String> = reading.commits.iter().map(|step| id(step)).collect();
        let first_new = reading.commits.len();
        for step in steps.into_iter().filter(|step| known.insert(id(step))) {
            reading.commits.push(Arc::new(Step { files: self.with_submodules_opened(step.files), ..step }));
        }
        frontier.retain(|id| !known.contains(id) && reading.commits.len() > first_new);
        let parents = reading.commits[first_new..].iter().flat_map(|step| &step.parents);
        frontier.extend(parents.filter(|id| !known.contains(*id)).cloned());
        (reading.frontier, reading.timelines) = (Some(frontier), Default::default());
        Ok(())
    }

    fn arrange(&self, commits: &[Arc<Step>], tip: Option<&Commit>, ending: Ending) -> Answer<Timeline> {
        let uncommitted = match ending {
            Ending::Tip => None,
            Ending::WorkTree => Some(self.uncommitted()?.files.clone()),
        };
        Ok(Timeline::new(commits, uncommitted, tip.and_then(|tip| self.branch_at(tip))))
    }

    /// `None` on a main branch, and where there is none to tell another from.
    fn branch_at(&self, tip: &Commit) -> Option<Branch> {
        let name = self.backend().ok()?.branch_name().filter(|_| Some(tip) == self.head());
        if name.as_deref().is_some_and(|name| TRUNKS.contains(&name)) {
            return None;
        }
        let is_trunk = |name: &str| {
            let own = name.strip_prefix("refs/heads/").or_else(|| name.strip_prefix("refs/remotes/origin/"));
            own.is_some_and(|own| own == "HEAD" || TRUNKS.contains(&own))
        };
        let trunks: BTreeSet<&String> =
            self.all_branches().iter().filter(|it| is_trunk(&it.0)).map(|it| &it.1).collect();
        let forks: Vec<String> = trunks.into_iter().filter_map(|trunk| self.merge_base(&tip.id, trunk)).collect();
        let name = name.or_else(|| (!forks.contains(&tip.id)).then(|| "HEAD".to_owned()))?;
        (!forks.is_empty()).then_some(Branch { name, forks })
    }
}
