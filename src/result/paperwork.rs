//! The files whose changing implements nothing.

use crate::{
    engine::Context,
    model::{ChangedFile, Step},
    read::folders,
    text::FilePath,
};

/// The documents under review, and what specwalk writes about them. Changing these implements nothing.
pub fn is_paperwork(context: &Context, path: &FilePath) -> bool {
    folders::is_chains(&*context.project, path)
        || path.below(context.project.docs_root()).is_some_and(|rest| rest.starts_with("reports/"))
        || path == context.project.task_log()
        || path.below(".specwalk").is_some()
        || path.name().starts_with(".specwalk")
        || context.topic.files().any(|file| file == path)
        || context.project.formats().iter().any(|format| format.owns(path))
}

pub fn work_in<'a>(context: &'a Context, step: &'a Step) -> impl Iterator<Item = &'a ChangedFile> {
    step.files.iter().filter(|file| !is_paperwork(context, &file.path))
}

pub fn has_work(context: &Context, step: &Step) -> bool {
    work_in(context, step).next().is_some()
}
