//! A one-section document and findings on it, for the tests of edits and refreshing.

use std::sync::Arc;

use super::{Finding, Review, Sections, Severity, Texts};
use crate::text::{Document, Message};

pub const TODAY: &str = "2026-01-02";
pub const TEXT: &str = "## A\nTODO\n";

pub fn texts(text: &str) -> Texts {
    Texts::new(vec![Arc::new(Document::new("plan.md".into(), text.into()))], true)
}

pub fn sections(text: &str) -> Sections {
    let texts = texts(text);
    Sections::new("plan.md".into(), texts.section_hash(), move |_| texts.documents.first().cloned())
}

/// A CRITICAL of the rule `todo`, as that rule gives it for [`TEXT`].
pub fn found(subject: &str) -> Finding {
    let mut finding = Finding::default();
    finding.key = Finding::rule_key("todo", subject);
    (finding.severity, finding.fragment) = (Severity::Critical, Some("TODO".into()));
    finding.message = Some(Message::new("no-tasks"));
    sections(TEXT).stamp(&mut finding, texts(TEXT).documents[0].place(2));
    finding
}

/// A review in which these findings were saved.
pub fn stored(mut findings: Vec<Finding>) -> Review {
    for (index, finding) in findings.iter_mut().enumerate() {
        (finding.id, finding.stored_at) = (format!("F-00{}", index + 1), Some(index));
    }
    Review { findings, ..Review::default() }
}
