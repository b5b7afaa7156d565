//! A document in which nothing was recognised has not been checked, and must not look as if it passed.

use crate::{
    engine::{Context, Hit, Outcome, Rule},
    model::ItemKind,
    review::Severity,
    text::Message,
};

pub static TASKS: Rule = Rule {
    id: "no-tasks",
    severity: Severity::Warning,
    check: |context| unless(context, !context.model().tasks.is_empty(), Message::new("no-tasks")),
};

pub static REQUIREMENTS: Rule = Rule {
    id: "no-requirements",
    severity: Severity::Warning,
    check: |context| {
        if context.topic.format.is_only_a_design(context) {
            return Outcome::NotRun(Message::new("not-run.only-a-design"));
        }
        unless(context, !context.own_items(&[ItemKind::Requirement]).is_empty(), Message::new("no-requirements"))
    },
};

fn unless(context: &Context, is_recognised: bool, message: Message) -> Outcome {
    let is_explained = || super::unread::is_fenced(context.main());
    (!is_recognised && !is_explained()).then(|| Hit::new("", context.main().start(), message)).into_iter().collect()
}

/// What a rule about tasks says of a plan that has none.
pub fn without_tasks(context: &Context) -> Option<Outcome> {
    context.model().tasks.is_empty().then(|| Outcome::NotRun(Message::new("not-run.no-tasks")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{formats::testing::hits, rules::testing::*};

    #[test]
    fn a_plan_needs_a_task_outside_its_fences() {
        assert_eq!(hits(&TASKS, &plan("# P\n```md\n## Task 1: A\n```\n")).len(), 1);
        assert!(hits(&TASKS, &plan("# P\n## Task 1: A\n")).is_empty());
    }

    #[test]
    fn a_spec_needs_more_than_its_background() {
        assert_eq!(hits(&REQUIREMENTS, &spec("# S\n## Background\nx\n")).len(), 1);
        assert!(hits(&REQUIREMENTS, &spec("# S\n## Storage\nx\n")).is_empty());
    }
}
