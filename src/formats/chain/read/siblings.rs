//! The other plans of a plan's spec. Their tasks cover it together.

use std::sync::{Arc, OnceLock};

use super::citations::{self, Targets};
use crate::{
    engine::{Context, Project},
    formats::chain::{discover, shelves},
    model::{Citation, Item},
    read::{folders, tasks},
    review::Stage,
    text::{Document, FilePath},
};

/// What tells, at a glance, which specs a plan may belong to.
struct Plan {
    path: FilePath,
    /// Its topic, and its file's subject.
    names: [String; 2],
    date: Option<String>,
    /// The names of the specs that its head mentions, once someone has asked for them.
    mentions: OnceLock<Vec<String>>,
}

pub struct Sibling {
    document: Arc<Document>,
    /// Its place among the spec's plans, counted from 1.
    number: usize,
}

fn mentioned_specs(project: &dyn Project, plan: &FilePath) -> Vec<String> {
    let Ok(document) = project.document(plan) else { return Vec::new() };
    let text = discover::head(&document);
    let folder = if folders::is_chains(project, plan) { "specs/" } else { "plans/" };
    let name = |at: usize| {
        let rest = text[at + folder.len()..].split(['\n', '`', '"', ')']).next()?;
        Some(rest.rsplit_once('.').map_or(rest, |(stem, _)| stem).to_owned())
    };
    memchr::memmem::find_iter(text.as_bytes(), folder).take(16).filter_map(name).collect()
}

pub fn of(context: &Context, spec: &FilePath) -> Vec<Sibling> {
    let project = &*context.project;
    let plans = project.memo().get(|| {
        let index = shelves::index(project);
        let is_own_plan = |path: &FilePath| shelves::stage_of(project, path) == Some(Stage::Plan);
        let mut paths: Vec<&FilePath> = index.0.values().flatten().collect();
        paths.retain(|path| !folders::is_chains(project, path) || is_own_plan(path));
        paths.sort();
        let plan = |path: &FilePath| Plan {
            path: path.clone(),
            names: discover::names(project, path).map(str::to_owned),
            date: folders::date(path.name()).map(str::to_owned),
            mentions: OnceLock::new(),
        };
        paths.into_iter().map(plan).collect::<Vec<_>>()
    });
    let (topic, written, name) = (shelves::topic_name(project, spec), folders::date(spec.name()), spec.stem());
    // A plan that is older than the spec is not opened.
    let may_belong = |plan: &&Plan| {
        let mentions = || plan.mentions.get_or_init(|| mentioned_specs(project, &plan.path));
        plan.path == context.unit.path
            || plan.names.iter().any(|own| own == topic)
            || (plan.date.is_none() || plan.date.as_deref() >= written)
                && mentions().iter().any(|it| it.starts_with(name))
    };
    let belongs = |path: &&FilePath| {
        **path == context.unit.path
            || shelves::stage_of(project, path) == Some(Stage::Plan)
                && discover::resolve(project, path, Stage::Spec).as_ref() == Some(spec)
    };
    let all = plans.iter().filter(may_belong).map(|plan| &plan.path).filter(belongs);
    let others = (1..).zip(all).filter(|(_, path)| **path != context.unit.path);
    others.filter_map(|(number, path)| Some(Sibling { document: project.document(path).ok()?, number })).collect()
}

/// Its tasks, labelled `P2.T3`, and what it cites.
pub fn read(sibling: &Sibling, targets: &Targets) -> (Vec<Item>, Vec<Citation>) {
    let stem = sibling.document.path.stem();
    let mut items = tasks::items(&sibling.document);
    let mut citations = citations::read(&sibling.document, &Vec::from_iter(&items), targets);
    for item in &mut items {
        item.key = format!("{stem}/{}", item.key);
        item.label = format!("P{}.{}", sibling.number, item.label);
        item.group = Some(stem.to_owned());
    }
    citations.iter_mut().for_each(|citation| citation.column = format!("{stem}/{}", citation.column));
    (items, citations)
}

#[cfg(test)]
mod tests {
    use crate::{formats::testing::context, review::Stage};

    #[test]
    fn the_tasks_of_a_second_plan_cover_the_spec_too() {
        let files = [
            ("docs/superpowers/plans/2026-01-02-fines.md", "## Task 1: A\nCloses: R1\n"),
            (
                "docs/superpowers/plans/2026-01-03-more.md",
                "Spec: `specs/2026-01-01-fines-design.md`\n## Task 1: B\nCloses: R2\n",
            ),
            ("docs/superpowers/plans/2026-01-04-other.md", "## Task 1: C\nCloses: R2\n"),
            ("docs/superpowers/specs/2026-01-01-fines-design.md", "# S\n## R1. A\nx\n## R2. B\nx\n"),
        ];
        let model = context(Stage::Plan, &files).model();
        assert_eq!(model.all().map(|item| &*item.label).collect::<Vec<_>>(), ["T1", "R1", "R2", "P2.T1"]);
        assert_eq!(model.citations[1].column, "2026-01-03-more/T1");
    }

    #[test]
    fn a_plan_is_a_sibling_by_its_name_or_its_link_but_not_by_a_mention_further_down() {
        let spec = "docs/superpowers/specs/2026-01-01-fines-design.md";
        let (linked, passing) = (format!("---\nchain:\n  spec: {spec}\n---\n"), "\n".repeat(50) + spec);
        let files = [
            ("docs/superpowers/plans/2026-01-02-fines.md", "## Task 1: A\n"),
            ("docs/superpowers/plans/2026-01-03-fines-implementation.md", "## Task 2: B\n"),
            ("docs/superpowers/plans/2026-01-04-linked.md", &format!("{linked}## Task 3: C\n")),
            ("docs/superpowers/plans/2026-01-05-passing.md", &format!("## Task 4: D\n{passing}")),
            (spec, "# S\n## R1. A\nx\n"),
        ];
        let model = context(Stage::Plan, &files).model();
        assert_eq!(model.all().map(|item| &*item.label).collect::<Vec<_>>(), ["T1", "R1", "P2.T2", "P3.T3"]);
    }
}
