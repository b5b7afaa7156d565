//! A project in memory, for the tests of readers and rules.

use std::{collections::BTreeMap, sync::Arc};

use super::{Context, Entry, FORMATS, History, HistoryError, Inputs, Memo, Project, Rule, Unreadable};
use crate::{
    review::Stage,
    text::{Document, FilePath, Language},
};

pub struct MemoryProject {
    files: BTreeMap<FilePath, Arc<Document>>,
    pub history: Option<Box<dyn History>>,
    docs_root: FilePath,
    task_log: FilePath,
    memo: Memo,
}

impl MemoryProject {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let document = |&(path, text): &(&str, &str)| (path.into(), Arc::new(Document::new(path.into(), text.into())));
        Self {
            files: files.iter().map(document).collect(),
            history: None,
            docs_root: "docs/superpowers".into(),
            task_log: "docs/TODO.md".into(),
            memo: Memo::default(),
        }
    }

    /// The unit of `stage` that `path` belongs to.
    pub fn context(self, stage: Stage, path: &str) -> Context {
        let path = FilePath::from(path);
        let topic = FORMATS.iter().find_map(|format| format.recognise(&self, &path, Some(stage))).unwrap();
        let topic = topic.format.complete(&self, topic);
        let own = topic.units_of(stage).find(|unit| unit.files().any(|file| *file == path));
        let unit = own.or_else(|| topic.units_of(stage).next()).unwrap().clone();
        Context::new(Arc::new(self), Arc::new(topic), unit, Arc::new(Inputs::default())).unwrap()
    }
}

/// The unit of `stage` that the first of the files belongs to.
pub fn context(stage: Stage, files: &[(&str, &str)]) -> Context {
    MemoryProject::new(files).context(stage, files[0].0)
}

/// A rule's hits as `LINE SEVERITY text`.
pub fn hits(rule: &Rule, context: &Context) -> Vec<String> {
    let outcome = (rule.check)(context);
    let describe = |hit: &super::Hit| {
        let severity = hit.severity.unwrap_or(rule.severity).name();
        format!("{} {severity} {}", hit.place.line(), hit.message.say(Language::En))
    };
    outcome.hits().iter().map(describe).collect()
}

/// The hits of every rule of the unit's stage, as `RULE: LINE SEVERITY text`.
pub fn all_hits(context: &Context) -> Vec<String> {
    let checks = context.topic.format.phases(context.unit.stage).iter().flat_map(|phase| phase.checks);
    let rules = checks.flat_map(|check| check.rules);
    rules.flat_map(|rule| hits(rule, context).into_iter().map(|hit| format!("{}: {hit}", rule.id))).collect()
}

impl Project for MemoryProject {
    fn document(&self, path: &str) -> Result<Arc<Document>, Unreadable> {
        self.files.get(path).cloned().ok_or_else(|| Unreadable { path: path.into(), reason: "no such file".into() })
    }

    fn exists(&self, path: &str) -> bool {
        self.files.keys().any(|file| **file == *path || file.below(path).is_some())
    }

    fn list(&self, folder: &str) -> Arc<[Entry]> {
        let entry = |rest: &str| Entry {
            path: FilePath::from(folder).join(rest.split('/').next().unwrap()),
            is_folder: rest.contains('/'),
        };
        let mut entries: Vec<Entry> = self.files.keys().filter_map(|file| file.below(folder)).map(entry).collect();
        entries.dedup();
        entries.into()
    }

    fn docs_root(&self) -> &FilePath {
        &self.docs_root
    }

    fn task_log(&self) -> &FilePath {
        &self.task_log
    }

    fn history(&self) -> Result<&dyn History, HistoryError> {
        self.history.as_deref().ok_or(HistoryError::NoRepository)
    }

    fn memo(&self) -> &Memo {
        &self.memo
    }
}
