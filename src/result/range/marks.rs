//! The traces that one plan has left in the history, whatever other plans have done.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use foldhash::{HashMap, HashSet};

use super::{Survey, earlier};
use crate::{
    engine::{Context, History},
    model::{Blind, Change, Commit, FileAction, Start, Step, Timeline},
    result::paperwork::{has_work, is_paperwork},
    text::FilePath,
};

/// A path that stands for more files than this, as `src/` does, says little about whose commit it is.
const MOST_FILES_A_PATH: usize = 20;
/// If so many changes to a file were all other plans' work, this plan never got to it.
const CHANGES_FOLLOWED: usize = 20;

/// A path that the plan must change.
pub struct Wanted {
    pub files: Vec<FilePath>,
    pub is_created: bool,
    /// The steps that changed it, oldest first.
    pub steps: Vec<usize>,
}

impl Wanted {
    pub fn is_added_by(&self, step: &Step) -> bool {
        self.files.iter().filter_map(|path| step.file(path)).any(|file| file.change() == Change::Added)
    }

    pub fn is_changed_in(&self, range: std::ops::RangeInclusive<usize>) -> bool {
        self.steps.get(self.steps.partition_point(|at| at < range.start())).is_some_and(|at| range.contains(at))
    }
}

/// How strongly a plan claims a step. The fields stand in the order of their weight.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Claim {
    /// It has a subject that the plan gives, or adds a file that the plan creates.
    pub is_firm: bool,
    /// How many of its files the plan names.
    pub named: usize,
    /// It also edits the plan, as by ticking a task.
    pub edits_plan: bool,
}

#[derive(Default)]
pub struct Marks {
    /// The step that added the plan.
    pub origin: usize,
    /// The first step that may be its own.
    pub start: usize,
    pub why_start: Start,
    pub blind: Option<Blind>,
    /// Where the history begins with the plan: that commit, with only the files that the plan creates.
    pub created_at_the_root: Option<Arc<Step>>,
    pub wanted: Vec<Wanted>,
    /// Every file that a task may write.
    pub named: HashSet<FilePath>,
    /// The steps that change wanted paths, with those as indices. The firm ones and the plan's edits are here too.
    pub leads: BTreeMap<usize, Vec<usize>>,
    firm: BTreeSet<usize>,
    plan_edits: BTreeSet<usize>,
}

impl Marks {
    pub fn of(context: &Context, survey: &Survey) -> Arc<Self> {
        context.project.memo().keyed((survey.id(), context.unit.path.clone()), || Self::read(context, survey))
    }

    fn read(context: &Context, survey: &Survey) -> Self {
        let (timeline, plan) = (&survey.timeline, &context.unit.path);
        // A plan that only a merge added starts at its first edit; one that git ignores counts as not committed.
        let first_edit = || timeline.life(plan).last().map(|(at, _)| *at);
        let origin = first_edit().unwrap_or(timeline.steps.len().saturating_sub(1));
        let mut marks = Self { origin, ..Self::default() };
        if !timeline.steps.is_empty() {
            marks.read_paths(context, survey);
            marks.find_start(context, survey);
            marks.find_leads(context, survey);
        }
        marks
    }

    fn read_paths(&mut self, context: &Context, survey: &Survey) {
        let (model, mut known) = (context.model(), HashMap::<&str, usize>::default());
        for file in model.tasks.iter().flat_map(|task| &task.files).filter(|file| file.action != FileAction::Read) {
            let is_created = file.action == FileAction::Create && !file.optional;
            if let Some(&at) = known.get(&*file.path) {
                self.wanted[at].is_created |= is_created;
                continue;
            }
            let mut files = survey.paths.files_matching(&file.path, &*context.project);
            if files.len() > MOST_FILES_A_PATH || is_paperwork(context, &file.path.as_str().into()) {
                continue;
            }
            files.retain(|path| !is_paperwork(context, path));
            self.named.extend(files.iter().cloned());
            if !file.optional {
                let mut steps: Vec<usize> = files.iter().flat_map(|it| survey.timeline.touching(it)).copied().collect();
                steps.sort_unstable();
                steps.dedup();
                known.insert(&file.path, self.wanted.len());
                self.wanted.push(Wanted { files, is_created, steps });
            }
        }
    }

    pub fn created(&self) -> impl Iterator<Item = &Wanted> {
        self.wanted.iter().filter(|wanted| wanted.is_created)
    }

