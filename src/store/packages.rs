//! Looks through a repository for the folders that have documents of their own, and for stray plans.

use std::path::Path;

use ignore::{DirEntry, WalkBuilder};

use super::root;
use crate::{
    formats::FORMATS,
    text::{FilePath, Words},
};

/// How many folders below the root a package may lie.
const DEPTH: usize = 4;

static NOT_SUBPROJECTS: Words = Words::named("not-subprojects");
static NOT_PACKAGES: Words = Words::named("not-packages");

/// It honours ignore files, follows no link, and stays out of other repositories.
fn walk(root: &Path, depth: usize, is_wanted: fn(&DirEntry) -> bool) -> impl Iterator<Item = FilePath> {
    let mut walk = WalkBuilder::new(root);
    walk.hidden(false).require_git(false).max_depth(Some(depth)).sort_by_file_name(Ord::cmp);
    walk.filter_entry(move |entry| {
        let name = entry.file_name().to_str().unwrap_or_default();
        let is_skipped = name == ".git" || NOT_SUBPROJECTS.contains(&name) || NOT_PACKAGES.contains(&name);
        !is_skipped && is_wanted(entry) && !(is_folder(entry) && entry.path().join(".git").exists())
    });
    walk.build().flatten().filter_map(move |entry| root::relative(root, entry.path()))
}

fn is_folder(entry: &DirEntry) -> bool {
    entry.file_type().is_some_and(|kind| kind.is_dir())
}

/// Whether the documents of some format may lie in a folder of this name.
fn is_home(name: &str) -> bool {
    let mut homes = FORMATS.iter().flat_map(|format| format.root_markers().iter().chain(format.other_homes()));
    homes.any(|home| home.split('/').next() == Some(name))
}

/// The folders below `root` that may hold topics, in the order of their paths.
pub fn candidates(root: &Path) -> Vec<FilePath> {
    let is_wanted = |entry: &DirEntry| {
        let parent = entry.path().parent().and_then(Path::file_name).and_then(|name| name.to_str());
        // Nothing inside a hidden folder, or among a format's own documents, is a package.
        let is_closed = entry.depth() > 1 && parent.is_some_and(|name| name.starts_with('.') || is_home(name));
        (is_folder(entry) || entry.file_name() == root::PROJECT_FILE) && !is_closed
    };
    let marks = walk(root, DEPTH + 1, is_wanted).filter(|it| is_home(it.name()) || it.name() == root::PROJECT_FILE);
    let mut folders: Vec<FilePath> = marks.map(|path| path.folder()).filter(|folder| !folder.is_empty()).collect();
    folders.sort();
    folders.dedup();
    folders
}

/// The Markdown files near the root.
pub fn markdown_files(root: &Path) -> impl Iterator<Item = FilePath> {
    walk(root, DEPTH + 1, |_| true).filter(FilePath::is_markdown)
}
