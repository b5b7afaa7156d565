//! Merges two branches' versions of a stored review, against the version that both began with.
//!
//! It works on the YAML itself, so that what other tools stored is merged too.

mod findings;
pub mod rows;

use foldhash::{HashMap, HashSet};

use super::{Layout, Stamp, gate::is_open_critical};
use crate::text::yaml::Node;

pub use findings::mend_ids;

#[derive(Debug, Clone, Copy)]
pub struct Versions<T> {
    pub base: T,
    pub ours: T,
    pub theirs: T,
}

impl<T> Versions<T> {
    pub fn map<U>(self, mut change: impl FnMut(T) -> U) -> Versions<U> {
        Versions { base: change(self.base), ours: change(self.ours), theirs: change(self.theirs) }
    }

    pub fn as_ref(&self) -> Versions<&T> {
        Versions { base: &self.base, ours: &self.ours, theirs: &self.theirs }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Side {
    Ours,
    Theirs,
}

impl<'a> Versions<&'a Node> {
    pub fn get(self, key: &str) -> Self {
        self.map(|node| node.get(key))
    }

    fn on(self, side: Side) -> &'a Node {
        if side == Side::Ours { self.ours } else { self.theirs }
    }

    /// The side to take, unless each has changed it in its own way.
    fn changed_side(self) -> Option<Side> {
        match self.theirs.says_the_same(self.base) || self.theirs.says_the_same(self.ours) {
            true => Some(Side::Ours),
            false => self.ours.says_the_same(self.base).then_some(Side::Theirs),
        }
    }

    /// Ours first, in their order.
    fn keys(self) -> Vec<&'a str> {
        let (mut known, all) = (HashSet::default(), self.ours.entries().iter().chain(self.theirs.entries()));
        all.map(|(key, _)| key.as_str()).filter(|key| known.insert(*key)).collect()
    }

    /// Each version with only some of its keys.
    fn only(self, is_wanted: impl Fn(&str) -> bool) -> Versions<Node> {
        self.map(|node| Node::Map(node.entries().iter().filter(|(key, _)| is_wanted(key)).cloned().collect()))
    }

    /// Key by key. Where both have changed one value, ours stands.
    pub fn merged(self) -> Node {
        match self.changed_side() {
            Some(side) => self.on(side).clone(),
            None if self.ours.is_map() && self.theirs.is_map() => self.merged_by(|key| self.get(key).merged()),
            None if *self.ours == Node::Null => self.theirs.clone(),
            None => self.ours.clone(),
        }
    }

    /// A map with each key's merged value. A key whose value has gone goes too, unless it is spelled as null.
    pub fn merged_by(self, mut value_of: impl FnMut(&str) -> Node) -> Node {
        let is_spelled_null = |key| self.ours.find(key).or(self.theirs.find(key)) == Some(&Node::Null);
        let entries = self.keys().into_iter().map(|key| (key, value_of(key)));
        let kept = entries.filter(|(key, value)| *value != Node::Null || is_spelled_null(key));
        Node::Map(kept.map(|(key, value)| (key.to_owned(), value)).collect())
    }
}

/// What a person has to know about a merge.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Remark {
    Renumbered {
        from: String,
        to: String,
        text: String,
    },
    /// The finding with this id has two verdicts, and is open.
    Disputed(String),
    /// Both sides decided this link or task, and ours stands.
    Overtaken(String),
    /// A CRITICAL came in that the signer never saw.
    Unsigned,
}

/// These keys say together which text was reviewed and signed, so they all come from one side.
fn is_part_of_signature(key: &str) -> bool {
    key.ends_with("_hash") || key.starts_with("signed") || matches!(key, "phases" | "verdict" | "source")
}

fn stamp_of(block: &Node) -> Option<Stamp> {
    let subject = Layout::recorded_stage(block)?;
    Layout { stage: subject, subject }.stamp(block)
}

fn phases_passed(block: &Node) -> usize {
    let phases = block.get("phases").entries().iter().filter(|(_, it)| it.get("status").text() == Some("passed"));
    phases.count() + usize::from(block.get("verdict").text() == Some("OK"))
}

