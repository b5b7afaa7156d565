//! Cuts a document's PlantUML into diagrams.

use crate::text::{Document, Fence, Lines};

pub struct Block<'a> {
    pub lines: Lines,
    /// Trimmed, with their line numbers; without comments, notes and legends.
    pub statements: Vec<(usize, &'a str)>,
    /// Its first line, and what that says.
    pub title: Option<(usize, &'a str)>,
    pub is_dependency_graph: bool,
}

pub fn has_plantuml(document: &Document) -> bool {
    document.fences().iter().any(|fence| is_plantuml(document, fence))
}

fn is_plantuml(document: &Document, fence: &Fence) -> bool {
    match fence.language.as_str() {
        "plantuml" | "puml" | "uml" => true,
        "" => document.line(fence.code.first).trim_start().starts_with("@startuml"),
        _ => false,
    }
}

pub fn read(document: &Document) -> Vec<Block<'_>> {
    let mut blocks = Vec::new();
    for fence in document.fences().iter().filter(|fence| is_plantuml(document, fence)) {
        let mut first = fence.code.first;
        for line in document.lines(fence.code) {
            if line.text.trim_start().starts_with("@enduml") || line.number == fence.code.last {
                blocks.push(Block::read(document, Lines::new(first, line.number)));
                first = line.number + 1;
            }
        }
    }
    blocks
}

impl<'a> Block<'a> {
    fn read(document: &'a Document, lines: Lines) -> Self {
        let mut block = Self { lines, statements: Vec::new(), title: None, is_dependency_graph: false };
        let (mut in_comment, mut in_note, mut in_title) = (false, false, false);
        for line in document.lines(lines) {
            let mut text = line.text.trim();
            if in_comment || text.starts_with("/'") {
                let after = text.split_once("'/");
                in_comment = after.is_none();
                text = after.map_or("", |(_, after)| after.trim_start());
            }
            if let Some(comment) = text.strip_prefix('\'') {
                block.is_dependency_graph |= comment.contains("@kind") && comment.contains("dependency-graph");
            } else if in_note {
                in_note = !ends_note(text);
                block.title = block.title.or((in_note && in_title).then_some((line.number, text)));
            } else if let Some(is_long) = note_start(text) {
                (in_note, in_title) = (is_long, text == "title");
            } else if !text.is_empty() {
                block.title = block.title.or(after_keyword(text, &["title"]).map(|title| (line.number, title)));
                block.statements.push((line.number, text));
            }
        }
        block
    }

    pub fn includes(&self) -> impl Iterator<Item = &'a str> {
        self.texts().filter(|text| text.starts_with("!include"))
    }

    pub fn texts(&self) -> impl Iterator<Item = &'a str> {
        self.statements.iter().map(|&(_, text)| text)
    }
}

/// What follows the statement's first word, if that is one of these.
pub fn after_keyword<'a>(text: &'a str, keywords: &[&str]) -> Option<&'a str> {
    keywords.iter().find_map(|keyword| {
        let (word, rest) = text.split_at_checked(keyword.len())?;
        (word.eq_ignore_ascii_case(keyword) && rest.starts_with([' ', '\t'])).then(|| rest.trim_start())
    })
}

/// For a note or a legend, whether it runs on to a closing line.
fn note_start(text: &str) -> Option<bool> {
    if matches!(text, "legend" | "title" | "header" | "footer") {
        return Some(true);
    }
    // A node may be called `note`.
    let rest = after_keyword(text, &["note", "hnote", "rnote", "legend"]);
    let rest = rest.filter(|rest| !rest.starts_with(['-', '.', '<']))?;
    Some(!rest.starts_with('"') && !rest.replace("::", "").contains(':'))
}

fn ends_note(text: &str) -> bool {
    let closed = text.strip_prefix("end").map(str::trim);
    matches!(closed, Some("note" | "hnote" | "rnote" | "legend" | "title" | "header" | "footer"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn comments_and_notes_are_no_statements() {
        let text = "```plantuml\n@startuml\n' a\n/' b\nc '/\nnote left of X\nd\nend note\nnote over X : e\nkept\n@enduml\n\
                    @startuml\nsecond\n@enduml\n```\n";
        let document = Document::new("a.md".into(), text.into());
        let read: Vec<Vec<&str>> = read(&document).iter().map(|block| block.texts().collect()).collect();
        assert_eq!(read, [["@startuml", "kept", "@enduml"], ["@startuml", "second", "@enduml"]]);
    }
}
