//! The result stage on real repositories, through the real binary.

use crate::common::{BINARY, Project, finish};
use serde_json::{Value, json};

const PLAN: &str = "docs/superpowers/plans/2026-03-02-holds.md";
const SPEC: &str = "docs/superpowers/specs/2026-03-02-holds-design.md";
const PLAN_TEXT: &str = "# Holds\n
### Task 1: Queue\n\n**Closes:** R1\n\n**Files:**\n- Create: `src/holds.py`\n
### Task 2: Route\n\n**Closes:** R1\n\n**Files:**\n- Modify: `src/app.py:10-20`\n- Create: `src/routes.py`\n
### Task 3: Expiry\n\n**Closes:** R2\n\n**Files:**\n- Create: `src/expiry.py`\n
### Task 4: Try it\n\n**Files:**\n- Verify: `src/app.py`\n";
const PART_DONE: [&str; 4] = ["done", "partial", "missing", "manual"];

fn planned() -> Project {
    let spec = "# Holds\n\n### R1. Queue\n\nFirst come, first served.\n\n### R2. Expiry\n\nAfter 7 days.\n";
    let project = Project::new(&[("src/app.py", "app\n"), ("vendor/lib.py", "lib\n"), (SPEC, spec)]);
    project.commit("start");
    project.write(PLAN, PLAN_TEXT);
    project.commit("plan");
    project
}

/// One task committed, one begun in the work tree, and a file that nobody planned.
fn part_done() -> Project {
    let project = planned();
    project.write("src/holds.py", "queue\n");
    project.commit("queue");
    project.write("src/app.py", "app with holds\n");
    project.write("src/stray.py", "stray\n");
    project
}

fn statuses(result: &Value) -> Vec<&str> {
    result["tasks"].as_array().into_iter().flatten().filter_map(|task| task["status"].as_str()).collect()
}

fn result_in(project: &Project, folder: &str) -> Value {
    let mut command = project.command(BINARY, &["check", "result", "holds", "--format", "json"]);
    command.current_dir(project.root.join(folder));
    finish(command, "").json()["documents"][0].take()
}

#[test]
fn every_status_is_told_and_a_missing_task_blocks() {
    let project = part_done();
    let result = project.checked(&["result", PLAN]);
    assert_eq!((statuses(&result), &result["excess"]), (PART_DONE.to_vec(), &json!(["src/stray.py"])));
    assert!(project.git(&["rev-parse", "HEAD~1"]).starts_with(result["base"].as_str().unwrap()));
    let describe = |it: &Value| format!("{} {}", it["severity"].as_str().unwrap(), it["rule"].as_str().unwrap());
    let mut findings: Vec<String> = result["findings"].as_array().unwrap().iter().map(describe).collect();
    findings.sort();
    let expected = [
        "CRITICAL result-missing",
        "INFO result-requirement",
        "WARNING result-excess",
        "WARNING result-partial",
        "WARNING result-requirement",
    ];
    assert_eq!(findings, expected);
    project.run(&["sign", "result", PLAN]).exits(1);
    project.run(&["gate", "result", PLAN]).exits(1);
}

#[test]
fn a_signature_on_finished_work_opens_the_gate_and_closes_the_row() {
    let project = part_done();
    project.write("src/expiry.py", "expiry\n");
    project.run(&["check", "result", PLAN, "--write"]).exits(0);
    project.run(&["gate", "result", PLAN]).exits(1);
    project.run(&["sign", "result", PLAN]).exits(0);
    project.run(&["gate", "result", PLAN]).exits(0);
    assert!(project.read(PLAN).contains("\n  verdict: OK\n"));
    assert!(project.read("docs/TODO.md").contains("| holds | done |"));
}

#[test]
fn reviewing_alone_leaves_the_result_pending() {
    let project = planned();
    project.run(&["check", "spec", SPEC, "--write"]).exits(0);
    let result = project.checked(&["result", PLAN]);
    assert_eq!((&result["state"], &result["findings"]), (&json!("pending"), &json!([])));
}

#[test]
fn since_and_until_move_the_two_ends() {
    let project = part_done();
    assert_eq!(statuses(&project.checked(&["result", PLAN, "--since", "HEAD"]))[..2], ["missing", "partial"]);
    assert_eq!(statuses(&project.checked(&["result", PLAN, "--until", "HEAD"]))[..2], ["done", "missing"]);
}

#[test]
fn a_bad_revision_or_no_repository_is_an_error_that_says_so() {
    let project = part_done();
    assert!(project.run(&["check", "result", PLAN, "--since", "nowhere"]).exits(2).err.contains("`nowhere`"));
    assert!(project.run(&["check", "result", PLAN, "--since=--output=x"]).exits(2).err.contains("no revision"));
    let project = Project::new(&[(PLAN, PLAN_TEXT)]);
    assert!(project.run(&["check", "result", PLAN]).exits(2).err.contains("not in a git repository"));
}

#[test]
fn it_works_before_the_first_commit() {
    let project = Project::new(&[(PLAN, PLAN_TEXT), ("src/holds.py", "queue\n"), ("src/app.py", "app\n")]);
    project.git(&["init", "-q"]);
    assert_eq!(statuses(&project.checked(&["result", PLAN])), PART_DONE);
}

#[test]
fn it_works_from_a_subfolder_and_in_every_kind_of_checkout() {
    let project = part_done();
    assert_eq!(statuses(&result_in(&project, "src")), PART_DONE);
    project.commit("route");
    project.git(&["worktree", "add", "-q", "../linked"]);
    project.git(&["clone", "-q", "--depth", "3", &format!("file://{}", project.root.display()), "../shallow"]);
    project.git(&["sparse-checkout", "set", "docs", "src"]);
    for folder in ["../linked", "../shallow", "."] {
        let result = result_in(&project, folder);
        assert_eq!((statuses(&result), &result["excess"]), (PART_DONE.to_vec(), &json!(["src/stray.py"])), "{folder}");
    }
}

#[test]
fn an_intent_with_no_plan_is_reconciled_too() {
    let intent = "docs/superpowers/intents/2026-03-02-holds-intent.md";
    let project = Project::new(&[(intent, "# Holds\n\n## Desired Outcomes\n\n- A member can queue for a book.\n")]);
    project.commit("intent");
    assert_eq!(project.checked(&["result", intent])["state"], "pending");
    project.write("src/holds.py", "queue\n");
    project.run(&["sign", "result", intent]).exits(0);
    project.run(&["gate", "result", intent]).exits(0);
}

#[test]
fn a_result_that_a_shallow_clone_hides_says_so() {
    let project = part_done();
    project.commit("route");
    project.git(&["clone", "-q", "--depth", "1", &format!("file://{}", project.root.display()), "../shallow"]);
    let mut command = project.command(crate::common::BINARY, &["check", "result"]);
    command.current_dir(project.root.join("../shallow"));
    crate::common::finish(command, "").exits(0).says("git fetch --unshallow");
}

#[test]
fn a_result_is_asked_only_about_what_its_documents_name() {
    let brief = part_done().run(&["brief", "result", PLAN]).exits(0).out;
    assert!(brief.contains("### requirements-reflected"), "{brief}");
    assert!(!brief.contains("### outcomes-reflected"), "the topic has no intent: {brief}");
}
