//! Writes a review into its stored block. Only what differs from the block as read is set, so whatever else
//! stands there, and however it was spelled, stays.

use super::{Layout, hash_key, phases_as_map, stored_path, upstream_content_key};
use crate::{
    model::{LinkChoice, LinkDecision, Overrule},
    review::{Origin, PhaseRecord, Reply, Review, Stage, Stance, StoredFinding},
    text::{FilePath, yaml::Node},
};

/// `None` leaves a key out.
type Fields = Vec<(String, Option<Node>)>;

fn fields<const N: usize>(fields: [(&str, Option<Node>); N]) -> Fields {
    fields.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

fn text(value: &str) -> Option<Node> {
    Some(value.into())
}

fn optional(value: Option<&String>) -> Option<Node> {
    value.and_then(|value| text(value))
}

fn nullable(value: Option<&String>) -> Option<Node> {
    Some(optional(value).unwrap_or_default())
}

fn list(items: impl Iterator<Item = Fields>) -> Option<Node> {
    let items: Vec<Node> = items.map(|fields| with_changes(Node::Null, &Vec::new(), fields)).collect();
    (!items.is_empty()).then_some(Node::List(items))
}

fn with_changes(mut node: Node, before: &Fields, after: Fields) -> Node {
    for (key, value) in after {
        match value {
            _ if before.iter().any(|(own, was)| *own == key && *was == value) => {}
            Some(value) => *node.entry(&key) = value,
            None => node.remove(&key),
        }
    }
    node
}

impl Review {
    /// `block` with this review in it. Its date moves only if something else does.
    pub fn write(&self, block: &Node, layout: Layout, folder: &FilePath, today: &str) -> Node {
        let stored = Self::read(block, layout, folder);
        let before = if block.is_map() { stored.head(layout) } else { Vec::new() };
        let mut written = with_changes(block.clone(), &before, self.head(layout));
        if block.find("last_run").is_none() {
            *written.entry("last_run") = Node::Bare(today.to_owned());
        }
        if !layout.is_result() {
            *written.entry("phases") = self.phases_node(&stored, block.get("phases"));
        }
        if !layout.is_result() || !self.findings.is_empty() {
            *written.entry("findings") = self.findings_node(&stored, block.get("findings"), folder);
        }
        written = with_changes(written, &stored.tail(), self.tail());
        if !written.says_the_same(block) {
            *written.entry("last_run") = Node::Bare(today.to_owned());
        }
        written
    }

    fn head(&self, layout: Layout) -> Fields {
        let mut head = Vec::new();
        if layout.is_result() {
            let verdict = match (self.all_passed(), self.is_blocked()) {
                (true, _) => "OK",
                (false, true) => "needs_work",
                (false, false) => "in_progress",
            };
            head.extend(fields([
                ("verdict", text(verdict)),
                ("source", (layout.subject == Stage::Intent).then(|| "intent".into())),
                ("signed_by", self.phases.first().and_then(signer)),
            ]));
        }
        head.push((hash_key(layout.subject), optional(self.stamp.as_ref().map(|stamp| &stamp.body))));
        head.push(("content_hash".into(), optional(self.stamp.as_ref().and_then(|stamp| stamp.content.as_ref()))));
        for stage in layout.upstream_stages() {
            let stamp = self.upstream.iter().find(|(own, _)| *own == stage).map(|(_, stamp)| stamp);
            let content = stamp.and_then(|stamp| stamp.content.as_ref().filter(|content| **content != stamp.body));
            head.push((hash_key(stage), optional(stamp.map(|stamp| &stamp.body))));
            head.push((upstream_content_key(stage), optional(content)));
        }
        head
    }

    fn tail(&self) -> Fields {
        fields([
            ("round", self.round.map(|round| Node::Bare(round.to_string()))),
            ("base", optional(self.base.as_ref())),
            ("until", optional(self.until.as_ref())),
            ("signed_work", self.work.as_ref().map(super::work::write)),
            ("links", list(self.links.iter().map(link))),
            ("overruled", list(self.overrules.iter().map(overrule))),
            ("signed_hash", optional(self.baseline.as_ref().map(|baseline| &baseline.hash))),
            ("signed_sections", optional(self.baseline.as_ref().and_then(|baseline| baseline.passages.as_ref()))),
        ])
    }

    fn phases_node(&self, stored: &Self, node: &Node) -> Node {
        let record = |phase: &PhaseRecord| {
            fields([
                ("status", text(if phase.passed { "passed" } else { "in_progress" })),
                ("signed_by", signer(phase)),
            ])
        };
        let mut map = phases_as_map(node);
        for phase in &self.phases {
            let before = stored.phase(&phase.name).map(record).unwrap_or_default();
            *map.entry(&phase.name) = with_changes(map.get(&phase.name).clone(), &before, record(phase));
        }
        map
    }

    fn findings_node(&self, stored: &Self, node: &Node, folder: &FilePath) -> Node {
        let mut items = node.items().to_vec();
        for finding in &self.findings {
            let found = stored.findings.binary_search_by_key(&finding.stored_at, |own| own.stored_at).ok();
            match found.map(|index| &stored.findings[index]).zip(finding.stored_at) {
                Some((before, at)) => {
                    let node = items[at].clone();
                    let (was, now) = (entry(before, folder), entry(finding, folder));
                    let node = if is_only_reworded(&was, &now) { node } else { with_changes(node, &was, now) };
                    items[at] =
                        with_additions_at_verdict(&items[at], with_replies(node, &before.replies, &finding.replies));
                }
                None => {
                    let node = with_changes(Node::Null, &Vec::new(), entry(finding, folder));
                    items.push(with_replies(node, &[], &finding.replies));
                }
            }
        }
        Node::List(items)
    }
}

fn signer(phase: &PhaseRecord) -> Option<Node> {
    optional(phase.signed_by.as_ref().filter(|_| phase.passed))
}

/// Open findings all end in the same lines, so git may take one's end for that of a new finding below it, and merge a
/// reply into the wrong one without a word. What is added right above the verdict is a conflict instead.
fn with_additions_at_verdict(before: &Node, after: Node) -> Node {
    let is_verdict_same = before.get("verdict").says_the_same(after.get("verdict"));
    let Node::Map(entries) = after else { return after };
    let (mut kept, added): (Vec<_>, Vec<_>) =
        entries.into_iter().partition(|(key, _)| !is_verdict_same || before.find(key).is_some());
    let at = kept.iter().position(|(key, _)| key == "verdict").filter(|&at| at > 0).unwrap_or(kept.len());
    kept.splice(at..at, added);
    Node::Map(kept)
}

/// Only appends, so that the replies that are stored stay as they were written.
fn with_replies(mut finding: Node, stored: &[Reply], replies: &[Reply]) -> Node {
    let new = replies.iter().filter(|reply| stored.iter().all(|own| own.key != reply.key));
    if let Some(new) = list(new.map(reply)) {
        let old = finding.get("replies");
        let old = if old.text().is_some() { std::slice::from_ref(old) } else { old.items() };
        *finding.entry("replies") = Node::List([old, new.items()].concat());
    }
    finding
}

fn reply(reply: &Reply) -> Fields {
    fields([
        ("by", text(&reply.by)),
        ("at", Some(date(&reply.at))),
        ("verdict", reply.verdict.and_then(|verdict| text(verdict.name()))),
        ("text", text(&reply.text)),
        ("key", text(&reply.key)),
    ])
}

fn stance(stance: &Stance) -> Fields {
    let at = stance.at.as_deref().map(date);
    fields([("verdict", text(stance.decision.name())), ("by", optional(stance.by.as_ref())), ("at", at)])
}

/// A rule words its finding anew in each reviewer's language, and that alone would make every branch conflict.
fn is_only_reworded(before: &Fields, after: &Fields) -> bool {
    before.iter().zip(after).all(|(was, now)| was == now || matches!(&*now.0, "text" | "fix"))
}

fn date(date: &str) -> Node {
    if date.parse::<jiff::civil::Date>().is_ok() { Node::Bare(date.to_owned()) } else { date.into() }
}

fn flag(is_set: bool) -> Option<Node> {
    is_set.then(|| Node::Bare("true".into()))
}

fn entry(finding: &StoredFinding, folder: &FilePath) -> Fields {
    let suggestion = finding.suggestion.as_ref();
    fields([
        ("id", text(&finding.id)),
        ("key", text(&finding.key.to_string()).filter(|_| finding.origin() != Origin::Foreign)),
        ("phase", text(&finding.phase)),
        // A rule tells its checklist item by itself.
        ("check", optional(finding.check.as_ref().filter(|_| finding.rule().is_none()))),
        ("severity", text(finding.severity.name())),
        ("file", finding.file.as_ref().and_then(|file| text(&stored_path(file, folder)))),
        ("section", nullable(finding.section.as_ref())),
        ("section_hash", nullable(finding.section_hash.as_ref())),
        ("fragment", nullable(finding.fragment.as_ref())),
        ("section_lines", finding.span.and_then(|span| text(&format!("{}-{}", span.first, span.last)))),
        ("text", text(&finding.text)),
        ("fix", nullable(finding.fix.as_ref())),
        ("question", flag(finding.is_question)),
        ("replaces", optional(suggestion.map(|suggestion| &suggestion.replaces))),
        ("suggestion", optional(suggestion.map(|suggestion| &suggestion.text))),
        ("raised_by", optional(finding.raised_by.as_ref())),
        ("verdict", text(finding.verdict.name())),
        ("verdict_at", Some(finding.verdict_at.as_deref().map(date).unwrap_or_default())),
        ("verdict_by", optional(finding.verdict_by.as_ref())),
        ("fix_requested", flag(finding.fix_requested)),
        ("earlier_verdict", finding.earlier_verdict.and_then(|verdict| text(verdict.name()))),
        ("disputed", list(finding.disputed.iter().map(stance))),
        ("recheck", flag(finding.needs_recheck)),
        ("note", optional(finding.note.as_ref())),
        ("note_by", optional(finding.note_by.as_ref())),
    ])
}

fn link(choice: &LinkChoice) -> Fields {
    let status = match choice.decision {
        LinkDecision::Confirmed => "confirmed",
        LinkDecision::Rejected => "rejected",
    };
    fields([
        ("status", text(status)),
        ("from", text(&choice.row)),
        ("to", text(&choice.column)),
        ("ends_hash", text(&choice.hash)),
        ("by", text(&choice.by)),
    ])
}

fn overrule(overrule: &Overrule) -> Fields {
    let hunks: Vec<Node> = overrule.attached.iter().map(|(path, line)| Node::Text(format!("{path}:{line}"))).collect();
    fields([
        ("task", text(&overrule.task)),
        ("status", overrule.status.and_then(|status| text(status.name()))),
        ("note", optional(overrule.note.as_ref())),
        ("hunks", (!hunks.is_empty()).then_some(Node::List(hunks))),
        ("by", text(&overrule.by)),
    ])
}
