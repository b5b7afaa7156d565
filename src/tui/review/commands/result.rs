//! The result stage's actions: overruling a task's status, attaching a hunk to a task, and choosing the commits.

use foldhash::HashSet;

use crate::{
    engine::Current,
    model::{Changes, Commit, ItemKind, TaskStatus},
    report,
    review::Stage,
    text::FilePath,
    tui::{
        action::{Action, PaneId},
        overlays::{Choice, Menu, MenuItem, Purpose},
        review::desk::{Beside, Desk, Done},
        shell::Shell,
        widgets::count,
    },
    workspace::{Depth, Error},
};

const COMMITS_OFFERED_BEFORE_THE_PLAN: usize = 200;
const NOT_OVERRULED: &str = "as git shows it";

/// A signed result is not compared with git until one of these actions asks for that.
fn need_result(desk: &mut Desk, shell: &Shell) -> Done {
    match (desk.panes.unit.stage, desk.result_slot()) {
        (Stage::Result, _) if desk.current()?.checked.result.is_some() => Ok(()),
        (Stage::Result, _) => {
            desk.session.check(desk.index, Depth::Forced)?;
            desk.refresh_links()
        }
        (_, Some(_)) => {
            Error::refused(format!("That belongs to the result stage; {} goes there.", shell.key(Action::NextStage)))
        }
        (_, None) => Error::refused("That belongs to a result stage."),
    }
}

/// Those of the selected rows, or else the one in the matrix's cell or at the artifact's cursor.
fn selected_tasks(desk: &Desk) -> Result<Vec<String>, Error> {
    let current = desk.current()?;
    let rows = desk.panes.findings.selected_rows().iter().filter(|_| desk.focus == PaneId::Findings);
    let places: Vec<_> = rows.filter_map(|row| row.place(current).cloned()).collect();
    let cell = desk.panes.coverage.cell().filter(|_| desk.focus == PaneId::Coverage);
    let places = match cell {
        Some((row, column)) => vec![if row.kind == ItemKind::Task { row } else { column }.place.clone()],
        None if places.is_empty() => vec![desk.panes.artifact.place()],
        None => places,
    };
    let tasks = current.reconciliation().into_iter().flat_map(|result| &result.tasks);
    Ok(tasks.filter(|it| places.iter().any(|place| it.task.place.holds(place))).map(|it| it.task.key.clone()).collect())
}

pub fn start_overrule(desk: &mut Desk, shell: &mut Shell) -> Done {
    need_result(desk, shell)?;
    let tasks = selected_tasks(desk)?;
    let title = match &tasks[..] {
        [] => return Error::refused("Select a task first."),
        [only] => format!("Status of {only}"),
        _ => format!("Status of {}", count(tasks.len(), "task")),
    };
    let item = |status: Option<TaskStatus>| MenuItem {
        label: status.map_or(NOT_OVERRULED, TaskStatus::label).to_owned(),
        aside: String::new(),
        choice: Choice::Status(tasks.clone(), status),
    };
    shell.menu(Menu::new(title, TaskStatus::ALL.map(Some).into_iter().chain([None]).map(item).collect(), 0));
    Ok(())
}

pub fn choose_status(desk: &mut Desk, tasks: Vec<String>, status: Option<TaskStatus>, shell: &mut Shell) -> Done {
    let Some(status) = status else { return overrule(desk, &tasks, None, "", shell) };
    let title = format!("{}: {}", tasks.join(", "), status.label());
    shell.prompt(desk.draft(Purpose::Overrule(tasks, status), title, Vec::new()));
    Ok(())
}

pub fn overrule(desk: &mut Desk, tasks: &[String], status: Option<TaskStatus>, note: &str, shell: &mut Shell) -> Done {
    let note = Some(note.to_owned()).filter(|note| !note.is_empty());
    desk.session.overrule(desk.index, tasks, |overrule| (overrule.status, overrule.note) = (status, note.clone()))?;
    shell.say(format!(
        "{}: {}; {} undoes.",
        tasks.join(", "),
        status.map_or(NOT_OVERRULED, TaskStatus::label),
        shell.key(Action::Undo)
    ));
    desk.refresh_links()
}

