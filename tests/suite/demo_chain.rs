//! The demo's chain topics show what they are there to show.

use crate::common::Project;
use serde_json::Value;

fn each<'a>(list: &'a Value, field: &str) -> Vec<&'a str> {
    list.as_array().into_iter().flatten().filter_map(|entry| entry[field].as_str()).collect()
}

#[test]
fn the_recorded_reviews_are_valid() {
    let demo = Project::demo();
    let signed: [(&str, &[&str]); 3] = [
        ("late-fines", &["intent", "spec", "plan", "result"]),
        ("holds", &["spec", "plan"]),
        ("rate-limits", &["intent", "spec"]),
    ];
    for (topic, stages) in signed {
        for stage in stages {
            demo.run(&["gate", "--strict", stage, topic]).exits(0);
        }
    }
}

#[test]
fn the_newest_plan_has_its_three_faults_and_is_not_begun() {
    let demo = Project::demo();
    let plan = demo.checked(&["plan"]);
    assert_eq!(plan["topic"], "rate-limits");
    assert_eq!(each(&plan["findings"], "rule"), ["uncovered-requirement", "needs-later-task", "unverified-task"]);
    assert_eq!(demo.checked(&["result", "rate-limits"])["state"], "pending");
}

#[test]
fn the_part_implemented_topic_shows_every_status() {
    let result = Project::demo().checked(&["result", "holds"]);
    assert_eq!(each(&result["tasks"], "status"), ["done", "partial", "missing", "manual"]);
    assert_eq!(result["excess"], serde_json::json!(["src/shelf/export.py"]));
}

#[test]
fn suggestions_find_the_tasks_of_a_spec_without_ids() {
    let trace = Project::demo().run(&["trace", "plan", "holds", "--format", "json"]).json();
    let rows = trace["requirements"].as_array().into_iter().flatten();
    assert_eq!(rows.map(|row| each(&row["links"], "task")[0]).collect::<Vec<_>>(), ["T1", "T2", "T3", "T4"]);
}

#[test]
fn the_flawed_intent_has_findings_in_four_phases() {
    let intent = Project::demo().checked(&["intent", "due-reminders"]);
    let mut phases = each(&intent["findings"], "phase");
    phases.dedup();
    assert_eq!(phases, ["structure", "consistency", "completeness", "clarity"]);
}

#[test]
fn the_finished_topic_stays_clean_and_no_other_format_is_begun() {
    let demo = Project::demo();
    assert_eq!(demo.checked(&["result", "late-fines"])["findings"], serde_json::json!([]));
    for topic in ["reading-lists", "001-book-reviews", "add-branch-transfers"] {
        assert_eq!(demo.checked(&["result", topic])["state"], "pending", "{topic}");
    }
}

#[test]
fn the_list_starts_with_the_chain() {
    let list = Project::demo().run(&["status", "--format", "json"]).json();
    assert_eq!(each(&list["topics"], "topic")[..4], ["rate-limits", "due-reminders", "holds", "late-fines"]);
}
