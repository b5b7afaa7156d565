//! Verdicts, notes, findings, signatures and saves, by keys alone.

use super::{
    PLAN,
    common::{BINARY, Project},
    stored,
    terminal::{DOWN, ENTER, ESCAPE, SAVE, Terminal},
};

#[test]
fn a_review_goes_from_the_topic_list_to_an_open_gate() {
    let project = Project::demo();
    let body = project.read(PLAN);
    let mut terminal = Terminal::start(&project, &["--as", "first"], (80, 24));
    terminal.sees("Topics").press("/ratel").sees("1 of").press(ENTER).sees("No task covers R4");
    assert_eq!(project.git(&["status", "--porcelain"]), "", "opening writes nothing");

    terminal.press("P").sees("F-001 is CRITICAL and open");
    terminal.press("m").press("agreed: `a: b` #1").press(ENTER).press("a").sees("F-001 fine as is");
    terminal.press("w").sees("F-002 wontfix").press("x").sees("F-003 fix asked");
    terminal.press("P").sees("you have not looked at them").press(ENTER).sees("Signed as first");
    terminal.press("S").sees("What a save would write").sees("+ review:").press(ENTER).sees(" is signed.");
    assert_eq!(terminal.press("q").ends(), 0);
    assert!(terminal.is_restored());
    assert!(terminal.text().contains("F-002 CRITICAL **wontfix** (first)"), "{}", terminal.text());

    project.run(&["gate", "plan", PLAN]).exits(0);
    assert!(project.read(PLAN).ends_with(&format!("\n---\n{body}")));
    assert!(project.read("docs/TODO.md").contains("| rate-limits | in-progress | ✓ | ✓ | ✓ | – |"));
    let first = stored(&project, "F-001");
    assert_eq!(
        [&first["verdict"], &first["verdict_by"], &first["replies"][0]["text"]],
        ["accepted", "first", "agreed: `a: b` #1"]
    );
}

#[test]
fn a_new_finding_takes_its_place_and_quote_from_the_selected_lines() {
    let project = Project::demo();
    let mut terminal = Terminal::on_plan(&project);
    terminal.press("/-k setting").press(ENTER).sees("Match 1 of 1").press("vjc").sees("New finding");
    terminal.press("The default is not tested\t").press(DOWN).press("Test it too").press(ENTER).sees("F-004 added");
    terminal.press(SAVE).sees("Saved");
    let finding = stored(&project, "F-004");
    assert_eq!([&finding["severity"], &finding["fix"], &finding["raised_by"]], ["CRITICAL", "Test it too", "first"]);
    assert_eq!(finding["section"], "Task 4: Read the limit from the environment");
    assert!(finding["fragment"].as_str().unwrap().ends_with("-k setting` Expected: the 6th take fails"));
    let line = project.read(PLAN).lines().nth(finding["line"].as_u64().unwrap() as usize - 1).unwrap().to_owned();
    assert!(line.starts_with("Run: `SHELF_RATE_LIMIT=5"), "{line}");

    terminal.press("f").sees("has not changed. Mark it fixed").press(ENTER).sees("F-004 fixed");
}

#[test]
fn a_bulk_verdict_is_one_step_to_undo_and_redo() {
    let project = Project::demo();
    let mut terminal = Terminal::on_plan(&project);
    terminal.press("*gvGa").sees("3 findings fine as is").sees("1 unsaved");
    terminal.press("u").sees("Undid").no_longer_sees("unsaved").press("\x12").sees("Redid").press(SAVE).sees("Saved");
    assert!(["F-001", "F-002", "F-003"].iter().all(|id| stored(&project, id)["verdict"] == "accepted"));
}

#[test]
fn a_verdict_needs_a_finding_in_sight_and_a_paste_gives_none() {
    let project = Project::demo();
    let mut terminal = Terminal::start(&project, &["plan", "rate-limits"], (80, 24));
    terminal.sees("2 Findings").press("4").sees("4 Coverage").press("a").sees("out of sight");
    terminal.press("\x1b[200~aaaw\x1b[201~f").sees("cannot be fixed while its rule fires");
    assert!(!terminal.text().contains("unsaved"));
    terminal.press("ф").sees("F-001 fine as is");
}

#[test]
fn phases_are_signed_in_order() {
    let project = Project::demo();
    let mut terminal = Terminal::on_plan(&project);
    terminal.press("aa").sees("F-002 fine as is").press("p").sees("sign coverage (phase 2) first");
    terminal.press("[[p").sees("Signed coverage as first. Next is dependencies").press(SAVE).sees("Saved");
    assert!(project.read(PLAN).contains("coverage: { status: passed, signed_by: first }"));
    assert!(project.run(&["gate", "plan", PLAN]).exits(1).out.contains("phase dependencies has not passed"));
}

