//! A verdict that was on screen outlives the process.

use std::os::unix::fs::PermissionsExt;

use super::{
    PLAN,
    common::{BINARY, Project},
    stored,
    terminal::{ENTER, SAVE, Terminal},
};

#[test]
fn edits_and_a_half_typed_note_come_back_after_any_signal() {
    for signal in ["KILL", "HUP", "TERM"] {
        let project = Project::demo();
        let mut terminal = Terminal::on_plan(&project);
        terminal.press("axu").sees("Undid").press("mhalf typ").sees("half typ").signal(signal).ends();
        assert!(signal != "TERM" || terminal.is_restored());

        let mut terminal = Terminal::on_plan(&project);
        terminal
            .sees("Brought back 1 unsaved edit")
            .sees("half typ")
            .press("ed")
            .press(ENTER)
            .press(SAVE)
            .sees("Saved");
        assert_eq!(stored(&project, "F-001")["verdict"], "accepted");
        assert_eq!(stored(&project, "F-002")["replies"][0]["text"], "half typed");
        terminal.signal("KILL").ends();
        assert!(!Terminal::on_plan(&project).text().contains("Brought back"), "what was saved does not come back");
    }
}

#[test]
fn quitting_can_keep_unsaved_work_for_later_or_discard_it() {
    let project = Project::demo();
    let mut terminal = Terminal::on_plan(&project);
    assert_eq!(terminal.press("aq").sees("1 unsaved edit").press("k").ends(), 0);
    assert!(terminal.text().contains("1 edit kept for later"));
    Terminal::start(&project, &[], (80, 24)).sees(" unsaved ");
    assert_eq!(project.git(&["status", "--porcelain"]), "");

    assert_eq!(Terminal::on_plan(&project).sees("Brought back 1").press("qd").ends(), 0);
    assert!(!Terminal::on_plan(&project).text().contains("unsaved"));
}

#[test]
fn a_living_reviewers_journal_is_not_taken_over() {
    let project = Project::demo();
    let mut first = Terminal::on_plan(&project);
    first.press("a").sees("1 unsaved");
    assert!(!Terminal::on_plan(&project).text().contains("unsaved"));
    first.signal("KILL").ends();
    Terminal::on_plan(&project).sees("Brought back 1");
}

#[test]
fn a_save_that_fails_keeps_the_edits_for_the_next() {
    let project = Project::demo();
    let set_mode = |mode| std::fs::set_permissions(project.root.join(PLAN), PermissionsExt::from_mode(mode)).unwrap();
    set_mode(0o444);
    let mut terminal = Terminal::on_plan(&project);
    terminal.press("aqs").sees("your edits are kept").sees("read-only").sees("1 unsaved");
    set_mode(0o644);
    terminal.press(SAVE).sees("Saved");
    assert_eq!(stored(&project, "F-001")["verdict"], "accepted");
}

#[test]
fn suspending_gives_the_terminal_back_and_resuming_takes_it_again() {
    let project = Project::demo();
    let script = format!("set -m; '{BINARY}' plan rate-limits; echo stopped here; read line; fg");
    let mut terminal = Terminal::run(&project, &["bash", "-c", &script], (100, 30), &[]);
    terminal.sees("2 Findings").press("a").sees("1 unsaved").press("\x1a").sees("stopped here");
    assert!(terminal.is_restored());
    terminal.press(ENTER).sees("1 unsaved").press(SAVE).sees("Saved");
}

#[test]
fn resizing_keeps_the_place_and_the_edits() {
    let project = Project::demo();
    let mut terminal = Terminal::on_plan(&project);
    terminal.press("a").sees("4 Coverage").resize(20, 5).sees("Too small");
    terminal.resize(80, 24).sees("T3 depends on T4").sees("1 unsaved").no_longer_sees("4 Coverage");
}
