//! What a released specwalk stored and offered, which every later build has to keep.
//!
//! `tests/fixtures/released-1` was written by commit 68a6b05, and is never brought up to date.

use std::collections::BTreeSet;

use crate::common::{Project, chain::*};
use serde_json::{Value, json};
use specwalk::for_tests::{Verdict, hash};

const SPEC: &str = "docs/superpowers/specs/2026-03-01-rate-limits-design.md";

/// The documents are committed, and the code is the work that their results are compared with.
fn project() -> Project {
    let project = Project::fixture("released-1/project");
    // One plan changes a README, and a later rule reports a file that is missing.
    project.write("README.md", "# Shelf\n");
    project.git(&["init", "-q", "-b", "main"]);
    project.git(&["add", "-A", "--", ".", ":!src", ":!tests"]);
    project.git(&["commit", "-qm", "documents"]);
    project
}

/// Each unit as `STAGE PATH`, with what the released build said of it.
fn units() -> serde_json::Map<String, Value> {
    serde_json::from_str(include_str!("../fixtures/released-1/units.json")).expect("JSON")
}

fn interface() -> Value {
    serde_json::from_str(include_str!("../fixtures/released-1/interface.json")).expect("JSON")
}

fn words(text: &Value) -> Vec<&str> {
    text.as_str().expect("a text").split_whitespace().collect()
}

fn findings(document: &Value) -> Vec<String> {
    let fields = ["id", "rule", "verdict", "verdict_by", "note"];
    let findings = document["findings"].as_array().expect("a list").iter();
    findings.map(|finding| fields.map(|field| finding[field].as_str().unwrap_or("-")).join(" ")).collect()
}

#[test]
fn each_review_opens_with_its_ids_verdicts_signatures_and_gate() {
    let project = project();
    for (unit, released) in units() {
        let (stage, path) = unit.split_once(' ').unwrap();
        let document = &project.run(&["check", stage, path, "--keep-going", "--format", "json"]).json()["documents"][0];
        let signers: Vec<&Value> = document["phases"].as_array().unwrap().iter().map(|it| &it["signed_by"]).collect();
        let gate = project.run(&["gate", stage, path]).code;
        let now =
            json!({"state": document["state"], "gate": gate, "signed_by": signers, "findings": findings(document)});
        assert_eq!(now, released, "{unit}");
    }
}

/// A rule that gave one of its findings another key would close the stored one as fixed.
#[test]
fn rules_find_their_stored_findings_under_the_same_keys() {
    let project = project();
    for (unit, released) in units() {
        let (stage, path) = unit.split_once(' ').unwrap();
        let now = findings(&project.checked(&[stage, path]));
        for finding in released["findings"].as_array().unwrap() {
            assert!(now.iter().any(|own| finding == own), "{unit}: {finding} is not in {now:#?}");
        }
    }
}

#[test]
fn saving_again_changes_nothing() {
    let project = project();
    let before = files(&project);
    for unit in units().keys() {
        let (stage, path) = unit.split_once(' ').unwrap();
        let written = &project.run(&["check", stage, path, "--write", "--format", "json"]).json()["written"];
        assert_eq!(*written, json!([]), "{unit}");
    }
    assert!(files(&project) == before);
}

#[test]
fn links_overrules_and_the_report_are_still_ours() {
    let project = project();
    let trace = project.run(&["trace", "plan", "rate-limits", "--format", "csv"]).out;
    assert!(trace.contains("confirmed") && trace.contains("rejected"), "{trace}");
    assert_eq!(project.checked(&["result", "holds"])["tasks"][0]["overruled"], true);
    project.run(&["report", "holds"]).exits(0);
    assert!(!project.root.join("docs/superpowers/reports/holds-results.specwalk.html").exists());
}

#[test]
fn a_journal_of_unsaved_edits_comes_back_whole() {
    let project = project();
    let folder = project.home.path().join("state").join(hash::of("chain:rate-limits"));
    std::fs::create_dir_all(&folder).unwrap();
    std::fs::write(folder.join("1-0.journal"), include_str!("../fixtures/released-1/rate-limits.journal")).unwrap();
    let (mut session, spec) = open(&project, SPEC, "second");
    assert_eq!(session.recover(), 4);
    assert!(session.work.draft().unwrap().to_string().contains("half typed"));
    assert_eq!(session.save().unwrap().conflicts, []);
    let review = &session.current(spec).unwrap().review;
    let finding = review.findings.iter().find(|it| it.text == "Whose budget is it?").unwrap();
    assert_eq!((finding.verdict, finding.note.as_deref()), (Verdict::Wontfix, Some("Ask the desk")));
    assert!(!review.links.is_empty() && project.read(SPEC).contains("Ask the desk"));
}

#[test]
fn commands_keep_their_flags() {
    let project = Project::new(&[]);
    for (command, flags) in interface()["flags"].as_object().unwrap() {
        let help = project.run(&command.split_whitespace().chain(["--help"]).collect::<Vec<_>>()).exits(0).out;
        for flag in words(flags) {
            assert!(help.split([' ', '\n']).any(|word| word == flag), "{command} has no {flag}");
        }
    }
}

/// The path of every field, such as `.documents.findings.id`.
fn field_paths(value: &Value, above: &str, paths: &mut BTreeSet<String>) {
    for (key, inner) in value.as_object().into_iter().flatten() {
        paths.insert(format!("{above}.{key}"));
        field_paths(inner, &format!("{above}.{key}"), paths);
    }
    value.as_array().into_iter().flatten().for_each(|item| field_paths(item, above, paths));
}

#[test]
fn json_keeps_its_fields() {
    let project = project();
    for (call, fields) in interface()["fields"].as_object().unwrap() {
        let mut paths = BTreeSet::new();
        field_paths(&project.run(&call.split(' ').collect::<Vec<_>>()).json(), "", &mut paths);
        words(fields).into_iter().for_each(|field| assert!(paths.contains(field), "{call} has no {field}"));
    }
}

/// An unknown key or rule id would be refused.
#[test]
fn configuration_keeps_its_keys_and_rule_ids() {
    let project = labels();
    let rules: String = words(&interface()["rules"]).iter().map(|id| format!("{id} = 'info'\n")).collect();
    let paths = "docs_root = 'docs/superpowers'\ntask_log = 'docs/TODO.md'\nreport = false\nlanguage = 'en'";
    project.write(
        ".specwalk.toml",
        format!("{paths}\n[words]\nvague = ['a b']\nplaceholders = ['XXX']\n[rules]\n{rules}"),
    );
    let user =
        "name = 'a'\npartner = 'b'\nlanguage = 'ru'\ntheme = 'plain'\nadvisor = 'true'\nadvisor_timeout_seconds = 1";
    project.write("../config/specwalk/config.toml", format!("{user}\n[keys]\nsave = 'f2'\n"));
    project.run(&["check", "--all"]).exits(0);
}

#[test]
fn actions_keep_their_names() {
    let names: BTreeSet<&str> = specwalk::for_tests::actions().map(|entry| entry.name).collect();
    words(&interface()["actions"]).into_iter().for_each(|name| assert!(names.contains(name), "{name}"));
}
