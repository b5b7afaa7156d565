//! Saves that meet other saves, kills, links and disks that refuse them.
#![cfg(unix)]

use std::{
    fs::{self, Permissions},
    os::unix::fs::{MetadataExt, PermissionsExt, symlink},
    process::Child,
};

use crate::common::{BINARY, Project, chain::*, finish};
use specwalk::for_tests::{Conflict, Decision, Depth, Session, Severity, Verdict};

fn with_findings(count: usize) -> Project {
    let project = labels();
    let finding =
        |n| format!("    - id: F-{n:03}\n      severity: WARNING\n      text: Point {n}\n      verdict: open\n");
    reviewed_elsewhere(&project, &format!("  findings:\n{}", (1..=count).map(finding).collect::<String>()));
    project
}

fn start(project: &Project, arguments: &[&str]) -> Child {
    project.command(BINARY, arguments).spawn().expect("the program starts")
}

fn all_succeed(children: Vec<Child>) {
    for output in children.into_iter().map(|child| child.wait_with_output().expect("the program ends")) {
        assert!(output.status.success(), "{output:?}");
    }
}

fn set_mode(project: &Project, path: &str, mode: u32) {
    fs::set_permissions(project.root.join(path), Permissions::from_mode(mode)).expect("a mode");
}

fn link(project: &Project, path: &str, to: &str) {
    let _ = fs::remove_file(project.root.join(path));
    symlink(project.root.join(to), project.root.join(path)).expect("a link");
}

fn decide(session: &mut Session, index: usize, id: &str, verdict: Verdict) {
    let findings = &session.current(index).expect("the plan").review.findings;
    let key = findings.iter().find(|finding| finding.id == id).expect("the finding").key.clone();
    session.decide(index, &[(key, Decision::Verdict(verdict))]).expect("a verdict");
}

#[test]
fn twenty_verdicts_at_once_all_land() {
    let project = with_findings(20);
    let (before, ids) = (body(&project, PLAN), Vec::from_iter((1..=20).map(|n| format!("F-{n:03}"))));
    all_succeed(
        ids.iter().map(|id| start(&project, &["verdict", "accepted", id, PLAN, "--as", id, "--note", id])).collect(),
    );
    let findings = &stored(&project, PLAN)["review"]["findings"];
    assert_eq!(each(findings, "verdict"), ["accepted"; 20]);
    assert_eq!([each(findings, "verdict_by"), each(findings, "note")], [ids.clone(), ids]);
    assert_eq!(body(&project, PLAN), before);
    assert_eq!(project.read(LOG).matches("| labels |").count(), 1);
}

#[test]
fn topics_that_are_saved_at_once_all_get_their_row() {
    let project = labels();
    let paths: Vec<String> = (0..8).map(|n| format!("docs/superpowers/plans/part-{n}.md")).collect();
    paths.iter().for_each(|path| project.write(path, project.read(PLAN)));
    all_succeed(paths.iter().map(|path| start(&project, &["sign", path])).collect());
    assert_eq!(project.read(LOG).matches("\n| part-").count(), 8);
}

#[test]
fn a_pairs_findings_get_ids_of_their_own_and_their_notes_are_both_kept() {
    let project = with_findings(1);
    let mut pair = [("first", "see line 12"), ("second", "see line 1")].map(|(name, note)| {
        let (mut session, plan) = open(&project, PLAN, name);
        raise(&mut session, plan, 0, Severity::Warning, name);
        let findings = &session.current(plan).unwrap().review.findings;
        let key = findings.iter().find(|finding| finding.id == "F-001").unwrap().key.clone();
        session.annotate(plan, &[key], note).unwrap();
        session
    });
    pair.iter_mut().for_each(|session| assert!(session.save().unwrap().conflicts.is_empty()));
    let findings = &stored(&project, PLAN)["review"]["findings"];
    assert_eq!(each(findings, "id"), ["F-001", "F-002", "F-003"]);
    assert_eq!(findings[0]["note"], "see line 12\nsee line 1");
}

