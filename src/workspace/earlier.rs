//! The text as it was last signed, from a snapshot or from git, and what has changed since.

use std::{sync::Arc, time::Duration};

use foldhash::HashSet;

use super::{
    Session, Workspace,
    passages::{self, Passage, title_of},
};
use crate::{
    engine::{Check, Evidence, Project},
    review::{Stamp, Texts},
    text::{Document, FilePath, Place},
};

const SNAPSHOTS_KEPT_FOR: Duration = Duration::from_secs(180 * 24 * 3_600);

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct SectionChange {
    pub path: FilePath,
    pub title: String,
    /// `None` for a section that was removed.
    pub place: Option<Place>,
    /// Its text then and now; `None` if the earlier text is lost.
    pub texts: Option<(String, String)>,
}

#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Difference {
    pub sections: Vec<SectionChange>,
    /// Files that changed, of which neither the earlier text nor the earlier sections are known.
    pub untold: Vec<FilePath>,
}

/// The versions that documents had when they were saved or committed.
pub struct EarlierTexts<'a> {
    workspace: &'a Workspace,
}

impl<'a> EarlierTexts<'a> {
    pub fn of(workspace: &'a Workspace) -> Self {
        Self { workspace }
    }

    pub(super) fn keep<'b>(&self, all: impl Iterator<Item = &'b Texts>) {
        let folder = self.workspace.state.below("snapshots");
        for texts in all {
            let files: Vec<(&str, &str)> = texts.documents.iter().map(|it| (it.path.name(), it.text())).collect();
            // Without it `d` falls back to git, so a failure costs no work.
            let _ = folder.remember(texts.content_hash(), &files);
        }
        folder.forget_older_than(SNAPSHOTS_KEPT_FOR);
    }

    /// The version of `now` that has this stamp. With the signed passages, git can tell a unit of several files too.
    pub(super) fn find(&self, now: &Texts, stamp: &Stamp, signed: Option<&HashSet<&str>>) -> Option<Texts> {
        let main = now.documents.first()?;
        if let Some(files) = self.workspace.state.below("snapshots").recall::<Vec<(String, String)>>(stamp.best()) {
            let mut paths: Vec<&FilePath> = now.documents.iter().map(|document| &document.path).collect();
            let document = |(name, text): (String, String)| {
                let known = paths.iter().position(|path| path.name() == name).map(|at| paths.remove(at).clone());
                Arc::new(Document::new(known.unwrap_or_else(|| main.path.folder().join(&name)), text))
            };
            return Some(now.with_documents(files.into_iter().map(document).collect()));
        }
        let history = self.workspace.files.history().ok()?;
        let alone =
            |file: &Document| now.with_documents(vec![Document::new(file.path.clone(), file.text().into()).into()]);
        let is_wanted = |file: &Document| match signed.filter(|_| now.documents.len() > 1) {
            Some(signed) => alone(file).passages_not_in(signed).is_empty(),
            None => alone(file).matches(stamp),
        };
        let find = |file: &Arc<Document>| match is_wanted(file) {
            true => Some(file.clone()),
            false => history.find_version(&file.path, &is_wanted).map(Arc::new),
        };
        Some(now.with_documents(now.documents.iter().filter_map(find).collect())).filter(|then| then.matches(stamp))
    }
}

impl Session {
    /// What has changed in a unit and upstream of it since it was signed; or, if it never was, saved or opened.
    pub fn difference(&self, index: usize) -> Difference {
        let mut difference = Difference::default();
        let Ok(current) = self.current(index) else { return difference };
        let baseline = current.review.baseline.as_ref();
        let signed: Option<HashSet<&str>> = baseline.and_then(|it| Some(it.passages.as_ref()?.split(' ').collect()));
        let own = baseline
            .map(|it| Stamp { body: it.hash.clone(), content: None })
            .or_else(|| current.stored.review.stamp.clone());
        let as_opened = self.slots[index].as_opened.as_ref();
        let own = own.or_else(|| as_opened.map(Texts::stamp)).map(|stamp| (&current.stored.texts, stamp));
        let upstream = current.stored.upstream.iter().filter_map(|(stage, texts)| {
            let signed = current.review.upstream.iter().find(|(own, _)| own == stage).map(|(_, stamp)| stamp.clone());
            let is_same = |then: &&Texts| then.documents[0].path == texts.documents[0].path;
            let opened = || self.slots.iter().filter_map(|slot| slot.as_opened.as_ref()).find(is_same);
            let opened = || opened().filter(|then| then.documents.len() == texts.documents.len()).map(Texts::stamp);
            Some((texts, signed.or_else(opened)?))
        });
        for (now, stamp) in own.into_iter().chain(upstream).filter(|(now, stamp)| !now.matches(stamp)) {
            let opened = self.slots.iter().filter_map(|slot| slot.as_opened.as_ref()).find(|it| it.matches(&stamp));
            match (
                opened.cloned().or_else(|| EarlierTexts::of(&self.workspace).find(now, &stamp, signed.as_ref())),
                &signed,
            ) {
                (Some(then), _) => difference.sections.extend(compare(&then, now)),
                (None, Some(signed)) => {
                    difference.sections.extend(now.passages_not_in(signed).into_iter().filter_map(|place| {
                        let title = title_of(&*current.document(&place)?, place.lines);
                        Some(SectionChange { path: place.path.clone(), title, place: Some(place), texts: None })
                    }))
                }
                (None, None) => difference.untold.extend(now.documents.first().map(|document| document.path.clone())),
            }
        }
        difference
    }

    /// What a reviewer should look at to answer an item's question.
    pub fn evidence(&self, index: usize, check: &Check) -> Vec<Evidence> {
        let (Ok(current), Some(question)) = (self.current(index), &check.question) else { return Vec::new() };
        let mut context = current.context.clone();
        context.decisions.changed = self.difference(index).sections.into_iter().filter_map(|it| it.place).collect();
        (question.evidence)(&context)
    }
}

pub fn compare(then: &Texts, now: &Texts) -> Vec<SectionChange> {
    let (old, new) = (Passage::all_of(then), Passage::all_of(now));
    passages::changes(&old, &new).into_iter().map(|(_, change)| change).collect()
}
