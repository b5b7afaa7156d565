//! What the plan's code gives a reviewer to look at. None of it is sure enough for a finding.

use super::{Preview, codebase::ends_in, language, placing::Basis, rules::files_of_spec, syntax};
use crate::{
    engine::{Context, Evidence},
    model::FileAction,
    text::{Lines, Place, Words, safe},
};

pub use super::unknown::evidence as unknown_names;

static STUBS: Words = Words::named("code-stubs");

const MOST_SHOWN: usize = 8;

/// Code that only stands in for the work, and code that is left out of a file that has no other. One line a block.
pub fn stubs(context: &Context) -> Vec<Evidence> {
    let (preview, mut found) = (Preview::of(context), Vec::new());
    for task in &preview.tasks {
        for change in &task.changes {
            let is_code = change
                .path
                .as_ref()
                .is_none_or(|path| language::Language::of_file(path).is_some_and(|it| it.is_for_programs()));
            let Some(plan) = context.document(&change.block.path).filter(|_| is_code) else { continue };
            // A stub that a later block of the plan takes out again is a step on the way.
            let stays = |text: &str| {
                let file = preview
                    .files
                    .iter()
                    .find(|file| Some(&file.path) == change.path.as_ref())
                    .filter(|_| change.placed.is_ok());
                file.is_none_or(|file| {
                    file.hunks
                        .iter()
                        .flat_map(|hunk| &hunk.lines)
                        .any(|line| matches!(line, crate::model::DiffLine::Added(own) if own.trim() == text.trim()))
                })
            };
            let describe = |line: crate::text::Line| {
                let what = match () {
                    () if is_stub(line.text) => "leaves a stub",
                    () if change.placed == Ok(Basis::NewFile) && syntax::is_elision(line.text) => {
                        "leaves code out of a new file"
                    }
                    () => return None,
                };
                let note =
                    format!("{} {what}: `{}`", task.task.label, safe::shorten(line.text.trim(), 80).replace('`', "'"));
                stays(line.text).then(|| Evidence::new(plan.place(line.number), note))
            };
            found.extend(plan.lines(change.block.lines).find_map(describe));
        }
    }
    found.truncate(MOST_SHOWN);
    found
}

/// A test may well speak of a stub in a string, or expect its error.
fn is_stub(line: &str) -> bool {
    match syntax::comment(line).or_else(|| Some(line.split_once(" // ").or_else(|| line.split_once(" # "))?.1)) {
        Some(words) => STUBS.iter().any(|stub| words.starts_with(stub) || words.to_lowercase().starts_with(stub)),
        None => {
            let is_raised = ["raise ", "throw ", "panic", "todo!", "unimplemented!"]
                .iter()
                .any(|start| line.trim_start().starts_with(start));
            is_raised && STUBS.iter().any(|stub| line.contains(stub) || line.to_lowercase().contains(stub))
        }
    }
}

/// Where the spec lists its files, the source files that the plan changes besides them.
pub fn files_beyond_spec(context: &Context) -> Vec<Evidence> {
    let (listed, model, specs) =
        (files_of_spec(context), context.model(), context.documents_of(crate::review::Stage::Spec));
    let Some((_, list)) = listed.first().filter(|_| listed.len() > 1) else { return Vec::new() };
    let mut seen = std::collections::HashSet::new();
    let mut found = Vec::new();
    for task in &model.tasks {
        for file in task
            .files
            .iter()
            .filter(|file| !file.optional && file.action != FileAction::Test && seen.insert(&file.path))
        {
            let name = file.path.rsplit('/').next().unwrap_or_default();
            let is_known = listed.iter().any(|(path, _)| ends_in(&file.path, path))
                || specs.iter().any(|spec| spec.text().contains(name));
            if !is_known && !language::is_test_file(&file.path) && !name.ends_with(".md") {
                let note = format!(
                    "{} changes `{}`, which the spec's list of files does not have",
                    task.item.label, file.path
                );
                found.push(
                    Evidence::new(Place { lines: Lines::one(file.line), ..task.item.place.clone() }, note)
                        .beside(list.clone()),
                );
            }
        }
    }
    found.truncate(MOST_SHOWN);
    found
}
