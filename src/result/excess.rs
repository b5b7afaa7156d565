//! The changed files that the plan does not account for.

use std::{collections::BTreeSet, sync::LazyLock};

use foldhash::{HashMap, HashSet};

use super::matching::ends_in;
use crate::{
    engine::Context,
    model::{Changes, ItemKind, TaskResult},
    text::{FilePath, Words},
};

static BY_PRODUCTS: Words = Words::named("by-products");
static ENDINGS: LazyLock<Vec<&str>> =
    LazyLock::new(|| BY_PRODUCTS.iter().filter_map(|it| it.strip_prefix('*')).collect());

/// Without tasks there is nothing to compare a change with, so none is excess.
pub fn find(context: &Context, changes: &Changes, tasks: &[TaskResult]) -> Vec<FilePath> {
    let credited: HashSet<&FilePath> = tasks.iter().flat_map(|task| &task.changed).collect();
    let paths = changes.files.iter().map(|file| &file.path).filter(|_| !tasks.is_empty());

    let mut excess: Vec<&FilePath> = paths.filter(|path| !credited.contains(path) && !is_by_product(path)).collect();
    for document in plans(context).iter().filter_map(|path| context.document(path)) {
        if !excess.is_empty() {
            let mentioned = mentions(document.body_text(), &excess);
            excess.retain(|path| !mentioned.contains(path));
        }
    }
    excess.into_iter().cloned().collect()
}

/// The plan and its siblings. Where most tasks name no file, it is the design upstream that does.
fn plans(context: &Context) -> BTreeSet<FilePath> {
    let model = context.model();
    let siblings = model.items.iter().filter(|item| item.kind == ItemKind::Task).map(|item| &item.place.path);
    let mut plans: BTreeSet<FilePath> = context.unit.files().chain(siblings).cloned().collect();
    if model.tasks.iter().filter(|task| task.files.is_empty()).count() * 2 > model.tasks.len() {
        plans.extend(context.upstream().iter().map(|(_, document)| document.path.clone()));
    }
    plans
}

pub fn is_by_product(path: &FilePath) -> bool {
    path.split_inclusive('/').any(|part| BY_PRODUCTS.contains(&part)) || ENDINGS.iter().any(|end| path.ends_with(end))
}

/// Those of `paths` that a text names: by their last parts, or by a folder that is not one of the top ones.
fn mentions<'a>(text: &str, paths: &[&'a FilePath]) -> HashSet<&'a FilePath> {
    let mut by_part: HashMap<&str, Vec<&FilePath>> = HashMap::default();
    for path in paths {
        path.split('/').for_each(|part| by_part.entry(part).or_default().push(path));
    }
    let (mut found, mut seen) = (HashSet::default(), HashSet::default());
    for word in text.split(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && !"/._-@+".contains(c)) {
        let word = word.trim_end_matches(['.', '/']).trim_start_matches("./");
        let is_name = word.contains(['/', '.']) || word.starts_with(|c: char| c.is_ascii_uppercase());
        let Some(candidates) = word.rsplit('/').next().filter(|_| is_name).and_then(|name| by_part.get(name)) else {
            continue;
        };
        let fits = |path: &&&FilePath| {
            ends_in(path, word) || ends_in(word, path) || word.contains('/') && path.below(word).is_some()
        };
        if seen.insert(word) {
            found.extend(candidates.iter().filter(fits).copied());
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use crate::result::{reconcile, testing::Case};

    #[test]
    fn a_mention_a_lock_file_or_generated_code_is_no_excess() {
        let changed =
            ["a.py", "api/loans.pb.go", "dist/a.js", "docs/api/loans.md", "src/cli.py", "src/stray.py", "uv.lock"];
        let mut case = Case::new(&["a.py"], &changed);
        case.text = "Then run `python cli.py:3` in src/, and regenerate docs/api/.".into();
        assert_eq!(reconcile::reconcile(&case.context()).unwrap().excess, ["src/stray.py".into()]);
    }
}
