//! The newest commits of a repository with the files that each changed: read once, and asked about every plan.

use std::sync::Arc;

use foldhash::HashMap;

use super::{Change, ChangedFile, Step};
use crate::text::FilePath;

/// A line of work that the main branch has not taken in.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Branch {
    pub name: String,
    /// The newest commits that it shares with a main branch.
    pub forks: Vec<String>,
}

/// Steps are known by their positions. The oldest is first, and a merged branch stands right before its merge.
#[derive(Debug, Default)]
pub struct Timeline {
    pub steps: Vec<Arc<Step>>,
    /// `None` on the main branch.
    pub branch: Option<String>,
    /// For each step, the merge that brought it in, or the step itself.
    landings: Vec<usize>,
    is_on_trunk: Vec<bool>,
    positions: HashMap<String, usize>,
    by_path: HashMap<FilePath, Vec<usize>>,
}

impl Timeline {
    /// The first of `commits` is the tip. `uncommitted` becomes the last step.
    pub fn new(commits: &[Arc<Step>], uncommitted: Option<Vec<ChangedFile>>, branch: Option<Branch>) -> Self {
        let mut timeline = Self::default();
        let mut unplaced: HashMap<&str, &Arc<Step>> =
            commits.iter().filter_map(|step| Some((&*step.commit.as_ref()?.id, step))).collect();
        let first_parent = |step: &&Arc<Step>| unplaced.get(&**step.parents.first()?).copied();
        let main_line: Vec<&Arc<Step>> = std::iter::successors(commits.first(), first_parent).collect();
        for landing in main_line.into_iter().rev() {
            timeline.place(landing, &mut unplaced);
        }
        if let Some(files) = uncommitted {
            let tip = commits.first();
            let parents = tip.and_then(|tip| tip.commit.as_ref()).map(|commit| commit.id.clone()).into_iter().collect();
            timeline.push(Arc::new(Step { commit: None, parents, time: tip.map_or(0, |tip| tip.time), files }));
            timeline.landings.push(timeline.steps.len() - 1);
        }
        timeline.is_on_trunk = match &branch {
            Some(branch) => timeline.reached_from(branch.forks.iter().map(String::as_str)),
            None => vec![true; timeline.steps.len()],
        };
        Self { branch: branch.map(|branch| branch.name), ..timeline }
    }

    /// Adds a commit of the main line, after those that it merged.
    fn place<'a>(&mut self, landing: &'a Arc<Step>, unplaced: &mut HashMap<&str, &'a Arc<Step>>) {
        let mut stack = vec![(landing, false)];
        while let Some((step, parents_are_placed)) = stack.pop() {
            if parents_are_placed {
                self.push(step.clone());
            } else if step.commit.as_ref().is_some_and(|commit| unplaced.remove(&*commit.id).is_some()) {
                stack.push((step, true));
                stack.extend(step.parents.iter().rev().filter_map(|id| Some((*unplaced.get(&**id)?, false))));
            }
        }
        self.landings.resize(self.steps.len(), self.steps.len() - 1);
    }

    fn push(&mut self, step: Arc<Step>) {
        let at = self.steps.len();
        self.positions.extend(step.commit.iter().map(|commit| (commit.id.clone(), at)));
        for file in &step.files {
            self.by_path.entry(file.path.clone()).or_default().push(at);
        }
        self.steps.push(step);
    }

    pub fn position(&self, commit: &str) -> Option<usize> {
        self.positions.get(commit).copied()
    }

    pub fn landing(&self, at: usize) -> usize {
        self.landings[at]
    }

    /// The steps of the merged branch that a step is on, and its merge.
    pub fn landed_with(&self, at: usize) -> std::ops::RangeInclusive<usize> {
        self.landings.partition_point(|&landing| landing < self.landings[at])..=self.landings[at]
    }

    /// Whether a step was made on a branch that a merge brought in.
    pub fn is_merged_in(&self, at: usize) -> bool {
        self.landings[at] != at
    }

    pub fn is_on_trunk(&self, at: usize) -> bool {
        self.is_on_trunk[at]
    }

    /// For each step, whether it is one of these commits or comes before one.
    pub fn reached_from<'a>(&self, commits: impl IntoIterator<Item = &'a str>) -> Vec<bool> {
        let mut reached = vec![false; self.steps.len()];
        let mut waiting: Vec<usize> = commits.into_iter().filter_map(|id| self.position(id)).collect();
        while let Some(at) = waiting.pop() {
            if !std::mem::replace(&mut reached[at], true) {
                waiting.extend(self.steps[at].parents.iter().filter_map(|id| self.position(id)));
            }
        }
        reached
    }

    /// Every path that a step changed, in no order.
    pub fn paths(&self) -> impl Iterator<Item = &FilePath> {
        self.by_path.keys()
    }

    /// The steps that changed a path, oldest first.
    pub fn touching(&self, path: &str) -> &[usize] {
        self.by_path.get(path).map_or(&[], Vec::as_slice)
    }

    /// Each change to a document, newest first, back through its renames to the step that added it.
    pub fn life(&self, path: &FilePath) -> Vec<(usize, &ChangedFile)> {
        let (mut life, mut name, mut before) = (Vec::new(), Some(path), self.steps.len());
        while let Some(path) = name.take() {
            let earlier = self.touching(path).iter().rev().filter(move |&&at| at < before);
            for (at, file) in earlier.filter_map(|&at| Some((at, self.steps[at].file(path)?))) {
                life.push((at, file));
                if file.change() == Change::Added {
                    (name, before) = (earlier_name(file, &self.steps[at]), at);
                    break;
                }
            }
        }
        life
    }

    /// The step that added a document, under this name or an earlier one.
    pub fn origin(&self, path: &FilePath) -> Option<usize> {
        let life = self.life(path);
        let is_added = |(at, file): &&(usize, &ChangedFile)| {
            file.change() == Change::Added && earlier_name(file, &self.steps[*at]).is_none()
        };
        life.last().filter(is_added).map(|(at, _)| *at)
    }
}

/// The file that a step moved to make this one, as far as contents and names tell.
fn earlier_name<'a>(added: &ChangedFile, step: &'a Step) -> Option<&'a FilePath> {
    let gone = || step.files.iter().filter(|file| file.change() == Change::Deleted);
    let folder = added.path.folder();
    // An archive puts a date before the folder's name, or takes the file into a subfolder.
    let is_same_home = |old: FilePath| {
        old.name() == folder.name() || folder.name().ends_with(&format!("-{}", old.name())) || folder.folder() == old
    };
    let is_dated = added.path.name().bytes().take_while(u8::is_ascii_digit).count() >= 4;
    let is_namesake =
        |old: &&ChangedFile| old.path.name() == added.path.name() && (is_dated || is_same_home(old.path.folder()));
    gone().find(|old| old.old == added.new).or_else(|| gone().find(is_namesake)).map(|old| &old.path)
}
