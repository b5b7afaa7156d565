//! What `[STAGE] [TARGET]` means: which project, which topic, and which of its units.

use std::{collections::HashSet, path::Path};

use super::{Error, Options, Workspace, storage::homes};
use crate::{
    engine::{Project, Topic, Unit},
    formats::FORMATS,
    read::folders::is_chains,
    review::{Layout, Stage},
    store::{FileError, agent_plans, root},
    text::FilePath,
};

#[derive(Debug, Clone, Default)]
pub struct Target {
    pub stage: Option<Stage>,
    /// A path or a topic.
    pub name: Option<String>,
}

#[derive(Clone)]
pub struct Selection {
    pub topic: Topic,
    pub units: Vec<Unit>,
    /// No stage and no file was named, so the stages are taken in order.
    pub is_whole_chain: bool,
}

impl Selection {
    /// The units of one stage, or all.
    pub fn of(topic: Topic, stage: Option<Stage>) -> Self {
        let units = topic.units.iter().filter(|unit| stage.is_none_or(|stage| unit.stage == stage)).cloned().collect();
        Self { topic, units, is_whole_chain: stage.is_none() }
    }
}

impl Workspace {
    /// The project of the target if that is a path, or else of the current folder.
    pub fn discover(target: &Target, options: &Options) -> Result<Self, Error> {
        let here = root::absolute(Path::new("."));
        let path =
            target.name.as_ref().map(|name| root::absolute(Path::new(name))).filter(|path| root::kind(path).is_some());
        let Some(path) = path else { return Self::at(root::find(&here).unwrap_or(here), options) };
        if let Some(project) = agent_plans::project_of(&path) {
            return Self::at(project, options);
        }
        let folder = if root::kind(&path) == Some(root::Kind::Folder) { &path } else { path.parent().unwrap_or(&path) };
        let fallback = || if folder.starts_with(&here) { here.clone() } else { folder.to_owned() };
        Self::at(root::find(folder).unwrap_or_else(fallback), options)
    }

    /// Whether the target says no more than which project is meant.
    pub fn is_whole_project(&self, target: &Target) -> bool {
        target.stage.is_none() && self.name_in(target).is_none()
    }

