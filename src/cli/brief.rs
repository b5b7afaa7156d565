//! `specwalk brief`

use clap::Args;

use super::{
    Exit,
    arguments::{Where, Who},
    output,
};
use crate::{
    text::Language,
    workspace::{Depth, Error},
};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    place: Where,
}

pub fn run(arguments: &Arguments, language: Option<Language>) -> Result<Exit, Error> {
    let mut opened = arguments.place.open(language, &Who::default())?;
    let index = opened.unit_in_question();
    opened.session.check(index, Depth::Checked)?;
    output::print(&opened.session.brief(index)?).map(|()| Exit::Fine)
}
