//! `specwalk check`

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use clap::{Args, ValueEnum};

use super::{
    Exit,
    arguments::{Many, Opened, Where},
    output::{self, Progress},
};
use crate::{
    engine::{Current, HistoryError, NativeInput, NativeStyle, Project, Reach},
    report::{self, Run, Scope, text::Paint},
    review::{Placing, State, UnitId},
    store::{self, Bounds, root},
    text::{Document, Language, safe},
    workspace::{
        self, Depth, Error, PrintedIds, ReviewSnapshots, Saved, Selection, Session, Sweep, Workspace, parallel,
    },
};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    place: Where,
    #[command(flatten)]
    many: Many,
    /// Record the findings and the hash, and open the topic's row in the task log. This alone opens no gate
    #[arg(long)]
    write: bool,
    /// Run the rules even where the recorded review is current
    #[arg(long)]
    force: bool,
    /// Go on past a blocked phase or stage
    #[arg(long)]
    keep_going: bool,
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    /// Write the report to this file, not to standard output
    #[arg(long, value_name = "PATH")]
    output: Option<PathBuf>,
}

impl Arguments {
    /// `-` is standard output.
    fn output_file(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| *path != Path::new("-"))
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
enum Format {
    #[default]
    Text,
    Json,
    Markdown,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
    /// The report that the format's own tools expect
    Native,
}

/// What became of one topic.
#[derive(Default)]
struct Walk {
    checked: Vec<UnitId>,
    errors: Vec<Error>,
    stopped: bool,
}

pub fn run(arguments: &Arguments, language: Option<Language>) -> Result<Exit, Error> {
    if arguments.many.is_asked() {
        parallel::start();
    }
    arguments.many.in_each_project(&arguments.place, language, |workspace| run_in(workspace, arguments))
}

fn run_in(mut workspace: Workspace, arguments: &Arguments) -> Result<Exit, Error> {
    if arguments.many.is_all() {
        Sweep::of(&workspace).list_sources_ahead();
    }
    let mut selections = arguments.many.select(&mut workspace, &arguments.place.target()?)?;

    if arguments.many.is_asked() {
        // A plan's check looks into other plans, and would wait for them one by one if they were not read first.
        selections = parallel::map(selections, |selection| with_linked_documents(&workspace, selection));
    }
    let is_whole_chain = selections.iter().all(|selection| selection.is_whole_chain);
    let (mut sessions, walks): (Vec<Session>, Vec<Walk>) = {
        let progress = Progress::new(selections.len());
        let check = |selection| (check_topic(&workspace, selection, arguments), progress.step()).0;
        parallel::map_largest_first(selections, |selection| bytes_of(&workspace, selection), check).into_iter().unzip()
    };
    let mut errors: Vec<&Error> = walks.iter().flat_map(|walk| &walk.errors).collect();
    errors.dedup();
    let goes_on = arguments.many.is_asked() || is_whole_chain && arguments.keep_going;
    if let Some(error) = errors.first().filter(|_| !goes_on) {
        return Err((*error).clone());
    }
    arguments.output_file().map_or(Ok(()), |file| refuse_to_overwrite_work(file, &workspace, &sessions))?;
    if arguments.write && arguments.format == Format::Native {
        // A call that is refused writes nothing.
        native(&checked(&sessions, &walks), arguments)?;
    }
    let saved = if arguments.write { workspace::save_all(&mut sessions)? } else { Saved::default() };

    let scope = match (arguments.many.is_asked(), is_whole_chain) {
        (true, _) => Scope::Project,
        (false, true) => Scope::Chain { stopped: walks.iter().any(|walk| walk.stopped) },
        (false, false) => Scope::Named,
    };
    let (units, mut notes) = (checked(&sessions, &walks), saved.notes.clone());
    let projects = by_project(&sessions, &units);
    notes.extend(projects.iter().flat_map(|(project, units)| ReviewSnapshots::of(project).notes_on_removal(units)));
    let run =
        Run { units: units.clone(), scope, language: workspace.language(), written: &saved.written, notes: &notes };
    let remember_ids = || projects.iter().for_each(|(project, units)| PrintedIds::of(project).remember(units));
    let (report, ()) = parallel::both(run.units.len(), || render(&run, &workspace, arguments), remember_ids);
    deliver(&report?, arguments)?;
    let blocked = Exit::blocked_if(run.units.iter().any(|current| current.state() == State::NeedsWork));
    let exit =
        errors.iter().map(|error| output::complain(error)).chain([output::problems(&saved)]).fold(blocked, Exit::max);
    // The process ends here, and freeing every document one by one would only delay that.
    std::mem::forget(sessions);
    std::mem::forget(workspace);
    Ok(exit)
}

fn checked<'a>(sessions: &'a [Session], walks: &[Walk]) -> Vec<&'a Current> {
    let units = sessions.iter().zip(walks).flat_map(|(session, walk)| {
        walk.checked.iter().filter_map(|unit| session.current(session.index_of(unit)?).ok())
    });
    units.collect()
}

fn by_project<'a>(sessions: &'a [Session], units: &'a [&'a Current]) -> Vec<(&'a Workspace, &'a [&'a Current])> {
    let runs = units.chunk_by(|a, b| a.context.project.package() == b.context.project.package());
    let with_project = |units: &'a [&'a Current]| {
        let session = sessions.iter().find(|it| it.workspace.files.package() == units[0].context.project.package())?;
        Some((&session.workspace, units))
    };
    runs.filter_map(with_project).collect()
}

