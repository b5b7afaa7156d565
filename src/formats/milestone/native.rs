//! The verdict: one fenced block of YAML, with no hints on how to mend anything.

use std::collections::BTreeMap;

use super::checklist;
use crate::{
    engine::NativeInput,
    review::{Finding, Severity},
    text::{Language, Message, safe, yaml},
};

const ROUNDS: u32 = 2;

/// A minor finding is listed, but sends no plan back.
fn fails(findings: &[Finding]) -> bool {
    findings.iter().any(|finding| finding.is_open() && finding.severity != Severity::Info)
}

pub fn escalation(round: u32, findings: &[Finding]) -> Option<Message> {
    (round >= ROUNDS && fails(findings)).then(|| message!("milestone.escalates", round = round))
}

pub fn verdict(input: &NativeInput) -> String {
    let mut open: Vec<&Finding> = input.findings.iter().filter(|finding| finding.is_open()).collect();
    open.sort_by_key(|finding| finding.severity);
    let status = if fails(input.findings) { "issues_found" } else { "passed" };
    let mut text = format!("```yaml\nstatus: {status}\nfindings:{}\n", if open.is_empty() { " []" } else { "" });
    for finding in open {
        let severity = match finding.severity {
            Severity::Critical => "critical",
            Severity::Warning => "major",
            Severity::Info => "minor",
        };
        let file = finding.file.as_ref().unwrap_or(&input.context.unit.path);
        let target = match (&finding.place, &finding.section) {
            (Some(place), _) => place.to_string(),
            (None, Some(section)) => format!("{file} §{section}"),
            (None, None) => file.to_string(),
        };
        text += &format!("  - category: {}\n    severity: {severity}\n", checklist::category(finding));
        text += &format!("    target: {}\n    message: {}\n", quoted(&target), quoted(&finding.text));
    }
    // Comments, since nothing may stand outside the block and it has no field for these.
    let remarks = not_run(input).into_iter().chain(unanswered(input)).chain(escalation(input.round, input.findings));
    text.extend(remarks.map(|message| format!("# {}\n", safe::one_line(&message.say(Language::En)))));
    text + "```\n"
}

/// One remark for each reason.
fn not_run(input: &NativeInput) -> Vec<Message> {
    let mut by_reason: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for (rule, outcome) in input.outcomes {
        if let Some(reason) = outcome.why_not_run() {
            by_reason.entry(reason.say(Language::En)).or_default().push(rule.id);
        }
    }
    by_reason.iter().map(|(why, rules)| message!("milestone.not-run", rules = rules.join(", "), why = why)).collect()
}

fn unanswered(input: &NativeInput) -> Option<Message> {
    let ids: Vec<&str> = input.unanswered.iter().map(|check| check.id).collect();
    (!ids.is_empty()).then(|| message!("milestone.unanswered", questions = ids.join(", ")))
}

/// Backticks in a row would end the fence for a parser that only looks for them.
fn quoted(text: &str) -> String {
    yaml::quoted(&safe::one_line(text)).replace("``", "\\u0060\\u0060")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{engine::NativeStyle, formats::milestone::testing::clean, review::Verdict};

    fn verdict_on(findings: &[Finding], round: u32) -> String {
        verdict(&NativeInput {
            context: &clean().context(),
            findings,
            outcomes: &[],
            unanswered: &[],
            round,
            style: NativeStyle::Usual,
        })
    }

    #[test]
    fn only_open_findings_count() {
        let settled = Finding::from(crate::review::StoredFinding {
            severity: Severity::Critical,
            verdict: Verdict::Accepted,
            ..Default::default()
        });
        assert_eq!(verdict_on(&[settled], 2), "```yaml\nstatus: passed\nfindings: []\n```\n");
    }

    #[test]
    fn a_persons_finding_has_its_items_category_and_stays_one_value() {
        let text = "Both: \"a\"\n```\nstatus: passed";
        let finding = Finding::from(crate::review::StoredFinding {
            key: "person/1".into(),
            check: Some("pairwise".into()),
            text: text.into(),
            ..Default::default()
        });
        let report = verdict_on(&[finding], 2);
        let parts: Vec<&str> = report.split("```").collect();
        let yaml = yaml::read_map(parts[1].strip_prefix("yaml").unwrap(), 1).unwrap();
        let own = &yaml.get("findings").items()[0];
        assert_eq!((parts.len(), yaml.get("status").text()), (3, Some("issues_found")));
        assert_eq!(own.get("category").text(), Some("contradictory-requirements"));
        assert_eq!(own.get("message").text(), Some(&*text.replace('\n', " ")));
        assert!(report.contains("escalates"));
    }
}
