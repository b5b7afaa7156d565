//! `specwalk gate`

use clap::Args;

use super::{
    Exit,
    arguments::{Many, Opened, Where, Who},
    output,
};
use crate::{
    report::verdict,
    text::{Language, Message},
    workspace::Error,
};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    place: Where,
    #[command(flatten)]
    many: Many,
    /// Close the gate also when an upstream document has changed since the review
    #[arg(long)]
    strict: bool,
}

pub fn run(arguments: &Arguments, language: Option<Language>) -> Result<Exit, Error> {
    let mut workspace = arguments.place.workspace(language, &Who::default())?;
    let selections = arguments.many.select(&mut workspace, &arguments.place.target()?)?;
    let (language, mut exit, mut lines) = (workspace.language(), Exit::Fine, Vec::new());
    for selection in selections {
        let Opened { session, units, is_whole_chain } = Opened::new(&workspace, selection);
        for index in units {
            let unit = match session.assessment(index) {
                Ok(unit) if is_whole_chain && unit.is_pending() => continue,
                Ok(unit) => unit,
                Err(error) => {
                    exit = output::complain(&error);
                    continue;
                }
            };
            let stale = Some(verdict::stale_stages(unit)).filter(|stages| !stages.is_empty());
            let stale = stale.map(|stages| Message::new("state.stale-upstream").with("stages", stages).say(language));
            let reason = unit.gate.as_ref().err().map(|closed| closed.message().say(language));
            let name = format!("{} {}", unit.stage(), unit.context.unit.path);
            match reason.or(stale.clone().filter(|_| arguments.strict)) {
                Some(reason) => {
                    exit = exit.max(Exit::Blocked);
                    lines.push(format!("{name}: {}", Message::new("gate.closed").with("reason", reason).say(language)));
                    lines
                        .push(Message::new("next.review").with("command", verdict::review_command(unit)).say(language));
                }
                None => {
                    lines.push(format!("{name}: {}", Message::new("gate.open").say(language)));
                    lines.extend(stale.map(|stale| format!("{name}: {stale}")));
                }
            }
        }
    }
    output::print_lines(lines).map(|()| exit)
}
