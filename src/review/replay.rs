//! Replays edits onto a review, and tells which of them someone else has overtaken.

use foldhash::HashMap;

use super::{
    Baseline, Change, Decision, Edit, Finding, FindingKey, Origin, PhaseSpec, Review, Sections, Severity, Signing,
    Stage, Stamp, StoredFinding, Texts, Verdict,
};

/// An edit that could not be replayed as it was made.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Conflict {
    /// Someone else gave another verdict. Theirs stands until a new one is given; this one is kept meanwhile.
    Verdict { key: FindingKey, mine: Decision, edit: Box<Edit> },
    /// A signature on text that has changed since.
    Lapsed,
    /// Someone else decided otherwise on a link or on a task's status, and theirs stands.
    Overtaken(String),
}

impl Conflict {
    pub fn may_come_from(&self, edit: &Edit) -> bool {
        match self {
            Self::Verdict { edit: own, .. } => **own == *edit,
            Self::Lapsed => matches!(edit.change, Change::Sign { .. } | Change::Vouch { .. }),
            Self::Overtaken(_) => edit.informs_rules(),
        }
    }
}

/// Finds the finding that an edit is about.
struct Index {
    by_key: HashMap<FindingKey, usize>,
    /// Those whose rule fires, by rule and quote; `None` if two share these.
    by_quote: HashMap<(String, String), Option<usize>>,
}

impl Index {
    fn of(findings: &[Finding]) -> Self {
        let mut by_quote = HashMap::default();
        for (at, finding) in findings.iter().enumerate().filter(|(_, finding)| finding.fires) {
            if let Some(quoted) = finding.rule_and_quote() {
                by_quote.entry(quoted).and_modify(|only| *only = None).or_insert(Some(at));
            }
        }
        Self { by_key: findings.iter().map(|finding| finding.key.clone()).zip(0..).collect(), by_quote }
    }

    fn find(&self, key: &FindingKey, quote: &Option<String>) -> Option<usize> {
        self.by_key.get(key).copied().or_else(|| match key.origin() {
            Origin::Rule(rule) => *self.by_quote.get(&(rule.to_owned(), quote.clone()?))?,
            _ => None,
        })
    }
}

/// What edits are replayed against.
pub struct Replay<'a> {
    pub specs: &'a [PhaseSpec],
    /// What [`Edit::seen`] would be now.
    pub seen: &'a str,
    pub texts: &'a Texts,
    pub upstream: &'a [(Stage, Texts)],
    pub sections: &'a Sections,
}

