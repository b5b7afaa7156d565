//! A topic is a folder, and its documents have fixed names.

use super::{Toolkit, namesakes};
use crate::{
    engine::{Project, Topic, Unit},
    read::folders::{subfolders, without_date},
    review::Stage,
    text::FilePath,
};

impl Toolkit {
    /// The result is compared with the plan or, without one, against the intent.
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

    /// The folder that holds the home which a path lies in. It is empty at the project's root.
    pub fn root_of(&self, path: &FilePath) -> Option<FilePath> {
        if self.homes.iter().any(|home| path.below(home).is_some()) {
            return Some(FilePath::default());
        }
        let root = self.homes.iter().filter_map(|home| Some(path.split_once(&format!("/{home}/"))?.0)).min()?;
        // `specs` is also a folder of Kiro, of OpenSpec and of the chain.
        let is_anothers = |part: &str| part.starts_with('.') || ["openspec", "superpowers"].contains(&part);
        (!root.split('/').any(is_anothers)).then(|| root.into())
    }

    /// Archived topics come first, so that archiving renames none.
    pub(super) fn find(&self, project: &dyn Project, root: &FilePath) -> Vec<(FilePath, Topic)> {
        let (mut archived, mut open) = (Vec::new(), Vec::new());
        let read = |folder: FilePath| (self.units(project, &folder), folder);
        for (units, folder) in self.homes.iter().flat_map(|home| subfolders(project, &root.join(home))).map(read) {
            match units.is_empty() {
                true => archived.extend(subfolders(project, &folder).into_iter().map(read)),
                false => open.push((units, folder)),
            }
        }
        let topic = |(units, folder): (Vec<Unit>, FilePath)| {
            let name = root.join(without_date(folder.name())).to_string();
            (folder, Topic { format: self.itself, name, units })
        };
        let mut found: Vec<_> =
            archived.into_iter().chain(open).filter(|(units, _)| !units.is_empty()).map(topic).collect();
        namesakes::tell_apart(project, self.name, &mut found);
        found
    }
}

#[cfg(test)]
mod tests {
    use crate::formats::{FORMATS, testing::MemoryProject};

    fn topics(paths: &[&str]) -> Vec<String> {
        let project = MemoryProject::new(&paths.iter().map(|path| (*path, "")).collect::<Vec<_>>());
        let describe = |topic: crate::engine::Topic| {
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
