//! Kiro, Spec Kit and OpenSpec projects, through the real binary.

use std::fs;

use crate::common::Project;
use serde_json::Value;

const KIRO_TASKS: &str = ".kiro/specs/予約通知/tasks.md";
const SPECKIT_TASKS: &str = "specs/004-overdue-fines/tasks.md";
const CHANGE: &str = "openspec/changes/extend-loans";

fn each(list: &Value, field: &str) -> Vec<String> {
    let text = |entry: &Value| entry[field].as_str().unwrap_or_default().to_owned();
    list.as_array().into_iter().flatten().map(text).collect()
}

fn documents(project: &Project, target: &str) -> Value {
    project.run(&["check", target, "--force", "--keep-going", "--format", "json"]).json()["documents"].take()
}

fn rules(project: &Project, target: &str) -> Vec<String> {
    let documents = documents(project, target);
    let mut rules: Vec<_> =
        documents.as_array().into_iter().flatten().flat_map(|it| each(&it["findings"], "rule")).collect();
    rules.sort();
    rules
}

#[test]
fn one_project_lists_all_three_and_clean_topics_are_quiet() {
    let project = Project::fixture("toolkits");
    let mut topics = each(&documents(&project, "--all"), "topic");
    topics.sort();
    topics.dedup();
    assert_eq!(topics, ["004-overdue-fines", "extend-loans", "予約通知"]);
    assert_eq!(rules(&project, "--all"), [""; 0]);
    assert_eq!(each(&documents(&project, CHANGE), "stage")[..3], ["intent", "spec", "plan"]);
}

#[test]
fn files_as_people_save_them_give_the_same_findings() {
    let project = Project::fixture("toolkits");
    project.edit(SPECKIT_TASKS, "src/account.py", "src/fines.py");
    project.edit(KIRO_TASKS, "1.2_", "1.3_");
    let expected = ["toolkit-parallel-writes", "uncovered-requirement", "unknown-requirement"];
    assert_eq!(rules(&project, "--all"), expected);
    for path in [KIRO_TASKS, SPECKIT_TASKS] {
        let text = project.read(path).replace("- [ ]", "* [X]").replace("  ", "\t").replace('\n', "\r\n");
        project.write(path, format!("\u{feff}{}", text.trim_end()));
    }
    assert_eq!(rules(&project, "--all"), expected);
}

#[test]
fn japanese_criteria_find_their_tasks_without_citations() {
    let project = Project::fixture("toolkits");
    let first_links = |field: &str| {
        let trace = project.run(&["trace", "plan", KIRO_TASKS, "--format", "json"]).exits(0).json();
        each(&trace["requirements"].as_array().unwrap().iter().map(|it| it["links"][0].clone()).collect(), field)
    };
    assert_eq!(first_links("kind"), ["cited"; 3]);
    let text = project.read(KIRO_TASKS);
    project.write(KIRO_TASKS, text.lines().filter(|line| !line.contains("_Req")).collect::<Vec<_>>().join("\n"));
    assert_eq!(first_links("kind"), ["suggested"; 3]);
    assert_eq!(first_links("task"), ["T1.1", "T1.2", "T2"]);
}

#[test]
fn a_review_leaves_the_documents_alone_and_outlives_ticks_and_archiving() {
    let project = Project::fixture("toolkits");
    let tasks = format!("{CHANGE}/tasks.md");
    let before = project.read(&tasks);
    for stage in ["intent", "spec", "plan"] {
        project.run(&["sign", stage, "extend-loans"]).exits(0);
    }
    assert_eq!(project.read(&tasks), before);
    assert!(project.root.join(".specwalk/openspec/extend-loans.yaml").exists() && !project.root.join("docs").exists());

    project.write(&tasks, before.replace("[ ]", "[x]").replace("\n-", "\n\n\n-"));
    let archived = project.root.join("openspec/changes/archive/2026-02-01-extend-loans");
    fs::create_dir(archived.parent().unwrap()).unwrap();
    fs::rename(project.root.join(CHANGE), &archived).unwrap();
    for stage in ["intent", "spec", "plan"] {
        project.run(&["gate", stage, "extend-loans"]).exits(0);
    }
    fs::write(archived.join("tasks.md"), before.replace("28", "21")).unwrap();
    project.run(&["gate", "plan", "extend-loans"]).exits(1);
}

#[test]
fn each_toolkit_has_a_result() {
    let project = Project::fixture("toolkits");
    project.commit("specify");
    project.edit(SPECKIT_TASKS, "[ ]", "[x]");
    assert_eq!(project.checked(&["result", "予約通知"])["state"], "pending");
    for path in ["src/notify/mailer.py", "src/fines.py", "src/loans.py"] {
        project.write(path, format!("NAME = {path:?}\n"));
    }
    let statuses = |topic| each(&project.checked(&["result", topic])["tasks"], "status");
    assert_eq!(statuses("予約通知"), ["done", "manual", "missing"]);
    assert_eq!(statuses("004-overdue-fines"), ["done", "missing", "missing"]);
    assert_eq!(statuses("extend-loans"), ["done", "manual"]);
}

#[test]
fn the_demo_topics_show_their_planted_faults() {
    let project = Project::demo();
    let planted =
        |topic| rules(&project, topic).into_iter().filter(|it| !it.starts_with("result-")).collect::<Vec<_>>();
    assert_eq!(planted("reading-lists"), ["uncovered-requirement", "unknown-requirement", "vague-word"]);
    assert_eq!(planted("001-book-reviews"), ["toolkit-parallel-writes", "toolkit-unfilled"]);
    assert_eq!(planted("add-branch-transfers"), ["openspec-no-scenario", "openspec-unknown-target"]);
}
