//! What has changed in a plan's own work since its result was signed.

use std::{collections::BTreeMap, ops::RangeInclusive, sync::Arc};

use super::{change_hash, content_hash, version_after};
use crate::{
    engine::{Context, History, HistoryError},
    model::{ChangedFile, End, SignedFile, SignedWork, Step, Timeline, Version},
    result::{
        paperwork::has_work,
        range::{self, Marks, Rivals, Survey},
    },
    text::FilePath,
};

const VERSIONS_SEARCHED: usize = 50;

/// The plan's own files that are no longer as they were signed, each from its signed version to its present one.
pub fn changes_since(context: &Context, signed: &SignedWork) -> Result<Vec<ChangedFile>, HistoryError> {
    if signed.is_over {
        return Ok(Vec::new());
    }
    let history = context.project.history()?;
    let commit = signed.commit.as_deref().and_then(|id| history.resolve(id).ok());
    let mut timeline = history.timeline(&context.unit.path, commit.as_ref(), None)?;
    let mut is_elsewhere = false;
    if commit.as_ref().is_none_or(|commit| timeline.position(&commit.id).is_none()) {
        let work = range::own_work(context)?;
        if matches!(work.changes.end, End::Unmerged(_)) {
            (timeline, is_elsewhere) = (work.timeline.clone(), true);
        }
    }
    let survey = Survey::of(context, timeline);
    let marks = Marks::of(context, &survey);
    let rivals = Rivals::new(context, &survey, marks.origin);
    let since = Since { context, history, signed, timeline: &survey.timeline, marks: &marks, rivals, is_elsewhere };
    since.changes()
}

struct Since<'a> {
    context: &'a Context,
    history: &'a dyn History,
    signed: &'a SignedWork,
    timeline: &'a Timeline,
    marks: &'a Marks,
    rivals: Rivals<'a>,
    /// The timeline is that of a branch which is not checked out.
    is_elsewhere: bool,
}

/// The steps in which the plan's work could still change after its signature.
struct Window {
    steps: RangeInclusive<usize>,
    /// A rebase or a squash may have replaced the commits before it.
    may_be_rewritten: bool,
}

