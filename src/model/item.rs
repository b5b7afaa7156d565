//! The things that documents name, and how they refer to each other.

use super::Deferred;
use crate::text::{Message, Place};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum ItemKind {
    Objective,
    Outcome,
    Metric,
    Constraint,
    /// One of an intent's autonomy zones.
    Zone,
    StopRule,
    Requirement,
    /// A success or acceptance criterion.
    Criterion,
    Component,
    Decision,
    Sequence,
    Task,
    File,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Item {
    pub kind: ItemKind,
    /// Unique in its model, the same at every stage of a topic, and untouched by edits elsewhere in the file.
    /// Saved links refer to it.
    pub key: String,
    /// A short name for a node or a column: `T3`, `R4`, `O1`.
    pub label: String,
    /// The document's own id for it, where that is too long for a label.
    pub long_id: Option<String>,
    /// One line of plain text.
    pub title: String,
    /// Its whole text.
    pub place: Place,
    /// More text to match it by, such as the requirement that a criterion belongs to.
    pub context: Option<Place>,
    /// What it is listed under: a slice, a wave, a phase of the plan, `hard` or `steering`.
    pub group: Option<String>,
}

impl Item {
    /// An item with an id of its own, which is both its key and its label.
    pub fn new(kind: ItemKind, id: impl Into<String>, title: impl Into<String>, place: Place) -> Self {
        let key = id.into();
        Self { kind, label: key.clone(), long_id: None, key, title: title.into(), place, context: None, group: None }
    }

    /// For an item whose label is only its position, and so cannot be its key.
    pub fn keyed(self, key: impl Into<String>) -> Self {
        Self { key: key.into(), ..self }
    }

    /// What a script knows it by.
    pub fn id(&self) -> &str {
        self.long_id.as_deref().unwrap_or(&self.label)
    }

    /// `T3 Answer 429 when over budget`
    pub fn name(&self) -> String {
        match self.title.starts_with(&self.label) || self.title.ends_with(&self.label) {
            true => self.title.clone(),
            false => format!("{} {}", self.label, self.title).trim_end().to_owned(),
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum FileAction {
    Create,
    Modify,
    Delete,
    Test,
    Read,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct FileUse {
    /// Without `:12-34`, `::test` or `#anchor`. It may be a folder, a glob, or only the end of a path.
    pub path: String,
    pub action: FileAction,
    /// The task can be done without changing it.
    pub optional: bool,
    pub line: usize,
}

#[derive(Debug, Clone)]
pub struct Task {
    pub item: Item,
    pub files: Vec<FileUse>,
    pub verification: Verification,
    /// The subjects of the commits that it says to make.
    pub commits: Deferred<Vec<String>>,
}

impl Task {
    pub fn new(item: Item) -> Self {
        Self { item, files: Vec::new(), verification: Vec::new().into(), commits: Vec::new().into() }
    }
}

/// How a task is verified. The rules mostly ask only whether it is, which is much cheaper to tell.
#[derive(Debug, Clone)]
pub struct Verification(Option<Deferred<Vec<String>>>);

impl Verification {
    /// `read` gives at least one line.
    pub fn deferred(read: impl FnOnce() -> Vec<String> + Send + 'static) -> Self {
        Self(Some(Deferred::new(read)))
    }

    pub fn is_missing(&self) -> bool {
        self.0.is_none()
    }

    /// Commands and what they should give, a line each.
    pub fn lines(&self) -> &[String] {
        self.0.as_deref().map_or(&[], Vec::as_slice)
    }
}

impl From<Vec<String>> for Verification {
    fn from(lines: Vec<String>) -> Self {
        Self((!lines.is_empty()).then(|| lines.into()))
    }
}

impl FromIterator<String> for Verification {
    fn from_iter<I: IntoIterator<Item = String>>(lines: I) -> Self {
        Vec::from_iter(lines).into()
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Basis {
    /// The document says so.
    Stated,
    /// Worked out from files or functions.
    Inferred,
}

/// Why one item needs another.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum EdgeKind {
    /// The document says so.
    Stated,
    /// It uses this file or name, which the other one creates.
    Uses(String),
    /// It only stands below the other in a list. Such an edge is drawn and walked, but no rule goes by it.
    Listed,
    /// Both change one file, so they cannot run side by side. Only a graph has such edges.
    SharedFile,
    /// Their texts suggest it.
    Suggested,
}

/// `after` needs `before`. Both are keys of items. A drawing has `before` above.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Edge {
    pub before: String,
    pub after: String,
    pub kind: EdgeKind,
    /// In words: "T3 modifies `a.rs`, created by T1".
    pub reason: Message,
    pub place: Place,
    /// The document has `after` run first.
    pub out_of_order: bool,
}

impl Edge {
    pub fn basis(&self) -> Basis {
        if self.kind == EdgeKind::Stated { Basis::Stated } else { Basis::Inferred }
    }
}

/// A document says that `column` (a task, say) serves `row` (a requirement). Both are keys of items.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Citation {
    pub row: String,
    pub column: String,
    pub place: Place,
}

/// What a format read from a unit and the documents upstream of it.
#[derive(Debug, Clone, Default)]
pub struct Model {
    /// Everything but the unit's own tasks, in document order. Tasks of sibling plans are here.
    pub items: Vec<Item>,
    /// The unit's own tasks, in document order.
    pub tasks: Vec<Task>,
    pub edges: Vec<Edge>,
    /// More edges between the tasks. They cannot be part of a fault, so they are read only for a graph.
    pub harmless_edges: Deferred<Vec<Edge>>,
    pub citations: Vec<Citation>,
}

impl Model {
    /// Own tasks come before those of sibling plans.
    pub fn all(&self) -> impl Iterator<Item = &Item> {
        self.tasks.iter().map(|task| &task.item).chain(&self.items)
    }

    pub fn has_any(&self, kinds: &[ItemKind]) -> bool {
        self.all().any(|item| kinds.contains(&item.kind))
    }

    pub fn of_kinds(&self, kinds: &[ItemKind]) -> Vec<Item> {
        self.all().filter(|item| kinds.contains(&item.kind)).cloned().collect()
    }
}
