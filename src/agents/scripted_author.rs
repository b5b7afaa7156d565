//! The demo's stand-in for a coding agent. It asks, revises and replies as one would, but by a script.

use std::time::Duration;

use super::{
    Asking, Author, Feedback, Outcome, Wait,
    comment::{Comment, Kind},
};
use crate::{
    engine::Topic,
    review::Stage,
    store::{agent_plans::Source, mailbox::Mailbox, root},
    text::{Document, LineKind, safe},
    workspace::{Depth, Error, Session, Workspace},
};

const NAME: &str = "Scripted author";
const PLAN: &str = include_str!("../../assets/agents/demo-plan.md");

pub struct ScriptedAuthor {
    workspace: Workspace,
    plan: String,
}

impl ScriptedAuthor {
    pub fn new(mut workspace: Workspace) -> Self {
        workspace.reviewer = Some(NAME.into());
        Self { workspace, plan: PLAN.into() }
    }

    /// Posts the first request.
    pub fn ask(&self) -> Result<Asking, Error> {
        self.post(self.hand_over()?)
    }

    /// Goes round until the plan is approved, or nobody answers.
    pub fn see_through(mut self, mut asking: Asking, is_still_wanted: &dyn Fn() -> bool) -> Result<(), Error> {
        let wait = Wait { patience: Duration::MAX, may_launch: false, is_still_wanted, tell: &|_| () };
        while let Ok(feedback @ Feedback { outcome: Outcome::ChangesWanted, .. }) = asking.wait(&wait) {
            self.plan = revised(&self.plan, &feedback.comments);
            let topic = self.hand_over()?;
            self.reply(topic.clone(), &feedback.comments)?;
            asking = self.post(topic)?;
        }
        Ok(())
    }

    fn hand_over(&self) -> Result<Topic, Error> {
        Ok(self.workspace.receive(&Source::Text { key: NAME.into(), text: self.plan.clone() }, Stage::Plan)?.topic)
    }

    fn post(&self, topic: Topic) -> Result<Asking, Error> {
        let (folder, next_round) = (root::real(self.workspace.root()), "Ask again.".into());
        let session = Session::open(self.workspace.fresh(), topic);
        Asking::post(Mailbox::shared(), session, 0, Author { name: NAME.into(), folder, next_round })
    }

    fn reply(&self, topic: Topic, comments: &[Comment]) -> Result<(), Error> {
        let mut session = Session::open(self.workspace.fresh(), topic);
        for comment in comments {
            let findings = &session.check(0, Depth::Checked)?.review.findings;
            let keys: Vec<_> = findings.iter().filter(|it| it.id == comment.id).map(|it| it.key.clone()).collect();
            let text = match comment.kind {
                Kind::Change => "I am a script, so I added your words to the plan. An agent would rewrite the lines.",
                Kind::Question => "I am a script, and cannot tell. An agent's answer would stand here.",
                Kind::Suggestion => "I took your text as it is.",
                Kind::Deletion => "I deleted it.",
                Kind::Note => continue,
            };
            session.reply(0, &keys, text)?;
        }
        session.save().map(drop)
    }
}

/// Works from the bottom up, so that the lines of the comments still to come stay where they are.
fn revised(plan: &str, comments: &[Comment]) -> String {
    let document = Document::new("plan.md".into(), plan.into());
    let mut lines: Vec<String> = plan.lines().map(str::to_owned).collect();
    for comment in comments.iter().rev() {
        let last = comment.end_line.unwrap_or(lines.len()).min(lines.len());
        let selected = comment.line.unwrap_or(1).saturating_sub(1).min(last)..last;
        match &comment.suggestion {
            Some(suggestion) if lines[selected.clone()].join("\n") == suggestion.replaces => {
                lines.splice(selected, suggestion.text.lines().map(str::to_owned));
            }
            None if comment.kind == Kind::Change => {
                let gap = if document.kind(last) == LineKind::Heading { "\n" } else { "" };
                lines.insert(last, format!("{gap}Revised: {}", safe::one_line(&comment.text)));
            }
            _ => {}
        }
    }
    lines.join("\n") + "\n"
}
