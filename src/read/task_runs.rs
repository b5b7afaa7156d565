//! The tasks of a plan that does not call them so: a run of sibling headings that count.

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::{counting::Counter, labels, spec};
use crate::text::{Document, Heading, Words};

static STEP_WORDS: Words = Words::named("step-labels");
static GROUP_WORDS: Words = Words::named("phase-words");
static NOT_WORK: Words = Words::named("counted-asides");
static TASK_LISTS: Words = Words::named("task-list-headings");
static CLOSINGS: Words = Words::named("plan-asides");

/// A heading, by its index, with what it counts.
pub type Counted<'a> = (usize, Counter<'a>);

/// Whether a heading says that the work is listed below it.
pub fn announces_tasks(heading: &Heading) -> bool {
    spec::is_listed(&spec::folded_heading(&heading.title), &TASK_LISTS)
}

/// Whether a section gives reasons, risks or checks, and so lists no work.
pub fn is_aside(heading: &Heading) -> bool {
    let title = spec::folded_heading(&heading.title);
    !spec::is_listed(&title, &TASK_LISTS) && (spec::is_aside(&title) || spec::is_listed(&title, &CLOSINGS))
}

/// Whether a heading, or one above it, is an aside. The document's title is none.
pub fn stands_aside(plan: &Document, heading: Option<usize>) -> bool {
    let above = std::iter::successors(heading, |&at| plan.headings()[at].parent);
    above.filter(|&at| at > 0 || plan.headings()[at].level > 1).any(|at| is_aside(&plan.headings()[at]))
}

struct Runs<'a> {
    plan: &'a Document,
    /// By the heading that they stand under.
    below: BTreeMap<Option<usize>, Vec<Counted<'a>>>,
}

pub fn find(plan: &Document) -> Vec<Counted<'_>> {
    let runs = Runs::new(plan);
    let mut candidates: Vec<(bool, Option<usize>, &[Counted])> = Vec::new();
    let mut members = HashSet::default();
    for (&parent, run) in &runs.below {
        let mut above = std::iter::successors(parent, |&at| plan.headings()[at].parent);
        if above.any(|at| members.contains(&at)) || runs.are_chapters(run) || stands_aside(plan, parent) {
            continue;
        }
        let is_announced = parent.is_some_and(|at| at > 0 && announces_tasks(&plan.headings()[at]));
        let is_named = [&STEP_WORDS, &GROUP_WORDS].iter().any(|words| labels::is_any(run[0].1.word, *words));
        if run.len() > 1 || is_announced || is_named || runs.continues(candidates.last().map(|it| it.2), run) {
            members.extend(run.iter().map(|(at, _)| *at));
            candidates.push((is_announced || is_named, parent, run));
        }
    }
    let size = |run: &[Counted]| run.iter().map(|(at, _)| plan.headings()[*at].lines.count()).sum::<usize>();
    let Some(&(is_sure, _, best)) = candidates.iter().max_by_key(|(is_sure, _, run)| (*is_sure, size(run))) else {
        return Vec::new();
    };
    // Parts such as "Backend" and "Frontend" may each have a run of their own.
    let level = |run: &[Counted]| plan.headings()[run[0].0].level;
    let alike = candidates.iter().filter(|(own, _, run)| {
        let is_joined = runs.continues(Some(best), run) || runs.continues(Some(run), best);
        level(run) == level(best) && run[0].1.word == best[0].1.word && (*own == is_sure || is_joined)
    });
    let parts: Vec<Vec<Counted>> = alike.map(|(_, _, run)| runs.leaves(run)).collect();
    told_apart((1..).map(|number: usize| number.to_string()).zip(parts).collect())
}

/// Where the numbers start again in each part, the part's own number goes before them.
fn told_apart(parts: Vec<(String, Vec<Counted>)>) -> Vec<Counted> {
    let mut seen = HashSet::default();
    let is_unique = parts.iter().flat_map(|(_, tasks)| tasks).all(|(_, counter)| seen.insert(counter.number.clone()));
    let mut found = Vec::new();
    for (part, tasks) in parts {
        for (at, mut counter) in tasks {
            if !is_unique && !counter.number.starts_with(&format!("{part}.")) {
                counter.number = format!("{part}.{}", counter.number);
            }
            found.push((at, counter));
        }
    }
    found
}

impl<'a> Runs<'a> {
    fn new(plan: &'a Document) -> Self {
        let mut by_word: BTreeMap<(Option<usize>, String), Vec<Counted>> = BTreeMap::new();
        for (at, heading) in plan.headings().iter().enumerate() {
            let is_title = at == 0 && heading.lines.last == plan.line_count() && plan.headings().len() > 1;
            let counter = Counter::at_start(&heading.title).filter(|it| !labels::has_any(it.word, &NOT_WORK));
            if let Some(counter) = counter.filter(|_| !is_title) {
                by_word.entry((heading.parent, counter.word.to_lowercase())).or_default().push((at, counter));
            }
        }
        let mut below: BTreeMap<_, Vec<Counted>> = BTreeMap::new();
        for ((parent, _), run) in by_word {
            let rises = run.len() == 1 || run.windows(2).any(|pair| pair[1].1.follows(&pair[0].1));
            if rises && run[0].1.is_low() && below.get(&parent).is_none_or(|other| other.len() < run.len()) {
                below.insert(parent, run);
            }
        }
        Self { plan, below }
    }

    /// "1. Background, 2. Steps, 3. Risks" number a document, and not the work.
    fn are_chapters(&self, run: &[Counted]) -> bool {
        let headings = || run.iter().map(|(at, _)| &self.plan.headings()[*at]);
        let opens_with_reasons = headings().take(2).any(|it| spec::is_aside(&spec::folded_heading(&it.title)));
        let is_outermost = self.plan.headings()[run[0].0].parent.is_none_or(|parent| parent == 0);
        run[0].1.word.is_empty() && is_outermost && (opens_with_reasons || headings().any(announces_tasks))
    }

    fn continues(&self, earlier: Option<&[Counted]>, run: &[Counted]) -> bool {
        earlier.and_then(<[Counted]>::last).is_some_and(|(at, last)| *at < run[0].0 && run[0].1.follows(last))
    }

    /// A member with a run below it is a group of tasks, unless that run is only its steps.
    fn leaves(&self, run: &[Counted<'a>]) -> Vec<Counted<'a>> {
        let (mut parts, mut own) = (Vec::new(), HashSet::default());
        for (at, counter) in run {
            let is_group = labels::is_any(counter.word, &GROUP_WORDS);
            let inner = self.below.get(&Some(*at)).filter(|inner| {
                let is_subdivided = inner[0].1.number.starts_with(&format!("{}.", counter.number));
                let is_step = labels::is_any(inner[0].1.word, &STEP_WORDS) || labels::is_any(counter.word, &STEP_WORDS);
                is_group && (inner.len() > 1 || is_subdivided || is_step) || is_subdivided && !is_step
            });
            own.extend(inner.is_none().then_some(*at));
            let tasks = inner.map_or_else(|| vec![(*at, counter.clone())], |inner| self.leaves(inner));
            parts.push((counter.number.clone(), tasks));
        }
        let mut found = told_apart(parts);
        for (at, counter) in found.iter_mut().filter(|(at, _)| own.contains(at)) {
            *counter = run[run.partition_point(|(other, _)| other < at)].1.clone();
        }
        found
    }
}
