//! The rows of one view of a result's changes. A file's diff is read only once it is scrolled to.

use std::sync::Arc;

use ratatui::{
    style::Style,
    text::{Line, Span},
};

use super::planned;
use crate::{
    engine::{Current, HistoryError},
    model::{Commit, DiffLine, Hunk, Piece, Reconciliation, TaskResult, Tie},
    report,
    result::Diffs,
    text::{FilePath, Language},
    tui::{
        theme,
        widgets::{count, highlight::Highlighted, said},
    },
};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Subject {
    /// By its position among the tasks.
    Task(usize),
    /// The code that a task gives, beside what came of it.
    Planned(usize),
    Excess,
    Everything,
    SinceSigning,
}

pub enum Row {
    Words(Line<'static>),
    /// Code that is no part of a hunk, after its mark.
    Quote(Span<'static>, Span<'static>),
    File(FilePath),
    Code {
        hunk: usize,
        index: usize,
        number: Option<usize>,
    },
}

pub struct ShownHunk {
    pub path: FilePath,
    pub line: usize,
    pub lines: Vec<DiffLine>,
    pub colours: Option<Highlighted>,
}

pub fn words(text: &str, style: Style) -> Row {
    Row::Words(said(text, style).into())
}

pub struct Sheet {
    pub subject: Subject,
    pub title: String,
    pub rows: Vec<Row>,
    pub hunks: Vec<ShownHunk>,
    /// The next is last.
    pub unread: Vec<FilePath>,
    /// Whether the task gives code that can be set beside its diff.
    pub has_planned_code: bool,
    diffs: Option<Arc<Diffs>>,
    /// The commit that the last hunk stands under, once there is one.
    commit: Option<Option<Commit>>,
}

impl Sheet {
    pub fn new(subject: Subject, current: &Current, result: &Reconciliation) -> Self {
        let mut sheet = Self {
            subject,
            title: String::new(),
            rows: Vec::new(),
            hunks: Vec::new(),
            unread: Vec::new(),
            has_planned_code: false,
            diffs: Diffs::of(&current.context).ok(),
            commit: None,
        };
        let taken =
            || words(&format!("Taken: {}.", report::result::range(&result.changes, Language::En)), theme::MUTED);
        match subject {
            Subject::Task(index) | Subject::Planned(index) => sheet.start_task(current, index, &result.tasks[index]),
            Subject::Excess => {
                (sheet.title, sheet.rows, sheet.unread) = ("in no task".into(), vec![taken()], result.excess.clone())
            }
            Subject::Everything => {
                (sheet.title, sheet.rows) = ("all files".into(), vec![taken()]);
                sheet.unread = result.changes.files.iter().map(|file| file.path.clone()).collect();
            }
            Subject::SinceSigning => {
                sheet.title = "since it was signed".into();
                sheet.unread = current.changed_work().iter().map(|file| file.path.clone()).collect();
            }
        }
        sheet.unread.reverse();
        sheet
    }

    fn start_task(&mut self, current: &Current, index: usize, task: &TaskResult) {
        let Some(diffs) = &self.diffs else { return };
        let deliveries = diffs.deliveries(&current.context, index, task);
        self.has_planned_code = !deliveries.is_empty();
        if self.subject == Subject::Planned(index) {
            (self.title, self.rows) =
                (format!("{} planned and delivered", task.task.label), planned::rows(&deliveries));
            return;
        }
        self.title = format!("{} {}", task.task.label, task.status.label());
        for gap in &task.gaps {
            let mark = if gap.shortfall.is_certain() {
                Span::styled("✗ ", theme::BAD)
            } else {
                Span::styled("? ", theme::QUESTION)
            };
            self.rows.push(Row::Words(Line::from(vec![mark, said(&gap.message().say(Language::En), theme::PLAIN)])));
        }
        self.rows.extend(planned::summary(&deliveries));
        self.unread = diffs.files_of(index, task);
        self.rows.extend(self.unread.is_empty().then(|| words("No changed file belongs to it.", theme::MUTED)));
    }

    /// Reads files until there are so many rows, or no more files.
    pub fn read_to(&mut self, rows: usize, current: &Current) {
        while self.rows.len() <= rows
            && let Some(path) = self.unread.pop()
        {
            if let Err(error) = self.read_file(&path, current) {
                self.rows.extend([Row::File(path), words(&error.to_string(), theme::MUTED)]);
            }
        }
    }

    fn read_file(&mut self, path: &FilePath, current: &Current) -> Result<(), HistoryError> {
        let (Some(diffs), Some(result)) = (self.diffs.clone(), current.reconciliation()) else { return Ok(()) };
        let context = &current.context;
        match self.subject {
            Subject::Task(index) => return self.add_of_task(path, &diffs, current, index, &result.tasks[index]),
            Subject::SinceSigning => {
                let Some(file) = current.changed_work().iter().find(|file| file.path == *path) else { return Ok(()) };
                self.add_whole(path, context.project.history()?.hunks(file)?);
            }
            _ => match diffs.whole(context, path) {
                Some(hunks) => self.add_whole(path, hunks?),
                None => self.add_pieces(path, diffs.pieces(context, path)?.iter().collect(), None),
            },
        }
        Ok(())
    }