#[test]
fn a_second_verdict_on_one_finding_is_a_conflict_until_it_is_given_again() {
    let project = with_findings(1);
    let (mut session, plan) = open(&project, PLAN, "first");
    decide(&mut session, plan, "F-001", Verdict::Accepted);
    project.run(&["verdict", "wontfix", "F-001", PLAN]).exits(0);
    assert!(matches!(session.save().unwrap().conflicts[..], [Conflict::Verdict { .. }]));
    assert_eq!(stored_verdicts(&project, PLAN), ["wontfix"]);
    decide(&mut session, plan, "F-001", Verdict::Accepted);
    assert!(session.save().unwrap().conflicts.is_empty());
    assert_eq!(stored_verdicts(&project, PLAN), ["accepted"]);
}

#[test]
fn nobody_signs_text_that_they_did_not_see() {
    let project = blocked();
    let (mut session, plan) = open(&project, PLAN, "first");
    decide(&mut session, plan, "F-001", Verdict::Accepted);
    session.sign(plan, None).unwrap();
    project.edit(PLAN, "2 tests pass", "3 tests pass");
    assert_eq!(session.save().unwrap().conflicts, [Conflict::Lapsed]);
    assert_eq!(stored_verdicts(&project, PLAN), ["accepted"]);
    assert!(body(&project, PLAN).contains("3 tests pass"));
    project.run(&["gate", PLAN]).exits(1);
}

#[test]
fn a_recovered_verdict_lands_though_the_review_is_cached() {
    let project = blocked();
    reviewed_elsewhere(&project, "  phases:\n    structure: { status: passed }\n");
    let (mut session, plan) = open(&project, PLAN, "first");
    session.recover();
    session.check(plan, Depth::Forced).unwrap();
    decide(&mut session, plan, "F-001", Verdict::Wontfix);
    drop(session);
    // A child that another test is starting may share the journal's lock for a moment.
    let mut again = std::iter::repeat_with(|| open(&project, PLAN, "first").0).take(1_000);
    again.find_map(|mut session| (session.recover() == 1).then_some(session)).unwrap().save().unwrap();
    assert_eq!(stored_verdicts(&project, PLAN), ["wontfix"]);
}

#[test]
fn a_kill_at_any_write_leaves_each_file_wholly_old_or_wholly_new() {
    let call = ["verdict", "accepted", "F-001", PLAN];
    let (project, finished) = (with_findings(30), with_findings(30));
    finished.run(&call).exits(0);
    let old = project.read(PLAN);
    let folders = ["docs/superpowers/plans", "docs", "docs/superpowers/reports"].map(|it| project.root.join(it));
    let report = "docs/superpowers/reports/labels-results.html";
    for folder in folders.iter().cycle().take(12) {
        project.write(PLAN, &old);
        [LOG, report].iter().for_each(|path| drop(fs::remove_file(project.root.join(path))));
        let entries = || fs::read_dir(folder).map_or(0, Iterator::count);
        let (before, mut child) = (entries(), start(&project, &call));
        // A new entry is the sibling that is being written.
        while entries() == before && child.try_wait().unwrap().is_none() {}
        child.kill().unwrap();
        child.wait().unwrap();
        assert!([&old, &finished.read(PLAN)].contains(&&project.read(PLAN)));
        for path in [LOG, report].into_iter().filter(|path| project.root.join(path).exists()) {
            assert_eq!(project.read(path), finished.read(path));
        }
    }
    project.run(&call).exits(0);
    for path in [PLAN, LOG, report] {
        assert_eq!(project.read(path), finished.read(path));
    }
}

