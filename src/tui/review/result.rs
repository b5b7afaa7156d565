//! The result stage's actions: overruling a task's status, attaching a hunk to a task, and choosing the base.

use super::{Beside, Done, ReviewScreen, count};
use crate::{
    model::{Commit, ItemKind, TaskStatus},
    review::Stage,
    text::FilePath,
    tui::{
        action::{Action, Pane},
        overlays::{Choice, Menu, MenuItem, Purpose},
        shell::Shell,
    },
    workspace::{Depth, Error},
};

const COMMITS_OFFERED: usize = 500;
const NOT_OVERRULED: &str = "as git shows it";

impl ReviewScreen {
    /// A signed result is not held against git until one of these actions asks for that.
    fn need_result(&mut self, shell: &Shell) -> Done {
        match (self.panes.unit.stage, self.result_slot()) {
            (Stage::Result, _) if self.unit()?.result.is_some() => Ok(()),
            (Stage::Result, _) => {
                self.session.check(self.index, Depth::Forced)?;
                self.refresh_links()
            }
            (_, Some(_)) => Error::refused(format!(
                "That belongs to the result stage; {} goes there.",
                shell.key(Action::NextStage)
            )),
            (_, None) => Error::refused("That belongs to a result stage."),
        }
    }

    /// Those of the selected rows, or else the one in the matrix's cell or at the artifact's cursor.
    fn selected_tasks(&self) -> Result<Vec<String>, Error> {
        let unit = self.unit()?;
        let rows = self.panes.findings.selected_rows().iter().filter(|_| self.focus == Pane::Findings);
        let places: Vec<_> = rows.filter_map(|row| row.place(unit).cloned()).collect();
        let cell = self.panes.coverage.cell().filter(|_| self.focus == Pane::Coverage);
        let places = match cell {
            Some((row, column)) => vec![if row.kind == ItemKind::Task { row } else { column }.place.clone()],
            None if places.is_empty() => vec![self.panes.artifact.place()],
            None => places,
        };
        let tasks = unit.reconciliation().into_iter().flat_map(|result| &result.tasks);
        Ok(tasks
            .filter(|it| places.iter().any(|place| it.task.place.holds(place)))
            .map(|it| it.task.key.clone())
            .collect())
    }

    pub(super) fn start_overrule(&mut self, shell: &mut Shell) -> Done {
        self.need_result(shell)?;
        let tasks = self.selected_tasks()?;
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

    pub(super) fn choose_status(&mut self, tasks: Vec<String>, status: Option<TaskStatus>, shell: &mut Shell) -> Done {
        let Some(status) = status else { return self.overrule(&tasks, None, "", shell) };
        let title = format!("{}: {}", tasks.join(", "), status.name());
        shell.prompt(self.draft(Purpose::Overrule(tasks, status), title, Vec::new()));
        Ok(())
    }

    pub(super) fn overrule(
        &mut self,
        tasks: &[String],
        status: Option<TaskStatus>,
        note: &str,
        shell: &mut Shell,
    ) -> Done {
        let note = Some(note.to_owned()).filter(|note| !note.is_empty());
        self.session
            .overrule(self.index, tasks, |overrule| (overrule.status, overrule.note) = (status, note.clone()))?;
        shell.say(format!(
            "{}: {}; {} undoes.",
            tasks.join(", "),
            status.map_or(NOT_OVERRULED, TaskStatus::name),
            shell.key(Action::Undo)
        ));
        self.refresh_links()
    }

    pub(super) fn start_attach(&mut self, shell: &mut Shell) -> Done {
        self.need_result(shell)?;
        let hunk = if let Some(Beside::Code(code)) = &self.panes.beside { code.hunk() } else { None };
        let Some((path, line, _)) = hunk else {
            return Error::refused(format!(
                "No hunk is selected; in the diff, {} shows all files.",
                shell.key(Action::ListView)
            ));
        };
        self.focus_on(Pane::Beside)?;
        let items = self.unit()?.reconciliation().into_iter().flat_map(|result| &result.tasks).map(|result| MenuItem {
            label: result.task.name(),
            aside: result.status.name().to_owned(),
            choice: Choice::Attach { task: result.task.key.clone(), hunk: (path.clone(), line) },
        });
        shell.menu(Menu::new(format!("Attach {path}:{line} to"), items.collect(), 0));
        Ok(())
    }

    pub(super) fn attach(&mut self, task: String, hunk: (FilePath, usize), shell: &mut Shell) -> Done {
        shell.say(format!("{} now counts for {task}; {} undoes.", hunk.0, shell.key(Action::Undo)));
        self.session.overrule(self.index, &[task], |overrule| {
            overrule.attached.retain(|known| *known != hunk);
            overrule.attached.push(hunk.clone());
        })?;
        self.refresh_links()
    }

    pub(super) fn start_base(&mut self, shell: &mut Shell) -> Done {
        self.need_result(shell)?;
        let unit = self.unit()?;
        let log = unit.context.project.history()?.log(COMMITS_OFFERED);
        let now = unit.reconciliation().and_then(|result| result.changes.base.as_ref());
        let cursor = log.iter().position(|commit| Some(commit) == now).map_or(0, |at| at + 1);
        let item = |commit: &Commit| MenuItem {
            label: format!("{} {}", commit.short_id(), commit.subject),
            aside: if Some(commit) == now { "the base now".into() } else { String::new() },
            choice: Choice::Base(Some(commit.id.clone())),
        };
        let usual = MenuItem {
            label: "the commit that added the plan".into(),
            aside: String::new(),
            choice: Choice::Base(None),
        };
        shell.menu(Menu::new("Compare with", std::iter::once(usual).chain(log.iter().map(item)).collect(), cursor));
        Ok(())
    }

    pub(super) fn set_base(&mut self, base: Option<String>, shell: &mut Shell) -> Done {
        self.session.choose_base(self.index, base)?;
        self.refresh_links()?;
        let files = self.unit()?.reconciliation().map_or(0, |result| result.changes.files.len());
        shell.say(format!("{} changed since that base; {} undoes.", count(files, "file"), shell.key(Action::Undo)));
        self.lead_from_findings()
    }
}
