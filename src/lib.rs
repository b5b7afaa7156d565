//! specwalk reviews the documents of spec-driven development. docs/architecture.md describes its layers.
//!
//! The command line is the interface that is kept stable, so this library offers nothing but [`run`].

mod cli;
mod formats;
mod report;
mod review;
mod store;
mod text;
mod trace;
mod tui;
mod workspace;

pub use cli::run;

/// What this crate's own tests need to drive a topic in their process. It is no part of the interface.
#[doc(hidden)]
pub mod for_tests {
    pub use crate::{
        formats::{NativeInput, NativeStyle, Topic},
        report::trace::{self, Trace},
        review::{Conflict, Decision, Finding, Severity, Verdict},
        store::{StateFolder, root},
        text::{
            Document, Language, encoding, hash,
            yaml::{self, Node},
        },
        trace::LinkDecision,
        tui::actions,
        workspace::{Depth, NewFinding, Options, Session, Target, Workspace},
    };
}
