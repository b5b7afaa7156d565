//! A review's life, through the commands.

use std::{fs::File, time::SystemTime};

use std::collections::BTreeSet;

use crate::common::{Project, chain::*};
use serde_json::{Value, json};

const PASSED: &str = "  phases:\n    structure: { status: passed }\n    coverage: { status: passed }\n    dependencies: { status: passed }\n    verifiability: { status: passed }\n    consistency: { status: passed }\n";

fn documents(project: &Project, arguments: &[&str]) -> Value {
    project.run(&[&["check", "--format", "json"], arguments].concat()).json()["documents"].take()
}

fn verdicts(project: &Project) -> Vec<String> {
    each(&project.checked(&[PLAN])["findings"], "verdict")
}

fn row(project: &Project) -> Vec<String> {
    let log = project.read(LOG);
    let rows: Vec<&str> = log.lines().filter(|line| line.starts_with("| labels |")).collect();
    assert_eq!(rows.len(), 1, "{log}");
    rows[0].split('|').skip(2).take(7).map(|cell| cell.trim().to_owned()).collect()
}

/// A WARNING of the phase `verifiability`, in Task 2.
fn unverify(project: &Project) {
    project.edit(PLAN, "Run: `pytest tests/test_printer.py`\nExpected: 2 tests pass\n", "Send it.\n");
}

#[test]
fn a_call_names_a_stage_a_target_both_or_neither() {
    let project = labels();
    let older = "docs/superpowers/specs/2026-05-01-stamps-design.md";
    project.write(older, project.read(SPEC));
    File::options().write(true).open(project.root.join(older)).unwrap().set_modified(SystemTime::UNIX_EPOCH).unwrap();
    for (call, paths) in [
        (&[][..], &[INTENT, SPEC, PLAN, PLAN][..]),
        (&["labels"], &[INTENT, SPEC, PLAN, PLAN]),
        (&["spec"], &[SPEC]),
        (&[PLAN], &[PLAN]),
        (&["spec", "stamps"], &[older]),
        (&["intent", INTENT], &[INTENT]),
    ] {
        assert_eq!(each(&documents(&project, call), "path"), paths, "{call:?}");
    }
}

#[test]
fn the_project_is_found_from_the_target_or_from_a_folder_below_its_root() {
    let project = labels();
    let from_outside = format!("project/{PLAN}");
    for (folder, target) in [("..", &*from_outside), ("docs/superpowers/plans", "2026-04-03-labels.md"), ("docs", PLAN)]
    {
        let mut command = project.command(crate::common::BINARY, &["check", target]);
        command.current_dir(project.root.join(folder));
        crate::common::finish(command, "").exits(0).says(&format!("plan   {PLAN}:"));
    }
}

#[test]
fn any_markdown_file_is_reviewed_by_naming_its_stage() {
    let project = labels();
    project.write("notes/idea.md", project.read(PLAN));
    is_refused(&project, &["check", "notes/idea.md"], &["notes/idea.md", "put intent, spec or plan"]);
    project.run(&["sign", "plan", "notes/idea.md"]).exits(0);
    project.run(&["gate", "plan", "notes/idea.md"]).exits(0);
}

#[test]
fn looking_writes_nothing_and_only_a_signature_opens_the_gate() {
    let project = labels();
    let before = files(&project);
    for (command, code) in [("check", 0), ("status", 0), ("trace", 0), ("gate", 1)] {
        project.run(&[command]).exits(code);
    }
    assert!(files(&project) == before);
    project.run(&["check", "--write", PLAN]).exits(0).says(&format!("Wrote {PLAN}"));
    project.run(&["gate", PLAN]).exits(1).says("phase coverage has not passed");
    project.run(&["sign", PLAN, "--as", "first"]).exits(0);
    project.run(&["gate", PLAN]).exits(0);
    let phases = &stored(&project, PLAN)["review"]["phases"];
    assert_eq!(phases["structure"], json!({ "status": "passed" }));
    assert_eq!(phases["coverage"], json!({ "status": "passed", "signed_by": "first" }));
}

