//! Finds the chain's documents, groups them into topics, and resolves each one's upstream.

use super::{
    Chain,
    shelves::{self, FOLDERS, stage_of, topic_name},
};
use crate::{
    engine::{Project, Topic, Unit},
    review::Stage,
    text::{Document, FilePath, words, yaml::Node},
};

const INTRODUCTION_LINES: usize = 40;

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
    shelves::index(project).0.keys().map(|name| topic(name, shelves::units(project, name))).collect()
}

pub fn recognise(project: &dyn Project, path: &FilePath, named: Option<Stage>) -> Option<Topic> {
    let stage = match named {
        Some(Stage::Result) => stage_of(project, path).filter(|&stage| stage == Stage::Intent).unwrap_or(Stage::Plan),
        Some(stage) => stage,
        None => stage_of(project, path)?,
    };
    let (name, own) = (topic_name(project, path), Unit::new(stage, path.clone()));
    let mut units = shelves::units_beside(project, name, path);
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
        let names = names(project, from);
        let mut namesakes: Vec<Unit> =
            names.iter().flat_map(|name| shelves::units_beside(project, name, from)).collect();
        namesakes.retain(|unit| unit.stage == wanted);
        // Of several, those beside the document, and of those the last that is not dated after it.
        if namesakes.iter().any(|unit| unit.path.folder() == from.folder()) {
            namesakes.retain(|unit| unit.path.folder() == from.folder());
        }
        let in_time = namesakes.iter().rfind(|unit| unit.path.name().get(..10) <= from.name().get(..10));
        in_time.or(namesakes.first()).map(|unit| unit.path.clone())
    };
    let found =
        linked(project, &document, wanted).or_else(by_name).or_else(|| named_in_body(project, &document, wanted));
    found.filter(|path| path != from)
}

/// The topics in which a document's upstream is looked for by name.
pub fn names<'a>(project: &dyn Project, path: &'a FilePath) -> [&'a str; 2] {
    [topic_name(project, path), shelves::subject(path.stem())]
}

/// The frontmatter and the introduction, which are all of a text that can name its upstream.
pub fn head(document: &Document) -> &str {
    let text = document.text();
    &text[..text.len() - document.body_text().len() + introduction(document).len()]
}

fn introduction(document: &Document) -> &str {
    let body = document.body_text();
    memchr::memchr_iter(b'\n', body.as_bytes()).nth(INTRODUCTION_LINES - 1).map_or(body, |end| &body[..=end])
}

fn linked(project: &dyn Project, document: &Document, wanted: Stage) -> Option<FilePath> {
    let frontmatter = document.frontmatter().ok()?;
    let links =
        [frontmatter.get("chain"), frontmatter.get("review").get("chain")].map(|chain| chain.get(wanted.name()));
    let texts = links.into_iter().filter_map(|link: &Node| link.text().or_else(|| link.get("path").text()));
    let mut paths = texts.flat_map(|text| [FilePath::from_root(text), document.path.folder().resolve(text)]);
    paths.find_map(|path| path.filter(|path| path.is_markdown() && project.exists(path)))
}

/// Only the introduction counts: further down, documents cite other topics' specs in passing.
fn named_in_body(project: &dyn Project, document: &Document, wanted: Stage) -> Option<FilePath> {
    let (_, folder) = FOLDERS.iter().find(|(stage, _)| *stage == wanted)?;
    let mut lines = words::split_lines(Some(introduction(document)).filter(|text| text.contains(".md"))?);
    lines.find_map(|line| {
        let named = |marker: &str, root: &FilePath| {
            let name = &line[line.find(marker)?..];
            root.resolve(&name[..name.find(".md")? + 3]).filter(|path| project.exists(path))
        };
        let is_wanted = |path: &FilePath| stage_of(project, path) == Some(wanted);
        let beside = || named(shelves::MIXED[0], &FilePath::default()).filter(is_wanted);
        named(&format!("{folder}/"), project.docs_root()).or_else(beside)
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
            assert_eq!(topic_name(&MemoryProject::new(&[]), &file.into()), name);
        }
    }

    #[test]
    fn a_spec_that_is_named_after_the_introduction_is_only_cited() {
        let named_on = |line: usize| format!("{}See `specs/a.md`.\nMore.\n", "Text.\n".repeat(line - 1));
        assert_eq!(spec_of(&named_on(INTRODUCTION_LINES), &["a"]).unwrap(), "a");
        assert_eq!(spec_of(&named_on(INTRODUCTION_LINES + 1), &["a"]), None);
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
