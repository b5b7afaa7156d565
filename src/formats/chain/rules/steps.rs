//! The steps within each task.

use foldhash::HashSet;

use crate::{
    engine::{Context, Hit, Outcome, Rule},
    read::{labels, tasks},
    review::Severity,
    rules::{gather::one_if_many, numbering},
    text::{Message, Place, Words, words},
};

pub static NUMBERING: Rule = Rule { id: "step-numbering", severity: Severity::Warning, check: out_of_sequence };
pub static DUPLICATE: Rule = Rule { id: "duplicate-step", severity: Severity::Warning, check: duplicates };

static RECURRING: Words = Words::named("recurring-steps");

struct Step {
    number: String,
    title: String,
    place: Place,
}

/// Each task's label, with its steps.
struct Steps(Vec<(String, Vec<Step>)>);

fn steps(context: &Context) -> Steps {
    let plan = context.main();
    let step = |line: crate::text::Line| {
        let (number, title) = tasks::step(line.text)?;
        Some(Step { number: number.to_owned(), title: words::plain(title), place: plan.place(line.number) })
    };
    let of_task = |task: &crate::model::Task| {
        (task.item.label.clone(), plan.prose(task.item.place.lines).skip(1).filter_map(step).collect())
    };
    Steps(context.model().tasks.iter().map(of_task).collect())
}

fn out_of_sequence(context: &Context) -> Outcome {
    let mut breaks = Vec::new();
    for (task, steps) in &context.cached(steps).0 {
        // Under a subheading of its own, a list of steps may start again.
        let section = |step: &Step| context.main().section_at(step.place.line() - 1).map(|heading| heading.line());
        let restarts = |pair: &[Step]| pair[1].number == "1" && section(&pair[0]) != section(&pair[1]);
        for pair in
            steps.windows(2).filter(|pair| !numbering::follows(&pair[0].number, &pair[1].number) && !restarts(pair))
        {
            breaks.push((pair[1].place.clone(), format!("{task} ({} → {})", pair[0].number, pair[1].number)));
        }
    }
    numbering::breaks_as_hit(breaks, Message::new("step-numbering")).into_iter().collect()
}

fn duplicates(context: &Context) -> Outcome {
    let mut hits = Vec::new();
    for (task, steps) in &context.cached(steps).0 {
        let mut seen = HashSet::default();
        let recurs = |step: &Step| step.title.is_empty() || labels::starts_with_any(&step.title, &RECURRING);
        if let Some(step) = steps.iter().find(|step| !seen.insert((&step.title, recurs(step).then_some(&step.number))))
        {
            let message = message!("duplicate-step", task = task, title = &step.title);
            hits.push(Hit::new(format!("{task} {}", step.title), step.place.clone(), message).listed_as(task));
        }
    }
    Outcome::Ran(one_if_many(hits, "duplicate-step.many"))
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
