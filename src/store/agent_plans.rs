//! The documents that agents have handed over from outside a project, and their reviews, in the state folder.

use std::{
    io,
    path::{Path, PathBuf},
    time::Duration,
};

use serde::{Deserialize, Serialize};

use super::{Bounds, FileError, Lock, StateFolder, replace, root};
use crate::{formats::agent_plan::FOLDER, review::Stage, text::FilePath};

const KEPT_FOR: Duration = Duration::from_secs(180 * 24 * 3_600);
const LONGEST_NAME: usize = 48;

/// Where an agent has its document.
pub enum Source {
    /// It is read in place, and never written.
    File(PathBuf),
    /// Versions with the same `key` are rounds of one review.
    Text { key: String, text: String },
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct AgentPlan {
    /// Unique in its project, and fit for a file and a command line.
    pub name: String,
    pub stage: Stage,
    /// `None` if the agent sent only the text.
    pub file: Option<PathBuf>,
    title: String,
    is_approved: bool,
}

pub struct AgentPlans<'a> {
    root: &'a Path,
    folder: StateFolder,
}

/// Which project each agent's file was handed to.
fn owners() -> StateFolder {
    StateFolder::shared().below("agent plans")
}

fn key_of(file: &Path) -> String {
    root::real(file).to_string_lossy().into_owned()
}

/// The project in which an agent has had this file reviewed.
pub fn project_of(file: &Path) -> Option<PathBuf> {
    owners().recall(&key_of(file)).filter(|project: &PathBuf| project.is_dir())
}

/// Where a path of [`FOLDER`] really is; `None` for any other path.
pub fn locate(project: &Path, path: &str) -> Option<PathBuf> {
    let file_name = path.strip_prefix(FOLDER)?.strip_prefix('/').filter(|name| !name.contains(['/', '\\']))?;
    let plans = AgentPlans::of(project);
    let own_file = file_name.strip_suffix(".md").and_then(|name| plans.named(name)?.file);
    Some(own_file.unwrap_or_else(|| plans.folder.path().join(file_name)))
}

impl<'a> AgentPlans<'a> {
    pub fn of(root: &'a Path) -> Self {
        Self { root, folder: StateFolder::of_project(root).below("agent plans") }
    }

    pub fn named(&self, name: &str) -> Option<AgentPlan> {
        self.folder.recall(&format!("plan {name}"))
    }

    pub fn in_file(&self, file: &Path) -> Option<AgentPlan> {
        self.with_key(&key_of(file))
    }

    fn with_key(&self, key: &str) -> Option<AgentPlan> {
        self.named(&self.folder.recall::<String>(&format!("key {key}"))?)
    }

    /// Takes a version in. It is the next round of the one before, unless that was approved under another title: an
    /// agent uses one file, or one key, for all the plans of a conversation.
    pub fn receive(&self, source: &Source, stage: Stage, title: &str) -> Result<AgentPlan, FileError> {
        let _lock = Lock::take(self.root, &self.folder)?;
        self.folder.forget_older_than(KEPT_FOR);
        owners().forget_older_than(KEPT_FOR);
        let (key, file) = match source {
            Source::File(file) => (key_of(file), Some(file.clone())),
            Source::Text { key, .. } => (key.clone(), None),
        };
        let name = match self.with_key(&key) {
            Some(earlier) if !earlier.is_approved || earlier.title == title => earlier.name,
            _ => self.free_name(title, file.as_deref(), stage),
        };
        let plan = AgentPlan { name, stage, file, title: title.to_owned(), is_approved: false };
        self.record(&key, &plan).map_err(|error| FileError::writing(self.folder.path().display(), &error))?;
        if let Source::Text { text, .. } = source {
            let copy = self.folder.path().join(format!("{}.md", plan.name));
            replace(&copy, &copy.to_string_lossy(), text.as_bytes(), Bounds::Anywhere, &|| true)?;
        }
        Ok(plan)
    }

    fn record(&self, key: &str, plan: &AgentPlan) -> io::Result<()> {
        self.folder.remember(&format!("plan {}", plan.name), plan)?;
        self.folder.remember(&format!("key {key}"), &plan.name)?;
        if plan.file.is_some() { owners().remember(key, &self.root) } else { Ok(()) }
    }

    /// If this is lost, the agent's next plan only opens as a further round of this one.
    pub fn note_approval(&self, name: &str) {
        if let Some(plan) = self.named(name) {
            let _ = self.folder.remember(&format!("plan {name}"), &AgentPlan { is_approved: true, ..plan });
        }
    }

    fn free_name(&self, title: &str, file: Option<&Path>, stage: Stage) -> String {
        let file_name = FilePath::from(&*file.and_then(Path::file_name).unwrap_or_default().to_string_lossy());
        let names = [title, file_name.stem(), stage.name()].map(as_name);
        let wanted = names.into_iter().find(|name| !name.is_empty()).unwrap_or_default();
        let (mut name, mut number) = (wanted.clone(), 1);
        while self.named(&name).is_some() {
            number += 1;
            name = format!("{wanted}-{number}");
        }
        name
    }
}

/// The first words of a title, in lower case and with hyphens between them.
fn as_name(title: &str) -> String {
    let mut name = String::new();
    for word in title.to_lowercase().split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()) {
        if name.is_empty() {
            name += &word[..word.floor_char_boundary(LONGEST_NAME)];
        } else if name.len() + word.len() < LONGEST_NAME {
            name.extend(["-", word]);
        } else {
            break;
        }
    }
    name
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_title_becomes_a_short_and_harmless_name() {
        assert_eq!(as_name("Plan: `renew` a loan / ../x"), "plan-renew-a-loan-x");
        assert_eq!(as_name("Продлить выдачу"), "продлить-выдачу");
        assert!(as_name(&"long word ".repeat(40)).len() <= LONGEST_NAME);
        assert!(as_name(&"日".repeat(90)).len() <= LONGEST_NAME);
    }
}
