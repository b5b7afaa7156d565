//! `specwalk report`

use clap::Args;

use super::{
    Exit,
    arguments::{Opened, Where, Who},
    output,
};
use crate::{
    engine::HistoryError,
    text::{Language, Message},
    workspace::{Depth, Error},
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
        let unit = session.check(index, Depth::Checked)?;
        if !is_whole_chain && matches!(unit.result, Some(Err(_))) {
            return Err(HistoryError::NoRepository.into());
        }
        // Until something is implemented, there is no result to check.
        if !(is_whole_chain && unit.is_pending()) {
            stages.push(unit.stage());
        }
    }
    let (path, saved) = session.workspace.report(&session.topic, &stages)?;
    let language = session.workspace.language();
    let unchanged =
        saved.written.is_empty().then(|| Message::new("note.report-current").with("path", path).say(language));
    output::print_lines(output::written(&saved, language).chain(unchanged))?;
    Ok(Exit::Fine)
}
