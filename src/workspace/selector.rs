//! Which topic and which of its units a name, a path or no target at all stands for.

use std::path::Path;

use super::{Error, Selection, Sweep, Workspace, outside};
use crate::{
    engine::{Project, Topic, Unit},
    formats::{FORMATS, agent_plan},
    read::folders::is_chains,
    review::{Layout, Stage},
    store::{FileError, agent_plans::AgentPlans, root},
    text::FilePath,
};

/// Finds the one topic that a call means. The project becomes the package that has it.
pub struct Selector<'a> {
    workspace: &'a mut Workspace,
}

impl<'a> Selector<'a> {
    pub fn of(workspace: &'a mut Workspace) -> Self {
        Self { workspace }
    }

    pub fn newest(&mut self, stage: Option<Stage>) -> Result<Selection, Error> {
        let mut all = Sweep::of(self.workspace).all(None)?;
        if all.iter().any(|it| it.project.as_ref().is_some_and(|project| project.root() == self.workspace.root())) {
            all.retain(|it| it.project.as_ref().is_some_and(|project| project.root() == self.workspace.root()));
        }
        let mut candidates = Vec::new();
        for selection in all.iter().rev() {
            let project = selection.project.as_ref().unwrap_or(self.workspace);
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
        *self.workspace = project.clone();
        Ok(selection)
    }

    pub fn named(&mut self, name: &str, stage: Option<Stage>) -> Result<Selection, Error> {
        if let Some(selection) = self.select_agent_plan(name, stage) {
            return Ok(selection);
        }
        // specwalk prints paths from the project root, so those work from any folder too.
        let candidates = [root::absolute(Path::new(name)), root::absolute(&self.workspace.root().join(name))];
        let path = candidates
            .iter()
            .filter(|path| root::kind(path).is_some())
            .find_map(|path| root::relative(self.workspace.root(), path));
        if let Some(path) = &path {
            self.refuse_other_stage(path, stage)?;
            if let Some(selection) = self.select_path(path, stage) {
                return Ok(selection);
            }
        }
        let is_named =
            |topic: &Topic| topic.name == name || name.split_once(':') == Some((topic.format.name(), &topic.name));
        let topics = FORMATS.iter().flat_map(|format| format.topics(&*self.workspace.files));
        let mut topics: Vec<Topic> = topics.filter(is_named).collect();
        if topics.is_empty()
            && let Some(selection) = self.select_below(name, stage)?
        {
            return Ok(selection);
        }
        // A design that only lies beside another format's plan does not take that plan's name.
        let is_stray = |topic: &Topic| {
            topic.format.abilities().names_topic_by_path
                && topic.files().all(|it| !is_chains(&*self.workspace.files, it))
        };
        if !topics.iter().all(is_stray) {
            topics.retain(|topic| !is_stray(topic));
        }
        match (&topics[..], path) {
            ([topic], _) => Ok(Selection::of(self.workspace.complete(topic.clone()), stage)),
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

    /// A topic of a subfolder or of a package, by its own name or with the package's folder before it.
    fn select_below(&mut self, name: &str, stage: Option<Stage>) -> Result<Option<Selection>, Error> {
        let mut found = Vec::new();
        for project in self.workspace.projects()? {
            for topic in project.topics() {
                let name = name.strip_prefix(topic.format.name()).and_then(|it| it.strip_prefix(':')).unwrap_or(name);
                found.extend((topic.name == name || project.name_of(&topic) == name).then(|| (project.clone(), topic)));
            }
        }
        match &found[..] {
            [] => Ok(None),
            [(project, topic)] => {
                *self.workspace = project.clone();
                Ok(Some(Selection::of(self.workspace.complete(topic.clone()), stage)))
            }
            [one, other, ..] => {
                let [one, other] =
                    [one, other].map(|(it, topic)| format!("{}:{}", topic.format.name(), it.name_of(topic)));
                Error::refused(format!("several topics are called {name}; say {one} or {other}"))
            }
        }
    }

    /// A file holds one review, so taking it for another stage would pass that one's signatures off as this one's.
    fn refuse_other_stage(&self, path: &FilePath, named: Option<Stage>) -> Result<(), FileError> {
        let Some(named) = named.filter(|&stage| stage != Stage::Result && path.is_markdown()) else { return Ok(()) };
        let document = self.workspace.files.document(path).ok();
        let recorded = document.and_then(|it| Layout::recorded_stage(it.frontmatter().ok()?.get("review")));
        let is_by_its_folder = || {
            self.workspace
                .recognise(path, None)
                .is_some_and(|topic| topic.units_of(named).any(|unit| unit.path == *path))
        };
        match recorded.filter(|&recorded| recorded != named && !is_by_its_folder()) {
            Some(own) => Err(FileError::new(path, format!("it was reviewed as the {own}; say {own}, not {named}"))),
            None => Ok(()),
        }
    }

    /// A unit whose first file is gone, in a format whose rules report that.
    fn select_missing(&mut self, path: &Path, stage: Option<Stage>) -> Option<Selection> {
        let path = root::relative(self.workspace.root(), path)?;
        let mut tolerant = FORMATS.iter().filter(|format| format.abilities().tolerates_unreadable);
        let topic = tolerant.find_map(|format| format.recognise(&*self.workspace.files, &path, stage))?;
        topic.units.iter().any(|unit| unit.path == path).then(|| self.select_path(&path, stage))?
    }

    fn select_path(&mut self, path: &FilePath, stage: Option<Stage>) -> Option<Selection> {
        let topic = self.workspace.recognise(path, stage)?;
        self.workspace.named = Some((path.clone(), stage));
        let mut selection = Selection::of(self.workspace.complete(topic), stage);
        let is_named =
            |unit: &Unit| unit.files().any(|file| file == path) && (stage.is_some() || unit.stage != Stage::Result);
        if selection.units.iter().any(is_named) {
            selection.units.retain(is_named);
            selection.is_whole_chain = false;
        }
        Some(selection)
    }

    /// `name` is `agent-plan:NAME`, or the path of the agent's file.
    fn select_agent_plan(&self, name: &str, stage: Option<Stage>) -> Option<Selection> {
        let plans = AgentPlans::of(self.workspace.root());
        let plan = match name.split_once(':') {
            Some((agent_plan::NAME, name)) => plans.named(name),
            _ => plans.in_file(Path::new(name)),
        };
        plan.filter(|plan| stage.is_none_or(|stage| stage == plan.stage)).as_ref().map(outside::selection_of)
    }
}
