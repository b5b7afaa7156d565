//! The source files on disk.

use std::{
    fs,
    io::Read,
    path::{Path, PathBuf},
    sync::mpsc,
};

use ignore::{WalkBuilder, WalkState, gitignore::Gitignore};

use super::root::{self, Kind};
use crate::{
    engine::{PathKind, SOURCE_BYTES, Tree, Unshown},
    text::FilePath,
};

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
        let (sender, found) = mpsc::channel();
        walk.build_parallel().run(|| {
            let sender = sender.clone();
            Box::new(move |entry| {
                // A link is no file here, as it may lead out of the project.
                let file = entry.ok().filter(|entry| entry.file_type().is_some_and(|kind| kind.is_file()));
                if let Some(path) = file.and_then(|file| root::relative(&self.root, file.path())) {
                    let _ = sender.send(path);
                }
                WalkState::Continue
            })
        });
        let mut files: Vec<FilePath> = found.try_iter().collect();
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
    fn links_to_ignored(&self, file: &Path) -> bool {
        let target = root::relative(&root::real(&self.root), &root::real(file));
        target.is_some_and(|target| self.root.join(&*target) != file && self.matches_ignore_rule(&target))
    }
}
