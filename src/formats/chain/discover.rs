//! Finds the chain's documents, groups them into topics, and resolves each one's upstream.

use std::{collections::BTreeMap, sync::Arc};

use super::Chain;
use crate::{
    engine::{Project, Topic, Unit},
    read::folders,
    review::Stage,
    text::{Document, FilePath, yaml::Node},
};

const FOLDERS: [(Stage, &str); 3] = [(Stage::Intent, "intents"), (Stage::Spec, "specs"), (Stage::Plan, "plans")];

/// The documents of each topic, by stage and then by name, so oldest first.
struct Index(BTreeMap<String, Vec<Unit>>);

fn index(project: &dyn Project) -> Arc<Index> {
    project.memo().get(|| {
        let mut topics: BTreeMap<String, Vec<Unit>> = BTreeMap::new();
        for (stage, folder) in FOLDERS {
            let entries = project.list(&project.docs_root().join(folder));
            for entry in entries.iter().filter(|entry| !entry.is_folder && is_document(&entry.path)) {
                topics
                    .entry(topic_name(&entry.path).to_owned())
                    .or_default()
                    .push(Unit::new(stage, entry.path.clone()));
            }
        }
        Index(topics)
    })
}

fn is_document(path: &FilePath) -> bool {
    path.is_markdown() && !path.name().starts_with('.') && !path.stem().eq_ignore_ascii_case("readme")
}

/// The file's name without its date and its stage's suffix.
pub fn topic_name(path: &FilePath) -> &str {
    let name = folders::without_date(path.stem());
    let bare = ["-intent", "-design", "-plan"].iter().find_map(|suffix| name.strip_suffix(suffix));
    bare.filter(|bare| !bare.is_empty()).unwrap_or(name)
}

fn stage_by_folder(path: &FilePath) -> Option<Stage> {
    FOLDERS.iter().find(|(_, folder)| path.folder().name() == *folder).map(|(stage, _)| *stage)
}

/// Orders the units, and gives each plan its result. An intent with no plan has one of its own.
fn topic(name: &str, mut units: Vec<Unit>) -> Topic {
    units.retain(|unit| unit.stage != Stage::Result);
    units.sort_by_key(|unit| unit.stage);
    let subject = if units.iter().any(|unit| unit.stage == Stage::Plan) { Stage::Plan } else { Stage::Intent };
    let results: Vec<Unit> = units.iter().filter(|unit| unit.stage == subject).map(Unit::result).collect();
    units.extend(results);
    Topic { format: &Chain, name: name.to_owned(), units }
}

pub fn topics(project: &dyn Project) -> Vec<Topic> {
    index(project).0.iter().map(|(name, units)| topic(name, units.clone())).collect()
}

pub fn recognise(project: &dyn Project, path: &FilePath, named: Option<Stage>) -> Option<Topic> {
    let stage = match named {
        Some(Stage::Result) => stage_by_folder(path).filter(|&stage| stage == Stage::Intent).unwrap_or(Stage::Plan),
        Some(stage) => stage,
        None => stage_by_folder(path)?,
    };
    let (name, own) = (topic_name(path), Unit::new(stage, path.clone()));
    let mut units = index(project).0.get(name).cloned().unwrap_or_default();
    if !units.contains(&own) {
        units.retain(|unit| unit.path != *path);
        units.push(own.clone());
    }
    let mut topic = topic(name, units);
    if named == Some(Stage::Result) && !topic.units.contains(&own.result()) {
        topic.units.push(own.result());
    }
    path.is_markdown().then_some(topic)
}

pub fn complete(project: &dyn Project, mut topic: Topic) -> Topic {
    for unit in topic.units.clone().iter().filter(|unit| unit.stage != Stage::Result) {
        for (stage, path) in upstream(project, unit.stage, &unit.path) {
            if topic.units.iter().all(|known| known.path != path) {
                topic.units.push(Unit::new(stage, path));
            }
        }
    }
    topic.units.sort_by_key(|unit| unit.stage);
    topic
}

/// At most one intent and one spec.
pub fn upstream(project: &dyn Project, stage: Stage, path: &FilePath) -> Vec<(Stage, FilePath)> {
    let spec = (stage > Stage::Spec).then(|| resolve(project, path, Stage::Spec)).flatten();
    let intent = (stage > Stage::Intent).then(|| resolve(project, path, Stage::Intent)).flatten();
    let intent = intent.or_else(|| resolve(project, spec.as_ref()?, Stage::Intent));
    [(Stage::Intent, intent), (Stage::Spec, spec)]
        .into_iter()
        .filter_map(|(stage, path)| Some((stage, path?)))
        .collect()
}

