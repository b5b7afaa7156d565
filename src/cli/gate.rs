//! `specwalk gate`

use clap::Args;

use super::{
    Exit,
    arguments::{Many, Opened, Where},
    output,
};
use crate::{
    engine::Current,
    report::verdict,
    review::Closed,
    text::{Language, Message, safe},
    workspace::{Doubt, Error, Workspace},
};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    place: Where,
    #[command(flatten)]
    many: Many,
    /// Close the gate also when an upstream document is not the one that was signed against, or a result's plan is not signed
    #[arg(long)]
    strict: bool,
}

pub fn run(arguments: &Arguments, language: Option<Language>) -> Result<Exit, Error> {
    arguments.many.in_each_project(&arguments.place, language, |workspace| run_in(workspace, arguments))
}

fn run_in(mut workspace: Workspace, arguments: &Arguments) -> Result<Exit, Error> {
    let selections = arguments.many.select(&mut workspace, &arguments.place.target()?)?;
    let (language, mut exit, mut lines) = (workspace.language(), Exit::Fine, Vec::new());
    let mut errors = Vec::new();
    for selection in selections {
        let Opened { session, units, is_whole_chain } = Opened::new(&workspace, selection);
        for index in units {
            let current = match session.current(index) {
                Ok(current) if is_whole_chain && current.is_pending() => continue,
                Ok(current) => current,
                Err(error) => {
                    errors.push(error);
                    continue;
                }
            };
            let doubt = Doubt::about(&session, index);
            let stale = doubt.as_ref().map(|doubt| doubt.reason.say(language));
            let in_doubt = doubt.filter(|_| current.stored.gate.is_ok()).and_then(|it| session.current(it.index).ok());
            let reason = current.stored.gate.as_ref().err().map(|closed| closed.message().say(language));
            let name = format!("{} {}", current.stage(), current.context.shown(&current.context.unit.path));
            match reason.or(stale.clone().filter(|_| arguments.strict)) {
                Some(reason) => {
                    exit = exit.max(Exit::Blocked);
                    lines.push(format!("{name}: {}", message!("gate.closed", reason = reason).say(language)));
                    lines.push(next_step(in_doubt.unwrap_or(current)).say(language));
                }
                None => {
                    lines.push(format!("{name}: {}", Message::new("gate.open").say(language)));
                    lines.extend(stale.map(|stale| format!("{name}: {stale}")));
                }
            }
        }
    }
    output::print_lines(lines)?;
    // A plan and its result are one file.
    errors.dedup();
    Ok(errors.iter().map(|error| output::complain(error)).fold(exit, Exit::max))
}

fn next_step(current: &Current) -> Message {
    match current.stored.gate {
        Err(Closed::NeedsRestamp | Closed::Malformed) => {
            let path = safe::shell_word(&current.context.shown(&current.context.unit.path)).to_string();
            message!("next.run", command = format!("specwalk check --write {} {path}", current.stage()))
        }
        _ => message!("next.review", command = verdict::review_command(current)),
    }
}
