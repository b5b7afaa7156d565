//! Goes through the history from where a plan's work may start, and takes the steps that are its own.
//!
//! A step that shows progress on the plan opens its turn. During its turn a plan also gets the steps that nobody
//! claims, which is how unplanned work comes to light. Another plan, a merge or a long silence ends the turn.

use foldhash::{HashMap, HashSet};

use super::{Marks, Rivals, Survey, marks::Claim, rivals::Rival};
use crate::{
    engine::Context,
    model::{End, Timeline},
    result::paperwork::work_in,
    text::FilePath,
};

/// After so many commits without progress, the history has moved on.
const IDLE_ON_TRUNK: usize = 30;
const IDLE_ON_A_BRANCH: usize = 200;
/// So has it after such a pause, once every path of the plan has changed.
const PAUSE_SECONDS: i64 = 3 * 24 * 3_600;
/// How far from the plan's last step a commit can still be taken for no better reason than its files.
const FARTHEST: usize = 200;

pub struct Found {
    /// Oldest first.
    pub steps: Vec<usize>,
    pub end: End,
    /// Whether any of them shows progress on the plan.
    pub has_begun: bool,
    pub of_others: HashSet<FilePath>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Turn {
    Ours,
    /// Another plan was added and its work has not begun, so a last fix may still come.
    Ending,
    Over,
}

struct Walk<'a> {
    context: &'a Context,
    timeline: &'a Timeline,
    marks: &'a Marks,
    rivals: &'a Rivals<'a>,
    turn: Turn,
    /// The steps since the last progress, which are the plan's unless it turns out that the history moved on.
    idle: Vec<usize>,
    /// The wanted paths that no step of its own has changed yet.
    waiting: HashSet<usize>,
    /// For each merge, whether its branch is the plan's.
    branches: HashMap<usize, bool>,
    found: Found,
}

pub fn walk(context: &Context, survey: &Survey) -> Found {
    let marks = Marks::of(context, survey);
    let has_begun = marks.created_at_the_root.is_some();
    let mut walk = Walk {
        context,
        timeline: &survey.timeline,
        marks: &marks,
        rivals: &Rivals::new(context, survey, marks.origin),
        turn: Turn::Ours,
        idle: Vec::new(),
        waiting: (0..marks.wanted.len()).collect(),
        branches: HashMap::default(),
        found: Found { steps: Vec::new(), end: End::Open, has_begun, of_others: HashSet::default() },
    };
    let mut next = Some(marks.start);
    while let Some(at) = next.filter(|&at| at < survey.timeline.steps.len()) {
        walk.visit(at);
        next = if walk.turn == Turn::Over { marks.leads.range(at + 1..).next().map(|it| *it.0) } else { Some(at + 1) };
    }
    walk.found.steps.append(&mut walk.idle);
    walk.found
}

