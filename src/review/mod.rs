//! A review as a value: findings, verdicts and signatures, the edits that change them, and the gate.

mod block;
mod edit;
mod finding;
mod gate;
mod ids;
mod key;
pub mod merge;
mod record;
mod refresh;
mod removed;
mod replay;
mod sections;
mod stage;
pub mod task_log;
#[cfg(test)]
mod testing;
mod texts;
mod thread;

pub use block::Layout;
pub use edit::{Change, Decision, Edit};
pub use finding::{Anchor, Finding, Severity, Stance, StoredFinding, Suggestion, Verdict};
pub use gate::{Closed, gate};
pub use ids::ShownIds;
pub use key::{FindingKey, Origin, UnitId};
pub use record::{Baseline, PhaseRecord, Review, State};
pub use refresh::{Placing, RuleRun};
pub use removed::Kept;
pub use replay::{Conflict, Replay};
pub use sections::{Sections, without_number};
pub use stage::{PhaseSpec, Signing, Stage};
pub use texts::{ProgressFilter, Stamp, Texts, passages};
pub use thread::Reply;
