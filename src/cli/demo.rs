//! `specwalk demo`

use std::path::PathBuf;

use clap::Args;

use super::{Exit, output};
use crate::{
    store,
    text::{Language, safe},
    tui,
    workspace::{Error, Options, Workspace},
};

#[derive(Args)]
pub struct Arguments {
    /// Only lay the project out in this new or empty folder
    dir: Option<PathBuf>,
}

pub fn run(arguments: &Arguments, language: Option<Language>) -> Result<Exit, Error> {
    if let Some(folder) = &arguments.dir {
        store::demo::lay_out(folder)?;
        let name = folder.display().to_string();
        output::print_lines([format!("Wrote the demo project. Next: cd {} && specwalk", safe::shell_word(&name))])?;
        return Ok(Exit::Fine);
    }
    let scratch = store::demo::scratch_folder()?;
    let root = scratch.path().join("shelf");
    store::demo::lay_out(&root)?;
    let workspace = Workspace::at(root, &Options { language, ..Options::default() })?;
    let state = workspace.state.clone();
    let account = tui::run(workspace, None, false);
    state.discard();
    output::print(&account?)?;
    output::print("That was a scratch copy, and it is gone; `specwalk demo DIR` lays out one that stays.\n")?;
    Ok(Exit::Fine)
}
