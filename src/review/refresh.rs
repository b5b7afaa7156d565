//! Brings a stored review up to date with today's text and what the rules find in it.

use foldhash::{HashMap, HashSet};

use super::{
    Baseline, Finding, FindingKey, Origin, PhaseSpec, Review, Sections, Signing, StoredFinding, Texts, Verdict, ids,
};
use crate::model::Deferred;

/// A rule that ran. One that did not has no say over its earlier findings.
#[derive(Debug, Clone)]
pub struct RuleRun {
    pub rule: &'static str,
    pub findings: Vec<Finding>,
}

/// Which findings need a place. Finding one takes a search of the text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Placing {
    #[default]
    All,
    /// For a check that prints no others, and saves nothing.
    OpenOnly,
}

impl Review {
    pub fn is_for(&self, texts: &Texts) -> bool {
        self.stamp.as_ref().is_some_and(|stamp| texts.matches(stamp))
    }

    /// Signatures no longer count when the text is no longer the one that was signed.
    pub fn lapse(&mut self, specs: &[PhaseSpec]) {
        let needs_signing = |name: &str| specs.iter().any(|spec| spec.name == name && spec.signing == Signing::Needed);
        if self.baseline.is_none() && self.phases.iter().any(|phase| phase.signed && needs_signing(&phase.name)) {
            self.baseline = self.stamp.as_ref().map(|stamp| Baseline { hash: stamp.best().to_owned(), passages: None });
        }
        self.phases.iter_mut().for_each(|phase| (phase.signed, phase.signed_by) = (false, None));
    }

    /// Finds each finding's place. If `text_changed`, verdicts on changed sections are taken back.
    /// `earlier` gives the text that was reviewed, and is asked only when a hash cannot tell.
    pub fn locate_findings(
        &mut self,
        wanted: Placing,
        now: &Sections,
        text_changed: bool,
        earlier: &dyn Fn() -> Option<Sections>,
    ) {
        let earlier = std::cell::LazyCell::new(earlier);
        let mut next_number = ids::next_number(self.findings.iter().map(|finding| finding.id.as_str()));
        for finding in &mut self.findings {
            if finding.id.is_empty() {
                finding.stored.id = ids::take_id(&mut next_number);
            }
            // An upstream section can change while the unit's own text stays.
            // And git can merge a verdict on one text with another branch's hash of another, with no conflict.
            let is_set_aside = finding.verdict_by.is_some()
                && finding.origin() != Origin::Foreign
                && matches!(finding.verdict, Verdict::Accepted | Verdict::Wontfix);
            let may_reopen = std::mem::take(&mut finding.stored.needs_recheck)
                || text_changed
                || finding.file.is_some()
                || is_set_aside;
            if wanted == Placing::OpenOnly && !may_reopen && !finding.is_open() {
                continue;
            }
            now.locate(finding);
            // Over a quarter of other tools' section hashes never matched their section.
            if finding.origin() == Origin::Foreign && finding.verdict_by.is_none() {
                finding.anchor.changed &= text_changed;
                let is_in_doubt = text_changed && (finding.anchor.changed || finding.section_hash.is_none());
                if is_in_doubt && let Some(earlier) = &*earlier {
                    let mut then = finding.clone();
                    earlier.locate(&mut then);
                    finding.anchor.changed = then.anchor.hash != finding.anchor.hash;
                }
            }
            if may_reopen {
                finding.reopen_if_changed();
            }
        }
    }

    /// Adds what the rules found, and closes what they no longer find.
    pub fn absorb(&mut self, runs: &[RuleRun], today: &Deferred<String>) {
        let known: HashMap<FindingKey, usize> = self.findings.iter().map(|it| it.key.clone()).zip(0..).collect();
        let firing: HashSet<&FindingKey> = runs.iter().flat_map(|run| &run.findings).map(|it| &it.key).collect();
        // A key may hang on a heading. When that is renamed, the quote shows that it is the same finding.

        let silent = self.findings.iter().zip(0..).filter(|(it, _)| it.is_open() && !firing.contains(&it.key));
        let mut renamed: HashMap<_, usize> =
            silent.filter_map(|(it, index)| Some((it.rule_and_quote()?, index))).collect();

        for found in runs.iter().flat_map(|run| &run.findings) {
            match known.get(&found.key).copied().or_else(|| renamed.remove(&found.rule_and_quote()?)) {
                Some(index) => fire_again(&mut self.findings[index], found),
                None => self.findings.push(found.clone()),
            }
        }
        let has_run = |rule: &str| runs.iter().any(|run| run.rule == rule);
        self.findings.retain_mut(|finding| {
            let passes = finding.rule().is_some_and(has_run) && !firing.contains(&finding.key);
            if passes && finding.verdict != Verdict::Fixed {
                finding.close_as_passed(today);
            }
            !passes || finding.stored_at.is_some()
        });
    }
}

