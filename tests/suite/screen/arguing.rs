//! Threads, second reviews, merges and removed reviews, on screen.

use super::{
    PLAN,
    common::{self, Project},
    stored,
    terminal::{ENTER, SAVE, Terminal},
};

fn as_reviewer(project: &Project, name: &str) -> Terminal {
    Terminal::start(project, &["plan", "rate-limits", "--as", name], (160, 45))
}

/// With every finding decided by `first`, and not signed.
fn decided() -> Project {
    let project = Project::demo();
    Terminal::on_plan(&project).press("aaa").press(SAVE).sees("Saved");
    project
}

#[test]
fn right_after_a_verdict_a_reply_is_about_that_finding() {
    let project = Project::demo();
    let mut terminal = Terminal::on_plan(&project);
    terminal.press("am").sees("Reply to F-001").press("It is in the next release\r").sees("Replied to F-001");
    terminal.press("m").sees("Reply to F-002").press("Why this order?\r").sees(": Why this order?");
    terminal.press(SAVE).sees("Saved");
    assert_eq!(stored(&project, "F-001")["replies"][0]["text"], "It is in the next release");
    assert_eq!(stored(&project, "F-002")["verdict"], "open");
}

#[test]
fn an_unread_reply_comes_up_under_space_once() {
    let project = decided();
    let mut terminal = Terminal::on_plan(&project);
    project.run(&["reply", "F-003", "plan", PLAN, "--text", "I disagree", "--as", "second"]).exits(0);
    terminal.sees("second replied to F-003").press(" ").sees(": I disagree").press("q").ends();
    assert!(!Terminal::on_plan(&project).click("verifiability").sees("F-003").text().contains("new reply"));
}

#[test]
fn overruling_someones_critical_asks_why_and_they_read_it() {
    let project = Project::demo();
    Terminal::on_plan(&project).press("xaa").press(SAVE).sees("Saved");
    let mut second = as_reviewer(&project, "second");
    second.click("coverage").click("F-001").press("a").sees("F-001 is first's CRITICAL");
    second.press(ENTER).sees("Say something first").press("Out of scope\r").sees("F-001 fine as is");
    second.press(SAVE).sees("Saved");
    Terminal::on_plan(&project).sees("fine as is: Out of scope");
}

#[test]
fn every_changed_section_is_a_stop_and_signing_lists_those_not_seen() {
    let project = decided();
    project.edit(PLAN, "### Task 1: Token bucket\n", "### Task 1: Token bucket\n\nIt leaks by design.\n");
    project.edit(PLAN, "**Closes:** R2\n", "**Closes:** R2\n\nEveryone is exempt.\n");
    // The author's own save records the new text, and must not hide the change.
    project.run(&["check", "plan", PLAN, "--write", "--as", "author"]);
    let mut terminal = Terminal::on_plan(&project);
    terminal.sees("Changes ─ since you last looked").sees("+ It leaks by design.");
    terminal.press("P").sees("These sections have changed").sees("↻ Task 2").press("l");
    terminal.sees("+ Everyone is exempt.").press("P").sees("Sign the plan?");
    assert!(!terminal.text().contains("These sections have changed"));
}

#[test]
fn a_review_that_is_written_away_is_offered_back_and_not_called_fixed() {
    let project = Project::demo();
    let body = project.read(PLAN);
    let mut terminal = Terminal::on_plan(&project);
    terminal.press("acToo slow\r").press(SAVE).sees("Saved");
    project.write(PLAN, body);
    assert!(!terminal.sees("was removed from the file").text().contains("F-004 fixed"));
    terminal.press("I").sees("F-004 (fix asked) Too slow").press(ENTER).sees("is back").press(SAVE).sees("Saved");
    assert_eq!([&stored(&project, "F-001")["verdict"], &stored(&project, "F-004")["text"]], ["accepted", "Too slow"]);
}

#[test]
fn the_screen_offers_to_merge_and_shows_both_verdicts() {
    let project = Project::demo();
    project.git(&["branch", "other"]);
    let home = project.git(&["branch", "--show-current"]);
    for (branch, verdict, name) in [("other", "wontfix", "second"), (&*home, "accepted", "first")] {
        project.git(&["checkout", "-q", branch]);
        project.run(&["verdict", verdict, "F-001", "plan", PLAN, "--as", name]);
        project.commit(name);
    }
    let merge = ["-c", "user.name=tester", "-c", "user.email=tester@example.com", "merge", "other"];
    common::finish(project.command("git", &merge), "").exits(1);
    let mut terminal = as_reviewer(&project, "first");
    terminal.sees("Merge the reviews?").press(ENTER).sees("F-001 has two verdicts").press(ENTER);
    terminal.sees("first said “fine as is”, and second said").press("w").press(SAVE).sees("Saved");
    assert_eq!(stored(&project, "F-001")["verdict"], "wontfix");
    assert_eq!(project.git(&["ls-files", "--unmerged"]), "");
}

#[test]
fn the_key_that_breaks_away_decides_nothing() {
    let project = Project::demo();
    let _driver = Terminal::on_plan(&project);
    let mut follower = Terminal::start(&project, &["--follow", "rate-limits", "--as", "second"], (160, 45));
    follower.sees("following first").press("a").sees("away from first");
    assert!(!follower.text().contains("unsaved"));
}
