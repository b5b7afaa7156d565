//! The Plan Check Report, as Markdown or as JSON.

use serde_json::{Value, json};

use super::{
    checklist::Section,
    rules::{coverage, load},
};
use crate::{
    engine::{NativeInput, NativeStyle, views},
    review::{Finding, Severity},
    text::{Language, Message, markdown, safe},
};

const ROUNDS: u32 = 3;

/// With its heading and its key in JSON.
const SECTIONS: [(Section, &str, &str); 8] = [
    (Section::Coverage, "Coverage Analysis", "coverage"),
    (Section::Feasibility, "Feasibility Issues", "feasibility"),
    (Section::Dependencies, "Dependency Issues", "dependencies"),
    (Section::Convergence, "Convergence Quality", "convergence"),
    (Section::Files, "Files Array Consistency", "files_consistency"),
    (Section::ReadFirst, "Read First Completeness", "read_first"),
    (Section::Action, "Action Concreteness", "action_concreteness"),
    (Section::Templates, "Architecture Templates", "architecture_templates"),
];

#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
enum Status {
    Approved,
    NeedsRevision,
    Escalated,
}

impl Status {
    fn of(round: u32, findings: &[Finding]) -> Self {
        match issues(findings).count() {
            0 => Self::Approved,
            _ if round >= ROUNDS || fatal(findings).is_some() => Self::Escalated,
            _ => Self::NeedsRevision,
        }
    }

    fn name(self) -> &'static str {
        ["APPROVED", "NEEDS_REVISION", "ESCALATED"][self as usize]
    }
}

/// A hint is listed, but sends no plan back.
fn issues(findings: &[Finding]) -> impl Iterator<Item = &Finding> {
    findings.iter().filter(|finding| finding.is_open() && finding.severity != Severity::Info)
}

/// What no revision of the tasks can mend.
fn fatal(findings: &[Finding]) -> Option<&Finding> {
    issues(findings).find(|finding| [Some(load::PLAN.id), Some(load::NO_TASKS.id)].contains(&finding.rule()))
}

pub fn escalation(round: u32, findings: &[Finding]) -> Option<Message> {
    let count = issues(findings).count();
    (round >= ROUNDS && count > 0).then(|| message!("taskplan.escalated", rounds = ROUNDS, count = count))
}

struct Requirement {
    id: String,
    tasks: Vec<String>,
    /// For one that no task covers.
    suggestion: Option<String>,
}

struct Report<'a> {
    status: Status,
    round: u32,
    requirements: Vec<Requirement>,
    findings: Vec<&'a Finding>,
    summary: String,
}

pub fn report(input: &NativeInput) -> String {
    // An uncovered requirement has its own line.
    let is_listed = |finding: &&Finding| finding.is_open() && finding.rule() != Some(coverage::UNCOVERED.id);
    let report = Report {
        status: Status::of(input.round, input.findings),
        round: input.round.clamp(1, ROUNDS),
        requirements: requirements(input),
        findings: input.findings.iter().filter(is_listed).collect(),
        summary: summary(input),
    };
    match input.style {
        NativeStyle::Usual => report.markdown(),
        NativeStyle::Json => safe::json(&report.json()),
    }
}

fn requirements(input: &NativeInput) -> Vec<Requirement> {
    let coverage = input.context.coverage(views::requirements_by_tasks(&input.context.model()));
    let requirement = |(row, links): (&crate::model::Item, &Vec<crate::model::Link>)| {
        let covering = links.iter().filter(|link| link.kind.covers());
        let tasks: Vec<String> = covering.map(|link| coverage.matrix.columns[link.column].label.clone()).collect();
        let suggestion = tasks.is_empty().then(|| coverage::uncovered_message(row).fix(Language::En)).flatten();
        Requirement { id: row.label.clone(), tasks, suggestion }
    };
    coverage.matrix.rows.iter().zip(&coverage.links).map(requirement).collect()
}

fn summary(input: &NativeInput) -> String {
    let count = |severity| input.findings.iter().filter(|it| it.is_open() && it.severity == severity).count();
    let message = match (fatal(input.findings), escalation(input.round, input.findings)) {
        (Some(finding), _) => return finding.text.clone(),
        (None, Some(escalation)) => escalation,
        (None, None) if issues(input.findings).next().is_none() => Message::new("taskplan.summary.approved"),
        (None, None) => Message::new("taskplan.summary.revise"),
    };
    let counts = message!(
        "taskplan.summary.counts",
        tasks = input.context.model().tasks.len(),
        critical = count(Severity::Critical),
        warnings = count(Severity::Warning),
        hints = count(Severity::Info)
    );
    format!("{}. {}.", message.say(Language::En), counts.say(Language::En))
}

