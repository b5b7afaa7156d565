//! A model proposes in the background, and a person decides.

use super::{
    common::{BINARY, Project},
    stored,
    terminal::{ENTER, SAVE, Terminal},
};

fn with_advisor(script: &str, more: &str) -> (Project, Terminal) {
    let project = Project::demo();
    project.write("../advisor.sh", script);
    project.write("../config/specwalk/config.toml", format!("advisor = \"sh ../advisor.sh\"\n{more}"));
    let terminal = Terminal::on_plan(&project);
    (project, terminal)
}

fn with_programs(project: &Project) -> Terminal {
    let variables = [("PATH", &*project.path_with_programs())];
    let mut terminal = Terminal::run(project, &[BINARY, "plan", "rate-limits"], (160, 45), &variables);
    terminal.sees("2 Findings");
    terminal
}

#[test]
fn with_none_set_it_offers_the_agents_on_the_path_and_remembers_the_choice() {
    let (project, config) = (Project::demo(), "../config/specwalk/config.toml");
    project.write(config, "[keys]\nsave = \"f2\"\n");
    project.write_program("codex", "echo []");
    project.write_program("gemini", "exit 1");
    let mut terminal = with_programs(&project);
    assert!(!terminal.press("@").sees("Gemini CLI").text().contains("Claude Code"));
    terminal.press(ENTER).sees("0 imported").press("j").no_longer_sees("0 imported").press("@").sees("0 imported");
    let remembered = project.read(config);
    assert!(remembered.starts_with("advisor = \"codex exec ") && remembered.ends_with("\"\n[keys]\nsave = \"f2\"\n"));
}

#[test]
fn every_refused_finding_is_listed_with_its_reason() {
    let script = r#"echo '[{"quote": "not in it", "text": "First worry"}, {"text": "Second worry"}]'"#;
    let (_project, mut terminal) = with_advisor(script, "");
    terminal.press("@").sees("its quote is not in the document").sees("First worry");
    terminal.sees("finding 2: it has no `quote`").sees("Second worry");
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
    with_programs(&project).press("@").sees("No advisor is set");
    project.write(".specwalk.toml", "advisor = \"true\"\n");
    assert!(project.run(&["status"]).exits(2).err.contains("`advisor`"));
}