#[test]
fn copying_sends_the_open_findings_by_osc_52() {
    let project = Project::demo();
    let mut terminal = Terminal::on_plan(&project);
    terminal.press("ay").sees("Copied 2 open findings");
    let written = String::from_utf8_lossy(&terminal.written).into_owned();
    let encoded = written.split("\x1b]52;c;").nth(1).unwrap().split(['\x1b', '\x07']).next().unwrap();
    let copied = super::common::finish(project.command("base64", &["-d"]), encoded).out;
    assert!(copied.contains(&format!("- **F-002 CRITICAL** `{PLAN}:57`: T3 depends on T4")), "{copied}");
    assert!(copied.contains("  - Quote: ") && copied.contains("  - Fix: ") && !copied.contains("F-001"));
}

#[test]
fn the_editor_opens_at_the_line_and_its_change_is_checked() {
    let project = Project::demo();
    project.write(
        "../editor.sh",
        r#"echo "$1" > ../line; sed 's/Task 2, Task 4/Task 2/' "$2" > ../new && cat ../new > "$2""#,
    );
    let words = [BINARY, "plan", "rate-limits"];
    let mut terminal = Terminal::run(&project, &words, (160, 45), &[("EDITOR", "sh ../editor.sh")]);
    terminal.sees("2 Findings").press("x").sees("T3 depends on T4").press("e").sees("F-002 fixed");
    assert_eq!(project.read("../line"), "+57\n");
}

#[test]
fn the_palette_the_help_and_the_mouse_reach_the_same_actions() {
    let project = Project::demo();
    project.write("../config/specwalk/config.toml", "[keys]\naccept = \"Y\"\n");
    let mut terminal = Terminal::on_plan(&project);
    terminal.sees("Y fine as is").press("?").sees("Y          fine as is:").press(ESCAPE).no_longer_sees("fine as is:");
    terminal
        .press(":wontfix")
        .press(ENTER)
        .sees("F-001 wontfix")
        .press(":")
        .click("ask-for-fix")
        .sees("F-002 fix asked");
    terminal.click("verifiability").click("F-003").press("Y").sees("F-003 fine as is");
    terminal.click("Intent").sees("OK: signed, and unchanged since");
}

#[test]
fn a_rename_changes_a_body_only_after_its_diff_is_confirmed() {
    let project = Project::demo();
    let chunk = "docs/plans/2026-02-16-book-holds/04-route.md";
    let mut terminal = Terminal::start(&project, &["book-holds"], (160, 45));
    terminal.sees("R repair").press("R").sees("change the files").press(ESCAPE).no_longer_sees("change the files");
    assert!(project.read(chunk).contains("assert_below_limit"));
    terminal.press("R").sees("change the files").press(ENTER).sees("Done:");
    assert!(project.read(chunk).contains("ensure_below_limit") && !project.read(chunk).contains("assert_below_limit"));

    let conventions = project.read("docs/plans/00-conventions.md");
    terminal.click("F-002").press("R").sees("change the files").press(ENTER).sees("00-conventions.md").press("n");
    terminal.no_longer_sees("change the files");
    assert!(!project.read(chunk).contains("make_hold"));
    assert_eq!(project.read("docs/plans/00-conventions.md"), conventions);
}

#[test]
fn bad_input_is_one_line_and_the_screen_is_never_taken() {
    let project = Project::new(&[("docs/superpowers/plans/a.md", "---\nreview: [\n---\n# A\n")]);
    for (arguments, told) in [(["plan", "a"], "plans/a.md: line"), (["plan", "gone.md"], "gone.md: no such file")] {
        let mut terminal = Terminal::start(&project, &arguments, (200, 10));
        assert_eq!(terminal.ends(), 2);
        assert!(terminal.text().contains(told) && terminal.text().trim().lines().count() == 1, "{}", terminal.text());
    }
    assert!(project.run(&[]).exits(2).err.contains("use `specwalk check`"));
}

#[test]
fn the_demo_runs_on_a_scratch_copy() {
    let project = Project::new(&[]);
    let mut terminal = Terminal::start(&project, &["demo"], (100, 30));
    terminal
        .sees("rate-limits")
        .press("/rate-limits")
        .press(ENTER)
        .sees("No task covers R4")
        .press("a")
        .press(SAVE)
        .sees("Saved");
    assert_eq!(terminal.press("q").ends(), 0);
    assert_eq!(project.root.read_dir().unwrap().count(), 0);
}

#[test]
fn a_question_with_nothing_to_show_costs_no_stop_and_signing_still_names_it() {
    let plan = "# Keys\n\n## Task 1: Cut\n\n**Files:**\n- Create: `a.py`\n\nRun: `pytest`\nExpected: 1 test passes\n";
    let project = Project::new(&[("docs/superpowers/plans/2026-01-01-keys.md", plan)]);
    let mut terminal = Terminal::start(&project, &["plan", "keys"], (120, 30));
    terminal.sees("2 Findings").press(" ").sees("Nothing is left to decide");
    terminal.press("P").sees("you have not looked at them").press("l").sees("Nothing points to a fault");
}
