//! What specwalk says, as an id and arguments, so that it can be said in more than one language.
//!
//! The wording is in `assets/messages/NAME.LANGUAGE.txt`, one `id = text with {arguments}` a line.

use std::{fmt::Display, sync::OnceLock};

use foldhash::HashMap;
use include_dir::{Dir, include_dir};
use serde::Deserialize;

/// `message!("chunk.long", lines = 40)` is the message with that id, and 40 for its `{lines}`.
macro_rules! message {
    ($id:expr, $($name:ident = $value:expr),+ $(,)?) => {
        $crate::text::Message::new($id)$(.with(stringify!($name), $value))+
    };
}

static CATALOGS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets/messages");

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    #[default]
    En,
    Ru,
}

impl Language {
    pub fn code(self) -> &'static str {
        match self {
            Self::En => "en",
            Self::Ru => "ru",
        }
    }

    fn catalog(self) -> &'static HashMap<&'static str, &'static str> {
        static READ: [OnceLock<HashMap<&str, &str>>; 2] = [OnceLock::new(), OnceLock::new()];
        READ[self as usize].get_or_init(|| {
            let ending = format!(".{}.txt", self.code());
            let files = CATALOGS.files().filter(|file| file.path().to_string_lossy().ends_with(&ending));
            files.filter_map(|file| file.contents_utf8()).flat_map(entries).collect()
        })
    }

    /// English stands in where a format has no translation.
    fn template(self, id: &str) -> Option<&'static str> {
        self.catalog().get(id).or_else(|| Self::En.catalog().get(id)).copied()
    }
}

/// Whether what follows a `{` is an argument's name and its closing brace.
fn is_placeholder(text: &str) -> bool {
    text.split_once('}')
        .is_some_and(|(name, _)| !name.is_empty() && name.chars().all(|c| c.is_ascii_lowercase() || c == '_'))
}

fn entries(catalog: &str) -> impl Iterator<Item = (&str, &str)> {
    catalog.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once(" = "))
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub struct Message {
    id: &'static str,
    arguments: Vec<(&'static str, String)>,
    /// What `{parts}` stands for: other messages, said in the same language.
    parts: Vec<Message>,
}

impl Message {
    pub fn new(id: &'static str) -> Self {
        Self { id, arguments: Vec::new(), parts: Vec::new() }
    }

    pub fn with_parts(self, parts: Vec<Self>) -> Self {
        Self { parts, ..self }
    }

    pub fn with(mut self, name: &'static str, value: impl Display) -> Self {
        self.arguments.push((name, value.to_string()));
        self
    }

    fn argument(&self, name: &str) -> Option<&str> {
        self.arguments.iter().find(|(own, _)| *own == name).map(|(_, value)| value.as_str())
    }

    pub fn say(&self, language: Language) -> String {
        debug_assert!(language.template(self.id).is_some(), "no wording for {}", self.id);
        let template = language.template(self.id).unwrap_or(self.id);
        if self.parts.is_empty() {
            return self.fill(template);
        }
        let parts: Vec<String> = self.parts.iter().map(|part| part.say(language)).collect();
        self.clone().with("parts", parts.join("; ")).fill(template)
    }

    /// The way to mend it: the entry `ID.fix`, if there is one.
    pub fn fix(&self, language: Language) -> Option<String> {
        language.template(&format!("{}.fix", self.id)).map(|template| self.fill(template))
    }

    /// One pass over the template, so that braces in an argument stay text.
    fn fill(&self, template: &str) -> String {
        let mut parts = template.split('{');
        let mut text = String::from(parts.next().unwrap_or_default());
        for part in parts {
            match part.split_once('}').and_then(|(name, rest)| Some((self.argument(name)?, rest))) {
                Some((value, rest)) => text.extend([value, rest]),
                None => {
                    debug_assert!(!is_placeholder(part), "{} has no argument for {{{part}", self.id);
                    text.extend(["{", part]);
                }
            }
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    /// The catalogs of the chain's findings, the verdict lines and the report.
    const TRANSLATED: [&str; 6] = ["chain", "common", "diagrams", "result", "verdicts", "report"];

    fn arguments(template: &str) -> BTreeSet<&str> {
        template.split('{').skip(1).filter_map(|part| Some(part.split_once('}')?.0)).collect()
    }

    #[test]
    fn every_translated_message_is_there_in_russian_with_the_same_arguments() {
        for name in TRANSLATED {
            let english = CATALOGS.get_file(format!("{name}.en.txt")).unwrap().contents_utf8().unwrap();
            for (id, text) in entries(english) {
                let russian = Language::Ru.catalog().get(id).unwrap_or_else(|| panic!("{id} has no Russian"));
                assert_eq!(arguments(russian), arguments(text), "{id}");
            }
        }
    }

    #[test]
    fn every_message_in_the_source_has_its_wording() {
        fn visit(path: &std::path::Path) {
            if path.is_dir() {
                return path.read_dir().unwrap().for_each(|entry| visit(&entry.unwrap().path()));
            }
            let source = std::fs::read_to_string(path).unwrap();
            for call in source.split(concat!("Message", "::new(\"")).skip(1) {
                let id = call.split('"').next().unwrap();
                assert!(Language::En.template(id).is_some(), "{}: {id}", path.display());
            }
        }
        visit(concat!(env!("CARGO_MANIFEST_DIR"), "/src").as_ref());
    }

    #[test]
    fn an_argument_is_never_read_as_a_template() {
        let message = Message::new("graph.tasks").with("a", "{b}").with("b", "x");
        assert_eq!(message.fill("{a} {b} {c, d}"), "{b} x {c, d}");
    }

    #[test]
    #[cfg(debug_assertions)]
    #[should_panic(expected = "no argument for {path}")]
    fn a_misspelt_argument_fails_the_test_that_says_it() {
        Message::new("graph.tasks").with("pth", "a.rs").fill("{path}");
    }
}
