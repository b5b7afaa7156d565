//! `specwalk hook`, for coding agents. It never stands in an agent's way through a fault of its own.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    time::Duration,
};

use clap::Args;

use super::{Exit, output};
use crate::{
    agents::{
        USUAL_WAIT_SECONDS, Wait,
        claude_code::{self, Answer},
        plan_mode::Call,
    },
    store::programs,
    text::Language,
    workspace::Error,
};

#[derive(Args)]
pub struct Arguments {
    /// In plan mode, how long to wait for a person to turn up. Once one has the plan, there is no limit
    #[arg(long, value_name = "SECONDS", default_value_t = USUAL_WAIT_SECONDS)]
    wait: u64,
}

pub fn run(arguments: &Arguments, language: Option<Language>) -> Exit {
    let Some(input) = surviving(output::read_input) else { return Exit::Fine };
    match Call::read(&input) {
        Some(call) => {
            let answer = surviving(|| plan_mode(&call, arguments, language)).flatten();
            surviving(|| output::print(answer.as_deref().unwrap_or(call.no_opinion())));
            Exit::Fine
        }
        None => surviving(|| gate(&input, language)).unwrap_or(Exit::Fine),
    }
}

/// An error or a panic is told on standard error, and is `None`.
fn surviving<T>(work: impl FnOnce() -> Result<T, Error>) -> Option<T> {
    catch_unwind(AssertUnwindSafe(work)).ok()?.inspect_err(|error| _ = output::complain(error)).ok()
}

fn plan_mode(call: &Call, arguments: &Arguments, language: Option<Language>) -> Result<Option<String>, Error> {
    // A hook may outlive an agent that is killed, and would then keep a person reviewing for nobody.
    let agent = programs::parent();
    let wait = Wait {
        patience: Duration::from_secs(arguments.wait),
        may_launch: true,
        is_still_wanted: &|| programs::parent() == agent,
        tell: &|news| _ = output::complain(&news),
    };
    call.answer(language, &wait)
}

fn gate(input: &str, language: Option<Language>) -> Result<Exit, Error> {
    match claude_code::answer(input, language)? {
        Answer::NoOpinion => Ok(Exit::Fine),
        Answer::Context(json) => output::print(&json).map(|()| Exit::Fine),
        // Status 2 is how a hook blocks.
        Answer::Objection(reason) => Ok(output::complain(&reason)),
    }
}
