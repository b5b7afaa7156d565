//! Finds the folders of numbered files: `docs/plans` itself and each folder in it.

use std::collections::HashSet;

use super::{Chunks, read::Id};
use crate::{
    formats::{
        Project, Topic, Unit,
        common::{
            folders::{is_chains, without_date},
            labels,
        },
    },
    review::Stage,
    text::FilePath,
};

pub const PLANS: &str = "docs/plans";
const CONVENTIONS: &str = "00-conventions.md";

/// A plan is named after its folder, without the date unless an older plan has that name.
pub fn topics(project: &dyn Project) -> Vec<Topic> {
    let entries = project.list(PLANS);
    let inner = entries.iter().filter(|entry| entry.is_folder).map(|entry| entry.path.clone());
    let mut taken = HashSet::new();
    let topics = std::iter::once(FilePath::from(PLANS)).chain(inner).filter_map(|folder| {
        let (unit, bare) = (unit(project, &folder)?, without_date(folder.name()).to_owned());
        Some(topic(if taken.insert(bare.clone()) { bare } else { folder.name().to_owned() }, unit))
    });
    topics.collect()
}

pub fn recognise(project: &dyn Project, path: &FilePath) -> Option<Topic> {
    if path.is_markdown() && Id::of_file(path).is_none() {
        return None;
    }
    let folder = if path.is_markdown() { path.folder() } else { path.clone() };
    if *folder == *PLANS || *folder.folder() == *PLANS {
        let mut topics = topics(project);
        // The shared conventions lead to the newest plan, unless chunks stand beside them.
        let own = topics.iter().position(|topic| topic.has(&folder));
        let index = own.or_else(|| topics.len().checked_sub(1).filter(|_| is_conventions(path)))?;
        return Some(topics.swap_remove(index));
    }
    // Elsewhere, numbered files may as well be decision records or a manual.
    let unit = unit(project, &folder).filter(|unit| is_overview(&unit.path))?;
    let name = folder.trim_start_matches(['.', '/']).replace('/', "-");
    Some(topic(if name.is_empty() { "plan".to_owned() } else { name }, unit))
}

/// The conventions that hold for the plan in a folder.
pub fn conventions(project: &dyn Project, folder: &FilePath) -> Option<FilePath> {
    let find =
        |folder: &str| project.list(folder).iter().map(|entry| &entry.path).find(|it| is_conventions(it)).cloned();
    find(folder).or_else(|| find(&new_conventions(folder).folder()))
}

/// Where they go if there are none.
pub fn new_conventions(folder: &FilePath) -> FilePath {
    if **folder == *PLANS { folder.join(CONVENTIONS) } else { folder.folder().join(CONVENTIONS) }
}

pub fn is_overview(path: &FilePath) -> bool {
    let name = path.stem().strip_prefix("00-").or_else(|| path.stem().strip_prefix("000-"));
    name.is_some_and(|name| labels::is_any(name, &["overview", "index", "readme", "resumen"]))
}

pub fn is_conventions(path: &FilePath) -> bool {
    path.name().eq_ignore_ascii_case(CONVENTIONS)
}

fn topic(name: String, unit: Unit) -> Topic {
    Topic { format: &Chunks, name, units: vec![unit] }
}

/// The overview if there is one, then the chunks in the order of their numbers.
fn unit(project: &dyn Project, folder: &FilePath) -> Option<Unit> {
    if is_chains(project, folder) {
        return None;
    }
    let entries = project.list(folder);
    let files = entries.iter().filter(|entry| !entry.is_folder && !is_conventions(&entry.path));
    let mut files: Vec<_> =
        files.filter_map(|it| Some((!is_overview(&it.path), Id::of_file(&it.path)?, &it.path))).collect();
    files.sort();
    let mut paths = files.into_iter().map(|(_, _, path)| path.clone());
    Some(Unit::new(Stage::Plan, paths.next()?).with_files(paths.collect()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::testing::MemoryProject;

    fn project() -> MemoryProject {
        let paths = [
            "docs/adr/001-sqlite.md",
            "docs/plans/00-conventions.md",
            "docs/plans/2026-02-01-notes.md",
            "docs/plans/2026-02-03-holds/00-before.md",
            "docs/plans/2026-02-03-holds/00-overview.md",
            "docs/plans/2026-02-03-holds/100-last.md",
            "docs/plans/2026-02-03-holds/11-очередь.MD",
            "docs/plans/2026-04-09-holds/01-again.md",
            "docs/superpowers/plans/00-overview.md",
            "work/fines/00-overview.md",
            "work/fines/01-rates.md",
        ];
        MemoryProject::new(&paths.map(|path| (path, "")))
    }

    #[test]
    fn a_plan_is_its_overview_and_its_chunks_by_number() {
        let topics = topics(&project());
        assert_eq!(topics.iter().map(|topic| &*topic.name).collect::<Vec<_>>(), ["holds", "2026-04-09-holds"]);
        let stems: Vec<&str> = topics[0].files().map(FilePath::stem).collect();
        assert_eq!(stems, ["00-overview", "00-before", "11-очередь", "100-last"]);
    }

    #[test]
    fn it_is_recognised_from_its_folder_or_any_file() {
        let name = |path: &str| recognise(&project(), &path.into()).map(|topic| topic.name);
        assert_eq!(name("docs/plans/2026-02-03-holds").unwrap(), "holds");
        assert_eq!(name("docs/plans/2026-02-03-holds/100-last.md").unwrap(), "holds");
        assert_eq!(name("docs/plans/00-conventions.md").unwrap(), "2026-04-09-holds");
        assert_eq!(name("work/fines/01-rates.md").unwrap(), "work-fines");
        for other in
            ["docs/adr/001-sqlite.md", "docs/plans/2026-02-01-notes.md", "docs/superpowers/plans/00-overview.md"]
        {
            assert_eq!(name(other), None, "{other}");
        }
    }
}
