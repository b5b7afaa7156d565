//! `specwalk ask`

use std::{
    io::IsTerminal,
    path::{Path, PathBuf},
    time::Duration,
};

use clap::{Args, ValueEnum};
use serde_json::json;

use super::{
    Exit,
    arguments::{Opened, Where},
    output,
};
use crate::{
    agents::{Answer, Asking, Author, Outcome, USUAL_WAIT_SECONDS, Wait},
    report,
    review::Stage,
    store::{
        agent_plans::{self, Source},
        mailbox::Mailbox,
        own_terminal, root,
    },
    text::{Document, FilePath, Language, safe},
    tui,
    workspace::{self, Error, Options, Target, Workspace},
};

const STANDARD_INPUT: &str = "-";

#[derive(Args)]
#[command(after_help = "Exit status: 0 approved; 1 changes wanted; 2 the call could not be used; 3 nobody answered.")]
pub struct Arguments {
    /// intent, spec, plan or result [default: a file's own stage, or a topic's first that needs work]
    #[arg(value_name = "STAGE")]
    first: Option<String>,
    /// A path, a topic, or - for a text on standard input
    #[arg(value_name = "TARGET")]
    second: Option<String>,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// How long to wait for a person to turn up. Once one has the request, there is no limit
    #[arg(long, value_name = "SECONDS", default_value_t = USUAL_WAIT_SECONDS)]
    wait: u64,
    /// Who is asking
    #[arg(long = "as", value_name = "NAME", default_value = "agent")]
    author: String,
    /// For standard input: texts with one name are rounds of one review [default: the first heading]
    #[arg(long)]
    name: Option<String>,
    /// Leave the caller's terminal alone, as it is an agent's
    #[arg(long)]
    no_terminal: bool,
}

#[derive(Clone, Copy, Default, ValueEnum)]
enum Format {
    #[default]
    Markdown,
    Json,
}

/// What is to be reviewed, and the words that ask for its next round.
struct Subject {
    opened: Opened,
    next_round: String,
}

pub fn run(arguments: &Arguments, language: Option<Language>) -> Result<Exit, Error> {
    let options = Options { language, ..Options::default() };
    let Subject { opened, next_round } = subject(arguments, &options)?;
    let index = opened.unit_in_question();
    let author = Author { name: safe::one_line(&arguments.author), folder: root::real(Path::new(".")), next_round };
    let asking = Asking::post(Mailbox::shared(), opened.session, index, author)?;
    if !arguments.no_terminal {
        own_terminal::lend(|| tui::answer(asking.id(), &options)).transpose()?;
    }
    let (patience, tell) = (Duration::from_secs(arguments.wait), |news: &str| _ = output::complain(&news));
    let answer = asking.wait(&Wait { patience, may_launch: true, is_still_wanted: &|| true, tell: &tell });
    output::print(&render(&answer, arguments.format))?;
    Ok(match answer.map(|feedback| feedback.outcome) {
        Ok(Outcome::Approved) => Exit::Fine,
        Ok(Outcome::ChangesWanted) => Exit::Blocked,
        Err(_) => Exit::Unanswered,
    })
}

fn subject(arguments: &Arguments, options: &Options) -> Result<Subject, Error> {
    let target = Where::of(arguments.first.clone(), arguments.second.clone()).target()?;
    let Some(name) = &target.name else {
        return Error::refused("name the document or its topic, or `-` for standard input: `specwalk ask plan FILE`");
    };
    if name == STANDARD_INPUT {
        return from_standard_input(arguments, target.stage.unwrap_or(Stage::Plan), options);
    }
    if arguments.name.is_some() {
        return Error::refused("--name is for a text on standard input; a file is known by its path");
    }
    let next_round = "Run the same `specwalk ask` again, and the reviewer sees what changed.".to_owned();
    let (workspace, selection) = match file_outside_projects(name) {
        Some(file) => {
            let workspace = Workspace::discover(&Target::default(), options)?;
            let selection = workspace.receive(&Source::File(file), target.stage.unwrap_or(Stage::Plan))?;
            (workspace, selection)
        }
        None => {
            let mut workspace = Workspace::discover(&target, options)?;
            let selection = workspace.select(&target)?;
            (workspace, selection)
        }
    };
    Ok(Subject { opened: Opened::new(&workspace, selection), next_round })
}

/// A Markdown file that is neither below the working folder nor in a project is an agent's own, as in plan mode.
fn file_outside_projects(name: &str) -> Option<PathBuf> {
    let file = root::absolute(Path::new(name));
    let is_in_no_project = !file.starts_with(root::absolute(Path::new("."))) && root::find(file.parent()?).is_none();
    let is_document = root::kind(&file) == Some(root::Kind::File) && FilePath::from(name).is_markdown();
    (is_document && (is_in_no_project || agent_plans::project_of(&file).is_some())).then_some(file)
}

fn from_standard_input(arguments: &Arguments, stage: Stage, options: &Options) -> Result<Subject, Error> {
    if std::io::stdin().is_terminal() {
        return Error::refused("`-` reads the document from standard input; pipe it in, or name its file");
    }
    let text = output::read_input()?;
    let title = || workspace::title_of(&Document::new(STANDARD_INPUT.into(), text.clone()));
    let name = Some(arguments.name.clone().unwrap_or_else(title)).filter(|name| !name.is_empty());
    let name = safe::one_line(name.as_deref().unwrap_or(stage.name()));
    let workspace = Workspace::discover(&Target::default(), options)?;
    let selection = workspace.receive(&Source::Text { key: format!("{stage} {name}"), text }, stage)?;
    let next_round = format!(
        "Send the whole {stage} to the same `specwalk ask` again, with `--name {}`, and the reviewer sees what changed.",
        safe::shell_word(&name)
    );
    Ok(Subject { opened: Opened::new(&workspace, selection), next_round })
}

fn render(answer: &Answer, format: Format) -> String {
    let version = report::json::VERSION;
    match (answer, format) {
        (Ok(feedback), Format::Markdown) => feedback.markdown(),
        (Err(silence), Format::Markdown) => format!("# Nobody answered\n\n{silence} This is no approval.\n"),
        (Ok(feedback), Format::Json) => safe::json(&json!({
            "version": version,
            "outcome": feedback.outcome,
            "reviewer": feedback.reviewer,
            "stage": feedback.stage,
            "path": feedback.path,
            "findings": feedback.comments,
            "reply_commands": feedback.reply_commands,
            "message": feedback.markdown(),
        })),
        (Err(silence), Format::Json) => safe::json(&json!({
            "version": version,
            "outcome": "unanswered",
            "reason": silence,
            "findings": [],
            "message": render(answer, Format::Markdown),
        })),
    }
}
