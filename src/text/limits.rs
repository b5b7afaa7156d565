//! The sizes past which specwalk refuses a file. docs/promises.md states them.

use super::blocks;

pub const DOCUMENT_BYTES: u64 = 16 << 20;
/// Counted with aliases expanded.
pub const FRONTMATTER_BYTES: usize = 4 << 20;
pub const NESTING_DEPTH: usize = 64;
pub const TASKS: usize = 5_000;
/// How far back the work of a plan that was committed late is looked for.
pub const COMMITS_BEFORE_A_PLAN: usize = 100;

/// Whether a text has twice too many lines that start a task in some format. Reading it to count would take long.
pub fn has_far_too_many_tasks(text: &str) -> bool {
    if text.len() <= 1 << 20 {
        return false;
    }
    let is_numbered = |title: &str| title.starts_with(|c: char| c.is_ascii_digit());
    let is_heading = |line: &&str| {
        let title = line.strip_prefix('#').map(|heading| heading.trim_start_matches(['#', ' ']));
        let number = title.and_then(|title| title.strip_prefix("Task ").or_else(|| title.strip_prefix("Задача ")));
        number.is_some_and(is_numbered) || line.starts_with("<task ")
    };
    let is_listed = |line: &&str| {
        blocks::checkbox(line).is_some_and(|mark| is_numbered(line[mark + 2..].trim_start().trim_start_matches('T')))
    };
    let lines = || text.lines().map(str::trim_start);
    // Under task headings, numbered checkboxes are steps.
    match lines().filter(is_heading).take(2 * TASKS + 1).count() {
        0 => lines().filter(is_listed).nth(2 * TASKS).is_some(),
        headings => headings > 2 * TASKS,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tasks_count_and_steps_do_not() {
        for (line, counts) in [("## Task 1: a\n", true), ("- [ ] T001 a\n", true), ("- [ ] **Step 1**\n", false)] {
            assert_eq!(has_far_too_many_tasks(&line.repeat(100_000)), counts, "{line}");
        }
        assert!(!has_far_too_many_tasks(&format!("## Task 1: a\n{}", "- [ ] 1. Step\n".repeat(100_000))));
    }
}
