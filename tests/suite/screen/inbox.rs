//! The topic list as an inbox.

use super::{
    common::Project,
    terminal::{ENTER, ESCAPE, Terminal},
};

const TASK: &str = "# Plan\n\n### Task 1: Count\n\n- [ ] Count the labels\n\nRun: `pytest`\n";

/// Two plans with a CRITICAL each, one without, and one that is ticked off.
fn project() -> Project {
    let blocked = format!("{TASK}\nTODO: choose the font\n");
    Project::new(&[
        ("docs/superpowers/plans/2026-01-04-finished.md", &TASK.replace("[ ]", "[x]")),
        ("docs/superpowers/plans/2026-01-03-spines.md", &blocked),
        ("docs/superpowers/plans/2026-01-02-clean.md", TASK),
        ("docs/superpowers/plans/2026-01-01-shelves.md", &blocked),
    ])
}

fn list(project: &Project) -> Terminal {
    let mut terminal = Terminal::start(project, &["--as", "first"], (100, 24));
    terminal.sees("Topics ─ 4 ━");
    terminal
}

#[test]
fn the_rules_sort_the_list_and_the_filters_narrow_it() {
    let project = project();
    let mut terminal = list(&project);
    terminal.sees("To review 3").sees("▶ spines").sees("Done 1").sees("2026-01-04").press("}").sees("▶ finished");
    terminal.press("!").sees("2 of 4").no_longer_sees("clean").press(ESCAPE).sees("clean");
    terminal.press("=").sees("No topic passes").press("===").sees("[Done]").sees("1 of 4").press("=").sees("spines");
}

#[test]
fn the_help_says_what_the_keys_do_in_the_list() {
    let project = project();
    let mut terminal = list(&project);
    terminal.press("?").sees("Enter      review the selected topic").sees("=          show one group");
}

#[test]
fn space_leads_from_the_last_decision_to_the_next_topic_and_then_to_the_list() {
    let project = project();
    let mut terminal = list(&project);
    terminal.press("!").sees("2 of 4").press(ENTER).sees("2 Findings").press("x").sees("fix asked");
    go_on(&mut terminal);
    terminal.sees("1 unsaved edit").press("s").sees(" shelves ").press("x").sees("fix asked");
    go_on(&mut terminal);
    terminal.sees("1 unsaved edit").press("k").sees("No other topic needs you");
    terminal.sees("Waiting for the author 1").press(ESCAPE).sees("Waiting for you 1").sees("unsaved edits");
}

/// Passes the questions, and takes the way that the last Space offers.
fn go_on(terminal: &mut Terminal) {
    while !terminal.text().contains("again goes to the next topic") {
        let before = terminal.written.len();
        terminal.press(" ").until("the next frame", |terminal| terminal.written.len() > before);
    }
    terminal.press(" ");
}

#[test]
fn a_topic_of_a_package_opens_from_the_top_and_is_saved_in_its_package() {
    let project = Project::new(&[("packages/api/docs/superpowers/plans/2026-01-01-keys.md", TASK)]);
    project.commit("Start");
    let mut terminal = Terminal::start(&project, &["--as", "first"], (100, 24));
    terminal.sees("packages/api/keys").press(ENTER).sees("2 Findings").approve().press("\x13").sees("Saved");
    assert!(project.read("packages/api/docs/TODO.md").contains("| keys |"));
    terminal.press("t").sees("▶ packages/api/keys").sees("Waiting for the author 1");
}
