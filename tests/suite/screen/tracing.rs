//! Links and the result.

use serde_json::Value;

use super::{
    PLAN,
    common::Project,
    stored,
    terminal::{ENTER, ESCAPE, SAVE, Terminal},
};

const HOLDS: &str = "docs/superpowers/plans/2026-02-17-holds.md";

fn best_links(project: &Project) -> Vec<Value> {
    let trace = project.run(&["trace", "plan", "holds", "--format", "json"]).json();
    trace["requirements"].as_array().expect("rows").iter().map(|row| row["links"][0]["kind"].clone()).collect()
}

#[test]
fn decided_links_are_saved_and_only_a_changed_one_turns_suspect() {
    let project = Project::demo();
    let mut terminal = Terminal::start(&project, &["plan", "holds"], (160, 45));
    terminal.sees("0 of 4 covered").press("4").sees("suggested by: ").press("+").sees("S1 × T1 confirmed");
    terminal.press("A").sees("3 strong suggestions confirmed").sees("4 of 4 covered").press(SAVE).sees(" is signed.");
    assert_eq!(best_links(&project), ["confirmed"; 4]);
    project.edit(HOLDS, "after 7 days", "after 8 days");
    assert_eq!(best_links(&project), ["confirmed", "confirmed", "suspect", "confirmed"]);
}

#[test]
fn a_confirmed_link_closes_the_gap_and_a_rejected_citation_opens_one() {
    let project = Project::demo();
    project.run(&["check", "plan", PLAN, "--write"]).exits(1);
    let mut terminal = Terminal::on_plan(&project);
    terminal.press("4+").sees("R4 × T3 confirmed").sees("5 of 5 covered").press("k-").sees("R3 × T3 rejected");
    terminal.press(SAVE).sees("Saved");
    assert_eq!(stored(&project, "F-001")["verdict"], "fixed");
    assert!(project.run(&["check", "plan", PLAN]).out.contains("No task covers R3"));
}

#[test]
fn a_row_with_no_link_becomes_a_finding_with_one_key() {
    let project = Project::demo();
    let mut terminal = Terminal::start(&project, &["plan", "holds"], (160, 45));
    terminal
        .sees("4 Coverage")
        .press("4jF")
        .sees("F-001 added")
        .press("F")
        .sees("says so already")
        .press(SAVE)
        .sees("Saved");
    assert!(project.read(HOLDS).contains("Nothing in the plan covers S2 Placing and cancelling."));
}

#[test]
fn a_result_is_overruled_signed_and_closes_its_row() {
    let project = Project::demo();
    let mut terminal = Terminal::start(&project, &["result", "holds", "--as", "first"], (200, 50));
    terminal.sees("1 done, 1 partial, 1 missing, 1 cannot tell").press("s").sees("Status of T3").press(ENTER);
    terminal.press("Done in the cron repository").press(ENTER).sees("2 done, 1 partial, 0 missing");
    terminal
        .click("in no task")
        .sees("+ ")
        .press("T")
        .sees("Attach")
        .press("T4")
        .press(ENTER)
        .sees("now counts for T4");
    terminal.press("P").press(ENTER).sees("Signed as first").press(SAVE).sees(" is signed.");
    project.run(&["gate", "result", HOLDS]).exits(0);
    assert!(project.read(HOLDS).contains("note: \"Done in the cron repository\""));
    assert!(project.read("docs/TODO.md").contains("| holds | done |"));
    assert_eq!(project.checked(&["result", HOLDS])["excess"], serde_json::json!([]));
}

#[test]
fn the_base_is_chosen_from_the_log_and_kept() {
    let project = Project::demo();
    let subject = project.git(&["log", "-1", "--format=%s", "--", "tests/test_holds.py"]);
    let base = project.git(&["log", "-1", "--format=%H", "--", "tests/test_holds.py"]);
    let mut terminal = Terminal::start(&project, &["result", "holds"], (200, 50));
    terminal.sees("1 done").press("b").sees(&subject).press(ESCAPE).no_longer_sees("Compare with");
    terminal.press("b").press(&base[..8]).press(ENTER).sees("0 done").press(SAVE).sees("Saved");
    assert_eq!(project.checked(&["result", HOLDS])["base"], base);
}

#[test]
fn a_topic_whose_documents_are_signed_opens_on_its_result() {
    let project = Project::demo();
    Terminal::start(&project, &["holds"], (200, 50)).sees("1 done, 1 partial, 1 missing, 1 cannot tell");
}

#[test]
fn nobody_signs_work_that_they_did_not_see() {
    let project = Project::demo();
    let mut terminal = Terminal::start(&project, &["result", "holds"], (200, 50));
    terminal.sees("1 missing").press("aaaP").press(ENTER).sees("Signed as");
    project.edit("src/shelf/holds.py", "self.queues = {}", "self.queues = None");
    terminal.press(SAVE).sees("1 file changed after signing");
    project.run(&["gate", "result", HOLDS, "--strict"]).exits(1);
}

#[test]
fn git_is_asked_again_on_the_way_to_a_result() {
    let project = Project::demo();
    let mut terminal = Terminal::on_plan(&project);
    terminal.press(">").sees("Nothing has changed since the plan").press("<").sees("2 Findings ─ coverage");
    project.write("src/shelf/bucket.py", "class Bucket: ...\n");
    terminal.press(">").sees("2 partial");
}

#[test]
fn the_matrix_opens_on_a_row_of_this_plan_and_not_of_its_sibling() {
    let plan =
        |id| format!("Spec: docs/superpowers/specs/2026-01-01-kiln-design.md\n\n## Task 1: Work\n\nCloses: {id}\n");
    let project = Project::new(&[
        ("docs/superpowers/specs/2026-01-01-kiln-design.md", "# Kiln\n\n## R1. Heat\n\nUp.\n\n## R2. Cool\n\nDown.\n"),
        ("docs/superpowers/plans/2026-01-02-heater.md", &plan("R1")),
        ("docs/superpowers/plans/2026-01-03-fan.md", &plan("R2")),
    ]);
    Terminal::start(&project, &["plan", "fan"], (160, 45)).sees("2 of 2 covered").sees("R2 × T1");
}
