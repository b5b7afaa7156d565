//! Whether a task tells its executor what to read before it writes.

use super::{hit_on, with_tasks};
use crate::{
    engine::{Context, Outcome, Rule},
    formats::task_plans::{discover, task::Task, wording::same_file},
    model::FileAction,
    review::Severity,
    rules::gather::{FEW, one_if_many, one_if_more_than},
    text::{Message, listing::some_of},
};

pub static MISSING: Rule = Rule { id: "taskplan-no-read-first", severity: Severity::Critical, check: missing };
pub static TARGET: Rule = Rule { id: "taskplan-unread-target", severity: Severity::Warning, check: target };
pub static SOURCE: Rule = Rule { id: "taskplan-no-source-of-truth", severity: Severity::Info, check: source };

/// Where a task does not say what it does to a file, it modifies one that is there.
fn modified<'a>(context: &Context, task: &'a Task) -> Vec<&'a str> {
    let root = discover::workflow_of(&context.unit.path).folder();
    let exists = |path| root.resolve(path).is_some_and(|path| context.project.exists(&path));
    let is_lockfile =
        |path: &str| [".lock", "-lock.json", "-lock.yaml", ".lockb", "go.sum"].iter().any(|end| path.ends_with(end));
    let files =
        task.files.iter().filter(|file| file.action.map_or_else(|| exists(&file.path), |it| it == FileAction::Modify));
    let mut paths: Vec<&str> = files
        .map(|file| &*file.path)
        .filter(|path| !is_lockfile(path) && !path.ends_with('/') && !path.contains('*'))
        .collect();
    paths.dedup();
    paths
}

fn missing(context: &Context) -> Outcome {
    with_tasks(context, |plan| {
        let hit = |task: &Task| {
            let message = match modified(context, task) {
                paths if paths.is_empty() => Message::new("taskplan.no-read-first"),
                paths => message!("taskplan.no-read-first.modifying", paths = some_of(paths)),
            };
            hit_on(task, task.field("read_first"), message)
        };
        let hits = plan.sound_tasks().filter(|task| task.read_first.is_empty()).map(hit).collect();
        one_if_more_than(if plan.is_lite() { 1 } else { FEW }, hits, "taskplan.no-read-first.many")
    })
}

fn target(context: &Context) -> Outcome {
    let hit = |task: &Task| {
        let mut unread = modified(context, task);
        unread.retain(|path| !task.read_first.iter().any(|entry| same_file(&entry.text, path)));
        let message = message!("taskplan.unread-target", paths = some_of(&unread));
        (!unread.is_empty()).then(|| hit_on(task, task.field("read_first"), message))
    };
    with_tasks(context, |plan| {
        let hits = plan.sound_tasks().filter(|task| !task.read_first.is_empty()).filter_map(hit);
        one_if_many(hits.collect(), "taskplan.unread-target.many")
    })
}

fn source(context: &Context) -> Outcome {
    let reads_only_own = |task: &&Task| {
        let is_own = |path: &String| task.written().any(|file| file.path == *path);
        !task.read_first.is_empty() && task.read_first.iter().all(|entry| is_own(&entry.text))
    };
    with_tasks(context, |plan| {
        let tasks = plan.sound_tasks().filter(reads_only_own);
        let hits = tasks.map(|task| hit_on(task, task.field("read_first"), Message::new("taskplan.no-source")));
        one_if_many(hits.collect(), "taskplan.no-source.many")
    })
}

#[cfg(test)]
mod tests {
    use super::{super::super::testing::*, *};

    #[test]
    fn a_lite_plan_gets_one_finding() {
        inline(&["", r#""read_first": []"#, r#""read_first": ["a.py"]"#]).raises(&MISSING, &["TASK-001", "TASK-002"]);
        inline(&["", r#""cli_execution": {}"#]).raises(&MISSING, &["CRITICAL read_first: Missing in 2 tasks"]);
    }

    #[test]
    fn a_modified_file_must_be_read_but_not_a_new_one_or_a_lockfile() {
        let task = r#""read_first": ["lib/"], "files_to_modify": ["a.py", "lib/b.py", "uv.lock"], "files": ["new.py", "src/api.py"]"#;
        inline(&[task]).raises(&TARGET, &["TASK-001 read_first: Leaves out src/api.py, a.py, which"]);
    }

    #[test]
    fn something_besides_the_targets_must_be_read() {
        let tasks =
            [r#""read_first": ["a.py"], "files": ["a.py"]"#, r#""read_first": ["a.py", "b.py"], "files": ["a.py"]"#];
        inline(&tasks).raises(&SOURCE, &["TASK-001"]);
    }
}
