//! Finds `docs/specs/SLUG.md` and `docs/archive/DATE/SLUG/spec.md`.

use foldhash::HashSet;

use super::{Diagrams, read};
use crate::{
    engine::{Project, Topic, Unit},
    read::folders::is_chains,
    review::Stage,
    text::FilePath,
};

pub const LIVE: &str = "docs/specs";
pub const ARCHIVE: &str = "docs/archive";

/// One spec with PlantUML shows that the project writes this format; the others need not be read.
pub fn topics(project: &dyn Project) -> Vec<Topic> {
    let specs = named_specs(project);
    if !specs.iter().any(|(_, path)| has_plantuml(project, path)) {
        return Vec::new();
    }
    specs.into_iter().map(|(name, path)| topic(name, path)).collect()
}

pub fn recognise(project: &dyn Project, path: &FilePath) -> Option<Topic> {
    if is_live(project, path) {
        return Some(topic(path.stem().to_owned(), path.clone()));
    }
    if path.below(ARCHIVE).is_some()
        && let Some((name, spec)) =
            named_specs(project).into_iter().find(|(_, spec)| spec == path || spec.folder() == *path)
    {
        return Some(topic(name, spec));
    }
    let is_other_stage = matches!(path.folder().name(), "intents" | "plans");
    let is_stray = path.is_markdown() && !is_other_stage && !is_chains(project, path) && has_plantuml(project, path);
    is_stray.then(|| {
        let name = path.folder().join(path.stem()).trim_start_matches(['.', '/']).replace('/', "-");
        topic(name, path.clone())
    })
}

pub fn slug(path: &FilePath) -> &str {
    let mut folders = path.rsplit('/').skip(1);
    folders.next().filter(|_| path.below(ARCHIVE).is_some() && is_archived_spec(path)).unwrap_or(path.stem())
}

fn topic(name: String, path: FilePath) -> Topic {
    Topic { format: &Diagrams, name, units: vec![Unit::new(Stage::Spec, path)] }
}

/// A slug names the newest spec that has it, so a review follows its spec into the archive. Older ones add their date.
fn named_specs(project: &dyn Project) -> Vec<(String, FilePath)> {
    let inside = |folder: &str, folders: bool| -> Vec<FilePath> {
        let entries = project.list(folder);
        entries.iter().filter(|entry| entry.is_folder == folders).map(|entry| entry.path.clone()).collect()
    };
    let live = inside(LIVE, false).into_iter().filter(|path| is_live(project, path));
    let bundles = inside(ARCHIVE, true).into_iter().rev().flat_map(|date| inside(&date, true));
    let archived = bundles.filter_map(|bundle| inside(&bundle, false).into_iter().find(is_archived_spec));
    let mut taken = HashSet::default();
    let name = |path: FilePath| match taken.insert(slug(&path).to_owned()) {
        true => (slug(&path).to_owned(), path),
        false => (format!("{}-{}", slug(&path), path.folder().folder().name()), path),
    };
    live.chain(archived).map(name).collect()
}

fn is_live(project: &dyn Project, path: &FilePath) -> bool {
    let is_spec = |name: &str| !name.contains('/') && !name.starts_with(['.', '_']);
    path.below(LIVE).is_some_and(is_spec)
        && path.is_markdown()
        && !path.stem().eq_ignore_ascii_case("readme")
        && !is_chains(project, path)
}

fn is_archived_spec(path: &FilePath) -> bool {
    path.name().eq_ignore_ascii_case("spec.md")
}

fn has_plantuml(project: &dyn Project, path: &FilePath) -> bool {
    project.document(path).is_ok_and(|document| read::has_plantuml(&document))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::testing::MemoryProject;

    const DRAWN: &str = "```plantuml\n@startuml\n@enduml\n```\n";

    #[test]
    fn an_older_namesake_adds_its_date() {
        let project = MemoryProject::new(&[
            ("docs/archive/2026-01-05/holds/spec.md", ""),
            ("docs/archive/2026-01-05/fines/spec.md", ""),
            ("docs/archive/2026-01-05/fines/brief.md", ""),
            ("docs/specs/README.md", ""),
            ("docs/specs/holds.MD", DRAWN),
        ]);
        let mut names: Vec<String> = topics(&project).into_iter().map(|topic| topic.name).collect();
        names.sort();
        assert_eq!(names, ["fines", "holds", "holds-2026-01-05"]);
        assert_eq!(recognise(&project, &"docs/archive/2026-01-05/holds".into()).unwrap().name, "holds-2026-01-05");
    }

    #[test]
    fn a_project_without_plantuml_has_no_topic() {
        assert!(topics(&MemoryProject::new(&[("docs/specs/holds.md", "# Holds\nNo `@startuml` here.")])).is_empty());
    }

    #[test]
    fn elsewhere_it_takes_plantuml_and_never_the_chains_files() {
        let files = [("notes/holds.md", DRAWN), ("notes/plain.md", "# Plain"), ("docs/superpowers/specs/a.md", DRAWN)];
        let project = MemoryProject::new(&files);
        let names = files.map(|(path, _)| recognise(&project, &path.into()).map(|topic| topic.name));
        assert_eq!(names, [Some("notes-holds".to_owned()), None, None]);
    }
}