    fn name_in<'a>(&self, target: &'a Target) -> Option<&'a str> {
        target.name.as_deref().filter(|name| root::absolute(Path::new(name)) != self.root())
    }

    pub fn select(&mut self, target: &Target) -> Result<Selection, Error> {
        let selection = match self.name_in(target) {
            Some(name) => self.select_named(name, target.stage)?,
            None => self.select_newest(target.stage)?,
        };
        match target.stage.filter(|_| selection.units.is_empty()) {
            Some(stage) => {
                let name = &selection.topic.name;
                Error::refused(format!("{name} has no {stage}; `specwalk status` shows which stages each topic has"))
            }
            None => Ok(selection),
        }
    }

    /// Every topic, each with the units that are its own.
    pub fn select_all(&self, stage: Option<Stage>) -> Result<Vec<Selection>, Error> {
        let topics = self.topics();
        if topics.is_empty() {
            return Err(self.no_documents());
        }
        Ok(topics.into_iter().map(|topic| Selection::of(topic, stage)).filter(|it| !it.units.is_empty()).collect())
    }

    /// The topics whose documents a branch touches.
    pub fn select_changed(&self, stage: Option<Stage>, revision: &str) -> Result<Vec<Selection>, Error> {
        let changed: HashSet<FilePath> = self.files.history()?.changed_since(revision)?.into_iter().collect();
        let topics = self.topics();
        if topics.is_empty() {
            self.refuse_project_below(&changed)?;
        }
        let deleted = changed.iter().filter(|path| !self.files.exists(path));
        let bereft = deleted.flat_map(|path| {
            let owners = FORMATS.iter().filter(|format| format.abilities().names_topic_by_path);
            owners.filter_map(|format| Some((format.name(), format.recognise(&*self.files, path, None)?.name)))
        });
        let bereft: HashSet<(&str, String)> = bereft.collect();
        let is_touched = |topic: &Topic| {
            bereft.contains(&(topic.format.name(), topic.name.clone()))
                || self.complete(topic.clone()).files().chain(&homes(&self.files, topic)).any(|it| changed.contains(it))
        };
        let touched = topics.into_iter().filter(is_touched).map(|topic| Selection::of(topic, stage));
        Ok(touched.filter(|selection| !selection.units.is_empty()).collect())
    }

    /// Hooks and CI steps run from the repository's top, where finding nothing must not pass for a clean check.
    fn refuse_project_below(&self, changed: &HashSet<FilePath>) -> Result<(), Error> {
        let documents = changed.iter().filter(|path| path.is_markdown());
        let roots = documents.filter_map(|path| root::find(&self.files.absolute(&path.folder())));
        match roots.filter_map(|root| root::relative(self.root(), &root)).filter(|folder| !folder.is_empty()).min() {
            Some(folder) => {
                Error::refused(format!("the changed documents are in {folder}; add that folder to the call"))
            }
            None => Ok(()),
        }
    }

    pub fn no_documents(&self) -> Error {
        let (root, docs) = (self.root().display(), &self.config.docs_root);
        Error::Refused(format!(
            "{root}: no documents found in {docs} or any other known place; name a file (`specwalk plan FILE`), or try `specwalk demo`"
        ))
    }

    fn select_newest(&self, stage: Option<Stage>) -> Result<Selection, Error> {
        let topics = self.topics();
        let first = topics.first().ok_or_else(|| self.no_documents())?;
        let Some(stage) = stage else { return Ok(Selection::of(self.complete(first.clone()), None)) };
        let units = topics.iter().flat_map(|topic| topic.units_of(stage).map(move |unit| (topic, unit)));
        match units.max_by_key(|(_, unit)| self.newest(unit.files())) {
            Some((topic, unit)) => {
                Ok(Selection { topic: self.complete(topic.clone()), units: vec![unit.clone()], is_whole_chain: false })
            }
            None => Error::refused(format!("no topic has a {stage}; name its file: `specwalk {stage} FILE`")),
        }
    }

    fn select_named(&mut self, name: &str, stage: Option<Stage>) -> Result<Selection, Error> {
        if let Some(selection) = self.select_agent_plan(name, stage) {
            return Ok(selection);
        }
        // specwalk prints paths from the project root, so those work from any folder too.
        let candidates = [root::absolute(Path::new(name)), root::absolute(&self.root().join(name))];
        let path = candidates
            .iter()
            .filter(|path| root::kind(path).is_some())
            .find_map(|path| root::relative(self.root(), path));
        if let Some(path) = &path {
            self.refuse_other_stage(path, stage)?;
            if let Some(selection) = self.select_path(path, stage) {
                return Ok(selection);
            }
        }
        let is_named =
            |topic: &Topic| topic.name == name || name.split_once(':') == Some((topic.format.name(), &topic.name));
        let topics = FORMATS.iter().flat_map(|format| format.topics(&*self.files));
        let mut topics: Vec<Topic> = topics.filter(is_named).collect();
        // A design that only lies beside another format's plan does not take that plan's name.
        let is_stray = |topic: &Topic| {
            topic.format.abilities().names_topic_by_path && topic.files().all(|it| !is_chains(&*self.files, it))
        };
        if !topics.iter().all(is_stray) {
            topics.retain(|topic| !is_stray(topic));
        }
        match (&topics[..], path) {
            ([topic], _) => Ok(Selection::of(self.complete(topic.clone()), stage)),
            ([one, other, ..], _) => {
                let (one, other) = (one.format.name(), other.format.name());
                Error::refused(format!("several topics are called {name}; say {one}:{name} or {other}:{name}"))
            }
            ([], Some(path)) if path.is_markdown() => {
                Err(FileError::new(name, "its folder does not tell its stage; put intent, spec or plan before it")
                    .into())
            }
            ([], Some(_)) => {
                let reason = "it is no document of a known format, and its name does not end in .md; \
                              `specwalk status` lists the topics";
                Err(FileError::new(name, reason).into())
            }
            ([], None) => candidates.iter().find_map(|path| self.select_missing(path, stage)).ok_or_else(|| {
                FileError::new(name, "no such file or topic; `specwalk status` lists the topics").into()
            }),
        }
    }

    /// A file holds one review, so taking it for another stage would pass that one's signatures off as this one's.
    fn refuse_other_stage(&self, path: &FilePath, named: Option<Stage>) -> Result<(), FileError> {
        let Some(named) = named.filter(|&stage| stage != Stage::Result && path.is_markdown()) else { return Ok(()) };
        let document = self.files.document(path).ok();
        let recorded = document.and_then(|it| Layout::recorded_stage(it.frontmatter().ok()?.get("review")));
        let is_by_its_folder =
            || self.recognise(path, None).is_some_and(|topic| topic.units_of(named).any(|unit| unit.path == *path));
        match recorded.filter(|&recorded| recorded != named && !is_by_its_folder()) {
            Some(own) => Err(FileError::new(path, format!("it was reviewed as the {own}; say {own}, not {named}"))),
            None => Ok(()),
        }
    }

    /// A unit whose first file is gone, in a format whose rules report that.
    fn select_missing(&mut self, path: &Path, stage: Option<Stage>) -> Option<Selection> {
        let path = root::relative(self.root(), path)?;
        let mut tolerant = FORMATS.iter().filter(|format| format.abilities().tolerates_unreadable);
        let topic = tolerant.find_map(|format| format.recognise(&*self.files, &path, stage))?;
        topic.units.iter().any(|unit| unit.path == path).then(|| self.select_path(&path, stage))?
    }

    fn select_path(&mut self, path: &FilePath, stage: Option<Stage>) -> Option<Selection> {
        let topic = self.recognise(path, stage)?;
        self.named = Some((path.clone(), stage));
        let mut selection = Selection::of(self.complete(topic), stage);
        let is_named =
            |unit: &Unit| unit.files().any(|file| file == path) && (stage.is_some() || unit.stage != Stage::Result);
        if selection.units.iter().any(is_named) {
            selection.units.retain(is_named);
            selection.is_whole_chain = false;
        }
        Some(selection)
    }
}
