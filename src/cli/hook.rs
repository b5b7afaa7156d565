//! `specwalk hook`, for Claude Code. It never stands in an agent's way through a fault of its own.

use super::{Exit, output};
use crate::{
    agents::claude_code::{self, Answer},
    text::Language,
    workspace::Error,
};

pub fn run(language: Option<Language>) -> Exit {
    match std::panic::catch_unwind(|| answer(language)) {
        Ok(Ok(exit)) => exit,
        Ok(Err(error)) => output::complain(&error).min(Exit::Fine),
        Err(_) => Exit::Fine,
    }
}

fn answer(language: Option<Language>) -> Result<Exit, Error> {
    match claude_code::answer(&output::read_input()?, language)? {
        Answer::NoOpinion => Ok(Exit::Fine),
        Answer::Context(json) => output::print(&json).map(|()| Exit::Fine),
        // Status 2 is how a hook blocks.
        Answer::Objection(reason) => Ok(output::complain(&reason)),
    }
}
