//! The walkthrough.

use super::{
    PLAN,
    common::Project,
    terminal::{ENTER, SAVE, Terminal},
};

#[test]
fn it_opens_on_an_overview() {
    let project = Project::demo();
    let mut terminal = Terminal::on_plan(&project);
    terminal.press("W").sees("0 of 6 read").sees("Goal  turn away a flooding client").sees("Size  6 tasks, 9 files");
    terminal.sees("F-001 No task covers R4").sees("needs T1, T2, !T4").sees("src/shelf/app.py  T3");
}

#[test]
fn it_goes_in_dependency_order_and_resumes_where_it_stopped() {
    let project = Project::demo();
    let mut terminal = Terminal::on_plan(&project);
    terminal.press("Wl").sees("1 of 6 read").sees("R1 A token bucket for each client").sees("Unblocks");
    terminal.press("l").sees("2 of 6 read").press("l").sees("Task 4: Read the limit");
    terminal.press("l").sees("Task 3: Answer 429").sees("4 of 6 read");
    terminal.press("a").sees("F-002 fine as is").press(SAVE).sees("Saved").press("q").ends();

    project.edit(PLAN, "60 takes succeed", "61 takes succeed");
    let mut terminal = Terminal::on_plan(&project);
    terminal.press("W").sees("3 of 6 read").sees("↻T1").sees("Task 3: Answer 429").press("W").sees("4 Coverage");
}

#[test]
fn a_task_that_is_done_has_its_real_diff_and_one_key_shows_the_planned_one() {
    let project = Project::demo();
    let mut terminal = Terminal::start(&project, &["plan", "holds"], (200, 50));
    terminal.sees("2 Findings").press("Wl").sees("T1 done").sees("+ class HoldQueue");
    terminal.press("C").sees("Preview ─ T1").press("C").sees("T1 done");
}

#[test]
fn it_opens_on_the_chosen_task_and_space_shows_all_of_it() {
    let project = Project::demo();
    let mut terminal = Terminal::start(&project, &["plan", "rate-limits"], (80, 14));
    terminal.sees("2 Findings").press("/Task 2:").press(ENTER).press("W").sees("1 Task ─ T2");
    terminal.sees("space more").press(" ").no_longer_sees("### Task 2").sees("1 Task ─ T2");
}

/// Two tasks, each of which makes a file of 30 lines.
fn long_tasks() -> Project {
    let mut plan = String::from("# Two files\n\n");
    for task in 1..=2 {
        let code: String = (1..=30).map(|line| format!("value_{task}_{line} = {line}\n")).collect();
        plan += &format!(
            "### Task {task}: Write it\n\n**Files:**\n- Create: `f{task}.py`\n\n```python\n{code}```\n\nRun: `pytest`\nExpected: 1 pass\n\n"
        );
    }
    Project::new(&[("a.md", &plan)])
}

#[test]
fn a_task_is_read_when_its_end_was_seen_and_its_code_costs_space_only_once() {
    let project = long_tasks();
    let mut terminal = Terminal::start(&project, &["plan", "a.md"], (80, 24));
    terminal.sees("2 Findings").press("Wl").sees("1 Task ─ T1").press("l").sees("1 Task ─ T2").sees("0 of 2 read");
    terminal.sees("▸ python, 30 lines").press(" ").sees("+ value_2_13 ").sees("0 of 2 read");
    terminal.press(" ").sees("+ value_2_14 ").press(" ").sees("+ value_2_30 ").sees("1 of 2 read");
    terminal.press(" ").sees("Not read to the end: T1.").press(" ").sees("1 Task ─ T1");
}

#[test]
fn it_ends_on_what_was_decided_and_offers_to_sign() {
    let project = Project::demo();
    let mut terminal = Terminal::on_plan(&project);
    terminal.press("Wlllllll").sees("cannot be signed with 2 CRITICAL findings open").sees("Not decided");
    terminal.press(" ").sees("Retry-After header").press("aaa").sees("F-003 fine as is").press(" ");
    terminal.sees("The plan is not signed yet.  P sign it").sees("Closed").no_longer_sees("Not decided");
    terminal.approve().sees("The plan is signed.").press(SAVE).sees("Saved");
    project.run(&["gate", "plan", PLAN]).exits(0);
}

#[test]
fn leaving_the_walkthrough_leads_back_and_a_refused_signature_to_its_finding() {
    let project = Project::demo();
    let mut terminal = Terminal::on_plan(&project);
    terminal.press("<").sees("OK: signed").press("W").sees("Overview ─").press("W").sees("1 Artifact ─ specs/");
    terminal.press(">WlllP").sees("F-001 is CRITICAL").press("a").sees("F-001 fine as is");
}

#[test]
fn space_shows_every_word_of_a_line_that_is_taller_than_the_page() {
    let words: Vec<String> = (0..300).map(|n| format!("w{n:03}")).collect();
    let project = Project::new(&[("a.md", &format!("## Task 1: A\n\nRun: `make a`\n\n{}\n", words.join(" ")))]);
    let mut terminal = Terminal::start(&project, &["plan", "a.md"], (80, 24));
    terminal.sees("2 Findings").press("Wl").sees("space more");
    for word in &words {
        if !terminal.text().contains(word) {
            terminal.press(" ").sees(word);
        }
    }
}

#[test]
fn the_walk_of_a_spec_without_a_plan_offers_no_diff() {
    let spec = "# Kiln\n\n## R1. Heat\n\nUp.\n\n## R2. Cool\n\nDown.\n";
    let project = Project::new(&[("docs/superpowers/specs/2026-01-01-kiln-design.md", spec)]);
    let mut terminal = Terminal::start(&project, &["spec", "kiln"], (200, 50));
    terminal.sees("2 Findings").press("W").sees("Esc leave");
    assert!(!terminal.text().contains("whole plan"));
    terminal.press("l").sees("Tab pane");
    assert!(!terminal.text().contains("whole plan"));
}
