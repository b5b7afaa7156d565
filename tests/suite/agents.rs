//! `brief`, `import` and `hook`: a model proposes, and a person decides.

use std::time::{Duration, SystemTime};

use crate::common::{Output, Project};
use serde_json::{Value, json};

const PLAN: &str = "docs/superpowers/plans/2026-03-02-rate-limits.md";
const SPEC: &str = "docs/superpowers/specs/2026-03-01-rate-limits-design.md";
const INTENT: &str = "docs/superpowers/intents/2026-02-24-due-reminders-intent.md";

/// Sent from outside the project, so that the project has to be found from the event.
fn hook(project: &Project, event: &str, id: &str, tool: &str, input: Value) -> Output {
    let event = json!({ "hook_event_name": event, "session_id": id, "cwd": project.root, "tool_name": tool, "tool_input": input });
    let mut command = project.command(crate::common::BINARY, &["hook"]);
    command.current_dir(project.home.path());
    crate::common::finish(command, &event.to_string())
}

fn wrote(project: &Project, id: &str, path: &str) -> Output {
    hook(project, "PostToolUse", id, "Edit", json!({ "file_path": project.root.join(path) })).exits(0)
}

fn will_write(project: &Project, id: &str, path: &str) -> Output {
    hook(project, "PreToolUse", id, "Write", json!({ "file_path": project.root.join(path) }))
}

fn will_use(project: &Project, id: &str, skill: &str) -> Output {
    hook(project, "PreToolUse", id, "Skill", json!({ "skill": format!("superpowers:{skill}") }))
}

fn sign_plan(project: &Project) {
    project.run(&["verdict", "accepted", "F-001,F-002", "plan", PLAN]).exits(0);
    project.run(&["sign", "plan", PLAN]).exits(0);
}

#[test]
fn a_brief_has_the_open_questions_their_evidence_and_the_earlier_verdicts() {
    let project = Project::demo();
    project.run(&["verdict", "wontfix", "F-001", "plan", PLAN, "--note", "next release"]).exits(0);
    project.run(&["sign", "plan", PLAN, "--phase", "coverage"]);
    let brief = project.run(&["brief", "rate-limits"]).exits(0).out;
    assert!(brief.contains("### definition-of-done") && brief.contains("T5 has nothing that verifies it"), "{brief}");
    assert!(!brief.contains("### requirements-covered"), "a signed phase has no open question");
    assert!(
        brief.contains("F-001 CRITICAL, wontfix")
            && brief.contains("Note: next release")
            && brief.contains("{\"findings\": [")
    );
}

#[test]
fn import_takes_what_quotes_the_text_and_says_why_it_refuses_the_rest() {
    let project = Project::demo();
    let good = json!({ "check": "definition-of-done", "severity": "critical", "quote": "the 6th take fails", "text": "Untested", "verdict": "accepted" });
    let answer = json!({ "findings": [
        good,
        { "check": "artifacts", "quote": "the 6th take fails" },
        { "check": "artifacts", "quote": "the 7th take fails", "text": "x" },
    ]});
    let output = project.feed(&["import", "plan", PLAN, "--source", "model"], &answer.to_string()).exits(2);
    assert!(output.out.contains("1 imported, 0 already there, 2 refused"));
    assert!(
        output.err.contains("finding 2: it has no `text`")
            && output.err.contains("finding 3: its quote is not in the document")
    );
    let finding = project.checked(&["plan", PLAN])["findings"][3].take();
    assert_eq!(
        [&finding["verdict"], &finding["raised_by"], &finding["phase"], &finding["severity"]],
        ["open", "model", "verifiability", "CRITICAL"]
    );

    let saved = project.read(PLAN);
    let reworded = json!([{ "check": "definition-of-done", "quote": "Expected: the 6th take", "text": "Not tested" }]);
    assert!(project.feed(&["import", "plan", PLAN], &reworded.to_string()).exits(0).out.contains("1 already there"));
    assert!(project.feed(&["import", "plan", PLAN], "Looks fine to me.").exits(2).err.contains("no JSON list"));
    assert_eq!(project.read(PLAN), saved);
}

