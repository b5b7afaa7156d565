//! What a CI job or a commit hook sees: SARIF, annotations, `--changed`, progress and closed pipes.

use std::io::Read;

use crate::common::{BINARY, Project};
use serde_json::{Value, json};

const PLAN_PATH: &str = "docs/superpowers/plans/loans.md";
const SOUND: &str = "# Loans\n\n### Task 1: Lend\n\n**Files:**\n- Create: `src/lend.py`\n\nRun: `pytest`\nExpected: 2 passed\n\n\
    ### Task 2: Renew\n\n**Files:**\n- Create: `src/renew.py`\n\nRun: `pytest`\nExpected: 3 passed\n";

/// With a placeholder at line 5, and an order violation at line 7.
fn faulty() -> String {
    SOUND.replace("Lend\n", "Lend\n\nTBD: 50%, a::b\n\n**Depends on:** Task 2\n")
}

fn sarif(project: &Project, more: &[&str]) -> Value {
    project.run(&[&["check", "--all", "--keep-going", "--format", "sarif"], more].concat()).json()["runs"][0].take()
}

#[track_caller]
fn result_of<'a>(run: &'a Value, rule: &str) -> &'a Value {
    let results = run["results"].as_array().expect("results");
    results.iter().find(|result| result["ruleId"] == rule).unwrap_or_else(|| panic!("no {rule} in {run:#}"))
}

#[test]
fn sarif_has_levels_places_and_rule_help() {
    let project = Project::new(&[("docs/superpowers/plans/план #1.md", &faulty())]);
    let log = project.run(&["check", "--all", "--keep-going", "--format", "sarif"]).exits(1).json();
    assert_eq!(log["version"], "2.1.0");
    let (run, result) = (&log["runs"][0], result_of(&log["runs"][0], "needs-later-task"));
    let location = &result["locations"][0]["physicalLocation"];
    assert_eq!(location["artifactLocation"]["uri"], "docs/superpowers/plans/%D0%BF%D0%BB%D0%B0%D0%BD%20%231.md");
    assert_eq!((&result["level"], &location["region"]["startLine"]), (&json!("error"), &json!(7)));
    let rule = &run["tool"]["driver"]["rules"][result["ruleIndex"].as_u64().unwrap() as usize];
    assert!(rule["help"]["text"].as_str().unwrap().ends_with("See `specwalk explain needs-later-task`."));
}

#[test]
fn a_fingerprint_outlives_moved_lines_a_save_and_another_language() {
    let project = Project::new(&[(PLAN_PATH, &faulty()), ("docs/superpowers/plans/other.md", &faulty())]);
    let fingerprints = |run: Value| {
        let results = run["results"].as_array().unwrap().iter();
        results.map(|result| result["partialFingerprints"].to_string()).collect::<std::collections::BTreeSet<_>>()
    };
    let first = sarif(&project, &[]);
    let count = first["results"].as_array().unwrap().len();
    let first = fingerprints(first);
    assert_eq!(first.len(), count);
    project.edit(PLAN_PATH, "# Loans\n", "# Loans\n\nA new line.\n");
    assert_eq!(fingerprints(sarif(&project, &["--write", "--lang", "ru"])), first);
}

#[test]
fn accepted_and_wontfix_are_suppressions_and_fixed_is_gone() {
    let project = Project::new(&[(PLAN_PATH, &faulty())]);
    let run = sarif(&project, &[]);
    for (rule, verdict) in [("placeholder", "wontfix"), ("needs-later-task", "accepted")] {
        assert!(result_of(&run, rule)["suppressions"].is_null());
        let id = result_of(&run, rule)["properties"]["id"].as_str().unwrap();
        project.run(&["verdict", verdict, id, PLAN_PATH, "--note", "agreed"]).exits(0);
        let justification = format!("{verdict} (tester): agreed");
        let suppression = json!([{ "kind": "external", "status": "accepted", "justification": justification }]);
        assert_eq!(result_of(&sarif(&project, &[]), rule)["suppressions"], suppression);
    }
    assert!(!project.run(&["check", "--all", "--format", "github"]).exits(0).out.contains("::error"));

    let project = Project::new(&[(PLAN_PATH, &faulty())]);
    sarif(&project, &["--write"]);
    project.edit(PLAN_PATH, "TBD: 50%, a::b\n", "");
    assert!(!sarif(&project, &[])["results"].to_string().contains("\"placeholder\""));
}

