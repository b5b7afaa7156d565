//! What the formats go by when they look for their documents.

use crate::{engine::Project, text::FilePath};
use regex::Regex;
use std::sync::LazyLock;

pub fn subfolders(project: &dyn Project, folder: &str) -> Vec<FilePath> {
    let entries = project.list(folder);
    entries.iter().filter(|it| it.is_folder && !it.path.name().starts_with('.')).map(|it| it.path.clone()).collect()
}

/// In any letter case.
pub fn file_named(project: &dyn Project, folder: &str, name: &str) -> Option<FilePath> {
    let entries = project.list(folder);
    entries.iter().find(|it| !it.is_folder && it.path.name().eq_ignore_ascii_case(name)).map(|it| it.path.clone())
}

/// Those of the named files that a folder has, in the order of the names.
pub fn files(project: &dyn Project, folder: &str, names: &[&str]) -> Vec<FilePath> {
    names.iter().filter_map(|name| file_named(project, folder, name)).collect()
}

/// `2026-03-02` of `2026-03-02-holds`, or `20260302`.
pub fn date(name: &str) -> Option<&str> {
    static DATED: LazyLock<Regex> = pattern!("^(?:[0-9]{4}-[0-9]{2}-[0-9]{2}|20[0-9]{2}[01][0-9][0-3][0-9])[-_].");
    let length = if name.as_bytes().get(4) == Some(&b'-') { 10 } else { 8 };
    DATED.is_match(name).then(|| &name[..length])
}

/// A date without dashes stays, since stored reviews are filed under such names.
pub fn without_date(name: &str) -> &str {
    date(name).filter(|date| date.len() == 10).and_then(|date| name[date.len()..].strip_prefix('-')).unwrap_or(name)
}

/// The files in a folder and in its subfolders, down to `depth` folders below it. Hidden ones are left out.
pub fn files_below(project: &dyn Project, folder: &str, depth: usize) -> Vec<FilePath> {
    let entries = project.list(folder);
    let visible = entries.iter().filter(|entry| !entry.path.name().starts_with('.'));
    let mut found: Vec<FilePath> = visible.clone().filter(|it| !it.is_folder).map(|it| it.path.clone()).collect();
    for inner in visible.filter(|entry| entry.is_folder && depth > 0) {
        found.extend(files_below(project, &inner.path, depth - 1));
    }
    found
}

/// Whether a path is one of the chain's three folders, or lies in one.
pub fn is_chains(project: &dyn Project, path: &FilePath) -> bool {
    matches!(
        path.below(project.docs_root()).and_then(|rest| rest.split('/').next()),
        Some("intents" | "specs" | "plans")
    )
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_a_whole_date_before_a_name_is_taken_off() {
        let names = ["2026-03-02-holds", "2026-03-02-", "2026-3-2-holds", "2026-03-02я"];
        assert_eq!(names.map(super::without_date), ["holds", names[1], names[2], names[3]]);
    }
}