pub fn start_attach(desk: &mut Desk, shell: &mut Shell) -> Done {
    need_result(desk, shell)?;
    let hunk = if let Some(Beside::Code(code)) = &desk.panes.beside { code.hunk() } else { None };
    let Some((path, line, _)) = hunk else {
        return Error::refused(format!(
            "No hunk is selected; in the diff, {} shows all files.",
            shell.key(Action::ListView)
        ));
    };
    desk.focus_on(PaneId::Beside)?;
    let items = desk.current()?.reconciliation().into_iter().flat_map(|result| &result.tasks).map(|result| MenuItem {
        label: result.task.name(),
        aside: result.status.label().to_owned(),
        choice: Choice::Attach { task: result.task.key.clone(), hunk: (path.clone(), line) },
    });
    shell.menu(Menu::new(format!("Attach {path}:{line} to"), items.collect(), 0));
    Ok(())
}

pub fn attach(desk: &mut Desk, task: String, hunk: (FilePath, usize), shell: &mut Shell) -> Done {
    shell.say(format!("{} now counts for {task}; {} undoes.", hunk.0, shell.key(Action::Undo)));
    desk.session.overrule(desk.index, &[task], |overrule| {
        overrule.attached.retain(|known| *known != hunk);
        overrule.attached.push(hunk.clone());
    })?;
    desk.refresh_links()
}

/// The commits of the checked-out history, newest first, each with what it is to the plan.
fn commits_on_offer(current: &Current) -> Result<Vec<(Commit, &'static str)>, Error> {
    let (plan, changes) = (&current.context.unit.path, current.reconciliation().map(|result| &result.changes));
    let timeline = current.context.project.history()?.timeline(plan, None, None)?;
    let taken: HashSet<&str> = changes.iter().flat_map(|it| it.commits()).map(|commit| &*commit.id).collect();
    let origin = timeline.origin(plan);
    let oldest = origin.unwrap_or(timeline.steps.len()).saturating_sub(COMMITS_OFFERED_BEFORE_THE_PLAN);
    let offer = |at: usize| {
        let commit = timeline.steps[at].commit.clone()?;
        let role = match (taken.contains(&*commit.id), origin == Some(at)) {
            (true, true) => "taken; added the plan",
            (true, false) => "taken",
            (false, true) => "added the plan",
            (false, false) => "",
        };
        Some((commit, role))
    };
    Ok((oldest..timeline.steps.len()).rev().filter_map(offer).collect())
}

/// `first` stands above the commits, and the cursor starts on `now`.
fn commit_menu(
    desk: &Desk,
    title: &str,
    first: Vec<(&str, Choice)>,
    now: fn(&Changes) -> Option<&Commit>,
    choice: fn(Option<String>) -> Choice,
) -> Result<Menu, Error> {
    let current = desk.current()?;
    let (commits, now) = (commits_on_offer(current)?, current.reconciliation().and_then(|it| now(&it.changes)));
    let cursor = commits.iter().position(|(commit, _)| Some(commit) == now).map_or(0, |at| at + first.len());
    let first = first.into_iter().map(|(label, choice)| MenuItem { label: label.into(), aside: String::new(), choice });
    let item = |(commit, role): (Commit, &str)| MenuItem {
        label: format!("{} {}", commit.short_id(), commit.subject),
        aside: role.to_owned(),
        choice: choice(Some(commit.id)),
    };
    Ok(Menu::new(title, first.chain(commits.into_iter().map(item)).collect(), cursor))
}

pub fn start_base(desk: &mut Desk, shell: &mut Shell) -> Done {
    need_result(desk, shell)?;
    let first = vec![("find the plan's own commits", Choice::Base(None)), ("choose the last commit…", Choice::PickEnd)];
    shell.menu(commit_menu(desk, "Take the commits after", first, |changes| changes.base.as_ref(), Choice::Base)?);
    Ok(())
}

pub fn start_end(desk: &mut Desk, shell: &mut Shell) -> Done {
    let first = vec![("no chosen end", Choice::End(None))];
    shell.menu(commit_menu(desk, "Take the commits up to", first, |changes| changes.until.as_ref(), Choice::End)?);
    Ok(())
}

pub fn set_base(desk: &mut Desk, base: Option<String>, shell: &mut Shell) -> Done {
    desk.session.choose_base(desk.index, base)?;
    show_new_range(desk, shell)
}

pub fn set_end(desk: &mut Desk, until: Option<String>, shell: &mut Shell) -> Done {
    desk.session.choose_end(desk.index, until)?;
    show_new_range(desk, shell)
}

fn show_new_range(desk: &mut Desk, shell: &mut Shell) -> Done {
    desk.refresh_links()?;
    if let Some(result) = desk.current()?.reconciliation() {
        let range = report::result::range(&result.changes, desk.language());
        shell.say(format!("Taken: {range}; {} undoes.", shell.key(Action::Undo)));
    }
    desk.lead_from_findings()
}
