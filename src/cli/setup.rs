//! `specwalk setup`

use std::{
    io::{self, IsTerminal},
    path::Path,
};

use clap::Args;
use similar::TextDiff;

use super::{Exit, output};
use crate::{
    agents::{
        Agent,
        setup::{Change, Direction, Setup},
    },
    store::root,
    text::safe,
    workspace::Error,
};

#[derive(Args)]
pub struct Arguments {
    agent: Agent,
    /// Change this project's settings, not your own
    #[arg(long)]
    project: bool,
    /// Also the hooks that keep Claude Code from going on past a document with no valid review
    #[arg(long)]
    gate: bool,
    /// Take out what setup has added
    #[arg(long)]
    remove: bool,
    /// Show the changes, and write nothing
    #[arg(long)]
    dry_run: bool,
    /// Do not ask before writing, even at a terminal
    #[arg(long, short, conflicts_with = "dry_run")]
    yes: bool,
}

pub fn run(arguments: &Arguments) -> Result<Exit, Error> {
    if arguments.gate && arguments.agent != Agent::Claude {
        return Error::refused("only Claude Code has the gate; leave --gate out");
    }
    let here = root::absolute(Path::new("."));
    // Agents look for their settings at the top of a repository.
    let project = root::repository(&here).map(Path::to_owned).or_else(|| root::find(&here)).unwrap_or(here.clone());
    let direction = if arguments.remove { Direction::Remove } else { Direction::Add };
    let setup = Setup {
        agent: arguments.agent,
        project: arguments.project.then_some(&*project),
        direction,
        has_gate: arguments.gate,
    };
    let (changes, name) = (setup.changes()?, arguments.agent.name());
    output::print(&changes.iter().map(as_diff).collect::<String>())?;
    let told = match direction {
        Direction::Add if changes.is_empty() => vec![format!("{name} is set up already, so nothing was changed.")],
        Direction::Remove if changes.is_empty() => vec![format!("{name} is not set up, so nothing was changed.")],
        _ if arguments.dry_run || !arguments.yes && !is_confirmed()? => vec!["Nothing was written.".into()],
        Direction::Add => {
            setup.write(&changes)?;
            let advice = setup.advice().into_iter().map(str::to_owned);
            [format!("{name} is set up; --remove undoes that.")].into_iter().chain(advice).collect()
        }
        Direction::Remove => {
            setup.write(&changes)?;
            vec![format!("specwalk is out of {name}'s settings.")]
        }
    };
    output::print_lines(told).map(|()| Exit::Fine)
}

/// With little context, as the lines nearby may hold the user's keys.
fn as_diff(Change { file, after }: &Change) -> String {
    let fate = match (file.text(), after.as_str()) {
        ("", _) => " (new)",
        (_, "") => " (removed)",
        _ => "",
    };
    let diff = TextDiff::from_lines(file.text(), after);
    let hunks = diff.unified_diff().context_radius(0).missing_newline_hint(false).to_string();
    safe::visible(&format!("{}{fate}\n{hunks}\n", file.path.display())).into_owned()
}

/// A script is not asked.
fn is_confirmed() -> Result<bool, Error> {
    if !io::stdin().is_terminal() || !io::stdout().is_terminal() {
        return Ok(true);
    }
    output::print("Make these changes? [Y/n] ")?;
    let mut answer = String::new();
    let has_answered = io::stdin().read_line(&mut answer).is_ok_and(|length| length > 0);
    Ok(has_answered && ["", "y", "yes"].contains(&answer.trim().to_lowercase().as_str()))
}
