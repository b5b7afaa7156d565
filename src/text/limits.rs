//! The sizes past which specwalk refuses a file. docs/promises.md states them.

use super::blocks;

pub const DOCUMENT_BYTES: u64 = 16 << 20;
/// Counted with aliases expanded.
pub const FRONTMATTER_BYTES: usize = 4 << 20;
pub const NESTING_DEPTH: usize = 64;
pub const TASKS: usize = 5_000;

/// Whether a text has twice too many lines that start a task in some format. Reading it to count would take long.
pub fn has_far_too_many_tasks(text: &str) -> bool {
    let starts_task = |line: &&str| {
        let title = match blocks::checkbox(line) {
            Some(mark) => Some(line[mark + 2..].trim_start().trim_start_matches('T')),
            None => line.strip_prefix('#').and_then(|heading| {
                let heading = heading.trim_start_matches(['#', ' ']);
                heading.strip_prefix("Task ").or_else(|| heading.strip_prefix("Задача "))
            }),
        };
        title.is_some_and(|title| title.starts_with(|c: char| c.is_ascii_digit())) || line.starts_with("<task ")
    };
    text.len() > 1 << 20 && text.lines().map(str::trim_start).filter(starts_task).nth(2 * TASKS).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tasks_count_and_steps_do_not() {
        for (line, counts) in [("## Task 1: a\n", true), ("- [ ] T001 a\n", true), ("- [ ] **Step 1**\n", false)] {
            assert_eq!(has_far_too_many_tasks(&line.repeat(100_000)), counts, "{line}");
        }
    }
}
