//! What a result's signature covers.

mod since;

pub use self::since::changes_since;
use super::{
    paperwork::{has_work, work_in},
    range::{self, Marks, OwnWork, Survey},
};
use crate::{
    engine::{Context, History, HistoryError},
    model::{ChangedFile, DiffLine, End, SignedFile, SignedWork, Step, Version},
    text::{FilePath, hash},
};

const NO_FILE: &str = "-";

/// Line endings are no part of it, as git may change those.
fn content_hash(history: &dyn History, path: &FilePath, version: &Version) -> String {
    let bytes = history.content(path, version).filter(|_| *version != Version::Absent);
    match bytes.map(String::from_utf8) {
        Some(Ok(text)) => hash::of_lines(text.lines()),
        Some(Err(binary)) => hash::of_bytes(binary.as_bytes()),
        None => NO_FILE.to_owned(),
    }
}

/// Of the lines that the work adds to a file and takes from it. A rebase or a squash leaves it as it is.
fn change_hash(history: &dyn History, file: Option<&ChangedFile>) -> String {
    let hunks = file.and_then(|file| history.hunks(file).ok()).unwrap_or_default();
    let lines = hunks.iter().flat_map(|hunk| &hunk.lines).filter_map(|line| match line {
        DiffLine::Added(text) => Some(["+", text]),
        DiffLine::Removed(text) => Some(["-", text]),
        DiffLine::Kept(_) => None,
    });
    if hunks.is_empty() { NO_FILE.to_owned() } else { hash::of_lines(lines.flatten()) }
}

fn version_after(history: &dyn History, step: &Step, path: &FilePath) -> Version {
    match &step.commit {
        Some(commit) => history.version_at(&commit.id, path),
        None if history.content(path, &Version::WorkTree).is_some() => Version::WorkTree,
        None => Version::Absent,
    }
}

/// The work as it stands, for a signature to record.
pub fn take(context: &Context) -> Result<SignedWork, HistoryError> {
    let (history, work) = (context.project.history()?, range::own_work(context)?);
    let (changes, timeline) = (&work.changes, &work.timeline);
    let commit = timeline.steps.iter().rev().find_map(|step| step.commit.as_ref()).map(|commit| commit.id.clone());
    let branch = match &changes.end {
        End::Unmerged(name) => Some(name.clone()),
        _ => timeline.branch.clone(),
    };
    let Some(last) = timeline.steps.last().filter(|_| !is_over(context, &work)) else {
        return Ok(SignedWork { commit, is_over: true, ..SignedWork::default() });
    };
    let marks = Marks::of(context, &Survey::of(context, timeline.clone()));
    // What is not committed yet would otherwise count as a change that came after the signature.
    let uncommitted = work_in(context, last).filter(|_| last.commit.is_none());
    let uncommitted = uncommitted.filter(|file| branch.is_some() || marks.named.contains(&file.path));
    let mut paths: Vec<&FilePath> = changes.files.iter().chain(uncommitted).map(|file| &file.path).collect();
    paths.sort();
    paths.dedup();
    let sign = |path: &FilePath| {
        let content = content_hash(history, path, &version_after(history, last, path));
        history.keep(path, &content);
        SignedFile { path: path.clone(), content, change: change_hash(history, changes.file(path)) }
    };
    Ok(SignedWork { files: paths.into_iter().map(sign).collect(), commit, branch, is_over: false })
}

/// Whether all that is still to come follows the work's end.
fn is_over(context: &Context, OwnWork { changes, timeline, .. }: &OwnWork) -> bool {
    let last = changes.until.as_ref().and_then(|until| timeline.position(&until.id));
    match &changes.end {
        End::Open | End::Unmerged(_) => false,
        End::Merged => true,
        End::Chosen => context.project.history().and_then(|history| history.resolve("HEAD")).ok() != changes.until,
        End::NextPlan(_) | End::MovedOn => last.is_some_and(|last| {
            timeline.is_on_trunk(last) && timeline.steps[last + 1..].iter().any(|step| has_work(context, step))
        }),
    }
}