#[test]
fn a_save_keeps_the_mode_and_goes_through_a_link() {
    let project = labels();
    project.write("../vault/plan.md", project.read(PLAN));
    project.write("notes/log.md", "Mine.\n");
    link(&project, PLAN, "../vault/plan.md");
    link(&project, LOG, "notes/log.md");
    set_mode(&project, PLAN, 0o640);
    project.run(&["sign", "labels"]).exits(0);
    assert!([PLAN, LOG].iter().all(|path| project.root.join(path).is_symlink()));
    assert!(
        project.read("../vault/plan.md").starts_with("---\n") && project.read("notes/log.md").contains("| labels |")
    );
    let mode = |path| fs::metadata(project.root.join(path)).unwrap().mode() & 0o777;
    assert_eq!((mode(PLAN), mode("docs/superpowers/reports/labels-results.html")), (0o640, mode(LOG)));
}

#[test]
fn a_read_only_file_or_folder_is_refused_and_the_edits_wait() {
    for (path, mode, words) in
        [(PLAN, 0o444, "it is read-only"), ("docs/superpowers/plans", 0o555, "folder is read-only")]
    {
        let project = blocked();
        set_mode(&project, path, mode);
        is_refused(&project, &["verdict", "accepted", "F-001", PLAN], &[PLAN, words]);
        is_refused(&project, &["check", "--write", PLAN], &[PLAN, words]);
        let (mut session, plan) = open(&project, PLAN, "first");
        decide(&mut session, plan, "F-001", Verdict::Accepted);
        assert_eq!(session.save().unwrap().problems.len(), 1);
        set_mode(&project, path, mode | 0o200);
        assert!(session.save().unwrap().problems.is_empty());
        assert_eq!(stored_verdicts(&project, PLAN), ["accepted"]);
    }
}

#[test]
fn one_read_only_document_keeps_no_other_from_the_log() {
    let project = labels();
    set_mode(&project, PLAN, 0o444);
    assert!(!project.run(&["sign", "labels"]).complains(&[PLAN]).out.contains("OK"));
    assert!(project.read(LOG).contains("| labels | in-progress | ✓ | ✓ | – |"));
}

#[test]
fn a_full_disk_harms_nothing_and_leaves_nothing_behind() {
    let project = with_findings(30);
    let before = files(&project);
    let limited = ["-c", "ulimit -f 1; exec \"$@\"", "sh", BINARY, "verdict", "accepted", "F-001", PLAN];
    finish(project.command("sh", &limited), "").complains(&[PLAN, "no room"]);
    assert!(files(&project) == before);
}

#[test]
fn the_next_save_mends_a_log_that_could_not_be_written() {
    let project = labels();
    project.write(LOG, "Mine.\n");
    set_mode(&project, LOG, 0o444);
    project.run(&["sign", PLAN]).complains(&[LOG, "read-only"]).says(&format!("Wrote {PLAN}"));
    set_mode(&project, LOG, 0o644);
    project.run(&["check", "--write", PLAN]).exits(0).says("OK: signed, and unchanged since");
    assert!(project.read(LOG).starts_with("Mine.\n") && project.read(LOG).contains("| – | – | ✓ | – |"));
}

#[test]
fn a_chain_link_never_leads_a_save_outside_the_project() {
    let project = labels();
    let (spec, plan) = (project.read(SPEC), project.read(PLAN));
    project.write("../outside/spec.md", &spec);
    fs::remove_file(project.root.join(SPEC)).unwrap();
    link(&project, "docs/superpowers/away", "../outside");
    link(&project, "docs/superpowers/specs/other.md", "../outside/spec.md");
    let absolute = project.home.path().join("outside/spec.md").display().to_string();
    for (target, code) in [
        ("../outside/spec.md", 0),
        (&absolute, 0),
        ("docs/superpowers/away/spec.md", 2),
        ("docs/superpowers/specs/other.md", 2),
    ] {
        project.write(PLAN, format!("---\nchain:\n  spec: {target}\n---\n{plan}"));
        project.run(&["sign", "labels"]).exits(code);
        assert_eq!(project.read("../outside/spec.md"), spec, "{target}");
    }
}

