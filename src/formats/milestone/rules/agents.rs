//! What a plan may not put into agents and workflows.

use std::sync::LazyLock;

use regex::Regex;

use super::{Milestone, Placed, each_slice, each_task, is_denied};
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    review::Severity,
    text::{FilePath, words},
};

const BARE_CALL: &str = "AskUserQuestion";

pub static ASKUSER: Rule = Rule { id: "milestone-bare-askuser", severity: Severity::Critical, check: askuser };
pub static OTHER_QUESTION: Rule =
    Rule { id: "milestone-other-askuser", severity: Severity::Warning, check: other_questions };
pub static RETIRED_CRITIC: Rule =
    Rule { id: "milestone-retired-critic", severity: Severity::Warning, check: retired_critics };
pub static HOOKS: Rule =
    Rule { id: "milestone-agent-hooks", severity: Severity::Critical, check: |context| forbidden(context, &["hooks"]) };

pub static MODEL: Rule = Rule {
    id: "milestone-agent-model",
    severity: Severity::Critical,
    check: |context| forbidden(context, &["model", "model_profile"]),
};

fn askuser(context: &Context) -> Outcome {
    each_slice(context, |slice, plan| {
        let at = plan.source.text.match_indices(BARE_CALL).map(|(at, _)| at).find(|&at| !plan.source.in_fence(at))?;
        let message = message!("milestone.askuser", slice = &slice.id);
        Some(Hit::new(&slice.id, plan.source.at(at), message).quoting(BARE_CALL))
    })
}

fn other_questions(context: &Context) -> Outcome {
    static HELPER: LazyLock<Regex> = pattern!(
        r#"np-tools(?:\.cjs)? +(?:ask[-_]user|askUser|ask|prompt)(?:[ `]|$)|np-tools(?:\.cjs)? +askuser +(?:--[a-ik-z][\w-]*|['"{])"#
    );
    // In the product itself, these are ordinary ways to ask its own users.
    static PROMPT: LazyLock<Regex> =
        pattern!(r"\bread -r?p\b|\b(?:ask_user|askUser|request_user_input|inquirer\.prompt|readline\.question)\b");
    each_task(context, |placed| {
        let Placed { plan, task, .. } = placed;
        let text = &plan.source.text[task.tag.body.clone()];
        let folders = task.files.iter().flat_map(|(path, _)| path.split('/'));
        let instructs_agents = folders.into_iter().any(|folder| ["agents", "workflows"].contains(&folder));
        let mut calls = HELPER.find_iter(text).chain(PROMPT.find_iter(text).filter(|_| instructs_agents));
        let found = calls.find(|call| !is_denied(text, call.start()))?;
        let call = found.as_str().trim_end_matches([' ', '`', '\'', '"', '{']);
        let message = message!("milestone.other-question", call = call);
        Some(placed.hit_at(task.tag.body.start + found.start(), message).quoting(call))
    })
}

fn retired_critics(context: &Context) -> Outcome {
    static RETIRED: LazyLock<Regex> = pattern!(r"\bnp-critic-(?:style|tests|acceptance)\b");
    each_slice(context, |slice, plan| {
        let text = &plan.source.text;
        let name = RETIRED.find_iter(text).find(|name| !is_denied(text, name.start()))?;
        let message = message!("milestone.retired-critic", slice = &slice.id, name = name.as_str());
        Some(Hit::new(&slice.id, plan.source.at(name.start()), message).quoting(name.as_str()))
    })
}

