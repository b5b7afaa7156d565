//! `specwalk status`

use clap::{Args, ValueEnum};
use serde_json::{Value, json};
use unicode_width::UnicodeWidthStr;

use super::{Exit, inbox, output};
use crate::{
    agents,
    engine::Project,
    report::{self, text::Paint},
    review::Stage,
    store::mailbox::Mailbox,
    text::{Language, safe},
    workspace::{Entry, Error, Inbox, Listed, ListedUnit, Need, Options, Target, Workspace},
};

const CELL: usize = 12;

#[derive(Args)]
pub struct Arguments {
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Run the rules, and group the topics by what they need, as the screen does
    #[arg(long)]
    inbox: bool,
    /// Print only this group
    #[arg(long, value_name = "GROUP", requires = "inbox")]
    only: Option<Need>,
    /// Whose inbox it is
    #[arg(long = "as", value_name = "NAME", requires = "inbox")]
    reviewer: Option<String>,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
}

pub fn run(arguments: &Arguments, language: Option<Language>) -> Result<Exit, Error> {
    let options = Options { language, reviewer: arguments.reviewer.clone(), ..Options::default() };
    let workspace = Workspace::discover(&Target::default(), &options)?;
    if arguments.inbox {
        return print_inbox(&workspace, arguments);
    }
    let topics = Listed::all(&workspace);
    if topics.is_empty() {
        return Err(workspace.no_documents());
    }
    output::print(&match arguments.format {
        Format::Text => table(&topics, output::paint()),
        Format::Json => safe::json(
            &json!({ "version": report::json::VERSION, "topics": topics.iter().map(entry).collect::<Vec<_>>() }),
        ),
    })?;
    Ok(complain_of_unreadable(topics.iter()))
}

fn print_inbox(workspace: &Workspace, arguments: &Arguments) -> Result<Exit, Error> {
    let (mut inbox, mut requests) = (Inbox::open(workspace), agents::waiting(&Mailbox::shared(), workspace.root()));
    if inbox.entries().is_empty() && requests.is_empty() {
        return Err(workspace.no_documents());
    }
    inbox.wait_until_checked();
    let is_wanted = |need| arguments.only.is_none_or(|only| only == need);
    let in_order = inbox.order().into_iter().map(|at| &inbox.entries()[at]);
    let entries: Vec<&Entry> = in_order.filter(|entry| is_wanted(entry.need())).collect();
    requests.retain(|_| is_wanted(Need::Me));
    output::print(&match arguments.format {
        Format::Text => inbox::text(&requests, &entries),
        Format::Json => safe::json(&json!({
            "version": report::json::VERSION,
            "requests": requests.iter().map(inbox::request_json).collect::<Vec<_>>(),
            "topics": entries.iter().map(|it| inbox::topic_json(it, entry(&it.listed))).collect::<Vec<_>>(),
        })),
    })?;
    Ok(complain_of_unreadable(entries.iter().map(|entry| &entry.listed)))
}

fn complain_of_unreadable<'a>(topics: impl Iterator<Item = &'a Listed>) -> Exit {
    let mut problems: Vec<_> = topics.flat_map(|topic| &topic.units).flat_map(|unit| &unit.problem).collect();
    problems.dedup();
    problems.into_iter().map(|problem| output::complain(problem)).max().unwrap_or(Exit::Fine)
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