/// A reviewer's finding may come without one.
fn suggestion(finding: &Finding) -> String {
    let given = finding.fix.clone().or_else(|| finding.note.clone());
    given.unwrap_or_else(|| Message::new("taskplan.no-suggestion").say(Language::En))
}

impl Report<'_> {
    fn findings_in(&self, section: Section) -> impl Iterator<Item = &Finding> {
        self.findings.iter().copied().filter(move |finding| Section::of(finding) == section)
    }

    fn markdown(&self) -> String {
        let mut text =
            format!("# Plan Check Report\n\n## Status: {}\n\n## Round: {}/{ROUNDS}\n", self.status.name(), self.round);
        for (section, heading, _) in SECTIONS {
            let requirements = self.requirements.iter().filter(|_| section == Section::Coverage);
            let mut lines: Vec<String> = requirements.map(requirement_line).collect();
            lines.extend(self.findings_in(section).map(finding_line));
            // The report's template has no place for templates, so they show only when something is wrong.
            match lines.is_empty() {
                true if section == Section::Templates => {}
                true => text += &format!("\n## {heading}\nNone.\n"),
                false => text += &format!("\n## {heading}\n{}\n", lines.join("\n")),
            }
        }
        text + &format!("\n## Summary\n{}\n", markdown::inline(&self.summary))
    }

    fn json(&self) -> Value {
        let requirement = |it: &Requirement| json!({"requirement": it.id, "covered": !it.tasks.is_empty(), "tasks": it.tasks, "suggestion": it.suggestion});
        let issue = |it: &Finding| {
            let (path, line) = it.place.as_ref().map(|place| (&place.path, place.line())).unzip();
            json!({"severity": it.severity, "issue": it.text, "suggestion": suggestion(it), "path": path, "line": line})
        };
        let mut report = json!({"status": self.status, "round": self.round});
        for (section, _, key) in SECTIONS {
            let requirements = self.requirements.iter().filter(|_| section == Section::Coverage).map(requirement);
            report[key] = requirements.chain(self.findings_in(section).map(issue)).collect();
        }
        report["summary"] = json!(self.summary);
        report
    }
}

fn requirement_line(requirement: &Requirement) -> String {
    let id = markdown::inline(&requirement.id);
    match &requirement.suggestion {
        Some(suggestion) => format!("- [ ] {id}: NOT COVERED -- {}", markdown::inline(suggestion)),
        None => format!("- [x] {id}: Covered by {}", markdown::inline(&requirement.tasks.join(", "))),
    }
}

fn finding_line(finding: &Finding) -> String {
    let place =
        finding.place.as_ref().map(|place| format!(", {}:{}", place.path.name(), place.line())).unwrap_or_default();
    let line = format!("{} -- suggest: {} ({}{place})", finding.text, suggestion(finding), finding.severity.name());
    format!("- {}", markdown::inline(&line))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{formats::testing::native_with_own_finding, review::Verdict};

    #[test]
    fn the_status_follows_the_open_findings_and_the_round() {
        let finding = |key: &str, severity, verdict| {
            [Finding::from(crate::review::StoredFinding { key: key.into(), severity, verdict, ..Default::default() })]
        };
        let open = finding("person/1", Severity::Warning, Verdict::Open);
        assert_eq!(
            [1, 2, 3].map(|round| Status::of(round, &open).name()),
            ["NEEDS_REVISION", "NEEDS_REVISION", "ESCALATED"]
        );
        assert_eq!(Status::of(3, &finding("person/1", Severity::Critical, Verdict::Wontfix)), Status::Approved);
        assert_eq!(Status::of(3, &finding("person/1", Severity::Info, Verdict::Open)), Status::Approved);
        assert_eq!(
            Status::of(1, &finding("taskplan-no-tasks/1", Severity::Critical, Verdict::Open)),
            Status::Escalated
        );
    }

    #[test]
    fn a_persons_finding_has_its_section_and_a_suggestion() {
        let report = |style| native_with_own_finding(&super::super::testing::clean().context(), "read-first", style);
        assert!(report(NativeStyle::Usual).contains("## Read First Completeness\n- Holds never expire -- suggest: "));
        let json: Value = serde_json::from_str(&report(NativeStyle::Json)).unwrap();
        assert_eq!(
            (&json["status"], &json["read_first"][0]["issue"]),
            (&json!("NEEDS_REVISION"), &json!("Holds never expire"))
        );
        assert!(json["read_first"][0]["suggestion"].is_string());
    }
}
