//! Which of a plan's commits were made for which task.

use std::sync::{Arc, LazyLock};

use foldhash::{HashMap, HashSet};
use regex::Regex;

use crate::{
    model::{Step, Task},
    text::words,
};

/// Past so many pairs of a task and a commit, subjects have to be the same and not only alike.
const PAIRS_COMPARED: usize = 100_000;
const LONGEST_RANGE: u32 = 200;

/// A subject without its letter case, its punctuation, and the `(#12)` that a merged request adds.
pub fn comparable(subject: &str) -> String {
    let subject = subject.rsplit_once(" (#").map_or(subject, |(start, _)| start);
    words::fold(subject).chars().filter(|c| c.is_alphanumeric()).collect()
}

/// For each task, its steps: those with its subject or its number, or else the one with nearly its subject.
pub fn of_tasks(tasks: &[Task], steps: &[Arc<Step>]) -> Vec<Vec<usize>> {
    let (mut by_subject, mut by_number) =
        (HashMap::<String, Vec<usize>>::default(), HashMap::<String, Vec<usize>>::default());
    for (at, step) in steps.iter().enumerate().filter(|(_, step)| step.commit.is_some()) {
        by_subject.entry(comparable(step.subject())).or_default().push(at);
        numbers_in(step.subject()).into_iter().for_each(|number| by_number.entry(number).or_default().push(at));
    }
    let named = |task: &Task| {
        let by_subject = task.commits.iter().filter_map(|subject| by_subject.get(&comparable(subject)));
        let numbered = numbers_in(&task.item.label).pop().filter(|_| task.item.label.starts_with('T'));
        let mut own: Vec<usize> =
            by_subject.chain(numbered.and_then(|it| by_number.get(&it))).flatten().copied().collect();
        if let Some(id) = task.item.long_id.as_ref().filter(|_| tasks.len() * steps.len() <= PAIRS_COMPARED) {
            own.extend(
                (0..steps.len())
                    .filter(|&at| words::find_word(&words::fold(steps[at].subject()), &words::fold(id)).is_some()),
            );
        }
        own.sort_unstable();
        own.dedup();
        own
    };
    let mut found: Vec<Vec<usize>> = tasks.iter().map(named).collect();
    if tasks.len() * steps.len() <= PAIRS_COMPARED {
        add_reworded(tasks, steps, &mut found);
    }
    found
}

fn add_reworded(tasks: &[Task], steps: &[Arc<Step>], found: &mut [Vec<usize>]) {
    if tasks.iter().zip(&*found).all(|(task, own)| task.commits.is_empty() || !own.is_empty()) {
        return;
    }
    let taken: HashSet<usize> = found.iter().flatten().copied().collect();
    let mut free: Vec<_> =
        (0..steps.len()).filter(|at| !taken.contains(at)).map(|at| (at, words_of(steps[at].subject()))).collect();
    for (task, own) in tasks.iter().zip(found).filter(|(_, own)| own.is_empty()) {
        for planned in task.commits.iter().map(|subject| words_of(subject)) {
            let likeness = |made: &HashSet<String>| {
                made.intersection(&planned).count() * 100 / made.union(&planned).count().max(1)
            };
            let best = (0..free.len()).rev().max_by_key(|&index| likeness(&free[index].1));
            if let Some(index) = best.filter(|&index| planned.len() >= 3 && likeness(&free[index].1) >= 60) {
                own.push(free.remove(index).0);
            }
        }
        own.sort_unstable();
    }
}

/// Without a leading `feat(scope):`.
fn words_of(subject: &str) -> HashSet<String> {
    let said = subject.split_once(": ").filter(|(kind, _)| !kind.contains(' ')).map_or(subject, |(_, said)| said);
    words::fold(said).split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).map(str::to_owned).collect()
}

/// The numbers in `T014`, `Task 3.1`, `tasks 2-4` and `T001–T005`, without leading zeros.
fn numbers_in(subject: &str) -> Vec<String> {
    static NUMBERED: LazyLock<Regex> =
        pattern!(r"\b(?:T|[Tt]asks?[ -]#?)([0-9]+(?:\.[0-9]+)*)(?:(?:-|–|\.\.)T?([0-9]+))?\b");
    let mut numbers = Vec::new();
    for found in NUMBERED.captures_iter(subject) {
        let (first, last) = (found[1].parse::<u32>().ok(), found.get(2).and_then(|it| it.as_str().parse::<u32>().ok()));
        match first.zip(last).filter(|(first, last)| first < last && last - first <= LONGEST_RANGE) {
            Some((first, last)) => numbers.extend((first..=last).map(|number| number.to_string())),
            None => numbers.push(first.map_or_else(|| found[1].to_owned(), |number| number.to_string())),
        }
    }
    numbers
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_subject_may_name_tasks_by_their_numbers() {
        assert_eq!(numbers_in("feat: holds (T001-T003, task 4.2)"), ["1", "2", "3", "4.2"]);
        assert_eq!(numbers_in("Use UTF8 in T5x, 3 tasks"), [""; 0]);
    }
}
