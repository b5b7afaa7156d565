//! Files change under the screen, and a second review costs only what changed.

use std::fs;

use super::{
    PLAN, SPEC,
    common::Project,
    stored,
    terminal::{ENTER, SAVE, Terminal},
};

fn signed() -> Project {
    let project = Project::demo();
    project.run(&["verdict", "accepted", "F-001,F-002,F-003", "plan", PLAN]).exits(0);
    project.run(&["sign", "plan", PLAN]).exits(0);
    project
}

#[test]
fn the_screen_follows_a_file_however_it_is_replaced() {
    let project = Project::demo();
    let (mut terminal, file) = (Terminal::on_plan(&project), project.root.join(PLAN));
    terminal.press("a").sees("Depends on: Task 1, Task 2, Task 4");

    project.edit(PLAN, "### Task 1: Token bucket\n", &format!("### Task 1: Token bucket\n{}", "\nMore.\n".repeat(40)));
    terminal.sees("changed in “Task 1: Token bucket”").sees("137").sees("Depends on: Task 1, Task 2, Task 4");

    project.write("../new.md", project.read(PLAN).replace("Guard every route", "Guard by rename"));
    fs::remove_file(&file).unwrap();
    terminal.sees("file unreadable").sees("Guard every route");
    fs::rename(project.root.join("../new.md"), &file).unwrap();
    terminal.sees("Guard by rename");

    project.git(&["checkout", "--", PLAN]);
    terminal.sees("Guard every route").sees("1 unsaved").press(SAVE).sees("Saved");
    assert_eq!(stored(&project, "F-001")["verdict"], "accepted");
}

#[test]
fn after_a_one_line_fix_it_is_signed_and_saved_in_under_ten_keys() {
    let project = Project::demo();
    let mut terminal = Terminal::on_plan(&project);
    terminal.press("aaa/\"100\"").press(ENTER).press("cThe default should be 60\t").press(ENTER).press(SAVE);
    assert_eq!(terminal.sees("Saved").press("q").ends(), 0);

    project.edit(PLAN, "\"100\"", "\"60\"");
    let mut terminal = Terminal::on_plan(&project);
    terminal.sees("fixed?").sees("Changes").press("f").press("P").press(ENTER).press(SAVE).sees(" is signed.");
    project.run(&["gate", "plan", PLAN]).exits(0);
}

#[test]
fn one_key_keeps_the_verdicts_that_a_change_reopened() {
    let project = signed();
    project.edit(PLAN, "Guard every route", "Guard all routes");
    let mut terminal = Terminal::on_plan(&project);
    terminal.sees("Reopened by a change").sees("It was fine as is").sees("Changes");
    let is_inserted = |terminal: &Terminal| {
        let cells =
            (0..45).flat_map(|row| (0..160).filter_map(move |column| terminal.parser.screen().cell(row, column)));
        cells
            .filter(|cell| cell.underline() && cell.bold())
            .map(|cell| cell.contents())
            .collect::<String>()
            .contains("all")
    };
    terminal.until("the new word, marked", is_inserted);
    terminal.press("K").sees("1 verdict kept").press("P").press(ENTER).press(SAVE).sees(" is signed.");
}

#[test]
fn changes_come_from_git_without_a_snapshot_and_are_named_without_either() {
    let project = signed();
    project.commit("Sign the plan");
    project.edit(PLAN, "60 takes succeed", "61 takes succeed");
    for (lost, shown) in [("../state", "~ Expected:"), (".git", "its earlier text is not in git")] {
        fs::remove_dir_all(project.root.join(lost)).unwrap();
        Terminal::on_plan(&project).press("d").sees("Changes").sees("1 section").sees(shown);
    }
}

#[test]
fn an_upstream_change_marks_the_stage_stale_until_one_key_says_that_it_holds() {
    let project = signed();
    let mut terminal = Terminal::on_plan(&project);
    project.edit(SPEC, "the 6th request is refused", "the sixth request is refused");
    terminal.sees("Plan  ↻").press("d").sees("~ **Acceptance:** with a limit of 5");
    project.run(&["gate", "plan", PLAN, "--strict"]).exits(1);
    terminal.press("K").sees("Plan  ✓").press(SAVE).sees("Saved");
    project.run(&["gate", "plan", PLAN, "--strict"]).exits(0);
}

#[test]
fn ticks_lose_no_verdict_and_no_signature_even_unsaved() {
    let project = Project::demo();
    let mut terminal = Terminal::on_plan(&project);
    terminal.press("aaaP").press(ENTER).sees("Signed as");
    project.write(PLAN, project.read(PLAN).replace("- [ ]", "- [x]"));
    terminal.sees("☑").press(SAVE).sees(" is signed.");
}

#[test]
fn nobody_signs_text_that_they_did_not_see() {
    let project = Project::demo();
    let mut terminal = Terminal::on_plan(&project);
    terminal.press("aaaP").press(ENTER).sees("Signed as");
    project.edit(PLAN, "60 takes succeed", "61 takes succeed");
    terminal.press(SAVE).sees("The text changed after you signed it").no_longer_sees("unsaved");
    project.run(&["gate", "plan", PLAN]).exits(1);
    assert_eq!(stored(&project, "F-003")["verdict"], "accepted");
}

#[test]
fn an_id_stays_when_the_finding_before_it_is_mended() {
    let project = Project::demo();
    let mut terminal = Terminal::on_plan(&project);
    terminal.press("xxx").sees("F-003 fix asked");
    project.edit(PLAN, "**Closes:** R1", "**Closes:** R1, R4");
    terminal.sees("F-001 fixed").signal("KILL").ends();
    Terminal::on_plan(&project).sees("Brought back").press(SAVE).sees("Saved");
    assert_eq!(stored(&project, "F-002")["text"], "T3 depends on T4, which comes later");
}

#[test]
fn space_leads_first_to_a_finding_that_may_be_fixed() {
    let project = Project::demo();
    let mut terminal = Terminal::on_plan(&project);
    terminal.press("aaa/\"100\"").press(ENTER).press("cThe default should be 60").press(ENTER).sees("fix asked");
    terminal.press("[[[[").sees("2 Findings ─ structure");
    project.edit(PLAN, "\"100\"", "\"60\"");
    terminal.sees("1 finding may be fixed").press(" f").sees("F-004 fixed");
}

#[test]
fn an_upstream_change_is_shown_before_any_signature_with_the_links_that_it_puts_in_doubt() {
    let project = Project::demo();
    let mut terminal = Terminal::on_plan(&project);
    terminal.press("4+").sees("confirmed;");
    project.edit(SPEC, "whole seconds", "milliseconds");
    terminal.sees("1 link turned suspect").sees(", 1 suspect").press("d").sees("→milliseconds");
}

#[test]
fn ticks_in_a_saved_plan_say_how_the_gate_opens_again() {
    let project = signed();
    let mut terminal = Terminal::on_plan(&project);
    project.write(PLAN, project.read(PLAN).replace("- [ ]", "- [x]"));
    terminal.sees("opens the gate again").press(SAVE).sees(" is signed.");
}
