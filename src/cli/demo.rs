//! `specwalk demo`

use std::path::PathBuf;

use clap::Args;

use super::{Exit, output};
use crate::{
    store,
    text::{Language, safe},
    workspace::Error,
};

#[derive(Args)]
pub struct Arguments {
    /// Only lay the project out in this new or empty folder
    dir: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, _language: Option<Language>) -> Result<Exit, Error> {
    let Some(folder) = &arguments.dir else { return Error::refused("name a folder") };
    store::demo::lay_out(folder)?;
    let name = folder.display().to_string();
    output::print_lines([format!("Wrote the demo project. Next: cd {} && specwalk", safe::shell_word(&name))])?;
    Ok(Exit::Fine)
}
