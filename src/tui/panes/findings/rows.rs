//! Which rows the findings pane lists, and in what order.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::FindingsPane;
use crate::{
    engine::{Check, Current},
    model::TaskResult,
    review::{Conflict, Decision, Finding, FindingKey, Review},
    text::Place,
    workspace::SectionChange,
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Group {
    Conflicts,
    Reopened,
    Changed,
    Tasks,
    Phase(usize),
    /// Findings that stand under no checklist item.
    Others,
}

#[derive(Clone)]
pub enum Row {
    Heading(Group),
    Check {
        phase: usize,
        check: &'static Check,
    },
    /// By its position in the review.
    Finding(usize),
    /// By its position in the result.
    Task(usize),
    /// A section that is not as the reviewer last saw it.
    Change(Arc<SectionChange>),
}

/// What a row is about, whatever its position.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub enum RowId {
    Check(String),
    Finding(FindingKey),
    Task(String),
    /// By its title and its place.
    Change(String, Option<Place>),
}

impl Row {
    pub fn finding<'a>(&self, current: &'a Current) -> Option<&'a Finding> {
        if let Self::Finding(index) = self { current.review.findings.get(*index) } else { None }
    }

    pub fn task<'a>(&self, current: &'a Current) -> Option<&'a TaskResult> {
        if let Self::Task(index) = self { current.reconciliation()?.tasks.get(*index) } else { None }
    }

    pub fn place<'a>(&'a self, current: &'a Current) -> Option<&'a Place> {
        if let Self::Change(change) = self {
            return change.place.as_ref();
        }
        self.finding(current)
            .and_then(|finding| finding.place.as_ref())
            .or_else(|| Some(&self.task(current)?.task.place))
    }

    pub(super) fn phase(&self, current: &Current) -> Option<usize> {
        match self {
            Self::Check { phase, .. } => Some(*phase),
            _ => self.finding(current).map(|finding| Review::phase_index(&current.stored.specs, finding)),
        }
    }

    pub(super) fn id(&self, current: &Current) -> Option<RowId> {
        match self {
            Self::Heading(_) => None,
            Self::Change(change) => Some(RowId::Change(change.title.clone(), change.place.clone())),
            Self::Check { check, .. } => Some(RowId::Check(check.id.to_owned())),
            Self::Finding(_) => Some(RowId::Finding(self.finding(current)?.key.clone())),
            Self::Task(_) => Some(RowId::Task(self.task(current)?.task.key.clone())),
        }
    }

    pub(super) fn is(&self, id: &RowId, current: &Current) -> bool {
        match id {
            RowId::Check(id) => matches!(self, Self::Check { check, .. } if check.id == id),
            RowId::Change(title, place) => matches!(self, Self::Change(it) if it.title == *title && it.place == *place),
            RowId::Finding(key) => self.finding(current).is_some_and(|finding| finding.key == *key),
            RowId::Task(key) => self.task(current).is_some_and(|task| task.task.key == *key),
        }
    }
}

/// The reviewer's own verdict on a finding, where someone else's stands in its way.
pub fn conflict_on(current: &Current, finding: &Finding) -> Option<Decision> {
    current.conflicts.iter().find_map(|conflict| match conflict {
        Conflict::Verdict { key, mine, .. } if *key == finding.key => Some(*mine),
        _ => None,
    })
}

/// A rule's finding that no longer fires does not say which item it was under, but its rule does.
pub fn stands_under(finding: &Finding, check: &Check) -> bool {
    match &finding.check {
        Some(id) => id == check.id,
        None => finding.rule().is_some_and(|id| check.rules.iter().any(|rule| rule.id == id)),
    }
}

impl FindingsPane {
    pub(super) fn is_in_scope(&self, finding: &Finding) -> bool {
        self.scope.as_ref().is_none_or(|scope| finding.place.as_ref().is_some_and(|place| scope.holds(place)))
    }

    pub(super) fn build_rows(&self, current: &Current, all_phases: bool) -> Vec<Row> {
        let is_listed = |(_, finding): &(usize, &Finding)| {
            self.severity.is_none_or(|severity| finding.severity == severity)
                && self.verdict.is_none_or(|verdict| finding.verdict == verdict)
                && self.is_in_scope(finding)
        };
        let mut left: Vec<(usize, &Finding)> = current.review.findings.iter().enumerate().filter(is_listed).collect();
        let mut take = |wanted: &dyn Fn(&Finding) -> bool| -> Vec<Row> {
            left.extract_if(.., |(_, finding)| wanted(finding)).map(|(index, _)| Row::Finding(index)).collect()
        };
        let mut rows = Vec::new();
        let group = |rows: &mut Vec<Row>, group, members: Vec<Row>| {
            rows.extend((!members.is_empty()).then_some(Row::Heading(group)).into_iter().chain(members));
        };
        group(&mut rows, Group::Conflicts, take(&|it| conflict_on(current, it).is_some() || !it.disputed.is_empty()));
        group(&mut rows, Group::Reopened, take(&|finding| finding.is_open() && finding.earlier_verdict.is_some()));
        let changes = self.news.sections().filter(|_| self.scope.is_none());
        group(&mut rows, Group::Changed, changes.cloned().map(Row::Change).collect());
        let tasks =
            current.reconciliation().filter(|result| !result.is_pending()).map_or(&[][..], |result| &result.tasks);
        let in_scope = |at: &usize| self.scope.as_ref().is_none_or(|scope| *scope == tasks[*at].task.place);
        group(&mut rows, Group::Tasks, (0..tasks.len()).filter(in_scope).map(Row::Task).collect());

        let is_titled = all_phases || !rows.is_empty();
        for (phase, spec) in current
            .stored
            .phases()
            .iter()
            .enumerate()
            .filter(|(at, _)| all_phases || self.scope.is_some() || *at == self.phase)
        {
            let is_own = |finding: &Finding| Review::phase_index(&current.stored.specs, finding) == phase;
            let mut members = Vec::new();
            for check in spec.checks.iter().filter(|check| current.applies(check)) {
                let findings = take(&|finding| stands_under(finding, check) && is_own(finding));
                if self.scope.is_none() || !findings.is_empty() || !self.evidence_of(check).is_empty() {
                    members.push(Row::Check { phase, check });
                }
                members.extend(findings);
            }
            match self.scope {
                Some(_) => rows.extend(members.into_iter().chain(take(&is_own))),
                None => {
                    group(&mut members, Group::Others, take(&is_own));
                    rows.extend(is_titled.then_some(Row::Heading(Group::Phase(phase))).into_iter().chain(members));
                }
            }
        }
        rows
    }
}
