//! A model proposes in the background, and a person decides.

use crate::{
    common::Project,
    stored,
    terminal::{SAVE, Terminal},
};

fn with_advisor(script: &str, more: &str) -> (Project, Terminal) {
    let project = Project::demo();
    project.write("../advisor.sh", script);
    project.write("../config/specwalk/config.toml", format!("advisor = \"sh ../advisor.sh\"\n{more}"));
    let terminal = Terminal::on_plan(&project);
    (project, terminal)
}

#[test]
fn its_answer_arrives_open_and_never_twice() {
    let script = r#"cat > ../brief; echo 'Found one: ```json
{"findings": [{"check": "definition-of-done", "quote": "the 6th take fails", "text": "The default is untested"}]}
``` Good luck.'"#;
    let (project, mut terminal) = with_advisor(script, "");
    terminal.press("@").sees("1 imported").press("@").sees("0 imported, 1 already there").press(SAVE).sees("Saved");
    assert!(project.read("../brief").contains("### definition-of-done"));
    assert_eq!([&stored(&project, "F-004")["verdict"], &stored(&project, "F-004")["raised_by"]], ["open", "advisor"]);
}

#[test]
fn a_failure_a_time_out_and_a_cancellation_lose_nothing() {
    let (_project, mut terminal) = with_advisor("echo 'no credit' >&2; exit 3", "");
    terminal.press("a@").sees("The advisor failed").sees("no credit").sees("1 unsaved");

    let (_project, mut terminal) = with_advisor("sleep 600", "advisor_timeout_seconds = 0");
    terminal.press("a@").sees("gave no answer").sees("1 unsaved");

    let (_project, mut terminal) = with_advisor("sleep 600", "");
    terminal.press("@").sees("advisor…").press("a@").sees("cancelled").sees("1 unsaved");
}

#[test]
fn a_project_cannot_name_an_advisor() {
    let project = Project::demo();
    Terminal::on_plan(&project).press("@").sees("No advisor is set");
    project.write(".specwalk.toml", "advisor = \"true\"\n");
    assert!(project.run(&["status"]).exits(2).err.contains("`advisor`"));
}
