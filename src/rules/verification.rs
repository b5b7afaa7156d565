//! Tasks that give no way to tell whether they are done.

use super::{gather::one_if_many, recognised};
use crate::{
    engine::{Context, Evidence, Hit, Outcome, Rule},
    model::{FileAction, Task},
    read::{labels, tasks::is_expectation},
    review::Severity,
    text::{Message, Words},
};

pub static UNVERIFIED: Rule = Rule {
    id: "unverified-task",
    severity: Severity::Warning,
    check: |context| {
        let is_unverified = |task: &Task| task.verification.is_empty() && !is_open_ended(task);
        report(context, is_unverified, Message::new("unverified-task"), "unverified-task.many")
    },
};

pub static OPEN_ENDED: Rule = Rule {
    id: "open-ended-task",
    severity: Severity::Warning,
    check: |context| report(context, is_open_ended, Message::new("open-ended-task"), "open-ended-task.many"),
};

static OPEN_VERBS: Words = Words::named("open-verbs");

fn has_expectation(task: &Task) -> bool {
    task.verification.iter().any(|line| is_expectation(line))
}

fn is_open_ended(task: &Task) -> bool {
    let writes = task.files.iter().any(|file| file.action != FileAction::Read);
    labels::after_word(&task.item.title, &OPEN_VERBS).is_some()
        && (task.verification.is_empty() || !writes && !has_expectation(task))
}

fn report(context: &Context, is_at_fault: fn(&Task) -> bool, one: Message, many: &'static str) -> Outcome {
    if let Some(outcome) = recognised::without_tasks(context) {
        return outcome;
    }
    let hit = |Task { item, .. }: &Task| {
        Hit::new(&item.key, item.place.clone(), one.clone().with("task", &item.label).with("title", &item.title))
            .listed_as(&item.label)
    };
    let hits = context.model().tasks.iter().filter(|task| is_at_fault(task)).map(hit).collect();
    Outcome::Ran(one_if_many(hits, many))
}

/// Each task with its last check, the weakest first.
pub fn evidence(context: &Context) -> Vec<Evidence> {
    let describe = |task: &Task| {
        let runs_tests = task.verification.iter().any(|line| line.contains("test") || line.contains("spec"));
        let (rank, note) =
            match task.verification.iter().rfind(|line| is_expectation(line)).or(task.verification.last()) {
                None => (0, "nothing verifies it".to_owned()),
                Some(last) if !has_expectation(task) => (1, format!("no expected result is given for {last}")),
                Some(last) if !runs_tests => (2, format!("no test is run; {last}")),
                Some(last) => (3, last.clone()),
            };
        (rank, Evidence::new(task.item.place.clone(), format!("{}: {note}", task.item.label)))
    };
    let mut ranked: Vec<_> = context.model().tasks.iter().map(describe).collect();
    ranked.sort_by_key(|(rank, _)| *rank);
    ranked.into_iter().map(|(_, evidence)| evidence).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{formats::testing::hits, rules::testing::*};

    #[test]
    fn a_command_or_an_expectation_is_enough() {
        let context = plan(&tasks(&["Expected: a 404", "Run: `make`", "```sh\ngit commit -m 'x'\n```"]));
        assert_eq!(hits(&UNVERIFIED, &context), ["5 WARNING T3 \"Work\" has no command to run and no expected result"]);
        assert_eq!(evidence(&context).iter().map(|it| &it.note[..2]).collect::<Vec<_>>(), ["T3", "T2", "T1"]);
        assert_eq!(hits(&UNVERIFIED, &plan(&tasks(&[""; 5]))).len(), 1);
    }

    #[test]
    fn a_study_needs_a_result() {
        let context =
            plan("## Task 1: Study caches\nRead.\n## Task 2: Study locks\nExpected: a table of three options\n");
        assert_eq!(hits(&OPEN_ENDED, &context), ["1 WARNING T1 \"Study caches\" names an activity, and no result"]);
        assert!(hits(&UNVERIFIED, &context).is_empty());
    }
}
