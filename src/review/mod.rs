//! A review as a value: findings, verdicts and signatures, the edits that change them, and the gate.

mod block;
mod edit;
mod finding;
mod gate;
mod ids;
mod record;
mod refresh;
mod sections;
mod stage;
pub mod task_log;
#[cfg(test)]
mod testing;
mod texts;

pub use block::Layout;
pub use edit::{Change, Conflict, Decision, Edit, Replay};
pub use finding::{Anchor, Finding, Origin, Severity, Verdict};
pub use gate::{Closed, gate};
pub use ids::ShownIds;
pub use record::{Baseline, PhaseRecord, Review, State};
pub use refresh::{Placing, RuleRun};
pub use sections::Sections;
pub use stage::{PhaseSpec, Signing, Stage};
pub use texts::{Stamp, Texts, passages};
