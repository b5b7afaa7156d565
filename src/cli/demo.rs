//! `specwalk demo`

use std::{
    path::PathBuf,
    sync::atomic::{AtomicBool, Ordering},
};

use clap::Args;

use super::{Exit, output};
use crate::{
    agents::ScriptedAuthor,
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
    let account = with_scripted_author(workspace);
    state.discard();
    output::print(&account?)?;
    output::print("That was a scratch copy, and it is gone; `specwalk demo DIR` lays out one that stays.\n")?;
    Ok(Exit::Fine)
}

/// The reviewer, with an author beside it who asks for a review and answers it.
fn with_scripted_author(workspace: Workspace) -> Result<String, Error> {
    let (author, is_open) = (ScriptedAuthor::new(workspace.clone()), &AtomicBool::new(true));
    let request = author.ask()?;
    std::thread::scope(|scope| {
        let author = scope.spawn(move || author.see_through(request, &|| is_open.load(Ordering::Relaxed)));
        // A panic too has to let the author go, or the scope would never end.
        let account = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| tui::run(workspace, None, false)));
        is_open.store(false, Ordering::Relaxed);
        let account = account.unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        author.join().unwrap_or(Ok(())).map(|()| account)
    })
}
