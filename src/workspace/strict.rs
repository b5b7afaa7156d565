//! What a signature and a strict gate ask, besides a review of the unit's own text.

use std::sync::Arc;

use super::{Session, Workspace};
use crate::{
    engine::Current,
    review::{Closed, UnitId},
    store::FileError,
    text::{Document, Message, conflicts},
};

/// Why a strict gate stays closed.
pub struct Doubt {
    pub reason: Message,
    /// The unit that someone has to review.
    pub index: usize,
}

impl Doubt {
    /// A document stands on its upstream documents, and a result on its plan and on all that the plan stands on.
    pub fn about(session: &Session, index: usize) -> Option<Doubt> {
        if let Some(reason) = session.current(index).ok().and_then(Current::work_changed) {
            return Some(Doubt { reason, index });
        }
        let unit = &session.slots[index].unit;
        let subject = session.index_of(&UnitId { stage: unit.subject, path: unit.path.clone() })?;
        let current = session.current(subject).ok()?;
        let reason = invalid_review(session, current)
            .filter(|_| subject != index)
            .or_else(|| current.upstream_faults().first().map(|(stage, fault)| fault.message(*stage)));
        Some(Doubt { reason: reason?, index: subject })
    }
}

/// Ticking a plan's checkboxes is part of carrying it out.
fn invalid_review(session: &Session, current: &Current) -> Option<Message> {
    let closed = current.stored.gate.as_ref().err().filter(|closed| **closed != Closed::NeedsRestamp)?;
    let reason = closed.message().say(session.workspace.language());
    Some(message!("upstream.not-valid", stage = current.stage(), reason = reason))
}

/// Nobody can vouch for a text that says two things.
pub(super) fn refuse_half_merged(workspace: &Workspace, documents: &[Arc<Document>]) -> Result<(), FileError> {
    for document in documents {
        let markers: Vec<_> = conflicts::markers(document).collect();
        let is_unmerged = || workspace.is_unmerged(&document.path);
        let certain = markers.iter().find(|marker| !marker.may_be_an_example);
        if let Some(marker) = certain.or_else(|| markers.first().filter(|_| is_unmerged())) {
            let way_out = "finish the merge before signing, or indent the marker if it is an example";
            return Err(FileError::new(
                &document.path,
                format!("line {} is a merge-conflict marker; {way_out}", marker.line),
            ));
        }
    }
    Ok(())
}
