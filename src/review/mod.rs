//! A review as a value: findings, verdicts and signatures, the edits that change them, and the gate.

mod finding;
mod stage;

pub use finding::{Finding, Origin, Severity, Verdict};
pub use stage::{PhaseSpec, Signing, Stage};
