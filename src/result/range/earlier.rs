//! Looks for the work of a plan that was committed after that work had begun.

use std::ops::RangeInclusive;

use foldhash::HashSet;

use super::{
    Marks, Survey,
    marks::{Wanted, planned_commits},
};
use crate::{
    engine::Context,
    model::{Step, Timeline, Version},
    result::{
        diffs::planned_code::{self, normalised},
        paperwork::has_work,
    },
    text::{FilePath, blocks, limits::COMMITS_BEFORE_A_PLAN},
};

/// Work within so many commits of the plan's own is close to it.
const CLOSE: usize = 10;
/// Going back, so many commits in a row that have nothing to do with the plan end the search.
const IDLE_COMMITS: usize = 3;
/// Fewer lines of planned code than this may be in a file by chance.
const TELLING_LINES: usize = 5;

pub enum Finding {
    Nothing,
    /// The first step of the work.
    From(usize),
    /// The work seems done, and no commit shows it.
    Untraceable,
}

pub fn look(context: &Context, survey: &Survey, marks: &Marks) -> Finding {
    let timeline = &survey.timeline;
    let is_over = is_summed_up(context, timeline, marks);
    let last = if is_over { marks.origin } else { marks.origin + CLOSE };
    let is_mostly_changed_from = |start: usize| {
        let changed = marks.wanted.iter().filter(|it| it.is_changed_in(start..=last)).count();
        changed * 2 > marks.wanted.len()
    };
    if let Some(first) = first_firm_step(context, survey, marks) {
        return Finding::From(reach_back(context, timeline, marks, first..=last, 0));
    }
    if marks.wanted.is_empty()
        || is_mostly_changed_from(marks.start)
        || !(is_over || seems_done(context, timeline, marks))
    {
        return Finding::Nothing;
    }
    match reach_back(context, timeline, marks, marks.origin..=last, IDLE_COMMITS) {
        start if start < marks.origin && is_mostly_changed_from(start) => Finding::From(start),
        _ => Finding::Untraceable,
    }
}

/// The first commit adds every file, and so is no plan's work.
fn is_in_reach(timeline: &Timeline, marks: &Marks, at: usize) -> bool {
    at < marks.origin && marks.origin - at <= COMMITS_BEFORE_A_PLAN && !timeline.steps[at].parents.is_empty()
}

/// The earliest commit before the plan that it says to make, or that added a file which it says to create.
fn first_firm_step(context: &Context, survey: &Survey, marks: &Marks) -> Option<usize> {
    let timeline = &survey.timeline;
    let only_before = |steps: &&[usize]| steps.last().copied().filter(|&at| is_in_reach(timeline, marks, at));
    let made: Vec<usize> = planned_commits(context, survey).iter().filter_map(only_before).collect();
    let added_before = |wanted: &Wanted| {
        let last = wanted.steps.iter().copied().rfind(|&at| wanted.is_added_by(&timeline.steps[at]))?;
        (is_in_reach(timeline, marks, last) && was_there(context, timeline, marks, wanted)).then_some(last)
    };
    let added: Vec<usize> = marks.created().filter_map(added_before).collect();
    // One file among many that is there already is more likely a slip of the plan's author.
    let is_telling = !made.is_empty() || added.len() * 2 >= marks.created().count();
    let is_ours = |&at: &usize| is_telling || marks.origin - at <= IDLE_COMMITS;
    let names_a_file = |&at: &usize| {
        marks.named.is_empty() || timeline.steps[at].files.iter().any(|it| marks.named.contains(&it.path))
    };
    made.iter().copied().filter(names_a_file).chain(added.iter().copied().filter(is_ours)).min()
}

