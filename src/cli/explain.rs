//! `specwalk explain`

use clap::Args;

use super::{Exit, output};
use crate::{formats, report::rules, workspace::Error};

#[derive(Args)]
pub struct Arguments {
    /// A rule's id, as `check` prints it in brackets, or a checklist item's [default: list them all]
    rule: Option<String>,
    /// Print every checklist and rule as Markdown
    #[arg(long, conflicts_with = "rule")]
    page: bool,
}

pub fn run(arguments: &Arguments) -> Result<Exit, Error> {
    let text = match &arguments.rule {
        None if arguments.page => rules::page(),
        None => rules::list(),
        Some(id) => match formats::rules().into_iter().find(|rule| rule.id.eq_ignore_ascii_case(id)) {
            Some(rule) => rules::explain(rule),
            None => rules::explain_item(id)
                .ok_or_else(|| Error::Refused(format!("there is no rule `{id}`; `specwalk explain` lists them")))?,
        },
    };
    output::print(&text).map(|()| Exit::Fine)
}
