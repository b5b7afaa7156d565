//! Edges between items, and above all between a plan's own tasks.

use foldhash::{HashMap, HashMapExt, HashSet};

use super::{Edge, EdgeKind, FileAction, FileUse, Item, Task};
use crate::text::{Lines, Message, Place};

/// `tasks[after]` needs `tasks[before]`, as `line` of its file shows. The reason gets `{after}` and `{before}`.
pub fn between(tasks: &[Task], before: usize, after: usize, kind: EdgeKind, reason: Message, line: usize) -> Edge {
    let (first, second) = (&tasks[before].item, &tasks[after].item);
    let place = Place { path: second.place.path.clone(), lines: Lines::one(line) };
    Edge { out_of_order: before > after, ..of_items(first, second, kind, reason, place) }
}

/// The reason gets `{after}` and `{before}`.
pub fn of_items(before: &Item, after: &Item, kind: EdgeKind, reason: Message, place: Place) -> Edge {
    let reason = reason.with("after", &after.label).with("before", &before.label);
    Edge { before: before.key.clone(), after: after.key.clone(), kind, reason, place, out_of_order: false }
}

/// One task only stands below the other in a list that runs from the top.
pub fn listed(tasks: &[Task], before: usize, after: usize) -> Edge {
    between(tasks, before, after, EdgeKind::Listed, Message::new("edge.listed"), tasks[after].item.place.line())
}

pub fn stated(tasks: &[Task], before: usize, after: usize, line: usize) -> Edge {
    between(tasks, before, after, EdgeKind::Stated, Message::new("edge.stated"), line)
}

/// A task needs the one that creates a file that it modifies or uses.
pub fn from_files(tasks: &[Task]) -> Vec<Edge> {
    let edge = |(creator, user, file): (usize, usize, &FileUse)| {
        let reason = match file.action {
            FileAction::Modify | FileAction::Create => Message::new("edge.modifies"),
            FileAction::Test | FileAction::Read | FileAction::Delete => Message::new("edge.uses"),
        };
        between(tasks, creator, user, EdgeKind::Uses(file.path.clone()), reason.with("name", &file.path), file.line)
    };
    created_by_others(tasks).map(edge).collect()
}

/// Whether one of the edges [`from_files`] is out of order.
pub fn uses_a_file_early(tasks: &[Task]) -> bool {
    created_by_others(tasks).any(|(creator, user, _)| creator > user)
}

/// Each use of a file that another task creates, after the index of that task and of the user.
fn created_by_others(tasks: &[Task]) -> impl Iterator<Item = (usize, usize, &FileUse)> {
    let uses = || tasks.iter().enumerate().flat_map(|(index, task)| task.files.iter().map(move |file| (index, file)));
    let count = uses().count();
    let (mut creators, mut first_actions) = (HashMap::with_capacity(count), HashMap::with_capacity(count));
    for (index, file) in uses().filter(|(_, file)| !file.path.ends_with('/') && !file.path.contains('*')) {
        // A file that is deleted first, or listed as a test, was there before or is made on the spot.
        let first = *first_actions.entry(&file.path).or_insert(file.action);
        if file.action == FileAction::Delete && !creators.contains_key(&file.path) {
            first_actions.insert(&file.path, FileAction::Delete);
        }
        if file.action == FileAction::Create {
            creators.entry(&file.path).or_insert((index, matches!(first, FileAction::Delete | FileAction::Test)));
        }
    }
    uses().filter_map(move |(user, file)| {
        let &(creator, was_there) = creators.get(&file.path)?;
        let is_excused = creator > user && (was_there || file.optional && file.action != FileAction::Read);
        (creator != user && !is_excused).then_some((creator, user, file))
    })
}

/// Looking for a way between two tasks takes too long in a larger plan.
const MOST_TASKS_WITH_SHARED_FILES: usize = 300;

/// Joins the tasks that change one file, in the order of the plan, unless `known` orders them already.
pub fn from_shared_files(tasks: &[Task], known: &[(usize, usize)]) -> Vec<Edge> {
    if tasks.len() > MOST_TASKS_WITH_SHARED_FILES {
        return Vec::new();
    }
    let (mut onward, mut last_writer, mut found) = (vec![Vec::new(); tasks.len()], HashMap::default(), Vec::new());
    known.iter().for_each(|&(before, after)| onward[before].push(after));
    for (after, task) in tasks.iter().enumerate() {
        let written = task.files.iter().filter(|file| !file.optional && !file.path.ends_with('/'));
        let mut shared: Vec<_> =
            written.filter_map(|file| Some((last_writer.insert(&file.path, after)?, file))).collect();
        // The latest writer comes first, as it may follow the others.
        shared.sort_by_key(|(before, _)| std::cmp::Reverse(*before));
        for (before, file) in shared {
            if !leads_to(&onward, before, after) && !leads_to(&onward, after, before) {
                onward[before].push(after);
                let reason = message!("edge.shared-file", name = &file.path);
                found.push(between(tasks, before, after, EdgeKind::SharedFile, reason, file.line));
            }
        }
    }
    found
}

fn leads_to(onward: &[Vec<usize>], start: usize, goal: usize) -> bool {
    let (mut seen, mut open) = (HashSet::from_iter([start]), vec![start]);
    while let Some(node) = open.pop() {
        open.extend(onward[node].iter().filter(|&&next| seen.insert(next)));
    }
    seen.contains(&goal)
}

/// `after` is said to need something that is no task here. The edge gives that name in place of a key.
pub fn to_unknown(name: &str, after: &Item, place: Place) -> Edge {
    let reason = message!("edge.stated", after = &after.label, before = name);
    Edge {
        before: name.to_owned(),
        after: after.key.clone(),
        kind: EdgeKind::Stated,
        reason,
        place,
        out_of_order: false,
    }
}
