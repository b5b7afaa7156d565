//! What people put into a review, kept apart from its file so that it can be offered back.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::{Finding, FindingKey, Reply, Review, Stage, Stamp, StoredFinding, Verdict};
use crate::model::{LinkChoice, Overrule};

#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Kept {
    pub findings: Vec<StoredFinding>,
    pub links: Vec<LinkChoice>,
    pub overrules: Vec<Overrule>,
    pub signature: Option<Signature>,
}

#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signature {
    pub stamp: Stamp,
    /// Each phase, with who signed it.
    pub phases: Vec<(String, String)>,
    /// `None` unless every phase had passed.
    pub upstream: Option<Vec<(Stage, Stamp)>>,
}

impl Kept {
    /// What the rules would find again by themselves is left out.
    pub fn of(review: &Review) -> Self {
        let is_work =
            |it: &&Finding| it.rule().is_none() || it.verdict_by.is_some() || it.has_words() || !it.disputed.is_empty();
        let signed = review.phases.iter().filter_map(|phase| Some((phase.name.clone(), phase.signed_by.clone()?)));
        let (phases, upstream) = (signed.collect::<Vec<_>>(), review.all_passed().then(|| review.upstream.clone()));
        Self {
            findings: review.findings.iter().filter(is_work).map(|finding| finding.stored.clone()).collect(),
            links: review.links.clone(),
            overrules: review.overrules.clone(),
            signature: review.stamp.clone().filter(|_| !phases.is_empty()).map(|stamp| Signature {
                stamp,
                phases,
                upstream,
            }),
        }
    }

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// The part that `review` lacks. People take back links and signatures, so those count only if `is_all_gone`.
    pub fn missing_from(mut self, review: &Review, is_all_gone: bool) -> Self {
        let by_key: HashMap<&FindingKey, &Finding> = review.findings.iter().map(|it| (&it.key, it)).collect();
        // A rule's finding gets a new key when its heading is renamed.
        let by_quote: HashMap<_, &Finding> =
            review.findings.iter().filter_map(|it| Some((it.rule_and_quote()?, it))).collect();
        self.findings.retain(|kept| match by_key.get(&kept.key).or_else(|| by_quote.get(&kept.rule_and_quote()?)) {
            Some(finding) => finding.lacks_work_of(kept),
            None => kept.rule().is_none() || kept.has_words() || !kept.is_undecided(),
        });
        let is_decided =
            |kept: &LinkChoice| review.links.iter().any(|it| (&it.row, &it.column) == (&kept.row, &kept.column));
        self.links.retain(|kept| is_all_gone && !is_decided(kept));
        self.overrules.retain(|kept| is_all_gone && review.overrules.iter().all(|own| own.task != kept.task));
        self.signature =
            self.signature.filter(|_| is_all_gone && review.phases.iter().all(|it| it.signed_by.is_none()));
        self
    }

    /// A verdict that was missing from `before` cannot come back once `after` has another, so it becomes a reply.
    pub fn with_overtaken_as_replies(mut self, before: &Review, after: &Review) -> Self {
        for kept in &mut self.findings {
            let was_missing = before.finding(&kept.key).is_none_or(|finding| finding.is_undecided());
            let is_overtaken =
                after.finding(&kept.key).is_some_and(|it| it.verdict_by.is_some() && it.verdict != kept.verdict);
            if let Some(by) = kept.verdict_by.clone().filter(|_| was_missing && is_overtaken) {
                let text = "This verdict was removed from the file, and another was given since.";
                let reply = Reply::new(&by, kept.verdict_at.as_deref().unwrap_or_default(), text);
                kept.replies.push(Reply { verdict: Some(kept.verdict), ..reply });
            }
        }
        self
    }

    /// Adds what was missing before, so that it stays on offer.
    pub fn with(mut self, missing: Self) -> Self {
        let known: HashMap<FindingKey, usize> = self.findings.iter().map(|it| it.key.clone()).zip(0..).collect();
        for kept in missing.findings {
            match known.get(&kept.key) {
                Some(&at) => self.findings[at].take_work_of(&kept),
                None => self.findings.push(kept),
            }
        }
        self.links.extend(missing.links);
        self.overrules.extend(missing.overrules);
        Self { signature: self.signature.or(missing.signature), ..self }
    }
}

impl StoredFinding {
    fn has_words(&self) -> bool {
        self.note.is_some() || !self.replies.is_empty()
    }

    fn lacks_verdict_of(&self, kept: &Self) -> bool {
        self.is_undecided() && (kept.verdict_by.is_some() || !kept.disputed.is_empty())
    }

    fn lacks_work_of(&self, kept: &Self) -> bool {
        self.lacks_verdict_of(kept)
            || self.note.is_none() && kept.note.is_some()
            || kept.replies.iter().any(|reply| self.replies.iter().all(|own| own.key != reply.key))
    }

    fn take_work_of(&mut self, kept: &Self) {
        if self.lacks_verdict_of(kept) {
            (self.verdict, self.fix_requested, self.disputed) =
                (kept.verdict, kept.fix_requested, kept.disputed.clone());
            (self.verdict_by, self.verdict_at) = (kept.verdict_by.clone(), kept.verdict_at.clone());
            self.section_hash.clone_from(&kept.section_hash);
        }
        if self.note.is_none() {
            (self.note, self.note_by) = (kept.note.clone(), kept.note_by.clone());
        }
        kept.replies.iter().for_each(|reply| self.add_reply(reply));
        self.replies.sort_by(|one, other| one.at.cmp(&other.at));
    }
}

impl Finding {
    /// A verdict on a section that has changed since comes back only as its earlier one.
    pub(super) fn restore_from(&mut self, kept: &StoredFinding) {
        let takes_verdict = self.lacks_verdict_of(kept);
        self.stored.take_work_of(kept);
        if takes_verdict {
            self.anchor.changed = self.section_hash != self.anchor.hash;
            self.reopen_if_changed();
            if self.fires && self.verdict == Verdict::Fixed {
                self.stored.reopen(None);
            }
        }
    }
}
