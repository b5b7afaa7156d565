//! Finds the file that was made in place of a planned one: `lamp.tsx` for `lamp.ts`, or the same name in another folder.

use foldhash::HashMap;

use crate::{
    model::ChangedFile,
    text::{FilePath, Words},
};

static COMMON_NAMES: Words = Words::named("common-file-names");

/// The changed files that no task names, by their bare names.
pub struct Namesakes<'a>(HashMap<String, Vec<(usize, &'a FilePath)>>);

/// Without its extension, its letter case, the marks between its words, and the number that a migration starts with.
fn bare_name(path: &FilePath) -> String {
    let unnumbered = path.stem().trim_start_matches(|c: char| c.is_ascii_digit() || "_-".contains(c));
    let stem = if unnumbered.is_empty() { path.stem() } else { unnumbered };
    stem.replace(".spec", ".test").chars().filter(|c| !"_-".contains(*c)).flat_map(char::to_lowercase).collect()
}

impl<'a> Namesakes<'a> {
    pub fn among(files: impl Iterator<Item = (usize, &'a ChangedFile)>) -> Self {
        let mut by_name: HashMap<String, Vec<_>> = HashMap::default();
        files.for_each(|(index, file)| by_name.entry(bare_name(&file.path)).or_default().push((index, &file.path)));
        Self(by_name)
    }

    /// The nearest of those that differ from a path in their spelling or in their folder, but not much in both.
    pub fn of(&self, planned: &FilePath) -> Option<usize> {
        let folder = planned.folder();
        let is_common = COMMON_NAMES.contains(&&*planned.stem().to_lowercase());
        let is_near = |path: &FilePath| {
            let is_same_kind = path.name().rsplit('.').next() == planned.name().rsplit('.').next();
            path.folder().name() == folder.name() || is_same_kind && !is_common
        };
        let shared_folders =
            |path: &FilePath| folder.split('/').filter(|part| path.split('/').any(|it| it == *part)).count();
        let near = self.0.get(&bare_name(planned))?.iter().filter(|(_, path)| is_near(path));
        near.max_by_key(|(_, path)| (path.folder() == folder, shared_folders(path))).map(|(index, _)| *index)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Version;

    #[test]
    fn a_namesake_differs_in_its_spelling_or_its_folder() {
        let paths = ["app/lamp.tsx", "db/0007_holds.sql", "lib/ui/Fine-Form.ts", "lib/web/index.ts", "docs/loans.md"];
        let files = paths.map(|path| ChangedFile { path: path.into(), old: Version::Absent, new: Version::WorkTree });
        let namesakes = Namesakes::among(files.iter().enumerate());
        let cases = [
            ("app/lamp.ts", Some(0)),
            ("db/0005_holds.sql", Some(1)),
            ("src/fine_form.ts", Some(2)),
            ("src/web/index.ts", Some(3)),
            ("src/api/index.ts", None),
            ("src/loans.py", None),
        ];
        for (planned, expected) in cases {
            assert_eq!(namesakes.of(&planned.into()), expected, "{planned}");
        }
    }
}
