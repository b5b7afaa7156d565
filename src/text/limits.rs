//! The sizes past which specwalk refuses a file. docs/promises.md states them.

pub const DOCUMENT_BYTES: u64 = 16 << 20;
/// Counted with aliases expanded.
pub const FRONTMATTER_BYTES: usize = 4 << 20;
pub const NESTING_DEPTH: usize = 64;
pub const TASKS: usize = 5_000;
