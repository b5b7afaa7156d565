//! A review as a YAML block. docs/stored-state.md describes its keys.

mod read;
mod work;
mod write;

pub(super) use self::read::reply as read_reply;
use super::{Stage, Stamp};
use crate::text::{FilePath, yaml::Node};

/// Which keys a unit's block has.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Layout {
    pub stage: Stage,
    /// The stage of the document that is hashed.
    pub subject: Stage,
}

impl Layout {
    pub fn is_result(self) -> bool {
        self.stage == Stage::Result
    }

    pub fn says_needs_work(self, block: &Node) -> bool {
        self.is_result() && block.get("verdict").text() == Some("needs_work")
    }

    /// The stage that a block was written for. It has its upstream's hashes too, so that is the last with one.
    pub fn recorded_stage(block: &Node) -> Option<Stage> {
        Stage::ALL.into_iter().rfind(|&stage| block.get(&hash_key(stage)).text().is_some())
    }

    pub(super) fn stamp(self, block: &Node) -> Option<Stamp> {
        let body = block.get(&hash_key(self.subject)).text()?.to_owned();
        // In a plan that was moved among the specs, it vouches for the plan's review.
        let is_own = Self::recorded_stage(block) == Some(self.subject);
        Some(Stamp { body, content: block.get("content_hash").text().filter(|_| is_own).map(str::to_owned) })
    }

    fn upstream_stages(self) -> impl Iterator<Item = Stage> {
        Stage::ALL.into_iter().filter(move |&stage| stage < self.subject && !self.is_result())
    }
}

fn hash_key(stage: Stage) -> String {
    format!("{stage}_hash")
}

fn upstream_content_key(stage: Stage) -> String {
    format!("{stage}_content_hash")
}

/// A finding's file is stored from the unit's folder, so that it moves with it; any other from `/`, the root.
fn stored_path(file: &FilePath, folder: &FilePath) -> String {
    file.below(folder).map_or_else(|| format!("/{file}"), str::to_owned)
}

fn path_from_stored(stored: &str, folder: &FilePath) -> Option<FilePath> {
    stored.strip_prefix('/').map_or_else(|| folder.resolve(stored), FilePath::from_root)
}

/// Phases as the map that the gate reads, from a list of `{name, status}` or from `name: passed` too.
fn phases_as_map(phases: &Node) -> Node {
    let record = |status: &Node| match status.is_map() {
        true => status.clone(),
        false => Node::Map(vec![("status".into(), status.clone())]),
    };
    let listed = phases.items().iter().filter_map(|item| {
        let Some(name) = item.get("name").text() else {
            return item.entries().first().map(|(name, status)| (name.clone(), record(status)));
        };
        let mut rest = item.clone();
        rest.remove("name");
        Some((name.to_owned(), rest))
    });
    Node::Map(phases.entries().iter().map(|(name, status)| (name.clone(), record(status))).chain(listed).collect())
}
