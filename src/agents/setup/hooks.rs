//! Puts specwalk's hooks into an agent's JSON settings, and takes them out. Comments and layout stay as they are.

use std::sync::LazyLock;

use jsonc_parser::{
    ParseOptions,
    cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode},
};
use regex::Regex;

use super::{Agent, Direction, Setup};

/// An agent gives up on a hook after this long, and a person may well take a day.
const PATIENCE_SECONDS: u64 = 4 * 24 * 3_600;
const WAITING: &str = "Waiting for your review. If nothing opens, run specwalk in another terminal";

#[derive(Debug, thiserror::Error)]
pub enum SettingsError {
    #[error("it is not valid JSON ({0}); mend it and run this again")]
    NotJson(String),
    #[error("{0}; mend it and run this again")]
    Shape(String),
}

struct Hook {
    event: &'static str,
    /// The tool that it is about.
    matcher: Option<&'static str>,
    /// Whether it waits for a person.
    waits: bool,
}

const fn hook(event: &'static str, matcher: Option<&'static str>, waits: bool) -> Hook {
    Hook { event, matcher, waits }
}

fn hooks_of(agent: Agent) -> Vec<Hook> {
    match agent {
        Agent::Claude => vec![hook("PreToolUse", Some("ExitPlanMode"), true)],
        Agent::Codex => vec![hook("Stop", None, true), hook("UserPromptSubmit", None, false)],
        Agent::Gemini => {
            vec![hook("BeforeTool", Some("exit_plan_mode"), true), hook("AfterTool", Some("exit_plan_mode"), false)]
        }
    }
}

/// Claude Code's, which keep it from going on past a document that has no valid review.
const GATE: [Hook; 3] = [
    hook("PreToolUse", Some("Skill|Write|Edit|MultiEdit|NotebookEdit"), false),
    hook("UserPromptExpansion", None, false),
    hook("PostToolUse", Some("Write|Edit|MultiEdit"), false),
];

pub fn file_name(agent: Agent) -> &'static str {
    if agent == Agent::Codex { "hooks.json" } else { "settings.json" }
}

/// The settings' new text; empty if nothing is left in them. `program` calls specwalk.
pub fn edit(text: &str, setup: &Setup, program: &str) -> Result<String, SettingsError> {
    let &Setup { agent, direction, has_gate, .. } = setup;
    // The parser would also forgive a missing comma, which the agent does not.
    let options =
        ParseOptions { allow_missing_commas: false, allow_loose_object_property_names: false, ..Default::default() };
    let root = CstRootNode::parse(text, &options).map_err(|error| SettingsError::NotJson(error.to_string()))?;
    for hook in hooks_of(agent).into_iter().chain(GATE.into_iter().filter(|_| has_gate)) {
        match direction {
            Direction::Add => add(&root, &hook, hook.group(agent, program))?,
            Direction::Remove => _ = root.object_value().and_then(|settings| remove(&settings, &hook)),
        }
    }
    let edited = root.to_string();
    let is_emptied = edited != text && edited.split_whitespace().collect::<String>() == "{}";
    Ok(if is_emptied { String::new() } else { edited })
}

fn add(root: &CstRootNode, hook: &Hook, group: CstInputValue) -> Result<(), SettingsError> {
    let shape = |what: &str| SettingsError::Shape(what.to_owned());
    let settings = root.object_value_or_create().ok_or_else(|| shape("it is no JSON object"))?;
    let events = settings.object_value_or_create("hooks").ok_or_else(|| shape("its `hooks` is no object"))?;
    let groups = events.array_value_or_create(hook.event);
    let groups = groups.ok_or_else(|| shape(&format!("its `hooks.{}` is no list", hook.event)))?;
    // One that is there may have been given options, so it stays as it is.
    if hook.handlers_in(&groups).is_empty() {
        groups.append(group);
    }
    Ok(())
}

/// Lists and objects go with their last entry. `None` if the hook is not there.
fn remove(settings: &CstObject, hook: &Hook) -> Option<()> {
    let events = settings.object_value("hooks")?;
    let groups = events.array_value(hook.event)?;
    let handlers = Some(hook.handlers_in(&groups)).filter(|handlers| !handlers.is_empty())?;
    for (group, handler) in handlers {
        if group.array_value("hooks")?.elements().len() > 1 { handler.remove() } else { group.remove() }
    }
    if groups.elements().is_empty() {
        events.get(hook.event)?.remove();
    }
    if events.properties().is_empty() {
        settings.get("hooks")?.remove();
    }
    Some(())
}

fn string_of(object: &CstObject, key: &str) -> Option<String> {
    object.get(key)?.value()?.as_string_lit()?.decoded_value().ok()
}

fn calls_specwalk(handler: &CstObject) -> bool {
    static CALL: LazyLock<Regex> = pattern!(r#"(^|[\s/\\'"])specwalk(\.exe)?['"]?\s+hook(\s|$)"#);
    string_of(handler, "command").is_some_and(|command| CALL.is_match(&command))
}

impl Hook {
    /// Its handlers, each with its group. A call of specwalk for other tools is not among them.
    fn handlers_in(&self, groups: &CstArray) -> Vec<(CstObject, CstObject)> {
        let mut found = Vec::new();
        for group in groups.elements().iter().filter_map(CstNode::as_object) {
            if string_of(&group, "matcher").filter(|matcher| !matcher.is_empty()).as_deref() == self.matcher {
                let handlers = group.array_value("hooks").map(|list| list.elements()).unwrap_or_default();
                let ours = handlers.iter().filter_map(CstNode::as_object).filter(calls_specwalk);
                found.extend(ours.map(|handler| (group.clone(), handler)));
            }
        }
        found
    }

    fn group(&self, agent: Agent, program: &str) -> CstInputValue {
        let field = |name: &str, text: &str| (name.to_owned(), CstInputValue::from(text));
        let timeout = |amount: u64| ("timeout".to_owned(), CstInputValue::Number(amount.to_string()));
        let mut handler = vec![field("type", "command"), field("command", &format!("{program} hook"))];
        match (agent, self.waits) {
            // Gemini CLI counts in milliseconds.
            (Agent::Gemini, true) => handler.extend([field("name", "specwalk"), timeout(PATIENCE_SECONDS * 1_000)]),
            (Agent::Gemini, false) => handler.push(field("name", "specwalk-notes")),
            (_, true) => handler.extend([timeout(PATIENCE_SECONDS), field("statusMessage", WAITING)]),
            (_, false) => {}
        }
        let handlers = ("hooks".to_owned(), CstInputValue::Array(vec![CstInputValue::Object(handler)]));
        CstInputValue::Object(self.matcher.map(|tool| field("matcher", tool)).into_iter().chain([handlers]).collect())
    }
}
