//! Gaps and repeats in the numbers of sections and tasks.

use foldhash::{HashMap, HashSet};

use super::gather::one_if_many;
use crate::{
    engine::{Context, Hit, Outcome, Rule},
    model::ItemKind,
    read::labels,
    review::Severity,
    text::{Message, Place, listing::some_of},
};

pub static SECTIONS: Rule = Rule { id: "section-numbering", severity: Severity::Warning, check: sections };
pub static TASKS: Rule = Rule { id: "task-numbering", severity: Severity::Warning, check: tasks };
pub static REPEATED_TASK: Rule = Rule { id: "repeated-task-id", severity: Severity::Critical, check: repeated_tasks };

/// The numbers in a label, and what follows the last: `[3, 1]` and `a` of `T3.1a`.
fn parts(label: &str) -> (Vec<u64>, &str) {
    let numbers = label.split(|c: char| !c.is_ascii_digit()).filter_map(|part| part.parse().ok()).collect();
    (numbers, label.rsplit(|c: char| c.is_ascii_digit()).next().unwrap_or_default())
}

/// Whether `next` may come right after `previous`: 3 → 4, 3a, 3.1 or 3.5; 3.2 → 3.3, 4 or 4.1.
pub fn follows(previous: &str, next: &str) -> bool {
    if let (Ok(previous), Ok(next)) = (previous.parse::<u32>(), next.parse::<u32>()) {
        return previous.checked_add(1) == Some(next);
    }
    let ((before, old_suffix), (after, new_suffix)) = (parts(previous), parts(next));
    match before.iter().zip(&after).find(|(old, new)| old != new) {
        Some((old, new)) => old.checked_add(1) == Some(*new),
        None => before.len() != after.len() || old_suffix != new_suffix || before.is_empty(),
    }
}

/// One hit for all the breaks, each of which is its place and `2 → 4`.
pub fn breaks_as_hit(breaks: Vec<(Place, String)>, message: Message) -> Option<Hit> {
    let (place, _) = breaks.first()?;
    Some(Hit::new(
        place.path.name(),
        place.clone(),
        message.with("breaks", some_of(breaks.iter().map(|(_, text)| text))),
    ))
}

fn sections(context: &Context) -> Outcome {
    let requirements = context.own_items(&[ItemKind::Requirement]);
    let in_document = |document: &std::sync::Arc<crate::text::Document>| {
        let (mut last, mut breaks) = (HashMap::default(), Vec::new());
        for heading in document.headings() {
            let Some(number) = labels::numbered(&heading.title).0 else { continue };
            if let Some(previous) = last.insert(heading.parent, number).filter(|previous| !follows(previous, number)) {
                breaks.push((document.place(heading.line()), format!("{previous} → {number}")));
            }
        }
        let mut seen = HashSet::default();
        for item in
            requirements.iter().filter(|item| item.place.path == document.path && item.key.starts_with(&item.label))
        {
            breaks.extend((!seen.insert(&item.label)).then(|| (item.place.clone(), format!("{0} → {0}", item.label))));
        }
        breaks_as_hit(breaks, Message::new("section-numbering"))
    };
    context.documents.iter().filter_map(in_document).collect()
}

fn tasks(context: &Context) -> Outcome {
    let model = context.model();
    let mut seen = HashSet::default();
    // The gap that a repeated id leaves has the same cause.
    if !model.tasks.iter().all(|task| seen.insert(&task.item.label)) {
        return Outcome::Ran(Vec::new());
    }
    let pairs = model.tasks.windows(2).map(|pair| (&pair[0].item, &pair[1].item));
    let breaks = pairs.filter(|(previous, next)| !follows(&previous.label, &next.label));
    let breaks = breaks.map(|(previous, next)| (next.place.clone(), format!("{} → {}", previous.label, next.label)));
    breaks_as_hit(breaks.collect(), Message::new("task-numbering")).into_iter().collect()
}

fn repeated_tasks(context: &Context) -> Outcome {
    let model = context.model();
    let (mut first, mut reported, mut hits) = (HashMap::default(), HashSet::default(), Vec::new());
    let mut group_starts = HashMap::default();
    for item in model.tasks.iter().map(|task| &task.item) {
        let restarts = *group_starts.entry(&item.group).or_insert_with(|| matches!(parts(&item.label).0[..], [0 | 1]));
        let earlier = *first.entry(&item.label).or_insert(item);
        if earlier.place != item.place && reported.insert(&item.label) {
            let message = message!("repeated-task-id", task = &item.label, title = &earlier.title);
            let severity = if restarts && earlier.group != item.group { Severity::Warning } else { Severity::Critical };
            hits.push(Hit::new(&item.label, item.place.clone(), message).severity(severity));
        }
    }
    hits.sort_by_key(|hit| hit.severity);
    Outcome::Ran(one_if_many(hits, "repeated-task-id.many"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{formats::testing::hits, rules::testing::*};

    #[test]
    fn sections_count_under_their_own_parent() {
        assert_eq!(
            hits(&SECTIONS, &spec("## 1. A\n## 3. B\n## 3. C\n")),
            ["2 WARNING Section numbers skip or repeat: 1 → 3, 3 → 3"]
        );
        assert!(
            hits(&SECTIONS, &spec("## 0. A\n### 1. a\n### 2. b\n## 1. B\n### 1. a\n## 1a. C\n## 2. D\n")).is_empty()
        );
    }

    #[test]
    fn tasks_may_start_anywhere_but_not_skip() {
        assert_eq!(
            hits(&TASKS, &plan("## Task 1: A\n## Task 3: B\n")),
            ["2 WARNING Task numbers skip or go back: T1 → T3"]
        );
        assert!(hits(&TASKS, &plan("## Task 7: A\n## Task 7a: B\n## Task 8: C\n")).is_empty());
    }

    #[test]
    fn groups_that_each_count_from_one_only_warn() {
        let found = hits(&REPEATED_TASK, &plan("# P\n## Chunk 1\n### Task 1: A\n## Chunk 2\n### Task 1: B\n"));
        assert_eq!(found, ["5 WARNING T1 is already the id of \"A\""]);
    }

    #[test]
    fn a_repeated_task_id_is_one_finding() {
        let context = plan("## Task 1: A\n## Task 1: B\n## Task 3: C\n");
        assert_eq!(hits(&REPEATED_TASK, &context), ["2 CRITICAL T1 is already the id of \"A\""]);
        assert!(hits(&TASKS, &context).is_empty());
        assert!(hits(&REPEATED_TASK, &plan("## Task 1: A\n## Task 1b: A\n## Self-review\n### Task 1: A\n")).is_empty());
    }
}
