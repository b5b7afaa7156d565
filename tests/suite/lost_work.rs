//! Work that was shown is stored, or is still on offer, whatever happens to its file.

use std::{fs, path::PathBuf};

use crate::common::{Project, chain::*};
use serde_json::json;
use specwalk::for_tests::{Decision, FindingKey, Session, Severity, StateFolder, Verdict};

const ACCEPTED: Decision = Decision::Verdict(Verdict::Accepted);
const WONTFIX: Decision = Decision::Verdict(Verdict::Wontfix);

fn follow(follower: &mut Session, driver: &Session) {
    follower.mirror(driver.work.edits().cloned().collect());
}

/// A screen's session, with one unsaved finding.
fn with_a_finding(project: &Project) -> (Session, usize, FindingKey) {
    let (mut session, plan) = open(project, PLAN, "first");
    session.recover();
    let key = raise(&mut session, plan, 4, Severity::Warning, "Wrong");
    (session, plan, key)
}

fn journal(session: &Session) -> PathBuf {
    let files = fs::read_dir(session.state().path()).expect("the folder").flatten().map(|entry| entry.path());
    files.into_iter().find(|path| path.extension().is_some_and(|it| it == "journal")).expect("a journal")
}

#[test]
fn a_followers_verdict_and_note_on_the_drivers_unsaved_finding_are_stored() {
    let project = labels();
    let ((mut driver, plan, key), (mut follower, _)) = (with_a_finding(&project), open(&project, PLAN, "second"));
    driver.reply(plan, std::slice::from_ref(&key), "Unsaved").unwrap();
    follow(&mut follower, &driver);
    follower.decide(plan, &[(key.clone(), WONTFIX)]).unwrap();
    follower.annotate(plan, &[key], "Later").unwrap();
    follower.save().unwrap();
    assert!(!project.read(PLAN).contains("Unsaved"));
    assert_eq!(driver.save().unwrap().conflicts, []);
    let findings = &stored(&project, PLAN)["review"]["findings"];
    assert_eq!(
        ["verdict", "note", "raised_by"].map(|field| each(findings, field)),
        [["wontfix"], ["Later"], ["first"]]
    );
}

#[test]
fn a_follower_has_no_conflict_with_what_nobody_saved() {
    for driver_is_first in [true, false] {
        let project = blocked();
        let [(mut driver, plan), (mut follower, _)] = ["first", "second"].map(|name| open(&project, PLAN, name));
        let key = driver.current(plan).unwrap().review.findings[0].key.clone();
        driver.decide(plan, &[(key.clone(), ACCEPTED)]).unwrap();
        if driver_is_first {
            follow(&mut follower, &driver);
        }
        follower.decide(plan, &[(key, WONTFIX)]).unwrap();
        follow(&mut follower, &driver);
        assert_eq!(follower.current(plan).unwrap().conflicts, []);
        assert_eq!(follower.save().unwrap().conflicts, []);
        assert_eq!(follower.current(plan).unwrap().conflicts, []);
        assert_eq!(stored_verdicts(&project, PLAN), ["wontfix"]);
        assert_eq!(driver.save().unwrap().conflicts.len(), 1);
    }
}

#[test]
fn a_verdict_outlives_a_stash_of_its_finding_and_the_rest_is_offered_back() {
    let project = labels();
    project.commit("Start");
    let (mut session, plan, key) = with_a_finding(&project);
    raise(&mut session, plan, 6, Severity::Info, "Also");
    session.save().unwrap();
    session.decide(plan, &[(key, ACCEPTED)]).unwrap();
    project.git(&["stash", "-q"]);
    session.save().unwrap();
    assert_eq!(stored_verdicts(&project, PLAN), ["accepted"]);
    assert_eq!(session.restore(plan).unwrap().findings.len(), 1);
    session.save().unwrap();
    assert_eq!(each(&stored(&project, PLAN)["review"]["findings"], "id"), ["F-001", "F-002"]);
    assert!(session.restore(plan).is_err());
}

