//! Diagram specs through the real binary.

use crate::common::Project;

const SPEC: &str = "docs/specs/renewals.md";
const LAST_ARROW: &str = "[renewals] --> [smtplib]";

fn native(project: &Project, code: i32) -> String {
    project.run(&["check", SPEC, "--format", "native"]).exits(code).out
}

fn add_arrows(project: &Project, arrows: &str) {
    project.edit(SPEC, LAST_ARROW, &format!("{LAST_ARROW}\n{arrows}"));
}

#[test]
fn a_clean_spec_is_ready_for_approval() {
    let expected = "# Spec Diagram Review — renewals\n\n\
        ## Critical\nNone.\n\n## Major\nNone.\n\n## Minor\nNone.\n\n\
        ## Summary\n\
        - Container ↔ Component: PASS\n\
        - Components ↔ Dependency graph: PASS\n\
        - Dependency graph acyclic: PASS\n\
        - Class ↔ Migration DDL: PASS\n\
        - ACs ↔ Sequences: PASS\n\n\
        Verdict: READY FOR APPROVAL\n";
    assert_eq!(native(&Project::fixture("diagrams"), 0), expected);
}

#[test]
fn a_cycle_needs_revisions_until_it_is_accepted() {
    let project = Project::fixture("diagrams");
    add_arrows(&project, "[store] ..> [renewals]");
    let (text, report) = (project.read(SPEC), native(&project, 1));
    let finding = "## Critical\n- §Dependencies — graph line 100: dependency cycle: renewals → store → renewals";
    assert!(report.contains(finding) && report.contains("acyclic: FAIL\n"), "{report}");
    assert!(report.ends_with("Verdict: REVISIONS REQUIRED\n"));

    project.run(&["check", SPEC, "--write"]).exits(1);
    project.run(&["verdict", "accepted", "F-001", SPEC]).exits(0);
    assert!(native(&project, 0).ends_with("Verdict: READY FOR APPROVAL\n"));
    project.run(&["sign", SPEC]).exits(0);
    project.run(&["gate", "renewals"]).exits(0);
    assert!(native(&project, 0).contains("acyclic: PASS\n"), "a signed review still says what ran");
    assert!(project.read(".specwalk/diagrams/renewals.yaml").contains("accepted"));
    assert_eq!(project.read(SPEC), text);
}

#[test]
fn a_check_that_cannot_run_says_so_and_lesser_findings_do_not_block() {
    let project = Project::fixture("diagrams");
    project.edit(SPEC, "```sql", "```text");
    project.edit(SPEC, "§Behavior #2", "§Behavior #9");
    let report = native(&project, 0);
    assert!(report.contains("- Class ↔ Migration DDL: NOT RUN (no DDL)\n- ACs ↔ Sequences: FAIL (2)\n"), "{report}");
    assert!(report.contains("## Major\n- §Acceptance criteria line 115: there is no Behavior #9"), "{report}");
    assert!(report.ends_with("READY FOR APPROVAL\n"));
}

#[test]
fn the_report_stays_short_and_its_quotes_stay_text() {
    let project = Project::fixture("diagrams");
    add_arrows(&project, &(0..300).map(|n| format!("[<b>{n}] --> [<b>{n}]\n")).collect::<String>());
    let report = native(&project, 1);
    assert!(report.lines().count() <= 150 && report.contains("- … and 185 more"), "{report}");
    assert!(report.contains(r"cycle: \<b\>0 → \<b\>0"), "{report}");
}

#[test]
fn a_file_saved_on_windows_gives_the_same_report() {
    let project = Project::fixture("diagrams");
    add_arrows(&project, "[routes] <-- [store]");
    let report = native(&project, 1);
    project.write(SPEC, format!("\u{feff}{}", project.read(SPEC).trim_end().replace('\n', "\r\n").replace("  ", "\t")));
    assert_eq!(native(&project, 1), report);
}

#[test]
fn the_demo_has_its_three_faults() {
    let document = Project::demo().checked(&["overdue-fines"]);
    let rules: Vec<_> = document["findings"].as_array().unwrap().iter().map(|it| it["rule"].clone()).collect();
    assert_eq!(rules, ["diagram-cycle", "diagram-field-no-ddl", "diagram-sequence-missing"]);
}
