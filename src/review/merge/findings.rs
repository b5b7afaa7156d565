//! Merges two lists of findings by their keys.

use foldhash::{HashMap, HashSet};

use super::{Remark, Side, Versions, line_up};
use crate::{
    review::{Decision, block::read_reply, ids, thread::merge_notes},
    text::yaml::Node,
};

/// These keys say together how a finding was decided, and on which text.
const DECISION: [&str; 8] =
    ["verdict", "verdict_at", "verdict_by", "fix_requested", "earlier_verdict", "disputed", "section_hash", "recheck"];

fn field<'a>(finding: &'a Node, key: &str) -> &'a str {
    finding.get(key).text().unwrap_or_default()
}

/// `on_other_text` is the side, if any, that reviewed another text than the merged review will name.
pub(super) fn merge(lists: Versions<&Node>, on_other_text: Option<Side>, remarks: &mut Vec<Remark>) -> Node {
    let named = lists.map(|list| identify(list.items(), lists.base.items()));
    let merged = line_up(&named).into_iter().filter_map(|(_, versions)| merge_one(versions, on_other_text));
    let mut merged: Vec<Node> = merged.collect();
    remarks.extend(renumber(&mut merged));
    let disputed = merged.iter().filter(|finding| finding.find("disputed").is_some());
    remarks.extend(disputed.map(|finding| Remark::Disputed(field(finding, "id").to_owned())));
    Node::List(merged)
}

/// Each finding under a name that it has on every side.
fn identify<'a>(findings: &'a [Node], base: &[Node]) -> Vec<(String, &'a Node)> {
    let by_id: HashMap<&str, &Node> = base.iter().map(|finding| (field(finding, "id"), finding)).collect();
    let keys: HashSet<&str> = findings.iter().map(|finding| field(finding, "key")).collect();
    let rule_and_quote =
        |it: &Node| (field(it, "key").split('/').next().map(str::to_owned), it.get("fragment").clone());
    let name = |finding: &Node| match (finding.get("key").text(), by_id.get(field(finding, "id"))) {
        // A rule's key changes with the heading that it hangs on.
        (Some(_), Some(was)) if !keys.contains(field(was, "key")) && rule_and_quote(was) == rule_and_quote(finding) => {
            field(was, "key").to_owned()
        }
        (Some(key), _) => key.to_owned(),
        // Another tool's finding has only its id, which each side may have given to a new one.
        (None, Some(_)) => field(finding, "id").to_owned(),
        (None, None) => format!("{} {}", field(finding, "id"), field(finding, "text")),
    };
    let mut uses: HashMap<String, usize> = HashMap::default();
    let numbered = |finding| {
        let name = name(finding);
        let times = uses.entry(name.clone()).and_modify(|times| *times += 1).or_insert(1);
        (format!("{name} {times}"), finding)
    };
    findings.iter().map(numbered).collect()
}

/// `None` if one side has removed it, and the other has left it alone.
fn merge_one(mut finding: Versions<&Node>, on_other_text: Option<Side>) -> Option<Node> {
    if finding.changed_side().is_some_and(|side| *finding.on(side) == Node::Null) {
        return None;
    }
    let only_side = [(finding.theirs, Side::Ours), (finding.ours, Side::Theirs)]
        .into_iter()
        .find(|(other, _)| **other == Node::Null);
    let decider = only_side.map(|(_, side)| side).or_else(|| decider(finding));
    if let Some((_, side)) = only_side {
        (finding.ours, finding.theirs) = (finding.on(side), finding.on(side));
    }
    if !finding.ours.is_map() {
        return Some(finding.ours.clone());
    }
    let mut merged = finding.merged_by(|key| match key {
        _ if DECISION.contains(&key) => finding.on(decider.unwrap_or(Side::Ours)).get(key).clone(),
        "replies" => replies(finding.get(key)),
        "note" => note(finding.get(key)),
        "note_by" if finding.get("note").changed_side().is_none() => Node::Null,
        _ => finding.get(key).merged(),
    });
    let is_new_verdict = field(&merged, "verdict") != "open"
        && !stances(&merged).is_empty()
        && stances(&merged) != stances(finding.base);
    match decider {
        None => dispute(&mut merged, [finding.ours, finding.theirs]),
        side if side == on_other_text && is_new_verdict => *merged.entry("recheck") = Node::Bare("true".into()),
        Some(_) => {}
    }
    Some(merged)
}

