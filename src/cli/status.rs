//! `specwalk status`

use clap::{Args, ValueEnum};
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::{Exit, output};
use crate::{
    engine::Project,
    report::{self, text::Paint},
    review::Stage,
    text::{Language, safe},
    workspace::{Error, Listed, ListedUnit, Options, Target, Workspace},
};

const CELL: usize = 12;

#[derive(Args)]
pub struct Arguments {
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

pub fn run(arguments: &Arguments, language: Option<Language>) -> Result<Exit, Error> {
    let workspace = Workspace::discover(&Target::default(), &Options { language, ..Options::default() })?;
    let topics = workspace.listing_with_packages();
    if topics.is_empty() {
        return Err(workspace.no_documents());
    }
    output::print(&match arguments.format {
        Format::Text => table(&topics, output::paint()),
        Format::Json => safe::json(
            &json!({ "version": report::json::VERSION, "topics": topics.iter().map(entry).collect::<Vec<_>>() }),
        ),
    })?;
    let mut problems: Vec<_> = topics.iter().flat_map(|topic| &topic.units).flat_map(|unit| &unit.problem).collect();
    problems.dedup();
    Ok(problems.into_iter().map(|problem| output::complain(problem)).max().unwrap_or(Exit::Fine))
}

fn table(topics: &[Listed], paint: Paint) -> String {
    let width = topics.iter().map(|listed| safe::one_line(&listed.name()).width()).fold(5, usize::max);
    let mut table =
        format!("{:width$}  {}Format\n", "Topic", Stage::ALL.map(|it| format!("{:CELL$}", it.title())).concat());
    for listed in topics {
        let cell = |stage| match listed.stage(stage) {
            Some((state, _)) => {
                paint.state(state, &state.name().replace('_', " ")) + &" ".repeat(CELL - state.name().len())
            }
            None => format!("{:CELL$}", "–"),
        };
        let (name, format) = (safe::pad(&listed.name(), width), listed.topic.format.name());
        table += &format!("{name}  {}{format}\n", Stage::ALL.map(cell).concat());
    }
    table
}

fn entry(listed: &Listed) -> Value {
    let document = |it: &ListedUnit| {
        let error = it.problem.as_ref().map(|problem| &problem.reason);
        json!({ "stage": it.unit.stage, "path": listed.workspace.files.package().join(&it.unit.path), "state": it.state.name(), "open_findings": it.open_findings, "error": error })
    };
    let documents: Vec<Value> = listed.units.iter().map(document).collect();
    json!({ "format": listed.topic.format.name(), "topic": listed.name(), "documents": documents })
}
