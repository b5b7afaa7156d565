//! Lists and tables, read from a document's lines.

use std::ops::Range;

use foldhash::HashSet;

use super::{Document, LineKind, Lines};

/// Columns of leading white space; a tab counts as four.
pub fn indent(line: &str) -> usize {
    line.bytes().map_while(|byte| [(b' ', 1), (b'\t', 4)].iter().find(|it| it.0 == byte).map(|it| it.1)).sum()
}

/// What follows a list marker (`-`, `*`, `+`, `1.`, `1)`), if the line starts with one.
#[inline]
pub fn after_marker(line: &str) -> Option<&str> {
    let start = line.trim_ascii_start();
    let start = if start.as_bytes().first()?.is_ascii() { start } else { start.trim_start() };
    let rest = match start.bytes().take_while(u8::is_ascii_digit).count() {
        0 => start.strip_prefix(['-', '*', '+', '•'])?,
        digits @ 1..=9 => start[digits..].strip_prefix(['.', ')'])?,
        _ => return None,
    };
    match rest.as_bytes() {
        [b' ', next, ..] if next.is_ascii_graphic() => Some(&rest[1..]),
        _ => (rest.is_empty() || rest.starts_with(char::is_whitespace)).then(|| rest.trim_start()),
    }
}

/// The byte offset of the mark in a list item's `[x]`.
pub fn checkbox(line: &str) -> Option<usize> {
    let rest = after_marker(line)?;
    after_box(rest).map(|_| line.len() - rest.len() + 1)
}

