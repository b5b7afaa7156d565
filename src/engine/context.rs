//! All that a rule or a question may look at.

use std::{
    any::Any,
    sync::{Arc, OnceLock, Weak},
};

use super::{HistoryError, Memo, Project, Topic, Unit, Unreadable};
use crate::{
    model::{Coverage, Item, ItemKind, LinkChoice, Matrix, Model, Overrule, Reconciliation, RevisionRange},
    review::Stage,
    text::{Document, Place},
};

/// What the call and the configuration add.
#[derive(Debug, Clone, Default)]
pub struct Inputs {
    /// `--request FILE`: what was asked for in the first place.
    pub request: Option<Arc<Document>>,
    /// `--requirements FILE`: the baseline for a plan that has no spec.
    pub requirements: Option<Arc<Document>>,
    pub range: RevisionRange,
    /// Added to the built-in lists.
    pub vague_words: Vec<String>,
    pub placeholders: Vec<String>,
}

/// What reviewers have settled that rules take into account. It changes while a topic is open.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Decisions {
    /// Of this unit and those upstream.
    pub links: Vec<LinkChoice>,
    pub overrules: Vec<Overrule>,
    /// The base that was chosen for the result; `--since` comes before it.
    pub base: Option<String>,
    /// The last commit that was chosen for it; `--until` comes before it.
    pub until: Option<String>,
    /// The passages, here and upstream, that differ from the text as last signed.
    pub changed: Vec<Place>,
}

#[derive(Clone)]
pub struct Context {
    pub project: Arc<dyn Project>,
    pub topic: Arc<Topic>,
    pub unit: Unit,
    /// The unit's files, in its order. There is at least one.
    pub documents: Vec<Arc<Document>>,
    pub inputs: Arc<Inputs>,
    pub decisions: Decisions,
    kept: Arc<Kept>,
}

/// What has been worked out, for all clones of a context.
#[derive(Default)]
struct Kept {
    /// Nearly every rule asks for it. The project owns it, and may let it go.
    model: OnceLock<Weak<Model>>,
    memo: Memo,
}

struct Upstream(Vec<(Stage, Arc<Document>)>);

impl Context {
    pub fn new(
        project: Arc<dyn Project>,
        topic: Arc<Topic>,
        unit: Unit,
        inputs: Arc<Inputs>,
    ) -> Result<Self, Unreadable> {
        let read = |path: &crate::text::FilePath| match project.document(path) {
            Err(error) if topic.format.abilities().tolerates_unreadable => {
                let mut empty = Document::new(error.path, String::new());
                empty.unreadable = Some(error.reason);
                Ok(Arc::new(empty))
            }
            read => read,
        };
        let documents = unit.files().map(read).collect::<Result<_, _>>()?;
        Ok(Self { project, topic, unit, documents, inputs, decisions: Decisions::default(), kept: Arc::default() })
    }

    pub fn with_decisions(&self, decisions: Decisions) -> Self {
        Self { decisions, ..self.clone() }
    }

    /// A path as the caller would name it: from the top of a monorepo, with its package's folder before it.
    pub fn shown(&self, path: &crate::text::FilePath) -> crate::text::FilePath {
        if path.starts_with('/') { path.clone() } else { self.project.package().join(path) }
    }

    /// The unit's first file.
    pub fn main(&self) -> &Arc<Document> {
        &self.documents[0]
    }

    /// Works something out once, keyed by its type. It outlives changes to `decisions`, so it must not read them.
    pub fn cached<T: Any + Send + Sync>(&self, make: impl FnOnce(&Self) -> T) -> Arc<T> {
        self.kept.memo.get(|| make(self))
    }

    /// A unit and its result share one.
    pub fn model(&self) -> Arc<Model> {
        let known = self.kept.model.get().and_then(Weak::upgrade);
        known.unwrap_or_else(|| self.model_or(|| self.topic.format.read(self)))
    }

    fn model_or(&self, read: impl FnOnce() -> Model) -> Arc<Model> {
        let Self { project, topic, unit, inputs, kept, .. } = self;
        let inputs = [&inputs.request, &inputs.requirements].map(|input| input.as_ref().map(|it| it.path.clone()));
        let model = project.memo().about(&unit.path).keyed((topic.format.name(), unit.subject, inputs), read);
        kept.model.get_or_init(|| Arc::downgrade(&model));
        model
    }

    #[cfg(test)]
    pub fn with_model(self, model: Model) -> Self {
        self.model_or(|| model);
        self
    }

