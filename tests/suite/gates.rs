//! A gate opens, and an id is taken, only for what somebody saw.

use crate::common::{Project, chain::*};

fn signed() -> Project {
    let project = labels();
    project.commit("Start");
    project.run(&["sign", "labels"]).exits(0);
    project
}

/// The exit status of the plain gate and of the strict one.
fn gates(project: &Project, stage: &str) -> [i32; 2] {
    [&["gate", stage, PLAN][..], &["gate", stage, PLAN, "--strict"]].map(|call| project.run(call).code)
}

#[test]
fn a_strict_gate_closes_when_the_spec_is_gone_renamed_or_unreadable() {
    let spoilers: [fn(&Project); 4] = [
        |project| drop(project.git(&["rm", "-qf", SPEC])),
        |project| drop(project.git(&["mv", SPEC, "docs/superpowers/specs/2026-04-02-stickers-design.md"])),
        |project| project.write(SPEC, [0, 159, 146, 150]),
        |project| project.write(SPEC, project.read(SPEC).replacen("review:", "review: [", 1)),
    ];
    for spoil in spoilers {
        let project = signed();
        assert_eq!(gates(&project, "plan"), [0, 0]);
        spoil(&project);
        assert_eq!(gates(&project, "plan"), [0, 1]);
    }
}

#[test]
fn signing_again_vouches_for_a_spec_that_went_and_for_one_that_came() {
    let project = signed();
    let spec = project.read(SPEC);
    project.git(&["rm", "-qf", SPEC]);
    project.run(&["sign", "plan", PLAN]).exits(0);
    assert_eq!(gates(&project, "plan"), [0, 0]);
    project.write(SPEC, spec);
    project.run(&["gate", "plan", PLAN, "--strict"]).exits(1).says("spec was added after");
    assert_eq!(project.checked(&["plan", PLAN])["state"], "stale");
    project.run(&["sign", "plan", PLAN]).exits(0);
    assert_eq!(gates(&project, "plan"), [0, 0]);
}

#[test]
fn a_strict_result_stands_on_a_signed_plan_and_its_spec() {
    let project = labels();
    project.commit("Start");
    project.write("notes.txt", "Some work\n");
    let ids = each(&project.checked(&["result", PLAN])["findings"], "id").join(",");
    project.run(&["verdict", "accepted", &ids, "result", PLAN]).exits(0);
    project.run(&["sign", "result", PLAN]).exits(0);
    assert_eq!(gates(&project, "result"), [0, 1]);
    project.run(&["sign", "plan", PLAN]).exits(0);
    assert_eq!(gates(&project, "result"), [0, 0]);
    project.write(SPEC, project.read(SPEC) + "\nLabels are red.\n");
    assert_eq!(gates(&project, "result"), [0, 1]);
}

#[test]
fn a_body_with_conflict_markers_cannot_be_signed_but_an_example_of_them_can() {
    let (project, markers) = (labels(), "<<<<<<< HEAD\none\n=======\ntwo\n>>>>>>> other\n");
    let plan = project.read(PLAN);
    for spoiled in [markers.to_owned(), format!("```python\n{markers}```\n")] {
        project.write(PLAN, format!("{plan}\n{spoiled}"));
        is_refused(&project, &["sign", "plan", PLAN], &[PLAN, "merge-conflict marker"]);
    }
    project.write(PLAN, format!("{plan}\n```text\n{markers}```\n"));
    project.run(&["sign", "plan", PLAN]).exits(0);
}

#[test]
fn an_id_that_has_passed_to_another_finding_is_refused() {
    let project = blocked();
    project.run(&["check", "plan", PLAN]).exits(1).says("F-001");
    project.write(PLAN, project.read(PLAN).replacen("\n", "\n\nTODO: name the printer\n", 1));
    is_refused(&project, &["verdict", "accepted", "F-001", "plan", PLAN], &["F-001", "now F-002"]);
    is_refused(&project, &["reply", "F-001", "plan", PLAN, "--text", "Hm"], &["F-001", "now F-002"]);
    project.run(&["check", "plan", PLAN]).exits(1);
    project.run(&["verdict", "accepted", "F-002", "plan", PLAN]).exits(0);
    assert_eq!(stored(&project, PLAN)["review"]["findings"][1]["fragment"], PLACEHOLDER);
}

