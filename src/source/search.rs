//! Finds a name in the source: where it is defined, and where it is used.

use foldhash::HashSet;
use memchr::memmem::Finder;
use rayon::prelude::*;

use super::{Codebase, codebase::nearness, definitions, language::Language, references::codebase_for};
use crate::{
    engine::Context,
    text::{FilePath, LineKind, Lines, Place, safe, words},
};

pub const MOST_MATCHES: usize = 2_000;
/// In a project of more files than this, a definition in the plan's own files is taken without looking further.
const SMALL_PROJECT: usize = 10_000;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Match {
    pub place: Place,
    /// The line, trimmed.
    pub text: String,
}

/// The files that the plan lists and the project has.
pub(super) fn planned_files(context: &Context, codebase: &Codebase) -> Vec<FilePath> {
    let (model, mut seen) = (context.model(), HashSet::default());
    let named = model.tasks.iter().flat_map(|task| &task.files).filter(|file| seen.insert(&file.path));
    named
        .flat_map(|file| codebase.find(&file.path))
        .filter(|path| !codebase.is_ignored(path) && codebase.read(path).is_ok())
        .collect()
}

/// The plan's own files first, then those near them.
pub(super) fn closeness(planned: &[FilePath], path: &FilePath) -> std::cmp::Reverse<usize> {
    let to = |own: &FilePath| if own == path { usize::MAX } else { nearness(own, path) };
    std::cmp::Reverse(planned.iter().take(20).map(to).max().unwrap_or(0))
}

fn lines_with(path: &FilePath, text: &str, name: &str) -> Vec<Match> {
    let found = (1..).zip(text.lines()).filter(|(_, line)| words::find_word(line, name).is_some());
    let at = |(number, line): (usize, &str)| Match {
        place: Place { path: path.clone(), lines: Lines::one(number) },
        text: safe::shorten(line.trim_end(), 300),
    };
    found.take(MOST_MATCHES).map(at).collect()
}

/// Documents are no source: an older plan would define every name.
fn in_files(codebase: &Codebase, files: &[FilePath], name: &str, keep: impl Fn(&Match) -> bool + Sync) -> Vec<Match> {
    let finder = Finder::new(name);
    let search = |path: &FilePath| {
        let text = codebase.text_with(path, |bytes| finder.find(bytes).is_some()).unwrap_or_default();
        lines_with(path, &text, name).into_iter().filter(&keep)
    };
    let is_source = |path: &&FilePath| {
        !path.is_markdown()
            && !path.name().contains(".min.")
            && (Language::of_file(path).is_some() || !path.name().contains('.'))
    };
    files.par_iter().filter(is_source).flat_map_iter(search).take_any(50 * MOST_MATCHES).collect()
}

fn in_plan(context: &Context, name: &str) -> Vec<Match> {
    let of = |plan: &std::sync::Arc<crate::text::Document>| {
        let mut found = lines_with(&plan.path, plan.text(), name);
        found.retain(|it| plan.kind(it.place.line()) == LineKind::Code);
        found
    };
    context.documents.iter().filter(|document| document.path.is_markdown()).flat_map(of).collect()
}

fn in_order(mut matches: Vec<Match>, planned: &[FilePath]) -> Vec<Match> {
    matches.sort_by_cached_key(|it| (closeness(planned, &it.place.path), it.place.clone()));
    matches.dedup();
    matches.truncate(MOST_MATCHES);
    matches
}

pub fn uses(context: &Context, name: &str) -> Vec<Match> {
    let codebase = codebase_for(context).0;
    in_order(in_files(&codebase, codebase.files(), name, |_| true), &planned_files(context, &codebase))
}

/// The source's definitions, or else the plan's. Without any, it gives the uses, and false.
pub fn definitions(context: &Context, name: &str) -> (Vec<Match>, bool) {
    let codebase = codebase_for(context).0;
    let defines = |found: &Match| definitions::in_line(&found.text).is_some_and(|it| it.name == name);
    let planned = planned_files(context, &codebase);
    let own = in_files(&codebase, &planned, name, defines);
    if !own.is_empty() && codebase.files().len() > SMALL_PROJECT {
        return (in_order(own, &planned), true);
    }
    let (defined, used): (Vec<Match>, Vec<Match>) =
        in_files(&codebase, codebase.files(), name, |_| true).into_iter().partition(defines);
    let (planned_definitions, planned_uses): (Vec<Match>, Vec<Match>) =
        in_plan(context, name).into_iter().partition(defines);
    match (defined.is_empty(), planned_definitions.is_empty()) {
        (false, _) => (in_order(defined, &planned), true),
        (true, false) => (planned_definitions, true),
        (true, true) => ([in_order(used, &planned), planned_uses].concat(), false),
    }
}
