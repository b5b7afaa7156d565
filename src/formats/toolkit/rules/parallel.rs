//! Tasks that are marked to run side by side, and write one file.

use std::collections::BTreeMap;

use crate::{
    engine::{Context, Hit, Outcome, Rule},
    formats::toolkit,
    model::Task,
    read::labels,
    review::Severity,
};

pub static RULE: Rule = Rule { id: "toolkit-parallel-writes", severity: Severity::Warning, check };

fn is_test(path: &str) -> bool {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    labels::has_any(folders, &["test", "tests", "e2e"])
        || labels::has_any(name, &["test", "tests"])
        || ["Test.", "Tests.", ".spec.", "_spec."].iter().any(|ending| name.contains(ending))
}

fn check(context: &Context) -> Outcome {
    let (list, model) = (toolkit::task_list(context), context.model());
    let parallel: Vec<_> = list.leaves().zip(&model.tasks).filter(|(entry, _)| entry.is_parallel).collect();
    if parallel.is_empty() {
        return Outcome::NotApplicable;
    }
    let hit = |together: &[(_, &Task)]| {
        let mut writers: BTreeMap<&str, Vec<&Task>> = BTreeMap::new();
        for (_, task) in together {
            let written = task.files.iter().filter(|file| !file.optional);
            written.for_each(|file| writers.entry(&file.path).or_default().push(task));
        }
        writers.retain(|_, tasks| tasks.len() > 1);
        let describe = |(path, tasks): (&&str, &Vec<&Task>)| {
            format!("{path} ({})", tasks.iter().map(|task| &*task.item.label).collect::<Vec<_>>().join(", "))
        };
        let subject = writers.iter().map(describe).collect::<Vec<_>>().join("; ");
        // Tests that are added to one file do not depend on each other.
        writers.retain(|path, _| !is_test(path));
        let place = writers.values().map(|tasks| &tasks[1].item.place).min()?.clone();
        let clashes = writers.iter().map(describe).collect::<Vec<_>>().join("; ");
        Some(Hit::new(subject, place, message!("toolkit.parallel-writes", clashes = &clashes)))
    };
    parallel.chunk_by(|a, b| (a.0.wave, a.0.parent) == (b.0.wave, b.0.parent)).filter_map(hit).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{formats::testing, review::Stage};

    fn hits(between: &str, tag: &str) -> Vec<String> {
        let text =
            format!("## Phase 1\n- [ ] T001 [P] Add x in src/a.py\n{between}\n- [ ] T002 {tag} Add y in src/a.py");
        testing::hits(&RULE, &testing::context(Stage::Plan, &[("specs/001-a/tasks.md", &text)]))
    }

    #[test]
    fn tests_may_share_a_file() {
        let text = "- [ ] T001 [P] Test x in tests/test_a.py\n- [ ] T002 [P] Test y in tests/test_a.py";
        assert_eq!(testing::hits(&RULE, &testing::context(Stage::Plan, &[("specs/001-a/tasks.md", text)])), [""; 0]);
    }

    #[test]
    fn only_tasks_that_run_at_once_clash() {
        assert_eq!(hits("### More", "[P]"), ["4 WARNING Parallel tasks write the same file: src/a.py (T001, T002)"]);
        for (between, tag) in [("", ""), ("## Phase 2", "[P]"), ("**Wave 2:**", "[P]")] {
            assert_eq!(hits(between, tag), [""; 0], "{between}");
        }
    }
}
