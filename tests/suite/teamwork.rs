//! Two reviewers, an author and git take turns at random, and no verdict or reply is lost or doubled.

use std::collections::HashSet;

use crate::common::{Project, chain::*};
use proptest::{prelude::*, test_runner::RngSeed};
use specwalk::for_tests::{Conflict, Decision, Finding, FindingKey, Session, Severity, Verdict};

const NAMES: [&str; 2] = ["first", "second"];
/// Each reviewer has a verdict of their own, so that it tells who gave it.
const VERDICTS: [Verdict; 2] = [Verdict::Accepted, Verdict::Wontfix];

#[derive(Debug, Clone, Copy)]
enum Turn {
    Raise(usize),
    Decide(usize, usize),
    Reply(usize, usize),
    Save(usize),
    /// The screen notices what has changed on disk.
    Reload(usize),
    Kill(usize),
    AuthorAdds,
    AuthorDropsFrontmatter,
    Stash,
    Commit,
    Checkout,
    Merge,
    Rename,
}

fn turn() -> impl Strategy<Value = Turn> {
    let others = [Turn::AuthorAdds, Turn::AuthorDropsFrontmatter, Turn::Stash, Turn::Commit, Turn::Merge, Turn::Rename];
    prop_oneof![
        3 => (0..2usize).prop_map(Turn::Raise),
        4 => (0..2usize, 0..4usize).prop_map(|(who, which)| Turn::Decide(who, which)),
        4 => (0..2usize, 0..4usize).prop_map(|(who, which)| Turn::Reply(who, which)),
        6 => (0..2usize).prop_map(Turn::Save),
        2 => (0..2usize).prop_map(Turn::Reload),
        1 => (0..2usize).prop_map(Turn::Kill),
        2 => Just(Turn::Checkout),
        5 => prop::sample::select(others.to_vec()),
    ]
}

/// A topic gains and loses its upstream documents as the plan's links and name change.
fn plan_in(session: &Session) -> usize {
    session.slots.iter().position(|slot| slot.unit.stage.name() == "plan").expect("a plan")
}

struct Team {
    project: Project,
    plan: String,
    screens: Vec<Session>,
    /// Everything that a reviewer did, and saw done.
    findings: Vec<FindingKey>,
    verdicts: HashSet<(FindingKey, usize)>,
    replies: Vec<(FindingKey, String)>,
    turns: usize,
}

impl Team {
    fn new() -> Self {
        let project = labels();
        project.write(PLAN, project.read(PLAN) + "\n## Notes\n\n");
        project.commit("Start");
        project.git(&["branch", "other"]);
        let (screens, findings, replies) = (Vec::new(), Vec::new(), Vec::new());
        let mut team =
            Self { project, plan: PLAN.into(), screens, findings, verdicts: HashSet::new(), replies, turns: 0 };
        team.screens = vec![team.screen(0), team.screen(1)];
        team
    }

    fn screen(&self, who: usize) -> Session {
        let (mut session, _) = open(&self.project, &self.plan, NAMES[who]);
        session.recover();
        session
    }

    fn shown(&self, who: usize) -> &[Finding] {
        let session = &self.screens[who];
        &session.current(plan_in(session)).expect("the plan").review.findings
    }

    fn pick(&self, who: usize, which: usize) -> Option<Finding> {
        self.shown(who).iter().cycle().nth(which).cloned()
    }

    fn play(&mut self, turn: Turn) {
        self.turns += 1;
        let said = format!("Turn {}", self.turns);
        match turn {
            Turn::Raise(who) => {
                let (index, session) = (plan_in(&self.screens[who]), &mut self.screens[who]);
                self.findings.push(raise(session, index, 4, Severity::Warning, &said));
            }
            Turn::Decide(who, which) => {
                if let Some(finding) = self.pick(who, which).filter(|it| it.is_undecided())
                    && self.verdicts.insert((finding.key.clone(), who))
                {
                    let (index, session) = (plan_in(&self.screens[who]), &mut self.screens[who]);
                    session
                        .decide(index, &[(finding.stored.key, Decision::Verdict(VERDICTS[who]))])
                        .expect("a verdict");
                }
            }
            Turn::Reply(who, which) => {
                if let Some(finding) = self.pick(who, which) {
                    let (index, session) = (plan_in(&self.screens[who]), &mut self.screens[who]);
                    session.reply(index, std::slice::from_ref(&finding.key), &said).expect("a reply");
                    self.replies.push((finding.stored.key, said));
                }
            }
            Turn::Save(who) => assert_eq!(self.screens[who].save().expect("a save").problems, []),
            Turn::Reload(who) => self.screens[who].reload(&[]).expect("the files"),
            Turn::Kill(who) => {
                drop(self.screens.remove(who));
                self.screens.insert(who, self.screen(who));
            }
            Turn::AuthorAdds => self.project.write(&self.plan, self.project.read(&self.plan) + &said + "\n"),
            Turn::AuthorDropsFrontmatter if self.project.read(&self.plan).starts_with("---") => {
                self.project.write(&self.plan, body(&self.project, &self.plan));
            }
            Turn::AuthorDropsFrontmatter => {}
            Turn::Stash => drop(self.project.git(&["stash", "-qu"])),
            Turn::Commit => self.project.commit(&said),
            Turn::Checkout => self.check_out_other_branch(),
            Turn::Merge => self.merge(),
            Turn::Rename => self.rename(),
        }
    }

