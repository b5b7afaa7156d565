//! Counts the files of a submodule that is checked out as files of the project.

use super::{Repository, inside, is_top};
use crate::{
    model::{ChangedFile, Version},
    text::FilePath,
};

pub struct Submodule {
    pub path: FilePath,
    pub repository: Repository,
}

impl Submodule {
    /// The files that differ between two of its commits, or its work tree. `None` if it lacks a commit.
    fn compare(&self, old: &str, new: Option<&str>) -> Option<Vec<ChangedFile>> {
        let files = self.repository.compare(Some(old), new).ok()?;
        Some(files.into_iter().map(|file| ChangedFile { path: self.path.join(&file.path), ..file }).collect())
    }
}

impl Repository {
    fn submodules(&self) -> &[Submodule] {
        self.submodules.get_or_init(|| {
            let listing = Some(self.top.join(".gitmodules")).filter(|file| file.is_file());
            let listing = listing.and_then(|file| std::fs::read_to_string(file).ok()).unwrap_or_default();
            let settings = listing.lines().filter_map(|line| line.split_once('='));
            let paths = settings.filter(|(key, _)| key.trim() == "path").map(|(_, path)| path.trim().trim_matches('"'));
            paths.filter_map(|path| self.open_submodule(inside(path)?.below(&self.prefix())?.into())).collect()
        })
    }

    fn open_submodule(&self, path: FilePath) -> Option<Submodule> {
        let root = self.root.join(&*path);
        // A link could lead out of the project, or back into it.
        let is_checked_out =
            is_top(&root) && root.canonicalize().is_ok_and(|real| real.starts_with(&self.root) && real != self.root);
        is_checked_out.then(|| Submodule { path, repository: Self { top: root.clone(), root, ..Self::default() } })
    }

    /// The submodule that a file is in, and its path there.
    pub(super) fn submodule_of(&self, path: &FilePath) -> Option<(&Submodule, FilePath)> {
        self.submodules().iter().find_map(|submodule| Some((submodule, path.below(&submodule.path)?.into())))
    }

    /// Sorted by path, with the files that changed inside a submodule in its place.
    pub(super) fn with_submodules_opened(&self, mut files: Vec<ChangedFile>) -> Vec<ChangedFile> {
        let mut inner = Vec::new();
        files.retain(|file| {
            let (Version::Submodule(old), Version::Submodule(new)) = (&file.old, &file.new) else { return true };
            let submodule = self.submodules().iter().find(|submodule| submodule.path == file.path);
            submodule.and_then(|it| it.compare(old, Some(new))).map(|files| inner.extend(files)).is_none()
        });
        files.append(&mut inner);
        files.sort_by(|a, b| a.path.cmp(&b.path));
        files
    }

    /// Both what is not committed in a submodule, and its commits that the project has not recorded.
    pub(super) fn uncommitted_in_submodules(&self) -> Vec<ChangedFile> {
        let compare = |submodule: &Submodule| {
            submodule.compare(&self.backend().ok()?.id_at(&self.head()?.id, &submodule.path)?, None)
        };
        self.submodules().iter().filter_map(compare).flatten().collect()
    }
}
