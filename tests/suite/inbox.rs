//! `status --inbox` tells whose turn it is, and `check --all` leads with what needs work.

use crate::common::{Project, chain::*};
use serde_json::Value;
use specwalk::for_tests::Severity;

fn topics(project: &Project, reviewer: &str) -> Value {
    project.run(&["status", "--inbox", "--as", reviewer, "--format", "json"]).exits(0).json()["topics"].take()
}

/// The first topic's need and reason.
fn standing(project: &Project, reviewer: &str) -> String {
    let topics = topics(project, reviewer);
    format!("{}: {}", each(&topics, "need")[0], each(&topics, "reason")[0])
}

fn plan(mark: char) -> String {
    format!("# Plan\n\n### Task 1: Count\n\n- [{mark}] Count the labels\n\nRun: `pytest`\n")
}

#[test]
fn the_rules_run_for_the_inbox_and_not_for_the_plain_list() {
    let project = blocked();
    assert_eq!(standing(&project, "first"), "review: plan needs work");
    assert!(!project.run(&["status"]).exits(0).out.contains("needs work"));
    project.run(&["status", "--inbox"]).says("To review (1)\n  labels  2026-04-03  plan needs work, 1 open\n");
    project.run(&["status", "--inbox", "--only", "done"]).says("No topic is in that group.");
}

#[test]
fn the_turn_passes_to_the_author_and_comes_back_to_whoever_asked() {
    let project = labels();
    let (mut session, index) = open(&project, PLAN, "first");
    let plan = session.current(index).unwrap().context.main();
    let line = plan.body_text().lines().position(|line| line.contains("1 test passes")).unwrap();
    raise(&mut session, index, line, Severity::Critical, "One test is too few");
    session.save().unwrap();
    assert_eq!(standing(&project, "first"), "author: plan awaits fixes");

    project.run(&["reply", "F-001", "plan", PLAN, "--text", "Is one not enough?", "--as", "author"]).exits(0);
    assert_eq!(standing(&project, "first"), "me: a reply came back");
    assert_eq!(standing(&project, "second"), "author: plan awaits fixes");
    project.run(&["reply", "F-001", "plan", PLAN, "--text", "No", "--as", "first"]).exits(0);
    assert_eq!(standing(&project, "first"), "author: plan awaits fixes");

    let text = project.read(PLAN);
    project.write(PLAN, text.replace("1 test passes\n", "3 tests pass\n"));
    assert_eq!(standing(&project, "first"), "me: a fix came back");
    assert_eq!(standing(&project, "second"), "review: plan needs work");
}

#[test]
fn a_signed_plan_waits_for_its_code() {
    let project = labels();
    project.commit("Start");
    assert_eq!(standing(&project, "first"), "review: intent is not signed");
    project.run(&["sign", "labels"]).exits(0);
    assert_eq!(standing(&project, "first"), "author: no code yet");
}

#[test]
fn a_plan_that_was_ticked_off_stands_below_an_older_one_that_was_not() {
    let project = Project::new(&[
        ("docs/superpowers/plans/2026-01-01-older.md", &plan(' ')),
        ("docs/superpowers/plans/2026-02-01-newer.md", &plan('x')),
    ]);
    let topics = topics(&project, "first");
    assert_eq!([each(&topics, "topic"), each(&topics, "need")], [["older", "newer"], ["review", "done"]]);
}

#[test]
fn a_date_comes_from_the_name_then_from_git_then_from_the_disk() {
    let paths = ["2021-05-06-named", "committed", "edited"].map(|name| format!("docs/superpowers/plans/{name}.md"));
    let project = Project::new(&[]);
    paths.iter().for_each(|path| project.write(path, plan(' ')));
    project.git(&["init", "-q"]);
    project.git(&["add", "-A"]);
    let mut commit = project.command("git", &["-c", "user.name=t", "-c", "user.email=t@example.com", "commit", "-qm."]);
    commit.envs(["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].map(|name| (name, "2022-07-08T12:00:00")));
    crate::common::finish(commit, "").exits(0);
    project.write(&paths[2], plan(' ') + "\nMore.\n");

    let topics = topics(&project, "first");
    assert_eq!(each(&topics, "topic"), ["edited", "committed", "named"]);
    let dates = each(&topics, "date");
    assert!(*dates[0] > *"2025" && dates[1..] == ["2022-07-08", "2021-05-06"], "{dates:?}");
}

#[test]
fn a_long_check_opens_with_what_needs_work() {
    let out = Project::demo().run(&["check", "--all"]).exits(1).out;
    let (overview, rest) = out.split_once("\n\n").unwrap();
    assert!(overview.starts_with("These need work (") && !overview.contains("F-0"), "{overview}");
    assert!(overview.contains("\n  specwalk plan docs/superpowers/plans/2026-03-02-rate-limits.md"), "{overview}");
    assert!(rest.rfind(": needs work") < rest.find(": unreviewed"), "{rest}");
}