/// By the `chain:` link, then by the topic's name, then by a path that the body names.
pub fn resolve(project: &dyn Project, from: &FilePath, wanted: Stage) -> Option<FilePath> {
    Option::clone(&project.memo().keyed((from.clone(), wanted), || look_for(project, from, wanted)))
}

fn look_for(project: &dyn Project, from: &FilePath, wanted: Stage) -> Option<FilePath> {
    let document = project.document(from).ok()?;
    let by_name = || {
        let index = index(project);
        let namesakes = || index.0.get(topic_name(from)).into_iter().flatten().filter(|unit| unit.stage == wanted);
        // Of several, the last that is not dated after the document itself.
        let in_time = namesakes().rfind(|unit| unit.path.name().get(..10) <= from.name().get(..10));
        in_time.or_else(|| namesakes().next()).map(|unit| unit.path.clone())
    };
    let found =
        linked(project, &document, wanted).or_else(by_name).or_else(|| named_in_body(project, &document, wanted));
    found.filter(|path| path != from)
}

fn linked(project: &dyn Project, document: &Document, wanted: Stage) -> Option<FilePath> {
    let frontmatter = document.frontmatter().ok()?;
    let links =
        [frontmatter.get("chain"), frontmatter.get("review").get("chain")].map(|chain| chain.get(wanted.name()));
    let texts = links.into_iter().filter_map(|link: &Node| link.text().or_else(|| link.get("path").text()));
    let mut paths = texts.flat_map(|text| [FilePath::default().resolve(text), document.path.folder().resolve(text)]);
    paths.find_map(|path| path.filter(|path| path.is_markdown() && project.exists(path)))
}

/// Only the introduction counts: further down, documents cite other topics' specs in passing.
fn named_in_body(project: &dyn Project, document: &Document, wanted: Stage) -> Option<FilePath> {
    const INTRODUCTION_LINES: usize = 40;
    let (_, folder) = FOLDERS.iter().find(|(stage, _)| *stage == wanted)?;
    let marker = format!("{folder}/");
    let marker = memchr::memmem::Finder::new(&marker);
    document.body_text().lines().take(INTRODUCTION_LINES).find_map(|line| {
        let name = &line[marker.find(line.as_bytes())?..];
        let path = project.docs_root().resolve(&name[..name.find(".md")? + 3])?;
        project.exists(&path).then_some(path)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::testing::MemoryProject;

    const PLAN: &str = "docs/superpowers/plans/2026-03-04-limits.md";

    fn spec_of(plan: &str, specs: &[&str]) -> Option<String> {
        let paths: Vec<String> = specs.iter().map(|name| format!("docs/superpowers/specs/{name}.md")).collect();
        let files: Vec<_> = paths.iter().map(|path| (path.as_str(), "")).chain([(PLAN, plan)]).collect();
        resolve(&MemoryProject::new(&files), &PLAN.into(), Stage::Spec).map(|path| path.stem().to_owned())
    }

    #[test]
    fn a_topic_is_the_name_without_date_and_suffix() {
        for (file, name) in [("2026-03-02-rate-limits-design.md", "rate-limits"), ("notes.MD", "notes")] {
            assert_eq!(topic_name(&file.into()), name);
        }
    }

    #[test]
    fn a_link_comes_before_the_name_and_the_name_before_the_body() {
        let (linked, named) = ("---\nchain:\n  spec: {path: docs/superpowers/specs/a.md}\n---\n", "See `specs/a.md`.");
        assert_eq!(spec_of(linked, &["a", "2026-03-01-limits-design"]).unwrap(), "a");
        assert_eq!(spec_of(linked, &["2026-03-01-limits-design"]).unwrap(), "2026-03-01-limits-design");
        assert_eq!(spec_of(named, &["a", "limits"]).unwrap(), "limits");
        assert_eq!(spec_of(named, &["a"]).unwrap(), "a");
        assert_eq!(spec_of("---\nchain: {spec: ../../../../a.md}\n---\n", &["a"]), None);
    }
}
