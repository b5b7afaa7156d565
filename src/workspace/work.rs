//! Unsaved work: the edits with their undo history, and the journal that lets them outlive the process.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    review::Edit,
    store::{StateFolder, journal::Journal},
};

/// What one key did, and one undo takes back.
pub type Step = Vec<Edit>;

#[derive(Serialize, Deserialize)]
enum Record {
    Done(Step),
    Undone,
    /// Half-typed text, in whatever shape the screen needs to bring it back.
    Draft(Option<Value>),
}

#[derive(Default)]
pub struct Work {
    steps: Vec<Step>,
    undone: Vec<Step>,
    draft: Option<Value>,
    /// `None` for a command, whose edits are saved at once.
    folder: Option<StateFolder>,
    journal: Option<Journal>,
    /// Why the journal is not being kept.
    pub problem: Option<String>,
}

impl Work {
    pub(super) fn keep_journal(&mut self, folder: StateFolder) {
        self.folder = Some(folder);
    }

    /// Journals from here on, and takes over what dead processes left. Returns how many steps came back.
    pub(super) fn recover(&mut self, folder: StateFolder) -> usize {
        let orphans = Journal::others(&folder, self.journal.as_ref());
        let (orphans, before) = (orphans.into_iter().filter(|it| it.is_orphan()).collect::<Vec<_>>(), self.steps.len());
        for orphan in &orphans {
            let floor = self.steps.len();
            for record in orphan.read() {
                match record {
                    Record::Done(step) => self.steps.push(step),
                    Record::Undone => self.steps.truncate(self.steps.len().saturating_sub(1).max(floor)),
                    Record::Draft(draft) => self.draft = draft,
                }
            }
        }
        self.folder = Some(folder);
        self.rewrite_journal();
        if self.problem.is_none() {
            orphans.into_iter().for_each(|orphan| orphan.remove());
        }
        self.steps.len() - before
    }

    pub(super) fn is_journalled(&self) -> bool {
        self.folder.is_some()
    }

    pub fn steps(&self) -> &[Step] {
        &self.steps
    }

    pub fn edits(&self) -> impl Iterator<Item = &Edit> {
        self.steps.iter().flatten()
    }

    pub fn draft(&self) -> Option<&Value> {
        self.draft.as_ref()
    }

    pub fn set_draft(&mut self, draft: Option<Value>) {
        if self.draft != draft {
            self.draft.clone_from(&draft);
            self.append(&Record::Draft(draft));
        }
    }

    pub(super) fn push(&mut self, step: Step) {
        self.undone.clear();
        self.redo_step(step);
    }

    pub(super) fn undo(&mut self) -> Option<Step> {
        let step = self.steps.pop()?;
        self.append(&Record::Undone);
        self.undone.push(step.clone());
        Some(step)
    }

    pub(super) fn redo(&mut self) -> Option<Step> {
        let step = self.undone.pop()?;
        self.redo_step(step.clone());
        Some(step)
    }

    fn redo_step(&mut self, step: Step) {
        self.steps.push(step.clone());
        self.append(&Record::Done(step));
    }

    /// Forgets the edits that were saved or thrown away.
    pub fn retain(&mut self, keep: impl Fn(&Edit) -> bool) {
        self.steps.iter_mut().for_each(|step| step.retain(&keep));
        self.steps.retain(|step| !step.is_empty());
        self.undone.clear();
        self.rewrite_journal();
    }

    /// The new journal is whole before the old one goes. If both survive a crash, replaying twice does no harm.
    fn rewrite_journal(&mut self) {
        let (old, Some(folder)) = (self.journal.take(), &self.folder) else { return };
        let draft = self.draft.clone().map(|draft| Record::Draft(Some(draft)));
        let records: Vec<Record> = self.steps.iter().cloned().map(Record::Done).chain(draft).collect();
        let write = || {
            let mut journal = Journal::create(folder)?;
            records.iter().try_for_each(|record| journal.append(record)).map(|()| journal)
        };
        match (!records.is_empty()).then(write).transpose() {
            Ok(journal) => {
                (self.journal, self.problem) = (journal, None);
                old.into_iter().for_each(Journal::remove);
            }
            Err(error) => (self.journal, self.problem) = (old, Some(format!("{}: {error}", folder.path().display()))),
        }
    }

    fn append(&mut self, record: &Record) {
        let journal = self.journal.as_mut().filter(|_| self.problem.is_none());
        if journal.is_none_or(|journal| journal.append(record).is_err()) {
            self.rewrite_journal();
        }
    }
}

impl Drop for Work {
    fn drop(&mut self) {
        if let Some(journal) = self.journal.take().filter(|_| self.steps.is_empty() && self.draft.is_none()) {
            journal.remove();
        }
    }
}