#[test]
fn a_current_review_is_cached_until_more_is_asked() {
    let project = labels();
    project.write("request.md", "- Print labels.\n");
    project.run(&["sign", SPEC]).exits(0);
    project.run(&["check", SPEC]).exits(0).says("OK: signed, and unchanged since");
    for more in [&["--force"][..], &["--request", "request.md"]] {
        assert_eq!(documents(&project, &[&[SPEC], more].concat())[0]["cached"], false);
    }
}

#[test]
fn a_save_that_changes_nothing_moves_no_date() {
    let project = labels();
    project.run(&["sign", PLAN]).exits(0);
    let today = stored(&project, PLAN)["review"]["last_run"].take();
    project.edit(PLAN, today.as_str().unwrap(), "2020-01-01");
    let before = project.read(PLAN);
    project.run(&["sign", PLAN, "--as", "second"]).exits(0);
    project.run(&["check", "--write", "--force", PLAN]).exits(0);
    assert_eq!(project.read(PLAN), before);
}

#[test]
fn phases_pass_in_order_and_a_critical_stops_those_after_it() {
    let project = blocked();
    unverify(&project);
    assert_eq!(each(&documents(&project, &[PLAN])[0]["findings"], "id"), ["F-001"]);
    project.run(&["check", PLAN]).exits(1).says("1 more in later phases");
    assert_eq!(each(&documents(&project, &[PLAN, "--keep-going"])[0]["findings"], "id"), ["F-001", "F-002"]);
    project.run(&["sign", PLAN]).exits(1);
    project.run(&["gate", PLAN]).exits(1).says("F-001");
    project.run(&["verdict", "wontfix", "f-001", PLAN]).exits(0);
    is_refused(&project, &["sign", PLAN, "--phase", "consistency"], &["sign coverage"]);
    is_refused(&project, &["sign", PLAN, "--phase", "style"], &["`style`", "structure, coverage"]);
    project.run(&["sign", PLAN, "--phase", "coverage"]).exits(0);
    project.run(&["gate", PLAN]).exits(1).says("phase dependencies");
    project.run(&["sign", PLAN]).exits(0);
    project.run(&["gate", PLAN]).exits(0);
    project.run(&["verdict", "open", "F-001", PLAN]).exits(0);
    project.run(&["gate", PLAN]).exits(1);
}

#[test]
fn a_stage_that_needs_work_stops_the_chain_but_not_a_stage_that_is_named() {
    let project = labels();
    project.edit(SPEC, "print job.\n", &format!("print job.\n\n{PLACEHOLDER}\n"));
    project.run(&["check", "labels"]).exits(1).says("stopped at spec");
    assert_eq!(each(&documents(&project, &["labels"]), "stage"), ["intent", "spec"]);
    for call in [&["labels", "--keep-going"][..], &["--all"]] {
        assert_eq!(each(&documents(&project, call), "stage"), ["intent", "spec", "plan", "result"]);
    }
    project.run(&["sign", "labels"]).exits(1);
    assert_eq!(row(&project)[..5], ["in-progress", "✓", "–", "–", "–"]);
    project.run(&["sign", "plan", "labels"]).exits(0);
    project.run(&["gate", "plan", "labels"]).exits(0);
    project.run(&["gate", "labels"]).exits(1);
}

#[test]
fn a_finding_keeps_its_id_and_no_id_is_used_twice() {
    let project = labels();
    unverify(&project);
    project.run(&["check", "--write", PLAN]).exits(0);
    project.edit(PLAN, "1 test passes\n", &format!("1 test passes\n\n{PLACEHOLDER}\n"));
    for _ in 0..2 {
        project.run(&["check", "--write", "--keep-going", PLAN]).exits(1);
    }
    let findings = &stored(&project, PLAN)["review"]["findings"];
    assert_eq!(each(findings, "id"), ["F-001", "F-002"]);
    assert_eq!(each(findings, "phase"), ["verifiability", "structure"]);
    is_refused(&project, &["verdict", "accepted", "F-001,F-009", PLAN], &[PLAN, "no finding F-009"]);
    is_refused(&project, &["verdict", "accepted", ",", PLAN], &["F-001"]);
    is_refused(&project, &["verdict", "accepted", "F-001", "plan"], &["name the document"]);
}

