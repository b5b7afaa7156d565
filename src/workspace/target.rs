//! What `[STAGE] [TARGET]` means: which project, which topic, and which of its units.

use std::path::Path;

use super::{Error, Options, Workspace, selector::Selector};
use crate::{
    engine::{Topic, Unit},
    review::Stage,
    store::{agent_plans, root},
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
            Some(name) => Selector::of(self).named(name, target.stage)?,
            None => Selector::of(self).newest(target.stage)?,
        };
        match target.stage.filter(|_| selection.units.is_empty()) {
            Some(stage) => {
                let name = &selection.topic.name;
                Error::refused(format!("{name} has no {stage}; `specwalk status` shows which stages each topic has"))
            }
            None => Ok(selection),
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
}
