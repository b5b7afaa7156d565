//! The HTML report: one self-contained page for a topic, with a tab for each stage.
//!
//! All that depends on a stage, its tab's label too, stands between that stage's markers. So a save replaces one
//! stretch of the file, and keeps the other tabs as text.

mod findings;
mod graph;
mod intent;
mod layout;
mod looks;
mod matrix;
mod plan;
mod result;
mod sheet;
mod spec;
mod svg;
mod tab;

use std::sync::LazyLock;

use maud::{DOCTYPE, PreEscaped, html};
use regex::Regex;

use crate::{
    engine::Topic,
    review::Stage,
    text::{Language, Message, safe},
};

pub use tab::Shown;

const STYLE: &str = include_str!("../../../assets/report.css");
const SIGNATURE: &str = r#"<meta name="generator" content="specwalk">"#;
const TAB_SIGNATURE: &str = "data-specwalk=";
const BLANK_SIGNATURE: &str = r#"data-specwalk="blank""#;
const FOOT: &str = "</main>\n</body>\n</html>\n";

/// Whether a file may be replaced: specwalk wrote it, and no other tool has put a tab of its own into it since.
pub fn is_own(text: &str) -> bool {
    // A formatter may break the tag's line, close it with a slash, or change its quotes.
    static SIGNED: LazyLock<Regex> = pattern!(r#"<meta\s[^<>]*\bcontent=["']?specwalk["'\s/>]"#);
    let is_own_tab = |stage| tab_in(text, stage).is_none_or(|tab| tab.contains(TAB_SIGNATURE));
    text.trim().is_empty() || SIGNED.is_match(text) && Stage::ALL.into_iter().all(is_own_tab)
}

fn markers(stage: Stage) -> [String; 2] {
    ["START", "END"].map(|end| format!("<!-- TAB:{stage} {end} -->"))
}

/// A document cannot forge a marker, since every `<` of its text is escaped.
fn tab_in(page: &str, stage: Stage) -> Option<&str> {
    let [start, end] = markers(stage);
    Some(page.split_once(&start)?.1.split_once(&end)?.0)
}

/// What the page that is on disk has for a stage.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Earlier<'a> {
    Usable(&'a str),
    /// It showed the stage, but in another language or style, or a merge left its conflict there.
    Outdated,
    Absent,
}

pub struct Page<'a> {
    topic: &'a Topic,
    language: Language,
    head: String,
    before: &'a str,
}

impl<'a> Page<'a> {
    /// `before` is the page as it is on disk; empty if there is none.
    pub fn new(topic: &'a Topic, language: Language, before: &'a str) -> Self {
        Self { topic, language, head: head(topic, language), before }
    }

    pub fn stages(&self) -> impl Iterator<Item = Stage> {
        Stage::ALL.into_iter().filter(|&stage| !self.topic.format.phases(stage).is_empty())
    }

    pub fn earlier(&self, stage: Stage) -> Earlier<'a> {
        let is_intact = self.before.starts_with(&self.head) && !self.before.contains("\n<<<<<<< ");
        match tab_in(self.before, stage) {
            Some(tab) if is_intact => Earlier::Usable(tab),
            Some(tab) if !tab.contains(BLANK_SIGNATURE) => Earlier::Outdated,
            _ => Earlier::Absent,
        }
    }

    /// What stands between a stage's markers. With no units, that is its placeholder.
    pub fn tab(&self, stage: Stage, units: &[Shown]) -> String {
        let tab = tab::render(stage, units, self.language, self.stages().next() == Some(stage)).into_string();
        // Short lines keep the file's diffs readable.
        let ends = ["</tr>", "</li>", "</p>", "</g>", "</h3>", "</h4>", "</section>"];
        format!("\n{}\n", ends.into_iter().fold(tab, |tab, end| tab.replace(end, &format!("{end}\n"))).trim_end())
    }

    pub fn render(&self, mut tab: impl FnMut(Stage) -> String) -> String {
        let marked = |stage| markers(stage).join(&tab(stage)) + "\n";
        format!("{}{}{FOOT}", self.head, self.stages().map(marked).collect::<String>())
    }
}

/// All that comes before the first tab.
fn head(topic: &Topic, language: Language) -> String {
    let (name, kind) = (safe::one_line(&topic.name), Message::new("report.title").say(language));
    let head = html! {
        head {
            meta charset="utf-8";
            (PreEscaped(SIGNATURE))
            meta name="viewport" content="width=device-width, initial-scale=1";
            meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'";
            title { (name) " · " (kind) }
            style { "\n" (PreEscaped(STYLE)) }
        }
    };
    let header = html! { header.top { p { "specwalk · " (kind) } h1 { (name) } } };
    format!("{}\n<html lang=\"{}\">\n{}\n<body>\n{}\n<main>\n", DOCTYPE.0, language.code(), head.0, header.0)
}

#[cfg(test)]
mod tests {
    /// The blocks pass their ids to a helper, where the catalogs' own test does not see them.
    #[test]
    fn every_message_of_the_report_has_its_wording_and_is_used() {
        let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("src/report/html");
        let source: String =
            folder.read_dir().unwrap().map(|it| std::fs::read_to_string(it.unwrap().path()).unwrap()).collect();
        let start = concat!("report", ".");
        let used: std::collections::BTreeSet<&str> = source.split('"').filter(|part| part.starts_with(start)).collect();
        let catalog = include_str!("../../../assets/messages/report.en.txt");
        let worded = catalog.lines().filter_map(|line| line.split(" = ").next()).filter(|id| id.starts_with(start));
        assert_eq!(used, worded.collect());
    }
}
