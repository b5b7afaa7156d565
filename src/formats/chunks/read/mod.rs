//! Reads a plan's overview, chunks and conventions.

pub mod chunk;
pub mod dependencies;
pub mod names;
pub mod overview;

use std::sync::Arc;

use foldhash::HashSet;

use super::{discover, id::Id};
use crate::{engine::Context, text::Document};

pub struct Plan {
    pub overview: Option<overview::Overview>,
    pub conventions: Option<Arc<Document>>,
    /// In the order of their numbers.
    pub chunks: Vec<chunk::Chunk>,
}

impl Plan {
    /// The indices of the chunks that a number means: `3` is also `3a` and `3b`, where there is no plain `3`.
    pub fn find(&self, id: Id) -> std::ops::Range<usize> {
        let first = self.chunks.partition_point(|chunk| chunk.id < id);
        let same = first..self.chunks.partition_point(|chunk| chunk.id <= id);
        match same.is_empty() && id.letter.is_none() {
            true => first..self.chunks.partition_point(|chunk| chunk.id.number <= id.number),
            false => same,
        }
    }

    /// The numbers of the chunks that the overview links. If one is missing, its broken link says so.
    pub fn linked(&self) -> HashSet<u16> {
        let entries = self.overview.iter().flat_map(|overview| &overview.entries).filter(|entry| entry.is_link);
        entries.filter_map(|entry| Id::of_file(&entry.path)).map(|id| id.number).collect()
    }

    /// `01, 03, 07`
    pub fn tags(&self, chunks: impl IntoIterator<Item = usize>) -> String {
        const SHOWN: usize = 20;
        let mut tags: Vec<&str> = chunks.into_iter().map(|index| self.chunks[index].tag()).collect();
        tags.dedup();
        crate::text::listing::at_most(SHOWN, tags)
    }
}

pub fn plan(context: &Context) -> Arc<Plan> {
    context.cached(|context| {
        let has_overview = discover::is_overview(&context.main().path);
        let chunks = context.documents.iter().skip(usize::from(has_overview));
        Plan {
            overview: has_overview.then(|| overview::read(context.main().clone())),
            conventions: context.upstream().pop().map(|(_, document)| document),
            chunks: chunks.filter_map(|it| Some(chunk::read(it.clone(), Id::of_file(&it.path)?))).collect(),
        }
    })
}
