//! Finds milestones and their files.

use super::Milestones;
use crate::{
    engine::{Project, Topic, Unit},
    read::folders::file_named,
    review::Stage,
    text::FilePath,
};

pub const HOME: &str = ".nubos-pilot";
const MILESTONES: &str = ".nubos-pilot/milestones";

/// The number in an id such as `M001`, whose letter and least number of digits are given.
pub fn number(id: &str, letter: char, digits: usize) -> Option<u32> {
    id.strip_prefix(letter)
        .filter(|rest| rest.len() >= digits && rest.bytes().all(|byte| byte.is_ascii_digit()))?
        .parse()
        .ok()
}

/// One milestone's folder.
#[derive(Debug, Clone)]
pub struct Layout {
    /// The folder that holds `.nubos-pilot`. A plan's paths count from it.
    pub root: FilePath,
    pub id: String,
}

impl Layout {
    /// That of any path in a milestone's folder.
    pub fn of(path: &str) -> Option<Self> {
        let (root, rest) = path.split_once(MILESTONES).filter(|(root, _)| root.is_empty() || root.ends_with('/'))?;
        let id = rest.strip_prefix('/')?.split('/').next().filter(|id| number(id, 'M', 3).is_some())?;
        Some(Self { root: root.trim_end_matches('/').into(), id: id.to_owned() })
    }

    pub fn home(&self) -> FilePath {
        self.root.join(HOME)
    }

    pub fn folder(&self) -> FilePath {
        self.root.join(MILESTONES).join(&self.id)
    }

    /// In the order in which they run.
    pub fn slices(&self, project: &dyn Project) -> Vec<(u32, FilePath)> {
        numbered_folders(project, &self.folder().join("slices"), 'S')
    }
}

fn numbered_folders(project: &dyn Project, parent: &str, letter: char) -> Vec<(u32, FilePath)> {
    let entries = project.list(parent);
    let folders = entries.iter().filter(|entry| entry.is_folder);
    let mut found: Vec<_> =
        folders.filter_map(|it| Some((number(it.path.name(), letter, 3)?, it.path.clone()))).collect();
    found.sort();
    found
}

/// `S001-PLAN.md` in the folder `S001`, for the role `PLAN.md`.
pub fn own_file(project: &dyn Project, folder: &FilePath, role: &str) -> Option<FilePath> {
    let id = folder.name();
    let names = [
        format!("{id}-{role}"),
        format!("{}-{role}", id.trim_end_matches(|c: char| c.is_ascii_digit())),
        role.to_owned(),
    ];
    names.iter().find_map(|name| file_named(project, folder, name))
}

fn topic(project: &dyn Project, layout: &Layout) -> Option<Topic> {
    let (folder, slices) = (layout.folder(), layout.slices(project));
    let own = |role| own_file(project, &folder, role);
    let of_slices =
        slices.iter().flat_map(|(_, slice)| ["PLAN.md", "UAT.md"].map(|role| own_file(project, slice, role)));
    let notes = ["CONTEXT.md", "RESEARCH.md", "ARCHITECTURE.md", "PLAN.md"].map(own);
    let mut files = [own("ROADMAP.md")].into_iter().chain(of_slices).chain(notes).flatten();
    let unit = Unit::new(Stage::Plan, files.next()?).with_files(files.collect());
    Some(Topic { format: &Milestones, name: layout.root.join(&layout.id).replace('/', "-"), units: vec![unit] })
}

pub fn topics(project: &dyn Project) -> Vec<Topic> {
    let folders = numbered_folders(project, MILESTONES, 'M');
    folders.iter().filter_map(|(_, folder)| recognise(project, folder)).collect()
}

pub fn recognise(project: &dyn Project, path: &FilePath) -> Option<Topic> {
    topic(project, &Layout::of(path)?)
}

/// The roadmap and the register of requirements.
pub fn upstream(project: &dyn Project, unit: &Unit) -> Vec<FilePath> {
    let Some(home) = Layout::of(&unit.path).map(|layout| layout.home()) else { return Vec::new() };
    let either = |names: [&str; 2]| names.into_iter().find_map(|name| file_named(project, &home, name));
    [["roadmap.yaml", "ROADMAP.md"], ["REQUIREMENTS.md", "PROJECT.md"]].into_iter().filter_map(either).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::testing::MemoryProject;

    #[test]
    fn a_milestone_is_recognised_from_any_path_inside_it() {
        let folder = "app/.nubos-pilot/milestones/M002";
        let paths = [
            "M002-ROADMAP.md",
            "slices/S1000/S1000-PLAN.md",
            "slices/S200/s200-plan.MD",
            "slices/S200/S200-SUMMARY.md",
        ];
        let paths = paths.map(|path| format!("{folder}/{path}"));
        let project = MemoryProject::new(&paths.each_ref().map(|path| (path.as_str(), "")));
        for path in [folder, &paths[3]] {
            let topic = recognise(&project, &path.into()).unwrap();
            assert_eq!(topic.name, "app-M002");
            assert_eq!(
                topic.files().map(FilePath::name).collect::<Vec<_>>(),
                ["M002-ROADMAP.md", "s200-plan.MD", "S1000-PLAN.md"]
            );
        }
        assert!(recognise(&project, &"app/.nubos-pilot/milestones/notes.md".into()).is_none());
    }
}
