//! Which commits are a plan's own.

mod earlier;
mod elsewhere;
mod marks;
mod rivals;
mod survey;
mod walk;

use std::{collections::BTreeMap, sync::Arc};

use foldhash::HashSet;

use self::walk::{Found, walk};
pub use self::{marks::Marks, rivals::Rivals, survey::Survey};
use super::paperwork::{has_work, is_paperwork};
use crate::{
    engine::{Context, History, HistoryError},
    model::{Blind, ChangedFile, Changes, Commit, End, Start, Step, Timeline, Version},
    text::FilePath,
};

pub struct OwnWork {
    pub changes: Changes,
    /// The history that it was found in.
    pub timeline: Arc<Timeline>,
    /// The files that other plans name in the commits that they share with this one.
    pub of_others: HashSet<FilePath>,
}

pub fn own_work(context: &Context) -> Result<Arc<OwnWork>, HistoryError> {
    let key = (context.unit.path.clone(), context.range());
    (*context.project.memo().keyed(key, || find(context).map(Arc::new))).clone()
}

fn find(context: &Context) -> Result<OwnWork, HistoryError> {
    let (history, range) = (context.project.history()?, context.range());
    let resolve = |revision: &Option<String>| revision.as_deref().map(|it| history.resolve(it)).transpose();
    match (resolve(&range.since)?, resolve(&range.until)?) {
        (None, None) => by_itself(context, history),
        (since, until) => as_chosen(context, history, since, until),
    }
}

fn by_itself(context: &Context, history: &dyn History) -> Result<OwnWork, HistoryError> {
    let survey = Survey::of(context, history.timeline(&context.unit.path, None, None)?);
    let found = walk(context, &survey);
    if !found.has_begun
        && let Some((name, tip)) = elsewhere::branch_with_the_work(context, history, &survey.timeline)
    {
        let survey = Survey::of(context, history.timeline(&context.unit.path, None, Some(&tip))?);
        let there = walk(context, &survey);
        if there.has_begun {
            return Ok(assemble(context, history, &survey, Found { end: End::Unmerged(name), ..there }));
        }
    }
    Ok(assemble(context, history, &survey, found))
}

fn assemble(context: &Context, history: &dyn History, survey: &Survey, found: Found) -> OwnWork {
    let (timeline, marks) = (&survey.timeline, Marks::of(context, survey));
    let own = found.steps.iter().map(|&at| timeline.steps[at].clone());
    let steps: Vec<Arc<Step>> = marks.created_at_the_root.iter().cloned().chain(own).collect();
    let files = net(context, history, &steps);
    let is_others = |at: &usize| found.steps.binary_search(at).is_err() && has_work(context, &timeline.steps[*at]);
    let among = found.steps.first().zip(found.steps.last()).map_or(0..0, |(&first, &last)| first..last);
    let is_pending = match marks.blind {
        Some(Blind::Shallow) => !(marks.start..timeline.steps.len()).any(|at| has_work(context, &timeline.steps[at])),
        Some(_) => false,
        None => files.is_empty() && !(marks.start..timeline.steps.len()).any(|at| is_others(&at)),
    };
    let changes = Changes {
        base: marks.base(history, timeline),
        until: steps.last().filter(|_| found.end != End::Open).and_then(|step| step.commit.clone()),
        start: marks.why_start,
        end: found.end,
        passed_over: among.filter(is_others).count(),
        blind: marks.blind,
        steps,
        files,
        is_pending,
    };
    OwnWork { changes, timeline: timeline.clone(), of_others: found.of_others }
}

/// Everything between the two ends counts.
fn as_chosen(
    context: &Context,
    history: &dyn History,
    since: Option<Commit>,
    until: Option<Commit>,
) -> Result<OwnWork, HistoryError> {
    let plan = &context.unit.path;
    let timeline = history.timeline(plan, since.as_ref(), until.as_ref())?;
    let (base, start) = match since {
        Some(since) => (Some(since), Start::Chosen),
        None if timeline.origin(plan).is_none() => {
            (history.added_in(plan).or_else(|| history.resolve("HEAD").ok()), Start::AfterPlan)
        }
        None => {
            let marks = Marks::of(context, &Survey::of(context, timeline.clone()));
            (marks.base(history, &timeline), marks.why_start)
        }
    };
    let tip = timeline.steps.iter().rev().find_map(|step| step.commit.as_ref());
    let fork = base.as_ref().zip(tip).and_then(|(base, tip)| history.merge_base(&base.id, &tip.id));
    let is_before = timeline.reached_from(fork.as_deref());
    let later = timeline.steps.iter().zip(is_before).filter(|(step, is_before)| !is_before && !step.files.is_empty());
    let steps = later.map(|(step, _)| step.clone()).collect();
    let mut files = history.files_between(base.as_ref().map(|it| &*it.id), until.as_ref().map(|it| &*it.id))?;
    files.retain(|file| !is_paperwork(context, &file.path));
    let end = if until.is_some() { End::Chosen } else { End::Open };
    let changes = Changes { is_pending: files.is_empty(), base, until, start, end, steps, files, ..Changes::default() };
    Ok(OwnWork { changes, timeline, of_others: HashSet::default() })
}

/// What some steps come to. A change that was taken back is none.
pub fn net(context: &Context, history: &dyn History, steps: &[Arc<Step>]) -> Vec<ChangedFile> {
    let mut files: BTreeMap<&FilePath, (ChangedFile, bool)> = BTreeMap::new();
    for file in steps.iter().flat_map(|step| &step.files) {
        let changed_again = |(known, again): &mut (ChangedFile, bool)| (known.new, *again) = (file.new.clone(), true);
        files.entry(&file.path).and_modify(changed_again).or_insert_with(|| (file.clone(), false));
    }
    let is_taken_back = |ChangedFile { path, old, new }: &ChangedFile| match (old, new) {
        (Version::Stored(_), Version::WorkTree) => {
            history.content(path, old).is_some_and(|it| Some(it) == history.content(path, new))
        }
        _ => old == new,
    };
    let kept = files.into_values().filter(|(file, again)| !(*again && is_taken_back(file)));
    kept.map(|(file, _)| file).filter(|file| !is_paperwork(context, &file.path)).collect()
}
