//! `specwalk merge`: reviews that were made on two branches.

use crate::common::{Output, Project, chain::*};
use serde_json::{Value, json};

const TASKS: &str = "openspec/changes/lockers/tasks.md";

fn raise(project: &Project, path: &str, severity: &str, quote: &str, text: &str) {
    let answer = json!([{ "check": "definition-of-done", "severity": severity, "quote": quote, "text": text }]);
    assert!(project.feed(&["import", "plan", path], &answer.to_string()).code < 2);
}

fn decide(project: &Project, verdict: &str, id: &str, name: &str) {
    project.run(&["verdict", verdict, id, "plan", PLAN, "--as", name]).exits(0);
}

/// A plan with two open findings.
fn reviewed() -> Project {
    let project = labels();
    raise(&project, PLAN, "WARNING", "Task 1", "First");
    raise(&project, PLAN, "WARNING", "Task 2", "Second");
    project
}

/// Commits `theirs` on the branch `other`, and `ours` on `main`.
fn diverge(project: &Project, theirs: impl Fn(), ours: impl Fn()) {
    project.commit("Start");
    project.git(&["checkout", "-qb", "other"]);
    theirs();
    project.commit("Theirs");
    project.git(&["checkout", "-q", "main"]);
    ours();
    project.commit("Ours");
}

fn conflict(project: &Project, words: &[&str]) -> Output {
    let call = [&["-c", "user.name=tester", "-c", "user.email=tester@example.com"], words].concat();
    crate::common::finish(project.command("git", &call), "").exits(1);
    project.run(&["merge"])
}

fn unmerged(project: &Project) -> String {
    project.git(&["diff", "--name-only", "--diff-filter=U"])
}

fn findings(project: &Project, path: &str) -> Vec<String> {
    let line = |it: &Value| ["id", "text", "verdict"].map(|field| it[field].as_str().expect("a text")).join(" ");
    let document = project.checked(&["plan", path]);
    document["findings"].as_array().expect("a list").iter().filter(|it| it["rule"].is_null()).map(line).collect()
}

#[test]
fn both_sides_keep_their_verdicts_replies_and_findings_in_a_merge_a_rebase_and_a_cherry_pick() {
    for call in
        [&["merge", "other"][..], &["-c", "merge.conflictStyle=diff3", "rebase", "other"], &["cherry-pick", "other"]]
    {
        let project = reviewed();
        let work = |name: &str, id: &str, quote: &str| {
            decide(&project, "accepted", id, name);
            project.run(&["reply", "F-001", "plan", PLAN, "--as", name, "--text", name]).exits(0);
            raise(&project, PLAN, "WARNING", quote, name);
        };
        diverge(&project, || work("theirs", "F-001", "1 test passes"), || work("ours", "F-002", "Files:"));
        conflict(&project, call).exits(0).says("a second F-003 is now F-004");
        let [first, second] = if call.contains(&"rebase") { ["theirs", "ours"] } else { ["ours", "theirs"] };
        let (third, fourth) = (format!("F-003 {first} open"), format!("F-004 {second} open"));
        assert_eq!(findings(&project, PLAN), ["F-001 First accepted", "F-002 Second accepted", &third, &fourth]);
        assert_eq!(each(&stored(&project, PLAN)["review"]["findings"][0]["replies"], "by"), [first, second]);
        assert_eq!(project.git(&["diff", "--name-only"]), "", "all is staged");
        let report = project.read("docs/superpowers/reports/labels-results.html");
        assert!(report.contains("F-004") && !report.contains("<<<<<<<"));
    }
}

#[test]
fn two_verdicts_leave_a_finding_open_until_someone_chooses() {
    let project = reviewed();
    diverge(&project, || decide(&project, "accepted", "F-001", "one"), || decide(&project, "wontfix", "F-001", "two"));
    conflict(&project, &["merge", "other"]).exits(0).says("F-001 has two verdicts");
    project.run(&["check", "plan", PLAN]).says("disputed: wontfix by two").says("disputed: accepted by one");
    assert_eq!(findings(&project, PLAN)[0], "F-001 First open");
    decide(&project, "accepted", "F-001", "two");
    assert!(!project.read(PLAN).contains("disputed"));
}

#[test]
fn a_conflict_in_the_body_is_left_to_the_person_and_their_work_on_it_stays() {
    let project = reviewed();
    let work = |verdict: &str, id: &str| {
        project.write(PLAN, format!("{}\n## Notes\n\n{id}\n", project.read(PLAN)));
        decide(&project, verdict, id, "first");
        raise(&project, PLAN, "INFO", if id == "F-001" { "Files:" } else { "1 test passes" }, id);
    };
    diverge(&project, || work("accepted", "F-001"), || work("wontfix", "F-002"));
    conflict(&project, &["merge", "other"]).exits(1).says("its text has a conflict at line");
    assert_eq!(unmerged(&project), PLAN);
    assert_eq!(stored_verdicts(&project, PLAN), ["accepted", "wontfix", "open", "open"]);

    let text = project.read(PLAN);
    project.write(PLAN, format!("{}Both.\n", &text[..text.find("<<<<<<<").unwrap()]));
    project.run(&["merge"]).exits(0);
    assert!(unmerged(&project).is_empty() && project.read(PLAN).ends_with("\nBoth.\n"));
}

