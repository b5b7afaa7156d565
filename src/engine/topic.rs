//! A topic and its units: which files are reviewed together, and where their review is kept.

use super::Format;
use crate::{
    review::{Layout, Stage, UnitId},
    text::FilePath,
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Unit {
    pub stage: Stage,
    /// The file that names the unit.
    pub path: FilePath,
    /// The files that are shown and hashed with it.
    pub more_files: Vec<FilePath>,
    /// The stage that `path` was written for. It differs from `stage` for a result, which is compared with a plan,
    /// or against an intent that has none.
    pub subject: Stage,
}

impl Unit {
    pub fn new(stage: Stage, path: FilePath) -> Self {
        Self { stage, path, more_files: Vec::new(), subject: stage }
    }

    pub fn id(&self) -> UnitId {
        UnitId { stage: self.stage, path: self.path.clone() }
    }

    pub fn is(&self, id: &UnitId) -> bool {
        self.stage == id.stage && self.path == id.path
    }

    pub fn layout(&self) -> Layout {
        Layout { stage: self.stage, subject: self.subject }
    }

    pub fn with_files(self, more_files: Vec<FilePath>) -> Self {
        Self { more_files, ..self }
    }

    /// The result stage of this unit's documents.
    pub fn result(&self) -> Self {
        Self { stage: Stage::Result, ..self.clone() }
    }

    pub fn has(&self, path: &FilePath) -> bool {
        self.files().any(|own| own == path)
    }

    pub fn files(&self) -> impl Iterator<Item = &FilePath> {
        std::iter::once(&self.path).chain(&self.more_files)
    }
}

#[derive(Clone)]
pub struct Topic {
    pub format: &'static dyn Format,
    /// Unique among the project's topics of this format, and stable: a sidecar is named after it.
    pub name: String,
    /// In the order of their stages.
    pub units: Vec<Unit>,
}

impl Topic {
    /// Gives each plan its result, if the format has that stage and has not placed it by itself.
    pub fn with_results(mut self) -> Self {
        if self.format.abilities().result.is_some() && self.units_of(Stage::Result).next().is_none() {
            let results: Vec<Unit> = self.units_of(Stage::Plan).map(Unit::result).collect();
            self.units.extend(results);
        }
        self
    }

    pub fn units_of(&self, stage: Stage) -> impl DoubleEndedIterator<Item = &Unit> {
        self.units.iter().filter(move |unit| unit.stage == stage)
    }

    pub fn files(&self) -> impl Iterator<Item = &FilePath> {
        self.units.iter().filter(|unit| unit.stage != Stage::Result).flat_map(Unit::files)
    }

    /// Whether `path` is one of its files, or a folder that one of its units stands in.
    pub fn has(&self, path: &FilePath) -> bool {
        self.files().any(|file| file == path) || self.units.iter().any(|unit| unit.path.folder() == *path)
    }
}
