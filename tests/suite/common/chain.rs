//! One small topic in which no rule finds anything, and ways to spoil and inspect it.

use std::{collections::BTreeMap, fs, path::PathBuf};

use serde_json::Value;
use specwalk::for_tests::{
    Depth, Document, FindingKey, Language, NewFinding, Options, Session, Severity, StateFolder, Target, Workspace,
};

use super::{Output, Project};

pub const INTENT: &str = "docs/superpowers/intents/2026-04-01-labels-intent.md";
pub const SPEC: &str = "docs/superpowers/specs/2026-04-02-labels-design.md";
pub const PLAN: &str = "docs/superpowers/plans/2026-04-03-labels.md";
pub const LOG: &str = "docs/TODO.md";

/// A CRITICAL finding of the phase `structure`, wherever it stands.
pub const PLACEHOLDER: &str = "TODO: choose the font";

pub fn labels() -> Project {
    Project::fixture("chain")
}

/// The plan has one CRITICAL finding, F-001, in Task 1.
pub fn blocked() -> Project {
    let project = labels();
    project.edit(PLAN, "1 test passes\n", &format!("1 test passes\n\n{PLACEHOLDER}\n"));
    project
}

/// Frontmatter as another tool writes it: a current hash, then these lines of its `review` block.
pub fn reviewed_elsewhere(project: &Project, block: &str) {
    let body = project.read(PLAN);
    let hash = Document::new(PLAN.into(), body.clone()).body_hash_when_saved();
    project.write(PLAN, format!("---\nreview:\n  plan_hash: \"{hash}\"\n{block}---\n{body}"));
}

/// A document as the screen opens it, in this process, and the index of its unit.
pub fn open(project: &Project, path: &str, reviewer: &str) -> (Session, usize) {
    let options = Options { reviewer: Some(reviewer.into()), language: Some(Language::En), ..Options::default() };
    let mut workspace = Workspace::at(project.root.clone(), &options).expect("the project");
    workspace.state = StateFolder::at(project.home.path().join("state"));
    let target = Target { stage: None, name: Some(project.root.join(path).display().to_string()) };
    let selection = workspace.select(&target).expect("the document");
    let mut session = Session::open(workspace, selection.topic.clone());
    let index = session.indices(&selection)[0];
    session.check(index, Depth::Checked).expect("its check");
    (session, index)
}

/// A person's finding, this many lines into the body. Returns its key.
pub fn raise(session: &mut Session, index: usize, line: usize, severity: Severity, text: &str) -> FindingKey {
    let document = session.current(index).expect("the document").context.main();
    let (key, text, place) = (FindingKey::of_person(), text.to_owned(), document.place(document.body().first + line));
    let (quote, fix, phase) = (Some(text.clone()), Some(text.clone()), "structure".to_owned());
    let new = NewFinding {
        key: key.clone(),
        phase,
        check: None,
        severity,
        place,
        quote,
        text,
        fix,
        is_question: false,
        suggestion: None,
        source: None,
    };
    session.raise(index, vec![new]).expect("a finding");
    key
}

/// Frontmatter as a reader other than specwalk's sees it.
#[track_caller]
pub fn stored(project: &Project, path: &str) -> Value {
    let text = project.read(path);
    let (yaml, _) = text.split_once("\n---\n").expect("frontmatter");
    serde_yaml::from_str(yaml).expect("valid YAML")
}

#[track_caller]
pub fn body(project: &Project, path: &str) -> String {
    project.read(path).split_once("\n---\n").expect("frontmatter").1.to_owned()
}

/// One field of each of a list's items.
#[track_caller]
pub fn each(list: &Value, field: &str) -> Vec<String> {
    list.as_array().expect("a list").iter().map(|item| item[field].as_str().unwrap_or("null").to_owned()).collect()
}

pub fn stored_verdicts(project: &Project, path: &str) -> Vec<String> {
    each(&stored(project, path)["review"]["findings"], "verdict")
}

/// Every file in and beside the project, but for the user's state.
pub fn files(project: &Project) -> BTreeMap<PathBuf, Vec<u8>> {
    let (mut files, mut folders) = (BTreeMap::new(), vec![project.home.path().to_owned()]);
    while let Some(folder) = folders.pop() {
        for entry in fs::read_dir(folder).expect("a folder").flatten().filter(|entry| entry.file_name() != "state") {
            match entry.file_type().expect("its type").is_dir() {
                true => folders.push(entry.path()),
                false => drop(files.insert(entry.path(), fs::read(entry.path()).unwrap_or_default())),
            }
        }
    }
    files
}

/// The call ends with status 2 and one line that has all these words, and no file changes.
#[track_caller]
pub fn is_refused(project: &Project, arguments: &[&str], words: &[&str]) {
    let before = files(project);
    project.run(arguments).complains(words);
    assert!(files(project) == before, "{arguments:?} wrote something");
}

impl Output {
    #[track_caller]
    pub fn says(self, words: &str) -> Self {
        assert!(self.out.contains(words), "no {words:?} in:\n{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn complains(self, words: &[&str]) -> Self {
        assert!(self.err.lines().count() == 1 && words.iter().all(|it| self.err.contains(it)), "{words:?}: {self:?}");
        self.exits(2)
    }
}