fn forbidden(context: &Context, fields: &[&str]) -> Outcome {
    let milestone = Milestone::of(context);
    each_task(context, |placed| {
        let Placed { plan, task, .. } = placed;
        let is_agent = |path: &FilePath| path.is_markdown() && path.folder().name() == "agents";
        let agents: Vec<FilePath> =
            task.files.iter().map(|(path, _)| FilePath::from(&**path)).filter(is_agent).collect();
        let text = &plan.source.text[task.tag.body.clone()];
        let verify = agents.first().and_then(|_| plan.source.first("verify", &task.tag.body));
        let hit = |field: &&str| {
            let key = format!("{field}:");
            let is_key = |&at: &usize| {
                let before = text[..at].trim_end_matches([' ', '\t']);
                let has_value = text[at + key.len()..].split_whitespace().next().is_some_and(|it| {
                    it.starts_with(['[', '{', '-'])
                        || ["haiku", "sonnet", "opus", "claude", "inherit"].iter().any(|model| it.starts_with(model))
                });
                (before.ends_with(['\n', '`', '"', '\'', ',', '>']) || has_value && before.len() < at)
                    && !verify.as_ref().is_some_and(|verify| verify.whole.contains(&(task.tag.body.start + at)))
            };
            let planned = text.match_indices(&key).map(|(at, _)| at).filter(is_key).find(|&at| !is_denied(text, at));
            if let Some(at) = planned {
                let message = message!("milestone.agent-field", field = field, path = agents.first()?);
                return Some(placed.hit_at(task.tag.body.start + at, message).quoting(key));
            }
            let has_field = |path: &&FilePath| {
                milestone
                    .document(context, path)
                    .is_some_and(|it| it.frontmatter().is_ok_and(|map| map.find(field).is_some()))
            };
            let path = agents
                .iter()
                .find(has_field)
                .filter(|_| !words::find_word(text, field).is_some_and(|at| is_denied(text, at)))?;
            Some(placed.hit(message!("milestone.agent-keeps-field", field = field, path = path)))
        };
        agents.first().and_then(|_| fields.iter().find_map(hit))
    })
}

#[cfg(test)]
mod tests {
    use super::{super::super::testing::*, *};

    #[test]
    fn a_fence_may_show_the_bare_call() {
        acting("Call `AskUserQuestion`.").raises(&ASKUSER, &["S001"]);
        acting("Never:\n```\nAskUserQuestion()\n```").raises(&ASKUSER, &[]);
    }

    #[test]
    fn a_field_counts_in_an_agents_snippet_or_frontmatter() {
        let writing = |path, action| with_sibling("", &format!("<files>{path}</files><action>{action}</action>"));
        let snippet = "```\n---\nhooks:\n  stop: x\nmodel_profile: fast\n---\n```";
        writing("agents/a.md", snippet).raises(&HOOKS, &["`hooks:`"]);
        writing("agents/a.md", snippet).raises(&MODEL, &["`model_profile:`"]);
        writing("agents/a.md", "Set model: opus").raises(&MODEL, &["`model:`"]);
        writing("docs/a.md", snippet).raises(&HOOKS, &[]);
        writing("agents/a.md", "Explain the data model: notes. Add no `model:` field").raises(&MODEL, &[]);
        let existing = |action| writing("agents/a.md", action).with("agents/a.md", "---\nmodel: opus\n---\n");
        existing("Reword it").raises(&MODEL, &["agents/a.md"]);
        existing("Remove the model field").raises(&MODEL, &[]);
    }

    #[test]
    fn only_the_helper_with_json_asks_the_user() {
        acting("Run `node np-tools.cjs askuser --text x`.").raises(&OTHER_QUESTION, &["askuser --text"]);
        acting("Run `node np-tools.cjs ask-user`.").raises(&OTHER_QUESTION, &["ask-user"]);
        acting("Run `node np-tools.cjs askuser --json '{}'`.").raises(&OTHER_QUESTION, &[]);
        let prompting = |path| with_sibling("", &format!("<files>{path}</files><action>Use read -p</action>"));
        prompting("workflows/a.md").raises(&OTHER_QUESTION, &["read -p"]);
        prompting("install.sh").raises(&OTHER_QUESTION, &[]);
    }

    #[test]
    fn a_retired_critic_may_only_be_removed() {
        acting("Spawn np-critic-style.").raises(&RETIRED_CRITIC, &["np-critic-style"]);
        acting("Spawn np-critic. Remove np-critic-tests.").raises(&RETIRED_CRITIC, &[]);
    }
}
