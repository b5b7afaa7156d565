//! Remembers which documents a coding agent wrote, and decides what it may do next.

use std::{
    path::{Path, PathBuf},
    time::{Duration, SystemTime},
};

use serde::{Deserialize, Serialize};

use crate::{
    engine::{Current, Project, Storage, Unit},
    report::{markdown, verdict},
    review::{Closed, Stage},
    store::{FileError, StateFolder, root, worktrees},
    text::{FilePath, Language, safe},
    workspace::{Depth, Error, Options, PrintedIds, Session, Workspace},
};

const REMEMBERED_FOR: Duration = Duration::from_secs(7 * 24 * 3_600);
/// Code is gated only while its plan is this fresh; after that the agent has surely moved on to other work.
const PLAN_IS_FRESH_FOR: Duration = Duration::from_secs(2 * 3_600);
/// Under the 10,000 characters that an agent is shown, even if each counts double.
const LONGEST_CONTEXT: usize = 4_500;

#[derive(Debug, Clone, Serialize, Deserialize)]
struct Written {
    root: PathBuf,
    path: FilePath,
    stage: Stage,
    at: SystemTime,
}

/// One agent, in one project.
pub struct Gatekeeper {
    id: String,
    workspace: Workspace,
    /// Oldest first, of every project.
    written: Vec<Written>,
    /// What is wrong with a configuration. The hook goes on without the faulty settings.
    config_fault: Option<FileError>,
}

fn memory() -> StateFolder {
    StateFolder::shared().below("agents")
}

impl Gatekeeper {
    /// The project is that of `file` if there is one, or else of `cwd`.
    pub fn new(id: &str, cwd: &Path, file: Option<&Path>, language: Option<Language>) -> Result<Self, Error> {
        let root = root::find(file.and_then(Path::parent).unwrap_or(cwd)).unwrap_or_else(|| cwd.to_owned());
        let mut written: Vec<Written> = memory().recall(id).unwrap_or_default();
        written.retain(|it| it.at.elapsed().unwrap_or_default() < REMEMBERED_FOR);
        let (workspace, config_fault) = Workspace::despite_faults(root, &Options { language, ..Options::default() })?;
        Ok(Self { id: id.to_owned(), workspace, written, config_fault })
    }

    /// What a person has to be told, whatever the answer is.
    pub fn warning(&self) -> Option<String> {
        let fault = self.config_fault.as_ref()?;
        Some(safe::one_line(&format!("{fault}; until that is mended, the hook uses the default settings")))
    }

    /// After a write. Returns what to tell the agent, unless the file is no document or its review is valid.
    pub fn after_write(&mut self, file: &Path) -> Result<Option<String>, Error> {
        let Some((mut session, index)) =
            root::relative(self.workspace.root(), file).and_then(|path| self.open(&path, None))
        else {
            return Ok(None);
        };
        self.remember(&session.slots[index].unit);
        if session.current(index).is_ok_and(is_valid) {
            return Ok(None);
        }
        let language = self.workspace.language();
        let told = match session.check(index, Depth::Checked) {
            Ok(current) => {
                PrintedIds::of(&self.workspace).remember(&[current]);
                let findings = safe::shorten(&markdown::open_findings(current), LONGEST_CONTEXT);
                format!(
                    "{}{findings}\nMend what you can. Then a person reviews it with: {}",
                    markdown::heading(current, language),
                    verdict::review_command(current)
                )
            }
            Err(error) => safe::one_line(&error.to_string()),
        };
        Ok(Some(format!("specwalk: {told}")))
    }

    /// Before a skill starts. Returns why it may not.
    pub fn before_skill(&mut self, skill: &str) -> Option<String> {
        let (written, gated) = match skill.rsplit([':', '/']).next()? {
            "brainstorming" => (Stage::Intent, Stage::Intent),
            "writing-plans" => (Stage::Spec, Stage::Spec),
            "executing-plans" | "subagent-driven-development" => (Stage::Plan, Stage::Plan),
            "finishing-a-development-branch" => (Stage::Plan, Stage::Result),
            _ => return None,
        };
        if gated == Stage::Plan && self.newest(Stage::Plan).is_none() && self.in_other_worktree(Stage::Plan).is_none() {
            self.remember(&self.newest_plan_for_skills()?);
        }
        let has_no_plan = |intent: &FilePath| {
            self.workspace.recognise(intent, None).is_some_and(|topic| topic.units_of(Stage::Plan).next().is_none())
        };
        let intent_alone = || self.newest(Stage::Intent).filter(|it| gated == Stage::Result && has_no_plan(it));
        match self.newest(written).or_else(intent_alone) {
            Some(path) => self.objection(&path, gated),
            None => self.in_other_worktree(written)?.before_skill(skill),
        }
    }

    /// These skills write and carry out the chain's plans, and never another tool's.
    fn newest_plan_for_skills(&self) -> Option<Unit> {
        let topics = self.workspace.topics();
        let chains = topics.iter().filter(|topic| topic.format.abilities().storage == Storage::Frontmatter);
        let plans = chains.flat_map(|topic| topic.units_of(Stage::Plan));
        plans.max_by_key(|unit| self.workspace.newest(unit.files())).cloned()
    }

