//! A one-section document and findings on it, for the tests of edits and refreshing.

use std::sync::Arc;

use super::{Finding, FindingKey, Review, Sections, Severity, StoredFinding, Texts};
use crate::text::Document;

pub const TODAY: &str = "2026-01-02";
pub const TEXT: &str = "## A\nTODO\n";

pub fn texts(text: &str) -> Texts {
    Texts::new(vec![Arc::new(Document::new("plan.md".into(), text.into()))], true)
}

pub fn sections(text: &str) -> Sections {
    Sections::of_texts("plan.md".into(), texts(text))
}

/// A CRITICAL of the rule `todo`, as that rule gives it for [`TEXT`].
pub fn found(subject: &str) -> Finding {
    let key = FindingKey::of_rule("todo", subject);
    let stored =
        StoredFinding { key, severity: Severity::Critical, fragment: Some("TODO".into()), ..Default::default() };
    let mut finding = Finding { fires: true, ..stored.into() };
    sections(TEXT).stamp(&mut finding, texts(TEXT).documents[0].place(2));
    finding
}

/// A review in which these findings were saved.
pub fn stored(mut findings: Vec<Finding>) -> Review {
    for (index, finding) in findings.iter_mut().enumerate() {
        (finding.stored.id, finding.stored_at) = (format!("F-00{}", index + 1), Some(index));
    }
    Review { findings, ..Review::default() }
}

impl From<&str> for super::FindingKey {
    fn from(text: &str) -> Self {
        Self::as_stored(text.into())
    }
}
