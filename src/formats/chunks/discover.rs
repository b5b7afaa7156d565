//! Finds the folders of numbered files: `docs/plans` itself and each folder in it.

use foldhash::HashSet;

use super::{Chunks, id::Id};
use crate::{
    engine::{Project, Topic, Unit},
    read::{
        folders::{is_chains, without_date},
        labels,
    },
    review::Stage,
    text::{FilePath, Words},
};

pub const PLANS: &str = "docs/plans";
const CONVENTIONS: &str = "00-conventions.md";

/// A plan is named after its folder, without the date unless an older plan has that name.
pub fn topics(project: &dyn Project) -> Vec<Topic> {
    let entries = project.list(PLANS);
    let inner = entries.iter().filter(|entry| entry.is_folder).map(|entry| entry.path.clone());
    let mut taken = HashSet::default();
    let topics = std::iter::once(FilePath::from(PLANS)).chain(inner).filter_map(|folder| {
        let (unit, bare) = (unit(project, &folder)?, without_date(folder.name()).to_owned());
        Some(topic(if taken.insert(bare.clone()) { bare } else { folder.name().to_owned() }, unit))
    });
    topics.collect()
}

pub fn recognise(project: &dyn Project, path: &FilePath) -> Option<Topic> {
    if path.is_markdown() && Id::of_file(path).is_none() && !is_overview(path) {
        return None;
    }
    let folder = if path.is_markdown() { path.folder() } else { path.clone() };
    if *folder == *PLANS || *folder.folder() == *PLANS {
        let mut topics = topics(project);
        // The shared conventions lead to the newest plan, unless chunks stand beside them.
        let own = topics.iter().position(|topic| topic.has(if is_overview(path) { path } else { &folder }));
        let index = own.or_else(|| topics.len().checked_sub(1).filter(|_| is_conventions(path)))?;
        return Some(topics.swap_remove(index));
    }
    // Elsewhere, numbered files may as well be decision records or a manual.
    let unit = unit(project, &folder).filter(|unit| is_overview(&unit.path) && Id::of_file(&unit.path).is_some())?;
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

/// Among the files that may be the overview, the lowest is.
fn overview_rank(path: &FilePath) -> Option<u8> {
    static NAMES: Words = Words::named("overview-names");
    let numbered = path.stem().strip_prefix("00-").or_else(|| path.stem().strip_prefix("000-"));
    match numbered {
        _ if !path.is_markdown() => None,
        Some(name) if labels::is_any(name, &NAMES) => Some(0),
        Some(name) => labels::has_any(name, &["overview", "roadmap", "master"]).then_some(1),
        // Most plans start with their date, and a gate on one of them need not read the lexicon.
        None if path.name().starts_with(|c: char| c.is_ascii_digit()) => None,
        None => (2..).zip(NAMES.iter()).find(|(_, name)| path.stem().eq_ignore_ascii_case(name)).map(|(rank, _)| rank),
    }
}

pub fn is_overview(path: &FilePath) -> bool {
    overview_rank(path).is_some()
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
    let files = entries.iter().filter(|entry| !entry.is_folder && !is_conventions(&entry.path)).map(|it| &it.path);
    let mut numbered: Vec<_> = files.clone().filter_map(|path| Some((Id::of_file(path)?, path))).collect();
    numbered.sort();
    // A README alone is no plan.
    let overview = files.filter_map(|path| Some((overview_rank(path)?, path))).min().filter(|_| !numbered.is_empty());
    let overview = overview.map(|(_, path)| path);
    let chunks = numbered.into_iter().map(|(_, path)| path).filter(|&path| Some(path) != overview);
    let mut paths = overview.into_iter().chain(chunks).cloned();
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

    #[test]
    fn an_overview_may_go_by_another_name() {
        let stems = |names: &[&str]| -> Vec<String> {
            let paths: Vec<String> = names.iter().map(|name| format!("docs/plans/{name}.md")).collect();
            let project = MemoryProject::new(&paths.iter().map(|path| (&**path, "")).collect::<Vec<_>>());
            topics(&project).iter().flat_map(Topic::files).map(|path| path.stem().to_owned()).collect()
        };
        assert_eq!(stems(&["01-a", "INDEX", "README"]), ["INDEX", "01-a"]);
        assert_eq!(stems(&["00-a", "00-master-plan", "README"]), ["00-master-plan", "00-a"]);
        assert!(stems(&["README", "2026-02-01-notes"]).is_empty());
        let records = MemoryProject::new(&[("docs/adr/README.md", ""), ("docs/adr/001-sqlite.md", "")]);
        assert!(recognise(&records, &"docs/adr".into()).is_none());
    }
}
