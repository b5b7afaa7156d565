//! Whether a task lists the files that it is about.

use super::{hit_on, with_tasks};
use crate::{
    engine::{Context, Outcome, Rule},
    formats::task_plans::{task::Task, wording},
    review::Severity,
    rules::gather::one_if_many,
    text::{Message, listing::some_of},
};

/// A kind of file as a description calls it, and what the path of such a file may contain.
const KINDS: [(&str, &[&str]); 4] = [
    ("config", &["conf", "setting", ".env", ".toml", ".yaml", ".yml", ".json", ".ini", ".cfg"]),
    ("readme", &["readme"]),
    ("changelog", &["change"]),
    ("migration", &["migrat", ".sql"]),
];

pub static EMPTY: Rule = Rule { id: "taskplan-no-files", severity: Severity::Warning, check: empty };
pub static UNLISTED: Rule = Rule { id: "taskplan-unlisted-file", severity: Severity::Info, check: mentioned };

fn only_looks(task: &Task) -> bool {
    let kinds = ["type", "action", "title"].into_iter().filter_map(|key| task.json.get(key).text());
    let looks = ["verif", "validat", "audit", "review", "investigat", "research", "analy", "验证", "验收"];
    kinds.map(str::to_lowercase).any(|kind| looks.iter().any(|stem| kind.starts_with(stem)))
}

fn empty(context: &Context) -> Outcome {
    with_tasks(context, |plan| {
        let tasks = plan.sound_tasks().filter(|task| task.files.is_empty() && !only_looks(task));
        let hits = tasks.map(|task| hit_on(task, task.field("files"), Message::new("taskplan.no-files")));
        one_if_many(hits.collect(), "taskplan.no-files.many")
    })
}

/// What the description mentions and the task does not list.
pub fn unlisted(task: &Task) -> Vec<String> {
    let Some(description) = task.description().filter(|_| !task.files.is_empty()) else { return Vec::new() };
    let listed = || task.files.iter().map(|file| &file.path).chain(task.read_first.iter().map(|entry| &entry.text));

    let is_listed =
        |path: &str| listed().any(|own| wording::same_file(own, path) || wording::same_file(stem(own), stem(path)));
    let mut found: Vec<String> = wording::paths(&description.text).filter(|path| !is_listed(path)).collect();
    let text = description.text.to_lowercase().replace(" the ", " ");
    for (kind, marks) in KINDS.into_iter().filter(|(kind, _)| text.contains(kind)) {
        let has_one = task.files.iter().any(|file| marks.iter().any(|mark| file.path.to_lowercase().contains(mark)));
        let changes = ["update", "modify", "edit", "change"].map(|verb| format!("{verb} {kind}"));
        found.extend(changes.into_iter().find(|change| !has_one && text.contains(change)));
    }
    found.sort();
    found.dedup();
    found
}

fn mentioned(context: &Context) -> Outcome {
    let hit = |task: &Task| {
        let found = Some(unlisted(task)).filter(|found| !found.is_empty())?;
        Some(hit_on(task, task.field("description"), message!("taskplan.unlisted-file", paths = some_of(found))))
    };
    with_tasks(context, |plan| one_if_many(plan.sound_tasks().filter_map(hit).collect(), "taskplan.unlisted-file.many"))
}

/// An import names a module by another ending than its file's.
fn stem(path: &str) -> &str {
    path.rsplit_once('.').map_or(path, |(stem, _)| stem)
}

#[cfg(test)]
mod tests {
    use super::{super::super::testing::*, *};

    #[test]
    fn only_a_task_that_changes_nothing_may_list_nothing() {
        inline(&[r#""files": []"#, r#""type": "verification""#, r#""files_to_create": ["a.py"]"#])
            .raises(&EMPTY, &["TASK-001"]);
    }

    #[test]
    fn the_description_is_held_against_the_list() {
        let saying = |text| inline(&[&format!(r#""description": "{text}", "files": ["src/db/tags.ts"]"#)]);
        saying("Edit src/api.ts and update the config.").raises(&UNLISTED, &["src/api.ts, update config"]);
        saying("Import ./db/tags.js, serve /v1/tags.json and read the config").raises(&UNLISTED, &[]);
    }
}