#[test]
fn a_rules_finding_closes_by_itself_and_comes_back_under_its_id() {
    let project = blocked();
    project.run(&["check", "--write", PLAN]).exits(1);
    is_refused(&project, &["verdict", "fixed", "F-001", PLAN], &["while its rule fires"]);
    project.edit(PLAN, PLACEHOLDER, "Use the desk font.");
    project.run(&["check", "--write", PLAN]).exits(0);
    assert_eq!(stored_verdicts(&project, PLAN), ["fixed"]);
    project.edit(PLAN, "Use the desk font.", PLACEHOLDER);
    project.run(&["check", "--write", PLAN]).exits(1);
    assert_eq!(stored_verdicts(&project, PLAN), ["open"]);
}

#[test]
fn a_change_lapses_signatures_and_reopens_only_its_own_section() {
    let project = blocked();
    project.run(&["verdict", "accepted", "F-001", PLAN, "--note", "later", "--as", "first"]).exits(0);
    project.run(&["sign", PLAN]).exits(0);
    project.edit(PLAN, "2 tests pass", "3 tests pass");
    project.run(&["gate", PLAN]).exits(1).says("the text has changed");
    project.run(&["check", "--write", PLAN]).exits(0).says("stale").says("changed: Task 2: Print the label\n");
    assert_eq!(stored_verdicts(&project, PLAN), ["accepted"]);
    project.run(&["gate", PLAN]).exits(1);
    project.edit(PLAN, "1 test passes", "4 tests pass");
    project.run(&["check", "--write", PLAN]).exits(1);
    let finding = &stored(&project, PLAN)["review"]["findings"][0];
    assert_eq!(["verdict", "earlier_verdict", "note"].map(|key| &finding[key]), ["open", "accepted", "later"]);
}

#[test]
fn another_tools_section_hash_is_held_against_git_where_it_never_matched() {
    let finding = |id, section, hash: &str| {
        format!(
            "    - {{id: {id}, severity: WARNING, section: {section}, section_hash: '{hash}', verdict: accepted}}\n"
        )
    };
    for (has_git, expected) in [(true, ["accepted", "accepted", "open"]), (false, ["accepted", "open", "open"])] {
        let project = labels();
        let text = project.read(PLAN);
        let exact =
            specwalk::for_tests::hash::of(&text[text.find("## Task 1").unwrap()..text.find("## Task 2").unwrap()]);
        let findings =
            [finding("F-1", "Task 1", &exact), finding("F-2", "Task 1", "0bad"), finding("F-3", "Task 2", "0bad")];
        reviewed_elsewhere(&project, &format!("{PASSED}  findings:\n{}", findings.concat()));
        assert_eq!(verdicts(&project), ["accepted"; 3], "nothing reopens while the text is the same");
        if has_git {
            project.commit("Review the plan");
        }
        project.edit(PLAN, "2 tests pass", "3 tests pass");
        assert_eq!(verdicts(&project), expected);
    }
}

#[test]
fn a_finding_marked_fixed_stays_so_when_its_quote_goes() {
    let project = labels();
    let finding =
        "{id: F-001, severity: CRITICAL, section: Task 2, fragment: Send the job, text: Which?, verdict: open}";
    reviewed_elsewhere(&project, &format!("  findings:\n    - {finding}\n"));
    project.run(&["check", "--write", PLAN]).exits(1);
    project.run(&["verdict", "fixed", "F-001", PLAN]).exits(0);
    project.edit(PLAN, "2 tests pass", "3 tests pass");
    assert_eq!(verdicts(&project), ["open"]);
    project.edit(PLAN, "Send the job", "Queue the label");
    assert_eq!(verdicts(&project), ["fixed"]);
}

