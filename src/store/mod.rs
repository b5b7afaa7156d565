//! All file and git I/O.

pub mod advisor;
pub mod agent_plans;
pub mod config;
pub mod demo;
pub mod editor;
pub mod environment;
mod error;
mod files;
pub mod git;
pub mod journal;
pub mod launcher;
mod lock;
pub mod mailbox;
pub mod own_terminal;
pub mod packages;
pub mod programs;
pub mod root;
pub mod settings_file;
mod state;
mod swap;
pub mod tmux;
pub mod transcript;
pub mod unmerged;
mod work_tree;
pub mod worktrees;
mod write;

pub use error::FileError;
pub use files::{Files, read_document};
pub use lock::Lock;
pub use state::{StateFolder, is_running};
pub use write::{Bounds, replace};
