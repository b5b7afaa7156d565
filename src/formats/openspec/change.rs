//! A change's folder, and the project's specs that it will be merged into.

use std::sync::Arc;

use super::deltas;
use crate::{
    engine::Context,
    formats::toolkit,
    review::Stage,
    text::{Document, FilePath, yaml},
};

const CHANGES: &str = "openspec/changes/";

pub fn is_archived(context: &Context) -> bool {
    context.unit.path.split_once(CHANGES).is_some_and(|(_, rest)| rest.starts_with("archive/"))
}

pub fn folder(context: &Context) -> FilePath {
    let path = &context.unit.path;
    let Some((root, rest)) = path.split_once(CHANGES) else { return path.folder() };
    let name = rest.split_once("/specs/").or_else(|| rest.rsplit_once('/')).map_or(rest, |(name, _)| name);
    format!("{root}{CHANGES}{name}").into()
}

/// What is wrong with a change as a whole is said once: at its spec, or else at its last document.
pub fn answers_for_it(context: &Context) -> bool {
    let has = |stage: &Stage| context.topic.units_of(*stage).next().is_some();
    [Stage::Spec, Stage::Plan, Stage::Intent].into_iter().find(has) == Some(context.unit.stage)
}

/// The change's `specs/CAPABILITY/spec.md` files.
pub fn delta_specs(context: &Context) -> Vec<Arc<Document>> {
    toolkit::spec_documents(context).0
}

/// Where the project's spec of a delta's capability lies, or would lie.
pub fn main_folder(delta: &Document) -> String {
    let root = delta.path.split_once(CHANGES).map_or("", |(root, _)| root);
    format!("{root}openspec/specs/{}", deltas::capability(delta))
}

pub fn main_spec(context: &Context, delta: &Document) -> Option<Arc<Document>> {
    context.project.document(&format!("{}/spec.md", main_folder(delta))).ok()
}

/// Whether `.openspec.yaml` switches this on. OpenSpec goes by that file only if it names a schema.
pub fn declares(context: &Context, setting: &str) -> bool {
    let file = context.project.document(&folder(context).join(".openspec.yaml")).ok();
    let settings = file.and_then(|file| yaml::read_map(file.text(), 1).ok());
    settings.is_some_and(|it| it.get(setting).text() == Some("true") && it.get("schema").text().is_some())
}
