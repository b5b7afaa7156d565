//! Judgement from a coding agent: the brief that goes out, and the findings that come back.

use std::time::Duration;

use foldhash::HashSet;

use super::{
    Depth, Error, Session,
    proposals::{accept, find_list, refusal},
};
use crate::{report, review::FindingKey, store::advisor::Advisor};

const ADVISOR_PATIENCE_SECONDS: u64 = 600;

#[derive(Debug, Default)]
pub struct Imported {
    pub added: usize,
    /// Those that the review has already.
    pub known: usize,
    /// Each with its position in the answer and the reason.
    pub refused: Vec<String>,
}

impl Imported {
    pub fn summary(&self) -> String {
        format!("{} imported, {} already there, {} refused", self.added, self.known, self.refused.len())
    }
}

/// One unit of an open topic, put before an agent.
pub struct Consultation<'a> {
    session: &'a mut Session,
    index: usize,
}

impl<'a> Consultation<'a> {
    pub fn on(session: &'a mut Session, index: usize) -> Self {
        Self { session, index }
    }

    /// The open questions, with their evidence and the shape of an answer.
    pub fn brief(&mut self) -> Result<String, Error> {
        self.session.check(self.index, Depth::Checked)?;
        let current = self.session.current(self.index)?;
        let is_stale = !current.stale_upstream().is_empty();
        let open = current
            .stored
            .checks()
            .filter(|(phase, check)| current.asks(check) && (is_stale || !current.review.has_passed(phase.name)));
        let questions: Vec<_> = open.map(|(_, check)| (check, self.session.evidence(self.index, check))).collect();
        let is_outside = self.session.workspace.outside_path(&current.context.unit.path).is_some();
        Ok(report::brief::render(current, &questions, is_outside))
    }

    /// Pipes the brief through a command that the user has chosen.
    pub fn ask_advisor(&mut self, command: &str) -> Result<Advisor, Error> {
        let patience = Duration::from_secs(
            self.session.workspace.user.advisor_timeout_seconds.unwrap_or(ADVISOR_PATIENCE_SECONDS),
        );
        let brief = self.brief()?;
        Advisor::start(command, self.session.workspace.root(), brief, patience)
            .map_err(|error| Error::Refused(error.to_string()))
    }

    /// Adds the findings in an agent's answer, open and marked with their `source`.
    pub fn import(&mut self, answer: &str, source: &str) -> Result<Imported, Error> {
        let current = self.session.check(self.index, Depth::Checked)?;
        let Some(proposed) = find_list(answer) else {
            return Error::refused(
                "the answer has no JSON list of findings; `specwalk brief` shows the shape that it needs",
            );
        };
        let mut keys: HashSet<FindingKey> = current.review.findings.iter().map(|finding| finding.key.clone()).collect();
        let (mut imported, mut new) = (Imported::default(), Vec::new());
        for (position, proposal) in (1..).zip(&proposed) {
            match accept(current, proposal, source) {
                Ok(finding) if keys.insert(finding.key.clone()) => new.push(finding),
                Ok(_) => imported.known += 1,
                Err(reason) => imported.refused.push(refusal(position, proposal, &reason)),
            }
        }
        imported.added = new.len();
        self.session.raise(self.index, new).map(|()| imported)
    }
}
