//! The merged text of one file, from git's three versions and from what the work tree has now.
//!
//! A person may have begun to resolve the file, and what they wrote there is never replaced.

use std::sync::Arc;

use foldhash::HashSet;

use super::super::{Error, Workspace};
use crate::{
    engine::Project,
    review::{
        Layout, Stage, Stamp, Texts,
        merge::{self, Remark, Versions, rows},
    },
    store::{
        FileError,
        unmerged::{self, Unmerged},
    },
    text::{
        Document, conflicts, encoding,
        yaml::{self, Node},
    },
};

/// The keys of frontmatter that specwalk writes.
const OWN_KEYS: [&str; 3] = ["review", "result_check", "chain"];

pub struct Conflicted<'a> {
    workspace: &'a Workspace,
    pub working: Arc<Document>,
    /// Empty where a version has no such file.
    versions: Versions<Document>,
    /// git takes UTF-16 for binary, and leaves our version in the work tree with no markers.
    is_unmarked: bool,
}

fn is_block(key: &str) -> bool {
    matches!(key, "review" | "result_check") || Stage::named(key).is_some()
}

fn has_markers(text: &str) -> bool {
    text.lines().any(conflicts::is_marker)
}

fn has_review(document: &Document) -> bool {
    document.frontmatter().is_ok_and(|map| OWN_KEYS.iter().any(|key| Layout::recorded_stage(map.get(key)).is_some()))
}

impl<'a> Conflicted<'a> {
    /// `None` for a Markdown file that holds neither a review nor the task log.
    pub fn read(workspace: &'a Workspace, file: &Unmerged, is_sidecar: bool) -> Result<Option<Self>, Error> {
        let bytes = file.versions(workspace.root())?;
        let is_deleted = bytes.ours.is_none() || bytes.theirs.is_none();
        let is_binary = bytes.ours.as_ref().is_some_and(|bytes| bytes.contains(&0));
        let texts = bytes.map(|bytes| encoding::decode(bytes.unwrap_or_default()).map(|(text, _)| text));
        let is_unreadable = texts.ours.is_err() || texts.theirs.is_err();
        let versions = texts.map(|text| Document::new(file.path.clone(), text.unwrap_or_default()));
        let is_own = is_sidecar || file.path == *workspace.files.task_log();
        if !is_own && !has_review(&versions.ours) && !has_review(&versions.theirs) {
            return Ok(None);
        }
        if is_deleted || is_unreadable {
            let reason = "one side has deleted it or made it unreadable; choose with `git add` or `git rm`";
            return Err(FileError::new(&file.path, reason).into());
        }
        let working = workspace.files.document(&file.path).map_err(FileError::from)?;
        let is_unmarked = is_binary && working.text() == versions.ours.text();
        Ok(Some(Self { workspace, working, versions, is_unmarked }))
    }

    /// A line that both sides have is an example of a marker, and no conflict.
    pub fn first_marker_in(&self, text: &str) -> Option<usize> {
        let count = |text: &str, marker: &str| text.lines().filter(|line| *line == marker).count();
        let sides = [&self.versions.ours, &self.versions.theirs];
        let is_new = |line: &str| sides.iter().all(|side| count(side.text(), line) < count(text, line));
        text.lines().position(|line| conflicts::is_marker(line) && is_new(line)).map(|index| index + 1)
    }

    fn fault(&self, reason: impl std::fmt::Display) -> Error {
        FileError::new(&self.working.path, reason).into()
    }

    fn merge_lines(&self, texts: Versions<&str>) -> Result<String, Error> {
        Ok(unmerged::merge_lines(self.workspace.root(), texts)?)
    }

    /// Before a part of the work tree's file is made anew from git's versions.
    fn refuse_if_edited(&self, part: &str) -> Result<(), Error> {
        let Versions { base, ours, theirs } = &self.versions;
        let known: HashSet<&str> = [base, ours, theirs].into_iter().flat_map(|it| it.text().lines()).collect();
        let is_gits = |line: &str| ["<<<<<<<", "|||||||", "=======", ">>>>>>>"].iter().any(|it| line.starts_with(it));
        match part.lines().position(|line| !known.contains(line) && !is_gits(line)) {
            Some(index) => Err(self.fault(format!(
                "line {} is in neither branch, so its merge was begun by hand; finish it, or start again with `git checkout --merge`",
                index + 1
            ))),
            None => Ok(()),
        }
    }

    pub fn task_log(&self) -> Result<String, Error> {
        if !has_markers(self.working.text()) && !self.is_unmarked {
            return Ok(self.working.text().to_owned());
        }
        self.refuse_if_edited(self.working.text())?;
        let logs = self.versions.as_ref().map(rows::Log::read);
        let around = self.merge_lines(logs.as_ref().map(|log| &*log.around))?;
        Ok(around.replace(rows::PLACEHOLDER, &rows::merge(logs.as_ref())))
    }

    pub fn sidecar(&self, remarks: &mut Vec<Remark>) -> Result<String, Error> {
        let texts = self.versions.as_ref().map(Document::text);
        if is_resolved_by_hand(self.working.text(), texts) {
            return Ok(mended(self.working.text(), remarks).unwrap_or_else(|| self.working.text().to_owned()));
        }
        self.refuse_if_edited(self.working.text())?;
        let units = texts_under(self.workspace, &self.working.path);
        self.merged_yaml(texts, &|_| true, &|stamp| units.iter().any(|texts| texts.matches(stamp)), remarks)
    }

