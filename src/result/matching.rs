//! Which changed files a path in a plan stands for: it may be a file, a folder, a glob, or only the end of a path.

use foldhash::HashMap;
use globset::GlobBuilder;

use crate::{engine::Project, text::FilePath};

pub struct PathIndex {
    files: Vec<FilePath>,
    /// For each name of a file or folder, the files whose path has it.
    by_part: HashMap<Box<str>, Vec<usize>>,
}

/// The path from the project root; `None` if it lies outside.
pub fn in_project(path: &str) -> Option<FilePath> {
    FilePath::from_root(path).filter(|_| !path.starts_with(['~', '$']) && !path.contains("://"))
}

/// Whether `end` is the last parts of `path`.
pub fn ends_in(path: &str, end: &str) -> bool {
    path.strip_suffix(end).is_some_and(|start| start.is_empty() || start.ends_with('/'))
}

impl PathIndex {
    pub fn new(files: Vec<FilePath>) -> Self {
        let mut by_part: HashMap<Box<str>, Vec<usize>> = HashMap::default();
        for (index, file) in files.iter().enumerate() {
            for part in file.split('/') {
                let having = by_part.entry(part.into()).or_default();
                if having.last() != Some(&index) {
                    having.push(index);
                }
            }
        }
        Self { files, by_part }
    }

    /// Sorted.
    pub fn files_matching(&self, named: &str, project: &dyn Project) -> Vec<FilePath> {
        let mut files: Vec<FilePath> =
            self.matching(named, project).into_iter().map(|at| self.files[at].clone()).collect();
        files.sort();
        files
    }

    /// Indices into the files. The first reading that fits any is taken.
    pub fn matching(&self, named: &str, project: &dyn Project) -> Vec<usize> {
        let Some(path) = in_project(named) else {
            // The author's own checkout, spelt out.
            return self.sharing_name(named, |file| file.contains('/') && ends_in(named, file));
        };
        let exact = self.sharing_name(&path, |file| *file == path || file.below(&path).is_some());
        // A file that is there and did not change is not its namesake in another folder.
        if !exact.is_empty() || path.is_empty() || project.exists(&path) {
            return exact;
        }
        let folder = format!("/{path}/");
        let by_end = self.sharing_name(&path, |file| ends_in(file, &path) || file.contains(&folder));
        if !by_end.is_empty() {
            return by_end;
        }
        if path.contains(['*', '?', '{', '<', '…']) || path.contains("...") {
            return self.by_glob(&path);
        }
        // Counted from above the project, as in a repository of several.
        let starts_above = path.split_once('/').is_some_and(|(first, _)| !project.exists(first));
        self.sharing_name(&path, |file| starts_above && file.contains('/') && ends_in(&path, file))
    }

    fn sharing_name(&self, path: &str, fits: impl Fn(&FilePath) -> bool) -> Vec<usize> {
        let candidates = path.rsplit('/').next().and_then(|name| self.by_part.get(name));
        candidates.into_iter().flatten().copied().filter(|&index| fits(&self.files[index])).collect()
    }

    fn by_glob(&self, path: &str) -> Vec<usize> {
        let mut pattern = String::from("**/");
        // `<name>` and `...` stand for what the author could not know, and `[id]` is a folder's real name.
        for (index, part) in path.replace('…', "...").replace("...", "**").split(['<', '>']).enumerate() {
            pattern += &if index % 2 == 0 { part.replace('[', "[[]").replace(", ", ",") } else { "*".into() };
        }
        let Ok(glob) = GlobBuilder::new(&pattern).literal_separator(true).build() else { return Vec::new() };
        let Ok(glob) = globset::GlobSet::builder().add(glob).build() else { return Vec::new() };
        let fits =
            |path: &str| glob.is_match(path) || path.match_indices('/').any(|(at, _)| glob.is_match(&path[..at]));
        (0..self.files.len()).filter(|&index| fits(&self.files[index])).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::testing::MemoryProject;

    #[test]
    fn a_path_may_be_a_folder_a_glob_or_an_ending() {
        let paths = ["app/[id]/page.ts", "docs/README.md", "src/shelf/holds.py", "src/shelf/loans.py"];
        let files = paths.map(FilePath::from).to_vec();
        let (changed, project) = (PathIndex::new(files), MemoryProject::new(&[("README.md", "")]));
        let cases: [(&str, &[usize]); 14] = [
            ("./src/shelf/loans.py", &[3]),
            ("src/shelf/", &[2, 3]),
            ("shelf", &[2, 3]),
            ("shelf/holds.py", &[2]),
            ("src/shelf/{holds, fines}.py", &[2]),
            ("src/**/*.py", &[2, 3]),
            ("src/<package>/loans.py", &[3]),
            ("src/.../loans.py", &[3]),
            ("app/[id]/*.ts", &[0]),
            ("/home/dev/shelf/src/shelf/loans.py", &[3]),
            ("apps/shelf/src/shelf/loans.py", &[3]),
            ("README.md", &[]),
            ("oans.py", &[]),
            ("src/{a", &[]),
        ];
        for (named, expected) in cases {
            assert_eq!(changed.matching(named, &project), expected, "{named}");
        }
    }
}
