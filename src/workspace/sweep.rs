//! What `--all`, `--changed` and `--files` select.

use std::path::PathBuf;

use foldhash::HashSet;

use super::{Error, Selection, Workspace, storage::homes};
use crate::{
    engine::{Project, Topic, Unit},
    formats::FORMATS,
    review::Stage,
    source::Codebase,
    store::root,
    text::FilePath,
};

/// Selects many topics of a project at once.
pub struct Sweep<'a> {
    workspace: &'a Workspace,
}

impl<'a> Sweep<'a> {
    pub fn of(workspace: &'a Workspace) -> Self {
        Self { workspace }
    }

    /// Every topic here and in the packages, each with the units that are its own.
    pub fn all(&self, stage: Option<Stage>) -> Result<Vec<Selection>, Error> {
        self.all_of(Workspace::topics, stage)
    }

    /// [`Self::all`], for a caller that will read every document.
    pub fn all_read_ahead(&self, stage: Option<Stage>) -> Result<Vec<Selection>, Error> {
        self.all_of(Workspace::topics_read_ahead, stage)
    }

    fn all_of(&self, topics: fn(&Workspace) -> Vec<Topic>, stage: Option<Stage>) -> Result<Vec<Selection>, Error> {
        let own = |project: &Workspace| Sweep::of(project).selections(topics(project), stage);
        let (mut selections, packages) = rayon::join(|| own(self.workspace), || self.workspace.packages());
        selections.extend(packages?.iter().flat_map(own));
        if selections.is_empty() {
            return Err(self.workspace.no_documents());
        }
        selections.retain(|selection| !selection.units.is_empty());
        Ok(selections)
    }

    fn selections(&self, topics: Vec<Topic>, stage: Option<Stage>) -> Vec<Selection> {
        topics.into_iter().map(|topic| self.selection(topic, stage)).collect()
    }

    fn selection(&self, topic: Topic, stage: Option<Stage>) -> Selection {
        Selection { project: Some(self.workspace.clone()), ..Selection::of(topic, stage) }
    }

    /// Among many plans, one nearly always names a file that has to be looked for, and the others would wait meanwhile.
    pub fn list_sources_ahead(&self) {
        let codebase = Codebase::of_project(self.workspace.files.clone());
        // If no thread of the pool is free for it, the first rule that needs the list makes it.
        rayon::spawn(move || codebase.list());
    }

    /// The topics whose documents a branch touches, here and in the packages.
    pub fn changed(&self, stage: Option<Stage>, revision: &str) -> Result<Vec<Selection>, Error> {
        let changed = self.workspace.files.history()?.changed_since(revision)?;
        let mut selections = Vec::new();
        for project in self.workspace.projects()? {
            let folder = project.files.package();
            let own = changed.iter().filter_map(|path| path.below(&folder)).map(FilePath::from).collect();
            selections.extend(Sweep::of(&project).touched(stage, &own));
        }
        if selections.is_empty() && self.workspace.topics().is_empty() {
            self.refuse_project_below(&changed)?;
        }
        Ok(selections)
    }

    fn touched(&self, stage: Option<Stage>, changed: &HashSet<FilePath>) -> Vec<Selection> {
        let files = &self.workspace.files;
        let bereft = changed.iter().filter(|path| !files.exists(path)).flat_map(|path| {
            let owners = FORMATS.iter().filter(|format| format.abilities().names_topic_by_path);
            owners.filter_map(|format| Some((format.name(), format.recognise(&**files, path, None)?.name)))
        });
        let bereft: HashSet<(&str, String)> = bereft.collect();
        let is_touched = |topic: &Topic| {
            let whole = self.workspace.complete(topic.clone());
            bereft.contains(&(topic.format.name(), topic.name.clone()))
                || whole.files().chain(&homes(files, topic)).any(|it| changed.contains(it))
        };
        let touched = self.workspace.topics().into_iter().filter(is_touched).map(|topic| self.selection(topic, stage));
        touched.filter(|selection| !selection.units.is_empty()).collect()
    }

    /// Hooks and CI steps run from the repository's top, where finding nothing must not pass for a clean check.
    fn refuse_project_below(&self, changed: &[FilePath]) -> Result<(), Error> {
        let documents = changed.iter().filter(|path| path.is_markdown());
        let roots = documents.filter_map(|path| root::find(&self.workspace.files.absolute(&path.folder())));
        let listed: Vec<FilePath> = self.workspace.projects()?.iter().map(|project| project.files.package()).collect();
        let folders = roots.filter_map(|root| root::relative(self.workspace.root(), &root));
        match folders.filter(|it| !listed.contains(it)).min() {
            Some(folder) => {
                Error::refused(format!("the changed documents are in {folder}; add that folder to the call"))
            }
            None => Ok(()),
        }
    }

    /// The units of the topics that have one of these files. A draft that git does not know is no part of the commit.
    pub fn with_files(&self, stage: Option<Stage>, files: &[PathBuf]) -> Vec<Selection> {
        let is_own =
            |file: &PathBuf| file.parent().and_then(root::find).is_none_or(|root| root == self.workspace.root());
        let own = files.iter().map(|file| root::absolute(file)).filter(is_own);
        let given: HashSet<FilePath> = own.filter_map(|file| root::relative(self.workspace.root(), &file)).collect();
        let is_in_commit = |unit: &Unit| {
            let is_tracked =
                || self.workspace.files.history().is_ok_and(|git| git.find_version(&unit.path, &|_| true).is_some());
            unit.files().any(|file| given.contains(file)) || is_tracked()
        };
        let mut selections = Vec::new();
        for topic in self.workspace.topics() {
            let whole = self.workspace.complete(topic.clone());
            if whole.files().chain(&homes(&self.workspace.files, &whole)).any(|file| given.contains(file)) {
                let mut selection = Selection::of(topic, stage);
                selection.units.retain(is_in_commit);
                selections.extend(Some(selection).filter(|selection| !selection.units.is_empty()));
            }
        }
        selections
    }
}
