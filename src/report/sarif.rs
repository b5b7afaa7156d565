//! A check as SARIF 2.1.0, for code scanning.

use foldhash::HashMap;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value, json};

use super::{Run, github};
use crate::{
    engine::{Current, RulePage},
    review::{Finding, Severity, Verdict},
    text::{FilePath, hash, safe},
};

const SCHEMA: &str = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json";
/// Stands for the findings that hang under no rule and no checklist item.
const REVIEW: &str = "review";

/// `project` is the project's folder in its repository, which is what code scanning counts paths from.
pub fn render(run: &Run, project: &FilePath) -> String {
    let (mut rules, mut indices, mut results) = (Vec::new(), HashMap::default(), Vec::new());
    for current in &run.units {
        for finding in current.findings().filter(|finding| finding.verdict != Verdict::Fixed) {
            let descriptor = descriptor(current, finding);
            let mut result = result(current, finding, project);
            result["ruleId"] = descriptor["id"].clone();
            result["ruleIndex"] = json!(*indices.entry(descriptor["id"].to_string()).or_insert_with(|| {
                rules.push(descriptor);
                rules.len() - 1
            }));
            results.push(result);
        }
    }
    let driver = json!({ "name": "specwalk", "semanticVersion": env!("CARGO_PKG_VERSION"), "rules": rules });
    let run = json!({ "tool": { "driver": driver }, "language": run.language.code(), "results": results });
    safe::json(&json!({ "$schema": SCHEMA, "version": "2.1.0", "runs": [run] }))
}

fn level(severity: Severity) -> &'static str {
    match severity {
        Severity::Critical => "error",
        Severity::Warning => "warning",
        Severity::Info => "note",
    }
}

/// The rule that raised a finding; or else the checklist item that a reader raised it under.
fn descriptor(current: &Current, finding: &Finding) -> Value {
    let describe = |id: &str, title: &str, description: &str, help: &str| {
        json!({
            "id": id,
            "shortDescription": text(title),
            "fullDescription": text(description),
            "help": text(help),
        })
    };
    let mut rules = current.stored.checks().flat_map(|(_, check)| check.rules);
    if let Some(rule) = rules.find(|rule| finding.rule() == Some(rule.id)) {
        let (id, severity, RulePage { finds, why, .. }) = (rule.id, rule.severity, rule.page());
        let first_sentence = finds.split_inclusive(". ").next().unwrap_or(finds);
        let mut rule = describe(id, first_sentence, finds, &format!("{why} See `specwalk explain {id}`."));
        rule["defaultConfiguration"] = json!({ "level": level(severity) });
        return rule;
    }
    let help = "A reader raised this, not a rule. Mend the document, or record a verdict with `specwalk verdict`.";
    match current.stored.checks().find(|(_, check)| finding.check.as_deref() == Some(check.id)) {
        Some((_, check)) => {
            let question = check.question.as_ref().map_or(check.title, |question| question.ask);
            describe(&format!("{REVIEW}/{}", check.id), check.title, question, help)
        }
        None => describe(REVIEW, "A reviewer's finding", "A finding that was raised in a review.", help),
    }
}

fn result(current: &Current, finding: &Finding, project: &FilePath) -> Value {
    let (format, stage, own_path) = (current.context.topic.format.name(), current.stage(), &current.context.unit.path);
    let path = github::path_in_repository(current, finding, project);
    let artifact = match path.starts_with('/') {
        true => json!({ "uri": format!("file://{}", percent_encode(&path)) }),
        false => json!({ "uri": percent_encode(&path), "uriBaseId": "%SRCROOT%" }),
    };
    // Code scanning shows no result without a line.
    let line = finding.place.as_ref().map_or(1, |place| place.line().max(1));
    let fix = finding.fix.as_ref().map(|fix| format!(" — {fix}")).unwrap_or_default();
    // A key outlives moved lines, new wording and another language.
    let fingerprint =
        hash::of_lines([format, stage.name(), &current.context.shown(own_path), &finding.key.to_string()]);
    let mut result = json!({
        "level": level(finding.severity),
        "message": text(&format!("{}: {}{fix}", finding.id, finding.text)),
        "locations": [{ "physicalLocation": { "artifactLocation": artifact, "region": { "startLine": line } } }],
        // GitHub reads only the second name.
        "partialFingerprints": { "specwalk/v1": fingerprint, "primaryLocationLineHash": format!("{fingerprint}:1") },
        "properties": { "id": finding.id, "stage": stage, "phase": finding.phase, "verdict": finding.verdict },
    });
    if !finding.is_open() {
        let by = finding.verdict_by.as_ref().map(|name| format!(" ({name})")).unwrap_or_default();
        let note = finding.note.as_ref().map(|note| format!(": {note}")).unwrap_or_default();
        let justification = safe::one_line(&format!("{}{by}{note}", finding.verdict.name()));
        result["suppressions"] = json!([{ "kind": "external", "status": "accepted", "justification": justification }]);
    }
    result
}

/// In SARIF's plain text, `{0}` is a placeholder and `[a](b)` is a link.
fn text(plain: &str) -> Value {
    json!({ "text": safe::one_line(plain).replace('{', "{{").replace('}', "}}").replace("](", "] (") })
}

/// All but the characters that a URI's path leaves as they are.
const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

fn percent_encode(path: &str) -> String {
    utf8_percent_encode(path, RESERVED).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_path_cannot_become_a_scheme_a_query_or_a_fragment() {
        assert_eq!(percent_encode("a:b/я 1%?#.md"), "a%3Ab/%D1%8F%201%25%3F%23.md");
    }

    #[test]
    fn a_message_has_no_placeholder_and_no_link() {
        assert_eq!(text("{0} [a](javascript:b)")["text"], "{{0}} [a] (javascript:b)");
    }
}
