//! Where the chain's documents lie, and what a file's place and name say about its topic and its stage.

use std::{collections::BTreeMap, sync::Arc};

use crate::{
    engine::{Project, Unit},
    read::{folders, labels, tasks},
    review::{Layout, Stage},
    text::{FilePath, Words},
};

pub const FOLDERS: [(Stage, &str); 3] = [(Stage::Intent, "intents"), (Stage::Spec, "specs"), (Stage::Plan, "plans")];
/// Folders in which designs and plans lie side by side.
pub const MIXED: [&str; 2] = ["docs/plans", CURSOR];
const CURSOR: &str = ".cursor/plans";
const SUBFOLDERS: usize = 3;

static DESIGN_WORDS: Words = Words::named("design-names");
static COMMENTARIES: Words = Words::named("commentary-names");
static PLAN_WORDS: Words = Words::named("plan-names");

/// The documents of each topic, oldest first. Finding them reads no file.
pub struct Index(pub BTreeMap<String, Vec<FilePath>>);

pub fn index(project: &dyn Project) -> Arc<Index> {
    project.memo().get(|| {
        let below = |folder: &str| folders::files_below(project, folder, SUBFOLDERS);
        let own = FOLDERS.iter().flat_map(|(_, folder)| below(&project.docs_root().join(folder)));
        let mixed = MIXED.iter().flat_map(|folder| below(folder)).filter(|path| is_mixed_document(project, path));
        let mut topics: BTreeMap<String, Vec<FilePath>> = BTreeMap::new();
        for path in own.chain(mixed).filter(|it| it.is_markdown() && !it.stem().eq_ignore_ascii_case("readme")) {
            topics.entry(topic_name(project, &path).to_owned()).or_default().push(path);
        }
        Index(topics)
    })
}

/// The documents of a topic, and those of that name in the folder of `beside`, which the index may not cover.
pub fn units_beside(project: &dyn Project, topic: &str, beside: &FilePath) -> Vec<Unit> {
    let mut found = units(project, topic);
    if is_mixed(project, beside) && MIXED.iter().all(|folder| beside.below(folder).is_none()) {
        let mut paths = folders::files_below(project, &beside.folder(), 0);
        paths.retain(|path| {
            is_mixed_document(project, path) && path.is_markdown() && topic_name(project, path) == topic
        });
        found.extend(paths.into_iter().map(|path| Unit::new(stage_of_mixed(project, &path), path)));
    }
    found
}

pub fn units(project: &dyn Project, topic: &str) -> Vec<Unit> {
    let index = index(project);
    let paths = index.0.get(topic).into_iter().flatten();
    paths.filter_map(|path| Some(Unit::new(stage_of(project, path)?, path.clone()))).collect()
}

fn is_mixed(project: &dyn Project, path: &FilePath) -> bool {
    (MIXED.iter().any(|folder| path.below(folder).is_some()) || path.contains("/docs/plans/"))
        && !folders::is_chains(project, path)
}

/// Notes and the chunks of a chunked plan lie there too, so it takes a date or a word in the name.
fn is_mixed_document(project: &dyn Project, path: &FilePath) -> bool {
    let is_chunk = path.name().starts_with(|c: char| c.is_ascii_digit());
    is_mixed(project, path)
        && (folders::date(path.name()).is_some()
            || path.below(CURSOR).is_some()
            || !is_chunk && stage_in_name(path.stem()).is_some())
}

fn stage_in_name(stem: &str) -> Option<Stage> {
    let mut words = stem.rsplit(['-', '_', '.', ' ']).filter(|word| !labels::is_any(word, &["final", "doc", "v2"]));
    match words.next()? {
        word if word.eq_ignore_ascii_case("intent") => Some(Stage::Intent),
        word if labels::is_any(word, &DESIGN_WORDS) => Some(Stage::Spec),
        word => labels::is_any(word, &PLAN_WORDS).then_some(Stage::Plan),
    }
}

/// The file's name without its date and its stage's suffix. `holds/design.md` is named after its folder.
pub fn topic_name<'a>(project: &dyn Project, path: &'a FilePath) -> &'a str {
    let name = folders::without_date(path.stem());
    let folder = path.rsplit('/').nth(1).unwrap_or_default();
    let is_nested = FOLDERS.iter().all(|(_, own)| *own != folder);
    if is_mixed(project, path) || is_nested && folders::is_chains(project, path) {
        return [subject(path.stem()), subject(folder), name].into_iter().find(|it| !it.is_empty()).unwrap_or(name);
    }
    let bare = ["-intent", "-design", "-plan"].iter().find_map(|suffix| name.strip_suffix(suffix));
    bare.filter(|bare| !bare.is_empty()).unwrap_or(name)
}

