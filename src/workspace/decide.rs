//! What a reviewer can do to an open topic. Each call checks that it is allowed, and makes one step of edits.

use foldhash::{HashMap, HashSet};

use super::{Depth, Error, Session};
use crate::{
    model::{Item, LinkChoice, LinkDecision, Overrule},
    review::{
        Change, Decision, Edit, Finding, FindingKey, Reply, Severity, Signing, StoredFinding, Suggestion, Verdict,
    },
    text::Place,
};

/// A finding as a person or an agent writes it.
#[derive(Debug, Clone, serde::Serialize, serde::Deserialize)]
pub struct NewFinding {
    pub key: FindingKey,
    pub phase: String,
    pub check: Option<String>,
    pub severity: Severity,
    pub place: Place,
    pub quote: Option<String>,
    pub text: String,
    pub fix: Option<String>,
    /// It wants an answer, and no change.
    #[serde(default)]
    pub is_question: bool,
    /// Other words for the lines of `place`; empty to delete them.
    #[serde(default)]
    pub suggestion: Option<String>,
    /// Who raised it, if not the reviewer.
    pub source: Option<String>,
}

fn replying(finding: &Finding, reply: Reply) -> Change {
    Change::Reply { key: finding.key.clone(), quote: finding.fragment.clone(), reply }
}

impl Session {
    fn edit(&mut self, index: usize, changes: Vec<Change>) -> Result<(), Error> {
        let seen = self.check(index, Depth::Checked)?.seen();
        let (unit, by, date) = (&self.slots[index].unit, self.workspace.reviewer(), &self.workspace.settings.today);
        let findings = self.without_unsaved_edits(index)?;
        let edit = |change: Change| {
            let about = change.finding().and_then(|key| findings.get(key));
            // A verdict on a rule's finding ends with that finding, but what was said about it does not.
            let about = about.filter(|it| it.rule().is_none() || !matches!(change, Change::Decide { .. }));
            let about = about.map(|&finding| Box::new(finding.clone()));
            Edit { unit: unit.id(), by: by.clone(), date: date.to_string(), seen: seen.clone(), change, about }
        };
        let step = changes.into_iter().map(edit).collect();
        self.commit(index, step);
        Ok(())
    }

    /// The findings that are stored, that rules found, or that a pairing partner has written and not saved.
    fn without_unsaved_edits(&self, index: usize) -> Result<HashMap<&FindingKey, &StoredFinding>, Error> {
        let partners = self.mirrored.iter().filter(|edit| self.slots[index].owns(edit)).filter_map(|edit| {
            if let Change::Raise(finding) | Change::Restore(finding) = &edit.change { Some(&**finding) } else { None }
        });
        let checked = self.current(index)?.checked.review.findings.iter().map(|finding| &finding.stored);
        Ok(partners.chain(checked).map(|finding| (&finding.key, finding)).collect())
    }

    /// The decision that a new one replaces when it is saved. A partner's unsaved one is shown, but is not that.
    fn decision_to_replace(&self, index: usize, finding: &Finding) -> Result<Decision, Error> {
        let decides = |edit: &Edit| matches!(&edit.change, Change::Decide { key, .. } if *key == finding.key);
        if !self.mirrored.iter().any(decides) || self.work.edits().any(decides) {
            return Ok(Decision::on(finding));
        }
        Ok(Decision::on(self.without_unsaved_edits(index)?.get(&finding.key).copied().unwrap_or(finding)))
    }

    /// `decisions` are by the findings' keys.
    pub fn decide(&mut self, index: usize, decisions: &[(FindingKey, Decision)]) -> Result<(), Error> {
        self.decide_because(index, decisions, "")
    }