impl Walk<'_> {
    fn visit(&mut self, at: usize) {
        let step = &self.timeline.steps[at];
        let (claim, files) = (self.marks.claim(at, step), work_in(self.context, step).count());
        if step.parents.len() > 1 {
            return self.visit_merge(at);
        }
        if let Some(name) = self.rivals.added_by(at).filter(|_| self.turn == Turn::Ours) {
            self.end_turn(Turn::Ending, End::NextPlan(name.to_owned()));
        }
        let is_progress = claim.is_firm || files > 0 && self.is_progress(at, claim, files);
        if !is_progress && (files == 0 || self.turn == Turn::Over) || !claim.is_firm && !self.is_on_our_line(at) {
            return;
        }
        let rivals = self.rivals.claiming(at);
        // What is not committed yet may be the work of several plans at once.
        let enough = if step.commit.is_some() { self.marks.wanted.len() / 2 } else { 0 };
        let is_shared = |is_of_the_batch: bool| is_of_the_batch && self.awaited(at) > enough;
        // A plan that came later cannot take a step that this one was waiting for, merely by naming the same files.
        let may_take = |rival: &&Rival| rival.was_written || rival.claim.is_firm || self.awaited(at) == 0;
        if let Some(rival) =
            rivals.iter().find(may_take).filter(|rival| rival.beats(claim) && !is_shared(rival.is_of_the_batch))
        {
            return self.end_turn(Turn::Over, End::NextPlan(rival.name.to_owned()));
        }
        for rival in &rivals {
            let named = step.files.iter().map(|file| &file.path).filter(|path| rival.marks.named.contains(*path));
            self.found.of_others.extend(named.cloned());
        }
        match self.turn {
            _ if is_progress => self.take_progress(at),
            Turn::Ours => self.take_idle(at),
            Turn::Ending if claim.named * 2 > files => self.found.steps.push(at),
            Turn::Ending | Turn::Over => self.turn = Turn::Over,
        }
    }

    fn visit_merge(&mut self, at: usize) {
        let merges_our_work = self.found.steps.last().is_some_and(|&last| self.timeline.landing(last) == at);
        if merges_our_work && self.timeline.is_on_trunk(at) {
            self.end_turn(Turn::Over, End::Merged);
        }
    }

    /// How many of the paths that the plan still waits for a step changes.
    fn awaited(&self, at: usize) -> usize {
        self.marks.leads.get(&at).into_iter().flatten().filter(|wanted| self.waiting.contains(wanted)).count()
    }

    fn is_progress(&self, at: usize, claim: Claim, files: usize) -> bool {
        let distance = at.saturating_sub(self.found.steps.last().copied().unwrap_or(self.marks.origin));
        let is_mostly_ours = claim.named * 2 >= files;
        match self.awaited(at) {
            0 => {
                claim.edits_plan
                    && distance <= FARTHEST
                    && (claim.named > 0 || self.marks.named.is_empty() || self.turn == Turn::Ours)
            }
            _ if self.turn == Turn::Ours || distance <= IDLE_ON_TRUNK => true,
            awaited => distance <= FARTHEST && (is_mostly_ours || awaited > 1),
        }
    }

    /// False on a merged branch that was about something else, and for the main branch as merged into another.
    fn is_on_our_line(&mut self, at: usize) -> bool {
        let (context, timeline, marks) = (self.context, self.timeline, self.marks);
        if !timeline.is_merged_in(at) {
            return true;
        }
        if timeline.is_on_trunk(at) && !timeline.is_on_trunk(timeline.landing(at)) {
            return false;
        }
        *self.branches.entry(timeline.landing(at)).or_insert_with(|| {
            let branch = timeline.landed_with(at);
            let claims: Vec<Claim> = branch.clone().map(|at| marks.claim(at, &timeline.steps[at])).collect();
            let files: usize = branch.clone().map(|at| work_in(context, &timeline.steps[at]).count()).sum();
            let changed = marks.wanted.iter().filter(|wanted| wanted.is_changed_in(branch.clone())).count();
            branch.contains(&marks.origin)
                || changed * 2 >= marks.wanted.len()
                || claims.iter().any(|claim| claim.is_firm || claim.edits_plan)
                || claims.iter().map(|claim| claim.named).sum::<usize>() * 3 >= files
        })
    }

    fn take_progress(&mut self, at: usize) {
        if self.timeline.is_merged_in(at) {
            // What the main line did meanwhile was other work.
            self.idle.retain(|&idle| self.timeline.landing(idle) == self.timeline.landing(at));
        }
        self.found.steps.append(&mut self.idle);
        self.found.steps.push(at);
        for wanted in self.marks.leads.get(&at).into_iter().flatten() {
            self.waiting.remove(wanted);
        }
        self.found.has_begun = true;
        (self.turn, self.found.end) = match self.rivals.added_by(at) {
            Some(name) => (Turn::Ending, End::NextPlan(name.to_owned())),
            None => (Turn::Ours, End::Open),
        };
    }

    fn take_idle(&mut self, at: usize) {
        let timeline = self.timeline;
        let is_on_a_branch = timeline.is_merged_in(at) || !timeline.is_on_trunk(at);
        let last = self.idle.last().or(self.found.steps.last());
        let is_after_a_pause =
            last.is_some_and(|&it| timeline.steps[at].time - timeline.steps[it].time > PAUSE_SECONDS);
        if is_after_a_pause && self.waiting.is_empty() && !is_on_a_branch {
            self.end_turn(Turn::Over, End::MovedOn);
        } else if self.idle.len() >= if is_on_a_branch { IDLE_ON_A_BRANCH } else { IDLE_ON_TRUNK } {
            // Only the fixes that came right after the work are still the plan's.
            let fixes = self.idle.iter().take_while(|&&it| self.marks.claim(it, &timeline.steps[it]).named > 0).count();
            self.idle.truncate(if self.found.has_begun { fixes } else { 0 });
            self.end_turn(Turn::Over, End::MovedOn);
        } else {
            self.idle.push(at);
        }
    }

    fn end_turn(&mut self, turn: Turn, end: End) {
        self.found.steps.append(&mut self.idle);
        if self.turn == Turn::Ours || end == End::Merged {
            self.found.end = end;
        }
        self.turn = turn;
    }
}