#[test]
fn a_readers_finding_has_a_rule_to_hang_under() {
    let review = "---\nreview:\n  findings:\n    - {id: F-001, phase: coverage, severity: INFO, text: Who renews, verdict: open}\n---\n";
    let run = sarif(&Project::new(&[(PLAN_PATH, &format!("{review}{SOUND}"))]), &[]);
    assert_eq!(result_of(&run, "review")["message"]["text"], "F-001: Who renews");
}

#[test]
fn annotations_are_escaped_and_the_gravest_comes_first() {
    let project = Project::new(&[("docs/superpowers/plans/a,b.md", &faulty())]);
    let out = project.run(&["check", "--all", "--format", "github"]).exits(1).out;
    assert!(out.starts_with("::error file=docs/superpowers/plans/a%2Cb.md,line="), "{out}");
    let placeholder = out.lines().find(|line| line.contains(",line=5,")).unwrap();
    assert!(placeholder.contains(" placeholder::") && placeholder.contains("%0A> TBD: 50%25, a::b%0A"), "{out}");
}

#[test]
fn paths_count_from_the_repository_when_the_project_is_below_it() {
    let project = Project::new(&[(&format!("service/{PLAN_PATH}"), &faulty())]);
    project.commit("Start");
    let check = |format| project.run(&["check", &format!("service/{PLAN_PATH}"), "--format", format]).exits(1).out;
    assert!(check("github").contains(&format!("file=service/{PLAN_PATH},")));
    assert!(check("sarif").contains(&format!("\"uri\": \"service/{PLAN_PATH}\"")));
}

#[test]
fn changed_takes_just_the_topics_that_the_branch_touches() {
    let project = Project::new(&[("docs/superpowers/plans/old.md", &faulty())]);
    project.commit("Start");
    project.git(&["checkout", "-q", "-b", "work"]);
    assert_eq!(
        project.run(&["check", "--changed", "main", "--format", "sarif"]).exits(0).json()["runs"][0]["results"],
        json!([])
    );
    project.write(PLAN_PATH, SOUND);
    project.commit("Plan the loans");
    project.git(&["checkout", "-q", "main"]);
    project.edit("docs/superpowers/plans/old.md", "Renew", "Prolong");
    project.commit("Move main on");
    project.git(&["checkout", "-q", "work"]);

    let checked = project.run(&["check", "plan", "--changed", "main", "--format", "json"]).exits(0).json();
    assert_eq!(checked["documents"].as_array().unwrap().iter().map(|it| &it["path"]).collect::<Vec<_>>(), [PLAN_PATH]);
    project.run(&["gate", "plan", "--changed", "main"]).exits(1);
    project.run(&["sign", PLAN_PATH]).exits(0);
    project.run(&["gate", "plan", "--changed", "main"]).exits(0);
    assert!(project.run(&["check", "--changed", "nowhere"]).exits(2).err.contains("nowhere"));
}

#[test]
fn the_commit_hooks_stop_only_a_faulty_document_of_their_stage() {
    let hooks: Vec<Value> = serde_yaml::from_str(include_str!("../../.pre-commit-hooks.yaml")).unwrap();
    let project = Project::new(&[("docs/superpowers/plans/old.md", &faulty())]);
    let codes = |files: &[&str]| {
        let run = |hook: &Value| {
            let entry = hook["entry"].as_str().unwrap().split(' ').skip(1);
            project.run(&entry.chain(files.iter().copied()).collect::<Vec<_>>()).code
        };
        hooks.iter().map(run).collect::<Vec<_>>()
    };
    assert!(hooks.iter().all(|hook| hook["pass_filenames"].is_null()));
    project.commit("Start");
    assert_eq!(codes(&["docs/superpowers/plans/old.md"]), [0, 0, 1]);

    // A draft that git does not know stops no other commit, not even that of its own spec.
    let spec = PLAN_PATH.replace("/plans/", "/specs/");
    project.write(PLAN_PATH, faulty());
    project.write(&spec, "# Loans\n");
    assert_eq!(codes(&["README.md", &spec]), [0, 0, 0]);
    project.git(&["add", "-A"]);
    assert_eq!(codes(&[&spec]), [0, 0, 1]);

    let in_package = format!("packages/api/{PLAN_PATH}");
    project.write(&in_package, faulty());
    assert_eq!(codes(&["README.md", &in_package]), [0, 0, 1]);
}

