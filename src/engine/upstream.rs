//! Whether a signature still stands on the upstream documents that it was given on.

use super::Current;
use crate::{
    review::Stage,
    text::{FilePath, Message},
};

#[derive(Debug, Clone, PartialEq, Eq)]
pub enum UpstreamFault {
    Changed,
    /// It was deleted, or renamed so that it is no longer found.
    Gone,
    /// There was none when this was signed.
    Added,
    Unreadable(FilePath),
}

impl UpstreamFault {
    pub fn message(&self, stage: Stage) -> Message {
        match self {
            Self::Changed => message!("upstream.changed", stage = stage),
            Self::Gone => message!("upstream.gone", stage = stage),
            Self::Added => message!("upstream.added", stage = stage),
            Self::Unreadable(path) => message!("upstream.unreadable", stage = stage, path = path),
        }
    }
}

impl Current {
    /// Earliest stage first. A result has none of its own: it stands on its plan.
    pub fn upstream_faults(&self) -> Vec<(Stage, UpstreamFault)> {
        let earlier = Stage::ALL.into_iter().filter(|&stage| stage < self.stage() && self.stage().is_document());
        let fault = |stage| self.unreadable_in(stage).map(UpstreamFault::Unreadable).or_else(|| self.drift_of(stage));
        earlier.filter_map(|stage| Some((stage, fault(stage)?))).collect()
    }

    /// The upstream stages that are not what they were when this one was signed.
    pub fn stale_upstream(&self) -> Vec<Stage> {
        // Another tool's hash may be of a document that specwalk never found, so only a strict gate misses that one.
        let counts = |drift| drift == UpstreamFault::Changed || self.was_signed_with_specwalk();
        let earlier = Stage::ALL.into_iter().filter(|_| self.stage().is_document());
        earlier.filter(|&stage| self.drift_of(stage).is_some_and(counts)).collect()
    }

    fn drift_of(&self, stage: Stage) -> Option<UpstreamFault> {
        let signed = self.review.upstream.iter().find(|(own, _)| *own == stage);
        match (signed, self.stored.upstream.iter().find(|(own, _)| *own == stage)) {
            (Some((_, stamp)), Some((_, texts))) => (!texts.matches(stamp)).then_some(UpstreamFault::Changed),
            (Some(_), None) => Some(UpstreamFault::Gone),
            (None, Some(_)) => self.was_signed_with_specwalk().then_some(UpstreamFault::Added),
            (None, None) => None,
        }
    }

    /// Then its review names every upstream document that there was.
    fn was_signed_with_specwalk(&self) -> bool {
        self.review.baseline.as_ref().is_some_and(|baseline| baseline.passages.is_some())
    }

    fn unreadable_in(&self, stage: Stage) -> Option<FilePath> {
        let context = &self.context;
        let paths = context.topic.format.upstream(&*context.project, &context.topic, &context.unit);
        let is_unreadable = |path: &FilePath| !context.project.document(path).is_ok_and(|it| it.frontmatter().is_ok());
        paths.into_iter().filter(|(own, _)| *own == stage).map(|(_, path)| path).find(is_unreadable)
    }
}
