//! `specwalk [STAGE] [TARGET]`: the reviewer.

use clap::Args;

use super::{
    Exit,
    arguments::{Where, Who},
    output,
};
use crate::{text::Language, tui, workspace::Error};

#[derive(Args, Default, PartialEq)]
pub struct Arguments {
    #[command(flatten)]
    place: Where,
    #[command(flatten)]
    who: Who,
    /// Mirror the reviewer that runs in another terminal
    #[arg(long)]
    follow: bool,
}

pub fn run(arguments: &Arguments, language: Option<Language>) -> Result<Exit, Error> {
    let (mut workspace, target) = (arguments.place.workspace(language, &arguments.who)?, arguments.place.target()?);
    let selection = (!workspace.is_whole_project(&target)).then(|| workspace.select(&target)).transpose()?;
    output::print(&tui::run(workspace, selection, arguments.follow)?)?;
    Ok(Exit::Fine)
}
