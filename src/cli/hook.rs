//! `specwalk hook`, for Claude Code. It never stands in an agent's way through a fault of its own.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use serde_json::json;

use super::{Exit, output};
use crate::{
    store::root,
    text::{Language, safe},
    workspace::{Error, Hook},
};

#[derive(Deserialize, Default)]
#[serde(default)]
struct Event {
    hook_event_name: String,
    session_id: Option<String>,
    cwd: Option<PathBuf>,
    tool_name: String,
    tool_input: ToolInput,
}

#[derive(Deserialize, Default)]
#[serde(default)]
struct ToolInput {
    file_path: Option<PathBuf>,
    skill: Option<String>,
}

pub fn run(language: Option<Language>) -> Exit {
    match std::panic::catch_unwind(|| answer(language)) {
        // Status 2 is how a hook blocks.
        Ok(Ok(Some(objection))) => output::complain(&objection),
        Ok(Err(error)) => output::complain(&error).min(Exit::Fine),
        Ok(Ok(None)) | Err(_) => Exit::Fine,
    }
}

/// Why the agent may not go on, if it may not.
fn answer(language: Option<Language>) -> Result<Option<String>, Error> {
    let event: Event = serde_json::from_str(&output::read_input()?)
        .or_else(|error| Error::refused(format!("the hook's input is no JSON event ({error})")))?;
    let Some(id) = event.session_id.filter(|id| !id.is_empty()) else { return Ok(None) };
    let cwd = root::absolute(event.cwd.as_deref().unwrap_or(Path::new(".")));
    let writes = matches!(event.tool_name.as_str(), "Write" | "Edit" | "MultiEdit");
    let file = event.tool_input.file_path.filter(|_| writes).map(|file| root::absolute(&cwd.join(file)));
    let mut hook = Hook::new(&id, &cwd, file.as_deref(), language)?;
    match (event.hook_event_name.as_str(), file, event.tool_input.skill) {
        ("PostToolUse", Some(file), _) => {
            if let Some(context) = hook.after_write(&file)? {
                let output =
                    json!({ "hookSpecificOutput": { "hookEventName": "PostToolUse", "additionalContext": context } });
                output::print(&safe::json(&output))?;
            }
            Ok(None)
        }
        ("PreToolUse", Some(file), _) => Ok(hook.before_write(&file)),
        ("PreToolUse", None, Some(skill)) => Ok(hook.before_skill(&skill)),
        _ => Ok(None),
    }
}