#[test]
fn first_reviews_on_both_sides_merge_and_so_do_the_rows_of_two_topics() {
    let (project, other_plan) = (labels(), "docs/superpowers/plans/2026-05-01-stamps.md");
    project.write(other_plan, project.read(PLAN));
    let theirs = || {
        raise(&project, other_plan, "INFO", "Task 1", "Elsewhere");
        project.run(&["sign", "plan", PLAN, "--as", "signer"]).exits(0);
    };
    diverge(&project, theirs, || raise(&project, PLAN, "WARNING", "Task 2", "Ours"));
    conflict(&project, &["-c", "merge.conflictStyle=diff3", "merge", "other"]).exits(0);
    assert_eq!(findings(&project, PLAN), ["F-001 Ours open"]);
    project.run(&["gate", "plan", PLAN]).exits(0);
    let log = project.read(LOG);
    assert_eq!(
        ["| labels | in-progress | – | – | ✓ |", "| stamps |", "| Topic |"].map(|row| log.matches(row).count()),
        [1; 3],
        "{log}"
    );
}

#[test]
fn a_signature_does_not_outlast_a_critical_that_its_signer_never_saw() {
    let project = reviewed();
    let sign = || drop(project.run(&["sign", "plan", PLAN]).exits(0));
    diverge(&project, sign, || raise(&project, PLAN, "CRITICAL", "Files:", "Grave"));
    // Git may well merge these lines, so the conflict is forced.
    project.write(".git/info/attributes", "*.md -merge\n");
    conflict(&project, &["merge", "other"]).exits(0).says("has to be signed again");
    decide(&project, "accepted", "F-003", "first");
    project.run(&["gate", "plan", PLAN]).exits(1);
}

#[test]
fn a_verdict_on_text_that_the_other_side_rewrote_reopens() {
    let project = reviewed();
    let rewrite = || {
        project.edit(PLAN, "1 test passes", "all tests pass");
        raise(&project, PLAN, "INFO", "all tests pass", "Ours");
    };
    let judge = || {
        decide(&project, "accepted", "F-001,F-002", "first");
        raise(&project, PLAN, "INFO", "Files:", "Theirs");
    };
    diverge(&project, judge, rewrite);
    conflict(&project, &["merge", "other"]).exits(0);
    assert_eq!(findings(&project, PLAN)[..2], ["F-001 First open", "F-002 Second accepted"]);
}

#[test]
fn sidecars_merge_and_other_keys_and_line_endings_stay() {
    let project = reviewed();
    project.write(TASKS, "## 1. Build\n\n- [ ] 1.1 Add the model\n- [ ] 1.2 Add the route\n");
    project.write(PLAN, project.read(PLAN).replacen("---\n", "---\nowner: nobody\n", 1).replace('\n', "\r\n"));
    let work = |quote: &str, own: &str| {
        raise(&project, TASKS, "WARNING", quote, quote);
        raise(&project, PLAN, "WARNING", own, own);
    };
    let theirs = || {
        project.edit(PLAN, "owner: nobody", "owner: desk # asked");
        work("the model", "Files:");
    };
    diverge(&project, theirs, || work("the route", "1 test passes"));
    conflict(&project, &["merge", "other"]).exits(0);
    assert_eq!(
        findings(&project, TASKS).iter().map(|it| &it[6..]).collect::<Vec<_>>(),
        ["the route open", "the model open"]
    );
    let plan = project.read(PLAN);
    assert!(plan.contains("owner: desk # asked\r\n") && !plan.replace("\r\n", "").contains('\n'), "{plan}");
    assert_eq!((findings(&project, PLAN).len(), unmerged(&project)), (4, String::new()));
}

#[test]
fn ids_that_stand_twice_already_are_mended() {
    let project = reviewed();
    project.edit(PLAN, "id: F-002", "id: F-001");
    is_refused(&project, &["verdict", "accepted", "F-001", "plan", PLAN], &["ambiguous"]);
    project.run(&["merge"]).exits(0).says("a second F-001 is now F-002: Second");
    project.run(&["merge"]).exits(0).says("No review is in conflict");
}

#[test]
fn a_save_in_another_language_touches_no_other_finding() {
    let project = blocked();
    raise(&project, PLAN, "WARNING", "Task 2", "Second");
    let before = stored(&project, PLAN)["review"]["findings"][0].take();
    project.run(&["verdict", "accepted", "F-002", "plan", PLAN, "--lang", "ru"]).exits(0);
    assert_eq!(stored(&project, PLAN)["review"]["findings"][0], before);
}
