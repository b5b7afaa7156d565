//! The result stage: a plan held against the changes in git.

use crate::{
    formats::{Context, HistoryError, Phase},
    trace::Reconciliation,
};

pub static PHASES: &[Phase] = &[];

pub fn reconcile(context: &Context) -> Result<Reconciliation, HistoryError> {
    let changes = context.project.history()?.changes(&context.unit.path, &context.range())?;
    Ok(Reconciliation { changes, ..Reconciliation::default() })
}