/// What follows the `[x]` that a list item's text starts with.
pub fn after_box(text: &str) -> Option<&str> {
    let is_box = matches!(text.as_bytes(), [b'[', b' ' | b'x' | b'X' | b'-' | b'~' | b'/', b']', ..]);
    is_box.then(|| &text[3..]).filter(|rest| !rest.starts_with('('))
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ListItem {
    /// Its own lines, wrapped ones included.
    pub lines: Lines,
    /// With the items and blocks nested under it.
    pub extent: Lines,
    /// 0 for an item at the top of its list.
    pub depth: usize,
    /// Without the marker and the checkbox, wrapped lines joined.
    pub text: String,
    /// The mark in its checkbox, if it has one.
    pub checkbox: Option<char>,
}

pub fn list_items(document: &Document, lines: Lines) -> Vec<ListItem> {
    let mut items: Vec<ListItem> = Vec::new();
    let mut open: Vec<(usize, usize)> = Vec::new();
    for line in document.lines(lines).filter(|line| line.kind != LineKind::Blank) {
        let column = indent(line.text);
        let marker = after_marker(line.text).filter(|_| line.kind == LineKind::Text);
        let wraps = line.kind == LineKind::Text && marker.is_none() && (column > 0 || !line.text.starts_with("**"));
        if let Some(item) = items.last_mut().filter(|item| wraps && item.lines.last + 1 == line.number) {
            item.text.extend([" ", line.text.trim()]);
            item.lines.last = line.number;
        } else if line.kind != LineKind::Code {
            while open.pop_if(|&mut (_, own)| own >= column).is_some() {}
        }
        if let Some(rest) = marker {
            let mark = checkbox(line.text);
            let text = mark.map_or(rest, |at| &line.text[at + 2..]).trim().to_owned();
            let (lines, checkbox) = (Lines::one(line.number), mark.map(|at| char::from(line.text.as_bytes()[at])));
            items.push(ListItem { lines, extent: lines, depth: open.len(), text, checkbox });
            open.push((items.len() - 1, column));
        }
        for &(index, _) in &open {
            items[index].extent.last = line.number;
        }
    }
    items
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Row<'a> {
    pub line: usize,
    pub cells: Vec<&'a str>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Table<'a> {
    pub header: Row<'a>,
    pub rows: Vec<Row<'a>>,
}

pub fn tables(document: &Document, lines: Lines) -> Vec<Table<'_>> {
    let (mut tables, mut previous): (Vec<Table>, _) = (Vec::new(), 0);
    for line in document.lines_that(lines, |kind| kind == LineKind::Table) {
        let row = Row { line: line.number, cells: cells(line.text) };
        match tables.last_mut().filter(|_| previous + 1 == line.number) {
            Some(_) if is_table_rule(line.text) => {}
            Some(table) => table.rows.push(row),
            None => tables.push(Table { header: row, rows: Vec::new() }),
        }
        previous = line.number;
    }
    tables
}

pub fn is_table_rule(line: &str) -> bool {
    // `| - | - |` is more often a row that says "none" twice.
    let is_a_row = || !line.contains("--") && line.trim().contains(' ');
    line.bytes().all(|byte| b"|-: \t".contains(&byte)) && line.contains('|') && line.contains('-') && !is_a_row()
}

/// A row's trimmed cells. A `|` that is escaped or inside code does not end one.
pub fn cells(line: &str) -> Vec<&str> {
    cell_ranges(line).into_iter().map(|range| line[range].trim()).collect()
}

/// Where each cell stands in the line, with its padding.
pub fn cell_ranges(line: &str) -> Vec<Range<usize>> {
    let code_is_balanced = memchr::memchr_iter(b'`', line.as_bytes()).count().is_multiple_of(2);
    let (mut cells, mut start, mut in_code) = (Vec::new(), 0, false);
    for at in memchr::memchr2_iter(b'`', b'|', line.as_bytes()) {
        let byte = line.as_bytes()[at];
        in_code ^= byte == b'`' && code_is_balanced;
        if byte == b'|' && !in_code && !line[..at].ends_with('\\') {
            cells.extend((start > 0 || !line[..at].trim().is_empty()).then_some(start..at));
            start = at + 1;
        }
    }
    cells.extend((!line[start..].trim().is_empty()).then_some(start..line.len()));
    cells
}

/// Where a document has exactly these lines. Of several places, the nearest to a line is taken.
pub fn find_lines(document: &Document, text: &str, near: usize) -> Option<Lines> {
    let (body, length) = (document.body(), text.split('\n').count());
    let runs = (body.first..=body.last).map(|first| Lines::new(first, first + length - 1));
    runs.filter(|&run| document.slice(run) == text).min_by_key(|run| run.first.abs_diff(near))
}

/// The line that a text has most likely been reworded to: it keeps two thirds of the words, and more than any other.
pub fn find_reworded(document: &Document, text: &str, within: Lines) -> Option<Lines> {
    const FEWEST_WORDS: usize = 4;
    let wanted: HashSet<&str> = words_of(text).collect();
    let kept = |line: &str| words_of(line).filter(|word| wanted.contains(word)).collect::<HashSet<_>>().len();
    let mut likely: Vec<(usize, usize)> = document.lines(within).map(|line| (kept(line.text), line.number)).collect();
    likely.retain(|&(kept, _)| kept >= FEWEST_WORDS && kept * 3 >= wanted.len() * 2);
    likely.sort_unstable();
    let (most, number) = likely.pop()?;
    likely.last().is_none_or(|&(next, _)| next < most).then_some(Lines::one(number))
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn of_two_equal_runs_of_lines_the_nearer_is_meant() {
        let document = Document::new("a.md".into(), "a\nb\nc\na\nb\n".into());
        assert_eq!(find_lines(&document, "a\nb", 4), Some(Lines::new(4, 5)));
        assert_eq!(find_lines(&document, "a\nc", 4), None);
    }

    #[test]
    fn list_items_wrap_and_nest() {
        let document = Document::new("a.md".into(), "* one\n  more\n\n\t+ [x] two\n1. three\n\nEnd\n".into());
        let items = list_items(&document, document.body());
        let read: Vec<_> = items.iter().map(|item| (item.text.as_str(), item.depth, item.extent.last)).collect();
        assert_eq!(read, [("one more", 0, 4), ("two", 1, 4), ("three", 0, 5)]);
        assert_eq!(items[1].checkbox, Some('x'));
    }

    #[test]
    fn a_pipe_in_code_or_behind_a_backslash_stays_in_its_cell() {
        assert_eq!(cells("| a | `b | c` |  | d \\| e |"), ["a", "`b | c`", "", "d \\| e"]);
    }
}
