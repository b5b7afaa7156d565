//! Codex has no tool for leaving plan mode. Its turn ends with `Stop`, and the plan is in the transcript.

use serde_json::{Value, json};

use super::{Agent, Event, Moment, Plan, Protocol, approved_by};
use crate::{
    store::{agent_plans::Source, transcript},
    workspace::Error,
};

pub struct Codex;

const OPENING: &str = "<proposed_plan>";
const CLOSING: &str = "</proposed_plan>";

/// The plans of one turn, as its transcript is read line by line.
#[derive(Default)]
struct Turn<'a> {
    /// `None` takes the last turn.
    id: Option<&'a str>,
    has_begun: bool,
    /// The last plan that Codex itself recognised, and the last between tags in a message.
    as_item: Option<String>,
    in_message: Option<String>,
    /// The plan that a hook last sent back.
    denied: Option<String>,
}

impl Turn<'_> {
    fn read(&mut self, line: &Value) {
        let payload = &line["payload"];
        match (line["type"].as_str(), payload["type"].as_str()) {
            (Some("event_msg"), Some("task_started" | "turn_started"))
                if self.id.is_none_or(|id| payload["turn_id"] == id) =>
            {
                *self = Self { id: self.id, has_begun: true, ..Self::default() };
            }
            _ if !self.has_begun => {}
            (Some("event_msg"), Some("item_completed"))
                if payload["item"]["type"].as_str().is_some_and(|kind| kind.eq_ignore_ascii_case("plan")) =>
            {
                self.as_item = payload["item"]["text"].as_str().map(str::to_owned);
            }
            (Some("response_item"), Some("message")) if payload["role"] == "assistant" => {
                self.in_message = between_tags(&text_of(payload)).or(self.in_message.take());
            }
            (Some("response_item"), Some("message")) if text_of(payload).contains("<hook_prompt") => {
                self.denied = self.take_plan().or(self.denied.take());
            }
            _ => {}
        }
    }

    fn take_plan(&mut self) -> Option<String> {
        let plan = self.as_item.take().or(self.in_message.take());
        plan.map(|plan| plan.trim().to_owned()).filter(|plan| !plan.is_empty())
    }
}

fn text_of(message: &Value) -> String {
    message["content"].as_array().into_iter().flatten().filter_map(|part| part["text"].as_str()).collect()
}

fn between_tags(text: &str) -> Option<String> {
    Some(text.rsplit_once(CLOSING)?.0.rsplit_once(OPENING)?.1.to_owned())
}

impl Protocol for Codex {
    fn agent(&self) -> Agent {
        Agent::Codex
    }

    fn moment(&self, event: &Event) -> Option<Moment> {
        match event.hook_event_name.as_str() {
            "Stop" => Some(Moment::PlanIsReady),
            "UserPromptSubmit" => Some(Moment::AfterApproval),
            _ => None,
        }
    }

    fn plan(&self, event: &Event) -> Result<Option<Plan>, Error> {
        let mut turn = Turn { id: event.turn_id.as_deref(), ..Turn::default() };
        if let Some(file) = &event.transcript_path {
            transcript::read(file, |line| turn.read(line))?;
        }
        // Other agents have a `Stop` too, but no `turn_id` in it.
        if turn.in_message.is_none() && event.turn_id.is_some() {
            turn.in_message = event.last_assistant_message.as_deref().and_then(between_tags);
        }
        let Some(text) = turn.take_plan() else { return Ok(None) };
        let is_repeated = event.stop_hook_active && turn.denied.as_ref() == Some(&text);
        Ok(Some(Plan {
            source: Source::Text { key: event.conversation(self.agent()), text: text + "\n" },
            is_repeated,
        }))
    }

    fn next_round(&self) -> &'static str {
        "Give the whole plan again between <proposed_plan> and </proposed_plan>, and the reviewer sees what changed."
    }

    fn denial(&self, _: &Event, feedback: &str) -> Value {
        json!({ "decision": "block", "reason": feedback })
    }

    /// The turn ends, and Codex offers to carry the plan out.
    fn approval(&self, _: &Event, reviewer: &str, _: &mut Option<String>) -> Value {
        json!({ "systemMessage": approved_by(reviewer) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn started(turn: &str) -> Value {
        json!({ "type": "event_msg", "payload": { "type": "task_started", "turn_id": turn } })
    }

    fn item(text: &str) -> Value {
        json!({ "type": "event_msg", "payload": { "type": "item_completed", "item": { "type": "Plan", "text": text } } })
    }

    fn message(role: &str, text: &str) -> Value {
        json!({ "type": "response_item", "payload": { "type": "message", "role": role, "content": [{ "text": text }] } })
    }

    fn plan_of(lines: &[Value]) -> Option<String> {
        let mut turn = Turn { id: Some("now"), ..Turn::default() };
        lines.iter().for_each(|line| turn.read(line));
        turn.take_plan()
    }

    #[test]
    fn the_plan_is_this_turns_item_or_else_what_stands_between_the_tags() {
        let tagged = message("assistant", "<proposed_plan>old</proposed_plan> <proposed_plan>\nnew\n</proposed_plan>");
        assert_eq!(plan_of(&[started("now"), item("item"), tagged.clone()]).unwrap(), "item");
        assert_eq!(plan_of(&[started("now"), tagged, message("assistant", "Done.")]).unwrap(), "new");
        assert_eq!(plan_of(&[started("earlier"), item("old"), started("now"), message("assistant", "Hello")]), None);
        assert_eq!(plan_of(&[started("now"), message("user", "<proposed_plan>mine</proposed_plan>")]), None);
    }

    #[test]
    fn a_plan_that_was_sent_back_is_not_reviewed_again() {
        let denied = [started("now"), item("one"), message("user", "<hook_prompt>Changes wanted</hook_prompt>")];
        assert_eq!(plan_of(&denied), None);
        assert_eq!(plan_of(&[&denied[..], &[item("two")]].concat()).unwrap(), "two");
    }
}