#[test]
fn ticks_cost_no_verdict_and_no_signature_but_need_a_restamp() {
    let own = blocked();
    own.edit(PLAN, "## Task 2", "---\n\n## Task 2");
    own.run(&["verdict", "accepted", "F-001", PLAN]).exits(0);
    own.run(&["sign", PLAN]).exits(0);
    let foreign = labels();
    reviewed_elsewhere(&foreign, "  phases:\n    everything: { status: passed }\n");
    for project in [own, foreign] {
        let before = verdicts(&project);
        let text = body(&project, PLAN);
        project.edit(PLAN, &text, &text.replace("- [ ]", "- [x]").replace('\n', " \n"));
        project.run(&["gate", PLAN]).exits(1).says(&format!("`specwalk check --write plan {PLAN}`"));
        project.run(&["check", "--write", PLAN]).exits(0);
        project.run(&["gate", PLAN]).exits(0);
        assert_eq!(verdicts(&project), before);
    }
}

#[test]
fn a_changed_upstream_is_stale_and_closes_only_a_strict_gate() {
    let project = labels();
    project.edit(SPEC, "## Requirements", "---\n\n## Requirements");
    project.run(&["sign", PLAN]).exits(0);
    project.run(&["sign", SPEC]).exits(0);
    project.run(&["gate", "--strict", PLAN]).exits(0);
    project.edit(SPEC, "on 2 lines", "on 3 lines");
    project.run(&["gate", PLAN]).exits(0).says("its spec changed");
    project.run(&["gate", "--strict", PLAN]).exits(1);
    project.run(&["check", PLAN]).exits(0).says("changed: R1. A label shows the shelf mark\n");
    project.run(&["check", "--write", "--force", PLAN]).exits(0);
    project.run(&["gate", "--strict", PLAN]).exits(1);
    project.run(&["sign", PLAN]).exits(0);
    project.run(&["gate", "--strict", PLAN]).exits(0);
}

#[test]
fn the_status_guard_comes_and_goes_with_the_other_criticals() {
    let project = labels();
    project.edit(INTENT, "by hand.\n", &format!("by hand.\n\n{PLACEHOLDER}\n"));
    project.run(&["check", "--write", INTENT]).exits(1).says("F-002 CRITICAL The status says approved");
    project.run(&["verdict", "accepted", "F-001", INTENT]).exits(0);
    assert_eq!(stored_verdicts(&project, INTENT), ["accepted", "fixed"]);
    project.run(&["sign", INTENT]).exits(0);
    assert_eq!(stored(&project, INTENT)["review"]["phases"]["alignment"]["status"], "passed");
    project.run(&["verdict", "open", "F-001", INTENT]).exits(0);
    assert_eq!(stored_verdicts(&project, INTENT), ["open", "open"]);
}

#[test]
fn listed_phases_become_a_map_and_foreign_ones_pass_with_the_stage() {
    let project = labels();
    reviewed_elsewhere(
        &project,
        "  phases:\n    - {name: structure, status: passed}\n    - {name: tone, status: skipped}\n",
    );
    project.run(&["gate", PLAN]).exits(1);
    project.run(&["check", "--write", PLAN]).exits(0);
    assert_eq!(stored(&project, PLAN)["review"]["phases"]["tone"]["status"], "skipped");
    project.run(&["sign", PLAN]).exits(0);
    assert_eq!(stored(&project, PLAN)["review"]["phases"]["tone"]["status"], "passed");
    project.run(&["gate", PLAN]).exits(0);
}

