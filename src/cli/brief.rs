//! `specwalk brief`

use clap::Args;

use super::{
    Exit,
    arguments::{Where, Who},
    output,
};
use crate::{
    text::Language,
    workspace::{Consultation, Error},
};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    place: Where,
}

pub fn run(arguments: &Arguments, language: Option<Language>) -> Result<Exit, Error> {
    let mut opened = arguments.place.open(language, &Who::default())?;
    let index = opened.unit_in_question();

    output::print(&Consultation::on(&mut opened.session, index).brief()?).map(|()| Exit::Fine)
}
