//! `specwalk completions` and `specwalk man`

use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::{Cli, Exit, output};
use crate::workspace::Error;

#[derive(Args)]
pub struct Arguments {
    shell: Shell,
}

pub fn run(arguments: &Arguments) -> Result<Exit, Error> {
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Cli::command(), "specwalk", &mut script);
    output::print(&String::from_utf8_lossy(&script)).map(|()| Exit::Fine)
}

/// One page, with each command's options in it.
pub fn man() -> Result<Exit, Error> {
    let render = || -> std::io::Result<String> {
        let mut command = Cli::command().disable_help_subcommand(true);
        command.build();
        let (mut page, main) = (Vec::new(), clap_mangen::Man::new(command.clone()));
        main.render_title(&mut page)?;
        main.render_name_section(&mut page)?;
        main.render_synopsis_section(&mut page)?;
        main.render_options_section(&mut page)?;
        let mut page = String::from_utf8_lossy(&page).into_owned();
        for subcommand in command.get_subcommands() {
            let (mut part, man) = (Vec::new(), clap_mangen::Man::new(subcommand.clone()));
            man.render_description_section(&mut part)?;
            man.render_options_section(&mut part)?;
            let title = format!(".SH \"SPECWALK {}\"", subcommand.get_name().to_uppercase());
            page += &String::from_utf8_lossy(&part).replace(".SH DESCRIPTION", &title).replace(".SH OPTIONS\n", "");
        }
        let mut extra = Vec::new();
        main.render_extra_section(&mut extra)?;
        Ok(page + &String::from_utf8_lossy(&extra).replace(".SH EXTRA\nExamples:\n", ".SH EXAMPLES\n.nf\n"))
    };
    output::print(&render().map_err(|error| Error::Refused(error.to_string()))?).map(|()| Exit::Fine)
}
