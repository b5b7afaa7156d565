//! The files whose changing implements nothing.

use crate::{engine::Context, read::folders, text::FilePath};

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
