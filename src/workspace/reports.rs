//! What reports need to know about the project.

use super::Workspace;
use crate::{store::root, text::FilePath};

impl Workspace {
    /// Empty where the project is the whole repository, or is in none.
    pub fn folder_in_repository(&self) -> FilePath {
        let repository = self.root().ancestors().find(|folder| folder.join(".git").exists());
        repository.and_then(|top| root::relative(top, self.root())).unwrap_or_default()
    }
}
