//! Which units a commit touches, going by the files that its hook is given.

use std::{collections::BTreeSet, path::PathBuf};

use foldhash::HashSet;

use super::{Error, Options, Selection, Workspace, storage};
use crate::{
    engine::{Project, Unit},
    review::Stage,
    store::root,
    text::FilePath,
};

impl Workspace {
    /// This project, and those in other folders of the repository that have any of these files.
    pub fn projects_of(&self, files: &[PathBuf], options: &Options) -> Result<Vec<Self>, Error> {
        let folders: BTreeSet<PathBuf> =
            files.iter().filter_map(|file| Some(root::absolute(file).parent()?.to_owned())).collect();
        let roots: BTreeSet<PathBuf> = folders.iter().filter_map(|folder| root::find(folder)).collect();
        let open = |root: PathBuf| if root == self.root() { Ok(self.clone()) } else { Self::at(root, options) };
        roots.into_iter().map(open).collect()
    }

    /// The units of the topics that have one of these files. A draft that git does not know is no part of the commit.
    pub fn select_files(&self, stage: Option<Stage>, files: &[PathBuf]) -> Vec<Selection> {
        let is_own = |file: &PathBuf| file.parent().and_then(root::find).is_none_or(|root| root == self.root());
        let own = files.iter().map(|file| root::absolute(file)).filter(is_own);
        let given: HashSet<FilePath> = own.filter_map(|file| root::relative(self.root(), &file)).collect();
        let is_in_commit = |unit: &Unit| {
            let is_tracked = || self.files.history().is_ok_and(|git| git.find_version(&unit.path, &|_| true).is_some());
            unit.files().any(|file| given.contains(file)) || is_tracked()
        };
        let mut selections = Vec::new();
        for topic in self.topics() {
            let whole = self.complete(topic.clone());
            if whole.files().chain(&storage::homes(&self.files, &whole)).any(|file| given.contains(file)) {
                let mut selection = Selection::of(topic, stage);
                selection.units.retain(is_in_commit);
                selections.extend(Some(selection).filter(|selection| !selection.units.is_empty()));
            }
        }
        selections
    }
}
