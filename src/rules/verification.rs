//! Tasks that give no way to tell whether they are done.

use super::{
    gather::{FEW, one_if_many},
    recognised,
};
use crate::{
    engine::{Context, Evidence, Hit, Outcome, Rule},
    model::{FileAction, Item, Task},
    read::{labels, verification::is_expectation},
    review::Severity,
    source,
    text::{Message, Words, listing},
};

pub static UNVERIFIED: Rule = Rule {
    id: "unverified-task",
    severity: Severity::Warning,
    check: |context| {
        let is_unverified = |task: &Task| task.verification.is_missing() && !is_open_ended(task);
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
    task.verification.lines().iter().any(|line| is_expectation(line))
}

fn is_open_ended(task: &Task) -> bool {
    let writes = task.files.iter().any(|file| file.action != FileAction::Read);
    labels::after_word(&task.item.title, &OPEN_VERBS).is_some()
        && (task.verification.is_missing() || !writes && !has_expectation(task))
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

fn runs_tests(task: &Task) -> bool {
    let names_test =
        |line: &String| ["test", "spec", "pass", "check"].iter().any(|it| line.to_lowercase().contains(it));
    task.verification.lines().iter().any(names_test) || task.files.iter().any(|file| source::is_test_file(&file.path))
}

/// What is wrong with a task's check, if anything is.
fn weakness(task: &Task) -> Option<String> {
    let hides_failure = |line: &&String| line.contains("test") && line.trim_end().ends_with("|| true");
    match task.verification.lines().last() {
        None => Some("has nothing that verifies it".to_owned()),
        Some(_) if let Some(line) = task.verification.lines().iter().find(hides_failure) => {
            Some(format!("runs a check that cannot fail: `{line}`"))
        }
        Some(_) if !has_expectation(task) && !runs_tests(task) => {
            Some("runs no test, and does not say what its check should show".to_owned())
        }
        Some(_) => None,
    }
}

/// Tests that assert nothing, and tasks whose check cannot fail. A weakness that most tasks have is shown once.
pub fn evidence(context: &Context) -> Vec<Evidence> {
    let model = context.model();
    let mut weak: Vec<(String, &Item)> = model.tasks.iter().filter_map(|it| Some((weakness(it)?, &it.item))).collect();
    weak.sort_by(|one, other| one.0.cmp(&other.0));
    let mut found = source::evidence::tests_that_assert_nothing(context);
    for alike in weak.chunk_by(|one, other| one.0 == other.0) {
        let (weakness, first) = &alike[0];
        if alike.len() > FEW {
            let labels = listing::some_of(alike.iter().map(|(_, task)| &task.label));
            found.push(Evidence::new(first.place.clone(), format!("Each of {labels} {weakness}")));
        } else {
            found.extend(
                alike.iter().map(|(_, task)| Evidence::new(task.place.clone(), format!("{} {weakness}", task.label))),
            );
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{formats::testing::hits, rules::testing::*};

    #[test]
    fn a_command_or_an_expectation_is_enough() {
        let context = plan(&tasks(&["Expected: a 404", "Run: `make`", "```sh\ngit commit -m 'x'\n```"]));
        assert_eq!(hits(&UNVERIFIED, &context), ["5 WARNING T3 \"Work\" has no command to run and no expected result"]);
        assert_eq!(evidence(&context).iter().map(|it| &it.note[..2]).collect::<Vec<_>>(), ["T3", "T2"]);
        assert_eq!(hits(&UNVERIFIED, &plan(&tasks(&[""; 5]))).len(), 1);
    }

    #[test]
    fn only_a_check_that_cannot_fail_is_evidence() {
        let notes = |bodies: &[&str]| evidence(&plan(&tasks(bodies))).into_iter().map(|it| it.note).collect::<Vec<_>>();
        assert_eq!(
            notes(&["Run: `pytest`\nExpected: PASS", "```sh\npytest || true\n```"]),
            ["T2 runs a check that cannot fail: `pytest || true`"]
        );
        assert_eq!(notes(&[""; 4]), ["Each of T1, T2, T3, T4 has nothing that verifies it"]);
    }

    #[test]
    fn a_study_needs_a_result() {
        let context =
            plan("## Task 1: Study caches\nRead.\n## Task 2: Study locks\nExpected: a table of three options\n");
        assert_eq!(hits(&OPEN_ENDED, &context), ["1 WARNING T1 \"Study caches\" names an activity, and no result"]);
        assert!(hits(&UNVERIFIED, &context).is_empty());
    }
}
