//! What a finding and a unit are known by.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::Stage;
use crate::text::{FilePath, hash};

/// A file has one unit for each stage that it is reviewed in: a plan's file has its result too.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct UnitId {
    pub stage: Stage,
    pub path: FilePath,
}

/// A finding's identity, whatever its wording or its `F-NNN`: `RULE/HASH`, `person/RANDOM`, `agent/HASH`, or the id
/// under which another tool stored it.
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct FindingKey(String);

/// Who raised a finding.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin<'a> {
    Rule(&'a str),
    Person,
    Agent,
    /// Another tool stored it.
    Foreign,
}

impl FindingKey {
    pub fn of_rule(rule: &str, subject: &str) -> Self {
        Self(format!("{rule}/{}", &hash::of(subject)[..8]))
    }

    pub fn of_person() -> Self {
        Self(format!("person/{:08x}", fastrand::u32(..)))
    }

    pub fn of_agent(subject: &str) -> Self {
        Self::of_rule("agent", subject)
    }

    pub(super) fn as_stored(text: String) -> Self {
        Self(text)
    }

    /// Tells apart a rule's hits with one subject. `nth` counts from 1.
    pub fn repeated(self, nth: usize) -> Self {
        if nth == 1 { self } else { Self(format!("{}-{nth}", self.0)) }
    }

    pub fn origin(&self) -> Origin<'_> {
        match self.0.rsplit_once('/') {
            Some(("person", _)) => Origin::Person,
            Some(("agent", _)) => Origin::Agent,
            Some((rule, _)) => Origin::Rule(rule),
            None => Origin::Foreign,
        }
    }
}

impl fmt::Display for FindingKey {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(&self.0)
    }
}