#[test]
fn a_review_that_an_author_wrote_away_is_offered_back_with_its_signature() {
    let project = blocked();
    let text = project.read(PLAN);
    project.run(&["verdict", "accepted", "F-001", "plan", PLAN, "--as", "first", "--note", "Agreed"]).exits(0);
    project.run(&["sign", "plan", PLAN, "--as", "first"]).exits(0);
    let review = project.checked(&["plan", PLAN]);
    project.write(PLAN, &text);
    project.run(&["check", "plan", PLAN, "--write"]).exits(1).says("was removed from the file");
    project.run(&["restore", "plan", PLAN]).exits(0).says("is back");
    assert_eq!(project.checked(&["plan", PLAN]), review);

    project.write(PLAN, text.replace(PLACEHOLDER, &format!("{PLACEHOLDER}\n\nAnd more.")));
    project.run(&["restore", "plan", PLAN]).exits(0);
    let finding = &stored(&project, PLAN)["review"]["findings"][0];
    assert_eq!(json!([finding["verdict"], finding["earlier_verdict"]]), json!(["open", "accepted"]));
    project.run(&["gate", "plan", PLAN]).exits(1);

    project.write(PLAN, &text);
    project.run(&["restore", "plan", PLAN, "--forget"]).exits(0);
    assert!(!project.run(&["check", "plan", PLAN]).out.contains("removed"));
}

#[test]
fn unsaved_work_follows_a_renamed_file_and_leaves_other_files_theirs() {
    for name in ["2026-05-05-labels.md", "2026-04-03-stickers.md"] {
        let (project, renamed) = (labels(), format!("docs/superpowers/plans/{name}"));
        let (mut session, ..) = with_a_finding(&project);
        raise(&mut session, 1, 2, Severity::Info, "In the spec");
        drop(session);
        fs::rename(project.root.join(PLAN), project.root.join(&renamed)).unwrap();
        for path in [SPEC, &renamed] {
            let (mut session, _) = open(&project, path, "first");
            session.recover();
            session.save().unwrap();
        }
        let texts = [SPEC, &renamed].map(|path| each(&stored(&project, path)["review"]["findings"], "text"));
        assert_eq!(texts, [["In the spec"], ["Wrong"]]);
    }
}

#[test]
fn unsaved_work_follows_a_project_that_is_moved_but_not_one_that_is_copied() {
    let (mut project, copy) = (labels(), labels());
    drop(with_a_finding(&project));
    let recovered_in = |other: &Project, state: PathBuf| {
        let (mut session, _) = open(other, PLAN, "first");
        session.workspace.state = StateFolder::at(state);
        session.recover()
    };
    assert_eq!(recovered_in(&copy, project.home.path().join("of the copy")), 0);
    let moved = project.root.with_file_name("moved");
    fs::rename(std::mem::replace(&mut project.root, moved.clone()), moved).unwrap();
    assert_eq!(recovered_in(&project, project.home.path().join("of the moved")), 1);
}

#[test]
fn a_damaged_journal_line_is_told_of_and_kept() {
    let project = labels();
    let (mut session, plan, _) = with_a_finding(&project);
    raise(&mut session, plan, 6, Severity::Info, "Damaged");
    let path = journal(&session);
    drop(session);
    fs::write(&path, fs::read_to_string(&path).unwrap().replace("\"Damaged\"", "Damaged")).unwrap();
    let (mut session, _) = open(&project, PLAN, "first");
    assert_eq!(session.recover(), 1);
    let [(kept, 1)] = &session.work.damaged[..] else { panic!("{:?}", session.work.damaged) };
    assert!(fs::read_to_string(kept).unwrap().contains("Damaged"));
}

#[test]
fn typing_journals_the_keys_and_not_the_whole_draft_each_time() {
    let project = labels();
    let (mut session, ..) = with_a_finding(&project);
    let draft = |length: usize| json!({ "unit": { "stage": "plan", "path": PLAN }, "texts": ["я".repeat(length)] });
    (1..=4_000).for_each(|length| session.work.set_draft(Some(draft(length))));
    assert!(fs::metadata(journal(&session)).unwrap().len() < 200_000);
    drop(session);
    let (mut session, _) = open(&project, PLAN, "first");
    session.recover();
    assert_eq!(session.work.draft(), Some(&draft(4_000)));
}

#[test]
fn a_review_that_was_committed_on_another_branch_was_not_removed_from_this_one() {
    let project = blocked();
    project.commit("Start");
    project.git(&["checkout", "-qb", "review"]);
    project.run(&["verdict", "accepted", "F-001", PLAN]).exits(0);
    project.commit("Review");
    project.git(&["checkout", "-q", "main"]);
    let checked = project.run(&["check", PLAN]);
    assert!(!(checked.out + &checked.err).contains("specwalk restore"));
}
