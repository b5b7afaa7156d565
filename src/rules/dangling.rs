//! Evidence of references to tasks and steps that the plan does not have, as are left when it is renumbered.

use std::sync::LazyLock;

use foldhash::HashSet;
use regex::Regex;

use crate::{
    engine::{Context, Evidence},
    model::Task,
    read::{
        ids::{self, Positions, TaskMention},
        labels, tasks,
    },
    text::{Document, Line, Words, words},
};

static OTHER_PLANS: Words = Words::named("other-plans");
/// What follows a task's number in "Task 3, Step 2" and "Task 3's step 2".
static ITS_STEP: LazyLock<Regex> = pattern!(r"^(?:'s|,)? [Ss]tep ([0-9]+)(?:[^0-9.]|\. |\.?$)");

const MOST_SHOWN: usize = 8;

pub fn evidence(context: &Context) -> Vec<Evidence> {
    let (model, plan) = (context.model(), context.main());
    // Only tasks that are counted from 1 show which numbers are missing. Later numbers go on from another plan.
    if model.tasks.first().is_none_or(|task| !matches!(&*task.item.label, "T0" | "T1")) {
        return Vec::new();
    }
    let positions = Positions::new(model.tasks.iter().map(|task| task.item.label.clone()).enumerate());
    let (mut found, mut seen) = (Vec::new(), HashSet::default());
    for line in plan.prose(plan.body()) {
        let text = words::without_code(line.text);
        let line = line.with_text(&text);
        for mention in ids::task_mentions(line.text).iter().filter(|it| is_about_this_plan(line, it)) {
            let note = missing(plan, &model.tasks, &positions, line, mention).filter(|note| seen.insert(note.clone()));
            found.extend(note.map(|note| Evidence::new(plan.place(line.number), note)));
        }
    }
    found.truncate(MOST_SHOWN);
    found
}

/// A bare `T9` may be anything.
fn is_about_this_plan(line: Line, mention: &TaskMention) -> bool {
    let named = &line.text[mention.at.clone()];
    named.starts_with(char::is_uppercase)
        && !named.trim_start_matches('T').starts_with(|c: char| c.is_ascii_digit())
        && !labels::has_any(line.text, &OTHER_PLANS)
}

fn missing(plan: &Document, all: &[Task], positions: &Positions, line: Line, mention: &TaskMention) -> Option<String> {
    let (first, last) = mention.spans.first()?;
    if let Some(id) = [first, last].into_iter().find(|&id| positions.find(&(id.clone(), id.clone())).is_empty()) {
        return Some(format!("It refers to Task {}, and the plan has no such task", &id[1..]));
    }
    let task = &all.get(positions.find(&(first.clone(), last.clone())).start)?.item;
    let wanted = ITS_STEP.captures(&line.text[mention.at.end..])?.get(1)?.as_str();
    let steps: Vec<&str> = plan.prose(task.place.lines).filter_map(|line| Some(tasks::step(line)?.0)).collect();
    let is_there =
        steps.iter().any(|step| step.split('.').any(|part| part.trim_end_matches(char::is_alphabetic) == wanted));
    let last = steps.last().filter(|_| !is_there)?;
    Some(format!("It refers to step {wanted} of {}, whose last step is {last}", task.label))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::testing::{plan, tasks};

    #[test]
    fn a_task_or_a_step_that_is_not_there_is_evidence() {
        let first = "- [ ] **Step 1: Test**\n- [ ] **Step 2: Code**\n\nThe route comes in Task 7.";
        let second = "As in Task 1, Step 2 and Task 1 Step 5.\n\nSee Task 9 of the holds plan, `Task 8` and T6.";
        let notes: Vec<String> = evidence(&plan(&tasks(&[first, second]))).into_iter().map(|it| it.note).collect();
        assert_eq!(
            notes,
            ["It refers to Task 7, and the plan has no such task", "It refers to step 5 of T1, whose last step is 2"]
        );
    }
}
