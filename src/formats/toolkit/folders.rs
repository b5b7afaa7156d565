//! A topic is a folder, and its documents have fixed names.

use std::collections::HashMap;

use crate::{
    formats::{Format, Project, Topic, Unit},
    review::Stage,
    text::FilePath,
};

/// Where a toolkit keeps its topics.
pub struct Layout {
    pub format: &'static dyn Format,
    /// The folders whose subfolders are topics, or archives of topics.
    pub homes: &'static [&'static str],
    /// The files of a folder's intent, spec and plan.
    pub documents: fn(&dyn Project, &FilePath) -> [Vec<FilePath>; 3],
}

pub fn subfolders(project: &dyn Project, folder: &str) -> Vec<FilePath> {
    let entries = project.list(folder);
    entries.iter().filter(|it| it.is_folder && !it.path.name().starts_with('.')).map(|it| it.path.clone()).collect()
}

/// Those of the named files that a folder has, in any letter case, in the order of the names.
pub fn files(project: &dyn Project, folder: &str, names: &[&str]) -> Vec<FilePath> {
    let entries = project.list(folder);
    let find = |name: &&str| entries.iter().find(|it| !it.is_folder && it.path.name().eq_ignore_ascii_case(name));
    names.iter().filter_map(find).map(|entry| entry.path.clone()).collect()
}

fn without_date(name: &str) -> &str {
    let is_date = |(at, byte): (usize, u8)| if matches!(at, 4 | 7 | 10) { byte == b'-' } else { byte.is_ascii_digit() };
    if name.len() > 11 && name.bytes().take(11).enumerate().all(is_date) { &name[11..] } else { name }
}

impl Layout {
    /// The result is held against the plan or, without one, against the intent.
    fn units(&self, project: &dyn Project, folder: &FilePath) -> Vec<Unit> {
        let unit = |(stage, files): (Stage, Vec<FilePath>)| {
            let (first, more) = files.split_first()?;
            Some(Unit::new(stage, first.clone()).with_files(more.to_vec()))
        };
        let mut units: Vec<Unit> =
            Stage::ALL.into_iter().zip((self.documents)(project, folder)).filter_map(unit).collect();
        let subject = [Stage::Plan, Stage::Intent].iter().find_map(|&stage| units.iter().find(|it| it.stage == stage));
        units.extend(subject.map(Unit::result));
        units
    }

    /// A name that is used again gets `.2`, `.3`. The oldest keeps it bare, so archiving renames no topic.
    fn find(&self, project: &dyn Project) -> Vec<(FilePath, Topic)> {
        let (mut archived, mut open) = (Vec::new(), Vec::new());
        let read = |folder: FilePath| (self.units(project, &folder), folder);
        for (units, folder) in self.homes.iter().flat_map(|home| subfolders(project, home)).map(read) {
            match units.is_empty() {
                true => archived.extend(subfolders(project, &folder).into_iter().map(read)),
                false => open.push((units, folder)),
            }
        }
        let mut uses: HashMap<String, usize> = HashMap::new();
        let topic = |(units, folder): (Vec<Unit>, FilePath)| {
            let mut name = without_date(folder.name()).to_owned();
            let times = *uses.entry(name.clone()).and_modify(|times| *times += 1).or_insert(1);
            if times > 1 {
                name += &format!(".{times}");
            }
            (folder, Topic { format: self.format, name, units })
        };
        archived.into_iter().chain(open).filter(|(units, _)| !units.is_empty()).map(topic).collect()
    }

    pub fn topics(&self, project: &dyn Project) -> Vec<Topic> {
        self.find(project).into_iter().map(|(_, topic)| topic).collect()
    }

    pub fn recognise(&self, project: &dyn Project, path: &FilePath) -> Option<Topic> {
        self.homes.iter().find(|home| path.below(home).is_some())?;
        self.find(project).into_iter().find(|(folder, topic)| folder == path || topic.has(path)).map(|(_, topic)| topic)
    }
}

#[cfg(test)]
mod tests {
    use crate::formats::{FORMATS, testing::MemoryProject};

    fn topics(paths: &[&str]) -> Vec<String> {
        let project = MemoryProject::new(&paths.iter().map(|path| (*path, "")).collect::<Vec<_>>());
        let describe = |topic: crate::formats::Topic| {
            let stages: Vec<&str> = topic.units.iter().map(|unit| unit.stage.name()).collect();
            format!("{} {}: {}", topic.format.name(), topic.name, stages.join(" "))
        };
        FORMATS.iter().flat_map(|format| format.topics(&project)).map(describe).collect()
    }

    #[test]
    fn any_one_document_makes_a_topic() {
        let paths = [".kiro/specs/a/Design.MD", "specs/001-b/tasks.md", "openspec/changes/c/specs/x/y/spec.md"];
        assert_eq!(topics(&paths), ["kiro a: spec", "speckit 001-b: plan result", "openspec c: spec"]);
        assert_eq!(topics(&["openspec/specs/x/spec.md", "specs/api/spec.md", ".kiro/specs/a/notes.md"]), [""; 0]);
    }

    #[test]
    fn an_archived_change_keeps_its_name_even_if_it_is_used_again() {
        let paths = ["openspec/changes/archive/2026-01-05-holds/proposal.md", "openspec/changes/holds/tasks.md"];
        assert_eq!(topics(&paths), ["openspec holds: intent result", "openspec holds.2: plan result"]);
    }
}
