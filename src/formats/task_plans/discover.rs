//! Finds the folders that hold a task plan, and the files of each.

use std::sync::Arc;

use foldhash::HashMap;

use super::TaskPlans;
use crate::{
    engine::{Project, Topic, Unit},
    review::Stage,
    text::{FilePath, Words},
};

pub const WORKFLOW: &str = ".workflow";
pub const WAVES_FILE: &str = "waves.json";
const PLAN_FILE: &str = "plan.json";
const CLASSIC_TASKS: &str = ".task";
const RUN_TASKS: &str = "tasks";
const RUN_OUTPUTS: &str = "outputs";
/// How far below the root a subproject with a `.workflow` of its own is looked for.
pub const SUBPROJECT_DEPTH: usize = 2;
/// How far below `.workflow` a plan is looked for.
const PLAN_DEPTH: usize = 7;
static NOT_SUBPROJECTS: Words = Words::named("not-subprojects");
const WITHOUT_PLANS: [&str; 6] = [".trash", ".summaries", ".git", "node_modules", "target", CLASSIC_TASKS];

struct Index {
    folders: Vec<FilePath>,
    /// The first folder to go by each short name.
    owners: HashMap<String, FilePath>,
}

fn index(project: &dyn Project) -> Arc<Index> {
    project.memo().get(|| {
        let mut folders = Vec::new();
        find_workflows(project, &FilePath::default(), SUBPROJECT_DEPTH, &mut folders);
        folders.sort_by_key(|folder| folder.matches('/').count());
        let owners = folders.iter().rev().map(|folder| (short_name(folder), folder.clone())).collect();
        Index { folders, owners }
    })
}

fn find_workflows(project: &dyn Project, folder: &FilePath, depth: usize, plans: &mut Vec<FilePath>) {
    let workflow = folder.join(WORKFLOW);
    if project.exists(&workflow) {
        find_plans(project, &workflow, PLAN_DEPTH, plans);
    }
    if depth > 0 {
        let may_hold_one = |name: &str| !name.starts_with('.') && !NOT_SUBPROJECTS.contains(&name);
        for entry in project.list(folder).iter().filter(|entry| entry.is_folder && may_hold_one(entry.path.name())) {
            find_workflows(project, &entry.path, depth - 1, plans);
        }
    }
}

fn find_plans(project: &dyn Project, folder: &FilePath, depth: usize, plans: &mut Vec<FilePath>) {
    let entries = project.list(folder);
    let has = |name| entries.iter().any(|entry| entry.path.name() == name);
    // Tasks that have lost their plan are listed, so that the loss is reported.
    if has(PLAN_FILE) || (has(CLASSIC_TASKS) || folder.name() == RUN_OUTPUTS) && !task_files(project, folder).is_empty()
    {
        plans.push(folder.clone());
    }
    for entry in entries.iter() {
        if entry.is_folder && depth > 0 && !WITHOUT_PLANS.contains(&entry.path.name()) {
            find_plans(project, &entry.path, depth - 1, plans);
        }
    }
}

fn parts(folder: &FilePath) -> impl DoubleEndedIterator<Item = &str> {
    let telling = folder.split('/').filter(|part| ![WORKFLOW, RUN_OUTPUTS, ""].contains(part));
    telling.map(|part| part.trim_start_matches('.'))
}

pub fn short_name(folder: &FilePath) -> String {
    parts(folder).next_back().unwrap_or("plan").to_owned()
}

/// The folder's own name, or its whole path where that name may be another plan's.
fn name(project: &dyn Project, folder: &FilePath) -> String {
    let short = short_name(folder);
    let is_listed = folder.split('/').any(|part| part == WORKFLOW) && !folder.split('/').any(|part| part == ".trash");
    match index(project).owners.get(&short) {
        Some(owner) if owner == folder => short,
        None if is_listed || parts(folder).count() <= 1 => short,
        _ => folder
            .split('/')
            .chain(["plan"])
            .filter(|part| !part.is_empty())
            .map(|part| part.trim_start_matches('.'))
            .collect::<Vec<_>>()
            .join("-"),
    }
}

fn task_files(project: &dyn Project, folder: &FilePath) -> Vec<FilePath> {
    let listed = [CLASSIC_TASKS, RUN_TASKS].map(|tasks| project.list(&folder.join(tasks)));
    let files = listed.iter().flat_map(|entries| entries.iter()).filter(|entry| !entry.is_folder);
    let files = files.map(|entry| entry.path.clone());
    let mut files: Vec<_> = files.filter(|path| path.has_extension("json") && !path.name().starts_with('.')).collect();
    files.sort_by_cached_key(in_number_order);
    files
}

/// Puts `IMPL-2` before `IMPL-10`.
fn in_number_order(path: &FilePath) -> (String, u64) {
    let (prefix, rest) =
        path.split_at(path.len() - path.name().trim_start_matches(|c: char| !c.is_ascii_digit()).len());
    (prefix.to_owned(), rest.split(|c: char| !c.is_ascii_digit()).next().and_then(|it| it.parse().ok()).unwrap_or(0))
}

