//! The coding agents that specwalk knows by name.

use crate::store::programs;

#[derive(Debug, Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Agent {
    /// Claude Code
    Claude,
    /// Codex CLI
    Codex,
    /// Gemini CLI
    Gemini,
}

impl Agent {
    pub fn name(self) -> &'static str {
        ["Claude Code", "Codex", "Gemini CLI"][self as usize]
    }

    pub fn program(self) -> &'static str {
        ["claude", "codex", "gemini"][self as usize]
    }

    /// Reads a prompt from standard input, prints one answer, and is given no leave to change a file.
    pub fn advisor_command(self) -> &'static str {
        ["claude -p", "codex exec --sandbox read-only --skip-git-repo-check -", "gemini"][self as usize]
    }

    pub fn on_path() -> impl Iterator<Item = Self> {
        [Self::Claude, Self::Codex, Self::Gemini].into_iter().filter(|agent| programs::is_on_path(agent.program()))
    }
}