impl Review {
    /// The edits that rules take into account. They are replayed before the rules run.
    pub fn apply_choices<'a>(&mut self, edits: impl Iterator<Item = &'a Edit>, conflicts: &mut Vec<Conflict>) {
        let mut settle = |what: String, is_as_seen: bool| {
            let overtaken = Conflict::Overtaken(what);
            conflicts.retain(|known| *known != overtaken);
            conflicts.extend((!is_as_seen).then_some(overtaken));
            is_as_seen
        };
        for edit in edits {
            match &edit.change {
                Change::Link { row, column, from, to } => {
                    let at = self.links.iter().position(|link| link.row == *row && link.column == *column);
                    let now = at.map(|at| self.links[at].decision);
                    if settle(format!("{row} × {column}"), now == *from || now == to.as_ref().map(|to| to.decision)) {
                        self.links.splice(at.map_or(self.links.len()..self.links.len(), |at| at..at + 1), to.clone());
                    }
                }
                Change::Overrule { from, to } => {
                    let now = self.overrules.iter().find(|own| own.task == to.task);
                    if settle(to.task.clone(), now == from.as_ref() || now == Some(to)) {
                        self.overrules.retain(|own| own.task != to.task);
                        self.overrules
                            .extend(Some(to.clone()).filter(|to| to.status.is_some() || !to.attached.is_empty()));
                    }
                }
                Change::Base(base) => self.base.clone_from(base),
                Change::Until(until) => self.until.clone_from(until),
                _ => {}
            }
        }
    }

    /// All other edits. Replaying one that was already saved changes nothing.
    pub fn apply(&mut self, edits: &[&Edit], on: &Replay, conflicts: &mut Vec<Conflict>) {
        let mut index = Index::of(if edits.is_empty() { &[] } else { &self.findings });
        for &edit in edits {
            match &edit.change {
                Change::Decide { key, quote, from, to, section } => {
                    let Some(finding) = self.subject_of(edit, index.find(key, quote), &mut index, on) else { continue };
                    conflicts.retain(|known| !matches!(known, Conflict::Verdict { key, .. } if *key == finding.key));
                    if !decide(finding, (*from, *to), section, edit) {
                        conflicts.push(Conflict::Verdict {
                            key: finding.key.clone(),
                            mine: *to,
                            edit: edit.clone().into(),
                        });
                    }
                }
                Change::Note { key, quote, from, to } => {
                    if let Some(finding) = self.subject_of(edit, index.find(key, quote), &mut index, on) {
                        finding.stored.change_note(from.as_deref(), to.as_deref(), &edit.by);
                    }
                }
                Change::Reply { key, quote, reply } => {
                    if let Some(finding) = self.subject_of(edit, index.find(key, quote), &mut index, on) {
                        finding.stored.add_reply(reply);
                    }
                }
                Change::Restore(kept) => match index.find(&kept.key, &kept.fragment) {
                    Some(at) => self.findings[at].restore_from(kept),
                    None => _ = self.bring_back(kept, &edit.date, &mut index, on),
                },
                Change::Raise(finding) if !index.by_key.contains_key(&finding.key) => {
                    index.by_key.insert(finding.key.clone(), self.findings.len());
                    self.findings.push(raised(finding, on));
                }
                Change::Sign { .. } | Change::Vouch { .. } | Change::Cover(_) if edit.seen != on.seen => {
                    conflicts.retain(|known| *known != Conflict::Lapsed);
                    conflicts.push(Conflict::Lapsed);
                }
                Change::Sign { phase } => {
                    conflicts.retain(|known| *known != Conflict::Lapsed);
                    self.sign(phase, &edit.by, on.specs);
                }
                Change::Vouch { upstream } => self.vouch(upstream, on),
                Change::Cover(work) => {
                    self.work = Some((**work).clone());
                    self.phases.iter_mut().for_each(|phase| phase.signed_by = Some(edit.by.clone()));
                }
                Change::Raise(_)
                | Change::Link { .. }
                | Change::Overrule { .. }
                | Change::Base(_)
                | Change::Until(_) => {}
            }
        }
        self.settle(on.specs);
    }

    /// The finding that an edit is about. A stash or a rewrite may have taken it away, or a partner not saved it yet.
    fn subject_of(
        &mut self,
        edit: &Edit,
        found: Option<usize>,
        index: &mut Index,
        on: &Replay,
    ) -> Option<&mut Finding> {
        let at = found.or_else(|| Some(self.bring_back(edit.about.as_ref()?, &edit.date, index, on)))?;
        self.findings.get_mut(at)
    }

    /// Returns its position. A rule's finding would be there if its rule fired, so it comes back as fixed.
    fn bring_back(&mut self, stored: &StoredFinding, today: &str, index: &mut Index, on: &Replay) -> usize {
        let mut finding = raised(stored, on);
        finding.reopen_if_changed();
        if finding.rule().is_some() {
            finding.close_as_passed(today);
        }
        index.by_key.insert(stored.key.clone(), self.findings.len());
        self.findings.push(finding);
        self.findings.len() - 1
    }

    fn sign(&mut self, name: &str, by: &str, specs: &[PhaseSpec]) {
        let phase = self.phase_mut(name);
        if !phase.signed {
            (phase.signed, phase.signed_by) = (true, Some(by.to_owned()));
        }
        let is_signed = |spec: &PhaseSpec| self.phase(spec.name).is_some_and(|phase| phase.signed);
        if specs.iter().filter(|spec| spec.signing == Signing::Needed).all(is_signed) {
            // Phases that other tools added pass with the stage.
            self.phases.iter_mut().for_each(|phase| phase.signed = true);
        }
    }

    fn vouch(&mut self, upstream: &[(Stage, Stamp)], on: &Replay) {
        self.upstream = upstream.to_vec();
        let all = std::iter::once(on.texts).chain(on.upstream.iter().map(|(_, texts)| texts));
        let passages = all.flat_map(Texts::passage_hashes).collect::<Vec<_>>().join(" ");
        self.baseline = Some(Baseline { hash: on.texts.content_hash().to_owned(), passages: Some(passages) });
    }
}

fn raised(stored: &StoredFinding, on: &Replay) -> Finding {
    let mut finding = Finding::from(stored.clone());
    on.sections.locate(&mut finding);
    if on.specs.iter().any(|spec| spec.name == finding.stored.phase && spec.signing == Signing::Advisory) {
        finding.stored.severity = finding.severity.max(Severity::Warning);
    }
    finding
}

