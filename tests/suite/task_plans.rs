//! JSON task plans through the real binary.

use std::fs;

use crate::common::Project;
use serde_json::Value;

const FOLDER: &str = ".workflow/scratch/tags";
const PLAN: &str = ".workflow/scratch/tags/plan.json";
const FIRST: &str = ".workflow/scratch/tags/.task/TASK-001.json";
const SECOND: &str = ".workflow/scratch/tags/.task/TASK-002.json";

const APPROVED: &str = "\
# Plan Check Report

## Status: APPROVED

## Round: 1/3

## Coverage Analysis
- [x] REQ-001: Covered by TASK-001
- [x] REQ-002: Covered by TASK-002

## Feasibility Issues
None.

## Dependency Issues
None.

## Convergence Quality
None.

## Files Array Consistency
None.

## Read First Completeness
None.

## Action Concreteness
None.

## Summary
No open finding holds the plan back. Tasks: 2. Open findings: 0 CRITICAL, 0 WARNING, 0 INFO.
";

fn native(project: &Project, more: &[&str]) -> String {
    project.run(&[&["check", FOLDER, "--format", "native"], more].concat()).out
}

fn without(paths: &[&str]) -> Project {
    let project = Project::fixture("task-plans");
    paths.iter().for_each(|path| fs::remove_file(project.root.join(path)).expect("a file of the fixture"));
    project
}

#[track_caller]
fn says(report: &str, parts: &[&str]) {
    parts.iter().for_each(|part| assert!(report.contains(part), "no {part:?} in:\n{report}"));
}

#[test]
fn a_clean_plan_is_approved_from_any_of_its_paths() {
    let project = Project::fixture("task-plans");
    project.write(FIRST, format!("\u{feff}{}", project.read(FIRST).replace('\n', "\r\n")));
    for target in ["tags", FOLDER, PLAN, SECOND] {
        assert_eq!(project.run(&["check", target, "--format", "native"]).exits(0).out, APPROVED);
    }
}

#[test]
fn each_fault_stands_in_its_section_with_a_suggestion() {
    let project = Project::fixture("task-plans");
    project.edit(SECOND, "GET /tags/unused returns 200 and []", "It works correctly");
    project.edit(SECOND, "REQ-002", "REQ-001");
    project.edit(FIRST, "\"depends_on\": []", "\"depends_on\": [\"<b>\"]");
    says(
        &native(&project, &[]),
        &[
            "## Status: NEEDS_REVISION",
            "- [ ] REQ-002: NOT COVERED -- add a task",
            "## Dependency Issues\n- TASK-001 depends on \\<b\\>, which does not exist -- suggest: ",
            "## Convergence Quality\n- TASK-002 convergence.criteria[1]: Too vague (\"works correctly\") -- suggest: ",
        ],
    );
}

#[test]
fn the_outputs_ending_chooses_json() {
    let project = Project::fixture("task-plans");
    project.edit(SECOND, "\"read_first\"", "\"other\"");
    native(&project, &["--output", "outputs/plan-check.json"]);
    let report: Value = serde_json::from_str(&project.read("outputs/plan-check.json")).unwrap();
    let keys: Vec<&str> = report.as_object().unwrap().keys().map(String::as_str).collect();
    let expected = "status round coverage feasibility dependencies convergence files_consistency read_first \
                    action_concreteness architecture_templates summary";
    assert_eq!(keys.join(" "), expected);
    assert_eq!((&report["status"], &report["round"]), (&"NEEDS_REVISION".into(), &1.into()));
    assert_eq!((&report["read_first"][0]["path"], &report["read_first"][0]["line"]), (&SECOND.into(), &2.into()));
}

#[test]
fn a_plan_that_cannot_be_loaded_is_escalated() {
    says(&native(&without(&[PLAN]), &[]), &["## Status: ESCALATED", "plan.json not found or invalid JSON"]);
    says(&native(&without(&[FIRST, SECOND]), &[]), &["## Status: ESCALATED", "no task files found"]);
    let broken = without(&[]);
    broken.write(PLAN, "{");
    says(&native(&broken, &["--write"]), &["## Status: ESCALATED", "plan.json not found or invalid JSON"]);
}