/// Whose decision stands; `None` if people on both sides have decided, and differently.
fn decider(finding: Versions<&Node>) -> Option<Side> {
    finding.only(|key| DECISION.contains(&key)).as_ref().changed_side().or_else(|| {
        // What a rule or a change to the text did, the next check does again.
        let Versions { base, ours, theirs } = finding.map(stances);
        let verdicts = |stances: &[Node]| stances.iter().map(|it| field(it, "verdict").to_owned()).collect::<Vec<_>>();
        match () {
            () if theirs == base => Some(Side::Ours),
            () if ours == base || ours.is_empty() => Some(Side::Theirs),
            () => (theirs.is_empty() || verdicts(&ours) == verdicts(&theirs)).then_some(Side::Ours),
        }
    })
}

/// What people have decided on a finding, as `disputed` lists it.
fn stances(finding: &Node) -> Vec<Node> {
    let is_by_another_tool = finding.find("key").is_none() && !matches!(field(finding, "verdict"), "" | "open");
    if finding.get("verdict_by").text().is_none() && !is_by_another_tool {
        return finding.get("disputed").items().to_vec();
    }
    let verdict = match field(finding, "verdict") {
        "open" if field(finding, "fix_requested") == "true" => Decision::AskForFix.name(),
        verdict => verdict,
    };
    let fields = [
        ("verdict", verdict.into()),
        ("by", finding.get("verdict_by").clone()),
        ("at", finding.get("verdict_at").clone()),
    ];
    vec![Node::Map(
        fields.into_iter().filter(|(_, it)| *it != Node::Null).map(|(key, it)| (key.to_owned(), it)).collect(),
    )]
}

fn dispute(merged: &mut Node, sides: [&Node; 2]) {
    let mut all: Vec<Node> = Vec::new();
    for stance in sides.into_iter().flat_map(stances) {
        if !all.iter().any(|known| known.says_the_same(&stance)) {
            all.push(stance);
        }
    }
    ["verdict_by", "fix_requested", "earlier_verdict", "recheck"].iter().for_each(|key| merged.remove(key));
    *merged.entry("verdict") = "open".into();
    *merged.entry("verdict_at") = Node::Null;
    *merged.entry("disputed") = Node::List(all);
}

fn replies(lists: Versions<&Node>) -> Node {
    if let Some(side) = lists.changed_side() {
        return lists.on(side).clone();
    }
    let key = |reply: &Node| read_reply(reply).map(|reply| reply.key);
    let known: HashSet<_> = lists.ours.items().iter().map(key).collect();
    let mut added = lists.theirs.items().iter().filter(|reply| !known.contains(&key(reply))).peekable();
    // By date, but neither side's own order changes.
    let mut merged = Vec::new();
    for reply in lists.ours.items() {
        merged.extend(std::iter::from_fn(|| added.next_if(|other| field(other, "at") < field(reply, "at"))));
        merged.push(reply);
    }
    Node::List(merged.into_iter().chain(added).cloned().collect())
}

fn note(notes: Versions<&Node>) -> Node {
    let Versions { base, ours, theirs } = notes.map(Node::text);
    merge_notes(base, ours, theirs).map(Node::Text).unwrap_or_default()
}

/// The first finding with an id keeps it, and each later one gets the next that is free.
fn renumber(findings: &mut [Node]) -> Vec<Remark> {
    let mut next = ids::next_number(findings.iter().map(|finding| field(finding, "id")));
    let (mut taken, mut remarks) = (HashSet::default(), Vec::new());
    for finding in findings.iter_mut().filter(|finding| !field(finding, "id").is_empty()) {
        let from = field(finding, "id").to_owned();
        if !taken.insert(from.to_ascii_uppercase()) {
            let to = ids::take_id(&mut next);
            *finding.entry("id") = to.as_str().into();
            remarks.push(Remark::Renumbered { from, to, text: field(finding, "text").to_owned() });
        }
    }
    remarks
}

/// For a block that was merged by hand: a finding that stands twice becomes one, and no two keep one id.
pub fn mend_ids(block: &mut Node) -> Vec<Remark> {
    let (mut findings, mut positions) = (Vec::<Node>::new(), HashMap::default());
    for finding in block.get("findings").items() {
        match finding.get("key").text().map(|key| *positions.entry(key).or_insert(findings.len())) {
            Some(at) if at < findings.len() => {
                let twins = Versions { base: &Node::Null, ours: &findings[at], theirs: finding };
                findings[at] = merge_one(twins, None).unwrap_or_default();
            }
            _ => findings.push(finding.clone()),
        }
    }
    let remarks = renumber(&mut findings);
    if !findings.is_empty() {
        *block.entry("findings") = Node::List(findings);
    }
    remarks
}