/// Goes back from the steps of the work for as long as commits change paths that those steps do not.
fn reach_back(
    context: &Context,
    timeline: &Timeline,
    marks: &Marks,
    work: RangeInclusive<usize>,
    patience: usize,
) -> usize {
    let (from, last) = work.into_inner();
    let (mut start, mut idle) = (from, 0);
    let earlier = (0..from).rev().take_while(|&at| is_in_reach(timeline, marks, at));
    for at in earlier.filter(|&at| has_work(context, &timeline.steps[at])) {
        let is_new = |it: &Wanted| it.is_changed_in(at..=at) && !it.is_changed_in(start..=last);
        if marks.wanted.iter().any(is_new) {
            (start, idle) = (at, 0);
        } else if idle == patience {
            break;
        } else {
            idle += 1;
        }
    }
    start
}

/// The versions of a wanted path in the commit that added the plan, or in HEAD.
fn versions<'a>(
    context: &Context,
    timeline: &Timeline,
    marks: &Marks,
    wanted: &'a Wanted,
) -> Vec<(&'a FilePath, Version)> {
    let step = &timeline.steps[marks.origin];
    let commit = step.commit.as_ref().map(|commit| &commit.id).or(step.parents.first());
    let Some((history, commit)) = context.project.history().ok().zip(commit) else { return Vec::new() };
    let versions = wanted.files.iter().map(|path| (path, history.version_at(commit, path)));
    versions.filter(|(_, version)| *version != Version::Absent).collect()
}

fn was_there(context: &Context, timeline: &Timeline, marks: &Marks, wanted: &Wanted) -> bool {
    !versions(context, timeline, marks, wanted).is_empty()
}

fn seems_done(context: &Context, timeline: &Timeline, marks: &Marks) -> bool {
    let is_made = |wanted: &&Wanted| match wanted.files.is_empty() {
        // No commit that was read has touched it, which says nothing of older ones.
        true => false,
        false => was_there(context, timeline, marks, wanted) && !wanted.is_added_by(&timeline.steps[marks.origin]),
    };
    came_ticked(context, &timeline.steps[marks.origin])
        || marks.created().filter(is_made).count() * 2 > marks.created().count()
        || had_its_code(context, timeline, marks)
}

/// Whether the account of the work, as `02-SUMMARY.md` is for `02-PLAN.md`, was committed no later than the plan.
fn is_summed_up(context: &Context, timeline: &Timeline, marks: &Marks) -> bool {
    let summary = context.unit.path.strip_suffix("PLAN.md").map(|start| format!("{start}SUMMARY.md"));
    summary.is_some_and(|path| timeline.touching(&path).first().is_some_and(|&at| at <= marks.origin))
}

/// Whether most of the plan's boxes were ticked in the step that added it.
pub fn came_ticked(context: &Context, origin: &Step) -> bool {
    let plan = &context.unit.path;
    let file = origin.file(plan).or_else(|| origin.files.iter().find(|file| file.path.name() == plan.name()));
    let bytes = file.and_then(|file| context.project.history().ok()?.content(&file.path, &file.new));
    let text = String::from_utf8_lossy(bytes.as_deref().unwrap_or_default());
    let marks = text.lines().filter_map(|line| Some(line.as_bytes()[blocks::checkbox(line)?]));
    let (ticked, open): (Vec<u8>, Vec<u8>) = marks.partition(|mark| mark.eq_ignore_ascii_case(&b'x'));
    ticked.len() > open.len()
}

/// Whether nearly all of the plan's code stood in its files when it was added. A plan quotes old code too, but not
/// only that.
fn had_its_code(context: &Context, timeline: &Timeline, marks: &Marks) -> bool {
    let Ok(history) = context.project.history() else { return false };
    let mut planned: HashSet<String> =
        context.model().tasks.iter().flat_map(|task| planned_code::telling_lines(context, task)).collect();
    let count = planned.len();
    if count < TELLING_LINES {
        return false;
    }
    for (path, version) in marks.wanted.iter().flat_map(|wanted| versions(context, timeline, marks, wanted)) {
        for line in String::from_utf8_lossy(&history.content(path, &version).unwrap_or_default()).lines() {
            planned.remove(&normalised(line));
        }
    }
    planned.len() * 10 <= count
}
