//! The command line: arguments, and one file a command.

mod arguments;
mod ask;
mod brief;
mod check;
mod completions;
mod demo;
mod explain;
mod gate;
mod hook;
mod ids;
mod import;
mod inbox;
mod merge;
mod output;
mod preview;
mod reply;
mod report;
mod restore;
mod review;
mod setup;
mod sign;
mod status;
mod trace;
mod verdict;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::{text::Language, workspace::Error};

/// The reviewer and checker for intents, specs and plans, down to the git diff.
#[derive(Parser)]
#[command(name = "specwalk", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    review: review::Arguments,
    /// The language of findings, verdict lines and the report [default: the configuration's, then the locale's]
    #[arg(long, global = true, value_name = "LANGUAGE")]
    lang: Option<Language>,
}

const EXAMPLES: &str = "\
Examples:
  specwalk demo                            try it on a built-in project
  specwalk                                 choose a topic and review it
  specwalk plan rate-limits                review one stage of a topic
  specwalk setup claude                    review each plan when it is ready; also codex, gemini
  specwalk check --all                     run the rules on everything, and write nothing
  specwalk verdict accepted F-002 plan rate-limits --note \"agreed in review\"
  specwalk gate plan rate-limits           is its recorded review still valid?

Exit status: 0 fine; 1 an open CRITICAL or a closed gate; 2 the call or a file could not be used.";

#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Review a scratch copy of the built-in project, or lay it out in DIR
    Demo(demo::Arguments),
    /// Run the rules and print the findings; writes nothing without --write
    Check(check::Arguments),
    /// List the topics and how far each has come
    Status(status::Arguments),
    /// Tell whether the recorded review is valid for this text; runs no rule
    Gate(gate::Arguments),
    /// Record a verdict on findings
    Verdict(verdict::Arguments),
    /// Add a reply to a finding's thread; it decides nothing
    Reply(reply::Arguments),
    /// Run the rules, sign phase after phase up to the first open CRITICAL, and save
    Sign(sign::Arguments),
    /// During a conflicted merge, rebase or cherry-pick: resolve and stage the reviews, the task log and the reports
    Merge,
    /// Bring back a review that a rewrite or a stash has removed from its file
    Restore(restore::Arguments),
    /// Print the dependency graph and the coverage matrices
    Trace(trace::Arguments),
    /// Print a plan as the diff that it will become; writes and runs nothing
    Preview(preview::Arguments),
    /// Write the topic's HTML report; records no review
    Report(report::Arguments),
    /// Print a stage's open questions for a coding agent, with the shape of an answer
    Brief(brief::Arguments),
    /// Add the findings in a coding agent's answer, read from standard input
    Import(import::Arguments),
    /// Put a document before a person, wait, and print their answer
    Ask(ask::Arguments),
    /// Have a coding agent ask for a review when its plan is ready
    Setup(setup::Arguments),
    /// Answer one hook event of a coding agent, read from standard input
    Hook(hook::Arguments),
    /// Say what a rule finds and why, or list the rules
    Explain(explain::Arguments),
    /// Print a shell's completion script
    Completions(completions::Arguments),
    /// Print the man page
    Man,
}

/// How a command that could be carried out ended.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Exit {
    Fine = 0,
    /// An open CRITICAL, or a closed gate.
    Blocked = 1,
    Unusable = 2,
    /// Nobody answered a request.
    Unanswered = 3,
}

impl Exit {
    fn blocked_if(is_blocked: bool) -> Self {
        if is_blocked { Self::Blocked } else { Self::Fine }
    }
}

/// Runs specwalk with the process's arguments.
pub fn run() -> ExitCode {
    let exit = match Cli::try_parse() {
        Ok(cli) => dispatch(cli).unwrap_or_else(|error| output::complain(&error)),
        Err(error) => {
            let _ = error.print();
            // A usage error's status would read as a hook's refusal, and block the agent.
            let is_hook = std::env::args_os().skip(1).any(|word| word == "hook");
            if error.use_stderr() && !is_hook { Exit::Unusable } else { Exit::Fine }
        }
    };
    ExitCode::from(exit as u8)
}

fn dispatch(cli: Cli) -> Result<Exit, Error> {
    let language = cli.lang;
    match cli.command {
        None => review::run(&cli.review, language),
        Some(Command::Hook(arguments)) => Ok(hook::run(&arguments, language)),
        Some(_) if cli.review != review::Arguments::default() => {
            Error::refused("a command comes first, before its stage, target and options: `specwalk check plan FILE`")
        }
        Some(Command::Demo(arguments)) => demo::run(&arguments, language),
        Some(Command::Check(arguments)) => check::run(&arguments, language),
        Some(Command::Status(arguments)) => status::run(&arguments, language),
        Some(Command::Gate(arguments)) => gate::run(&arguments, language),
        Some(Command::Verdict(arguments)) => verdict::run(&arguments, language),
        Some(Command::Reply(arguments)) => reply::run(&arguments, language),
        Some(Command::Sign(arguments)) => sign::run(&arguments, language),
        Some(Command::Merge) => merge::run(language),
        Some(Command::Restore(arguments)) => restore::run(&arguments, language),
        Some(Command::Trace(arguments)) => trace::run(&arguments, language),
        Some(Command::Preview(arguments)) => preview::run(&arguments, language),
        Some(Command::Report(arguments)) => report::run(&arguments, language),
        Some(Command::Brief(arguments)) => brief::run(&arguments, language),
        Some(Command::Import(arguments)) => import::run(&arguments, language),
        Some(Command::Ask(arguments)) => ask::run(&arguments, language),
        Some(Command::Setup(arguments)) => setup::run(&arguments),
        Some(Command::Completions(arguments)) => completions::run(&arguments),
        Some(Command::Man) => completions::man(),
        Some(Command::Explain(arguments)) => explain::run(&arguments),
    }
}
