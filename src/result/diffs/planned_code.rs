//! The code that a task gives, as lines that can be looked for in a file.

use crate::{
    engine::Context,
    model::Task,
    text::{Fence, Place, Words},
};

static NOT_CODE: Words = Words::named("fences-without-code");

/// Shorter lines, such as `}` and `return x`, are everywhere.
const TELLING_LENGTH: usize = 12;

pub struct Block {
    pub place: Place,
    /// Of a diff, only the lines that it adds.
    pub lines: Vec<String>,
    /// Its language says that it holds commands, output or a picture, though it may be a script's text.
    pub is_doubtful: bool,
}

/// Without its white space, and with what formatters differ on made the same.
pub fn normalised(line: &str) -> String {
    let line = line.trim().trim_end_matches([';', ',']);
    line.chars().filter(|c| !c.is_whitespace()).map(|c| if c == '\'' { '"' } else { c }).collect()
}

pub fn is_telling(normalised: &str) -> bool {
    normalised.len() >= TELLING_LENGTH && normalised.contains(char::is_alphanumeric)
}

pub fn blocks(context: &Context, task: &Task) -> Vec<Block> {
    let Some(document) = context.document(&task.item.place.path) else { return Vec::new() };
    let read = |fence: &Fence| {
        let lines = document.lines(fence.code).map(|line| line.text);
        let lines = match &*fence.language {
            "diff" | "patch" => lines
                .filter_map(|it| it.trim_start().strip_prefix('+'))
                .filter(|it| !it.starts_with("++"))
                .map(str::to_owned)
                .collect(),
            _ => lines.map(str::to_owned).collect(),
        };
        let is_doubtful = fence.language.is_empty() || NOT_CODE.contains(&&*fence.language);
        Block { place: document.span(fence.lines), lines, is_doubtful }
    };
    document.fences_in(task.item.place.lines).iter().map(read).collect()
}

/// The normalised lines of its code that are long enough to be known again.
pub fn telling_lines(context: &Context, task: &Task) -> Vec<String> {
    let lines = blocks(context, task).into_iter().filter(|block| !block.is_doubtful).flat_map(|block| block.lines);
    lines.map(|line| normalised(&line)).filter(|line| is_telling(line)).collect()
}
