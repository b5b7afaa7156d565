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
    Text,
    Json,
    /// One flowchart
    Mermaid,
    /// One row for each edge and link
    Csv,
}

pub fn run(arguments: &Arguments, language: Option<Language>) -> Result<Exit, Error> {
    let mut opened = arguments.place.open(language, &Who::default())?;
    let index = opened.one_unit()?;
    let language = opened.session.workspace.language();
    let trace = Trace::of(opened.session.check(index, Depth::Checked)?, language);
    output::print(&match arguments.format {
        Format::Text => trace::text::render(&trace),
        Format::Json => trace::json::render(&trace),
        Format::Mermaid => trace::mermaid::render(&trace),
        Format::Csv => trace::csv::render(&trace).map_err(|error| Error::Refused(error.to_string()))?,
    })?;
    Ok(Exit::Fine)
}
