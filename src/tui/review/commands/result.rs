//! The result stage's actions: overruling a task's status, attaching a hunk to a task, and choosing the base.

use crate::{
    model::{Commit, ItemKind, TaskStatus},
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

const COMMITS_OFFERED: usize = 500;
const NOT_OVERRULED: &str = "as git shows it";

/// A signed result is not held against git until one of these actions asks for that.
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
        label: status.map_or(NOT_OVERRULED, TaskStatus::name).to_owned(),
        aside: String::new(),
        choice: Choice::Status(tasks.clone(), status),
    };
    shell.menu(Menu::new(title, TaskStatus::ALL.map(Some).into_iter().chain([None]).map(item).collect(), 0));
    Ok(())
}

pub fn choose_status(desk: &mut Desk, tasks: Vec<String>, status: Option<TaskStatus>, shell: &mut Shell) -> Done {
    let Some(status) = status else { return overrule(desk, &tasks, None, "", shell) };
    let title = format!("{}: {}", tasks.join(", "), status.name());
    shell.prompt(desk.draft(Purpose::Overrule(tasks, status), title, Vec::new()));
    Ok(())
}

pub fn overrule(desk: &mut Desk, tasks: &[String], status: Option<TaskStatus>, note: &str, shell: &mut Shell) -> Done {
    let note = Some(note.to_owned()).filter(|note| !note.is_empty());
    desk.session.overrule(desk.index, tasks, |overrule| (overrule.status, overrule.note) = (status, note.clone()))?;
    shell.say(format!(
        "{}: {}; {} undoes.",
        tasks.join(", "),
        status.map_or(NOT_OVERRULED, TaskStatus::name),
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
        aside: result.status.name().to_owned(),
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

pub fn start_base(desk: &mut Desk, shell: &mut Shell) -> Done {
    need_result(desk, shell)?;
    let current = desk.current()?;
    let log = current.context.project.history()?.log(COMMITS_OFFERED);
    let now = current.reconciliation().and_then(|result| result.changes.base.as_ref());
    let cursor = log.iter().position(|commit| Some(commit) == now).map_or(0, |at| at + 1);
    let item = |commit: &Commit| MenuItem {
        label: format!("{} {}", commit.short_id(), commit.subject),
        aside: if Some(commit) == now { "the base now".into() } else { String::new() },
        choice: Choice::Base(Some(commit.id.clone())),
    };
    let usual =
        MenuItem { label: "the commit that added the plan".into(), aside: String::new(), choice: Choice::Base(None) };
    shell.menu(Menu::new("Compare with", std::iter::once(usual).chain(log.iter().map(item)).collect(), cursor));
    Ok(())
}

pub fn set_base(desk: &mut Desk, base: Option<String>, shell: &mut Shell) -> Done {
    desk.session.choose_base(desk.index, base)?;
    desk.refresh_links()?;
    let files = desk.current()?.reconciliation().map_or(0, |result| result.changes.files.len());
    shell.say(format!("{} changed since that base; {} undoes.", count(files, "file"), shell.key(Action::Undo)));
    desk.lead_from_findings()
}
