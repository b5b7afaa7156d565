//! Plan mode: an agent's hook says that a plan is ready, and the answer to the hook is a person's review of it.

mod claude_code;
mod codex;
mod gemini;

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use serde::Deserialize;
use serde_json::{Value, json};

use super::{Agent, Asking, Author, Feedback, Outcome, Wait};
use crate::{
    review::Stage,
    store::{self, Bounds, StateFolder, agent_plans::Source, mailbox::Mailbox, root},
    text::{Language, safe},
    workspace::{Error, Options, Session, Workspace},
};

/// Claude Code cuts a hook's text at 10,000 characters. The others state no lower limit.
const LONGEST_FEEDBACK: usize = 9_500;
const KEPT_FOR: Duration = Duration::from_secs(7 * 24 * 3_600);

/// The fields that the three agents' events have between them.
#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Event {
    hook_event_name: String,
    session_id: Option<String>,
    cwd: Option<PathBuf>,
    tool_name: String,
    tool_input: Value,
    transcript_path: Option<PathBuf>,
    turn_id: Option<String>,
    stop_hook_active: bool,
    last_assistant_message: Option<String>,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Moment {
    /// The agent waits to hear whether it may go on.
    PlanIsReady,
    /// The first chance to pass on notes that the approval itself could not carry.
    AfterApproval,
}

struct Plan {
    source: Source,
    /// The model has given the very text that was just sent back to it.
    is_repeated: bool,
}

impl From<Source> for Plan {
    fn from(source: Source) -> Self {
        Self { source, is_repeated: false }
    }
}

/// How one agent hands a plan over, and how it is answered.
trait Protocol {
    fn agent(&self) -> Agent;

    /// `None` unless the event belongs to this agent's plan mode.
    fn moment(&self, event: &Event) -> Option<Moment>;

    /// `None` if there is no plan to review.
    fn plan(&self, event: &Event) -> Result<Option<Plan>, Error>;

    /// Tells the model how to hand over the next version.
    fn next_round(&self) -> &'static str;

    fn denial(&self, event: &Event, feedback: &str) -> Value;

    /// `notes` is taken if the approval can carry it.
    fn approval(&self, event: &Event, reviewer: &str, notes: &mut Option<String>) -> Value;

    fn no_opinion(&self) -> &'static str {
        "{}\n"
    }
}

const PROTOCOLS: [&dyn Protocol; 3] = [&claude_code::ClaudeCode, &gemini::Gemini, &codex::Codex];

/// An event of some agent's plan mode.
pub struct Call {
    protocol: &'static dyn Protocol,
    moment: Moment,
    event: Event,
}

fn notes_folder() -> StateFolder {
    StateFolder::shared().below("notes for agents")
}

impl Event {
    /// Stands for the conversation, where there is no file to tell the rounds of a plan by.
    fn conversation(&self, agent: Agent) -> String {
        format!("{} {}", agent.name(), self.session_id.as_deref().unwrap_or_default())
    }

    fn folder(&self) -> PathBuf {
        root::absolute(self.cwd.as_deref().unwrap_or(Path::new(".")))
    }
}

impl Call {
    /// `None` for any other input.
    pub fn read(input: &str) -> Option<Self> {
        let event: Event = serde_json::from_str(input).ok()?;
        let (protocol, moment) = PROTOCOLS.into_iter().find_map(|it| Some((it, it.moment(&event)?)))?;
        Some(Self { protocol, moment, event })
    }

    /// What to print so that the agent goes on as if there were no hook.
    pub fn no_opinion(&self) -> &'static str {
        self.protocol.no_opinion()
    }

    /// What to print; `None` for no opinion.
    pub fn answer(&self, language: Option<Language>, wait: &Wait) -> Result<Option<String>, Error> {
        let answer = match self.moment {
            Moment::PlanIsReady => self.ask(language, wait)?.map(|feedback| self.word(&feedback)),
            Moment::AfterApproval => self.take_notes().map(|notes| {
                json!({ "hookSpecificOutput": { "hookEventName": self.event.hook_event_name, "additionalContext": notes } })
            }),
        };
        Ok(answer.as_ref().map(safe::json))
    }

    fn ask(&self, language: Option<Language>, wait: &Wait) -> Result<Option<Feedback>, Error> {
        let Some(Plan { source, is_repeated }) = self.protocol.plan(&self.event)? else { return Ok(None) };
        // Notes on an earlier version must not follow this one.
        self.take_notes();
        let folder = self.event.folder();
        let project = root::find(&folder).unwrap_or_else(|| folder.clone());
        let workspace = Workspace::at(project, &Options { language, ..Options::default() })?;
        let topic = workspace.receive(&source, Stage::Plan)?.topic;
        let (session, name) = (Session::open(workspace, topic), self.protocol.agent().name());
        if is_repeated && !has_replied(&session, name) {
            return Ok(None);
        }
        let author =
            Author { name: name.into(), folder: root::real(&folder), next_round: self.protocol.next_round().into() };
        let answer = Asking::post(Mailbox::shared(), session, 0, author)?.wait(wait);
        Ok(answer.inspect_err(|silence| (wait.tell)(&silence.to_string())).ok())
    }

    fn word(&self, feedback: &Feedback) -> Value {
        let text = feedback.markdown_within(LONGEST_FEEDBACK, keep_whole);
        if feedback.outcome == Outcome::ChangesWanted {
            return self.protocol.denial(&self.event, &text);
        }
        let mut notes = (!feedback.comments.is_empty()).then_some(text);
        let approval = self.protocol.approval(&self.event, &feedback.reviewer, &mut notes);
        if notes.is_some() {
            // The notes are in the review too, so they are not lost if this fails.
            let _ = notes_folder().remember(&self.event.conversation(self.protocol.agent()), &notes);
        }
        approval
    }

    fn take_notes(&self) -> Option<String> {
        let (folder, name) = (notes_folder(), self.event.conversation(self.protocol.agent()));
        let notes = folder.recall::<Option<String>>(&name).flatten()?;
        let _ = folder.remember(&name, &None::<String>);
        folder.forget_older_than(KEPT_FOR);
        Some(notes)
    }
}

/// A reply is worth another round even if the plan is the same, as after a question.
fn has_replied(session: &Session, author: &str) -> bool {
    let mut open = session.current(0).into_iter().flat_map(|current| current.open_findings());
    open.any(|finding| finding.replies.last().is_some_and(|reply| reply.by == author))
}

/// Stores feedback that is too long for a hook's answer, and says where it is.
fn keep_whole(feedback: &str) -> String {
    let folder = notes_folder();
    folder.forget_older_than(KEPT_FOR);
    let file = folder.path().join(format!("review-{:08x}.md", fastrand::u32(..)));
    match store::replace(&file, "the review", feedback.as_bytes(), Bounds::Anywhere, &|| true) {
        Ok(_) => format!("in {}", file.display()),
        Err(_) => "with `specwalk check` on the target below".into(),
    }
}

/// For the person, in the agent's own screen.
fn approved_by(reviewer: &str) -> String {
    format!("specwalk: {} has approved the plan.", safe::one_line(reviewer))
}
