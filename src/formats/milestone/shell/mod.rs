//! Reads verify lines as shell, and tells which of their commands the project cannot run. Nothing is ever run.

mod lexer;
mod resolve;
mod wrappers;

pub use resolve::Toolbox;
