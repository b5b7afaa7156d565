//! The overview's index: the chunk files that it names.

use std::sync::Arc;

use percent_encoding::percent_decode_str;

use crate::{
    formats::chunks::id::Id,
    text::{Document, FilePath, LineKind, blocks, words},
};

pub struct Overview {
    pub document: Arc<Document>,
    pub entries: Vec<Entry>,
}

/// One mention of a numbered file.
pub struct Entry {
    pub path: FilePath,
    pub line: usize,
    /// It is a link, or a cell of its own in a table; any other mention may be an example.
    pub is_link: bool,
    /// For the first file of a table's row, the number that the row starts with.
    pub row: Option<Id>,
}

pub fn read(document: Arc<Document>) -> Overview {
    let mut entries = Vec::new();
    let folder = document.path.folder();
    let lines = document.lines(document.body());
    for line in lines.filter(|it| matches!(it.kind, LineKind::Text | LineKind::Table | LineKind::Heading)) {
        let cells = if line.kind == LineKind::Table { blocks::cells(line.text) } else { Vec::new() };
        let mut row = cells.first().and_then(|cell| Id::read(&words::plain(cell)));
        for (name, is_linked) in files(line.text) {
            let from_root = FilePath::from_root(&name).filter(|path| path.folder() == folder);
            let Some(path) = from_root.or_else(|| folder.resolve(&name)) else { continue };
            let is_link = is_linked || cells.iter().any(|cell| words::plain(cell) == name && path.folder() == folder);
            entries.push(Entry { path, line: line.number, is_link, row: row.take() });
        }
    }
    Overview { document, entries }
}

/// The numbered Markdown files in a line, each with whether it is a link's target. A link's text does not count.
pub fn files(line: &str) -> Vec<(String, bool)> {
    if !line.contains(".md") && !line.contains(".MD") {
        return Vec::new();
    }
    let (mut found, mut rest) = (Vec::new(), line);
    let plain = |text: &str| -> Vec<(String, bool)> {
        let spaced = words::code_spans(text).filter(|span| span.contains(' '));
        let words = text.split([' ', '\t', '`', '|', '*', ',', '(', ')', '[', ']']).chain(spaced);
        words.map(|word| (word.trim_end_matches(['.', ':', ';']).to_owned(), false)).collect()
    };
    while let Some((before, after)) = rest.split_once("](")
        && let Some((target, after)) = after.split_once(')')
    {
        found.extend(plain(before.rsplit_once('[').map_or(before, |(outside, _)| outside)));
        let target = target.split(" \"").next().unwrap_or_default().trim_matches([' ', '<', '>']);
        found.push((
            percent_decode_str(target.split('#').next().unwrap_or_default()).decode_utf8_lossy().into_owned(),
            true,
        ));
        rest = after;
    }
    found.extend(plain(rest));
    found.retain(|(name, _)| !name.contains("://") && Id::of_file(&name.as_str().into()).is_some());
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_counts_by_its_target() {
        let line = "[01-old.md](./01-a%20%D0%B1.md#top), `02-b.md`, [c](https://c.example/03-c.md), 2026-01-02-d.md";
        assert_eq!(files(line), [("./01-a б.md".to_owned(), true), ("02-b.md".to_owned(), false)]);
    }
}
