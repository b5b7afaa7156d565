//! `specwalk trace` in each of its formats.

use crate::common::Project;
use serde_json::json;

const SPEC: &str = "# Loans\n\n### R1: Lend a book\n\nText.\n\n### R2: Renew a loan\n\nText.\n";

fn project(first_title: &str) -> Project {
    let plan = format!(
        "# Loans\n\n### Task 1: {first_title}\n\n**Closes:** R1\n**Depends on:** Task 2\n\n**Files:**\n- Create: `src/a.py`\n\n\
         ### Task 2: Store\n\n**Depends on:** Task 1\n\n\
         ### Task 3: Renew loans\n\n**Depends on:** Task 4\n\n\
         ### Task 4: Routes\n\n**Files:**\n- Modify: `src/a.py`\n"
    );
    Project::new(&[("docs/superpowers/specs/loans.md", SPEC), ("docs/superpowers/plans/loans.md", &plan)])
}

fn trace(project: &Project, format: &str) -> String {
    project.run(&["trace", "plan", "loans", "--format", format]).exits(0).out
}

#[test]
fn text_is_the_default_and_tells_faults_reasons_and_gaps() {
    let project = project("Lend");
    let text = project.run(&["trace", "loans"]).exits(0).out;
    for wanted in [
        "[T4]",
        "T1 depends on T2 (line 6) [cycle]",
        "T3 depends on T4 (line 17) [out of order]",
        "T4 modifies `src/a.py`, created by T1",
        "Cycle: T1 → T2 → T1",
        "Longest chain (3): T1 → T4 → T3",
        "requirements × tasks (rows with a link: 1 of 2)",
        "cited: T1 Lend",
        "R2 Renew a loan [no link]\n      suggested: T3 Renew loans",
        "tasks × files",
    ] {
        assert!(text.contains(wanted), "{wanted}\n{text}");
    }
    assert!(project.run(&["trace", "loans", "--lang", "ru"]).exits(0).out.contains("Цикл: T1 → T2 → T1"));
}

#[test]
fn json_has_the_tasks_and_requirements_and_every_graph_and_matrix() {
    let json = project("Lend").run(&["trace", "loans", "--format", "json"]).exits(0).json();
    assert_eq!(json["tasks"][2]["depends_on"], json!(["T4"]));
    assert_eq!(json["requirements"][0]["links"][0]["task"], "T1");
    let graph = &json["graphs"][0];
    assert_eq!((&graph["cycles"], &graph["longest_chain"]), (&json!([["T1", "T2"]]), &json!(["T1", "T4", "T3"])));
    let edge = graph["edges"].as_array().unwrap().iter().find(|edge| edge["after"] == "T3").unwrap();
    assert_eq!((&edge["out_of_order"], &edge["in_cycle"]), (&json!(true), &json!(false)));
    assert_eq!(json["matrices"][0]["rows"][1]["covered"], false);
    assert_eq!(json["matrices"][1]["rows"][3]["links"][0]["column"], json["matrices"][1]["columns"][0]["key"]);
}

#[test]
fn a_mermaid_label_cannot_be_left() {
    let chart = trace(&project("a\"] --> x[\"<img src=x> %% end"), "mermaid");
    assert!(chart.starts_with("flowchart LR\n"), "{chart}");
    assert!(
        chart.contains("g0n0[\"T1 a#34;#93; #45;#45;#62; x#91;#34;#60;img src#61;x#62; #37;#37; end\"]"),
        "{chart}"
    );
    assert!(chart.contains("g0n1 -->|\"cycle, T1 depends on T2\"| g0n0") && chart.contains("m0r0 --- m0c0"), "{chart}");
    assert!(chart.contains("m0r1[\"R2 Renew a loan\"]:::gap"), "{chart}");
}

#[test]
fn a_csv_cell_is_never_a_formula() {
    let table = trace(&project("=SUM(1,\"2\")"), "csv");
    let rows: Vec<csv::StringRecord> =
        csv::Reader::from_reader(table.as_bytes()).records().map(Result::unwrap).collect();
    assert!(rows.iter().flatten().all(|cell| !cell.starts_with(['=', '+', '-', '@'])));
    let row = |from: &str, to: &str| rows.iter().find(|row| &row[2] == from && &row[5] == to).unwrap();
    assert_eq!((&row("R1", "T1")[6], &row("R1", "T1")[8]), ("'=SUM(1,\"2\")", "cited"));
    assert_eq!((&row("T4", "T3")[9], &row("R2", "")[8]), ("out_of_order longest_chain", "none"));
}

#[test]
fn no_format_prints_a_control_character() {
    let project = project("a\x1b[2J\u{9b}\u{202e}\x07b");
    for format in ["text", "json", "mermaid", "csv"] {
        let is_hidden = |c: char| c != '\n' && c.is_control() || c == '\u{202e}';
        assert!(!trace(&project, format).contains(is_hidden), "{format}");
    }
}

#[test]
fn every_unit_of_the_demo_can_be_traced() {
    let project = Project::demo();
    let checked = project.run(&["check", "--all", "--keep-going", "--format", "json"]).json();
    for unit in checked["documents"].as_array().unwrap() {
        let (stage, path) = (unit["stage"].as_str().unwrap(), unit["path"].as_str().unwrap());
        assert!(project.run(&["trace", stage, path]).exits(0).out.contains("Matrix of"), "{stage} {path}");
    }
}
