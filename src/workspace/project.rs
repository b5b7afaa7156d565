//! A project with its configuration and the options of this call.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
    time::SystemTime,
};

use super::{Error, parallel};
use crate::{
    engine::{Inputs, Project, Settings, Topic},
    formats::FORMATS,
    model::{Deferred, RevisionRange},
    review::Stage,
    store::{
        self, FileError, Files, StateFolder,
        config::{ProjectConfig, UserConfig},
        environment, root, unmerged,
    },
    text::{FilePath, Language, safe},
};

#[derive(Debug, Clone, Default)]
pub struct Options {
    pub language: Option<Language>,
    pub reviewer: Option<String>,
    pub range: RevisionRange,
    pub request: Option<PathBuf>,
    pub requirements: Option<PathBuf>,
}

#[derive(Clone)]
pub struct Workspace {
    pub files: Arc<Files>,
    pub config: Arc<ProjectConfig>,
    pub user: Arc<UserConfig>,
    pub settings: Arc<Settings>,
    pub inputs: Arc<Inputs>,
    pub state: StateFolder,
    /// Given with `--as`, or handed the keyboard since.
    pub reviewer: Option<String>,
    /// The path that the call named, and with which stage.
    pub(super) named: Option<(FilePath, Option<Stage>)>,
}

impl Workspace {
    pub fn at(root: PathBuf, options: &Options) -> Result<Self, Error> {
        let (config, user) = (ProjectConfig::load(&root)?, UserConfig::load()?);
        Self::configured(root, options, config, user)
    }

    /// For a gate that must not fail open: with the defaults in place of a faulty configuration, and its fault.
    pub fn despite_faults(root: PathBuf, options: &Options) -> Result<(Self, Option<FileError>), Error> {
        let (config, user) = (ProjectConfig::load(&root), UserConfig::load());
        let fault = config.as_ref().err().or(user.as_ref().err()).cloned();
        let config = config.unwrap_or_else(|_| ProjectConfig::salvage(&root));
        Ok((Self::configured(root, options, config, user.unwrap_or_default())?, fault))
    }

    fn configured(root: PathBuf, options: &Options, config: ProjectConfig, user: UserConfig) -> Result<Self, Error> {
        crate::text::lexicon::extend(config.words.lists.clone());
        let read = |path: &PathBuf| {
            let file = root::absolute(path);
            let name = root::relative(&root, &file).unwrap_or_else(|| file.display().to_string().into());
            store::read_document(&file, name).map(Arc::new)
        };
        let inputs = Inputs {
            request: options.request.as_ref().map(read).transpose()?,
            requirements: options.requirements.as_ref().map(read).transpose()?,
            range: options.range.clone(),
            vague_words: config.words.vague.clone(),
            placeholders: config.words.placeholders.clone(),
        };
        let settings = Settings {
            language: options.language.or(config.language).or(user.language).unwrap_or_else(environment::language),
            rules: config.rules.iter().map(|(id, level)| (id.clone(), level.0)).collect(),
            today: Deferred::default(),
        };
        let workspace = Self {
            state: StateFolder::of_project(&root),
            files: Arc::new(Files::new(root, &config)),
            config: Arc::new(config),
            user: Arc::new(user),
            settings: Arc::new(settings),
            inputs: Arc::new(inputs),
            reviewer: options.reviewer.clone(),
            named: None,
        };
        Ok(workspace.fresh())
    }

    /// The same project, to be read from disk again.
    pub fn fresh(&self) -> Self {
        let today = Deferred::new(|| jiff::ZonedDateTime::now().date().to_string());
        Self {
            files: Arc::new(Files::new(self.root().to_owned(), &self.config).in_package(self.files.package())),
            settings: Arc::new(Settings { today, ..(*self.settings).clone() }),
            ..self.clone()
        }
    }

    pub fn root(&self) -> &Path {
        &self.files.root
    }

    /// Empty where the project is the whole repository, or is in none.
    pub fn folder_in_repository(&self) -> FilePath {
        let repository = root::repository(self.root());
        let own = repository.and_then(|top| root::relative(top, self.root())).unwrap_or_default();
        own.strip_suffix(&*self.files.package()).unwrap_or(&own).trim_end_matches('/').into()
    }

    /// Whether git is waiting for this file to be merged.
    pub fn is_unmerged(&self, path: &str) -> bool {
        unmerged::list(self.root()).is_ok_and(|files| files.iter().any(|file| *file.path == *path))
    }

    pub fn language(&self) -> Language {
        self.settings.language
    }

    /// The name that verdicts and signatures are recorded under.
    pub fn reviewer(&self) -> String {
        let from_git = || self.files.history().ok()?.user_name();

        let name =
            self.reviewer.clone().or_else(|| self.user.name.clone()).or_else(from_git).or_else(environment::login);
        name.map(|name| safe::one_line(&name)).filter(|name| !name.is_empty()).unwrap_or_else(|| "reviewer".into())
    }

    /// Newest first: by modification time, then by name. Each has only the units that carry its name.
    pub fn topics(&self) -> Vec<Topic> {
        self.newest_first(self.unordered_topics())
    }

    /// [`Self::topics`], with their documents read side by side. That also tells their times.
    pub(super) fn topics_read_ahead(&self) -> Vec<Topic> {
        let topics = self.unordered_topics();
        parallel::map(topics.iter().flat_map(Topic::files).collect(), |file| drop(self.files.document(file)));
        self.newest_first(topics)
    }

    fn newest_first(&self, mut topics: Vec<Topic>) -> Vec<Topic> {
        topics.sort_by_cached_key(|topic| std::cmp::Reverse(self.newest(topic.files())));
        topics
    }

    fn unordered_topics(&self) -> Vec<Topic> {
        let found = FORMATS.iter().flat_map(|format| format.topics(&*self.files));
        let mut topics: Vec<Topic> = found.map(Topic::with_results).collect();
        for topic in self.topics_below() {
            let is_listed = |other: &Topic| other.name == topic.name && other.format.name() == topic.format.name();
            match topics.iter_mut().find(|other| is_listed(other)) {
                Some(listed) => *listed = topic,
                None => topics.push(topic),
            }
        }
        topics
    }

    pub fn newest<'a>(&self, files: impl Iterator<Item = &'a FilePath>) -> Option<(SystemTime, String)> {
        files.filter_map(|path| Some((self.files.modified(path)?, path.name().to_owned()))).max()
    }

    /// The topic that a file or folder belongs to.
    pub fn recognise(&self, path: &FilePath, stage: Option<Stage>) -> Option<Topic> {
        FORMATS.iter().find_map(|format| format.recognise(&*self.files, path, stage))
    }

    /// Whether a file that is there is one of some topic's documents.
    pub fn is_document(&self, path: &FilePath) -> bool {
        self.files.exists(path) && self.recognise(path, None).is_some_and(|topic| topic.files().any(|own| own == path))
    }

    pub fn complete(&self, topic: Topic) -> Topic {
        topic.format.complete(&*self.files, topic).with_results()
    }

    /// A topic as it is on disk now, if it is still there.
    pub fn find_again(&self, topic: &Topic) -> Option<Topic> {
        let named = self.named.as_ref().and_then(|(path, stage)| topic.format.recognise(&*self.files, path, *stage));
        let listed = || topic.format.topics(&*self.files).into_iter().find(|other| other.name == topic.name);
        let below = || self.topics_below().into_iter().find(|other| other.name == topic.name);
        Some(self.complete(named.filter(|other| other.name == topic.name).or_else(listed).or_else(below)?))
    }
}
