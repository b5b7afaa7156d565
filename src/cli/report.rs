//! `specwalk report`

use clap::Args;

use super::{
    Exit,
    arguments::{Opened, Where, Who},
    output,
};
use crate::{
    engine::HistoryError,
    text::Language,
    workspace::{Depth, Error, Reports},
};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    place: Where,
}

pub fn run(arguments: &Arguments, language: Option<Language>) -> Result<Exit, Error> {
    let Opened { mut session, units, is_whole_chain } = arguments.place.open(language, &Who::default())?;
    let mut stages = Vec::new();
    for index in units {
        let current = session.check(index, Depth::Checked)?;
        if !is_whole_chain && current.history_error().is_some() {
            return Err(HistoryError::NoRepository.into());
        }
        // Until something is implemented, there is no result to check.
        if !(is_whole_chain && current.is_pending()) {
            stages.push(current.stage());
        }
    }
    let (path, saved) = Reports::of(&session.workspace).write(&session.topic, &stages)?;
    let language = session.workspace.language();
    let unchanged = saved.written.is_empty().then(|| message!("note.report-current", path = path).say(language));
    output::print_lines(output::written(&saved, language).chain(unchanged))?;
    Ok(Exit::Fine)
}
