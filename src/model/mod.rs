//! What documents say, in one model for every format: items, the edges and links between them, and what git shows.

mod changes;
mod coverage;
mod deferred;
mod delivery;
mod drawing;
pub mod edges;
mod graph;
mod item;
mod result;
mod suggest;
mod timeline;

pub use changes::{
    Blind, Change, ChangedFile, Changes, Commit, DiffLine, End, Hunk, RevisionRange, Start, Step, Version,
};
pub use coverage::{Coverage, Link, LinkChoice, LinkDecision, LinkKind, Matrix, MatrixKind};
pub use deferred::Deferred;
pub use delivery::{Arrival, Delivery, Piece, Tie};
pub use drawing::Drawing;
pub use graph::{Graph, Shape};
pub use item::{Basis, Citation, Edge, EdgeKind, FileAction, FileUse, Item, ItemKind, Model, Task, Verification};
pub use result::{
    Gap, Overrule, Reconciliation, Reflection, Shortfall, SignedFile, SignedWork, TaskResult, TaskStatus,
};
pub use timeline::{Branch, Timeline};
