//! A whole milestone, read once.

use std::sync::Arc;

use foldhash::HashMap;

use super::{
    discover::{self, Layout},
    notes::{Discussion, Uat},
    roadmap::Goals,
    slice::{SlicePlan, Task},
};
use crate::{
    engine::Context,
    text::{Document, FilePath},
};

pub struct Slice {
    pub id: String,
    pub number: u32,
    pub plan: Option<SlicePlan>,
    pub uat: Option<Uat>,
}

/// A task, with what it stands in.
#[derive(Clone, Copy)]
pub struct Placed<'a> {
    pub slice: &'a Slice,
    pub plan: &'a SlicePlan,
    pub task: &'a Task,
}

pub struct Milestone {
    pub layout: Layout,
    pub slices: Vec<Slice>,
    pub goals: Goals,
    pub discussion: Discussion,
    /// For each id, the position of the first task that has it, and the number of its slice.
    pub by_id: HashMap<String, (usize, u32)>,
}

impl Milestone {
    pub fn of(context: &Context) -> Arc<Self> {
        context.cached(Self::read)
    }

    fn read(context: &Context) -> Self {
        let layout = Layout::of(&context.unit.path).unwrap_or(Layout { root: FilePath::default(), id: String::new() });
        let slice = |(number, folder): (u32, FilePath)| Slice {
            id: folder.name().to_owned(),
            number,
            plan: own_document(context, &folder, "PLAN.md").map(|document| SlicePlan::read(document, folder.name())),
            uat: own_document(context, &folder, "UAT.md").map(|document| Uat::read(document, folder.name(), number)),
        };
        let mut milestone = Self {
            slices: layout.slices(&*context.project).into_iter().map(slice).collect(),
            goals: Goals::read(context, &layout),
            discussion: own_document(context, &layout.folder(), "CONTEXT.md").map(Discussion::read).unwrap_or_default(),
            by_id: HashMap::default(),
            layout,
        };
        let ids: Vec<_> =
            milestone.tasks().enumerate().map(|(at, it)| (it.task.id.clone(), (at, it.slice.number))).collect();
        milestone.by_id = ids.into_iter().rev().collect();
        milestone
    }

    pub fn plans(&self) -> impl Iterator<Item = (&Slice, &SlicePlan)> {
        self.slices.iter().filter_map(|slice| Some((slice, slice.plan.as_ref()?)))
    }

    /// In the order of the model's tasks.
    pub fn tasks(&self) -> impl Iterator<Item = Placed<'_>> {
        self.plans().flat_map(|(slice, plan)| plan.tasks.iter().map(move |task| Placed { slice, plan, task }))
    }

    /// A file that a plan names.
    pub fn document(&self, context: &Context, path: &str) -> Option<Arc<Document>> {
        context.document(&self.layout.root.resolve(path)?)
    }

    pub fn exists(&self, context: &Context, path: &str) -> bool {
        self.layout.root.resolve(path).is_some_and(|path| context.project.exists(&path))
    }
}

pub fn own_document(context: &Context, folder: &FilePath, role: &str) -> Option<Arc<Document>> {
    context.document(&discover::own_file(&*context.project, folder, role)?)
}