    fn add_of_task(
        &mut self,
        path: &FilePath,
        diffs: &Diffs,
        current: &Current,
        index: usize,
        task: &TaskResult,
    ) -> Result<(), HistoryError> {
        let pieces = diffs.pieces(&current.context, path)?;
        let attached = task.overrule.iter().flat_map(|it| &it.attached).filter(|(own, _)| own == path);
        let attached: Vec<usize> = attached.map(|(_, line)| *line).collect();
        let is_own = |piece: &&Piece| piece.tie_to(index).is_some() || attached.contains(&piece.hunk.line);
        let (own, others): (Vec<&Piece>, Vec<&Piece>) = pieces.iter().partition(is_own);
        let (unclaimed, of_others): (Vec<&Piece>, Vec<&Piece>) =
            others.into_iter().partition(|it| it.owners.is_empty());
        match (own.is_empty(), unclaimed.is_empty()) {
            _ if pieces.is_empty() => self.add_whole(path, Vec::new()),
            (false, _) => {
                self.add_pieces(path, own, Some(index));
                let rest =
                    format!("{} of this file could not be tied to any task.", count(unclaimed.len(), "other hunk"));
                self.rows.extend((!unclaimed.is_empty()).then(|| words(&rest, theme::MUTED)));
            }
            // The hunk was attached where the file's commits are shown as one diff.
            (true, _) if !attached.is_empty() => self.add_pieces(path, pieces.iter().collect(), None),
            (true, false) => {
                let remark = format!("No hunk of {} is clearly this task's. These may be:", path.name());
                self.rows.push(words(&remark, theme::QUESTION));
                self.add_pieces(path, unclaimed, None);
            }
            (true, true) => {
                let remark = format!("Other tasks have all of its changes ({}).", count(of_others.len(), "hunk"));
                self.rows.extend([Row::File(path.clone()), words(&remark, theme::MUTED)]);
            }
        }
        Ok(())
    }

    fn add_whole(&mut self, path: &FilePath, hunks: Vec<Hunk>) {
        self.rows.extend(self.commit.take().map(|_| words("", theme::PLAIN)));
        self.rows.push(Row::File(path.clone()));
        let remark = "binary, empty, or changed only in its mode or line endings";
        self.rows.extend(hunks.is_empty().then(|| words(remark, theme::MUTED)));
        for (position, hunk) in hunks.into_iter().enumerate() {
            self.rows.extend((position > 0).then(|| words("    ⋯", theme::MUTED)));
            self.add_hunk(path, hunk);
        }
    }

    /// Each stands under the commit that it is from.
    fn add_pieces(&mut self, path: &FilePath, pieces: Vec<&Piece>, task: Option<usize>) {
        let mut last_reason = None;
        for (position, piece) in pieces.into_iter().enumerate() {
            let is_new_commit = self.commit.as_ref() != Some(&piece.commit);
            if is_new_commit {
                let heading = piece.commit.as_ref().map(|it| format!("commit {} {}", it.short_id(), it.subject));
                self.rows.push(words(heading.as_deref().unwrap_or("not committed"), theme::MUTED));
                self.commit = Some(piece.commit.clone());
            }
            let reason = task.and_then(|task| piece.tie_to(task)).and_then(guess);
            let is_first = is_new_commit || position == 0;
            self.rows.extend(is_first.then(|| Row::File(path.clone())));
            match reason.filter(|_| is_first || reason != last_reason) {
                Some(reason) => self.rows.push(words(&format!("    ⋯ {reason}"), theme::MUTED)),
                None => self.rows.extend((!is_first).then(|| words("    ⋯", theme::MUTED))),
            }
            last_reason = reason;
            self.add_hunk(path, piece.hunk.clone());
        }
    }

    fn add_hunk(&mut self, path: &FilePath, hunk: Hunk) {
        let mut numbers = hunk.line..;
        for (index, line) in hunk.lines.iter().enumerate() {
            let number = if matches!(line, DiffLine::Removed(_)) { None } else { numbers.next() };
            self.rows.push(Row::Code { hunk: self.hunks.len(), index, number });
        }
        self.hunks.push(ShownHunk { path: path.clone(), line: hunk.line, lines: hunk.lines, colours: None });
    }
}

/// What a hunk was given to its task by, where that is not plain.
fn guess(tie: Tie) -> Option<&'static str> {
    match tie {
        Tie::Commit | Tie::File => None,
        Tie::Code => Some("has the task's code"),
        Tie::Name => Some("has a name from the task"),
        Tie::Words => Some("has words of the task's title"),
    }
}
