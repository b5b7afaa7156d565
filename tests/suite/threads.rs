//! Replies on a finding.

use crate::common::{Project, chain::*};
use serde_json::json;
use specwalk::for_tests::{FindingKey, NewFinding, Severity};

fn reply(project: &Project, name: &str, text: &str) {
    project.run(&["reply", "F-001", "plan", PLAN, "--as", name, "--text", text]).exits(0);
}

#[test]
fn replies_are_kept_in_order_and_close_nothing() {
    let project = blocked();
    let said = [("author", "Later: `a: b` #1\n---\nend"), ("reviewer", "No"), ("reviewer", "No")];
    said.iter().for_each(|(name, text)| reply(&project, name, text));
    let finding = &project.checked(&["plan", PLAN])["findings"][0];
    assert_eq!(each(&finding["replies"], "by"), said.map(|(name, _)| name));
    assert_eq!(each(&finding["replies"], "text"), said.map(|(_, text)| text));
    assert_eq!(finding["verdict"], "open");
    project.run(&["check", "plan", PLAN]).exits(1).says("reply from reviewer: No");
    is_refused(&project, &["reply", "F-001", "plan", PLAN, "--text", " "], &["empty"]);
    is_refused(&project, &["reply", "F-009", "plan", PLAN, "--text", "Hm"], &["no finding F-009"]);
}

#[test]
fn a_reply_written_by_hand_stays_as_it_is() {
    let project = labels();
    reviewed_elsewhere(
        &project,
        "  findings:\n    - id: F-001\n      replies:\n        - {text: Mine, mood: calm} # keep\n",
    );
    reply(&project, "second", "Theirs");
    assert!(project.read(PLAN).contains("        - {text: Mine, mood: calm} # keep\n"));
    assert_eq!(each(&project.checked(&["plan", PLAN])["findings"][0]["replies"], "text"), ["Mine", "Theirs"]);
}

#[test]
fn whoever_is_overruled_on_a_critical_is_told() {
    let project = labels();
    let (mut session, plan) = open(&project, PLAN, "first");
    for (line, severity) in [Severity::Critical, Severity::Critical, Severity::Warning].into_iter().enumerate() {
        raise(&mut session, plan, line, severity, "Wrong");
    }
    session.save().unwrap();
    project.run(&["verdict", "accepted", "F-001,F-003", "plan", PLAN, "--as", "second", "--note", "Agreed"]).exits(0);
    project.run(&["verdict", "wontfix", "F-002", "plan", PLAN, "--as", "second"]).exits(0).says("Tell them why");
    let findings = &project.checked(&["plan", PLAN])["findings"];
    let threads = [0, 1, 2].map(|at| each(&findings[at]["replies"], "text"));
    assert_eq!(threads, [vec!["Agreed"], vec!["No reason was given."], vec![]]);
}

#[test]
fn overlapping_saves_store_each_note_once() {
    let project = blocked();
    let mut note = String::new();
    for round in 0..4 {
        let mut sessions = ["a", "b"].map(|name| (open(&project, PLAN, name), name));
        for ((session, plan), name) in &mut sessions {
            let key = session.current(*plan).unwrap().review.findings[0].key.clone();
            session.annotate(*plan, &[key], &format!("{note}{name}{round}")).unwrap();
        }
        sessions.iter_mut().for_each(|((session, _), _)| drop(session.save().unwrap()));
        note += &format!("a{round}\nb{round}\n");
        assert_eq!(stored(&project, PLAN)["review"]["findings"][0]["note"], note.trim_end());
    }
}

#[test]
fn a_question_and_a_suggestion_to_delete_are_stored() {
    let project = labels();
    let (mut session, index) = open(&project, PLAN, "first");
    let document = session.current(index).unwrap().context.main().clone();
    let finding = NewFinding {
        key: FindingKey::of_person(),
        phase: "structure".into(),
        check: None,
        severity: Severity::Info,
        place: document.place(1),
        quote: None,
        text: "Why?".into(),
        fix: None,
        is_question: true,
        suggestion: Some(String::new()),
        source: None,
    };
    session.raise(index, vec![finding]).unwrap();
    session.save().unwrap();
    let finding = &project.checked(&["plan", PLAN])["findings"][0];
    assert_eq!(
        json!([finding["question"], finding["suggestion"], finding["replaces"]]),
        json!([true, "", document.line(1)])
    );
}
