//! What a format declares that it can do, so that nothing above it asks which format it is.

use super::{Context, HistoryError, Phase, Rule};
use crate::model::{ChangedFile, Reconciliation, SignedWork};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Storage {
    /// In the frontmatter of the unit's one file, where the users' gate hook reads it.
    Frontmatter,
    /// In `.specwalk/FORMAT/TOPIC.yaml`, one block a stage. So such a topic has at most one unit a stage.
    Sidecar,
}

/// How a plan is compared with the changes in git.
pub struct ResultStage {
    pub phases: &'static [Phase],
    pub reconcile: fn(&Context) -> Result<Reconciliation, HistoryError>,
    /// The work as it stands, for a signature to record.
    pub work: fn(&Context) -> Result<SignedWork, HistoryError>,
    /// What has changed in the plan's own work since then.
    pub changes_since: fn(&Context, &SignedWork) -> Result<Vec<ChangedFile>, HistoryError>,
}

#[derive(Clone, Copy)]
pub struct Abilities {
    pub storage: Storage,
    /// `None` if its topics end with their last document.
    pub result: Option<&'static ResultStage>,
    /// A rule whose findings count only while the review has another open CRITICAL.
    pub guard: Option<&'static Rule>,
    /// A topic has a row in the task log.
    pub keeps_task_log: bool,
    /// A check stops at the first phase with an open CRITICAL, unless it is told to go on.
    pub stops_at_block: bool,
    /// A review counts its rounds of revision.
    pub counts_rounds: bool,
    /// Its documents follow a fixed template, so a report also shows the parts that are empty.
    pub has_template: bool,
    /// A file's path alone tells its topic, even after the file was deleted.
    pub names_topic_by_path: bool,
    /// A missing or unreadable file is for its rules to report, and no reason to refuse the unit.
    pub tolerates_unreadable: bool,
    /// How many folders below the root it also looks for its topics.
    pub subproject_depth: usize,
}

impl Abilities {
    pub const USUAL: Self = Self {
        storage: Storage::Sidecar,
        result: None,
        guard: None,
        keeps_task_log: false,
        stops_at_block: false,
        counts_rounds: true,
        has_template: false,
        names_topic_by_path: false,
        tolerates_unreadable: false,
        subproject_depth: 0,
    };
}
