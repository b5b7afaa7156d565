//! `specwalk preview`

use clap::{Args, ValueEnum};

use super::{Exit, arguments::Opened, output};
use crate::{
    report::preview,
    review::Stage,
    source::{Baseline, Preview},
    text::Language,
    workspace::{Depth, Error, Options, Target, Workspace},
};

#[derive(Args)]
pub struct Arguments {
    /// A plan or its topic [default: the newest plan]
    target: Option<String>,
    /// One diff for each file, in place of one for each block of each task
    #[arg(long)]
    by_file: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    /// A unified diff
    #[default]
    Text,
    /// Where each block goes
    Json,
}

pub fn run(arguments: &Arguments, language: Option<Language>) -> Result<Exit, Error> {
    let target = Target { stage: Some(Stage::Plan), name: arguments.target.clone() };
    let mut workspace = Workspace::discover(&target, &Options { language, ..Options::default() })?;
    let selection = workspace.select(&target)?;
    let mut opened = Opened::new(&workspace, selection);
    let index = opened.one_unit()?;
    let context = &opened.session.check(index, Depth::Checked)?.context;
    let (preview, baseline) = (Preview::of(context), Baseline::of(context));
    output::print(&match arguments.format {
        Format::Json => preview::json(&preview),
        Format::Text if arguments.by_file => preview::by_file(&preview, &baseline),
        Format::Text => preview::by_task(&preview, &baseline),
    })?;
    Ok(Exit::Fine)
}