/// `is_current` tells whether a stamp is that of the merged text.
pub fn block(mut blocks: Versions<&Node>, is_current: &dyn Fn(&Stamp) -> bool, remarks: &mut Vec<Remark>) -> Node {
    // An author who rewrote the file without its frontmatter took back nobody's verdict.
    for side in [&mut blocks.ours, &mut blocks.theirs].into_iter().filter(|side| !side.is_map()) {
        *side = blocks.base;
    }
    let merit = |block: &Node| (stamp_of(block).is_some_and(|stamp| is_current(&stamp)), phases_passed(block));
    let better = if merit(blocks.theirs) > merit(blocks.ours) { Side::Theirs } else { Side::Ours };
    let signer = blocks.only(is_part_of_signature).as_ref().changed_side().unwrap_or(better);
    let text_of = |block| stamp_of(block).map(|stamp| stamp.best().to_owned());
    let on_other_text =
        [Side::Ours, Side::Theirs].into_iter().find(|&side| text_of(blocks.on(side)) != text_of(blocks.on(signer)));

    let mut merged = blocks.merged_by(|key| match key {
        _ if is_part_of_signature(key) => blocks.on(signer).get(key).clone(),
        "findings" => findings::merge(blocks.get(key), on_other_text, remarks),
        "links" => choices(blocks.get(key), &["from", "to"], remarks),
        "overruled" => choices(blocks.get(key), &["task"], remarks),
        "last_run" if blocks.theirs.get(key).text() > blocks.ours.get(key).text() => blocks.theirs.get(key).clone(),
        _ => blocks.get(key).merged(),
    });
    let is_blocked = |block: &Node| block.get("findings").items().iter().any(is_open_critical);
    if is_blocked(&merged) && !is_blocked(blocks.on(signer)) && take_back_signatures(&mut merged) {
        remarks.push(Remark::Unsigned);
    }
    merged
}

/// True if there was one.
fn take_back_signatures(block: &mut Node) -> bool {
    let signed = block.get("phases").entries().iter().filter(|(_, phase)| phase.find("signed_by").is_some());
    let signed: Vec<String> = signed.map(|(name, _)| name.clone()).collect();
    for name in &signed {
        let phase = block.entry("phases").entry(name);
        *phase.entry("status") = "in_progress".into();
        phase.remove("signed_by");
    }
    let was_ok = block.get("verdict").text() == Some("OK");
    if block.find("verdict").is_some() {
        *block.entry("verdict") = "needs_work".into();
        block.remove("signed_by");
    }
    was_ok || !signed.is_empty()
}

/// A list of decisions on links or tasks, each known by these fields.
fn choices(lists: Versions<&Node>, fields: &[&str], remarks: &mut Vec<Remark>) -> Node {
    let name = |item: &Node| fields.iter().filter_map(|field| item.get(field).text()).collect::<Vec<_>>().join(" × ");
    let named = lists.map(|list| list.items().iter().map(|item| (name(item), item)).collect::<Vec<_>>());
    let mut merged = Vec::new();
    for (name, item) in line_up(&named) {
        if item.changed_side().is_none() && !item.ours.get("status").says_the_same(item.theirs.get("status")) {
            remarks.push(Remark::Overtaken(name.to_owned()));
        }
        let side = item.changed_side().unwrap_or(if item.ours.is_map() { Side::Ours } else { Side::Theirs });
        merged.extend(Some(item.on(side).clone()).filter(Node::is_map));
    }
    if merged.is_empty() { Node::Null } else { Node::List(merged) }
}

/// The three versions of each item that either side has, ours first. One that a version lacks is null there.
fn line_up<'a>(lists: &'a Versions<Vec<(String, &'a Node)>>) -> Vec<(&'a str, Versions<&'a Node>)> {
    let by_name =
        lists.as_ref().map(|list| list.iter().map(|(name, item)| (&**name, *item)).collect::<HashMap<_, _>>());
    let mut known = HashSet::default();
    let names = lists.ours.iter().chain(&lists.theirs).map(|(name, _)| &**name).filter(|name| known.insert(*name));
    names.map(|name| (name, by_name.as_ref().map(|items| items.get(name).copied().unwrap_or(&Node::Null)))).collect()
}
