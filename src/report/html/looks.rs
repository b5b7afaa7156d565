//! How a stage and its state are shown.

use super::sheet::Tone;
use crate::{
    review::{Stage, State},
    text::{Language, Message},
};

pub fn stage_title(stage: Stage, language: Language) -> String {
    Message::new(["report.intent", "report.spec", "report.plan", "report.result"][stage as usize]).say(language)
}

/// Its sign, its wording and its tone.
pub fn look(state: State) -> (&'static str, &'static str, Tone) {
    match state {
        State::Ok => ("✓", "report.ok", Tone::Good),
        State::Pending => ("–", "report.pending", Tone::Quiet),
        State::Unreviewed => ("○", "report.unreviewed", Tone::Note),
        State::Stale => ("!", "report.stale", Tone::Warn),
        State::NeedsWork => ("✕", "report.needs-work", Tone::Bad),
    }
}