    pub fn document(&self, remarks: &mut Vec<Remark>) -> Result<String, Error> {
        let yamls = self.versions.as_ref().map(|it| it.frontmatter_text().unwrap_or_default());
        let body = match self.working.frontmatter_text().filter(|yaml| !self.is_unmarked && conflicts_end_within(yaml))
        {
            Some(yaml) if is_resolved_by_hand(yaml, yamls) => {
                let yaml = mended(yaml, remarks).unwrap_or_else(|| yaml.to_owned());
                return Ok(format!("---\n{yaml}---\n{}", self.working.body_text()));
            }
            Some(yaml) => {
                self.refuse_if_edited(&format!("---\n{yaml}")).map(|()| self.working.body_text().to_owned())?
            }
            None if !self.is_unmarked && !has_markers(self.working.text()) => self.working.text().to_owned(),
            // A conflict reaches from the frontmatter into the body, so the two cannot be told apart there.
            None => {
                self.refuse_if_edited(self.working.text())?;
                self.merge_lines(self.versions.as_ref().map(Document::body_text))?
            }
        };
        let texts =
            Texts::new(vec![Document::new(self.working.path.clone(), format!("---\n---\n{body}")).into()], true);
        let yaml = self.merged_yaml(yamls, &|key| OWN_KEYS.contains(&key), &|stamp| texts.matches(stamp), remarks)?;
        Ok(format!("---\n{yaml}---\n{body}"))
    }

    /// Our text, changed to say what both say. The keys that are not specwalk's own are merged line by line.
    fn merged_yaml(
        &self,
        texts: Versions<&str>,
        is_own: &dyn Fn(&str) -> bool,
        is_current: &dyn Fn(&Stamp) -> bool,
        remarks: &mut Vec<Remark>,
    ) -> Result<String, Error> {
        let parts = texts.map(|text| split_keys(text, is_own));
        let others = parts.as_ref().map(|(_, others)| &**others);
        let has_changed_others = others.theirs != others.base && others.theirs != others.ours;
        let read = |text: &str| yaml::read_map(text, 1).map_err(|error| self.fault(format!("on one side, {error}")));
        let own = parts.as_ref().map(|(own, _)| &**own);
        let maps =
            Versions { base: read(own.base).unwrap_or_default(), ours: read(own.ours)?, theirs: read(own.theirs)? };
        let maps = maps.as_ref();
        let merged = maps.merged_by(|key| match is_block(key) {
            true => merge::block(maps.get(key), is_current, remarks),
            false => maps.get(key).merged(),
        });
        let unwritable = || self.fault("its YAML cannot be changed safely; merge it by hand");
        if has_changed_others {
            return Ok(self.merge_lines(others)? + &yaml::patch(own.ours, maps.ours, &merged).ok_or_else(unwritable)?);
        }
        let before = read(texts.ours)?;
        let mut after = before.clone();
        merged.entries().iter().for_each(|(key, value)| *after.entry(key) = value.clone());
        yaml::patch(texts.ours, &before, &after).ok_or_else(unwritable)
    }
}

/// The texts of the units whose reviews this sidecar holds.
fn texts_under(workspace: &Workspace, sidecar: &crate::text::FilePath) -> Vec<Texts> {
    let topics = workspace.topics().into_iter().filter(|topic| super::storage::sidecar(topic) == *sidecar);
    let units = topics.flat_map(|topic| topic.units);
    units
        .map(|unit| Texts::new(unit.files().filter_map(|it| workspace.files.document(it).ok()).collect(), false))
        .collect()
}

/// Taking one side whole, as `git checkout --ours` does, is no merge of the reviews.
fn is_resolved_by_hand(yaml: &str, sides: Versions<&str>) -> bool {
    !has_markers(yaml) && yaml != sides.ours && yaml != sides.theirs
}

fn conflicts_end_within(text: &str) -> bool {
    text.lines().rfind(|line| conflicts::is_marker(line)).is_none_or(|last| last.starts_with('>'))
}

/// The lines of the wanted top-level keys, and all other lines.
fn split_keys(yaml: &str, is_wanted: &dyn Fn(&str) -> bool) -> (String, String) {
    let (mut wanted, mut others, mut is_in_wanted) = (String::new(), String::new(), false);
    for line in yaml.split_inclusive('\n') {
        if !line.starts_with([' ', '\t', '\n', '-', '#']) {
            is_in_wanted = is_wanted(line.split(':').next().unwrap_or_default().trim_matches(['"', '\'', ' ']));
        }
        if is_in_wanted { &mut wanted } else { &mut others }.push_str(line);
    }
    (wanted, others)
}

/// `None` if no id or key stands twice, or the YAML cannot be read.
fn mended(yaml: &str, remarks: &mut Vec<Remark>) -> Option<String> {
    let before = yaml::read_map(yaml, 1).ok()?;
    let mut after: Node = before.clone();
    for (key, _) in before.entries().iter().filter(|(key, block)| is_block(key) && block.is_map()) {
        remarks.extend(merge::mend_ids(after.entry(key)));
    }
    yaml::patch(yaml, &before, &after).filter(|mended| mended != yaml)
}

/// The new text of a file that holds reviews, if it has an id twice.
pub fn with_ids_mended(document: &Document) -> Option<(String, Vec<Remark>)> {
    let mut remarks = Vec::new();
    let text = match document.frontmatter_text() {
        Some(yaml) => format!("---\n{}---\n{}", mended(yaml, &mut remarks)?, document.body_text()),
        None if document.path.has_extension("yaml") => mended(document.text(), &mut remarks)?,
        None => return None,
    };
    Some((text, remarks))
}
