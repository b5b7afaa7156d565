//! Claude Code calls the tool `ExitPlanMode`. A hook hears of that as `PreToolUse`, or as `PermissionRequest`.

use std::path::Path;

use serde_json::{Value, json};

use super::{Agent, Event, Moment, Plan, Protocol, approved_by};
use crate::{
    store::{self, agent_plans::Source, environment},
    text::Document,
    workspace::Error,
};

pub struct ClaudeCode;

const PERMISSION_REQUEST: &str = "PermissionRequest";

/// The plan's file and its text, if the event names one that can be read.
fn plan_file(event: &Event) -> Option<(&Path, Document)> {
    let name = event.tool_input["planFilePath"].as_str()?;
    let file = Some(Path::new(name)).filter(|file| file.is_absolute())?;
    let document = store::read_document(file, name.into()).ok();
    Some((file, document.filter(|it| it.path.is_markdown() && !it.text().trim().is_empty())?))
}

/// An `allow` is dropped unless it hands the input back. It has the text that was signed, which the reviewer may have
/// edited.
fn approved_input(event: &Event) -> Value {
    let mut input = event.tool_input.clone();
    if let Some(((_, signed), sent)) = plan_file(event).zip(input.get_mut("plan"))
        && sent.as_str().is_none_or(|sent| sent.trim().lines().ne(signed.text().trim().lines()))
    {
        *sent = signed.text().into();
    }
    input
}

impl Protocol for ClaudeCode {
    fn agent(&self) -> Agent {
        Agent::Claude
    }

    fn moment(&self, event: &Event) -> Option<Moment> {
        match (event.tool_name.as_str(), event.hook_event_name.as_str()) {
            ("ExitPlanMode", "PreToolUse" | PERMISSION_REQUEST) => Some(Moment::PlanIsReady),
            ("ExitPlanMode", "PostToolUse") => Some(Moment::AfterApproval),
            _ => None,
        }
    }

    fn plan(&self, event: &Event) -> Result<Option<Plan>, Error> {
        // On the web, no person can reach this machine's terminals.
        if environment::variable("CLAUDE_CODE_REMOTE").is_some_and(|remote| remote == "true") {
            return Ok(None);
        }
        if let Some((file, _)) = plan_file(event) {
            return Ok(Some(Source::File(file.to_owned()).into()));
        }
        let text = event.tool_input["plan"].as_str().filter(|text| !text.trim().is_empty());
        Ok(text.map(|text| Source::Text { key: event.conversation(self.agent()), text: text.to_owned() }.into()))
    }

    fn next_round(&self) -> &'static str {
        "Call ExitPlanMode again, and the reviewer sees what changed."
    }

    fn denial(&self, event: &Event, feedback: &str) -> Value {
        let name = &event.hook_event_name;
        let output = match name == PERMISSION_REQUEST {
            true => json!({ "hookEventName": name, "decision": { "behavior": "deny", "message": feedback } }),
            false => {
                json!({ "hookEventName": name, "permissionDecision": "deny", "permissionDecisionReason": feedback })
            }
        };
        json!({ "hookSpecificOutput": output })
    }

    fn approval(&self, event: &Event, reviewer: &str, notes: &mut Option<String>) -> Value {
        let (name, input) = (&event.hook_event_name, approved_input(event));
        if name == PERMISSION_REQUEST {
            let decision = json!({ "behavior": "allow", "updatedInput": input });
            return json!({ "hookSpecificOutput": { "hookEventName": name, "decision": decision } });
        }
        let mut output = json!({
            "hookEventName": name,
            "permissionDecision": "allow",
            "permissionDecisionReason": approved_by(reviewer),
            "updatedInput": input,
        });
        if let Some(notes) = notes.take() {
            output["additionalContext"] = notes.into();
        }
        json!({ "hookSpecificOutput": output })
    }

    fn no_opinion(&self) -> &'static str {
        ""
    }
}
