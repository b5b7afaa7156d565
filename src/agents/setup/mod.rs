//! What `specwalk setup` changes in an agent's settings: its hooks, and an instruction to ask for reviews.

mod hooks;
mod instruction;

use std::path::{Path, PathBuf};

use super::Agent;
use crate::{
    store::{
        Bounds, FileError, environment, programs,
        settings_file::{self, SettingsFile},
    },
    text::safe,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    Add,
    Remove,
}

pub struct Setup<'a> {
    pub agent: Agent,
    /// `None` for the user's own settings.
    pub project: Option<&'a Path>,
    pub direction: Direction,
    /// The hooks of the gate are added, or removed, too.
    pub has_gate: bool,
}

pub struct Change {
    pub file: SettingsFile,
    /// Empty if the file goes.
    pub after: String,
}

impl Setup<'_> {
    /// Empty if all is as it should be. Nothing is written.
    pub fn changes(&self) -> Result<Vec<Change>, FileError> {
        let (folder, command) = (self.folder()?, self.command());
        let settings = SettingsFile::read(&folder.join(hooks::file_name(self.agent)))?;
        let with_hooks = hooks::edit(settings.text(), self, &command)
            .map_err(|error| FileError::new(settings.path.display(), error))?;
        let guide = SettingsFile::read(&self.instruction_file(&folder))?;
        let with_instruction = instruction::edit(guide.text(), self.agent, &command, self.direction)
            .map_err(|error| FileError::new(guide.path.display(), error))?;
        let changes = [Change { file: settings, after: with_hooks }, Change { file: guide, after: with_instruction }];
        Ok(changes.into_iter().filter(|change| change.file.text() != change.after).collect())
    }

    pub fn write(&self, changes: &[Change]) -> Result<(), FileError> {
        let bounds = self.project.map_or(Bounds::Anywhere, Bounds::Within);
        changes.iter().try_for_each(|change| change.file.write(&change.after, bounds))?;
        if self.direction == Direction::Remove {
            let folder = self.folder()?;
            let file = self.instruction_file(&folder);
            let ours = file.ancestors().skip(1).take_while(|own| own.starts_with(&folder));
            ours.chain([&*folder]).for_each(settings_file::remove_if_empty);
        }
        Ok(())
    }

    /// What the user still has to do or to know.
    pub fn advice(&self) -> Vec<&'static str> {
        let mut advice = vec![match self.agent {
            Agent::Claude => "Start Claude Code again. A plan then opens in specwalk when it leaves plan mode.",
            Agent::Codex => "Start Codex again, and trust the new hooks with /hooks. A plan then opens in specwalk.",
            Agent::Gemini => "Start Gemini CLI again. A plan then opens in specwalk when it leaves plan mode.",
        }];
        if self.project.is_some() && !programs::is_on_path("specwalk") {
            advice.push("These settings call `specwalk`, which is not on your PATH; put it there.");
        }
        advice
    }

    /// A project's settings are shared, so they never name a path of this machine.
    fn command(&self) -> String {
        match self.project.is_some() || programs::is_on_path("specwalk") {
            true => "specwalk".into(),
            false => safe::shell_word(&programs::own_path()).into_owned(),
        }
    }

    fn folder(&self) -> Result<PathBuf, FileError> {
        let name = format!(".{}", self.agent.program());
        let moved = match self.agent {
            Agent::Claude => environment::variable("CLAUDE_CONFIG_DIR").map(PathBuf::from),
            Agent::Codex => environment::variable("CODEX_HOME").map(PathBuf::from),
            Agent::Gemini => environment::variable("GEMINI_CLI_HOME").map(|home| Path::new(&home).join(&name)),
        };
        match self.project.map(|project| project.join(&name)).or(moved) {
            Some(folder) => Ok(folder),
            None => Ok(settings_file::home()?.join(name)),
        }
    }

    fn instruction_file(&self, folder: &Path) -> PathBuf {
        match self.agent {
            Agent::Claude => folder.join("skills").join("specwalk").join("SKILL.md"),
            Agent::Codex => self.project.unwrap_or(folder).join("AGENTS.md"),
            Agent::Gemini => self.project.unwrap_or(folder).join("GEMINI.md"),
        }
    }
}