    fn find_start(&mut self, context: &Context, survey: &Survey) {
        let (origin, step) = (self.origin, &survey.timeline.steps[self.origin]);
        (self.start, self.why_start) = match &step.commit {
            None => (origin, Start::Head),
            Some(commit) if step.parents.is_empty() => return self.start_at_the_root(context, step, commit),
            Some(_) if self.is_work_in_origin(context, survey) => (origin, Start::WithPlan),
            Some(_) => (origin + 1, Start::AfterPlan),
        };
        match earlier::look(context, survey, self) {
            earlier::Finding::Nothing => {}
            earlier::Finding::From(start) => (self.start, self.why_start) = (start, Start::BeforePlan),
            earlier::Finding::Untraceable => self.blind = Some(Blind::PlanCameLate),
        }
    }

    /// The first commit adds every file, so it shows what the plan created but not what it modified.
    fn start_at_the_root(&mut self, context: &Context, root: &Step, commit: &Commit) {
        self.start = self.origin + 1;
        let made: Vec<&Wanted> = self.created().filter(|wanted| wanted.is_added_by(root)).collect();
        let mut files: Vec<_> = made.iter().flat_map(|it| &it.files).filter_map(|it| root.file(it)).cloned().collect();
        let holds_work = !made.is_empty() && made.len() * 2 >= self.created().count()
            || earlier::came_ticked(context, root) && has_work(context, root);
        let is_cut_off = context.project.history().is_ok_and(|history| history.is_cut_off(commit));
        if is_cut_off || holds_work {
            self.blind = Some(if is_cut_off { Blind::Shallow } else { Blind::FirstCommit });
            files.sort_by(|a, b| a.path.cmp(&b.path));
            files.dedup();
            if !files.is_empty() {
                self.why_start = Start::WithPlan;
                self.created_at_the_root =
                    Some(Arc::new(Step { files, commit: root.commit.clone(), time: root.time, parents: Vec::new() }));
            }
        }
    }

    fn is_work_in_origin(&self, context: &Context, survey: &Survey) -> bool {
        let (origin, step) = (self.origin, &survey.timeline.steps[self.origin]);
        let changed = self.wanted.iter().filter(|wanted| wanted.is_changed_in(origin..=origin)).count();
        has_work(context, step)
            && (changed * 2 >= self.wanted.len()
                || self.created().any(|wanted| wanted.is_added_by(step))
                || planned_commits(context, survey).iter().any(|steps| steps.contains(&origin))
                || earlier::came_ticked(context, step))
    }

    fn find_leads(&mut self, context: &Context, survey: &Survey) {
        let (timeline, start) = (&survey.timeline, self.start);
        for (index, wanted) in self.wanted.iter().enumerate() {
            let later = || wanted.steps.iter().copied().filter(|&at| at >= start).take(CHANGES_FOLLOWED);
            later().for_each(|at| self.leads.entry(at).or_default().push(index));
            self.firm.extend(later().next().filter(|&at| wanted.is_created && wanted.is_added_by(&timeline.steps[at])));
        }
        let made = planned_commits(context, survey);
        self.firm.extend(made.iter().filter_map(|steps| steps.iter().find(|&&at| at >= start)));
        self.firm.extend((self.why_start == Start::WithPlan && start == self.origin).then_some(start));
        // A step that edits many plans at once reformats or moves them.
        let is_about_few = |at: usize| {
            survey.plans.iter().filter(|plan| timeline.steps[at].file(&plan.unit.path).is_some()).nth(2).is_none()
        };
        let edits = timeline.life(&context.unit.path).into_iter().filter(|(_, file)| file.change() == Change::Modified);
        self.plan_edits = edits.map(|(at, _)| at).filter(|&at| is_about_few(at)).collect();
        for &at in self.firm.iter().chain(&self.plan_edits) {
            self.leads.entry(at).or_default();
        }
    }

    pub fn claim(&self, at: usize, step: &Step) -> Claim {
        if at < self.start {
            return Claim::default();
        }
        let named = step.files.iter().filter(|file| self.named.contains(&file.path)).count();
        Claim { is_firm: self.firm.contains(&at), named, edits_plan: self.plan_edits.contains(&at) }
    }

    /// The commit before the work.
    pub fn base(&self, history: &dyn History, timeline: &Timeline) -> Option<Commit> {
        match self.start > self.origin {
            true => timeline.steps[self.origin].commit.clone(),
            false => history.resolve(timeline.steps.get(self.start)?.parents.first()?).ok(),
        }
    }
}

/// For each commit that the plan says to make, the steps that have its subject.
pub fn planned_commits<'a>(context: &Context, survey: &'a Survey) -> Vec<&'a [usize]> {
    context.model().tasks.iter().flat_map(|task| &*task.commits).map(|subject| survey.with_subject(subject)).collect()
}
