//! All file and git I/O.

pub mod git;
