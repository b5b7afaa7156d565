//! Makes items of the things that a document lists.

use foldhash::{HashMap, HashMapExt};

use super::labels;
use crate::{
    model::{Item, ItemKind},
    text::{Document, LineKind, Lines, blocks, hash, safe, words},
};

/// One line of plain text.
pub fn title(markdown: &str) -> String {
    const LONGEST: usize = 240;
    let plain = words::plain(markdown);
    let line = if safe::is_one_line(&plain) { plain } else { safe::one_line(&plain) };
    if line.len() <= LONGEST { line } else { safe::shorten(&line, LONGEST) }
}

/// For an item without an id: its label is its position, so its key comes from its words.
pub fn by_position(kind: ItemKind, prefix: &str, position: usize, text: &str, place: crate::text::Place) -> Item {
    let title = title(text);
    let mut key = [prefix, "-", &hash::of(&title)[..8]].concat();
    key.make_ascii_lowercase();
    Item { label: format!("{prefix}{}", position + 1), key, ..Item::new(kind, "", title, place) }
}

/// Gives each later item of one key a key of its own.
pub fn make_keys_unique<'a>(items: impl IntoIterator<Item = &'a mut Item>) {
    let items = items.into_iter();
    let mut seen: HashMap<String, usize> = HashMap::with_capacity(items.size_hint().0);
    for item in items {
        let times = seen.entry(item.key.clone()).or_default();
        *times += 1;
        if *times > 1 {
            item.key = format!("{}#{times}", item.key);
        }
    }
}

/// A section's top bullets; without any, its table rows; without those, its paragraphs.
pub fn entries(document: &Document, lines: Lines) -> Vec<(Lines, String)> {
    let bullets =
        blocks::list_items(document, lines).into_iter().filter(|item| item.depth == 0 && !item.text.is_empty());
    let mut found: Vec<(Lines, String)> = bullets.map(|item| (item.extent, item.text)).collect();
    if found.is_empty() {
        let tables = blocks::tables(document, lines);
        found.extend(
            tables.iter().flat_map(|table| &table.rows).map(|row| (Lines::one(row.line), row.cells.join(" — "))),
        );
    }
    if found.is_empty() {
        let is_text = |line: &crate::text::Line| line.kind == LineKind::Text && !labels::content(line.text).is_empty();
        for line in document.lines(lines).filter(is_text) {
            match found.last_mut().filter(|(above, _)| above.last + 1 == line.number) {
                Some((lines, text)) => {
                    lines.last = line.number;
                    text.extend([" ", line.text]);
                }
                None => found.push((Lines::one(line.number), line.text.to_owned())),
            }
        }
    }
    found
}

/// The items of `--request FILE`, which a spec must cover like outcomes.
pub fn requested(request: &Document) -> Vec<Item> {
    let item = |(at, (lines, text)): (usize, &(Lines, String))| {
        by_position(ItemKind::Outcome, "Q", at, text, request.span(*lines))
    };
    let mut items: Vec<Item> = entries(request, request.body()).iter().enumerate().map(item).collect();
    make_keys_unique(&mut items);
    items
}
