//! A project in memory, for the tests of readers and rules.

use std::{collections::BTreeMap, sync::Arc};

use include_dir::Dir;

use super::FORMATS;
use crate::{
    engine::{
        Context, Entry, Format, History, HistoryError, Inputs, Memo, NativeInput, NativeStyle, Outcome, PathKind,
        Project, Rule, Tree, Unreadable, Unshown,
    },
    review::{Finding, Severity, Stage},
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
        let own = topic.units_of(stage).find(|unit| unit.has(&path));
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
    let describe = |hit: &crate::engine::Hit| {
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

pub fn why_not_run(rule: &Rule, context: &Context) -> String {
    let Outcome::NotRun(reason) = (rule.check)(context) else { panic!("{} ran", rule.id) };
    reason.say(Language::En)
}

/// The native report of a unit whose only finding is a person's CRITICAL, at its start, under a checklist item.
pub fn native_with_own_finding(context: &Context, check: &str, style: NativeStyle) -> String {
    let (format, stage) = (context.topic.format, context.unit.stage);
    let phase = format.phases(stage).iter().find(|phase| phase.checks.iter().any(|it| it.id == check)).unwrap();
    let finding = Finding {
        place: Some(context.main().start()),
        ..crate::review::StoredFinding {
            key: "person/1".into(),
            phase: phase.name.into(),
            check: Some(check.into()),
            severity: Severity::Critical,
            text: "Holds never expire".into(),

            ..Default::default()
        }
        .into()
    };
    format
        .native(&NativeInput { context, findings: &[finding], outcomes: &[], unanswered: &[], round: 1, style })
        .unwrap()
}

/// A fixture folder in memory, for tests that plant one fault in a clean project.
#[derive(Clone)]
pub struct Sample {
    files: BTreeMap<String, String>,
    target: &'static str,
}

impl Sample {
    /// `target` is the file or folder of the plan under test.
    pub fn new(folder: &Dir, target: &'static str) -> Self {
        let (mut files, mut folders) = (BTreeMap::new(), vec![folder]);
        while let Some(folder) = folders.pop() {
            folders.extend(folder.dirs());
            for file in folder.files() {
                files
                    .insert(file.path().to_string_lossy().replace('\\', "/"), file.contents_utf8().unwrap().to_owned());
            }
        }
        Self { files, target }
    }

    /// Replaces the first `old`, which must be there.
    pub fn edit(self, path: &str, old: &str, new: &str) -> Self {
        assert!(self.files[path].contains(old), "{path} has no `{old}`");
        let text = self.files[path].replacen(old, new, 1);
        self.with(path, &text)
    }

    /// Replaces every `old`, which must be there.
    pub fn edit_all(self, path: &str, old: &str, new: &str) -> Self {
        assert!(self.files[path].contains(old), "{path} has no `{old}`");
        let text = self.files[path].replace(old, new);
        self.with(path, &text)
    }

    pub fn with(mut self, path: &str, text: &str) -> Self {
        self.files.insert(path.to_owned(), text.to_owned());
        self
    }

    pub fn without(mut self, path: &str) -> Self {
        self.files.remove(path).unwrap();
        self
    }

    pub fn context(&self) -> Context {
        let files: Vec<(&str, &str)> = self.files.iter().map(|(path, text)| (&**path, &**text)).collect();
        MemoryProject::new(&files).context(Stage::Plan, self.target)
    }

    /// Asserts that the rule's hits, as `FILE:LINE SEVERITY text`, hold these words, one each. Each has a fix.
    #[track_caller]
    pub fn raises(&self, rule: &Rule, expected: &[&str]) {
        let context = self.context();
        let outcome = (rule.check)(&context);
        outcome.hits().iter().for_each(|hit| assert!(hit.message.fix(Language::En).is_some(), "{hit:?} has no fix"));
        let described = outcome.hits().iter().zip(hits(rule, &context));
        let found: Vec<String> = described.map(|(hit, text)| format!("{}:{text}", hit.place.path.name())).collect();
        let agree = found.len() == expected.len() && found.iter().zip(expected).all(|(hit, words)| hit.contains(words));
        assert!(agree, "{} raised {found:#?}, not {expected:#?}", rule.id);
    }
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

    fn formats(&self) -> &'static [&'static dyn Format] {
        FORMATS
    }

    fn history(&self) -> Result<&dyn History, HistoryError> {
        self.history.as_deref().ok_or(HistoryError::NoRepository)
    }

    fn work_tree(&self) -> Arc<dyn Tree> {
        Arc::new(MemoryTree(self.files.clone()))
    }

    fn memo(&self) -> &Memo {
        &self.memo
    }
}

struct MemoryTree(BTreeMap<FilePath, Arc<Document>>);

impl Tree for MemoryTree {
    fn files(&self) -> Vec<FilePath> {
        self.0.keys().cloned().collect()
    }

    fn kind(&self, path: &FilePath) -> Option<PathKind> {
        let folder = || self.0.keys().any(|file| file.below(path).is_some()).then_some(PathKind::Folder);
        self.0.contains_key(path).then_some(PathKind::File).or_else(folder)
    }

    fn bytes(&self, path: &FilePath) -> Result<Vec<u8>, Unshown> {
        self.0.get(path).map(|file| file.text().into()).ok_or(Unshown::Missing)
    }
}
