//! The real binary in a pseudo-terminal, from opening a topic to the saved file.
#![cfg(unix)]

mod advisor;
mod arguing;
mod asker;
mod asking;
mod code;
mod inbox;
mod input;
mod live;
mod looks;
mod pairing;
mod plan_mode;
mod recovery;
mod terminal;
mod tracing;
mod triage;
mod walking;

use crate::common;

const PLAN: &str = "docs/superpowers/plans/2026-03-02-rate-limits.md";
const SPEC: &str = "docs/superpowers/specs/2026-03-01-rate-limits-design.md";

/// What is stored for a finding of the demo's plan, by its id.
#[track_caller]
fn stored(project: &common::Project, id: &str) -> serde_json::Value {
    let report = project.run(&["check", "plan", PLAN, "--keep-going", "--format", "json"]).json();
    let findings = report["documents"][0]["findings"].as_array().expect("a list of findings");
    findings.iter().find(|finding| finding["id"] == id).unwrap_or_else(|| panic!("no {id} in {report}")).clone()
}
