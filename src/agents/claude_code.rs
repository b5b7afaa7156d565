//! Claude Code's hook events, and the answers that it expects.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::json;

use super::gatekeeper::Gatekeeper;
use crate::{
    store::root,
    text::{Language, safe},
    workspace::Error,
};

#[derive(Deserialize, Default)]
#[serde(default)]
struct Event {
    hook_event_name: String,
    session_id: Option<String>,
    cwd: Option<PathBuf>,
    tool_name: String,
    tool_input: ToolInput,
    /// A skill that a person typed.
    command_name: Option<String>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct ToolInput {
    #[serde(alias = "notebook_path")]
    file_path: Option<PathBuf>,
    skill: Option<String>,
}

pub enum Answer {
    NoOpinion,
    /// JSON for standard output.
    Context(String),
    /// Why the agent may not go on.
    Objection(String),
}

pub fn answer(event: &str, language: Option<Language>) -> Result<Answer, Error> {
    let event: Event = serde_json::from_str(event)
        .or_else(|error| Error::refused(format!("the hook's input is no JSON event ({error})")))?;
    let Some(id) = event.session_id.filter(|id| !id.is_empty()) else { return Ok(Answer::NoOpinion) };
    let cwd = root::absolute(event.cwd.as_deref().unwrap_or(Path::new(".")));
    let writes = matches!(event.tool_name.as_str(), "Write" | "Edit" | "MultiEdit" | "NotebookEdit");
    let file = event.tool_input.file_path.filter(|_| writes).map(|file| root::absolute(&cwd.join(file)));
    let mut gatekeeper = Gatekeeper::new(&id, &cwd, file.as_deref(), language)?;
    let answer = match (event.hook_event_name.as_str(), file, event.tool_input.skill.or(event.command_name)) {
        ("PostToolUse", Some(file), _) => gatekeeper.after_write(&file)?.map(added_context),
        ("PreToolUse", Some(file), _) => gatekeeper.before_write(&file).map(Answer::Objection),
        ("PreToolUse" | "UserPromptExpansion", None, Some(skill)) => {
            gatekeeper.before_skill(&skill).map(Answer::Objection)
        }
        _ => None,
    };
    Ok(match (answer, gatekeeper.warning()) {
        (Some(Answer::Objection(reason)), Some(warning)) => Answer::Objection(format!("{reason} ({warning})")),
        (None, Some(warning)) => {
            Answer::Context(safe::json(&json!({ "systemMessage": format!("specwalk: {warning}") })))
        }
        (answer, _) => answer.unwrap_or(Answer::NoOpinion),
    })
}

fn added_context(text: String) -> Answer {
    let output = json!({ "hookEventName": "PostToolUse", "additionalContext": text });
    Answer::Context(safe::json(&json!({ "hookSpecificOutput": output })))
}
