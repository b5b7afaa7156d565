//! Files as people save them, and the limits on their size.

use std::fs;

use crate::common::{Project, chain::*};
use serde_json::Value;

/// A fault in each document, so that there are findings to compare.
fn flawed() -> Project {
    let project = blocked();
    project.edit(PLAN, "**Closes:** R2", "**Closes:** R7");
    project.edit(SPEC, "to the desk printer", "to the desk printer quickly");
    project.edit(INTENT, "- Guarded: the font.\n", "");
    project
}

fn findings(project: &Project) -> Vec<[Value; 3]> {
    let report = project.run(&["check", "--keep-going", "--format", "json"]).json();
    let documents = report["documents"].as_array().expect("documents").iter();
    let all = documents.flat_map(|document| document["findings"].as_array().expect("findings"));
    all.map(|finding| ["id", "rule", "severity"].map(|key| finding[key].clone())).collect()
}

fn bytes(project: &Project, path: &str) -> Vec<u8> {
    fs::read(project.root.join(path)).expect("the file")
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn every_encoding_is_saved_as_its_plain_twin_would_be_and_stays_what_it_was() {
    let encodings: [fn(&str) -> Vec<u8>; 6] = [
        |text| text.replace('\n', "\r\n").into(),
        |text| text.replace('\n', "\r").into(),
        |text| format!("\u{feff}{text}").into(),
        |text| utf16(&format!("\u{feff}{}", text.replace('\n', "\r\n")), u16::to_le_bytes),
        |text| utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
        |text| utf16(text, u16::to_le_bytes),
    ];
    let review = |project: &Project| {
        let first = project.run(&["verdict", "accepted", "F-001", PLAN, "--note", "позже"]).exits(0).out;
        first + &project.run(&["sign", PLAN]).exits(0).out
    };
    let with_log = || {
        let project = blocked();
        project.write(LOG, "# My tasks\n\nNone yet.\n");
        project
    };
    let plain = with_log();
    review(&plain);
    for encode in encodings {
        let project = with_log();
        [SPEC, PLAN, LOG].iter().for_each(|path| project.write(path, encode(&project.read(path))));
        assert_eq!(review(&project).matches("awk-based").count(), 1);
        [PLAN, LOG].iter().for_each(|path| assert!(bytes(&project, path) == encode(&plain.read(path)), "{path}"));
        project.run(&["gate", "--strict", PLAN]).exits(0);
    }
}

#[test]
fn every_way_of_typing_gives_the_same_findings_and_is_saved_back_as_it_came() {
    fn each_heading(text: &str, change: fn(&str) -> String) -> String {
        text.lines().map(|line| line.strip_prefix("## ").map_or(line.to_owned(), change) + "\n").collect()
    }
    let habits: [fn(&str) -> String; 10] = [
        |text| text.trim_end().to_owned(),
        |text| text.replace("\n- ", "\n* "),
        |text| text.replace("\n- ", "\n+\t"),
        |text| text.replace("# ", "#\t"),
        |text| text.replace("Desired Outcomes", "Desired\tOutcomes").replace("Done when", "Done  when"),
        |text| text.replace(' ', "\u{a0}"),
        |text| text.replace('\n', "  \n"),
        |text| text.replacen('\n', "\r\n", 4),
        |text| each_heading(text, |title| format!("{title}\n-----")),
        |text| each_heading(text, |title| format!("## {}", title.to_uppercase())),
    ];
    let expected = findings(&flawed());
    assert!(expected.len() >= 4, "{expected:?}");
    for (number, habit) in habits.into_iter().enumerate() {
        let project = flawed();
        let typed = [INTENT, SPEC, PLAN].map(|path| (path, habit(&project.read(path))));
        typed.iter().for_each(|(path, text)| project.write(path, text));
        assert_eq!(findings(&project), expected, "habit {number}");
        project.run(&["check", "--write", "--keep-going"]).exits(1);
        typed.iter().for_each(|(path, text)| assert!(project.read(path).ends_with(text), "habit {number}"));
    }
}

#[test]
fn a_name_may_have_spaces_cyrillic_and_a_capital_extension() {
    let (project, path) = (labels(), "docs/superpowers/plans/2026-04-05-мои ярлыки.MD");
    project.write(path, project.read(PLAN));
    project.run(&["gate", "мои ярлыки"]).exits(1).says(&format!("'{path}'"));
    project.run(&["sign", "мои ярлыки"]).exits(0);
    project.run(&["gate", path]).exits(0);
    assert!(project.read(LOG).contains("\n| мои ярлыки | in-progress | n/a | n/a | ✓ |"));
}

#[test]
fn merge_markers_are_named() {
    let (project, conflict) = (labels(), "<<<<<<< HEAD\na: 1\n=======\na: 2\n>>>>>>> other\n");
    let plan = project.read(PLAN);
    for (head, line) in [(format!("---\n{conflict}---\n"), "line 2"), ("<<<<<<< HEAD\n---\n".to_owned(), "line 1")] {
        project.write(PLAN, head + &plan);
        is_refused(&project, &["sign", PLAN], &[PLAN, line, "merge-conflict marker"]);
    }
    project.write(LOG, conflict);
    project.run(&["sign", SPEC]).complains(&[LOG, "line 1", "merge-conflict marker"]);
    assert_eq!(project.read(LOG), conflict);
}

#[cfg(unix)]
#[test]
fn no_escape_sequence_is_printed_in_any_format() {
    const ESCAPES: &str = "\x1b[2J\x1b]0;x\x07\u{9b}1m\r\u{202e}";
    let project = blocked();
    let path = format!("docs/superpowers/plans/a{ESCAPES}.md");
    let spoilt = project.read(PLAN).replace("label", &format!("label{ESCAPES}")).replace("font", ESCAPES);
    let theirs = "\"\\e[2J\\x9b\"";
    let keys = ["id", "phase", "section", "fragment", "text", "fix", "note"].map(|key| format!("{key}: {theirs}"));
    let review = format!("review:\n  phases: {{{theirs}: {{status: open}}}}\n  findings: [{{{}}}]\n", keys.join(", "));
    project.write(&path, format!("---\n{review}---\n{spoilt}"));
    project.write(&format!("docs/superpowers/specs/b{ESCAPES}.md"), b"\0\0");
    project.commit(ESCAPES);
    project.write(&format!("src/{ESCAPES}.py"), ESCAPES);
    let mut calls = vec![vec!["status"], vec!["status", "--format", "json"], vec!["check", ESCAPES]];
    for format in ["text", "json", "markdown", "sarif", "github"] {
        calls.push(vec!["check", "--all", "--keep-going", "--format", format]);
    }
    for format in ["text", "json", "mermaid", "csv"] {
        calls.extend(["plan", "result"].map(|stage| vec!["trace", stage, &path, "--format", format]));
    }
    calls.push(vec!["verdict", "accepted", "F-001", &path, "--note", ESCAPES, "--as", ESCAPES]);
    calls.extend(["sign", "gate", "report"].map(|command| vec![command, &path]));
    for call in calls {
        let output = project.run(&call);
        let printed = (output.out + &output.err).replace("\r\n", "\n");
        assert!(output.code <= 2 && !printed.is_empty(), "{call:?}: {printed}");
        assert!(!printed.contains(|c: char| c.is_control() && c != '\n' || c == '\u{202e}'), "{call:?}: {printed:?}");
    }
    assert_eq!(stored(&project, &path)["review"]["findings"][1]["note"], ESCAPES);
}

#[test]
fn each_limit_is_refused_by_name() {
    let project = labels();
    let frontmatter = |yaml: String| format!("---\n{yaml}\n---\n# Plan\n");
    let doubling: String = (1..40).map(|n| format!("a{n}: &a{n} [*a{0}, *a{0}]\n", n - 1)).collect();
    for (text, limit) in [
        ("a".repeat((16 << 20) + 1), "16 MB"),
        (frontmatter(format!("a: {}", "b".repeat(4 << 20))), "4 MB"),
        (frontmatter(format!("a0: &a0 word\n{doubling}")), "4 MB"),
        (frontmatter(format!("a: {}", "[".repeat(100_000))), "64 levels"),
        (frontmatter(format!("a:\n{}b", "- ".repeat(100_000))), "64 levels"),
        (frontmatter((0..70).map(|n| format!("{:n$}a:\n", "")).collect()), "64 levels"),
        ((1..=5_001).map(|n| format!("## Task {n}: Part\n")).collect(), "5000 tasks"),
    ] {
        project.write(PLAN, text);
        is_refused(&project, &["check", "--write", PLAN], &[PLAN, "over the limit", limit]);
    }
}

#[test]
fn a_review_of_two_thousand_findings_takes_a_verdict_on_each() {
    let project = labels();
    let ids: Vec<String> = (1..=2_000).map(|n| format!("F-{n:03}")).collect();
    let findings: String = ids.iter().map(|id| format!("    - id: {id}\n      section: Task 1\n")).collect();
    reviewed_elsewhere(&project, &format!("  findings:\n{findings}"));
    project.run(&["verdict", "wontfix", &ids.join(","), PLAN]).exits(0);
    assert_eq!(stored_verdicts(&project, PLAN), ["wontfix"; 2_000]);
}
