//! Reads a stored block leniently: other tools and people write it too.

use foldhash::HashSet;

use super::{Layout, hash_key, path_from_stored, phases_as_map, upstream_content_key};
use crate::{
    model::{LinkChoice, LinkDecision, Overrule, TaskStatus},
    review::{
        Baseline, Decision, Finding, FindingKey, PhaseRecord, Reply, Review, Severity, Stamp, Stance, StoredFinding,
        Suggestion, Verdict,
    },
    text::{FilePath, Lines, hash, yaml::Node},
};

/// `3-5`
fn span(text: &str) -> Option<Lines> {
    let (first, last) = text.split_once('-')?;
    let number = |digits: &str| digits.parse::<u32>().ok().map(|number| number as usize);
    Some(Lines::new(number(first)?, number(last)?)).filter(|lines| lines.first > 0 && lines.count() > 0)
}

fn text(node: &Node, key: &str) -> Option<String> {
    node.get(key).text().map(str::to_owned)
}

impl Review {
    /// `folder` is that of the unit's first file.
    pub fn read(block: &Node, layout: Layout, folder: &FilePath) -> Self {
        let upstream = |stage| {
            let stamp =
                Stamp { body: text(block, &hash_key(stage))?, content: text(block, &upstream_content_key(stage)) };
            // Some tools write `n/a` here.
            (!stamp.body.is_empty() && stamp.body.bytes().all(|byte| byte.is_ascii_hexdigit()))
                .then_some((stage, stamp))
        };
        let phase = |name: &str, passed: bool, record: &Node| PhaseRecord {
            name: name.to_owned(),
            passed,
            signed: passed,
            signed_by: text(record, "signed_by").filter(|_| passed),
        };
        let phases = match layout.is_result() {
            true => vec![phase("result", block.get("verdict").text() == Some("OK"), block)],
            false => (phases_as_map(block.get("phases")).entries().iter())
                .map(|(name, record)| phase(name, record.get("status").text() == Some("passed"), record))
                .collect(),
        };
        Self {
            stamp: layout.stamp(block),
            upstream: layout.upstream_stages().filter_map(upstream).collect(),
            baseline: text(block, "signed_hash")
                .map(|hash| Baseline { hash, passages: text(block, "signed_sections") }),
            phases,
            findings: findings(block.get("findings"), folder),
            links: block.get("links").items().iter().filter_map(link).collect(),
            overrules: block.get("overruled").items().iter().filter_map(overrule).collect(),
            base: text(block, "base"),
            until: text(block, "until"),
            work: super::work::read(block.get("signed_work")),
            round: block.get("round").text().and_then(|round| round.parse().ok()),
        }
    }
}

fn findings(list: &Node, folder: &FilePath) -> Vec<Finding> {
    let mut keys = HashSet::default();
    let read = |(index, node): (usize, &Node)| {
        let id = text(node, "id").unwrap_or_default();
        let mut key = text(node, "key").unwrap_or_else(|| id.replace('/', "-"));
        if key.is_empty() || !keys.insert(key.clone()) {
            key = format!("{}#{index}", key.replace('/', "-"));
        }
        // A word of another tool's, such as `resolved`, closes a finding, as it does for the gate hook.
        let verdict = |word| Verdict::named(word).unwrap_or(Verdict::Fixed);
        let stored = StoredFinding {
            key: FindingKey::as_stored(key),
            id,
            phase: text(node, "phase").unwrap_or_default(),
            check: text(node, "check"),
            severity: node.get("severity").text().and_then(Severity::named).unwrap_or_default(),
            file: node.get("file").text().and_then(|stored| path_from_stored(stored, folder)),
            section: text(node, "section"),
            section_hash: text(node, "section_hash"),
            fragment: text(node, "fragment"),
            text: text(node, "text").unwrap_or_default(),
            fix: text(node, "fix"),
            span: node.get("section_lines").text().and_then(span),
            is_question: node.get("question").text() == Some("true"),
            suggestion: text(node, "suggestion")
                .map(|new| Suggestion { replaces: text(node, "replaces").unwrap_or_default(), text: new }),
            raised_by: text(node, "raised_by"),
            verdict: node.get("verdict").text().map(verdict).unwrap_or_default(),
            verdict_at: text(node, "verdict_at"),
            verdict_by: text(node, "verdict_by"),
            fix_requested: node.get("fix_requested").text() == Some("true"),
            earlier_verdict: node.get("earlier_verdict").text().and_then(Verdict::named),
            disputed: node.get("disputed").items().iter().filter_map(stance).collect(),
            needs_recheck: node.get("recheck").text() == Some("true"),
            note: ["note", "resolution", "verdict_note"].into_iter().find_map(|key| text(node, key)),
            note_by: text(node, "note_by"),
            replies: node.get("replies").items().iter().filter_map(reply).collect(),
        };
        Finding { stored_at: Some(index), ..stored.into() }
    };
    list.items().iter().enumerate().filter(|(_, node)| node.is_map()).map(read).collect()
}

/// One that was written by hand may be a bare text, and is known by what it says.
pub fn reply(node: &Node) -> Option<Reply> {
    let said = node.text().or(node.get("text").text())?.to_owned();
    let (by, at) = (text(node, "by").unwrap_or_default(), text(node, "at").unwrap_or_default());
    let key = text(node, "key").unwrap_or_else(|| hash::of_lines([&*by, &*at, &*said]));
    Some(Reply { key, by, at, text: said, verdict: node.get("verdict").text().and_then(Verdict::named) })
}

fn stance(node: &Node) -> Option<Stance> {
    Some(Stance { decision: Decision::named(node.get("verdict").text()?)?, by: text(node, "by"), at: text(node, "at") })
}

fn link(node: &Node) -> Option<LinkChoice> {
    let decision = match node.get("status").text()? {
        "confirmed" => LinkDecision::Confirmed,
        "rejected" => LinkDecision::Rejected,
        _ => return None,
    };
    let (hash, by) = (text(node, "ends_hash").unwrap_or_default(), text(node, "by").unwrap_or_default());
    Some(LinkChoice { row: text(node, "from")?, column: text(node, "to")?, decision, hash, by })
}

fn overrule(node: &Node) -> Option<Overrule> {
    let hunk = |hunk: &Node| {
        let (path, line) = hunk.text()?.rsplit_once(':')?;
        Some((path.into(), line.parse().ok()?))
    };
    Some(Overrule {
        task: text(node, "task")?,
        status: TaskStatus::ALL.into_iter().find(|status| node.get("status").text() == Some(status.name())),
        note: text(node, "note"),
        by: text(node, "by").unwrap_or_default(),
        attached: node.get("hunks").items().iter().filter_map(hunk).collect(),
    })
}