    /// Where a verdict overrules someone's CRITICAL, `reason` goes into its thread for them to read.
    pub fn decide_because(
        &mut self,
        index: usize,
        decisions: &[(FindingKey, Decision)],
        reason: &str,
    ) -> Result<(), Error> {
        let (by, today) = (self.workspace.reviewer(), &self.workspace.settings.today);
        let reason = Some(reason.trim()).filter(|reason| !reason.is_empty()).unwrap_or("No reason was given.");
        let findings = &self.current(index)?.review.findings;
        let by_key: HashMap<&FindingKey, &Finding> = findings.iter().map(|finding| (&finding.key, finding)).collect();
        let mut changes = Vec::new();
        for (finding, to) in decisions.iter().filter_map(|(key, to)| Some((by_key.get(key)?, *to))) {
            let (id, is_fixed) = (&finding.id, to == Decision::Verdict(Verdict::Fixed));
            if is_fixed && finding.fires {
                return Error::refused(format!(
                    "{id} cannot be fixed while its rule fires; mend the text, or accept it"
                ));
            }
            if !is_fixed
                && finding.verdict == Verdict::Fixed
                && finding.verdict_by.is_none()
                && finding.rule().is_some()
            {
                return Error::refused(format!("{id} is fixed: its rule passes now"));
            }
            let (key, quote, section) = (finding.key.clone(), finding.fragment.clone(), finding.anchor.hash.clone());
            changes.push(Change::Decide { key, quote, from: self.decision_to_replace(index, finding)?, to, section });
            if let Decision::Verdict(verdict) = to
                && finding.overruled_by(&by, verdict).is_some()
            {
                changes.push(replying(finding, Reply { verdict: Some(verdict), ..Reply::new(&by, today, reason) }));
            }
        }
        self.edit(index, changes)
    }

    /// Appends to each finding's thread. A reply decides nothing.
    pub fn reply(&mut self, index: usize, keys: &[FindingKey], text: &str) -> Result<(), Error> {
        if text.trim().is_empty() {
            return Error::refused("the reply is empty; say something");
        }
        let (by, today) = (self.workspace.reviewer(), &self.workspace.settings.today);
        let keys: HashSet<&FindingKey> = keys.iter().collect();
        let findings = self.current(index)?.review.findings.iter().filter(|finding| keys.contains(&finding.key));
        let changes = findings.map(|finding| replying(finding, Reply::new(&by, today, text.trim()))).collect();
        self.edit(index, changes)
    }

    /// An empty note removes the one that is there.
    pub fn annotate(&mut self, index: usize, keys: &[FindingKey], note: &str) -> Result<(), Error> {
        let review = &self.current(index)?.review;
        let to = Some(note.to_owned()).filter(|note| !note.trim().is_empty());
        let change = |finding: &Finding| Change::Note {
            key: finding.key.clone(),
            quote: finding.fragment.clone(),
            from: finding.note.clone(),
            to: to.clone(),
        };
        let keys: HashSet<&FindingKey> = keys.iter().collect();
        let changes = review.findings.iter().filter(|it| keys.contains(&it.key) && it.note != to).map(change).collect();
        self.edit(index, changes)
    }

    pub fn raise(&mut self, index: usize, new: Vec<NewFinding>) -> Result<(), Error> {
        let (current, reviewer) = (self.current(index)?, self.workspace.reviewer());
        let raise = |new: NewFinding| {
            let NewFinding {
                key,
                phase,
                check,
                severity,
                place,
                quote: fragment,
                text,
                fix,
                is_question,
                suggestion,
                source,
            } = new;
            let suggestion =
                suggestion.map(|text| Suggestion { replaces: current.context.text(&place).to_string(), text });
            // Whoever writes a finding asks for its fix; only an agent's waits for a person's decision.
            let (fix_requested, raised_by) = (source.is_none(), source.or_else(|| Some(reviewer.clone())));
            let stored = StoredFinding {
                key,
                phase,
                check,
                severity,
                fragment,
                text,
                fix,
                is_question,
                suggestion,
                fix_requested,
                raised_by,
                ..StoredFinding::default()
            };
            let mut finding = Finding::from(stored);
            current.stored.sections.stamp(&mut finding, place);
            Change::Raise(Box::new(finding.stored))
        };
        let changes = new.into_iter().map(raise).collect();
        self.edit(index, changes)
    }

