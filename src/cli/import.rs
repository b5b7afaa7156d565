//! `specwalk import`

use std::io::IsTerminal;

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
    /// What the findings are marked with
    #[arg(long, visible_alias = "as", value_name = "NAME", default_value = "agent")]
    source: String,
}

pub fn run(arguments: &Arguments, language: Option<Language>) -> Result<Exit, Error> {
    if std::io::stdin().is_terminal() {
        return Error::refused(
            "import reads findings from standard input; pipe an agent's answer to `specwalk brief` into it",
        );
    }
    // The answer may take minutes, and the document may change meanwhile, so it is opened afterwards.
    let answer = output::read_input()?;
    let mut opened = arguments.place.open_named(language, &Who::default())?;
    let index = opened.unit_in_question();
    let imported = Consultation::on(&mut opened.session, index).import(&answer, &arguments.source)?;
    let saved = opened.session.save()?;
    if saved.written.is_empty() && !saved.problems.is_empty() {
        return Ok(output::problems(&saved));
    }
    output::print_lines(
        [imported.summary()].into_iter().chain(output::written(&saved, opened.session.workspace.language())),
    )?;
    let refusals = imported.refused.iter().map(|reason| output::complain(&format!("refused {reason}")));
    Ok(refusals.fold(output::problems(&saved), Exit::max))
}
