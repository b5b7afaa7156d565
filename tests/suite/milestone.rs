//! Milestone plans through the real binary.

use crate::common::Project;
use serde_yaml::Value;

const FIRST: &str = ".nubos-pilot/milestones/M001/slices/S001/S001-PLAN.md";
const SECOND: &str = ".nubos-pilot/milestones/M001/slices/S002/S002-PLAN.md";
const PASSED: &str = "```yaml\nstatus: passed\nfindings: []\n```\n";

fn native(project: &Project, more: &[&str]) -> String {
    project.run(&[&["check", "M001", "--format", "native"], more].concat()).out
}

fn without_comments(verdict: &str) -> String {
    verdict.split_inclusive('\n').filter(|line| !line.starts_with('#')).collect()
}

/// Each finding of a verdict that is one fenced block, as `category severity target`.
fn findings(report: &str) -> Vec<String> {
    let yaml = report.strip_prefix("```yaml\n").and_then(|rest| rest.strip_suffix("```\n")).expect("one fenced block");
    let verdict: Value = serde_yaml::from_str(yaml).expect("YAML");
    let describe = |finding: &Value| {
        assert_eq!(finding.as_mapping().map(|fields| fields.len()), Some(4), "no field but the four, so no fix");
        ["category", "severity", "target"].map(|key| finding[key].as_str().expect("text")).join(" ")
    };
    verdict["findings"].as_sequence().expect("a list").iter().map(describe).collect()
}

#[test]
fn a_clean_milestone_passes_from_any_of_its_paths() {
    let project = Project::fixture("milestone");
    for target in ["M001", ".nubos-pilot/milestones/M001", SECOND] {
        assert_eq!(without_comments(&project.run(&["check", target, "--format", "native"]).exits(0).out), PASSED);
    }
}

#[test]
fn files_saved_on_windows_read_the_same() {
    let project = Project::fixture("milestone");
    for path in [FIRST, SECOND, ".nubos-pilot/roadmap.yaml"] {
        project.write(path, format!("\u{feff}{}", project.read(path).replace('\n', "\r\n")));
    }
    assert_eq!(without_comments(&native(&project, &[])), PASSED);
}

#[test]
fn the_verdict_has_each_fault_under_its_category_gravest_first() {
    let project = Project::fixture("milestone");
    project.edit(SECOND, "wave=\"2\"", "wave=\"5\"");
    project.edit(SECOND, "with JSON", "with JSON as needed");
    project.edit(SECOND, "pytest tests", "pytset tests");
    let report = native(&project, &[]);
    assert!(report.contains("status: issues_found"));
    let expected = [
        format!("verify-command-unknown critical {SECOND}:24"),
        format!("fake-promotion-trigger major {SECOND}:19"),
        format!("unbounded-scope minor {SECOND}:22"),
    ];
    assert_eq!(findings(&report), expected);
    project.run(&["verdict", "accepted", "F-001,F-002,F-003", "M001"]).exits(0);
    assert_eq!(without_comments(&native(&project, &[])), PASSED);
}

#[test]
fn a_second_failed_round_escalates_and_the_same_text_is_no_round() {
    let project = Project::fixture("milestone");
    project.edit(SECOND, "pytest tests", "pytset tests");
    for _ in 0..2 {
        assert!(!native(&project, &["--write"]).contains("escalates"));
    }
    project.edit(SECOND, "pytset tests", "pyest tests");
    assert_eq!(findings(&native(&project, &["--write"])).len(), 1);
    assert!(project.run(&["check", "M001"]).exits(1).out.contains("escalates to the user"));
}

#[test]
fn signing_opens_the_gate_and_writes_to_no_document() {
    let project = Project::fixture("milestone");
    let before = project.read(FIRST);
    project.run(&["gate", "M001"]).exits(1);
    project.run(&["sign", "M001"]).exits(0);
    project.run(&["gate", "M001"]).exits(0);
    assert_eq!(project.read(FIRST), before);
    assert!(project.root.join(".specwalk/milestone/M001.yaml").exists());
    project.edit(SECOND, "with JSON", "with XML");
    project.run(&["gate", "M001"]).exits(1);
}

#[test]
fn trace_gives_the_ids_that_the_plan_uses() {
    let trace = Project::fixture("milestone").run(&["trace", "M001", "--format", "json"]).exits(0).json();
    assert_eq!(trace["tasks"][1]["id"], "M001-S002-T0001");
    assert_eq!(trace["tasks"][1]["depends_on"][0], "M001-S001-T0001");
    assert_eq!(trace["requirements"][0]["links"][0]["task"], "M001-S001-T0001");
}

#[test]
fn the_demo_has_its_planted_faults_and_no_others() {
    let found = findings(&native(&Project::demo(), &[]));
    let categories: Vec<&str> = found.iter().filter_map(|finding| finding.split(' ').next()).collect();
    assert_eq!(categories, ["missing-success-criterion", "verify-command-unknown", "unverified-assumption"]);
}

#[test]
fn the_verdict_says_what_was_not_run_and_what_nobody_answered() {
    let project = Project::fixture("milestone");
    project.write(".specwalk.toml", "[rules]\nmilestone-cycle = 'off'\n");
    let verdict = native(&project, &[]);
    assert!(verdict.contains("# Not run: milestone-cycle (turned off"), "{verdict}");
    assert!(verdict.contains("# No reviewer has answered the questions on: success-criteria, uat,"), "{verdict}");
    project.write(".specwalk.toml", "");
    project.run(&["sign", "M001"]).exits(0);
    assert_eq!(native(&project, &["--force"]), PASSED);
}