#[test]
fn no_configuration_topic_or_link_leads_a_save_outside_the_project() {
    let project = labels();
    project.write("../outside/profile", "export A=1\n");
    link(&project, "away", "../outside");
    for config in
        ["task_log = '../log.md'", "task_log = 'away/log.md'", "task_log = '.git/log.md'", "docs_root = 'away'"]
    {
        project.write(".git/HEAD", "");
        project.write(".specwalk.toml", config);
        is_refused(&project, &["sign", PLAN], &[".specwalk.toml", "outside the project"]);
    }
    project.write(".specwalk.toml", "");
    is_refused(&project, &["sign", "plan", "../outside/x"], &["no such file or topic"]);
    link(&project, "docs/superpowers/plans/profile.md", "../outside/profile");
    is_refused(&project, &["sign", "plan", "profile"], &["profile.md", "outside the project"]);
    link(&project, LOG, "../outside/profile");
    link(&project, "docs/superpowers/reports", "../outside");
    assert_eq!(project.run(&["sign", PLAN]).exits(2).err.matches("outside the project").count(), 2);
    assert_eq!(project.read("../outside/profile"), "export A=1\n");
    assert_eq!(fs::read_dir(project.root.join("../outside")).unwrap().count(), 1);
}

#[test]
fn a_sidecar_is_not_written_through_a_link_to_outside() {
    let project = Project::fixture("toolkits");
    project.write("../outside/keep", "");
    link(&project, ".specwalk", "../outside");
    let before = files(&project);
    assert!(project.run(&["check", "--all", "--write"]).exits(2).err.contains("outside the project"));
    assert!(files(&project) == before);
}

#[test]
fn findings_and_the_status_guard_are_saved_under_the_ids_that_were_shown() {
    let project = labels();
    project.run(&["sign", INTENT]).exits(0);
    let (mut session, intent) = open(&project, INTENT, "first");
    for text in ["Which books?", "Which printer?"] {
        raise(&mut session, intent, 0, Severity::Critical, text);
    }
    let shown = session.current(intent).unwrap().review.findings.clone();
    assert_eq!(shown[1].rule(), Some("approved-but-invalid"));
    session.save().unwrap();
    let keys = each(&stored(&project, INTENT)["review"]["findings"], "key");
    assert_eq!(keys, Vec::from_iter(shown.into_iter().map(|finding| finding.key.to_string())));
}

#[test]
fn an_unsaved_verdict_and_note_follow_their_finding_to_a_renamed_heading() {
    let project = blocked();
    let (mut session, plan) = open(&project, PLAN, "first");
    decide(&mut session, plan, "F-001", Verdict::Wontfix);
    let key = session.current(plan).unwrap().review.findings[0].key.clone();
    session.annotate(plan, &[key], "any font will do").unwrap();
    project.edit(PLAN, "Task 1: ", "Task 1: First, ");
    session.save().unwrap();
    let finding = &stored(&project, PLAN)["review"]["findings"][0];
    assert_eq!(
        [&finding["verdict"], &finding["earlier_verdict"], &finding["note"]],
        ["open", "wontfix", "any font will do"]
    );
}

#[test]
fn kiros_way_of_ticking_reopens_no_unsaved_verdict() {
    let (project, tasks) = (Project::demo(), ".kiro/specs/reading-lists/tasks.md");
    let (mut session, plan) = open(&project, tasks, "first");
    ["F-001", "F-002"].iter().for_each(|id| decide(&mut session, plan, id, Verdict::Accepted));
    project.write(tasks, project.read(tasks).replace("[ ]", "[x]").replace("\n", "\n\n"));
    session.save().unwrap();
    assert!(session.current(plan).unwrap().review.findings.iter().all(|finding| !finding.is_open()));
}