#[test]
fn what_another_tool_stored_survives_a_verdict_line_for_line() {
    let project = labels();
    let findings = "  findings:\n  # theirs\n  - id: X1\n    severity: MAJOR\n    text: >\n      Too\n      long\n    resolution: 'kept'\n  - id: X1\n    severity: critical\n";
    reviewed_elsewhere(
        &project,
        &format!("  round: 2\n  file_hash: {{ a: b }}\n{PASSED}{findings}owner: [first]  # asks\n"),
    );
    project.run(&["gate", PLAN]).exits(1);
    is_refused(&project, &["verdict", "accepted", "X1", PLAN], &["X1 is ambiguous", "specwalk merge"]);
    project.edit(PLAN, "X1", "X2");
    let before = project.read(PLAN);
    project.run(&["verdict", "accepted", "X1,X2", PLAN]).exits(0);
    assert_eq!(stored_verdicts(&project, PLAN), ["accepted", "accepted"]);
    let after = project.read(PLAN);
    let mut kept = after.lines();
    assert!(before.lines().all(|line| kept.any(|own| own == line)), "{after}");
}

#[test]
fn a_save_fills_in_the_chain_block_and_leaves_written_links_alone() {
    let project = labels();
    project.run(&["check", "--write", PLAN]).exits(0);
    assert_eq!(stored(&project, PLAN)["chain"], json!({ "intent": INTENT, "spec": SPEC }));
    project.write(SPEC, format!("---\nchain:\n  intent: docs/gone.md\n---\n{}", project.read(SPEC)));
    project.run(&["check", "--write", SPEC]).exits(0);
    assert_eq!(stored(&project, SPEC)["chain"], json!({ "intent": "docs/gone.md" }));
}

#[test]
fn the_row_opens_with_the_first_save_and_follows_the_result() {
    let project = labels();
    std::fs::remove_file(project.root.join(INTENT)).unwrap();
    project.commit("Plan the labels");
    project.run(&["sign", "labels"]).exits(0).says("OK up to plan");
    let today = row(&project)[5].clone();
    assert_eq!(row(&project), ["in-progress", "n/a", "✓", "✓", "–", &today, ""]);
    project.write("src/label.py", "LINES = 2\n");
    project.run(&["check", "--write", "result", "labels"]).exits(1);
    assert_eq!(row(&project)[4], "needs_work");
    project.write("src/printer.py", "JOBS = 1\n");
    project.run(&["sign", "result", "labels"]).exits(0);
    assert_eq!(row(&project), ["done", "n/a", "✓", "✓", "OK", &today, &today]);
    std::fs::remove_file(project.root.join("src/printer.py")).unwrap();
    project.run(&["check", "--write", "--force", "result", "labels"]).exits(1);
    assert_eq!(row(&project), ["in-progress", "n/a", "✓", "✓", "needs_work", &today, ""]);
}

#[test]
fn another_tools_needs_work_shows_in_the_list_and_the_row() {
    let project = labels();
    reviewed_elsewhere(&project, "  verdict: needs_work\n");
    project.edit(PLAN, "review:", "result_check:");
    assert_eq!(project.run(&["status", "--format", "json"]).json()["topics"][0]["documents"][3]["state"], "needs_work");
    project.run(&["sign", PLAN]).exits(0);
    assert_eq!(row(&project)[4], "needs_work");
}

#[test]
fn two_plans_of_one_topic_show_the_worse_cell() {
    let (project, second) = (labels(), "docs/superpowers/plans/2026-04-09-labels.md");
    project.write(second, project.read(PLAN));
    project.run(&["sign", PLAN]).exits(0);
    assert_eq!(row(&project)[3], "–");
    project.run(&["sign", second]).exits(0);
    assert_eq!(row(&project)[3], "✓");
}

