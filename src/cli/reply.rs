//! `specwalk reply`

use clap::Args;

use super::{
    Exit,
    arguments::{Opened, Where, Who},
    ids, output,
};
use crate::{text::Language, workspace::Error};

#[derive(Args)]
pub struct Arguments {
    /// The finding, as `check` prints it: F-001
    #[arg(value_name = "ID")]
    id: String,
    #[command(flatten)]
    place: Where,
    /// What to say
    #[arg(long, allow_hyphen_values = true)]
    text: String,
    #[command(flatten)]
    who: Who,
}

pub fn run(arguments: &Arguments, language: Option<Language>) -> Result<Exit, Error> {
    let Opened { mut session, units, .. } = arguments.place.open_named(language, &arguments.who)?;
    let (index, keys) = ids::find(&mut session, &units, &arguments.id)?;
    session.reply(index, &keys, &arguments.text)?;
    let unit = session.slots[index].unit.id();
    let saved = session.save()?;
    if session.work.steps().is_empty() {
        let review = &session.current(session.index_of(&unit).unwrap_or_default())?.review;
        let findings = keys.iter().filter_map(|key| review.finding(key));
        let lines =
            findings.map(|it| format!("{} has your reply, and is still {}: {}", it.id, it.verdict.name(), it.text));
        output::print_lines(lines.chain(output::written(&saved, session.workspace.language())))?;
    }
    Ok(output::problems(&saved))
}
