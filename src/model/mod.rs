//! What documents say, in one model for every format: items, the edges and links between them, and what git shows.

mod changes;
mod coverage;
mod drawing;
pub mod edges;
mod graph;
mod item;
mod result;
mod suggest;

pub use changes::{Change, ChangedFile, Changes, Commit, DiffLine, Hunk, RevisionRange};
pub use coverage::{Coverage, Link, LinkChoice, LinkDecision, LinkKind, Matrix, MatrixKind};
pub use drawing::Drawing;
pub use graph::{Graph, Shape};
pub use item::{Basis, Citation, Edge, EdgeKind, FileAction, FileUse, Item, ItemKind, Model, Task};
pub use result::{Overrule, Reconciliation, Reflection, TaskResult, TaskStatus};
