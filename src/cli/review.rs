//! `specwalk [STAGE] [TARGET]`: the reviewer.

use clap::Args;

use super::{
    Exit,
    arguments::{Where, Who},
    output,
};
use crate::{
    text::Language,
    tui,
    workspace::{Error, Options},
};

#[derive(Args, Default, PartialEq)]
pub struct Arguments {
    #[command(flatten)]
    place: Where,
    #[command(flatten)]
    who: Who,
    /// Mirror the reviewer that runs in another terminal
    #[arg(long)]
    follow: bool,
    /// Open this request, and end when it is answered. `specwalk ask` starts a popup so
    #[arg(long, hide = true, value_name = "ID")]
    answer: Option<String>,
}

pub fn run(arguments: &Arguments, language: Option<Language>) -> Result<Exit, Error> {
    if let Some(id) = &arguments.answer {
        return tui::answer(id, &Options { language, ..Options::default() }).map(|()| Exit::Fine);
    }
    let (mut workspace, target) = (arguments.place.workspace(language, &arguments.who)?, arguments.place.target()?);
    let selection = (!workspace.is_whole_project(&target)).then(|| workspace.select(&target)).transpose()?;
    output::print(&tui::run(workspace, selection, arguments.follow)?)?;
    Ok(Exit::Fine)
}