/// `holds` of `20260302-holds-implementation-plan`.
pub fn subject(stem: &str) -> &str {
    let mut name = folders::date(stem).map_or(stem, |date| &stem[date.len() + 1..]);
    let Some(stage) = stage_in_name(name) else { return name };
    while !name.is_empty() && stage_in_name(name) == Some(stage) {
        name = name.rsplit_once(['-', '_', '.', ' ']).map_or("", |(rest, _)| rest);
    }
    name
}

/// The stage that a file's folder tells or, where designs and plans lie together, the file itself.
pub fn stage_of(project: &dyn Project, path: &FilePath) -> Option<Stage> {
    if is_mixed(project, path) {
        return Some(stage_of_mixed(project, path));
    }
    let below_root = path.below(project.docs_root()).and_then(|rest| rest.split('/').next());
    let named = |name: &str| FOLDERS.iter().find(|(_, folder)| name == *folder).map(|(stage, _)| *stage);
    below_root.and_then(named).or_else(|| named(path.folder().name()))
}

/// A stored review comes first, so that no edit turns a reviewed spec into a plan.
fn stage_of_mixed(project: &dyn Project, path: &FilePath) -> Stage {
    let Ok(document) = project.document(path) else { return stage_in_name(path.stem()).unwrap_or(Stage::Plan) };
    let recorded = document.frontmatter().ok().and_then(|it| Layout::recorded_stage(it.get("review")));
    if let Some(stage) = recorded.or_else(|| stage_in_name(path.stem())) {
        return stage;
    }
    let Some(title) = document.headings().first().map(|heading| &heading.title) else { return Stage::Plan };
    let has_called_tasks = || document.headings().iter().any(|it| tasks::task_heading(&it.title).is_some());
    let reads_as_plan = || {
        labels::has_any(title, &PLAN_WORDS)
            || !labels::has_any(title, &DESIGN_WORDS) && !tasks::items(&document).is_empty()
    };
    if has_called_tasks() || !is_commentary(title) && reads_as_plan() { Stage::Plan } else { Stage::Spec }
}

/// "Review: Holds plan", "Critique of the plan". Its numbered points are no tasks that commits have to carry out.
fn is_commentary(title: &str) -> bool {
    let subject = [":", " of "].iter().filter_map(|end| title.find(end)).min().map(|end| &title[..end]);
    subject.and_then(|subject| subject.rsplit(' ').next()).is_some_and(|word| labels::is_any(word, &COMMENTARIES))
}

#[cfg(test)]
mod tests {
    use crate::formats::{FORMATS, testing::MemoryProject};

    fn topics(files: &[(&str, &str)]) -> Vec<String> {
        let project = MemoryProject::new(files);
        let describe = |topic: crate::engine::Topic| {
            let stages: Vec<&str> = topic.units.iter().map(|unit| unit.stage.name()).collect();
            format!("{} {}: {}", topic.format.name(), topic.name, stages.join(" "))
        };
        let chain = FORMATS.iter().filter(|format| format.name() == "chain");
        chain.flat_map(|format| format.topics(&project)).map(describe).collect()
    }

    #[test]
    fn a_design_and_its_plan_in_one_folder_are_one_topic() {
        let paths = [
            "docs/plans/2026-03-01-holds-design.md",
            "docs/plans/completed/20260302-holds-implementation-plan.md",
            "docs/plans/2026-03-05-fines/design.md",
            "docs/plans/01-first-plan.md",
            "docs/plans/notes.md",
            "docs/superpowers/plans/done/2026-01-01-old.md",
        ];
        let found = topics(&paths.map(|path| (path, "")));
        assert_eq!(found, ["chain fines: spec", "chain holds: spec plan result", "chain old: plan result"]);
    }

    #[test]
    fn without_a_suffix_the_document_tells_its_stage() {
        let stages = |text| topics(&[("docs/plans/2026-03-01-a.md", text)]).remove(0);
        assert_eq!(stages("# Holds\n## 1. Store\n## 2. Route\n"), "chain a: plan result");
        assert_eq!(stages("# Review: Holds plan\n## 1. Store\n## 2. Route\n"), "chain a: spec");
        assert_eq!(stages("# A critique of the plan\n## 1. Store\n## 2. Route\n"), "chain a: spec");
        assert_eq!(stages("# Code review: threads\n## Task 1: Store\n"), "chain a: plan result");
        assert_eq!(stages("# Review screen plan\n## 1. Store\n## 2. Route\n"), "chain a: plan result");
        assert_eq!(stages("# 予約の設計書\n## 1. Store\n## 2. Route\n"), "chain a: spec");
        assert_eq!(stages("---\nreview:\n  spec_hash: \"1\"\n---\n# Plan\n"), "chain a: spec");
    }
}
