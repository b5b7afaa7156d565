//! Recording how far the work is changes no signature. Any other edit still does.

use crate::common::Project;

/// Signs the plan, and makes the two edits in turn.
fn only_the_second_edit_counts(project: &Project, topic: &str, path: &str, edits: [(&str, &str); 2]) {
    project.run(&["sign", "plan", topic]).exits(0);
    for ((old, new), status) in edits.into_iter().zip([0, 1]) {
        project.edit(path, old, new);
        project.run(&["gate", "plan", topic, "--strict"]).exits(status);
    }
}

#[test]
fn a_json_tasks_status_is_progress() {
    let task = r#"{
  "id": "TASK-001",
  "title": "Store holds",
  "requirement_refs": ["REQ-001"],
  "action": "Add the table `holds` to src/holds.py, with the member and the book",
  "read_first": ["src/holds.py"],
  "files": [{"path": "src/holds.py", "action": "create"}],
  "convergence": {"criteria": ["`pytest` exits 0"]}
}
"#;
    let plan = r#"{"task_ids": ["TASK-001"], "requirement_refs": ["REQ-001"]}"#;
    let path = ".workflow/scratch/holds/.task/TASK-001.json";
    let project = Project::new(&[(".workflow/scratch/holds/plan.json", plan), (path, task)]);
    let done = "]},\n  \"status\": \"completed\",\n  \"completed_at\": \"2026-03-02\"\n}";
    only_the_second_edit_counts(&project, "holds", path, [("]}\n}", done), ("Store", "Drop")]);
}

#[test]
fn the_status_column_of_an_overview_is_progress() {
    let edits = [("| Pending |", "| ✅ Done |"), ("**Goal:**", "**Goal:** Never")];
    only_the_second_edit_counts(&Project::fixture("chunks"), "holds", "docs/plans/holds/00-overview.md", edits);
}

#[test]
fn a_status_in_a_milestones_roadmap_is_progress() {
    let edits = [("status: pending", "status: done"), ("keeps its tags", "loses its tags")];
    let (project, roadmap) = (Project::fixture("milestone"), ".nubos-pilot/roadmap.yaml");
    project.edit(roadmap, "name: Store", "name: Store, status: pending");
    only_the_second_edit_counts(&project, "M001", roadmap, edits);
}
