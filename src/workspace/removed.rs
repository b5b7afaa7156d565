//! Notices that a review has left its file, as when an author rewrites the file or git stashes it, and brings it back.

use std::{
    collections::BTreeMap,
    time::{Duration, SystemTime},
};

use serde::{Deserialize, Serialize};

use super::{Depth, Error, Session, Workspace, parallel, storage};
use crate::{
    engine::{Current, Project},
    review::{Change, Edit, Kept},
    store::{StateFolder, worktrees},
    text::{Message, safe},
};

const KEPT_FOR: Duration = Duration::from_secs(180 * 24 * 3_600);

#[derive(Clone, Serialize, Deserialize)]
struct Snapshot {
    at: SystemTime,
    work: Kept,
    /// The whole review was gone, though a save may have begun a new one since.
    was_all_gone: bool,
}

/// By branch, since another branch rightly has another review.
type Snapshots = BTreeMap<String, Snapshot>;

fn name_of(current: &Current) -> String {
    format!("{} {}", current.stage(), current.context.unit.path)
}

fn has_no_review(current: &Current) -> bool {
    !current.stored.block.is_map()
}

/// A copy of each review as it was last saved on this machine.
pub struct ReviewSnapshots<'a> {
    workspace: &'a Workspace,
    folder: StateFolder,
}

impl<'a> ReviewSnapshots<'a> {
    pub fn of(workspace: &'a Workspace) -> Self {
        Self { workspace, folder: workspace.state.below("reviews") }
    }

    /// This branch's; or, for a file with no review at all, the latest of any branch.
    fn snapshot_of(&self, current: &Current) -> Option<Snapshot> {
        let mut all: Snapshots = self.folder.recall(&name_of(current))?;
        let own = all.remove(&worktrees::branch(self.workspace.root()));
        let others =
            all.into_iter().filter(|(branch, _)| has_no_review(current) && !self.was_reviewed_only_on(branch, current));
        let snapshot = own.or_else(|| others.map(|(_, snapshot)| snapshot).max_by_key(|it| it.at))?;
        Some(Snapshot { was_all_gone: snapshot.was_all_gone || has_no_review(current), ..snapshot })
    }

    /// Whether that branch has committed to the review's file since this one left it. Then nothing was removed here.
    fn was_reviewed_only_on(&self, branch: &str, current: &Current) -> bool {
        let home = storage::home(&self.workspace.files, &current.context.topic, &current.context.unit.path);
        let differs = || {
            let history = self.workspace.files.history().ok()?;
            let (head, tip) =
                (history.resolve("HEAD").ok()?, history.resolve(branch.trim_start_matches("ref: ")).ok()?);
            Some(
                history.version_at(&tip.id, &home)
                    != history.version_at(&history.merge_base(&head.id, &tip.id)?, &home),
            )
        };
        differs().unwrap_or(false)
    }

    fn replace_snapshot(&self, current: &Current, work: Kept, was_all_gone: bool) {
        let (folder, name, branch) = (&self.folder, name_of(current), worktrees::branch(self.workspace.root()));
        let mut all: Snapshots = folder.recall(&name).unwrap_or_default();
        let is_same = |own: &Snapshot| own.work == work && own.was_all_gone == was_all_gone;
        if all.get(&branch).map_or(all.is_empty() && work.is_empty(), is_same) {
            return;
        }
        all.retain(|_, snapshot| snapshot.at.elapsed().unwrap_or_default() < KEPT_FOR);
        all.insert(branch, Snapshot { at: SystemTime::now(), work, was_all_gone });
        // The review itself is in its file, so a failure costs no work.
        let _ = folder.remember(&name, &all);
    }

    /// Keeps `work`, and with it whatever was missing from the file and has not been brought back.
    pub(super) fn keep(&self, current: &Current, work: Kept) {
        let missing = self.snapshot_of(current).map(|Snapshot { work, was_all_gone, .. }| {
            let missing = work.missing_from(&current.stored.review, was_all_gone);
            let missing = missing.with_overtaken_as_replies(&current.stored.review, &current.review);
            (missing.missing_from(&current.review, was_all_gone), was_all_gone)
        });
        let (missing, was_all_gone) = missing.filter(|(missing, _)| !missing.is_empty()).unwrap_or_default();
        self.replace_snapshot(current, work.with(missing), was_all_gone);
    }

