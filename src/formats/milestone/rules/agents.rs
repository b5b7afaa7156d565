//! What a plan may not put into agents and workflows.

use super::{Milestone, Placed, each_slice, each_task, is_denied};
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    review::Severity,
    text::{FilePath, words},
};

const BARE_CALL: &str = "AskUserQuestion";

pub static ASKUSER: Rule = Rule { id: "milestone-bare-askuser", severity: Severity::Critical, check: askuser };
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
}