    fn other_branch(&self) -> &'static str {
        if self.project.git(&["branch", "--show-current"]) == "main" { "other" } else { "main" }
    }

    fn check_out_other_branch(&self) {
        self.project.commit("Work");
        self.project.git(&["checkout", "-q", self.other_branch()]);
    }

    /// Someone takes whatever is on offer for this branch, and commits it.
    fn take_offer(&self) {
        let (mut session, index) = open(&self.project, &self.plan, "third");
        if session.restore(index).is_ok() {
            session.save().expect("a save");
        }
        self.project.commit("Work");
    }

    fn merge(&self) {
        for _ in 0..2 {
            self.take_offer();
            self.check_out_other_branch();
        }
        let call = ["-c", "user.name=tester", "-c", "user.email=tester@example.com", "merge", self.other_branch()];
        crate::common::finish(self.project.command("git", &call), "");
        let code = self.project.run(&["merge"]).code;
        let text = self.project.read(&self.plan);
        if text.contains("<<<<<<<") {
            // The author's lines are in conflict, and they keep both.
            let lines = text.split_inclusive('\n').filter(|line| !line.starts_with(['<', '=', '>']));
            self.project.write(&self.plan, lines.collect::<String>());
            // A plan without a review is not specwalk's to stage.
            assert_eq!(code, i32::from(text.contains("review:")), "{text}");
            if code == 0 {
                self.project.git(&["add", &self.plan]);
            }
        }
        self.project.run(&["merge"]).exits(0);
        assert_eq!(self.project.git(&["ls-files", "--unmerged"]), "");
        self.project.commit("Merge");
    }

    /// On both branches, and while both screens have unsaved work and are closed.
    fn rename(&mut self) {
        self.merge();
        self.screens.clear();
        let renamed = format!("docs/superpowers/plans/2026-04-03-labels{}.md", self.turns);
        self.project.git(&["mv", &std::mem::replace(&mut self.plan, renamed.clone()), &renamed]);
        self.project.commit("Rename");
        self.project.git(&["branch", "-f", self.other_branch()]);
        self.screens = vec![self.screen(0), self.screen(1)];
    }

    /// In how many ways a reviewer's verdict is stored, or waits on a screen for a choice.
    fn traces_of(&self, finding: &Finding, who: usize) -> usize {
        let (verdict, decision) = (VERDICTS[who], Decision::Verdict(VERDICTS[who]));
        let conflicts =
            self.screens.iter().flat_map(|session| &session.current(plan_in(session)).expect("it").conflicts);
        let waits = |it: &&Conflict| matches!(it, Conflict::Verdict { key, mine, .. } if *key == finding.key && *mine == decision);
        let standing = usize::from(finding.verdict == verdict)
            + finding.disputed.iter().filter(|stance| stance.decision == decision).count()
            + conflicts.filter(waits).count();
        // One that was overtaken while it was out of the file is in the thread, unless another branch still had it.
        if standing > 0 { standing } else { finding.replies.iter().filter(|it| it.verdict == Some(verdict)).count() }
    }

    fn finish(mut self) {
        [Turn::Save(0), Turn::Save(1), Turn::Merge, Turn::Reload(0), Turn::Reload(1)]
            .into_iter()
            .for_each(|it| self.play(it));
        let (session, index) = open(&self.project, &self.plan, "third");
        let (stored, text) =
            (&session.current(index).expect("the plan").review.findings, self.project.read(&self.plan));
        assert_eq!(stored.iter().map(|it| &it.id).collect::<HashSet<_>>().len(), self.findings.len(), "{text}");
        assert_eq!(stored.len(), self.findings.len(), "{text}");
        let finding =
            |key: &FindingKey| stored.iter().find(|it| it.key == *key).unwrap_or_else(|| panic!("{key}: {text}"));
        for (key, said) in &self.replies {
            assert_eq!(finding(key).replies.iter().filter(|it| it.text == *said).count(), 1, "{said}: {text}");
        }
        for (key, who) in &self.verdicts {
            assert_eq!(self.traces_of(finding(key), *who), 1, "{key} by {}: {text}", NAMES[*who]);
        }
    }
}

#[test]
fn git_cannot_move_a_reply_to_a_finding_that_the_other_branch_added() {
    use Turn::*;
    let mut team = Team::new();
    let on_both = [Raise(0), Save(0), Rename];
    let on_main = [Decide(0, 0), Raise(0), Reply(1, 0), Save(0), Checkout, Reload(1)];
    on_both.into_iter().chain(on_main).for_each(|turn| team.play(turn));
    team.finish();
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: std::env::var("PROPTEST_CASES").ok().and_then(|cases| cases.parse().ok()).unwrap_or(12),
        rng_seed: RngSeed::Fixed(12),
        max_shrink_iters: 60,
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn every_verdict_and_reply_ends_up_stored_or_on_offer_exactly_once(turns in prop::collection::vec(turn(), 15..45)) {
        let mut team = Team::new();
        turns.into_iter().for_each(|turn| team.play(turn));
        team.finish();
    }
}
