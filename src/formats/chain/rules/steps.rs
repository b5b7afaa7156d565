//! The steps within each task.

use foldhash::{HashSet, HashSetExt};

use crate::{
    engine::{Context, Hit, Outcome, Rule},
    model::Task,
    read::{labels, tasks},
    review::Severity,
    rules::{gather::one_if_many, numbering},
    text::{Document, Message, Place, Words, words},
};

pub static NUMBERING: Rule = Rule { id: "step-numbering", severity: Severity::Warning, check: out_of_sequence };
pub static DUPLICATE: Rule = Rule { id: "duplicate-step", severity: Severity::Warning, check: duplicates };

static RECURRING: Words = Words::named("recurring-steps");

struct Step<'a> {
    number: &'a str,
    title: &'a str,
    line: usize,
}

/// What the two rules find. They share one reading of the steps.
#[derive(Default)]
struct Faults {
    breaks: Vec<(Place, String)>,
    duplicates: Vec<Hit>,
}

fn faults(context: &Context) -> Faults {
    let (plan, mut faults) = (context.main(), Faults::default());
    let all = tasks::steps(plan).map(|(line, (number, title))| Step { number, title, line });
    let all: Vec<Step> = all.collect();
    for Task { item: task, .. } in &context.model().tasks {
        let up_to = |line: usize| all.partition_point(|step| step.line <= line);
        let steps = all.get(up_to(task.place.line())..up_to(task.place.lines.last)).unwrap_or_default();
        for [before, after] in steps.array_windows().filter(|[before, after]| !follows(plan, before, after)) {
            let numbers = format!("{} ({} → {})", task.label, before.number, after.number);
            faults.breaks.push((plan.place(after.line), numbers));
        }
        if let Some(step) = first_repeat(steps) {
            let (task, title) = (&task.label, words::plain(step.title));
            let message = message!("duplicate-step", task = task, title = &title);
            faults.duplicates.push(Hit::new(format!("{task} {title}"), plan.place(step.line), message).listed_as(task));
        }
    }
    faults
}

fn follows(plan: &Document, before: &Step, after: &Step) -> bool {
    // Under a subheading of its own, a list of steps may start again.
    let section = |step: &Step| plan.section_at(step.line - 1).map(|heading| heading.line());
    numbering::follows(before.number, after.number) || after.number == "1" && section(before) != section(after)
}

fn first_repeat<'a>(steps: &'a [Step]) -> Option<&'a Step<'a>> {
    let mut seen = HashSet::with_capacity(steps.len());
    steps.iter().find(|step| {
        let title = words::plain(step.title);
        let recurs = title.is_empty() || labels::starts_with_any(&title, &RECURRING);
        !seen.insert((title, recurs.then_some(step.number)))
    })
}

fn out_of_sequence(context: &Context) -> Outcome {
    let breaks = context.cached(faults).breaks.clone();
    numbering::breaks_as_hit(breaks, Message::new("step-numbering")).into_iter().collect()
}

fn duplicates(context: &Context) -> Outcome {
    Outcome::Ran(one_if_many(context.cached(faults).duplicates.clone(), "duplicate-step.many"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        formats::testing::hits,
        rules::testing::{plan, tasks},
    };

    #[test]
    fn steps_restart_in_each_task() {
        let (whole, gapped) =
            ("- [ ] **Step 1: A**\n- [x] **Step 1a: B**\n- [ ] **Шаг 2: C**", "### Step 1: A\n### Step 3: B");
        assert!(hits(&NUMBERING, &plan(&tasks(&[whole, whole]))).is_empty());
        assert_eq!(hits(&NUMBERING, &plan(&tasks(&[gapped]))), ["3 WARNING Step numbers skip or repeat: T1 (1 → 3)"]);
    }

    #[test]
    fn running_the_tests_twice_is_no_duplicate() {
        let twice =
            |title: &str| hits(&DUPLICATE, &plan(&tasks(&[&format!("- [ ] Step 1: {title}\n- [ ] Step 2: {title}")])));
        assert_eq!(twice("Add the route"), ["3 WARNING T1 has the step \"Add the route\" twice"]);
        assert!(twice("Run the tests").is_empty());
    }
}