#[test]
fn another_formats_review_goes_to_a_sidecar_that_ticks_leave_valid() {
    let project = Project::demo();
    let (tasks, sidecar) = (".kiro/specs/reading-lists/tasks.md", ".specwalk/kiro/reading-lists.yaml");
    project.edit(tasks, "- [ ] 1. ", "- [ ] 1. TODO: ");
    project.commit("Leave a placeholder");
    project.run(&["sign", "reading-lists"]).exits(1);
    project.run(&["verdict", "accepted", "F-001", tasks]).exits(0);
    project.run(&["sign", "reading-lists"]).exits(0);
    assert_eq!(project.git(&["status", "--porcelain"]), "?? .specwalk/");
    project.edit(tasks, "- [ ]", "- [x]");
    project.run(&["gate", "reading-lists"]).exits(0);
    project.edit(tasks, "- [x]", "- [x] Later:");
    project.run(&["gate", tasks]).exits(1).says("the text has changed");
    project.edit(sidecar, "version: 1", "version: 2");
    is_refused(&project, &["sign", "reading-lists"], &[sidecar, "upgrade"]);
}

#[test]
fn a_rule_can_be_regraded_or_turned_off_which_closes_nothing() {
    let project = blocked();
    project.write(".specwalk.toml", "[rules]\nplaceholder = \"off\"\n");
    assert!(verdicts(&project).is_empty());
    project.write(".specwalk.toml", "[rules]\nplaceholder = \"info\"\n");
    project.run(&["check", "--write", PLAN]).exits(0).says("F-001 INFO");
    project.write(".specwalk.toml", "[rules]\nplaceholder = \"off\"\n");
    assert_eq!(verdicts(&project), ["open"]);
}

#[test]
fn the_configuration_moves_the_documents_and_the_log() {
    let project = labels();
    std::fs::rename(project.root.join("docs/superpowers"), project.root.join("design")).unwrap();
    project.write(".specwalk.toml", "docs_root = \"./design/\"\ntask_log = \"LOG.md\"\nreport = false\n");
    project.run(&["sign", "labels"]).exits(0);
    assert!(project.read("LOG.md").contains("| labels |") && !project.root.join("design/reports").exists());
}

#[test]
fn a_fault_in_the_configuration_is_named() {
    let project = labels();
    for (config, word) in [
        ("\ncolour = true", ":2: unknown field `colour`"),
        ("[rules]\nplaceholders = \"off\"", "`placeholders`"),
        ("[rules]\nplaceholder = \"fatal\"", "`fatal`"),
        ("report = ", ":1:"),
    ] {
        project.write(".specwalk.toml", config);
        is_refused(&project, &["sign", PLAN], &[".specwalk.toml", word]);
    }
}

#[test]
fn another_language_rewords_a_finding_and_keeps_its_verdict() {
    let project = blocked();
    project.run(&["verdict", "accepted", "F-001", PLAN]).exits(0);
    project.run(&["check", "--write", "--lang", "ru", PLAN]).exits(0);
    assert_eq!(stored_verdicts(&project, PLAN), ["accepted"]);
    let shown = project.checked(&["--lang", "ru", PLAN]);
    assert_eq!(each(&shown["findings"], "verdict"), ["accepted"]);
    assert!(!each(&shown["findings"], "text")[0].is_ascii());
}

#[test]
fn a_call_that_leads_nowhere_gets_one_line() {
    for command in ["check", "status", "gate"] {
        is_refused(&Project::new(&[]), &[command], &["no documents", "specwalk demo"]);
    }
    let project = labels();
    is_refused(&project, &["check", "docs/nothing.md"], &["docs/nothing.md", "specwalk status"]);
    is_refused(&project, &["check", "draft", PLAN], &["`draft`", "intent, spec, plan and result"]);
    is_refused(&project, &["check", "--write", "--format", "native", PLAN], &["no report of its own"]);
    is_refused(&project, &["check", "result", "labels"], &["git init"]);
    is_refused(&project, &["check", SPEC, "--request", "ask.md"], &["ask.md", "no such file"]);
}