    /// Signs one phase, or phase after phase up to the first open CRITICAL. Returns those that it signed.
    pub fn sign(&mut self, index: usize, only: Option<usize>) -> Result<Vec<&'static str>, Error> {
        self.check(index, Depth::Checked)?;
        let current = self.current(index)?;
        super::strict::refuse_half_merged(&self.workspace, &current.stored.texts.documents)?;
        if let Some(error) = current.history_error().filter(|_| current.is_pending()) {
            return Err(error.clone().into());
        }
        if current.is_pending()
            || current.reconciliation().is_some_and(|it| it.is_pending() && !current.changed_work().is_empty())
        {
            return Error::refused(
                "nothing has changed since the plan, so there is no result to sign; implement it, or choose another base",
            );
        }
        let blocked_at = current.review.blocked_at(&current.stored.specs).unwrap_or(usize::MAX);
        // An advisory phase is signed with the one before it.
        let only = only.map(|at| at.saturating_sub(usize::from(current.stored.specs[at].signing == Signing::Advisory)));
        let waiting: Vec<(usize, &'static str)> = current.unsigned().collect();
        let reachable = waiting.iter().filter(|(at, _)| *at < blocked_at && only.is_none_or(|only| only == *at));
        let signed: Vec<&'static str> = reachable.map(|(_, name)| *name).collect();
        if let Some((at, first)) = waiting.first().filter(|(at, _)| only > Some(*at) && !signed.is_empty()) {
            return Error::refused(format!("phases pass in order: sign {first} (phase {}) first", at + 1));
        }
        let mut changes: Vec<Change> = signed.iter().map(|&name| Change::Sign { phase: name.to_owned() }).collect();
        if signed.len() == waiting.len() && blocked_at == usize::MAX {
            // Signing the last phase again passes the phases that other tools added.
            let again = current.stored.specs.last().filter(|_| signed.is_empty() && !current.review.all_passed());
            changes.extend(again.map(|spec| Change::Sign { phase: spec.name.to_owned() }));
            if !changes.is_empty() || !current.changed_work().is_empty() {
                changes.extend(current.work_to_sign().transpose()?.map(|work| Change::Cover(Box::new(work))));
            }
            if !changes.is_empty() || !current.upstream_faults().is_empty() {
                changes.push(Change::Vouch { upstream: current.stored.upstream_stamps() });
            }
        }
        self.edit(index, changes).map(|()| signed)
    }

    /// For each pair of a row and a column; `None` takes the reviewer's decision back.
    pub fn link(
        &mut self,
        index: usize,
        cells: &[(&Item, &Item)],
        decision: Option<LinkDecision>,
    ) -> Result<(), Error> {
        let (current, by) = (self.current(index)?, self.workspace.reviewer());
        let change = |&(row, column): &(&Item, &Item)| {
            let known = current.review.links.iter().find(|link| link.row == row.key && link.column == column.key);
            let hash = LinkChoice::hash_of_ends(
                &current.context.text_without_progress(&row.place),
                &current.context.text_without_progress(&column.place),
            );
            let (row, column) = (row.key.clone(), column.key.clone());
            let to = decision.map(|decision| LinkChoice {
                row: row.clone(),
                column: column.clone(),
                decision,
                hash,
                by: by.clone(),
            });
            Change::Link { row, column, from: known.map(|link| link.decision), to }
        };
        let changes = cells.iter().map(change).collect();
        self.edit(index, changes)
    }

    /// Changes the reviewer's word on each of these tasks.
    pub fn overrule(&mut self, index: usize, tasks: &[String], change: impl Fn(&mut Overrule)) -> Result<(), Error> {
        let (current, by) = (self.current(index)?, self.workspace.reviewer());
        if current.stage().is_document() {
            return Error::refused("a task's status belongs to the result stage");
        }
        let overrule = |task: &String| {
            let from = current.review.overrules.iter().find(|own| own.task == *task).cloned();
            let mut to = Overrule { task: task.clone(), by: by.clone(), ..from.clone().unwrap_or_default() };
            change(&mut to);
            Change::Overrule { from, to }
        };
        let changes = tasks.iter().map(overrule).collect();
        self.edit(index, changes)
    }

    /// `None` lets specwalk find both ends of the plan's work again.
    pub fn choose_base(&mut self, index: usize, base: Option<String>) -> Result<(), Error> {
        if self.workspace.inputs.range.since.is_some() {
            return Error::refused("--since has fixed the base; start specwalk without it to choose another");
        }
        let end = (base.is_none() && self.current(index)?.review.until.is_some()).then_some(Change::Until(None));
        self.edit(index, [Change::Base(base)].into_iter().chain(end).collect())
    }

    /// `None` goes back to the end that specwalk finds.
    pub fn choose_end(&mut self, index: usize, until: Option<String>) -> Result<(), Error> {
        if self.workspace.inputs.range.until.is_some() {
            return Error::refused("--until has fixed the last commit; start specwalk without it to choose another");
        }
        self.edit(index, vec![Change::Until(until)])
    }
}
