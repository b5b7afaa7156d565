//! Cuts a hunk where one definition or paragraph ends, since a new file is one hunk for all the tasks that wrote it.

use crate::{
    model::{DiffLine, Hunk},
    text::blocks::indent,
};

/// A method of a class stands this far in. What stands further in is part of something.
const DEEPEST_START: usize = 4;

pub struct Part {
    pub hunk: Hunk,
    /// The indentation of its first line, if it goes on from added lines above it.
    pub depth: Option<usize>,
}

pub fn changed_lines(hunk: &Hunk) -> impl Iterator<Item = &str> {
    hunk.lines.iter().filter_map(|line| match line {
        DiffLine::Added(text) | DiffLine::Removed(text) => Some(text.as_str()),
        DiffLine::Kept(_) => None,
    })
}

pub fn cut(hunk: Hunk) -> Vec<Part> {
    let mut parts = vec![Part { hunk: Hunk { line: hunk.line, lines: Vec::new() }, depth: None }];
    let (mut number, mut has_change, mut is_after_blank, mut is_after_kept) = (hunk.line, false, false, false);
    for line in hunk.lines {
        if let DiffLine::Added(text) | DiffLine::Removed(text) = &line
            && !text.trim().is_empty()
        {
            if has_change && (is_after_kept || is_after_blank && indent(text) <= DEEPEST_START) {
                parts.push(Part {
                    hunk: Hunk { line: number, lines: Vec::new() },
                    depth: (!is_after_kept).then(|| indent(text)),
                });
            }
            (has_change, is_after_kept) = (true, false);
        }
        is_after_blank = matches!(&line, DiffLine::Added(text) | DiffLine::Kept(text) if text.trim().is_empty());
        is_after_kept |= matches!(&line, DiffLine::Kept(text) if !text.trim().is_empty());
        number += usize::from(!matches!(line, DiffLine::Removed(_)));
        if let Some(part) = parts.last_mut() {
            part.hunk.lines.push(line);
        }
    }
    parts
}