    /// The items of these kinds that stand in the unit's own documents.
    pub fn own_items(&self, kinds: &[ItemKind]) -> Vec<Item> {
        self.model()
            .all()
            .filter(|item| kinds.contains(&item.kind) && self.unit.has(&item.place.path))
            .cloned()
            .collect()
    }

    /// The readable documents that this unit answers to, earliest stage first.
    pub fn upstream(&self) -> Vec<(Stage, Arc<Document>)> {
        let read = |context: &Self| {
            let paths = context.topic.format.upstream(&*context.project, &context.topic, &context.unit);
            let read =
                |(stage, path): (Stage, crate::text::FilePath)| Some((stage, self.project.document(&path).ok()?));
            Upstream(paths.into_iter().filter_map(read).collect())
        };
        self.cached(read).0.clone()
    }

    /// Those that [`Self::upstream`] has to leave out.
    pub fn unreadable_upstream(&self) -> impl Iterator<Item = Unreadable> {
        let paths = self.topic.format.upstream(&*self.project, &self.topic, &self.unit);
        paths.into_iter().filter_map(|(_, path)| self.project.document(&path).err())
    }

    /// The documents of a stage, be they this unit's own or upstream of it.
    pub fn documents_of(&self, stage: Stage) -> Vec<Arc<Document>> {
        if stage == self.unit.subject {
            return self.documents.clone();
        }
        self.upstream().into_iter().filter(|(own, _)| *own == stage).map(|(_, document)| document).collect()
    }

    /// Any file of the project, or one of the inputs.
    pub fn document(&self, path: &str) -> Option<Arc<Document>> {
        let at_hand = self.documents.iter().take(1).chain(&self.inputs.request).chain(&self.inputs.requirements);
        let found = at_hand.into_iter().find(|document| *document.path == *path).cloned();
        let found = found.or_else(|| self.project.document(path).ok());
        found.or_else(|| self.documents.iter().find(|document| *document.path == *path).cloned())
    }

    pub fn text(&self, place: &Place) -> String {
        self.document(&place.path).map(|document| document.slice(place.lines).to_owned()).unwrap_or_default()
    }

    /// What the hashes of a review are taken of. See [`super::Format::without_progress`].
    pub fn without_progress(&self, document: &Arc<Document>) -> Arc<Document> {
        self.topic.format.without_progress(self, document).map_or_else(|| document.clone(), Arc::new)
    }

    /// [`Self::text`], for a hash that progress must not change.
    pub fn text_without_progress(&self, place: &Place) -> String {
        let read = || self.document(&place.path).map(|document| self.without_progress(&document));
        let document = self.kept.memo.keyed(place.path.clone(), read);
        (*document).as_ref().map(|document| document.slice(place.lines).to_owned()).unwrap_or_default()
    }

    /// Cited and decided links. This is all that a rule may go by.
    pub fn coverage(&self, matrix: Matrix) -> Coverage {
        // Links that were saved by the first release were hashed with their progress.
        Coverage::of(matrix, &self.decisions.links, &[&|place| self.text_without_progress(place), &|it| self.text(it)])
    }

    /// [`Self::coverage`] with suggestions, which are costly: for evidence, never for a rule.
    pub fn suggested_coverage(&self, matrix: Matrix) -> Coverage {
        // They depend on the texts alone, so the panes and the questions share them.
        let places = |items: &[Item]| items.iter().map(|item| item.place.clone()).collect::<Vec<_>>();
        let key = (matrix.title.clone(), places(&matrix.rows), places(&matrix.columns));
        let suggestions = self.kept.memo.keyed(key, || Coverage::suggest(&matrix, &|place| self.text(place)));
        self.coverage(matrix).with_suggestions(&suggestions)
    }

    /// The most telling first. A result has the same ones in every format.
    pub fn matrices(&self) -> Vec<Matrix> {
        if self.unit.stage.is_document() { self.topic.format.matrices(self) } else { super::views::matrices(self) }
    }

    /// The plan compared with the changes in git; `None` unless the unit is a result.
    pub fn reconcile(&self) -> Option<Result<Reconciliation, HistoryError>> {
        let stage = self.topic.format.abilities().result.filter(|_| !self.unit.stage.is_document())?;
        Some((stage.reconcile)(self))
    }

    /// The revisions that a result compares.
    pub fn range(&self) -> RevisionRange {
        let RevisionRange { since, until } = self.inputs.range.clone();
        RevisionRange {
            since: since.or_else(|| self.decisions.base.clone()),
            until: until.or_else(|| self.decisions.until.clone()),
        }
    }
}