#[test]
fn a_named_file_is_the_baseline_that_was_missing() {
    let project = without(&[".workflow/roadmap.md"]);
    says(&native(&project, &[]), &["NEEDS_REVISION", "cannot verify coverage without requirements baseline"]);
    project.write("wanted.md", "- REQ-001: Tags\n- REQ-002: Lists\n");
    assert_eq!(native(&project, &["--requirements", "wanted.md"]), APPROVED);
}

#[test]
fn a_malformed_task_does_not_stop_the_rest() {
    let project = Project::fixture("task-plans");
    project.edit(FIRST, "\"wave\": 1,", "\"wave\": 1");
    project.edit(SECOND, "\"read_first\"", "\"other\"");
    says(&native(&project, &[]), &["NEEDS_REVISION", "TASK-001: Malformed", "TASK-001.json:8", "TASK-002 read_first"]);
}

#[test]
fn the_third_failed_round_is_escalated() {
    let project = Project::fixture("task-plans");
    project.edit(SECOND, "\"read_first\"", "\"other\"");
    for (round, status) in [(1, "NEEDS_REVISION"), (2, "NEEDS_REVISION"), (3, "ESCALATED")] {
        project.edit(SECOND, "by tag", "by tag, again");
        for _ in 0..2 {
            says(&native(&project, &["--write"]), &[&format!("## Status: {status}\n\n## Round: {round}/3")]);
        }
    }
    project.edit(SECOND, "\"other\"", "\"read_first\"");
    says(&native(&project, &["--write"]), &["## Status: APPROVED"]);
}

#[test]
fn a_run_is_checked_in_its_own_layout() {
    let task = r#"{"_meta": {"kind": "plan-task"}, "id": "TASK-001", "description": "Add add_tag() to tags.py",
        "requirement_refs": ["FR-1"], "deps": [], "files": ["tags.py"], "read_first": ["notes.py"],
        "convergence_criteria": ["tags.py has add_tag", "pytest exits 0"]}"#;
    let plan = r#"{"requirement_refs": ["FR-1"], "task_ids": ["TASK-001"]}"#;
    let project = Project::new(&[("run/outputs/plan.json", plan), ("run/outputs/tasks/TASK-001.json", task)]);
    let report = project.run(&["check", "run", "--format", "native"]).exits(0).out;
    says(&report, &["## Status: APPROVED", "- [x] FR-1: Covered by TASK-001", "0 INFO"]);
}

#[test]
fn signing_opens_the_gate_and_writes_to_no_document() {
    let project = Project::fixture("task-plans");
    let before = project.read(PLAN);
    project.run(&["sign", "tags"]).exits(0);
    project.run(&["gate", "tags"]).exits(0);
    assert_eq!(project.read(PLAN), before);
    project.edit(SECOND, "by tag", "by label");
    project.run(&["gate", "tags"]).exits(1);
}

#[test]
fn the_demo_has_its_planted_faults_and_no_others() {
    let document = Project::demo().checked(&["stocktake"]);
    let rules: Vec<&str> =
        document["findings"].as_array().unwrap().iter().filter_map(|it| it["rule"].as_str()).collect();
    let expected =
        ["taskplan-uncovered", "taskplan-wave-order", "taskplan-subjective-criterion", "taskplan-unread-target"];
    assert_eq!(rules, expected);
}

#[test]
fn a_subprojects_plan_has_one_review_however_it_is_named() {
    let project = Project::fixture("task-plans");
    fs::create_dir(project.root.join("web")).unwrap();
    fs::rename(project.root.join(".workflow"), project.root.join("web/.workflow")).unwrap();
    project.commit("Plan tags");
    project.run(&["sign", "tags"]).exits(0);
    project.run(&["gate", &format!("web/{PLAN}")]).exits(0);
}

#[test]
fn a_missing_plan_can_be_named_but_a_missing_task_cannot() {
    let project = without(&[PLAN, SECOND]);
    says(&project.run(&["check", PLAN, "--format", "native"]).exits(1).out, &["## Status: ESCALATED"]);
    project.run(&["check", SECOND]).exits(2);
}

#[test]
fn a_named_baseline_is_checked_even_after_signing() {
    let project = Project::fixture("task-plans");
    project.run(&["sign", "tags"]).exits(0);
    project.write("wanted.md", "- REQ-009: Sharing\n");
    says(&project.run(&["check", "tags", "--requirements", "wanted.md"]).exits(1).out, &["REQ-009"]);
}
