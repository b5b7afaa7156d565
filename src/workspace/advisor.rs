//! The command that a user has chosen to be asked for a coding agent's judgement.

use super::{Error, Workspace};
use crate::store::{Bounds, config::UserConfig, settings_file::SettingsFile};

pub struct AdvisorChoice<'a> {
    workspace: &'a Workspace,
}

impl<'a> AdvisorChoice<'a> {
    pub fn of(workspace: &'a Workspace) -> Self {
        Self { workspace }
    }

    /// It may have been chosen since this project was opened.
    pub fn command(&self) -> Result<Option<String>, Error> {
        Ok(match &self.workspace.user.advisor {
            Some(command) => Some(command.clone()),
            None => UserConfig::load()?.advisor,
        })
    }

    /// Writes it into the user's configuration, and returns that file's name.
    pub fn remember(&self, command: &str) -> Result<String, Error> {
        let Some(path) = UserConfig::file() else {
            return Error::refused("the choice cannot be remembered, as your home folder is not known; set HOME");
        };
        let file = SettingsFile::read(&path)?;
        if self.command()?.is_none() {
            // At the top, as further down it might fall into a table.
            file.write(&format!("advisor = {}\n{}", toml::Value::from(command), file.text()), Bounds::Anywhere)?;
        }
        Ok(path.display().to_string())
    }
}
