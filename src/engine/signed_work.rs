//! Whether a result's signature still stands on the code that it was given for.

use super::{Current, HistoryError};
use crate::{
    model::{ChangedFile, SignedWork},
    text::{Message, listing},
};

impl Current {
    /// What a signature given now would cover. `None` unless the unit is a result.
    pub fn work_to_sign(&self) -> Option<Result<SignedWork, HistoryError>> {
        let stage = self.abilities().result.filter(|_| !self.stage().is_document())?;
        Some((stage.work)(&self.context))
    }

    /// The plan's own files that changed after its result was signed. A signature that records no work stands, and
    /// so does one that git cannot be asked about.
    pub fn changed_work(&self) -> &[ChangedFile] {
        let (stored, signed) = (&self.stored, self.review.work.as_ref());
        let is_in_force =
            self.review.work == stored.review.work && stored.review.all_passed() && !stored.text_changed();
        let Some((signed, stage)) = signed.filter(|_| is_in_force).zip(self.abilities().result) else { return &[] };
        stored.changed_work.get_or_init(|| {
            (stage.changes_since)(&stored.context.with_decisions(stored.decisions(&[], &[])), signed)
                .unwrap_or_default()
        })
    }

    /// Says which those are, if there are any.
    pub fn work_changed(&self) -> Option<Message> {
        let paths = self.changed_work().iter().map(|file| &*file.path);
        (paths.len() > 0).then(|| Message::new("state.work-changed").with("paths", listing::some_of(paths)))
    }
}
