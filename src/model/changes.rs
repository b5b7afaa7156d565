//! Changes to files, as git shows them.

use std::sync::Arc;

use crate::text::FilePath;

/// As the reviewer gave it. Without either end, specwalk finds the plan's own commits by itself.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct RevisionRange {
    pub since: Option<String>,
    pub until: Option<String>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Commit {
    /// In full.
    pub id: String,
    pub subject: String,
}

impl Commit {
    pub fn short_id(&self) -> &str {
        self.id.get(..8).unwrap_or(&self.id)
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Change {
    Added,
    Modified,
    Deleted,
}

/// Where to find what a file held on one side of a change.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub enum Version {
    Absent,
    /// The id of a blob.
    Stored(Arc<str>),
    WorkTree,
    /// A copy that was put aside under this name when a result was signed.
    Kept(String),
    /// The commit that a submodule points to.
    Submodule(Arc<str>),
}

/// A rename is two of these, so that both of its sides count.
#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct ChangedFile {
    pub path: FilePath,
    pub old: Version,
    pub new: Version,
}

impl ChangedFile {
    pub fn change(&self) -> Change {
        match (&self.old, &self.new) {
            (Version::Absent, _) => Change::Added,
            (_, Version::Absent) => Change::Deleted,
            _ => Change::Modified,
        }
    }

    /// True for a submodule whose own files could not be compared.
    pub fn is_submodule(&self) -> bool {
        [&self.old, &self.new].iter().any(|version| matches!(version, Version::Submodule(_)))
    }
}

/// One commit, or all that is not committed yet.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Step {
    /// `None` for the work tree.
    pub commit: Option<Commit>,
    pub parents: Vec<String>,
    /// When it was committed, in seconds since 1970.
    pub time: i64,
    /// Sorted by path. A merge has none of its own.
    pub files: Vec<ChangedFile>,
}

impl Step {
    pub fn file(&self, path: &str) -> Option<&ChangedFile> {
        self.files.binary_search_by(|file| (*file.path).cmp(path)).ok().map(|at| &self.files[at])
    }

    pub fn subject(&self) -> &str {
        self.commit.as_ref().map_or("", |commit| &commit.subject)
    }
}

/// Why a plan's work is taken to start where it does.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Start {
    #[default]
    AfterPlan,
    /// The commit that added the plan holds some of its work.
    WithPlan,
    /// The plan was committed after its work had begun.
    BeforePlan,
    /// The plan is not committed.
    Head,
    /// A reviewer chose the base.
    Chosen,
}

/// Why it is taken to end where it does.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub enum End {
    /// It goes on in the work tree.
    #[default]
    Open,
    /// The topic whose work follows.
    NextPlan(String),
    Merged,
    /// It is on this local branch, which is neither checked out nor merged.
    Unmerged(String),
    /// The history goes on with other things.
    MovedOn,
    Chosen,
}

/// Why the history cannot show all of a plan's work.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Blind {
    /// A shallow clone's history ends at the plan.
    Shallow,
    /// The plan and the code came in the repository's first commit.
    FirstCommit,
    /// The plan was committed when its work was done, and no commit can be tied to that work.
    PlanCameLate,
}

/// A plan's own work.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Changes {
    /// The commit before the work. `None` if the work is in the first commit, or there is no commit yet.
    pub base: Option<Commit>,
    /// Its last commit. `None` for the work tree.
    pub until: Option<Commit>,
    pub start: Start,
    pub end: End,
    /// Oldest first.
    pub steps: Vec<Arc<Step>>,
    /// How many commits among them belong to other work.
    pub passed_over: usize,
    /// What the steps come to, sorted by path.
    pub files: Vec<ChangedFile>,
    pub blind: Option<Blind>,
    /// Nothing at all has happened since the plan.
    pub is_pending: bool,
}

impl Changes {
    pub fn commits(&self) -> impl DoubleEndedIterator<Item = &Commit> {
        self.steps.iter().filter_map(|step| step.commit.as_ref())
    }

    pub fn file(&self, path: &str) -> Option<&ChangedFile> {
        self.files.binary_search_by(|file| (*file.path).cmp(path)).ok().map(|at| &self.files[at])
    }
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum DiffLine {
    Kept(String),
    Added(String),
    Removed(String),
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Hunk {
    /// Its first line in the new file.
    pub line: usize,
    pub lines: Vec<DiffLine>,
}
