//! specwalk reviews the documents of spec-driven development. docs/architecture.md describes its layers.
//!
//! The command line is the interface that is kept stable, so this library offers nothing but [`run`].

// First, so that every layer has its `message!`.
#[macro_use]
mod text;

mod agents;
mod cli;
mod engine;
mod formats;
mod model;
mod read;
mod report;
mod result;
mod review;
mod rules;
mod source;
mod store;
mod tui;
mod workspace;

pub use cli::run;

/// What this crate's own tests need to drive a topic in their process. It is no part of the interface.
#[doc(hidden)]
pub mod for_tests {
    pub use crate::{
        engine::{NativeInput, NativeStyle, Topic},
        model::LinkDecision,
        report::trace::{self, Trace},
        review::{Conflict, Decision, Finding, FindingKey, Severity, Verdict},
        store::{StateFolder, root},
        text::{
            Document, Language, encoding, hash, lexicon,
            yaml::{self, Node},
        },
        tui::actions,
        workspace::{Depth, NewFinding, Options, Session, Target, Workspace},
    };
}
