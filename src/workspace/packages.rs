//! The packages of a monorepo. One with documents of its own is a project of its own, with its own configuration and
//! reviews, so that it makes no difference whether specwalk is started there or at the top.

use std::{collections::BTreeSet, path::PathBuf, sync::Arc};

use super::{Error, Options, Workspace};
use crate::{
    engine::{Project, Topic},
    formats::FORMATS,
    read::{labels, tasks},
    store::{FileError, Files, StateFolder, config::ProjectConfig, packages, root},
    text::{FilePath, Words, safe},
};

static PLAN_WORDS: Words = Words::named("plan-names");

/// The folders below the root that may hold topics.
struct Folders {
    /// Each is a project of its own.
    packages: Vec<FilePath>,
    /// They belong to the project that they lie in.
    plain: Vec<FilePath>,
}

impl Workspace {
    fn folders(&self) -> Arc<Folders> {
        self.files.memo().get(|| {
            let mut folders = Folders { packages: Vec::new(), plain: Vec::new() };
            for folder in packages::candidates(self.root()) {
                let absolute = self.files.absolute(&folder);
                match root::find(&absolute) {
                    Some(own) if own == absolute => folders.packages.push(folder),
                    Some(own) if own != self.root() && own.starts_with(self.root()) => {}
                    _ => folders.plain.push(folder),
                }
            }
            folders
        })
    }

    /// This project, and then each of its packages.
    pub fn projects(&self) -> Result<Vec<Self>, Error> {
        Ok(std::iter::once(self.clone()).chain(self.packages()?).collect())
    }

    /// This project, and those in other folders of the repository that have any of these files.
    pub fn projects_of(&self, files: &[PathBuf], options: &Options) -> Result<Vec<Self>, Error> {
        let folders: BTreeSet<PathBuf> =
            files.iter().filter_map(|file| Some(root::absolute(file).parent()?.to_owned())).collect();
        let roots: BTreeSet<PathBuf> = folders.iter().filter_map(|folder| root::find(folder)).collect();
        let open = |root: PathBuf| if root == self.root() { Ok(self.clone()) } else { Self::at(root, options) };
        roots.into_iter().map(open).collect()
    }

    pub(super) fn packages(&self) -> Result<Vec<Self>, Error> {
        self.folders().packages.iter().map(|folder| self.package(folder)).collect()
    }

    /// [`Self::projects`], for a list. A broken configuration is reported when one of its topics is opened.
    pub(super) fn listed_projects(&self) -> Vec<Self> {
        let open = |folder| self.package(folder).unwrap_or_else(|_| self.in_folder(folder, ProjectConfig::default()));
        std::iter::once(self.clone()).chain(self.folders().packages.iter().map(open)).collect()
    }

    /// The project in a folder of this one, with the options of this call.
    pub fn package(&self, folder: &FilePath) -> Result<Self, Error> {
        match ProjectConfig::load(&self.files.absolute(folder)) {
            Ok(config) => Ok(self.in_folder(folder, config)),
            Err(error) => Err(FileError::new(folder.join(&error.path), error.reason).into()),
        }
    }

    fn in_folder(&self, folder: &FilePath, config: ProjectConfig) -> Self {
        let root = self.files.absolute(folder);
        let rules = config.rules.iter().map(|(id, level)| (id.clone(), level.0)).collect();
        let mut inputs = (*self.inputs).clone();
        (inputs.vague_words, inputs.placeholders) = (config.words.vague.clone(), config.words.placeholders.clone());
        Self {
            state: StateFolder::of_project(&root),
            files: Arc::new(Files::new(root, &config).in_package(self.files.package().join(folder))),
            settings: Arc::new(crate::engine::Settings { rules, ..(*self.settings).clone() }),
            inputs: Arc::new(inputs),
            config: Arc::new(config),
            named: None,
            ..self.clone()
        }
    }

    /// The topics in subfolders that are no projects of their own, each as naming its file would give it.
    pub(super) fn topics_below(&self) -> Vec<Topic> {
        let mut found = Vec::new();
        for folder in &self.folders().plain {
            let inner = Files::new(self.files.absolute(folder), &ProjectConfig::default());
            for topic in FORMATS.iter().flat_map(|format| format.topics(&inner)) {
                let path = topic.units.first().map(|unit| folder.join(&unit.path));
                found.extend(path.and_then(|path| self.recognise(&path, None)));
            }
        }
        found
    }

    /// `packages/api/add-keys`, for the topic `add-keys` of that package.
    pub fn name_of(&self, topic: &Topic) -> String {
        self.files.package().join(&topic.name).to_string()
    }

    /// Commands that open the Markdown files in which tasks can be read, the likeliest first.
    pub(super) fn likely_plans(&self) -> Vec<String> {
        const MOST_READ: usize = 500;
        const MOST_SHOWN: usize = 5;
        let mut found = Vec::new();
        for path in packages::markdown_files(self.root()).take(MOST_READ) {
            let Ok(document) = self.files.document(&path) else { continue };
            let title = document.headings().first().map_or("", |heading| &heading.title);
            let is_called_plan =
                [&*path, title].iter().any(|text| labels::has_any(&text.replace("plans", "plan"), &PLAN_WORDS));
            let has_tasks = document.headings().iter().any(|it| tasks::task_heading(&it.title).is_some());
            if has_tasks || is_called_plan && !tasks::items(&document).is_empty() {
                found.push((self.files.modified(&path), path));
            }
        }
        found.sort_by(|a, b| b.cmp(a));
        found.iter().take(MOST_SHOWN).map(|(_, path)| format!("`specwalk plan {}`", safe::shell_word(path))).collect()
    }
}
