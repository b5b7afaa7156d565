//! `specwalk restore`

use clap::Args;

use super::{
    Exit,
    arguments::{Opened, Where, Who},
    output,
};
use crate::{
    text::Language,
    workspace::{Depth, Error, ReviewSnapshots},
};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    place: Where,
    /// Bring nothing back, and stop offering it
    #[arg(long)]
    forget: bool,
}

pub fn run(arguments: &Arguments, language: Option<Language>) -> Result<Exit, Error> {
    let Opened { mut session, units, .. } = arguments.place.open_named(language, &Who::default())?;
    let mut lines = Vec::new();
    for index in units {
        session.check(index, Depth::Checked)?;
        if ReviewSnapshots::of(&session.workspace).removed_from(session.current(index)?).is_none() {
            continue;
        }
        let outcome = match arguments.forget {
            true => session.forget_removed(index).map(|()| "what was removed is no longer offered")?,
            false => session.restore(index).map(|_| "what was removed is back")?,
        };
        let unit = &session.slots[index].unit;
        lines.push(format!("{} {}: {outcome}", unit.stage, unit.path));
    }
    if lines.is_empty() {
        lines.push("Nothing that was saved on this machine is missing from this review.".into());
    }
    let saved = session.save()?;
    if session.work.steps().is_empty() {
        output::print_lines(lines.into_iter().chain(output::written(&saved, session.workspace.language())))?;
    }
    Ok(output::problems(&saved))
}
