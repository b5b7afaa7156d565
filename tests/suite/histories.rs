//! A result on the histories that real projects have: which commits are the plan's, and what its signature covers.

use serde_json::{Value, json};

use crate::common::{Project, chain::each};

const PLAN: &str = "docs/superpowers/plans/2026-03-02-holds.md";
const LATER_PLAN: &str = "docs/superpowers/plans/2026-03-09-fines.md";

/// A task for each entry of a list of files.
fn plan_of(entries: &[&str]) -> String {
    let task = |(entry, number)| format!("### Task {number}: Part {number}\n\n**Files:**\n- {entry}\n\n");
    format!("# Plan\n\n{}", entries.iter().zip(1..).map(task).collect::<String>())
}

fn started() -> Project {
    let project = Project::new(&[("src/app.py", "ROUTES = []\n"), ("src/old.py", "OLD = 1\n")]);
    project.commit("Start");
    project
}

fn write_plan(project: &Project) {
    project.write(PLAN, plan_of(&["Create: `src/holds.py`", "Modify: `src/app.py`"]));
}

fn do_the_work(project: &Project) {
    project.write("src/holds.py", "QUEUE = []\n");
    project.write("src/app.py", "ROUTES = ['holds']\n");
}

fn planned(entries: &[&str]) -> Project {
    let project = started();
    project.write(PLAN, plan_of(entries));
    project.commit("Plan");
    project
}

fn result(project: &Project) -> Value {
    project.checked(&["result", PLAN])
}

fn statuses(project: &Project) -> Vec<String> {
    each(&result(project)["tasks"], "status")
}

fn signed() -> Project {
    let project = planned(&["Create: `src/holds.py`", "Modify: `src/app.py`"]);
    do_the_work(&project);
    project.commit("Work");
    project.run(&["sign", "plan", PLAN]).exits(0);
    project.run(&["sign", "result", PLAN]).exits(0);
    project.commit("Sign");
    project
}

#[test]
fn work_that_was_squashed_into_the_plans_commit_or_came_before_it_is_found() {
    for is_squashed in [true, false] {
        let project = started();
        do_the_work(&project);
        if !is_squashed {
            project.commit("Work");
        }
        write_plan(&project);
        project.commit("Plan");
        assert_eq!(statuses(&project), ["done", "done"], "squashed: {is_squashed}");
    }
}

#[test]
fn work_on_a_branch_that_is_not_merged_is_found() {
    let project = planned(&["Create: `src/holds.py`", "Modify: `src/app.py`"]);
    project.git(&["checkout", "-qb", "holds"]);
    do_the_work(&project);
    project.commit("Work");
    project.git(&["checkout", "-q", "main"]);
    assert_eq!(statuses(&project), ["done", "done"]);
    assert!(result(&project)["range"].as_str().unwrap().contains("on the branch holds"));
}

#[test]
fn the_next_plans_work_is_no_excess_and_does_not_take_this_plans_last_commit() {
    let project = planned(&["Create: `src/holds.py`", "Modify: `src/app.py`"]);
    project.write("src/holds.py", "QUEUE = []\n");
    project.commit("Queue");
    project.write("src/app.py", "ROUTES = ['holds']\n");
    project.commit("Route");
    project.write(LATER_PLAN, plan_of(&["Create: `src/fines.py`", "Modify: `src/app.py`"]));
    project.commit("Next plan");
    project.write("src/fines.py", "RATE = 2\n");
    project.write("src/stray.py", "STRAY = 1\n");
    project.commit("Fines");
    assert_eq!((statuses(&project), &result(&project)["excess"]), (vec!["done".into(); 2], &json!([])));
}

#[test]
fn work_that_was_never_begun_is_missing_once_the_history_goes_on() {
    let project = planned(&["Create: `src/holds.py`", "Modify: `src/app.py`"]);
    project.write("src/stray.py", "STRAY = 1\n");
    project.commit("Something else");
    assert_eq!(statuses(&project), ["missing", "missing"]);
}

#[test]
fn a_change_has_to_be_of_the_kind_that_its_task_asks_for() {
    let entries = ["Create: `src/holds.py`", "Modify: `src/app.py`", "Delete: `src/old.py`", "Create: `web/lamp.ts`"];
    let project = planned(&entries);
    project.write("src/holds.py", "# Nothing yet\n");
    project.write("src/app.py", "ROUTES = []\n\n");
    project.write("src/old.py", "OLD = 2\n");
    project.write("web/lamp.tsx", "export const lamp = 1;\n");
    assert_eq!(statuses(&project), ["missing", "missing", "partial", "partial"]);
    assert_eq!(result(&project)["excess"], json!([]));
}