#[test]
fn a_finding_that_fits_no_checklist_item_is_imported_as_such() {
    let project = Project::demo();
    let answer = json!([
        { "quote": "the 6th take fails", "text": "Which take?", "question": true },
        { "check": "style", "quote": "Guard every route", "text": "Unclear", "severity": "critical" },
    ]);
    assert!(project.feed(&["import", "plan", PLAN], &answer.to_string()).exits(0).out.contains("2 imported"));
    let checked = project.checked(&["plan", PLAN]);
    let imported: Vec<_> =
        checked["findings"].as_array().unwrap().iter().filter(|it| it["raised_by"] == "agent").collect();
    assert!(imported.iter().all(|finding| finding["check"].is_null()));
    assert_eq!([&imported[0]["question"], &imported[1]["severity"]], [&json!(true), &json!("CRITICAL")]);
}

#[test]
fn saving_a_file_that_is_in_no_project_writes_nothing_beside_it() {
    let project = Project::new(&[("notes.md", "# Notes\n\n### Task 1: Write\n")]);
    project.run(&["check", "plan", "notes.md", "--write"]);
    assert!(project.read("notes.md").starts_with("---\nreview:"));
    assert_eq!(project.root.read_dir().unwrap().count(), 1);
}

#[test]
fn after_a_write_the_agent_hears_of_findings_and_nothing_of_what_is_valid() {
    let project = Project::demo();
    let told = wrote(&project, "one", PLAN).json()["hookSpecificOutput"].take();
    assert_eq!(told["hookEventName"], "PostToolUse");
    assert!(told["additionalContext"].as_str().unwrap().contains("No task covers R4"));
    assert_eq!(wrote(&project, "one", SPEC).out + &wrote(&project, "one", "README.md").out, "");
    assert_eq!(project.git(&["status", "--porcelain"]), "");

    let tasks: String =
        (1..400).map(|number| format!("### Task {number}: Step 🚀 {number}\n\n- TBD: {number}\n\n")).collect();
    project.write(PLAN, tasks);
    let told = wrote(&project, "one", PLAN).json()["hookSpecificOutput"]["additionalContext"].take();
    assert!(told.as_str().unwrap().encode_utf16().count() < 10_000);
}

#[test]
fn a_skill_is_gated_by_that_agents_own_document() {
    let project = Project::demo();
    wrote(&project, "one", INTENT);
    let refusal = will_use(&project, "one", "brainstorming").exits(2).err;
    assert!(refusal.contains(&format!("specwalk intent {INTENT}")) && !refusal.contains("sign"), "{refusal}");
    will_use(&project, "other", "brainstorming").exits(0);
    will_use(&project, "one", "writing-plans").exits(0);

    project.edit(SPEC, "Serves O3.", "Serves O1.");
    wrote(&project, "one", SPEC);
    will_use(&project, "one", "writing-plans").exits(2);
    will_write(&project, "other", PLAN).exits(2);
    will_write(&project, "one", "docs/superpowers/plans/2026-03-09-another-name.md").exits(2);
    will_write(&project, "other", "docs/superpowers/plans/2026-03-09-another-name.md").exits(0);
}

#[test]
fn carrying_a_plan_out_claims_the_newest_and_ticks_keep_it_open() {
    let project = Project::demo();
    will_write(&project, "one", "src/new.py").exits(0);
    assert!(will_use(&project, "one", "executing-plans").exits(2).err.contains(PLAN));
    will_write(&project, "one", "src/new.py").exits(2);
    will_write(&project, "one", "docs/superpowers/notes.txt").exits(0);
    will_write(&project, "other", "src/new.py").exits(0);

    sign_plan(&project);
    project.write(PLAN, project.read(PLAN).replace("- [ ]", "- [x]"));
    will_use(&project, "one", "subagent-driven-development").exits(0);
    will_write(&project, "one", "src/new.py").exits(0);
    assert!(will_use(&project, "one", "finishing-a-development-branch").exits(2).err.contains("specwalk result"));
}

