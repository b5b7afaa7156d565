//! A project that has never seen specwalk: what is found from its top, and what is offered when nothing is.

use crate::common::Project;

const PLAN: &str = "# Holds\n\n### Task 1: Store them\n\nRun: `pytest`\n";
const TASKS: &str = "- [ ] 1. Store them\n";

fn topics(project: &Project) -> Vec<String> {
    let status = project.run(&["status", "--format", "json"]).exits(0).json();
    let topics = status["topics"].as_array().expect("a list").iter();
    let mut names: Vec<String> =
        topics.map(|it| format!("{} {}", it["format"], it["topic"]).replace('"', "")).collect();
    names.sort();
    names
}

fn monorepo() -> Project {
    let project = Project::new(&[
        (".gitignore", "scratch/\n"),
        ("docs/plans/2026-03-01-top.md", PLAN),
        ("apps/web/.kiro/specs/login/tasks.md", TASKS),
        ("libs/store/core/docs/plans/2026-03-02-holds.md", PLAN),
        ("api/specs/001-fines/tasks.md", TASKS),
        ("scratch/docs/plans/2026-03-03-ignored.md", PLAN),
        ("node_modules/left-pad/docs/plans/2026-03-04-theirs.md", PLAN),
    ]);
    project.commit("Start");
    project
}

#[test]
fn the_topics_of_every_package_are_listed_from_the_top() {
    let expected = ["chain libs/store/core/holds", "chain top", "kiro apps/web/login", "speckit api/001-fines"];
    let project = monorepo();
    assert_eq!(topics(&project), expected);
    project.write(".specwalk.toml", "report = false\n");
    assert_eq!(topics(&project).len(), expected.len());
}

#[test]
fn a_packages_topic_has_one_review_however_it_is_named() {
    let project = monorepo();
    project.run(&["sign", "plan", "login"]).exits(0);
    assert!(project.root.join("apps/web/.specwalk/kiro/login.yaml").is_file());
    for name in ["apps/web/login", "apps/web/.kiro/specs/login/tasks.md"] {
        project.run(&["gate", "plan", name]).exits(0);
    }
    let all = project.run(&["gate", "plan", "--all"]).exits(1).out;
    assert!(all.contains("plan libs/store/core/docs/plans/2026-03-02-holds.md: "), "{all}");
}

#[test]
fn checking_all_writes_into_each_package_and_prints_paths_from_the_top() {
    let project = monorepo();
    project.write("apps/web/.kiro/specs/login/tasks.md", "- [ ] 1. Store them\n  - TBD\n");
    for format in ["text", "json", "markdown", "sarif", "github"] {
        let out = project.run(&["check", "plan", "--all", "--force", "--format", format]).exits(1).out;
        assert!(out.contains("apps/web/.kiro/specs/login/tasks.md") && !out.contains("web/apps"), "{format}: {out}");
    }
    let out = project.run(&["check", "plan", "--all", "--write"]).exits(1).out;
    assert!(out.contains("libs/store/core/docs/TODO.md"), "{out}");
    assert!(project.read("libs/store/core/docs/TODO.md").contains("| holds |"));
}

#[test]
fn with_no_topic_the_files_that_look_like_plans_are_offered() {
    let project = Project::new(&[("notes/next.md", PLAN), ("README.md", "# Shelf\n\n1. Install\n2. Run\n")]);
    let said = project.run(&["status"]).exits(2).err;
    assert!(said.contains("`specwalk plan notes/next.md`") && !said.contains("README"), "{said}");
}