#[test]
fn a_finding_goes_with_its_task_when_the_tasks_are_renumbered() {
    for title in ["Task 3: Whistle", "Task 3: Make it sing"] {
        let project =
            Project::new(&[(PLAN, "# Plan\n\n### Task 1: Heat\n\nBoil.\n\n### Task 2: Whistle\n\nBe loud.\n")]);
        let answer = r#"[{"check": "definition-of-done", "quote": "Be loud.", "text": "How loud?"}]"#;
        project.feed(&["import", "plan", PLAN], answer).exits(0);
        project.edit(PLAN, "Task 2: Whistle", &format!("Task 2: Pour\n\nTilt.\n\n### {title}"));
        let findings = project.checked(&["plan", PLAN])["findings"].take();
        let finding = findings.as_array().unwrap().iter().find(|it| it["text"] == "How loud?").unwrap();
        assert_eq!(finding["line"], project.read(PLAN).lines().count());
        assert_eq!(finding["section"], title);
    }
}

#[test]
fn a_formatter_costs_no_signature_and_no_report() {
    let (project, report) = (signed(), "docs/superpowers/reports/labels-results.html");
    for path in [INTENT, SPEC, PLAN] {
        project.write(path, project.read(path).replacen("\n---\n", "\n---\n\n", 1));
    }
    project.edit(
        report,
        r#"<meta name="generator" content="specwalk">"#,
        "<meta\n  name='generator'\n  content='specwalk' />",
    );
    project.run(&["check", "labels", "--write"]).exits(0);
    assert_eq!(gates(&project, "plan"), [0, 0]);
    assert_eq!(project.checked(&["plan", PLAN])["state"], "ok");
    assert!(!project.root.join(report.replace(".html", ".specwalk.html")).exists());
}

#[test]
fn a_document_with_toml_frontmatter_stays_as_it_is() {
    let project = labels();
    let text = format!("+++\ntitle = 'Labels'\n+++\n\n{}\n---\n\nThe end", project.read(PLAN));
    project.write(PLAN, &text);
    project.run(&["sign", "plan", PLAN]).exits(0);
    assert_eq!((project.read(PLAN), gates(&project, "plan")), (text.clone(), [0, 0]));
    project.write(PLAN, text + " is near.\n");
    assert_eq!(gates(&project, "plan"), [1, 1]);
}

#[test]
fn a_change_keeps_its_review_while_namesakes_come_and_go() {
    let tasks = |place: &str| format!("openspec/changes/{place}/lockers/tasks.md");
    let (pool, gym) = (tasks("pool"), tasks("gym"));
    let project = Project::new(&[(&pool, "## 1. Build\n\n- [ ] 1.1 Add `pool.py`\n")]);
    for place in ["pool", "gym"] {
        project.write(&tasks(place).replace("tasks.md", ".openspec.yaml"), "schema: spec-driven\nskip_specs: true\n");
    }
    let gate = |path: &str| project.run(&["gate", "plan", path]);
    project.run(&["sign", "plan", &pool]).exits(0);
    project.write(&gym, project.read(&pool));
    gate(&pool).exits(0);
    gate(&gym).exits(1).says("no review is recorded");

    // The first release did not store the folder.
    project.edit(".specwalk/openspec/lockers.yaml", "folder: openspec/changes/pool/lockers\n", "");
    project.edit(&gym, "pool.py", "gym.py");
    gate(&pool).exits(0);
    project.run(&["sign", "plan", &gym]).exits(0);
    std::fs::remove_dir_all(project.root.join("openspec/changes/pool")).unwrap();
    gate(&gym).exits(0);
}
