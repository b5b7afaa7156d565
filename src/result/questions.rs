//! Evidence for what no rule can settle: each open point beside the change that reads most like it.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use super::{Diffs, OUTCOMES, REQUIREMENTS, reconcile::reconciled, reflection};
use crate::{
    engine::{Context, Evidence},
    model::{
        Change, Changes, Coverage, DiffLine, Item, ItemKind, Matrix, MatrixKind, Reflection, Shortfall, TaskResult,
        TaskStatus,
    },
    text::{FilePath, Language, Lines, Message, Place, listing, safe},
};

/// Past these, a change is matched by less than all of its text.
const FILES_READ: usize = 200;
const HUNKS_READ: usize = 20;
const LINES_READ: usize = 200;

pub fn manual_tasks(context: &Context) -> Vec<Evidence> {
    let Ok(result) = reconciled(context) else { return Vec::new() };
    let diffs = Diffs::of(context);
    // Those that the history cannot show have one finding for them all.
    let is_unseen = |it: &TaskResult| it.gaps.iter().any(|gap| gap.shortfall == Shortfall::Unseen);
    let manual = result.tasks.iter().enumerate().filter(|(_, it)| it.status == TaskStatus::Manual && !is_unseen(it));
    let (mut by_file, mut others) = (BTreeMap::<&FilePath, Vec<&Item>>::new(), Vec::new());
    for (index, task) in manual {
        let shared = diffs.as_ref().ok().and_then(|diffs| diffs.first_fitting(index));
        match (task.gaps.first(), shared, task.commits.first()) {
            (Some(gap), ..) => others.push((task.task.clone(), gap.message().say(Language::En))),
            (None, Some(path), _) => by_file.entry(path).or_default().push(&task.task),
            (None, None, Some(commit)) => {
                others.push((task.task.clone(), format!("its commit {} was made", commit.short_id())))
            }
            (None, None, None) => others.push((task.task.clone(), "names no file that must change".to_owned())),
        }
    }
    let of_file = |(path, tasks): (&FilePath, Vec<&Item>)| {
        let labels = listing::some_of(tasks.iter().map(|task| &task.label));
        let whose = if tasks.len() == 1 { "this task's" } else { "theirs" };
        Evidence::new(tasks[0].place.clone(), format!("{labels}: {path} changed, but no hunk of it is clearly {whose}"))
    };
    by_file.into_iter().map(of_file).chain(beside_changes(context, &result.changes, others)).collect()
}

pub fn outcomes(context: &Context) -> Vec<Evidence> {
    unknown(context, OUTCOMES)
}

pub fn requirements(context: &Context) -> Vec<Evidence> {
    unknown(context, REQUIREMENTS)
}

fn unknown(context: &Context, kinds: &[ItemKind]) -> Vec<Evidence> {
    let Ok(result) = reconciled(context) else { return Vec::new() };
    let parts = reflection::parts(result.reflected.iter().map(|(row, _)| row));
    let parts: HashSet<usize> = parts.into_iter().map(|(criterion, _)| criterion).collect();
    let rows = result.reflected.iter().zip(reflection::served(context, &result.tasks)).enumerate();
    let open = rows.filter(|(at, ((row, how), _))| {
        *how == Reflection::Unknown && kinds.contains(&row.kind) && !parts.contains(at)
    });
    let why = |serving: Vec<&TaskResult>| match serving.first() {
        Some(it) => format!("rests on {}, which may or may not be done", it.task.label),
        None => "linked to no task".to_owned(),
    };
    beside_changes(context, &result.changes, open.map(|(_, (_, (row, serving)))| (row, why(serving))).collect())
}

/// Every hunk as an item that can be matched, with the lines that it adds.
struct Hunks(Vec<Item>, HashMap<Place, String>);

fn hunks(context: &Context, changes: &Changes) -> Hunks {
    let mut found = Hunks(Vec::new(), HashMap::default());
    let Ok(history) = context.project.history() else { return found };
    let item = |path: &FilePath, place: Place| Item::new(ItemKind::File, place.to_string(), &**path, place);
    for file in changes.files.iter().filter(|file| file.change() != Change::Deleted).take(FILES_READ) {
        for hunk in history.hunks(file).unwrap_or_default().iter().take(HUNKS_READ) {
            let length = hunk.lines.iter().filter(|line| !matches!(line, DiffLine::Removed(_))).count();
            let place = Place { path: file.path.clone(), lines: Lines::new(hunk.line, hunk.line + length.max(1) - 1) };
            let added = hunk.lines.iter().filter_map(|line| match line {
                DiffLine::Added(text) => Some(safe::shorten(text, 200)),
                _ => None,
            });
            found.1.insert(place.clone(), added.take(LINES_READ).collect::<Vec<_>>().join("\n"));
            found.0.push(item(&file.path, place));
        }
    }
    found
}

fn beside_changes(context: &Context, changes: &Changes, open: Vec<(Item, String)>) -> Vec<Evidence> {
    if open.is_empty() {
        return Vec::new();
    }
    let Hunks(columns, added) = hunks(context, changes);
    let (rows, notes): (Vec<Item>, Vec<String>) = open.into_iter().unzip();
    let title = Message::new("matrix.tasks-changes");
    let matrix = Matrix { title, kind: MatrixKind::Relation, rows, columns, citations: Vec::new() };
    let suggested =
        Coverage::suggest(&matrix, &|place| added.get(place).cloned().unwrap_or_else(|| context.text(place)));
    let describe = |((row, why), links): ((&Item, String), Vec<crate::model::Link>)| match links.first() {
        Some(link) => {
            let (hunk, words) = (&matrix.columns[link.column], link.words.join(", "));
            let note = format!("{}: {why}; closest change: {} ({words})", row.label, hunk.place);
            Evidence::new(row.place.clone(), note).beside(hunk.place.clone())
        }
        None => Evidence::new(row.place.clone(), format!("{}: {why}; no change shares a word with it", row.label)),
    };
    let mut evidence: Vec<Evidence> = matrix.rows.iter().zip(notes).zip(suggested).map(describe).collect();
    // What no change resembles is likeliest to be undone.
    evidence.sort_by_key(|it| it.beside.is_some());
    evidence
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::result::testing::Case;

    #[test]
    fn a_manual_task_stands_beside_the_change_that_shares_its_words() {
        let mut case = Case::new(&["", "", "a.py"], &["a.py", "src/fines.py", "src/holds.py"]);
        case.model.tasks[0].item.title = "Expire a hold".into();
        let notes: Vec<String> = manual_tasks(&case.context()).into_iter().map(|it| it.note).collect();
        assert_eq!(notes[0], "T2: names no file that must change; no change shares a word with it");
        assert_eq!(notes[1..], ["T1: names no file that must change; closest change: src/holds.py:1 (holds)"]);
    }
}
