//! A GSD phase through the real binary, from its review to its archive.

use crate::common::Project;

const PHASE: &str = ".planning/phases/02-holds";
const ROADMAP: &str = ".planning/ROADMAP.md";
const REQUIREMENTS: &str = ".planning/REQUIREMENTS.md";

fn signed() -> Project {
    let project = Project::fixture("gsd");
    project.commit("Plan the holds");
    project.run(&["sign", "plan", "02-holds"]).exits(0);
    project
}

#[test]
fn a_phase_is_traced_from_any_of_its_plans() {
    let project = Project::fixture("gsd");
    let trace = project.run(&["trace", &format!("{PHASE}/02-02-PLAN.md"), "--format", "json"]).exits(0).json();
    assert_eq!(trace["tasks"].as_array().unwrap().len(), 4);
    assert_eq!(trace["tasks"][2]["id"], "02-02-T1");
    assert_eq!(trace["tasks"][2]["depends_on"][0], "02-01-T2");
    assert_eq!(trace["requirements"][1]["links"][0]["task"], "02-02-T1");
}

#[test]
fn progress_and_archiving_cost_no_review() {
    let project = signed();
    project.edit(ROADMAP, "**Plans**: TBD", "**Plans**: 2/2\n\nPlans:\n- [x] 02-01-PLAN.md\n\n### Phase 3: Fines");
    project.edit(ROADMAP, "### Phase 2: Holds", "### Phase 2: Holds ✓\n**Status**: complete");
    project.edit(ROADMAP, "Not started", "Complete");
    project.edit(REQUIREMENTS, "- [ ] **HOLD-01**", "- [ ] **FINE-01**: Fines\n- [x] **HOLD-01**");
    project.edit(REQUIREMENTS, "Pending", "Complete");
    project.write(&format!("{PHASE}/02-01-SUMMARY.md"), "Done.\n");
    project.run(&["gate", "plan", "02-holds", "--strict"]).exits(0);

    std::fs::create_dir_all(project.root.join(".planning/milestones")).unwrap();
    for (from, to) in [(ROADMAP, "ROADMAP.md"), (REQUIREMENTS, "REQUIREMENTS.md"), (".planning/phases", "phases")] {
        project.git(&["mv", from, &format!(".planning/milestones/v1.0-{to}")]);
    }
    project.write(ROADMAP, "### Phase 2: Search\n**Goal**: Find a book\n");
    project.run(&["gate", "plan", "02-holds", "--strict"]).exits(0);
}

#[test]
fn a_change_to_what_the_phase_must_deliver_does() {
    let context = format!("{PHASE}/02-CONTEXT.md");
    for (path, word) in [(ROADMAP, "nobody collects"), (REQUIREMENTS, "A hold expires"), (&context, "seven")] {
        let project = signed();
        project.edit(path, word, "something else");
        project.run(&["gate", "plan", "02-holds", "--strict"]).exits(1);
    }
}

#[test]
fn the_result_compares_the_tasks_with_the_changes() {
    let project = signed();
    project.write("src/holds.py", "QUEUES = {}\n");
    project.write("tests/test_holds.py", "def test_order(): pass\n");
    let result = project.checked(&["result", "02-holds"]);
    let statuses: Vec<&str> =
        result["tasks"].as_array().unwrap().iter().filter_map(|it| it["status"].as_str()).collect();
    assert_eq!(statuses, ["done", "done", "missing", "manual"]);
}