#[test]
fn a_closed_pipe_is_no_error() {
    // Far more than a pipe holds, so the reader is gone before the writer is done.
    let plan: String = (1..=2000).map(|n| format!("### Task {n}: Part {n}\n\n")).collect();
    let project = Project::new(&[(PLAN_PATH, &plan)]);
    let mut child = project.command(BINARY, &["trace", "loans", "--format", "json"]).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
}

/// Progress shows only once a run has lasted a while, so the project grows until a run does.
#[cfg(unix)]
#[test]
fn a_long_run_shows_progress_on_a_terminal_and_only_there() {
    let project = Project::new(&[]);
    let plan: String =
        (1..=300).map(|n| format!("### Task {n}: Part {n}\n\nRun: `pytest`\nExpected: PASS\n\n")).collect();
    let on_a_terminal = |topics: usize| {
        (0..topics).for_each(|n| project.write(&format!("docs/superpowers/plans/p{n}.md"), &plan));
        let terminal = portable_pty::native_pty_system().openpty(portable_pty::PtySize::default()).unwrap();
        let mut command = portable_pty::CommandBuilder::new(BINARY);
        command.args(["check", "plan", "--all"]);
        command.cwd(&project.root);
        command.env("RAYON_NUM_THREADS", "1");
        project.environment().into_iter().for_each(|(name, value)| command.env(name, value));
        let mut child = terminal.slave.spawn_command(command).unwrap();
        drop(terminal.slave);
        let mut shown = Vec::new();
        terminal.master.try_clone_reader().unwrap().read_to_end(&mut shown).unwrap();
        child.wait().unwrap();
        String::from_utf8_lossy(&shown).contains(&format!("\rchecked {topics} of {topics} topics"))
    };
    assert!((5..13).any(|power| on_a_terminal(1 << power)));
    let mut piped = project.command(BINARY, &["check", "plan", "--all"]);
    piped.env("RAYON_NUM_THREADS", "1");
    assert_eq!(crate::common::finish(piped, "").err, "");
}

#[test]
fn before_the_first_commit_every_topic_has_changed() {
    let project = Project::new(&[("docs/superpowers/plans/new.md", "# Plan\n\n### Task 1: Go\n\n- TBD\n")]);
    project.git(&["init", "-q"]);
    assert!(project.run(&["check", "plan", "--changed", "HEAD"]).exits(1).out.contains("new.md:5"));
}

#[test]
fn a_deleted_upstream_document_touches_its_topic() {
    let project = crate::common::chain::labels();
    project.commit("Start");
    project.git(&["rm", "-q", crate::common::chain::SPEC]);
    let checked = project.run(&["check", "plan", "--changed", "HEAD", "--format", "json"]).json();
    assert_eq!(checked["documents"][0]["path"], crate::common::chain::PLAN);
}

#[test]
fn changed_does_not_pass_over_a_project_below_the_current_folder() {
    let project = Project::new(&[("README.md", "Two packages.")]);
    project.commit("Start");
    project.run(&["check", "--changed", "HEAD"]).exits(0);
    project.write(&format!("api/{PLAN_PATH}"), faulty());
    assert!(project.run(&["check", "--changed", "HEAD"]).exits(1).out.contains(&format!("api/{PLAN_PATH}")));
    project.run(&["check", "plan", "api", "--changed", "HEAD"]).exits(1);
}
