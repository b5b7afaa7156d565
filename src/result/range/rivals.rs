//! The other plans whose work a commit may be.

use std::{cell::OnceCell, sync::Arc};

use super::{Marks, Survey, marks::Claim, survey::Plan};
use crate::{
    engine::Context,
    result::paperwork::has_work,
    text::limits::{self, COMMITS_BEFORE_A_PLAN},
};

/// How many of the plans that were added before a commit, and after it, are asked about it.
const ASKED_BEFORE: usize = 24;
const ASKED_AFTER: usize = 2;

pub struct Rival<'a> {
    pub name: &'a str,
    pub marks: &'a Marks,
    pub claim: Claim,
    /// It was added together with the plan at hand, with no work between the two.
    pub is_of_the_batch: bool,
    /// It had been added when the step was made.
    pub was_written: bool,
}

impl Rival<'_> {
    /// Of two plans with the same claim the later has the commit, unless they were written together.
    pub fn beats(&self, own: Claim) -> bool {
        !own.is_firm && (self.claim > own || self.claim == own && !self.is_of_the_batch)
    }
}

pub struct Rivals<'a> {
    context: &'a Context,
    survey: &'a Survey,
    origin: usize,
    /// The steps around the origin that have no work between them and it.
    batch: std::ops::RangeInclusive<usize>,
    /// One for each of the survey's plans.
    marks: Vec<OnceCell<Option<Arc<Marks>>>>,
}

impl<'a> Rivals<'a> {
    pub fn new(context: &'a Context, survey: &'a Survey, origin: usize) -> Self {
        let steps = &survey.timeline.steps;
        let is_idle = |at: &usize| !has_work(context, &steps[*at]);
        let first = (0..origin).rev().take_while(is_idle).last().unwrap_or(origin);
        let last = (origin + 1..steps.len()).take_while(is_idle).last().unwrap_or(origin);
        Self { context, survey, origin, batch: first..=last, marks: vec![OnceCell::new(); survey.plans.len()] }
    }

    fn is_other(&self, plan: &Plan) -> bool {
        plan.unit.path != self.context.unit.path
    }

    /// The name of a later plan that this step added.
    pub fn added_by(&self, at: usize) -> Option<&'a str> {
        let plans = &self.survey.plans;
        let mut added = plans[plans.partition_point(|plan| plan.origin < at)..].iter().take_while(|it| it.origin == at);
        added.find(|plan| at > self.origin && self.is_other(plan)).map(|plan| plan.topic.name.as_str())
    }

    fn marks_of(&self, index: usize) -> Option<&Marks> {
        let read = || {
            let (Plan { topic, unit, .. }, project) = (&self.survey.plans[index], &self.context.project);
            let topic = Arc::new(topic.format.complete(&**project, (**topic).clone()));
            let context = Context::new(project.clone(), topic, unit.clone(), Arc::default()).ok()?;
            let is_readable = !context.documents.iter().any(|it| limits::has_far_too_many_tasks(it.text()));
            is_readable.then(|| Marks::of(&context, self.survey))
        };
        self.marks[index].get_or_init(read).as_deref()
    }

    /// Those with some claim to a step, the strongest first.
    pub fn claiming(&self, at: usize) -> Vec<Rival<'_>> {
        let plans = &self.survey.plans;
        let next = plans.partition_point(|plan| plan.origin <= at);
        let asked = next.saturating_sub(ASKED_BEFORE)..plans.len().min(next + ASKED_AFTER);
        let rival = |index: usize| {
            let plan = Some(&plans[index])
                .filter(|it| self.is_other(it) && it.origin + COMMITS_BEFORE_A_PLAN >= self.origin)?;
            let marks = self.marks_of(index)?;
            let claim = marks.claim(at, &self.survey.timeline.steps[at]);
            let is_of_the_batch = self.batch.contains(&plan.origin);
            // An earlier plan has had its turn, and merely naming a file does not give it another.
            let counts = claim.is_firm || claim != Claim::default() && (is_of_the_batch || plan.origin > self.origin);
            counts.then_some(Rival {
                name: &plan.topic.name,
                marks,
                claim,
                is_of_the_batch,
                was_written: plan.origin <= at,
            })
        };
        let mut rivals: Vec<Rival> = asked.filter_map(rival).collect();
        rivals.sort_by_key(|rival| std::cmp::Reverse(rival.claim));
        rivals
    }
}
