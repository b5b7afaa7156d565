//! Unsaved work: the edits with their undo history, and the journal that lets them outlive the process.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{
    draft::Splice,
    recovery::{Signpost, Whereabouts},
};
use crate::{
    review::Edit,
    store::journal::{Journal, Other},
};

/// What one key did, and one undo takes back.
pub type Step = Vec<Edit>;

#[derive(Serialize, Deserialize)]
enum Record {
    Done(Step),
    Undone,
    /// Half-typed text, in whatever shape the screen needs to bring it back.
    Draft(Option<Value>),
    /// A change to the last draft, as JSON.
    Typed(Splice),
    About(Whereabouts),
}

/// After this many keys the draft is journalled whole again, so that a damaged line costs no more than these.
const KEYS_BETWEEN_WHOLE_DRAFTS: usize = 500;

/// What a journal holds.
#[derive(Default)]
pub struct Left {
    pub steps: Vec<Step>,
    pub draft: Option<Value>,
    pub about: Whereabouts,
    pub damaged_lines: usize,
}

impl Left {
    pub fn read(journal: &Other) -> Self {
        let (mut left, mut draft, mut can_splice) = (Self::default(), None::<String>, true);
        for record in journal.read() {
            match record {
                Some(Record::Done(step)) => left.steps.push(step),
                Some(Record::Undone) => drop(left.steps.pop()),
                Some(Record::Draft(whole)) => (draft, can_splice) = (whole.map(|whole| whole.to_string()), true),
                Some(Record::Typed(splice)) if can_splice => draft = draft.map(|old| splice.apply(&old).unwrap_or(old)),
                Some(Record::Typed(_)) => {}
                Some(Record::About(about)) => left.about = about,
                None => {
                    // If it was a step, a later undo must not take back the step before it.
                    left.steps.push(Step::new());
                    (left.damaged_lines, can_splice) = (left.damaged_lines + 1, false);
                }
            }
        }
        left.steps.retain(|step| !step.is_empty());
        Self { draft: draft.and_then(|draft| serde_json::from_str(&draft).ok()), ..left }
    }

    pub fn is_empty(&self) -> bool {
        self.steps.is_empty() && self.draft.is_none()
    }
}

#[derive(Default)]
pub struct Work {
    steps: Vec<Step>,
    undone: Vec<Step>,
    draft: Option<Value>,
    /// `None` for a command, whose edits are saved at once.
    signpost: Option<Signpost>,
    about: Whereabouts,
    keys_since_whole_draft: usize,
    journal: Option<Journal>,
    /// Why the journal is not being kept.
    pub problem: Option<String>,
    /// Journals that had lines which could not be read, each with their number.
    pub damaged: Vec<(PathBuf, usize)>,
}

impl Work {
    pub(super) fn keep_journal(&mut self, signpost: Signpost) {
        self.signpost = Some(signpost);
    }

    pub(super) fn journal(&self) -> Option<&Journal> {
        self.journal.as_ref()
    }

    pub(super) fn describe(&mut self, about: Whereabouts) {
        if self.about != about {
            self.about = about;
            if self.journal.is_some() {
                self.append(&Record::About(self.about.clone()));
            }
        }
    }

    /// Takes over what a dead process left. False if it could not be journalled again.
    pub(super) fn adopt(&mut self, steps: Vec<Step>, draft: Option<Value>) -> bool {
        self.steps.extend(steps);
        self.draft = draft.or(self.draft.take());
        self.rewrite_journal();
        self.problem.is_none()
    }

    pub(super) fn is_journalled(&self) -> bool {
        self.signpost.is_some()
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
        if self.draft == draft {
            return;
        }
        self.keys_since_whole_draft += 1;
        let record = match (std::mem::replace(&mut self.draft, draft), &self.draft) {
            (Some(old), Some(new)) if self.keys_since_whole_draft < KEYS_BETWEEN_WHOLE_DRAFTS => {
                Record::Typed(Splice::between(&old.to_string(), &new.to_string()))
            }
            (_, new) => {
                self.keys_since_whole_draft = 0;
                Record::Draft(new.clone())
            }
        };
        self.append(&record);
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
        let (old, Some(signpost)) = (self.journal.take(), &self.signpost) else { return };
        let folder = &signpost.journals;
        let draft = self.draft.clone().map(|draft| Record::Draft(Some(draft)));
        let records: Vec<Record> = self.steps.iter().cloned().map(Record::Done).chain(draft).collect();
        let write = || {
            let mut journal = Journal::create(folder)?;
            journal.append(&Record::About(self.about.clone()))?;
            signpost.put_up();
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
