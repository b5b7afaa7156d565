//! Coding agents: their hook events and the answers to them, their requests for a review, and what they are sent back.

mod agent;
mod asking;
pub mod claude_code;
mod comment;
mod feedback;
mod gatekeeper;
pub mod plan_mode;
mod request;
mod scripted_author;
pub mod setup;

pub use agent::Agent;
pub use asking::{Asking, USUAL_WAIT_SECONDS, Wait};
pub use feedback::{Feedback, Outcome, Sources};
pub use request::{Answer, Author, Claim, Request, Silence, waiting};
pub use scripted_author::ScriptedAuthor;
