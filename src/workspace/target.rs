//! What `[STAGE] [TARGET]` means: which project, which topic, and which of its units.

use std::path::Path;

use foldhash::HashSet;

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
    /// The project that it was found in, where a call takes in several.
    pub project: Option<Workspace>,
}

impl Selection {
    /// The units of one stage, or all.
    pub fn of(topic: Topic, stage: Option<Stage>) -> Self {
        let units = topic.units.iter().filter(|unit| stage.is_none_or(|stage| unit.stage == stage)).cloned().collect();
        Self { topic, units, is_whole_chain: stage.is_none(), project: None }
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

    /// Every topic here and in the packages, each with the units that are its own.
    pub fn select_all(&self, stage: Option<Stage>) -> Result<Vec<Selection>, Error> {
        let (mut selections, packages) = rayon::join(|| self.selections(stage), || self.packages());
        selections.extend(packages?.iter().flat_map(|package| package.selections(stage)));
        if selections.is_empty() {
            return Err(self.no_documents());
        }
        selections.retain(|selection| !selection.units.is_empty());
        Ok(selections)
    }

    fn selections(&self, stage: Option<Stage>) -> Vec<Selection> {
        self.topics().into_iter().map(|topic| self.selection(topic, stage)).collect()
    }

    fn selection(&self, topic: Topic, stage: Option<Stage>) -> Selection {
        Selection { project: Some(self.clone()), ..Selection::of(topic, stage) }
    }

    /// The topics whose documents a branch touches, here and in the packages.
    pub fn select_changed(&self, stage: Option<Stage>, revision: &str) -> Result<Vec<Selection>, Error> {
        let changed = self.files.history()?.changed_since(revision)?;
        let mut selections = Vec::new();
        for project in self.projects()? {
            let folder = project.files.package();
            let own = changed.iter().filter_map(|path| path.below(&folder)).map(FilePath::from).collect();
            selections.extend(project.select_touched(stage, &own));
        }
        if selections.is_empty() && self.topics().is_empty() {
            self.refuse_project_below(&changed)?;
        }
        Ok(selections)
    }

    fn select_touched(&self, stage: Option<Stage>, changed: &HashSet<FilePath>) -> Vec<Selection> {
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
        let touched = self.topics().into_iter().filter(is_touched).map(|topic| self.selection(topic, stage));
        touched.filter(|selection| !selection.units.is_empty()).collect()
    }

    /// Hooks and CI steps run from the repository's top, where finding nothing must not pass for a clean check.
    fn refuse_project_below(&self, changed: &[FilePath]) -> Result<(), Error> {
        let documents = changed.iter().filter(|path| path.is_markdown());
        let roots = documents.filter_map(|path| root::find(&self.files.absolute(&path.folder())));
        let listed: Vec<FilePath> = self.projects()?.iter().map(|project| project.files.package()).collect();
        match roots.filter_map(|root| root::relative(self.root(), &root)).filter(|it| !listed.contains(it)).min() {
            Some(folder) => {
                Error::refused(format!("the changed documents are in {folder}; add that folder to the call"))
            }
            None => Ok(()),
        }
    }

    pub fn no_documents(&self) -> Error {
        let (root, docs) = (self.root().display(), &self.config.docs_root);
        let way_out = match self.likely_plans().join(", ") {
            commands if commands.is_empty() => "name a file (`specwalk plan FILE`), or try `specwalk demo`".to_owned(),
            commands => format!("some Markdown files look like plans, so try {commands}"),
        };
        Error::Refused(format!("{root}: no documents found in {docs} or any other known place; {way_out}"))
    }

    fn select_newest(&mut self, stage: Option<Stage>) -> Result<Selection, Error> {
        let mut all = self.select_all(None)?;
        if all.iter().any(|it| it.project.as_ref().is_some_and(|project| project.root() == self.root())) {
            all.retain(|it| it.project.as_ref().is_some_and(|project| project.root() == self.root()));
        }
        let mut candidates = Vec::new();
        for selection in all.iter().rev() {
            let project = selection.project.as_ref().unwrap_or(self);
            for unit in selection.units.iter().filter(|unit| stage.is_none_or(|stage| unit.stage == stage)) {
                candidates.push((project.newest(unit.files()), project, &selection.topic, unit));
            }
        }
        let Some((_, project, topic, unit)) = candidates.into_iter().max_by(|a, b| a.0.cmp(&b.0)) else {
            let stage = stage.unwrap_or(Stage::Plan);
            return Error::refused(format!("no topic has a {stage}; name its file: `specwalk {stage} FILE`"));
        };
        let mut selection = Selection::of(project.complete(topic.clone()), stage);
        selection.units.retain(|own| stage.is_none() || own == unit);
        *self = project.clone();
        Ok(selection)
    }

    /// A topic of a subfolder or of a package, by its own name or with the package's folder before it.
    fn select_below(&mut self, name: &str, stage: Option<Stage>) -> Result<Option<Selection>, Error> {
        let mut found = Vec::new();
        for project in self.projects()? {
            for topic in project.topics() {
                let name = name.strip_prefix(topic.format.name()).and_then(|it| it.strip_prefix(':')).unwrap_or(name);
                found.extend((topic.name == name || project.name_of(&topic) == name).then(|| (project.clone(), topic)));
            }
        }
        match &found[..] {
            [] => Ok(None),
            [(project, topic)] => {
                *self = project.clone();
                Ok(Some(Selection::of(self.complete(topic.clone()), stage)))
            }
            [one, other, ..] => {
                let [one, other] =
                    [one, other].map(|(it, topic)| format!("{}:{}", topic.format.name(), it.name_of(topic)));
                Error::refused(format!("several topics are called {name}; say {one} or {other}"))
            }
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
        if topics.is_empty()
            && let Some(selection) = self.select_below(name, stage)?
        {
            return Ok(selection);
        }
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