impl Since<'_> {
    fn changes(&self) -> Result<Vec<ChangedFile>, HistoryError> {
        let Window { steps, may_be_rewritten } = self.window();
        let (end, last) = (*steps.end(), &self.timeline.steps[*steps.end()]);
        let own: Vec<Arc<Step>> =
            steps.filter(|&at| self.is_own(at)).map(|at| self.timeline.steps[at].clone()).collect();
        let mut touched: BTreeMap<FilePath, ChangedFile> =
            range::net(self.context, self.history, &own).into_iter().map(|file| (file.path.clone(), file)).collect();
        let redone = if may_be_rewritten { self.work_up_to(end)? } else { Vec::new() };
        let mut redone: BTreeMap<FilePath, ChangedFile> = redone.into_iter().map(|it| (it.path.clone(), it)).collect();
        let mut changed = Vec::new();
        for file in &self.signed.files {
            let (path, as_redone) = (&file.path, redone.remove(&file.path));
            let is_touched = touched.remove(path).is_some() || own.iter().any(|step| step.file(path).is_some());
            // Uncommitted work that was signed and then thrown away leaves no step behind.
            let is_unexplained =
                !may_be_rewritten && !self.timeline.touching(path).iter().any(|&at| self.is_after_signing(at));
            let is_redone = || may_be_rewritten && change_hash(self.history, as_redone.as_ref()) != file.change;
            let new = version_after(self.history, last, path);
            if content_hash(self.history, path, &new) != file.content && (is_touched || is_unexplained || is_redone()) {
                let unknown = || as_redone.as_ref().map_or(Version::Absent, |it| it.old.clone());
                changed.push(ChangedFile {
                    path: path.clone(),
                    old: self.as_signed(file).unwrap_or_else(unknown),
                    new,
                });
            }
        }
        // All that a branch does is merged with it. The main branch also goes on with other things.
        redone.append(&mut touched);
        let is_of_the_plan = |file: &ChangedFile| self.signed.branch.is_some() || self.marks.named.contains(&file.path);
        changed.extend(redone.into_values().filter(is_of_the_plan));
        changed.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(changed)
    }

    /// The step that was HEAD at signing.
    fn signed_at(&self) -> Option<usize> {
        self.timeline.position(self.signed.commit.as_ref()?)
    }

    fn is_after_signing(&self, at: usize) -> bool {
        self.signed_at().is_none_or(|signed| at > signed)
    }

    /// The commit that brought the signature into the history.
    fn recorded_at(&self) -> Option<usize> {
        let mark = self.signed.commit.as_ref()?;
        let is_holder = |path: &FilePath| *path == self.context.unit.path || path.starts_with(".specwalk/");
        let holds_mark = |file: &ChangedFile| {
            self.history
                .content(&file.path, &file.new)
                .is_some_and(|it| memchr::memmem::find(&it, mark.as_bytes()).is_some())
        };
        let first = self.signed_at().map_or(self.marks.origin, |at| at + 1);
        (first..self.timeline.steps.len()).find(|&at| {
            let step = &self.timeline.steps[at];
            step.commit.is_some() && step.files.iter().any(|file| is_holder(&file.path) && holds_mark(file))
        })
    }

    fn window(&self) -> Window {
        let (timeline, signed_at) = (self.timeline, self.signed_at());
        let recorded_at = self.recorded_at().filter(|_| !self.is_elsewhere);
        let last = timeline.steps.len() - 1;
        let first = match signed_at.or(recorded_at) {
            Some(at) => at + 1,
            None if self.signed.commit.is_none() => 0,
            None => last + 1,
        };
        let may_be_rewritten = signed_at.is_none() && self.signed.commit.is_some();
        let merged = [signed_at, recorded_at].into_iter().flatten().filter(|&at| timeline.is_merged_in(at));
        if let Some(merge) = merged.map(|at| timeline.landing(at)).max() {
            // What the main branch did meanwhile stands before the branch's own steps.
            return Window { steps: first.max(*timeline.landed_with(merge).start())..=merge - 1, may_be_rewritten };
        }
        let Some(branch) = &self.signed.branch else {
            let next_plan = (first..=last).find(|&at| self.is_of_a_rival(at));
            return Window { steps: first..=next_plan.map_or(last, |at| at.saturating_sub(1)), may_be_rewritten };
        };
        // A fast-forward or a squash leaves no merge to see, but puts the signature on the main branch.
        let landed = match recorded_at {
            Some(at) => Some(at).filter(|&at| timeline.is_on_trunk(at)),
            None => signed_at
                .filter(|_| timeline.branch.is_none() && !self.is_elsewhere && self.branch_tip(branch) != self.head()),
        };
        match landed {
            Some(at) => {
                let tip = self.branch_tip(branch).filter(|&tip| timeline.is_on_trunk(tip));
                Window { steps: at + 1..=tip.map_or(at, |tip| tip.max(at)), may_be_rewritten: true }
            }
            None => Window { steps: first..=last, may_be_rewritten },
        }
    }

    fn head(&self) -> Option<usize> {
        self.timeline.steps.iter().rposition(|step| step.commit.is_some())
    }

    fn branch_tip(&self, name: &str) -> Option<usize> {
        self.timeline.position(&self.history.resolve(&format!("refs/heads/{name}")).ok()?.id)
    }

    fn is_of_a_rival(&self, at: usize) -> bool {
        let step = &self.timeline.steps[at];
        let own = self.marks.claim(at, step);
        has_work(self.context, step)
            && self.rivals.claiming(at).first().is_some_and(|rival| rival.claim >= own && !own.is_firm)
    }

    fn is_own(&self, at: usize) -> bool {
        let timeline = self.timeline;
        let is_trunk_merged_in = timeline.is_on_trunk(at) && !timeline.is_on_trunk(timeline.landing(at));
        !is_trunk_merged_in && !self.is_of_a_rival(at)
    }

    /// The plan's work as it is found today, up to a step.
    fn work_up_to(&self, end: usize) -> Result<Vec<ChangedFile>, HistoryError> {
        let work = range::own_work(self.context)?;
        let is_in_time = |step: &&Arc<Step>| match &step.commit {
            Some(commit) => self.timeline.position(&commit.id).is_none_or(|at| at <= end),
            None => self.timeline.steps[end].commit.is_none(),
        };
        let steps: Vec<Arc<Step>> = work.changes.steps.iter().filter(is_in_time).cloned().collect();
        Ok(range::net(self.context, self.history, &steps))
    }

    /// `None` if neither git nor this user's state folder has it.
    fn as_signed(&self, SignedFile { path, content, .. }: &SignedFile) -> Option<Version> {
        let at_signing = self.signed.commit.iter().map(|commit| self.history.version_at(commit, path));
        let steps = self.timeline.touching(path).iter().rev().take(VERSIONS_SEARCHED);
        let committed = steps.filter_map(|&at| Some(self.timeline.steps[at].file(path)?.new.clone()));
        let mut versions =
            [Version::Absent, Version::Kept(content.clone())].into_iter().chain(at_signing).chain(committed);
        versions.find(|version| content_hash(self.history, path, version) == *content)
    }
}