    /// What was stored in a unit's review on this machine, is not there now, and could be brought back.
    pub fn removed_from(&self, current: &Current) -> Option<Kept> {
        let Snapshot { work, was_all_gone, .. } = self.snapshot_of(current)?;
        let missing = work.missing_from(&current.stored.review, was_all_gone);
        let mut missing = missing.missing_from(&current.review, was_all_gone);
        // A result is signed on its code, which may be other code by now.
        missing.signature.take_if(|it| !current.stage().is_document() || !current.stored.texts.matches(&it.stamp));
        Some(missing).filter(|missing| !missing.is_empty())
    }

    /// Tells of each removed review, with the command that brings it back.
    pub fn notes_on_removal(&self, units: &[&Current]) -> Vec<Message> {
        let is_filed = self.folder.index();
        let saved_here = units.iter().filter(|current| is_filed(&name_of(current))).collect();
        parallel::map(saved_here, |current| self.note_on_removal(current)).into_iter().flatten().collect()
    }

    fn note_on_removal(&self, current: &Current) -> Option<Message> {
        let path = &current.context.unit.path;
        let command = format!("specwalk restore {} {}", current.stage(), safe::shell_word(path));
        self.removed_from(current).map(|_| message!("review.removed", path = path, command = command))
    }
}

impl Session {
    /// For a screen, which may be showing a review that was saved on another machine.
    pub(super) fn snapshot_stored_reviews(&self) {
        for current in self.slots.iter().flat_map(|slot| &slot.current).filter(|it| !has_no_review(it)) {
            let on_disk = Current { review: current.stored.review.clone(), ..current.clone() };
            ReviewSnapshots::of(&self.workspace).keep(&on_disk, Kept::of(&on_disk.review));
        }
    }

    /// As one unsaved step. Verdicts and signatures keep the names of those who gave them.
    pub fn restore(&mut self, index: usize) -> Result<Kept, Error> {
        self.check(index, Depth::Forced)?;
        let (current, reviewer) = (self.current(index)?, self.workspace.reviewer());
        let Some(kept) = ReviewSnapshots::of(&self.workspace).removed_from(current) else {
            return Error::refused("nothing that was saved on this machine is missing from this review");
        };
        let findings = kept.findings.iter().map(|finding| Change::Restore(Box::new(finding.clone())));
        let links = kept.links.iter().cloned().map(|it| Change::Link {
            row: it.row.clone(),
            column: it.column.clone(),
            from: None,
            to: Some(it),
        });
        let overrules = kept.overrules.iter().cloned().map(|to| Change::Overrule { from: None, to });
        let mut changes: Vec<_> = findings.chain(links).chain(overrules).map(|change| (&reviewer, change)).collect();
        if let Some(signature) = &kept.signature {
            changes.extend(signature.phases.iter().map(|(phase, by)| (by, Change::Sign { phase: phase.clone() })));
            changes.extend(signature.upstream.clone().map(|upstream| (&reviewer, Change::Vouch { upstream })));
        }
        let (unit, seen, date) = (current.context.unit.id(), current.seen(), &self.workspace.settings.today);
        let edit = |(by, change): (&String, Change)| Edit {
            unit: unit.clone(),
            by: by.clone(),
            date: date.to_string(),
            seen: seen.clone(),
            change,
            about: None,
        };
        self.commit(index, changes.into_iter().map(edit).collect());
        Ok(kept)
    }

    /// The removal was meant, so it is not offered again.
    pub fn forget_removed(&self, index: usize) -> Result<(), Error> {
        let current = self.current(index)?;
        ReviewSnapshots::of(&self.workspace).replace_snapshot(current, Kept::of(&current.stored.review), false);
        Ok(())
    }
}
