//! The project's `.specwalk.toml` and the user's own `config.toml`. Both are optional.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use etcetera::BaseStrategy;
use serde::{Deserialize, de::DeserializeOwned};

use super::{
    FileError, read_document,
    root::{self, DOCS_ROOT, PROJECT_FILE},
};
use crate::{
    formats,
    review::Severity,
    text::{FilePath, Language, lexicon},
};

const TASK_LOG: &str = "docs/TODO.md";

#[derive(Debug, Clone, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProjectConfig {
    pub docs_root: FilePath,
    pub task_log: FilePath,
    /// Whether a save writes the HTML report.
    pub report: bool,
    pub language: Option<Language>,
    pub rules: BTreeMap<String, RuleLevel>,
    pub words: Words,
}

impl Default for ProjectConfig {
    fn default() -> Self {
        let (docs_root, task_log) = (DOCS_ROOT.into(), TASK_LOG.into());
        Self { docs_root, task_log, report: true, language: None, rules: BTreeMap::new(), words: Words::default() }
    }
}

/// A rule's severity, or `None` for "off".
#[derive(Debug, Clone, Copy, Deserialize)]
#[serde(try_from = "String")]
pub struct RuleLevel(pub Option<Severity>);

impl TryFrom<String> for RuleLevel {
    type Error = String;

    fn try_from(word: String) -> Result<Self, String> {
        match Severity::named(&word) {
            None if !word.trim().eq_ignore_ascii_case("off") => {
                Err(format!("`{word}` is not critical, warning, info or off"))
            }
            level => Ok(Self(level)),
        }
    }
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default)]
pub struct Words {
    pub vague: Vec<String>,
    pub placeholders: Vec<String>,
    /// Additions to the lexicon's other lists.
    #[serde(flatten)]
    pub lists: lexicon::Lists,
}

impl ProjectConfig {
    pub fn load(project: &Path) -> Result<Self, FileError> {
        let mut config: Self = read(&project.join(PROJECT_FILE), PROJECT_FILE.into())?;
        for (key, path, usual) in
            [("docs_root", &mut config.docs_root, DOCS_ROOT), ("task_log", &mut config.task_log, TASK_LOG)]
        {
            let inside =
                FilePath::from_root(path).filter(|it| **it == *usual || root::holds(project, &project.join(&**it)));
            let outside = || {
                FileError::new(PROJECT_FILE, format!("`{key}` leads outside the project; give a path below its root"))
            };
            *path = inside.ok_or_else(outside)?;
        }
        if !config.task_log.is_markdown() {
            return Err(FileError::new(PROJECT_FILE, "`task_log` must name a Markdown file, such as docs/TODO.md"));
        }
        if let Some(name) = config.words.lists.keys().find(|name| lexicon::names().all(|known| known != *name)) {
            let known = lexicon::names().collect::<Vec<_>>().join(", ");
            return Err(FileError::new(
                PROJECT_FILE,
                format!("there is no list of words `{name}`; use placeholders, {known}"),
            ));
        }
        match config.rules.keys().find(|id| formats::rules().iter().all(|rule| rule.id != *id)) {
            Some(id) => {
                Err(FileError::new(PROJECT_FILE, format!("there is no rule `{id}`; `specwalk explain` lists them")))
            }
            None => Ok(config),
        }
    }

    /// The defaults, but with the documents where a faulty file says that they are.
    pub fn salvage(project: &Path) -> Self {
        let document = read_document(&project.join(PROJECT_FILE), PROJECT_FILE.into());
        let lines = document.iter().flat_map(|document| document.text().lines());
        let mut settings = lines.filter_map(|line| toml::from_str::<toml::Table>(line).ok());
        let docs_root = settings.find_map(|setting| FilePath::from_root(setting.get("docs_root")?.as_str()?));
        Self { docs_root: docs_root.unwrap_or_else(|| DOCS_ROOT.into()), ..Self::default() }
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Theme {
    /// The terminal's own colours.
    #[default]
    Terminal,
    /// No colour.
    Plain,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct UserConfig {
    pub name: Option<String>,
    /// Who takes over a shared keyboard.
    pub partner: Option<String>,
    pub language: Option<Language>,
    pub theme: Theme,
    /// A command that reads a brief and answers with findings.
    pub advisor: Option<String>,
    pub advisor_timeout_seconds: Option<u64>,
    /// A command that opens a terminal for a review that an agent asks for. An empty one opens none.
    pub launcher: Option<String>,
    /// For an action's name, its keys with spaces between them.
    pub keys: BTreeMap<String, String>,
}

impl UserConfig {
    pub fn file() -> Option<PathBuf> {
        Some(etcetera::choose_base_strategy().ok()?.config_dir().join("specwalk/config.toml"))
    }

    pub fn load() -> Result<Self, FileError> {
        Self::file().map_or_else(|| Ok(Self::default()), |file| read(&file, file.display().to_string().into()))
    }
}

fn read<T: DeserializeOwned + Default>(file: &Path, name: FilePath) -> Result<T, FileError> {
    if !file.exists() {
        return Ok(T::default());
    }
    let document = read_document(file, name)?;
    let text = document.slice(crate::text::Lines::new(1, document.line_count()));
    toml::from_str(text).map_err(|error| {
        let line = error.span().and_then(|span| text.get(..span.start)).map_or(1, |before| before.split('\n').count());
        FileError::new(format!("{}:{line}", document.path), error.message().trim().replace('\n', "; "))
    })
}
