//! `specwalk status --inbox`

use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use crate::{
    agents::Request,
    text::safe,
    workspace::{Entry, Need},
};

/// The requests of agents, and then the topics, each under what it needs.
pub fn text(requests: &[Request], entries: &[&Entry]) -> String {
    let names = entries.iter().map(|entry| entry.name()).chain(requests.iter().map(|request| &*request.topic));
    let width = names.map(|name| safe::one_line(name).width()).max().unwrap_or(0);
    let mut groups = Vec::new();
    for need in Need::ALL {
        let requests = requests.iter().filter(|_| need == Need::Me).map(|request| request_line(request, width));
        let topics = entries.iter().filter(|entry| entry.need() == need).map(|entry| topic_line(entry, width));
        let lines: Vec<String> = requests.chain(topics).collect();
        groups.extend((!lines.is_empty()).then(|| format!("{} ({})\n{}", need.title(), lines.len(), lines.concat())));
    }
    if groups.is_empty() { "No topic is in that group.\n".into() } else { groups.join("\n") }
}

fn request_line(request: &Request, width: usize) -> String {
    let author = safe::one_line(&request.author.name);
    format!("  {}  {author} asks about the {}\n", safe::pad(&request.topic, width), request.unit.stage)
}

fn topic_line(entry: &Entry, width: usize) -> String {
    let date = entry.date.map(|date| date.to_string()).unwrap_or_default();
    let open = Some(entry.open_findings()).filter(|&open| open > 0).map(|open| format!(", {open} open"));
    format!("  {}  {date:10}  {}{}\n", safe::pad(entry.name(), width), entry.reason, open.unwrap_or_default())
}

pub fn request_json(request: &Request) -> Value {
    json!({ "topic": request.topic, "stage": request.unit.stage, "by": request.author.name })
}

/// `topic` is what `status` prints of it without `--inbox`.
pub fn topic_json(entry: &Entry, mut topic: Value) -> Value {
    topic["need"] = json!(entry.need());
    topic["reason"] = json!(entry.reason.to_string());
    topic["date"] = json!(entry.date.map(|date| date.to_string()));
    topic
}
