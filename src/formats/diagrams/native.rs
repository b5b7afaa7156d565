//! The Spec Diagram Review: open findings by severity, five summary lines and a verdict.

use super::{ACYCLIC, CHECKS, checklist::PHASES, discover};
use crate::{
    engine::{Check, NativeInput, Outcome, check_of},
    review::{Finding, Severity},
    text::{Document, Language, markdown},
};

/// What is left of 150 lines beside the headings, the summary and the notes.
const MOST_FINDINGS: usize = 115;
const SUMMARY_NAMES: [&str; 5] = [
    "Container ↔ Component",
    "Components ↔ Dependency graph",
    "Dependency graph acyclic",
    "Class ↔ Migration DDL",
    "ACs ↔ Sequences",
];

pub fn report(input: &NativeInput) -> String {
    let document = input.context.main();
    let open: Vec<&Finding> = input.findings.iter().filter(|finding| finding.is_open()).collect();
    let mut lines = vec![format!("# Spec Diagram Review — {}", markdown::inline(discover::slug(&document.path)))];
    let mut room = MOST_FINDINGS;
    for (severity, title) in Severity::ALL.into_iter().zip(["Critical", "Major", "Minor"]) {
        let own: Vec<_> = open.iter().filter(|finding| finding.severity == severity).collect();
        let shown = own.len().min(room);
        room -= shown;
        lines.push(format!("\n## {title}"));
        lines.extend(own[..shown].iter().map(|finding| bullet(document, finding)));
        if own.is_empty() {
            lines.push("None.".to_owned());
        } else if shown < own.len() {
            lines.push(format!("- … and {} more; `specwalk check` lists them all", own.len() - shown));
        }
    }
    lines.push("\n## Summary".to_owned());
    let mut notes = Vec::new();
    for (check, name) in CHECKS.iter().zip(SUMMARY_NAMES) {
        let count = open.iter().filter(|finding| check_of(PHASES, finding) == Some(check.id)).count();
        let (ran, reasons) = runs(input, check);
        let status = match count {
            0 if !ran => format!("NOT RUN ({reasons})"),
            0 => "PASS".to_owned(),
            _ if check.id == ACYCLIC.id => "FAIL".to_owned(),
            _ => format!("FAIL ({count})"),
        };
        lines.push(format!("- {name}: {status}"));
        if !reasons.is_empty() && (ran || count > 0) {
            notes.push(format!("\nPart of {name} was not run: {reasons}."));
        }
    }
    lines.extend(notes);
    let is_blocked = open.iter().any(|finding| finding.blocks());
    lines.push(format!("\nVerdict: {}\n", if is_blocked { "REVISIONS REQUIRED" } else { "READY FOR APPROVAL" }));
    lines.join("\n")
}

fn bullet(document: &Document, finding: &Finding) -> String {
    let line = finding.place.as_ref().map_or_else(|| document.start().line(), |place| place.line());
    let heading = document.section_at(line).map(|heading| &*heading.title);
    let section = heading.filter(|_| finding.place.is_some()).or(finding.section.as_deref()).unwrap_or("top");
    format!("- {}", markdown::inline(&format!("§{section} line {line}: {}", finding.text)))
}

/// Whether any of the check's rules ran, and why others did not.
fn runs(input: &NativeInput, check: &Check) -> (bool, String) {
    let outcomes = input.outcomes.iter().filter(|(rule, _)| check.rules.iter().any(|own| own.id == rule.id));
    let (mut ran, mut reasons) = (false, Vec::new());
    for (_, outcome) in outcomes {
        ran |= matches!(outcome, Outcome::Ran(_));
        reasons.extend(outcome.why_not_run().map(|reason| reason.say(Language::En)));
    }
    reasons.sort();
    reasons.dedup();
    if !ran && reasons.is_empty() {
        reasons.push("its rules are turned off".to_owned());
    }
    (ran, reasons.join("; "))
}

#[cfg(test)]
mod tests {
    use crate::{
        engine::NativeStyle,
        formats::{diagrams::rules::testing::edited, testing::native_with_own_finding},
    };

    #[test]
    fn a_persons_finding_fails_its_check_and_the_verdict() {
        let report = native_with_own_finding(&edited(&[]), "classes-ddl", NativeStyle::Usual);
        for words in ["## Critical\n- §", "line 1: Holds never expire", "Migration DDL: FAIL (1)", "REVISIONS REQUIRED"]
        {
            assert!(report.contains(words), "{report}");
        }
    }
}
