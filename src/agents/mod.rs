//! Coding agents' hook events and the answers to them, one file an agent.

pub mod claude_code;
mod gatekeeper;