#[test]
fn a_changeset_that_a_release_has_used_up_was_still_written() {
    let project = planned(&["Modify: `src/app.py`", "Create: `.changeset/holds.md`"]);
    do_the_work(&project);
    project.write(".changeset/holds.md", "Adds holds\n");
    project.commit("Work");
    project.git(&["rm", "-q", ".changeset/holds.md"]);
    project.commit("Release");
    assert_eq!(statuses(&project), ["done", "done"]);
}

#[test]
fn tasks_that_share_a_file_are_told_apart_by_their_code() {
    let task = |number, name| {
        let code = format!("def {name}(ledger, card):\n    return ledger.{name}_for(card)\n");
        (
            format!(
                "### Task {number}: Add `{name}`\n\n**Files:**\n- Modify: `src/app.py`\n\n```python\n{code}```\n\n"
            ),
            code,
        )
    };
    let ((first, code), (second, _)) = (task(1, "place_hold"), task(2, "waive_fine"));
    let project = started();
    project.write(PLAN, format!("# Plan\n\n{first}{second}"));
    project.commit("Plan");
    project.write("src/app.py", format!("ROUTES = []\n\n{code}"));
    assert_eq!(statuses(&project), ["done", "manual"]);
}

#[test]
fn a_change_to_signed_work_closes_the_strict_gate_until_it_is_signed_too() {
    for is_committed in [false, true] {
        let project = signed();
        project.run(&["gate", "result", PLAN, "--strict"]).exits(0);
        project.write("src/holds.py", "QUEUE = None\n");
        if is_committed {
            project.commit("Break it");
        }
        project.run(&["gate", "result", PLAN, "--strict"]).exits(1);
        assert_eq!(result(&project)["changed_since_signing"], json!(["src/holds.py"]));
        project.run(&["sign", "result", PLAN]).exits(0);
        project.run(&["gate", "result", PLAN, "--strict"]).exits(0);
    }
}

#[test]
fn another_plans_work_on_the_same_file_leaves_a_signed_result_alone() {
    let project = signed();
    project.write(LATER_PLAN, plan_of(&["Create: `src/fines.py`", "Modify: `src/app.py`"]));
    project.commit("Next plan");
    project.write("src/fines.py", "RATE = 2\n");
    project.write("src/app.py", "ROUTES = ['holds', 'fines']\n");
    project.commit("Fines");
    project.run(&["gate", "result", PLAN, "--strict"]).exits(0);
}

#[test]
fn a_quick_task_that_is_committed_with_its_summary_was_done_before() {
    let project = started();
    project.write("src/app.py", "ROUTES = ['holds']\n");
    project.commit("Work");
    let task = "<task type=\"auto\">\n<name>Task 1: Route</name>\n<files>src/app.py</files>\n</task>\n";
    project.write(".planning/quick/1-route/1-PLAN.md", task);
    project.write(".planning/quick/1-route/1-SUMMARY.md", "Done.\n");
    project.commit("Paperwork");
    assert_eq!(each(&project.checked(&["result", "1-route"])["tasks"], "status"), ["done"]);
}

#[test]
fn quick_tasks_that_are_committed_after_their_summaries_each_keep_their_own_work() {
    let project = started();
    for name in ["1-holds", "2-fines"] {
        project.write("src/app.py", format!("ROUTES = ['{name}']\n"));
        project.commit(name);
        project.write(&format!(".planning/quick/{name}/{}-SUMMARY.md", &name[..1]), "Done.\n");
        project.commit("Summary");
        let task = "<task type=\"auto\">\n<name>Task 1: Route</name>\n<files>src/app.py</files>\n</task>\n";
        project.write(&format!(".planning/quick/{name}/{}-PLAN.md", &name[..1]), task);
        project.commit("Plan");
    }
    for name in ["1-holds", "2-fines"] {
        let commits = project.checked(&["result", name])["commits"].clone();
        assert_eq!(commits.as_array().unwrap().len(), 1, "{name}");
        assert_eq!(project.git(&["log", "-1", "--format=%s", commits[0].as_str().unwrap()]).trim(), name);
    }
}

#[test]
fn every_format_whose_tasks_name_files_has_a_result() {
    for (fixture, topic) in [("chunks", "holds"), ("milestone", "M001"), ("task-plans", "tags"), ("gsd", "02-holds")] {
        let project = Project::fixture(fixture);
        project.commit("Plan");
        assert_eq!(project.checked(&["result", topic])["state"], "pending", "{fixture}");
        project.write("stray.py", "STRAY = 1\n");
        assert!(each(&project.checked(&["result", topic])["tasks"], "status").contains(&"missing".into()), "{fixture}");
    }
}
