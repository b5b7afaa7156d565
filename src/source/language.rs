//! Which files can hold the code of a block, going by its fence's language.

use crate::text::{FilePath, Words};

static LANGUAGES: Words = Words::named("code-languages");
static TEST_CODE: Words = Words::named("code-of-tests");

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Language {
    extensions: &'static str,
}

fn all() -> impl Iterator<Item = (&'static str, Language)> {
    LANGUAGES
        .iter()
        .filter_map(|entry| entry.split_once(": "))
        .map(|(names, extensions)| (names, Language { extensions }))
}

impl Language {
    /// `None` for plain text, and for a language that is not known.
    pub fn of_fence(name: &str) -> Option<Self> {
        all().find(|(names, _)| names.split(' ').any(|own| own == name)).map(|(_, language)| language)
    }

    pub fn of_file(path: &FilePath) -> Option<Self> {
        all().map(|(_, language)| language).find(|language| language.fits(path))
    }

    pub fn fits(self, path: &FilePath) -> bool {
        let name = path.name();
        let (first, last) = (name.split('.').next(), name.rsplit('.').next());
        self.extensions
            .split(' ')
            .any(|own| Some(own) == last || own.starts_with(char::is_uppercase) && Some(own) == first)
    }

    /// Whether its code is made of calls and definitions, and not of data, styles or prose.
    pub fn is_for_programs(self) -> bool {
        let usual = self.extensions.split(' ').next().unwrap_or_default();
        [
            "py", "go", "rs", "rb", "ts", "java", "kt", "swift", "c", "cs", "php", "dart", "ex", "lua", "scala", "zig",
            "gd",
        ]
        .contains(&usual)
    }
}

pub fn is_test_file(path: &str) -> bool {
    let mut words = path.split(|c: char| !c.is_alphanumeric());
    !path.ends_with(".md")
        && words.any(|word| {
            matches!(word, "test" | "tests" | "spec" | "e2e") || word.ends_with("Test") || word.ends_with("Tests")
        })
}

pub fn is_test_code(code: &[String]) -> bool {
    code.iter().any(|line| TEST_CODE.iter().any(|sign| line.trim_start().starts_with(sign)))
}