#[test]
fn a_document_that_cannot_be_read_gets_one_line_from_every_command() {
    let project = labels();
    for (bytes, words) in [
        (&b"---\na: 1\nb: c: d\n---\n# Plan\n"[..], "line 3 is not valid YAML"),
        (b"---\n- a\n---\n# Plan\n", "not a map"),
        (b"---\nreview:\n  findings: []\n# Plan\n", "never closed"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\0", "binary file"),
        (b"# \xcf\xeb\xe0\xed\n", "save the file as UTF-8"),
        (b"\xff\xfe\0\0#\0\0\0", "save the file as UTF-8"),
    ] {
        project.write(PLAN, bytes);
        for call in [
            &["check", "--write", "labels"][..],
            &["sign", "labels"],
            &["verdict", "accepted", "F-001", PLAN],
            &["gate", "labels"],
            &["status"],
        ] {
            is_refused(&project, call, &[PLAN, words]);
        }
    }
}

#[test]
fn frontmatter_that_a_save_would_harm_is_left_alone() {
    let project = labels();
    let body = project.read(PLAN);
    for (yaml, words) in [
        ("review: by Friday", "rename that key"),
        ("about: |\n  one\n  ---\n  two", "line 4"),
        ("review:\n  findings:\n    F-007: {severity: CRITICAL, verdict: open}", "write it as a list"),
    ] {
        project.write(PLAN, format!("---\n{yaml}\n---\n{body}"));
        is_refused(&project, &["sign", PLAN], &[PLAN, words]);
    }
}

#[test]
fn a_file_is_not_taken_for_another_stage_than_it_was_reviewed_as() {
    let project = labels();
    project.run(&["sign", PLAN]).exits(0);
    for stage in ["intent", "spec"] {
        is_refused(&project, &["check", "--write", stage, PLAN], &[PLAN, "reviewed as the plan"]);
    }
    project.run(&["gate", "plan", PLAN]).exits(0);
}

#[test]
fn a_note_replaces_only_ones_own_and_a_replaced_verdict_is_named() {
    let project = blocked();
    let note_after = |verdict, name, note| {
        let output = project.run(&["verdict", verdict, "F-001", PLAN, "--as", name, "--note", note]).exits(0);
        (stored(&project, PLAN)["review"]["findings"][0]["note"].take(), output.out.contains("was accepted by first"))
    };
    note_after("accepted", "first", "a slip");
    assert_eq!(note_after("accepted", "first", "any font will do"), ("any font will do".into(), false));
    assert_eq!(note_after("wontfix", "second", "agreed"), ("any font will do\nagreed".into(), true));
    assert_eq!(note_after("wontfix", "second", "really").0, "any font will do\nagreed\nreally");
}

#[test]
fn a_renamed_heading_reopens_its_finding_under_the_same_id() {
    let project = blocked();
    project.run(&["verdict", "accepted", "F-001", PLAN, "--note", "later"]).exits(0);
    project.edit(PLAN, "Task 1: ", "Task 1: First, ");
    project.run(&["check", "--write", PLAN]).exits(1);
    let findings = &stored(&project, PLAN)["review"]["findings"];
    let fields = ["id", "verdict", "earlier_verdict", "note"].map(|field| each(findings, field).join(" "));
    assert_eq!(fields, ["F-001", "open", "accepted", "later"]);
}

#[test]
fn no_report_and_no_task_log_is_written_over_a_document() {
    let project = labels();
    is_refused(&project, &["check", "--write", "--output", PLAN], &[PLAN, "--output"]);
    project.write("notes/loose.md", project.read(PLAN));
    project.run(&["sign", "plan", "notes/loose.md"]).exits(0);
    is_refused(&project, &["check", "plan", "--output", "notes/loose.md"], &["--output"]);
    project.run(&["check", "--output", "-"]).exits(0).says(PLAN);
    project.write(".specwalk.toml", format!("task_log = \"{SPEC}\""));
    let before = project.read(SPEC);
    project.run(&["check", "--write", PLAN]).complains(&[SPEC, "task_log"]);
    assert_eq!(project.read(SPEC), before);
}

#[test]
fn a_signed_plan_is_checked_again_when_its_spec_gains_a_requirement() {
    let project = labels();
    project.run(&["sign", PLAN]).exits(0);
    project.edit(SPEC, "### R2", "### R3. Reprint\n\nA label can be printed again.\n\n### R2");
    project.run(&["check", PLAN]).exits(1).says("[uncovered-requirement]");
}

#[test]
fn an_upstream_document_that_cannot_be_read_is_named() {
    let project = labels();
    project.write(SPEC, b"\0\x01\x02");
    project.run(&["check", PLAN]).exits(0).says(&format!("checked without {SPEC}"));
}

#[test]
fn a_blank_line_at_the_end_costs_no_signature() {
    let project = labels();
    project.run(&["sign", PLAN]).exits(0);
    project.write(PLAN, project.read(PLAN) + "\n");
    project.run(&["check", "--write", PLAN]).exits(0);
    project.run(&["gate", PLAN]).exits(0);
}

#[test]
fn a_verdict_on_a_requirement_reopens_when_that_is_rewritten() {
    let project = Project::demo();
    let verdict = || project.checked(&["plan", "rate-limits"])["findings"][0]["verdict"].take();
    project.run(&["verdict", "accepted", "F-001", "plan", "rate-limits"]).exits(0);
    assert_eq!(verdict(), "accepted");
    project.edit("docs/superpowers/specs/2026-03-01-rate-limits-design.md", "carries Retry-After", "is logged");
    assert_eq!(verdict(), "open");
}

#[test]
fn a_verdict_does_not_pass_to_a_new_finding_under_a_heading_of_the_same_name() {
    for (first, second) in [("## A\n### Notes", "## B\n### Notes"), ("## Notes", "## Notes")] {
        let project = Project::new(&[("a.md", &format!("# A\n{first}\nNone.\n{second}\n- Logo: TBD\n"))]);
        project.run(&["verdict", "accepted", "F-001", "spec", "a.md"]).exits(0);
        project.edit("a.md", "None.", "- Hashing: TBD");
        let findings = project.checked(&["spec", "a.md"])["findings"].take();
        let new = findings.as_array().unwrap().iter().find(|it| it["fragment"] == "Hashing: TBD").unwrap();
        assert_eq!(new["verdict"], "open", "{first}");
    }
}

#[test]
fn a_signed_plan_that_is_moved_among_the_specs_is_not_a_signed_spec() {
    let (project, moved) = (labels(), "docs/superpowers/specs/moved-design.md");
    project.run(&["sign", PLAN]).exits(0);
    project.write(moved, project.read(PLAN));
    project.run(&["check", "--write", moved]);
    project.run(&["gate", moved]).exits(1);
}

#[test]
fn held_back_findings_keep_their_ids_when_the_others_are_stored() {
    let (project, intent) = (Project::demo(), "docs/superpowers/intents/2026-02-24-due-reminders-intent.md");
    project.edit(intent, "## Objective", "**Status:** approved\n\n## Objective");
    let ids = || {
        let findings = project.checked(&[intent])["findings"].take();
        BTreeSet::from_iter(each(&findings, "id").into_iter().zip(each(&findings, "rule")))
    };
    let before = ids();
    assert!(before.iter().any(|(_, rule)| rule == "approved-but-invalid"));
    project.run(&["check", "--write", intent]).exits(1).says("more in later phases");
    assert_eq!(ids(), before);
}

#[test]
fn explain_knows_rules_and_checklist_items() {
    let project = Project::new(&[]);
    project.run(&["explain", "needs-later-task"]).exits(0).says("(CRITICAL)").says("Why: ");
    project.run(&["explain", "definition-of-done"]).exits(0).says("Asks: ");
    project.run(&["explain", "nothing"]).complains(&["no rule `nothing`"]);
}

#[test]
fn a_chain_names_the_stages_that_it_does_without() {
    let project = Project::new(&[(PLAN, "# Plan\n\n## Task 1: Print\n\nRun: `pytest`\n")]);
    project.run(&["check", "labels"]).says("intent, spec: n/a");
}
