//! Two reviewers, or a reviewer and a script, on one checkout.

use super::{
    PLAN,
    common::Project,
    stored,
    terminal::{ENTER, SAVE, Terminal},
};

#[test]
fn saves_merge_and_new_findings_get_ids_of_their_own() {
    let project = Project::demo();
    let mut first = Terminal::on_plan(&project);
    let mut second = Terminal::start(&project, &["plan", "rate-limits", "--as", "second"], (160, 45));
    first.press("acFrom the first").press(ENTER).sees("F-004 added");
    second
        .sees("2 Findings")
        .press(" ")
        .click("dependencies")
        .press("wcFrom the second")
        .press(ENTER)
        .sees("F-004 added");
    first.press(SAVE).sees("Saved");
    second.sees("1 verdict arrived from first").press(SAVE).sees("Saved");
    first.sees("1 verdict arrived from second");
    assert_eq!(
        [&stored(&project, "F-001")["verdict_by"], &stored(&project, "F-002")["verdict_by"]],
        ["first", "second"]
    );
    assert_eq!(
        [&stored(&project, "F-004")["text"], &stored(&project, "F-005")["text"]],
        ["From the first", "From the second"]
    );
}

#[test]
fn two_verdicts_on_one_finding_are_shown_for_a_choice() {
    let project = Project::demo();
    let mut terminal = Terminal::on_plan(&project);
    terminal.press("a").sees("1 unsaved");
    project.run(&["verdict", "wontfix", "F-001", "plan", PLAN, "--as", "script"]).exits(0);
    terminal
        .sees("Two verdicts")
        .press(SAVE)
        .sees("script saved “wontfix”, and you chose “fine as is”")
        .sees("1 unsaved");
    assert_eq!(stored(&project, "F-001")["verdict"], "wontfix");
    terminal.press("a").no_longer_sees("Two verdicts").press(SAVE).no_longer_sees("unsaved");
    assert_eq!(
        [&stored(&project, "F-001")["verdict"], &stored(&project, "F-001")["verdict_by"]],
        ["accepted", "first"]
    );
}

#[test]
fn one_key_hands_the_keyboard_over_and_back() {
    let project = Project::demo();
    let mut terminal = Terminal::on_plan(&project);
    terminal.press("aHsecond").press(ENTER).press("aHa").press(SAVE).sees("Saved");
    assert_eq!(
        ["F-001", "F-002", "F-003"].map(|id| stored(&project, id)["verdict_by"].take()),
        ["first", "second", "first"]
    );
}

#[test]
fn a_follower_mirrors_the_driver_and_can_break_away_and_rejoin() {
    let project = Project::demo();
    let mut follower = Terminal::start(&project, &["--follow", "--as", "second"], (160, 45));
    follower.sees("Waiting for a driver");
    let mut driver = Terminal::on_plan(&project);
    follower.sees("following first").sees("Plan  ●2");
    driver.press("a");
    follower.sees("Plan  ●1").sees("Move T4 ahead of T3").press("]]").sees("away from first");
    driver.press("a").sees("F-002 fine as is");
    follower.sees("Plan  ○").press("J").sees("following first").sees("no expected result");

    follower.press("J").press(SAVE).sees("Saved");
    assert_eq!(stored(&project, "F-001")["verdict"], "open", "a follower does not save the driver's edits");
    driver.press("qd").ends();
    follower.sees("first has left").sees("Plan  ●2");
}

#[test]
fn a_follower_notices_that_its_driver_was_cut_off() {
    let project = Project::demo();
    let mut driver = Terminal::on_plan(&project);
    let mut follower = Terminal::start(&project, &["--follow", "rate-limits"], (160, 45));
    follower.sees("following first");
    driver.signal("KILL").ends();
    follower.sees("first has left");
}