#[test]
fn an_intent_that_has_a_plan_has_no_result_to_gate() {
    let project = Project::demo();
    wrote(&project, "one", "docs/superpowers/intents/2026-03-02-rate-limits-intent.md");
    will_use(&project, "one", "finishing-a-development-branch").exits(0);
    wrote(&project, "one", INTENT);
    will_use(&project, "one", "finishing-a-development-branch").exits(2);
}

#[test]
fn a_package_with_documents_of_its_own_is_still_code() {
    let project = Project::demo();
    project.write("src/docs/specs/a.md", "# A\n");
    wrote(&project, "one", PLAN);
    will_write(&project, "one", "src/new.py").exits(2);
}

#[test]
fn a_plan_that_has_not_changed_for_two_hours_gates_no_code() {
    let project = Project::demo();
    wrote(&project, "one", PLAN);
    let file = std::fs::File::options().write(true).open(project.root.join(PLAN)).unwrap();
    file.set_modified(SystemTime::now() - Duration::from_secs(2 * 3_600 + 60)).unwrap();
    will_write(&project, "one", "src/new.py").exits(0);
}

#[test]
fn no_id_and_every_fault_of_its_own_let_the_agent_through() {
    let project = Project::demo();
    will_use(&project, "", "executing-plans").exits(0);
    for input in ["", "{", "[1]", "{\"session_id\": 7}"] {
        project.feed(&["hook"], input).exits(0);
    }
    project.feed(&["hook", "--no-such-flag"], "{}").exits(0);
}

#[test]
fn a_typo_in_the_configuration_is_told_and_opens_no_gate() {
    let project = Project::demo();
    project.write(".specwalk.toml", "nonsense = true");
    let told = will_write(&project, "one", "src/new.py").exits(0).json();
    assert!(told["systemMessage"].as_str().unwrap().contains("nonsense"));
    let refusal = will_use(&project, "one", "executing-plans").exits(2).err;
    assert!(refusal.contains("nonsense") && refusal.contains(PLAN), "{refusal}");
}

#[test]
fn typed_skills_and_notebooks_are_gated() {
    let project = Project::demo();
    wrote(&project, "one", PLAN);
    hook(&project, "PreToolUse", "one", "NotebookEdit", json!({ "notebook_path": "src/a.ipynb" })).exits(2);
    let typed = |name: &str| {
        let event = json!({ "hook_event_name": "UserPromptExpansion", "session_id": "one", "command_name": name });
        project.feed(&["hook"], &event.to_string()).code
    };
    assert_eq!([typed("superpowers:executing-plans"), typed("review")], [2, 0]);
}

#[test]
fn a_skill_claims_no_plan_of_another_format() {
    let project = Project::new(&[(".kiro/specs/a/tasks.md", "- [ ] 1. Build it\n")]);
    will_use(&project, "one", "executing-plans").exits(0);
    will_write(&project, "one", "src/new.py").exits(0);
}

#[test]
fn the_gates_follow_an_agent_into_a_linked_worktree() {
    let mut project = Project::demo();
    let (main, tree) = (project.root.clone(), project.root.join(".worktrees/work"));
    project.git(&["worktree", "add", "-q", ".worktrees/work", "-b", "work"]);
    let uncommitted = "docs/superpowers/plans/2026-05-01-later.md";
    project.write(uncommitted, "# Later\n");
    wrote(&project, "one", PLAN);
    wrote(&project, "other", uncommitted);
    project.root.clone_from(&tree);
    will_write(&project, "one", "src/new.py").exits(2);
    assert!(will_write(&project, "other", "src/new.py").exits(2).err.contains(uncommitted));
    assert!(will_use(&project, "other", "executing-plans").exits(2).err.contains(uncommitted));

    project.root = main;
    sign_plan(&project);
    project.root = tree;
    will_write(&project, "one", "src/new.py").exits(0);
    will_use(&project, "one", "finishing-a-development-branch").exits(2);
}
