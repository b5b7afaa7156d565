//! The arguments that several commands share.

use std::path::PathBuf;

use clap::Args;

use super::Exit;
use crate::{
    model::RevisionRange,
    review::{Stage, State},
    text::Language,
    workspace::{Error, Options, Selection, Session, Sweep, Target, Workspace},
};

#[derive(Args, Default, PartialEq)]
pub struct Where {
    /// intent, spec, plan or result [default: a file's own stage, or a topic's whole chain]
    #[arg(value_name = "STAGE")]
    first: Option<String>,
    /// A path or a topic [default: the newest]
    #[arg(value_name = "TARGET")]
    second: Option<String>,
    /// Compare the result with this revision [default: the commit that added the plan]
    #[arg(long, value_name = "REF")]
    since: Option<String>,
    /// Take the result from this revision, not from the work tree
    #[arg(long, value_name = "REF")]
    until: Option<String>,
    /// What was asked for in the first place, for the intent and the spec to be compared with
    #[arg(long, value_name = "FILE")]
    request: Option<PathBuf>,
    /// The requirements that a JSON task plan must cover
    #[arg(long, value_name = "FILE")]
    requirements: Option<PathBuf>,
}

#[derive(Args, Default, PartialEq)]
pub struct Who {
    /// The name to record [default: your configuration's, then git's user]
    #[arg(long = "as", value_name = "NAME")]
    pub name: Option<String>,
}

/// One topic, opened, with the units that the call named.
pub struct Opened {
    pub session: Session,
    pub units: Vec<usize>,
    pub is_whole_chain: bool,
}

impl Opened {
    pub fn new(workspace: &Workspace, selection: Selection) -> Self {
        let workspace = selection.project.as_ref().unwrap_or(workspace);
        let session = Session::open(workspace.clone(), selection.topic.clone());
        Self { units: session.indices(&selection), session, is_whole_chain: selection.is_whole_chain }
    }

    /// For an agent's brief and its answer: the unit named, or the chain's first that needs work.
    pub fn unit_in_question(&self) -> usize {
        let needs_work = |index: &&usize| self.session.slots[**index].state() > State::Pending;
        let named = self.units.iter().find(needs_work).or(self.units.first()).filter(|_| !self.is_whole_chain);
        named.copied().unwrap_or_else(|| self.session.first_needing_work())
    }

    /// For a command that works on one unit: the one named, or the chain's last document.
    pub fn one_unit(&self) -> Result<usize, Error> {
        let is_document = |index: &&usize| self.session.slots[**index].unit.stage != Stage::Result;
        let last = self.units.iter().rfind(is_document).or(self.units.last());
        last.copied().ok_or_else(|| self.session.workspace.no_documents())
    }
}

impl Where {
    /// Only a stage and a target.
    pub fn of(first: Option<String>, second: Option<String>) -> Self {
        Self { first, second, ..Self::default() }
    }

    pub fn target(&self) -> Result<Target, Error> {
        let stage = self.first.as_deref().and_then(Stage::named);
        match (&self.first, &self.second) {
            (Some(word), Some(_)) if stage.is_none() => Error::refused(format!(
                "`{word}` is no command and no stage; the stages are intent, spec, plan and result"
            )),
            (first, second) if [first, second].into_iter().flatten().any(String::is_empty) => {
                Error::refused("the target is empty; name a file or a topic, or leave it out")
            }
            (first, second) => Ok(Target { stage, name: if stage.is_some() { second.clone() } else { first.clone() } }),
        }
    }

    fn options(&self, language: Option<Language>, who: &Who) -> Options {
        Options {
            language,
            reviewer: who.name.clone(),
            range: RevisionRange { since: self.since.clone(), until: self.until.clone() },
            request: self.request.clone(),
            requirements: self.requirements.clone(),
        }
    }

    pub fn workspace(&self, language: Option<Language>, who: &Who) -> Result<Workspace, Error> {
        Workspace::discover(&self.target()?, &self.options(language, who))
    }

    pub fn open(&self, language: Option<Language>, who: &Who) -> Result<Opened, Error> {
        let mut workspace = self.workspace(language, who)?;
        let selection = workspace.select(&self.target()?)?;
        Ok(Opened::new(&workspace, selection))
    }

    /// For a command that writes: it never guesses the newest topic.
    pub fn open_named(&self, language: Option<Language>, who: &Who) -> Result<Opened, Error> {
        match self.target()?.name {
            Some(_) => self.open(language, who),
            None => Error::refused("name the document or its topic; `specwalk status` lists the topics"),
        }
    }
}

// `--all`, `--changed` and `--files`, in place of one target. As a doc comment, this would become the command's help.
#[derive(Args)]
pub struct Many {
    /// Every unit of every topic
    #[arg(long, conflicts_with = "changed")]
    all: bool,
    /// The topics whose documents differ from where this branch left REF
    #[arg(long, value_name = "REF")]
    changed: Option<String>,
    /// The topics that these files belong to, as a commit hook passes them. Other files are passed over
    #[arg(long, value_name = "FILE", num_args = 0.., conflicts_with_all = ["all", "changed"])]
    files: Option<Vec<PathBuf>>,
}

impl Many {
    pub fn is_asked(&self) -> bool {
        self.all || self.changed.is_some() || self.files.is_some()
    }

    pub fn is_all(&self) -> bool {
        self.all
    }

    /// Runs a command in the call's project, or in each project of the repository that `--files` has documents of.
    pub fn in_each_project(
        &self,
        place: &Where,
        language: Option<Language>,
        run: impl Fn(Workspace) -> Result<Exit, Error>,
    ) -> Result<Exit, Error> {
        let own = place.workspace(language, &Who::default())?;
        let (files, stage) = (self.files.as_deref().unwrap_or_default(), place.target()?.stage);
        let mut projects = own.projects_of(files, &place.options(language, &Who::default()))?;
        projects.retain(|project| !Sweep::of(project).with_files(stage, files).is_empty());
        if projects.is_empty() {
            return run(own);
        }
        projects.into_iter().try_fold(Exit::Fine, |exit, project| Ok(exit.max(run(project)?)))
    }

    pub fn select(&self, workspace: &mut Workspace, target: &Target) -> Result<Vec<Selection>, Error> {
        if self.is_asked() && !workspace.is_whole_project(&Target { stage: None, name: target.name.clone() }) {
            return Error::refused("--all, --changed and --files choose the topics themselves; leave the target out");
        }
        if let Some(files) = &self.files {
            return Ok(Sweep::of(workspace).with_files(target.stage, files));
        }
        match &self.changed {
            Some(revision) => Sweep::of(workspace).changed(target.stage, revision),
            None if self.all => Sweep::of(workspace).all_read_ahead(target.stage),
            None => Ok(vec![workspace.select(target)?]),
        }
    }
}