fn with_linked_documents(workspace: &Workspace, mut selection: Selection) -> Selection {
    selection.topic = selection.project.as_ref().unwrap_or(workspace).complete(selection.topic);
    selection
}

fn bytes_of(workspace: &Workspace, selection: &Selection) -> usize {
    let files = &selection.project.as_ref().unwrap_or(workspace).files;
    selection.units.iter().map(|unit| files.size_as_read(&unit.path)).sum()
}

fn check_topic(workspace: &Workspace, selection: Selection, arguments: &Arguments) -> (Session, Walk) {
    let Opened { mut session, units, is_whole_chain } = Opened::new(workspace, selection);
    session.reach = if arguments.keep_going { Reach::AllPhases } else { Reach::UpToBlock };
    if !arguments.write && matches!(arguments.format, Format::Text | Format::Markdown | Format::Github) {
        session.placing = Placing::OpenOnly;
    }
    // A native report tells what each rule made of the text, so the rules have to run.
    let depth = if arguments.force || arguments.format == Format::Native { Depth::Forced } else { Depth::Checked };
    let (mut walk, mut blocked_at) = (Walk::default(), None);
    for index in units {
        let unit = session.slots[index].unit.id();
        if blocked_at.is_some_and(|stage| stage < unit.stage) && !arguments.keep_going && !arguments.many.is_asked() {
            walk.stopped = true;
            break;
        }
        match session.check(index, depth) {
            // git is optional, until the result is asked for by name.
            Ok(current) if current.history_error().is_some() && !is_whole_chain => {
                walk.errors.push(HistoryError::NoRepository.into());
            }
            Ok(current) => {
                blocked_at = blocked_at.or((current.state() == State::NeedsWork).then_some(unit.stage));
                if arguments.write {
                    session.record(index);
                }
                walk.checked.push(unit);
            }
            Err(error) => walk.errors.push(error),
        }
    }
    if arguments.many.is_asked() {
        session.let_models_go();
    }
    (session, walk)
}

fn render(run: &Run, workspace: &Workspace, arguments: &Arguments) -> Result<String, Error> {
    Ok(match arguments.format {
        Format::Text => {
            report::text::render(run, if arguments.output_file().is_some() { Paint(false) } else { output::paint() })
        }
        Format::Json => report::json::render(run),
        Format::Markdown => report::markdown::render(run),
        Format::Sarif => report::sarif::render(run, &workspace.folder_in_repository()),
        Format::Github => report::github::render(run, &workspace.folder_in_repository()),
        Format::Native => native(&run.units, arguments)?,
    })
}

fn native(units: &[&Current], arguments: &Arguments) -> Result<String, Error> {
    let wants_json =
        arguments.output.as_ref().and_then(|path| path.extension()).is_some_and(|it| it.eq_ignore_ascii_case("json"));
    let report = |current: &&Current| {
        current.context.topic.format.native(&NativeInput {
            context: &current.context,
            findings: &current.findings().cloned().collect::<Vec<_>>(),
            outcomes: current.checked.outcomes.as_deref().unwrap_or_default(),
            unanswered: &current.unanswered(),
            round: current.stored.round(),
            style: if wants_json { NativeStyle::Json } else { NativeStyle::Usual },
        })
    };
    let reports: Vec<String> = units.iter().filter(|it| it.stage().is_document()).filter_map(report).collect();
    if reports.is_empty() && !units.is_empty() {
        return Error::refused("this format has no report of its own; use --format markdown, or `specwalk report`");
    }
    Ok(safe::visible(&reports.join("\n")).into_owned())
}

/// With its value left out, `--output` takes the target that follows it.
fn refuse_to_overwrite_work(file: &Path, workspace: &Workspace, sessions: &[Session]) -> Result<(), Error> {
    let Some(path) =
        root::relative(&root::real(workspace.root()), &root::real(file)).filter(|_| root::kind(file).is_some())
    else {
        return Ok(());
    };
    let mut inputs = workspace.inputs.request.iter().chain(&workspace.inputs.requirements);
    let holds_review = |document: Arc<Document>| document.frontmatter().is_ok_and(|it| it.find("review").is_some());
    let is_work = workspace.is_document(&path)
        || sessions.iter().any(|session| session.topic.files().any(|own| *own == path))
        || inputs.any(|input| input.path == path)
        || path == workspace.config.task_log
        || path.starts_with(".specwalk") && (path.has_extension("yaml") || path.has_extension("toml"))
        || workspace.files.document(&path).is_ok_and(holds_review);
    let reason = "it holds a document or a review, which the report would replace; give --output another file";
    if is_work { Err(store::FileError::new(path, reason).into()) } else { Ok(()) }
}

fn deliver(report: &str, arguments: &Arguments) -> Result<(), Error> {
    let Some(path) = arguments.output_file() else { return output::print(report) };
    let name = path.display().to_string();
    if root::kind(path).is_some_and(|kind| kind != root::Kind::File) {
        return Err(store::FileError::new(name, "it is not a file; name one, or leave --output out").into());
    }
    store::replace(path, &name, report.as_bytes(), Bounds::Anywhere, &|| true)?;
    output::print_lines([format!("Wrote {name}")])
}
