//! Whether a task's action says what to write.

use super::{convergence::main_file, hit_on, with_tasks};
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    formats::task_plans::{task::Task, wording},
    review::Severity,
    rules::{
        gather::{one_if_many, one_if_more_than},
        phrases,
    },
    text::{Message, safe},
};

/// How many words may stand between `align` and `with`.
const GAP: usize = 5;

pub static VAGUE: Rule = Rule { id: "taskplan-vague-action", severity: Severity::Warning, check: vague };
pub static BY_REFERENCE: Rule =
    Rule { id: "taskplan-action-by-reference", severity: Severity::Warning, check: by_reference };

fn vague(context: &Context) -> Outcome {
    with_tasks(context, |plan| {
        let (mut softened, mut verbs, mut sentences) = (Vec::new(), Vec::new(), Vec::new());
        for task in plan.sound_tasks() {
            let action = task.action().map(|action| action.text);
            if action.as_deref().is_some_and(wording::has_anchor) {
                continue;
            }
            let message = match &action {
                Some(text) => {
                    message!("taskplan.vague-action", action = safe::shorten(&safe::one_line(text), 60))
                }
                None => Message::new("taskplan.no-action"),
            };
            let hit = hit_on(task, task.field("action"), message.with("path", main_file(task)));
            let stands_in = action.is_none() && task.description().is_some_and(|it| wording::has_anchor(&it.text));
            if stands_in || task.steps().any(wording::has_anchor) {
                softened.push(Hit { fragment: action, ..hit }.severity(Severity::Info));
            } else if action.as_ref().is_some_and(|text| text.contains(' ')) {
                sentences.push(Hit { fragment: action, ..hit });
            } else {
                verbs.push(Hit { fragment: action, ..hit });
            }
        }
        let groups = [
            one_if_many(sentences, "taskplan.vague-action.many"),
            one_if_more_than(1, verbs, "taskplan.verb-action.many"),
            one_if_more_than(1, softened, "taskplan.soft-action.many"),
        ];
        groups.into_iter().flatten().collect()
    })
}

fn reference_in(action: &str) -> Option<String> {
    if !["lign", "atch "].iter().any(|part| action.contains(part)) {
        return None;
    }
    let (said, words) = (phrases::unquoted(action), action.split_whitespace().collect::<Vec<_>>());
    words.iter().enumerate().find_map(|(at, word)| {
        let (link, least) = match &*word.to_lowercase() {
            "align" | "aligned" | "aligning" => ("with", 0),
            "match" => ("to", 1),
            _ => return None,
        };
        said.find(word)?;
        let mut clause = words[at + 1..].iter().take(GAP + 1).take_while(|word| !word.ends_with(['.', ',', ';', ':']));
        let end = at + 2 + clause.position(|word| *word == link).filter(|&between| between >= least)?;
        Some(words[at..words.len().min(end + 2)].join(" ").trim_end_matches(['.', ',', ';']).to_owned())
    })
}

fn by_reference(context: &Context) -> Outcome {
    let hit = |task: &Task| {
        let action = task.action()?;
        let phrase = reference_in(&action.text)?;
        let message = message!("taskplan.action-by-reference", phrase = &phrase);
        Some(hit_on(task, task.document.place(action.line), message).quoting(phrase))
    };
    with_tasks(context, |plan| plan.sound_tasks().filter_map(hit).collect())
}

#[cfg(test)]
mod tests {
    use super::{super::super::testing::*, *};

    #[test]
    fn single_verbs_are_one_finding_and_concrete_steps_soften_them() {
        inline(&[r#""action": "Implement auth""#, r#""action": "Add verify_token""#])
            .raises(&VAGUE, &["WARNING TASK-001 action: Too vague (\"Implement auth\")"]);
        inline(&[r#""action": "Update""#, ""]).raises(&VAGUE, &["WARNING action: Missing or a single verb in 2 tasks"]);
        inline(&[r#""action": "Update", "implementation": [{"step": "Edit a.py"}]"#]).raises(&VAGUE, &["INFO"]);
        inline(&[r#""_meta": {}, "description": "Add verify_token""#]).raises(&VAGUE, &[]);
    }

    #[test]
    fn aligning_with_something_is_no_target_state() {
        inline(&[r#""action": "Edit a.py and align with existing pattern.""#])
            .raises(&BY_REFERENCE, &["\"align with existing pattern\""]);
        inline(&[r#""action": "Align the label left, with 4px; pass the match to b()""#]).raises(&BY_REFERENCE, &[]);
    }

    #[test]
    fn the_phrase_is_quoted_as_it_stands() {
        assert_eq!(reference_in("Match `a.py` to `b.py`.").unwrap(), "Match `a.py` to `b.py`");
        assert_eq!(reference_in("Print \"please align it with care\""), None);
    }
}
