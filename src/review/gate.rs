//! Is the recorded review valid for this text? The same test as the users' hook, less that hook's holes.

use super::{Layout, Severity, Texts, Verdict};
use crate::text::{Message, yaml::Node};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Closed {
    NoReview,
    TextChanged,
    /// Only checkboxes, line endings or trailing spaces differ.
    NeedsRestamp,
    /// The block is in a shape that the hook cannot read, and that a save mends.
    Malformed,
    Critical(Vec<String>),
    Phase(String),
}

impl Closed {
    pub fn message(&self) -> Message {
        match self {
            Self::NoReview => Message::new("gate.no-review"),
            Self::TextChanged => Message::new("gate.text-changed"),
            Self::NeedsRestamp => Message::new("gate.needs-restamp"),
            Self::Malformed => Message::new("gate.malformed"),
            Self::Critical(ids) => message!("gate.critical", ids = ids.join(", ")),
            Self::Phase(name) => message!("gate.phase", phase = name),
        }
    }
}

pub fn gate(block: &Node, layout: Layout, texts: &Texts) -> Result<(), Closed> {
    let stamp = layout.stamp(block).ok_or(Closed::NoReview)?;
    let is_current = texts.has_body_hash(&stamp.body);
    if !is_current && !texts.matches(&stamp) {
        return Err(Closed::TextChanged);
    }
    if !(layout.is_result() && block.get("verdict").text() == Some("OK")) {
        no_open_critical(block)?;
        if layout.is_result() {
            return Err(Closed::Phase("result".into()));
        }
        phases_passed(block)?;
    }
    let needs_recheck = |finding: &Node| finding.find("recheck").is_some() && is_critical(finding);
    if is_current && !block.get("findings").items().iter().any(needs_recheck) {
        Ok(())
    } else {
        Err(Closed::NeedsRestamp)
    }
}

fn is_critical(finding: &Node) -> bool {
    finding.get("severity").text().and_then(Severity::named) == Some(Severity::Critical)
}

pub(super) fn is_open_critical(finding: &Node) -> bool {
    let verdict = finding.get("verdict").text();
    is_critical(finding) && verdict.is_none_or(|verdict| Verdict::named(verdict) == Some(Verdict::Open))
}

fn no_open_critical(block: &Node) -> Result<(), Closed> {
    let id = |finding: &Node| finding.get("id").text().unwrap_or("?").to_owned();
    let ids: Vec<String> = block.get("findings").items().iter().filter(|it| is_open_critical(it)).map(id).collect();
    if ids.is_empty() { Ok(()) } else { Err(Closed::Critical(ids)) }
}

fn phases_passed(block: &Node) -> Result<(), Closed> {
    let phases = block.get("phases").entries();
    let findings_are_a_list = block.find("findings").is_none_or(|findings| matches!(findings, Node::List(_)));
    if phases.is_empty() || !findings_are_a_list || phases.iter().any(|(_, phase)| !phase.is_map()) {
        return Err(Closed::Malformed);
    }
    match phases.iter().find(|(_, phase)| phase.get("status").text() != Some("passed")) {
        Some((name, _)) => Err(Closed::Phase(name.clone())),
        None => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        review::Stage,
        text::{Document, hash, yaml::read_map},
    };

    fn gate_of(body: &str, rest: &str) -> Result<(), Closed> {
        let reviewed = hash::of("- [ ] a\n");
        let block = read_map(&format!("plan_hash: \"{reviewed}\"\n{rest}"), 1).unwrap();
        let document = Document::new("a.md".into(), format!("---\n---\n{body}"));
        gate(&block, Layout { stage: Stage::Plan, subject: Stage::Plan }, &Texts::new(vec![document.into()], true))
    }

    const PASSED: &str = "phases: {structure: {status: passed}}\n";

    #[test]
    fn it_opens_for_the_reviewed_text_only() {
        assert_eq!(gate_of("- [ ] a\n", PASSED), Ok(()));
        assert_eq!(gate_of("- [x] a\n", PASSED), Err(Closed::NeedsRestamp));
        assert_eq!(gate_of("- [ ] b\n", PASSED), Err(Closed::TextChanged));
    }

    #[test]
    fn the_hooks_holes_are_closed() {
        assert_eq!(gate_of("- [ ] a\n", "phases: {}"), Err(Closed::Malformed));
        for finding in ["severity: critical, verdict: open", "severity: CRITICAL"] {
            let block = format!("{PASSED}findings: [{{id: F-001, {finding}}}]");
            assert_eq!(gate_of("- [ ] a\n", &block), Err(Closed::Critical(vec!["F-001".into()])));
        }
    }
}
