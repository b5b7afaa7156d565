//! Task lists and specs in a topic's folder that the toolkit does not count among its documents.

use crate::{
    engine::{Context, Hit, Outcome, Rule},
    read::{folders, labels},
    review::{Severity, Stage},
    text::{FilePath, listing::some_of},
};

pub static RULE: Rule = Rule { id: "toolkit-unread-file", severity: Severity::Warning, check };

const DEPTH: usize = 3;

fn check(context: &Context) -> Outcome {
    let Some(folder) = context.topic.files().map(FilePath::folder).min_by_key(|folder| folder.len()) else {
        return Outcome::NotApplicable;
    };
    // With no plan of its own to say it, the spec speaks of stray task lists too.
    let has_plan = context.topic.units_of(Stage::Plan).next().is_some();
    let mut names = if context.unit.stage == Stage::Plan { vec![] } else { vec!["requirements", "spec"] };
    names.extend((context.unit.stage == Stage::Plan || !has_plan).then_some("tasks"));
    let mut strays = Vec::new();
    for path in folders::files_below(&*context.project, &folder, DEPTH).iter().filter(|path| path.is_markdown()) {
        let name = path.below(&folder).unwrap_or(path);
        // Spec Kit keeps a checklist and contracts under such names, and OpenSpec has a rule for its own specs.
        let is_known = labels::starts_with_any(name, &["checklists/", "contracts/"])
            || name.starts_with("specs/") && !path.stem().starts_with("tasks");
        if labels::after_word(path.stem(), &names[..]).is_some()
            && !is_known
            && !context.topic.files().any(|it| it == path)
        {
            strays.push(name.to_owned());
        }
    }
    let message = message!("toolkit.unread-file", list = some_of(&strays));
    (!strays.is_empty()).then(|| Hit::new("", context.main().start(), message)).into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::testing::{context, hits};

    #[test]
    fn a_nested_task_list_is_named_and_a_checklist_is_not() {
        let paths = ["tasks.md", "spec.md", "api/tasks.md", "tasks-2.md", "checklists/requirements.md"];
        let paths = paths.map(|name| format!("specs/001-a/{name}"));
        let files = paths.each_ref().map(|path| (path.as_str(), ""));
        assert!(hits(&RULE, &context(Stage::Plan, &files))[0].ends_with("tasks-2.md, api/tasks.md"));
        assert_eq!(hits(&RULE, &context(Stage::Spec, &files)), [""; 0]);
    }
}