/// False if someone else has decided otherwise meanwhile.
fn decide(finding: &mut Finding, (from, to): (Decision, Decision), seen: &Option<String>, edit: &Edit) -> bool {
    let now = Decision::on(finding);
    let is_fixed = |decision| decision == Decision::Verdict(Verdict::Fixed);
    // A rule alone says when its finding is fixed.
    if finding.rule().is_some() && (is_fixed(now) && finding.verdict_by.is_none() || is_fixed(to) && finding.fires) {
        return true;
    }
    if *seen != finding.anchor.hash && !(is_fixed(to) && finding.anchor.quote_is_gone) {
        // The text changed under the decision, which reopens it as it would a saved one.
        if let (Decision::Verdict(verdict), true) = (to, finding.is_open()) {
            finding.stored.reopen(Some(verdict).filter(|&verdict| verdict != Verdict::Open));
        }
        finding.anchor.changed |= finding.rule().is_none();
        return true;
    }
    // What its author saw may never have been saved, or been stashed since. That is nobody's verdict to defend.
    if now != from && now != to && !finding.is_undecided() {
        return false;
    }
    if now != to || finding.earlier_verdict.is_some() || finding.anchor.changed || !finding.disputed.is_empty() {
        finding.stored.reopen(None);
        finding.stored.disputed.clear();
        match to {
            Decision::Verdict(verdict) => finding.stored.verdict = verdict,
            Decision::AskForFix => finding.stored.fix_requested = true,
        }
        finding.stored.verdict_by = Some(edit.by.clone());
        finding.stored.verdict_at = (to != Decision::Verdict(Verdict::Open)).then(|| edit.date.clone());
        finding.stored.section_hash.clone_from(&finding.anchor.hash);
        finding.anchor.changed = false;
    }
    true
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::review::{
        Signing, UnitId,
        testing::{TEXT, TODAY, found, sections, stored, texts},
    };

    fn edit(by: &str, seen: &str, change: Change) -> Edit {
        Edit {
            unit: UnitId { stage: Stage::Plan, path: "plan.md".into() },
            by: by.into(),
            date: TODAY.into(),
            seen: seen.into(),
            change,
            about: None,
        }
    }

    fn decide(by: &str, to: Verdict) -> Edit {
        let (seen, from) = (found("a"), Decision::Verdict(Verdict::Open));
        let (key, section) = (seen.key.clone(), seen.anchor.hash.clone());
        edit(by, "now", Change::Decide { key, quote: None, from, to: Decision::Verdict(to), section })
    }

    fn replay(mut review: Review, edits: &[Edit]) -> (Review, Vec<Conflict>) {
        let (specs, mut conflicts) = (&[PhaseSpec { name: "clarity", signing: Signing::Needed }], Vec::new());
        let (texts, sections) = (&texts(TEXT), &sections(TEXT));
        let on = Replay { specs, seen: "now", texts, upstream: &[], sections };
        review.apply(&Vec::from_iter(edits), &on, &mut conflicts);
        (review, conflicts)
    }

    #[test]
    fn replaying_a_verdict_that_was_saved_changes_nothing() {
        let edits = [decide("first", Verdict::Accepted)];
        let (once, _) = replay(stored(vec![found("a")]), &edits);
        assert_eq!(once.findings[0].verdict, Verdict::Accepted);
        assert_eq!(replay(once.clone(), &edits), (once, Vec::new()));
    }

    #[test]
    fn a_second_verdict_on_what_was_seen_open_is_a_conflict() {
        let edits = [decide("first", Verdict::Accepted), decide("second", Verdict::Wontfix)];
        let (review, conflicts) = replay(stored(vec![found("a")]), &edits);
        assert_eq!(review.findings[0].verdict_by.as_deref(), Some("first"));
        assert!(matches!(&conflicts[..], [Conflict::Verdict { edit, .. }] if **edit == edits[1]));
    }

    #[test]
    fn a_verdict_on_a_section_that_has_changed_is_only_remembered() {
        let mut review = stored(vec![found("a")]);
        review.findings[0].anchor.hash = Some("other".into());
        let finding = &replay(review, &[decide("first", Verdict::Accepted)]).0.findings[0];
        assert_eq!((finding.verdict, finding.earlier_verdict), (Verdict::Open, Some(Verdict::Accepted)));
    }

    #[test]
    fn notes_of_two_people_are_both_kept() {
        let note = |by: &str| {
            edit(by, "now", Change::Note { key: found("a").key.clone(), quote: None, from: None, to: Some(by.into()) })
        };
        let (review, _) = replay(stored(vec![found("a")]), &[note("first"), note("second")]);
        assert_eq!(review.findings[0].note.as_deref(), Some("first\nsecond"));
    }

    #[test]
    fn a_signature_passes_only_the_text_that_was_seen_and_no_open_critical() {
        let sign = |seen| [edit("first", seen, Change::Sign { phase: "clarity".into() })];
        assert!(replay(Review::default(), &sign("now")).0.all_passed());
        assert!(!replay(stored(vec![found("a")]), &sign("now")).0.all_passed());
        let (review, conflicts) = replay(Review::default(), &sign("earlier"));
        assert_eq!((review.all_passed(), conflicts), (false, vec![Conflict::Lapsed]));
    }
}
