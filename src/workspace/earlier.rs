//! The text as it was last signed, from a snapshot or from git, and what has changed since.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
    time::Duration,
};

use super::{Session, Workspace};
use crate::{
    engine::{Check, Evidence, Project},
    review::{Stamp, Texts, passages},
    text::{Document, FilePath, Lines, Place},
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

impl Workspace {
    pub(super) fn keep_snapshots<'a>(&self, all: impl Iterator<Item = &'a Texts>) {
        let folder = self.state.below("snapshots");
        for texts in all {
            let files: Vec<(&str, &str)> = texts.documents.iter().map(|it| (it.path.name(), it.text())).collect();
            // Without it `d` falls back to git, so a failure costs no work.
            let _ = folder.remember(texts.content_hash(), &files);
        }
        folder.forget_older_than(SNAPSHOTS_KEPT_FOR);
    }

    /// The version of `now` that has this stamp. With the signed passages, git can tell a unit of several files too.
    pub(super) fn earlier_text(&self, now: &Texts, stamp: &Stamp, signed: Option<&HashSet<&str>>) -> Option<Texts> {
        let main = now.documents.first()?;
        if let Some(files) = self.state.below("snapshots").recall::<Vec<(String, String)>>(stamp.best()) {
            let mut paths: Vec<&FilePath> = now.documents.iter().map(|document| &document.path).collect();
            let document = |(name, text): (String, String)| {
                let known = paths.iter().position(|path| path.name() == name).map(|at| paths.remove(at).clone());
                Arc::new(Document::new(known.unwrap_or_else(|| main.path.folder().join(&name)), text))
            };
            return Some(now.with_documents(files.into_iter().map(document).collect()));
        }
        let history = self.files.history().ok()?;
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
            match (opened.cloned().or_else(|| self.workspace.earlier_text(now, &stamp, signed.as_ref())), &signed) {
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

fn title_of(document: &Document, passage: Lines) -> String {
    document.section_at(passage.first).map_or_else(|| document.path.name().to_owned(), |heading| heading.title.clone())
}

/// Passages are paired by file and title, and those with one title in their order.
pub fn compare(then: &Texts, now: &Texts) -> Vec<SectionChange> {
    let all = |texts: &Texts| -> Vec<(Arc<Document>, Lines, String)> {
        let of = |file: &Arc<Document>| {
            passages(file).map(|lines| (file.clone(), lines, title_of(file, lines))).collect::<Vec<_>>()
        };
        texts.documents.iter().flat_map(of).collect()
    };
    let (old, new) = (all(then), all(now));
    let mut unpaired: HashMap<(&FilePath, &str), Vec<usize>> = HashMap::new();
    for (index, (file, _, title)) in old.iter().enumerate().rev() {
        unpaired.entry((&file.path, title)).or_default().push(index);
    }
    let text = |file: &Document, lines| file.slice(lines).trim().to_owned();
    let mut changes = Vec::new();
    for (file, lines, title) in &new {
        let before = unpaired.get_mut(&(&file.path, title)).and_then(Vec::pop).map(|at| text(&old[at].0, old[at].1));
        let (before, after) = (before.unwrap_or_default(), text(file, *lines));
        if crate::text::hash::of_content(before.lines()) != crate::text::hash::of_content(after.lines()) {
            let (path, place) = (file.path.clone(), Some(file.span(*lines)));
            changes.push(SectionChange { path, title: title.clone(), place, texts: Some((before, after)) });
        }
    }
    let mut removed: Vec<usize> = unpaired.into_values().flatten().collect();
    removed.sort_unstable();
    changes.extend(removed.into_iter().map(|at| &old[at]).map(|(file, lines, title)| SectionChange {
        path: file.path.clone(),
        title: title.clone(),
        place: None,
        texts: Some((text(file, *lines), String::new())),
    }));
    changes
}
