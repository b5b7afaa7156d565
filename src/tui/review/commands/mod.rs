//! What a key does. A command is a function of the desk, and of the shell if it has something to say.

pub mod code;
pub mod commenting;
pub mod decisions;
pub mod links;
pub mod navigation;
pub mod queue;
mod quoting;
pub mod reading;
pub mod reload;
pub mod replying;
pub mod restoring;
pub mod result;
pub mod saving;
pub mod signing;
pub mod stages;
pub mod writing;