impl Finding {
    /// Takes back a verdict that was given on another text of its section.
    pub(super) fn reopen_if_changed(&mut self) {
        match (self.verdict, self.origin()) {
            _ if !self.anchor.changed => {}
            (Verdict::Open, _) | (Verdict::Fixed, Origin::Rule(_)) => {}
            (Verdict::Fixed, _) if self.anchor.quote_is_gone => {}
            (verdict, _) => self.stored.reopen(Some(verdict)),
        }
    }

    /// For a rule's finding that its rule no longer finds.
    pub(super) fn close_as_passed(&mut self, today: &str) {
        self.stored.reopen(None);
        self.stored.disputed.clear();
        (self.stored.verdict, self.stored.verdict_at, self.fires) = (Verdict::Fixed, Some(today.to_owned()), false);
    }
}

/// The rule says what it is and where; the verdict stays the reviewer's.
fn fire_again(known: &mut Finding, found: &Finding) {
    // Hits with one subject are told apart by their order, so a new one above may have taken this one's key.
    let has_moved = known.anchor.hash.is_some() && known.anchor.hash != found.section_hash;
    match known.verdict {
        Verdict::Fixed => known.stored.reopen(None),
        verdict @ (Verdict::Accepted | Verdict::Wontfix) if has_moved => known.stored.reopen(Some(verdict)),
        _ => {}
    }
    let was = std::mem::take(&mut known.stored);
    let stored = StoredFinding {
        fix_requested: was.fix_requested && was.section_hash == found.section_hash,
        id: was.id,
        verdict: was.verdict,
        verdict_at: was.verdict_at,
        verdict_by: was.verdict_by,
        earlier_verdict: was.earlier_verdict,
        disputed: was.disputed,
        note: was.note,
        note_by: was.note_by,
        replies: was.replies,
        ..found.stored.clone()
    };
    *known = Finding { stored, stored_at: known.stored_at, ..found.clone() };
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::review::testing::{TODAY, found, sections, stored};

    fn after(mut review: Review, findings: Vec<Finding>) -> Vec<Finding> {
        review.absorb(&[RuleRun { rule: "todo", findings }], &TODAY.to_owned().into());
        review.findings
    }

    #[test]
    fn a_finding_is_closed_only_by_its_rule_passing() {
        let mut review = stored(vec![found("a")]);
        review.absorb(&[], &TODAY.to_owned().into());
        assert!(review.findings[0].is_open());
        let closed = &after(review, Vec::new())[0];
        assert_eq!((closed.verdict, closed.verdict_at.as_deref()), (Verdict::Fixed, Some(TODAY)));
    }

    #[test]
    fn a_finding_that_was_never_saved_goes_when_its_rule_passes() {
        assert_eq!(after(Review { findings: vec![found("a")], ..Review::default() }, Vec::new()), []);
    }

    #[test]
    fn firing_again_keeps_a_verdict_but_reopens_a_fix() {
        let mut review = stored(vec![found("a"), found("b")]);
        (review.findings[0].stored.verdict, review.findings[1].stored.verdict) = (Verdict::Accepted, Verdict::Fixed);
        let findings = after(review, vec![found("a"), found("b")]);
        let verdicts: Vec<_> = findings.iter().map(|it| (&*it.id, it.verdict)).collect();
        assert_eq!(verdicts, [("F-001", Verdict::Accepted), ("F-002", Verdict::Open)]);
    }

    #[test]
    fn a_finding_with_a_new_key_is_known_by_its_quote() {
        let renamed = found("under another heading");
        let findings = after(stored(vec![found("a")]), vec![renamed.clone()]);
        assert_eq!(findings.iter().map(|it| (&*it.id, &it.key)).collect::<Vec<_>>(), [("F-001", &renamed.key)]);
    }

    #[test]
    fn a_verdict_is_taken_back_when_its_own_section_changes() {
        for (text, earlier) in [("## A\nTODO\n## B\nmore\n", None), ("## A\nTODO now\n", Some(Verdict::Wontfix))] {
            let mut review = stored(vec![found("a")]);
            review.findings[0].stored.verdict = Verdict::Wontfix;
            review.locate_findings(Placing::All, &sections(text), true, &|| None);
            assert_eq!(
                (review.findings[0].earlier_verdict, review.findings[0].is_open()),
                (earlier, earlier.is_some())
            );
        }
    }
}
