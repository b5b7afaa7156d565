//! Gemini CLI calls the tool `exit_plan_mode`, and names a file in its folder of plans.

use std::path::Path;

use serde_json::{Value, json};

use super::{Agent, Event, Moment, Plan, Protocol, approved_by};
use crate::{
    store::{agent_plans::Source, environment, root},
    text::FilePath,
    workspace::Error,
};

pub struct Gemini;

impl Protocol for Gemini {
    fn agent(&self) -> Agent {
        Agent::Gemini
    }

    fn moment(&self, event: &Event) -> Option<Moment> {
        match (event.tool_name.as_str(), event.hook_event_name.as_str()) {
            ("exit_plan_mode", "BeforeTool") => Some(Moment::PlanIsReady),
            ("exit_plan_mode", "AfterTool") => Some(Moment::AfterApproval),
            _ => None,
        }
    }

    fn plan(&self, event: &Event) -> Result<Option<Plan>, Error> {
        let Some(folder) = environment::variable("GEMINI_PLANS_DIR") else {
            return Error::refused("GEMINI_PLANS_DIR is not set, so the plan cannot be found; update Gemini CLI");
        };
        // The model chooses the name, and must not lead out of that folder with it.
        let name = event.tool_input["plan_filename"].as_str().and_then(FilePath::from_root);
        let Some(name) = name.filter(FilePath::is_markdown) else {
            return Error::refused("`plan_filename` names no Markdown file in the folder of plans");
        };
        Ok(Some(Source::File(root::absolute(&event.folder().join(Path::new(&folder)).join(&*name))).into()))
    }

    fn next_round(&self) -> &'static str {
        "Call exit_plan_mode again with the same file, and the reviewer sees what changed."
    }

    fn denial(&self, _: &Event, feedback: &str) -> Value {
        json!({ "decision": "deny", "reason": feedback })
    }

    fn approval(&self, _: &Event, reviewer: &str, _: &mut Option<String>) -> Value {
        json!({ "decision": "allow", "systemMessage": approved_by(reviewer) })
    }
}
