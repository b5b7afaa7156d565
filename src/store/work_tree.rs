//! The source files on disk.

use std::{
    fs,
    io::Read,
    path::{Path, PathBuf},
    sync::mpsc,
};

use ignore::{DirEntry, WalkBuilder, WalkState, gitignore::Gitignore};

use super::root::{self, Kind};
use crate::{
    engine::{PathKind, SOURCE_BYTES, Tree, Unshown},
    text::FilePath,
};

/// Fewer files and folders than this are not worth starting threads for.
const FEW_ENTRIES: usize = 1000;

pub struct WorkTree {
    pub root: PathBuf,
}

fn read(file: &Path) -> Result<Vec<u8>, Unshown> {
    let unreadable = |error: std::io::Error| Unshown::Unreadable(error.to_string());
    let opened = fs::File::open(file).map_err(unreadable)?;
    let size = opened.metadata().map_err(unreadable)?.len();
    if size > SOURCE_BYTES {
        return Err(Unshown::Huge);
    }
    let mut bytes = Vec::with_capacity(size as usize);
    opened.take(size).read_to_end(&mut bytes).map_err(unreadable)?;
    Ok(bytes)
}

impl Tree for WorkTree {
    fn files(&self) -> Vec<FilePath> {
        let mut walk = WalkBuilder::new(&self.root);
        walk.hidden(false).ignore(false).require_git(false).filter_entry(|entry| entry.file_name() != ".git");
        let first: Vec<_> = walk.build().flatten().take(FEW_ENTRIES).collect();
        let mut files = if first.len() < FEW_ENTRIES {
            first.iter().filter_map(|entry| self.file_of(entry)).collect()
        } else {
            self.files_side_by_side(&walk)
        };
        files.sort_unstable();
        files
    }

    fn kind(&self, path: &FilePath) -> Option<PathKind> {
        Some(if root::kind(&self.root.join(&**path))? == Kind::Folder { PathKind::Folder } else { PathKind::File })
    }

    fn bytes(&self, path: &FilePath) -> Result<Vec<u8>, Unshown> {
        let file = self.root.join(&**path);
        match root::kind(&file) {
            None | Some(Kind::Folder) => Err(Unshown::Missing),
            Some(_) if !root::holds(&self.root, &file) => Err(Unshown::Outside),
            // Reading a pipe or a device might never end.
            Some(Kind::Other) => Err(Unshown::Binary),
            // A link must not show what its target's own name would not.
            Some(Kind::File) if self.links_to_ignored(&file) => Err(Unshown::Ignored),
            Some(Kind::File) => read(&file),
        }
    }

    fn listed_bytes(&self, path: &FilePath) -> Option<Vec<u8>> {
        read(&self.root.join(&**path)).ok()
    }

    fn matches_ignore_rule(&self, path: &FilePath) -> bool {
        let (file, top) = (self.root.join(&**path), root::repository(&self.root).unwrap_or(&self.root));
        let folders = file.ancestors().skip(1).take_while(|folder| folder.starts_with(top));
        let lists = folders.map(|folder| (folder, folder.join(".gitignore")));
        // The nearest list that speaks of the file decides.
        for (folder, list) in lists.chain([(top, top.join(".git/info/exclude"))]).filter(|(_, list)| list.is_file()) {
            let mut builder = ignore::gitignore::GitignoreBuilder::new(folder);
            builder.add(list);
            let rules = builder.build().unwrap_or_else(|_| Gitignore::empty());
            let verdict = rules.matched_path_or_any_parents(&file, file.is_dir());
            if !verdict.is_none() {
                return verdict.is_ignore();
            }
        }
        false
    }
}

impl WorkTree {
    /// A link is no file here, as it may lead out of the project.
    fn file_of(&self, entry: &DirEntry) -> Option<FilePath> {
        entry.file_type().filter(|kind| kind.is_file()).and_then(|_| root::relative(&self.root, entry.path()))
    }

    fn files_side_by_side(&self, walk: &WalkBuilder) -> Vec<FilePath> {
        let (sender, found) = mpsc::channel();
        walk.build_parallel().run(|| {
            let sender = sender.clone();
            Box::new(move |entry| {
                if let Some(path) = entry.ok().and_then(|entry| self.file_of(&entry)) {
                    let _ = sender.send(path);
                }
                WalkState::Continue
            })
        });
        found.try_iter().collect()
    }

    fn links_to_ignored(&self, file: &Path) -> bool {
        let target = root::relative(&root::real(&self.root), &root::real(file));
        target.is_some_and(|target| self.root.join(&*target) != file && self.matches_ignore_rule(&target))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_and_a_large_tree_list_all_but_what_is_ignored() -> std::io::Result<()> {
        for count in [3, FEW_ENTRIES + 3] {
            let folder = tempfile::tempdir()?;
            let wanted: Vec<String> = (0..count).map(|number| format!("src/{number:04}.rs")).collect();
            fs::create_dir(folder.path().join("src"))?;
            fs::write(folder.path().join(".gitignore"), "*.log\n.gitignore\n")?;
            fs::write(folder.path().join("src/build.log"), "")?;
            wanted.iter().try_for_each(|name| fs::write(folder.path().join(name), ""))?;

            let listed = WorkTree { root: folder.path().to_owned() }.files();

            assert_eq!(listed.iter().map(FilePath::to_string).collect::<Vec<_>>(), wanted);
        }
        Ok(())
    }
}
