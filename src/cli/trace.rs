//! `specwalk trace`

use clap::{Args, ValueEnum};

use super::{
    Exit,
    arguments::{Where, Who},
    output,
};
use crate::{
    report::trace::{self, Trace},
    text::Language,
    workspace::{Depth, Error},
};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    place: Where,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Json,
}

pub fn run(arguments: &Arguments, language: Option<Language>) -> Result<Exit, Error> {
    let mut opened = arguments.place.open(language, &Who::default())?;
    let index = opened.one_unit()?;
    let trace = Trace::of(opened.session.check(index, Depth::Checked)?);
    output::print(&match arguments.format {
        Format::Json => trace::json::render(&trace),
    })?;
    Ok(Exit::Fine)
}
