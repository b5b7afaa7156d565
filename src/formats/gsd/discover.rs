//! Finds the phases: current ones, those of finished milestones, and quick tasks.

use std::sync::Arc;

use super::Gsd;
use crate::{
    engine::{Format, Project, Topic, Unit},
    formats::toolkit::namesakes,
    read::folders::subfolders,
    review::Stage,
    text::FilePath,
};

pub const PLANNING: &str = ".planning";
pub const PHASES: &str = ".planning/phases";
pub const MILESTONES: &str = ".planning/milestones";
const QUICK: &str = ".planning/quick";
pub const HOMES: [&str; 3] = [PHASES, MILESTONES, QUICK];

pub fn is_plan(path: &FilePath) -> bool {
    path.name() == "PLAN.md" || path.name().ends_with("-PLAN.md")
}

/// Each topic with its folder. Archived phases come first, so that archiving renames none.
pub fn topics(project: &dyn Project) -> Arc<Vec<(FilePath, Topic)>> {
    project.memo().keyed(PLANNING, || {
        let homes = subfolders(project, MILESTONES).into_iter().chain([PHASES.into(), QUICK.into()]);
        let folders = homes.flat_map(|home: FilePath| subfolders(project, &home));
        let mut found: Vec<_> = folders.filter_map(|folder| Some((folder.clone(), topic(project, &folder)?))).collect();
        namesakes::tell_apart(project, Gsd.name(), &mut found);
        found
    })
}

fn topic(project: &dyn Project, folder: &FilePath) -> Option<Topic> {
    let entries = project.list(folder);
    let mut plans = entries.iter().filter(|it| !it.is_folder && is_plan(&it.path)).map(|it| it.path.clone());
    let unit = Unit::new(Stage::Plan, plans.next()?).with_files(plans.collect());
    Some(Topic { format: &Gsd, name: folder.name().to_owned(), units: vec![unit] })
}

pub fn recognise(project: &dyn Project, path: &FilePath) -> Option<Topic> {
    path.below(PLANNING)?;
    // A file that was reviewed by itself, before GSD was a format, keeps that review.
    if project.document(path).is_ok_and(|it| it.frontmatter().is_ok_and(|map| map.get("review").is_map())) {
        return None;
    }
    let all = topics(project);
    all.iter().find(|(folder, _)| folder == path || *folder == path.folder()).map(|(_, topic)| topic.clone())
}

/// `7.1` for `07.1-hotfix`.
pub fn number(text: &str) -> Option<&str> {
    let number = crate::read::ids::number_at_start(text)?;
    let zeros = number.as_bytes().windows(2).take_while(|pair| pair[0] == b'0' && pair[1].is_ascii_digit()).count();
    Some(&number[zeros..])
}

/// `None` for a quick task, which is on no roadmap.
pub fn phase_number(folder: &FilePath) -> Option<&str> {
    number(folder.name()).filter(|_| folder.below(QUICK).is_none())
}