fn topic(project: &dyn Project, folder: &FilePath) -> Topic {
    let waves = Some(folder.join(WAVES_FILE)).filter(|path| project.exists(path));
    let files = task_files(project, folder).into_iter().chain(waves).collect();
    let unit = Unit::new(Stage::Plan, folder.join(PLAN_FILE)).with_files(files);
    Topic { format: &TaskPlans, name: name(project, folder), units: vec![unit] }
}

pub fn topics(project: &dyn Project) -> Vec<Topic> {
    index(project).folders.iter().map(|folder| topic(project, folder)).collect()
}

pub fn recognise(project: &dyn Project, path: &FilePath) -> Option<Topic> {
    if path.is_markdown() {
        return None;
    }
    let is_json = path.has_extension("json");
    let mut folder = if is_json { path.folder() } else { path.clone() };
    if [CLASSIC_TASKS, RUN_TASKS].contains(&folder.name()) && !project.exists(&folder.join(PLAN_FILE)) {
        folder = folder.folder();
    } else if is_json && ![PLAN_FILE, WAVES_FILE].contains(&path.name()) {
        return None;
    }
    // Other tools have folders called `.task` and `tasks` too.
    let holds_plan = |folder: &FilePath| {
        let is_ours = folder.name() == RUN_OUTPUTS || project.exists(&folder.join(CLASSIC_TASKS));
        project.exists(&folder.join(PLAN_FILE))
            || is_ours && (folder.contains(WORKFLOW) || !task_files(project, folder).is_empty())
    };
    let outputs = folder.join(RUN_OUTPUTS);
    let found =
        if holds_plan(&folder) { folder } else { Some(outputs).filter(|it| project.exists(it) && holds_plan(it))? };
    Some(topic(project, &found))
}

/// The `.workflow` that a plan lies in, or else the project's.
pub fn workflow_of(plan: &FilePath) -> FilePath {
    let mut folders =
        std::iter::successors(Some(plan.folder()), |folder| (!folder.is_empty()).then(|| folder.folder()));
    folders.find(|folder| folder.name() == WORKFLOW).unwrap_or_else(|| WORKFLOW.into())
}

pub fn roadmap(project: &dyn Project, plan: &FilePath) -> Option<FilePath> {
    let entries = project.list(&workflow_of(plan));
    entries.iter().map(|entry| &entry.path).find(|path| path.name().eq_ignore_ascii_case("roadmap.md")).cloned()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::testing::MemoryProject;

    fn project(paths: &[&str]) -> MemoryProject {
        MemoryProject::new(&paths.iter().map(|path| (*path, "{}")).collect::<Vec<_>>())
    }

    #[test]
    fn plans_are_found_under_workflow_folders_and_named_apart() {
        let project = project(&[
            ".workflow/scratch/holds/plan.json",
            ".workflow/.lite-plan/fines/plan.json",
            ".workflow/milestones/M1/artifacts/holds/plan.json",
            ".workflow/runs/seven/outputs/plan.json",
            ".workflow/.trash/old/plan.json",
            "apps/web/.workflow/scratch/login/plan.json",
            "node_modules/x/.workflow/scratch/theirs/plan.json",
            "a/b/c/.workflow/scratch/deep/plan.json",
        ]);
        let names: Vec<String> = topics(&project).into_iter().map(|topic| topic.name).collect();
        assert_eq!(names, ["fines", "holds", "seven", "workflow-milestones-M1-artifacts-holds-plan", "login"]);
    }

    #[test]
    fn a_plan_is_recognised_from_any_of_its_files_or_folders() {
        let project =
            project(&["p/plan.json", "p/.task/IMPL-10.json", "p/.task/IMPL-2.json", "r/outputs/tasks/T-1.json"]);
        for path in ["p", "p/plan.json", "p/.task", "p/.task/IMPL-2.json"] {
            let topic = recognise(&project, &path.into()).unwrap();
            let files: Vec<&str> = topic.files().map(FilePath::name).collect();
            assert_eq!(files, ["plan.json", "IMPL-2.json", "IMPL-10.json"]);
        }
        assert_eq!(recognise(&project, &"r".into()).unwrap().name, "r");
    }

    #[test]
    fn other_json_is_left_alone() {
        let project = project(&["package.json", ".task/checksum/build", "ci/tasks/build.json"]);
        for path in ["", "package.json", "ci", "ci/tasks/build.json"] {
            assert!(recognise(&project, &path.into()).is_none(), "{path}");
        }
    }

    #[test]
    fn tasks_that_have_lost_their_plan_are_listed() {
        let project =
            project(&[".workflow/a/.task/TASK-001.json", ".workflow/b/.task/notes.txt", ".workflow/c/tasks/x.json"]);
        assert_eq!(topics(&project).into_iter().map(|topic| topic.name).collect::<Vec<_>>(), ["a"]);
    }
}
