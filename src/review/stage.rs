//! The stages of a topic, and how their phases come to pass.

use std::fmt;

use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Intent,
    Spec,
    Plan,
    Result,
}

impl Stage {
    pub const ALL: [Self; 4] = [Self::Intent, Self::Spec, Self::Plan, Self::Result];

    pub fn name(self) -> &'static str {
        ["intent", "spec", "plan", "result"][self as usize]
    }

    pub fn title(self) -> &'static str {
        ["Intent", "Spec", "Plan", "Result"][self as usize]
    }

    /// Whether someone writes it. A result is worked out from git.
    pub fn is_document(self) -> bool {
        self != Self::Result
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|stage| stage.name() == name)
    }
}

impl fmt::Display for Stage {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Signing {
    /// Made only of rules, so it passes by itself.
    NotNeeded,
    Needed,
    /// Never CRITICAL, and passes with the phase before it.
    Advisory,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct PhaseSpec {
    pub name: &'static str,
    pub signing: Signing,
}
