//! Which task waits for which: as a task says, and as the list's own order has it.

use super::{
    citations::Index,
    lists::with_family,
    tasks::{Entry, TaskList},
};
use crate::{
    model::{Edge, Task, edges},
    read::{ids, labels},
    text::{Document, Words, blocks, words},
};

static DEPENDS: Words = Words::named("checklist-dependencies");
static NEGATIONS: Words = Words::named("checklist-negations");
/// Between two sets of parallel tasks, more lines than this would only blot the drawing.
const MOST_EDGES: usize = 64;

/// The ids right after "depends on". In a plan of `T014`s, a bare number is none.
fn needed(line: &str, has_bare_ids: bool) -> Option<String> {
    let text = words::without_code(line).replace('*', "").replace('：', ":").to_ascii_lowercase().replace("task-", "t");
    let (phrase, (before, list)) = DEPENDS.iter().find_map(|phrase| Some((phrase, text.split_once(phrase)?)))?;
    let is_id = |word: &str| word.trim_start_matches('t').starts_with(|c: char| c.is_ascii_digit());
    // "No longer depends on T4" needs nothing, and in "(T3 depends on T2)" it is T3 that needs.
    let lead_in = || before.rsplit([' ', '(']).filter(|word| !word.is_empty() && !phrase.starts_with('('));
    let is_of_another = phrase.ends_with(" on") && lead_in().next().is_some_and(is_id) && !is_own_id(before);
    if is_of_another || lead_in().take(2).any(|word| NEGATIONS.contains(&word)) {
        return None;
    }
    let words = list.split([')', ';']).next()?.split([' ', ',', '、', '_', ':']).filter(|word| !word.is_empty());
    let words: Vec<&str> = words.filter(|word| !labels::is_any(word, &["task", "tasks", "and", "&", "+"])).collect();
    let ids = words.iter().take_while(|word| is_id(word)).count();
    // "Depends on 2 services" counts something.
    let is_a_count = ids == 1
        && list.trim_start().strip_prefix(words[0]).is_some_and(|rest| rest.starts_with(' '))
        && words[0].bytes().all(|byte| byte.is_ascii_digit())
        && words.get(1).is_some_and(|next| next.starts_with(char::is_alphabetic));
    let list = words[..ids].join(", ").replace('t', "T");
    (!is_a_count).then(|| if has_bare_ids { with_family(&list, "T") } else { list })
}

/// Whether these words are no more than the start of a task's own line.
fn is_own_id(before: &str) -> bool {
    blocks::checkbox(before).is_some() && !labels::content(before).contains(' ')
}

pub fn stated(plan: &Document, list: &TaskList, tasks: &[Task]) -> Vec<Edge> {
    let index = Index::new(tasks.iter().map(|task| &*task.item.label));
    let mut found = Vec::new();
    for (after, task) in list.leaves().enumerate() {
        let has_bare_ids = task.id.as_ref().is_some_and(|id| !id.starts_with('T'));
        for line in list.lineage(task).flat_map(|entry| plan.prose(entry.item.place.lines)) {
            let Some(named) = needed(line.text, has_bare_ids) else { continue };
            for (id, span) in ids::scan(&named) {
                let (range, unknown) = index.find(&span);
                // A range that holds the task itself means the earlier ones in it.
                let range = if range.contains(&after) { range.start..after } else { range };
                found.extend(range.map(|before| edges::stated(tasks, before, after, line.number)));
                found.extend(unknown.map(|unknown| {
                    let before = if unknown == span.0 { id.text } else { unknown };
                    Edge { before: before.to_owned(), ..edges::stated(tasks, after, after, line.number) }
                }));
            }
        }
    }
    found
}

/// A list runs from the top, but for parallel tasks, and for the phases of user stories, which all start from the
/// phase before the first of them. No rule goes by this: it is for the drawing and the walkthrough.
pub fn listed(list: &TaskList, tasks: &[Task]) -> Vec<Edge> {
    let entries: Vec<(usize, &Entry)> = list.leaves().enumerate().collect();
    let (mut found, mut foundation, mut stories) = (Vec::new(), Vec::new(), Vec::new());
    for phase in entries.chunk_by(|a, b| a.1.phase == b.1.phase) {
        let is_story = phase[0].1.item.group.as_ref().is_some_and(|title| words::fold(title).contains("user story"));
        let mut last: Vec<usize> =
            if is_story || stories.is_empty() { foundation.clone() } else { stories.split_off(0) };
        for step in phase.chunk_by(|a, b| a.1.is_parallel && b.1.is_parallel && a.1.wave == b.1.wave) {
            let skipped = if last.len() * step.len() > MOST_EDGES.max(last.len()) { last.len() - 1 } else { 0 };
            for &(after, _) in step {
                found.extend(last[skipped..].iter().map(|&before| edges::listed(tasks, before, after)));
            }
            last = step.iter().map(|(at, _)| *at).collect();
        }
        if is_story { stories.extend(last) } else { foundation = last }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::testing::MemoryProject;

    fn edges(text: &str, read: impl Fn(&Document, &TaskList, &[Task]) -> Vec<Edge>) -> String {
        let plan = Document::new("tasks.md".into(), text.into());
        let list = TaskList::read(&plan);
        let edges = read(&plan, &list, &list.tasks(&plan, &MemoryProject::new(&[])));
        edges.iter().map(|edge| format!("{}>{}", edge.before, edge.after)).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn only_the_ids_right_after_the_phrase_are_needed() {
        let text =
            "- [ ] T1 A (depends on T2, T3, T9)\n- [ ] T2 B depends on 3 tables\n- [ ] T3 C depends on the T1 flag";
        assert_eq!(edges(text, stated), "T2>T1 T3>T1 T9>T1");
        let text = "- [ ] 1. A\n- [ ] 1.1 B\n- [ ] 1.2 C\n- [ ] 2. D\n  - _Depends: 1_";
        assert_eq!(edges(text, stated), "T1.1>T2 T1.2>T2");
    }

    #[test]
    fn stories_and_parallel_tasks_run_side_by_side() {
        let text = "## Phase 1\n- [ ] T1 a\n## Phase 2: User Story 1\n- [ ] T2 [P] b\n- [ ] T3 [P] c\n\
                    ## Phase 3: User Story 2\n- [ ] T4 d\n## Phase 4\n- [ ] T5 e";
        assert_eq!(edges(text, |_, list, tasks| listed(list, tasks)), "T1>T2 T1>T3 T1>T4 T2>T5 T3>T5 T4>T5");
    }

    #[test]
    fn a_denial_a_count_and_another_tasks_need_are_none() {
        let text = "- [ ] T1 A (T3 depends on T2)\n- [ ] T2 B no longer depends on T3\n- [ ] T3 depends on T1";
        assert_eq!(edges(text, stated), "T1>T3");
        let text =
            "- [ ] 1. A depends on 2 services\n- [ ] 2. B depends on task 1 only\n  - No dependencies: 3\n- [ ] 3. C";
        assert_eq!(edges(text, stated), "T1>T2");
    }
}
