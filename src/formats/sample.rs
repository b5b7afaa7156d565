//! A fixture folder in memory, for tests that plant one fault in a clean project.

use std::collections::BTreeMap;

use include_dir::Dir;

use super::{Context, Rule, testing::MemoryProject};
use crate::{review::Stage, text::Language};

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
        let outcome = (rule.check)(&self.context());
        let describe = |hit: &super::Hit| {
            let (text, fix) = (hit.message.say(Language::En), hit.message.fix(Language::En));
            assert!(fix.is_some(), "{} has no fix", hit.message.id);
            let severity = hit.severity.unwrap_or(rule.severity).name();
            format!("{}:{} {severity} {text}", hit.place.path.name(), hit.place.line())
        };
        let found: Vec<String> = outcome.hits().iter().map(describe).collect();
        let agree = found.len() == expected.len() && found.iter().zip(expected).all(|(hit, words)| hit.contains(words));
        assert!(agree, "{} raised {found:#?}, not {expected:#?}", rule.id);
    }
}