    /// Before a file is written. Returns why it may not be.
    pub fn before_write(&mut self, file: &Path) -> Option<String> {
        let path = root::relative(self.workspace.root(), file)?;
        let topic = self.workspace.recognise(&path, None);
        let own = topic.as_ref().and_then(|topic| topic.units.iter().find(|unit| unit.has(&path)));
        if let Some((topic, plan)) = topic.as_ref().zip(own.filter(|unit| unit.stage == Stage::Plan)) {
            let upstream = topic.format.upstream(&*self.workspace.files, topic, plan).into_iter();
            let linked = upstream.filter(|(stage, _)| *stage == Stage::Spec).map(|(_, path)| path).next();
            let namesake = || topic.units_of(Stage::Spec).next_back().map(|unit| unit.path.clone());
            let is_new = !self.workspace.files.exists(&path);
            let spec = linked.or_else(namesake).or_else(|| self.newest(Stage::Spec).filter(|_| is_new))?;
            return self.objection(&spec, Stage::Spec);
        }
        let files = &self.workspace.files;
        if own.is_some() || path.below(files.docs_root()).is_some() || path == *files.task_log() {
            return None;
        }
        match (self.newest(Stage::Plan), self.in_other_worktree(Stage::Plan)) {
            (None, None) => self.in_enclosing_project()?.before_write(file),
            (None, Some(other)) => other.objection_to_code(),
            (Some(_), _) => self.objection_to_code(),
        }
    }

    fn objection_to_code(&self) -> Option<String> {
        let plan = self.newest(Stage::Plan)?;
        let is_fresh = self.workspace.files.modified(&plan)?.elapsed().unwrap_or_default() < PLAN_IS_FRESH_FOR;
        if is_fresh { self.objection(&plan, Stage::Plan) } else { None }
    }

    /// A package with documents of its own is still code to the plan of the project around it.
    fn in_enclosing_project(&self) -> Option<Self> {
        let here = self.workspace.root();
        let outer_of = |it: &Written| worktrees::counterpart(&it.root, here).or_else(|| Some(it.root.clone()));
        let encloses = |it: &&Written| {
            it.stage == Stage::Plan && outer_of(it).is_some_and(|outer| outer != here && here.starts_with(outer))
        };
        let outer = self.written.iter().rfind(encloses).filter(|_| root::repository(here) != Some(here))?;
        self.moved_to(&outer_of(outer)?)
    }

    /// The checkout in which the agent wrote its document, if it has gone to a linked worktree since, or come back.
    fn in_other_worktree(&self, stage: Stage) -> Option<Self> {
        let here = self.workspace.root();
        let is_twin = |it: &&Written| it.stage == stage && it.root != here && worktrees::are_twins(&it.root, here);
        self.moved_to(&self.written.iter().rfind(is_twin)?.root).filter(|other| other.newest(stage).is_some())
    }

    fn moved_to(&self, root: &Path) -> Option<Self> {
        let options = Options { language: Some(self.workspace.language()), ..Options::default() };
        let (workspace, config_fault) = Workspace::despite_faults(root.to_owned(), &options).ok()?;
        Some(Self { id: self.id.clone(), workspace, written: self.written.clone(), config_fault })
    }

    /// Of those that are here, in whichever of the repository's worktrees they were written.
    fn newest(&self, stage: Stage) -> Option<FilePath> {
        let is_here = |it: &&Written| {
            it.stage == stage
                && worktrees::are_twins(&it.root, self.workspace.root())
                && self.workspace.files.exists(&it.path)
        };
        self.written.iter().rfind(is_here).map(|it| it.path.clone())
    }

    fn remember(&mut self, unit: &Unit) {
        let root = self.workspace.root().to_owned();
        self.written.retain(|it| it.root != root || it.path != unit.path);
        self.written.push(Written { root, path: unit.path.clone(), stage: unit.stage, at: SystemTime::now() });
        // An agent that is not remembered is let through, which is how any fault of the hook's own ends.
        let _ = memory().remember(&self.id, &self.written);
        memory().forget_older_than(REMEMBERED_FOR);
    }

    fn open(&self, path: &FilePath, stage: Option<Stage>) -> Option<(Session, usize)> {
        let topic = self.workspace.complete(self.workspace.recognise(path, stage)?);
        let index = topic
            .units
            .iter()
            .position(|unit| stage.is_none_or(|it| it == unit.stage) && unit.files().any(|own| own == path))?;
        Some((Session::open(self.workspace.clone(), topic), index))
    }

    /// A signature that is not committed yet is only in the checkout where it was given.
    fn is_signed_in_other_worktree(&self, own: &Current) -> bool {
        let other = self.in_other_worktree(own.stage()).filter(|_| !own.review.is_blocked());
        let twin = other.and_then(|other| other.open(&own.context.unit.path, Some(own.stage())));
        let is_same_text = |twin: &Current| twin.stored.texts.content_hash() == own.stored.texts.content_hash();
        twin.is_some_and(|(session, index)| session.current(index).is_ok_and(|it| is_valid(it) && is_same_text(it)))
    }

    fn objection(&self, path: &FilePath, stage: Stage) -> Option<String> {
        let (session, index) = self.open(path, Some(stage))?;
        if session.current(index).is_ok_and(|current| self.is_signed_in_other_worktree(current)) {
            return None;
        }
        let reason = match session.current(index) {
            Ok(current) if let Some(changed) = current.work_changed() => changed.say(self.workspace.language()),
            Ok(current) => current
                .stored
                .gate
                .as_ref()
                .err()
                .filter(|_| !is_valid(current))?
                .message()
                .say(self.workspace.language()),
            Err(error) => error.reason,
        };
        let command = format!("specwalk {stage} {}", safe::shell_word(path));
        Some(format!("the {stage} {path} has no valid review: {reason}. Ask a person to review it with: {command}"))
    }
}

/// Ticking checkboxes is part of carrying a plan out, so it closes nothing here.
fn is_valid(current: &Current) -> bool {
    matches!(current.stored.gate, Ok(()) | Err(Closed::NeedsRestamp))
}
